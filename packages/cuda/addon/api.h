// The part of the CUDA driver API that the addon calls. Each name is the exact symbol, whose signature never changes:
// an unsuffixed one may be an older, 32-bit form.
#pragma once

#include <lockstep/driver.h>

namespace cuda {

using lockstep::Entry;
using Handle = void*;
using Status = int;
using Pointer = uint64_t;

enum JitOption { CU_JIT_ERROR_LOG_BUFFER = 5, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6 };
constexpr Status CUDA_ERROR_NOT_READY = 600;
constexpr unsigned CU_STREAM_NON_BLOCKING = 1;
constexpr unsigned CU_MEMORYTYPE_DEVICE = 2;
constexpr int CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3;
constexpr int CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1;
constexpr int CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3;
constexpr int CU_FUNC_ATTRIBUTE_NUM_REGS = 4;
constexpr int CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
constexpr int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39;
constexpr int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
constexpr int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
constexpr int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;

struct KernelNode {
  Handle function;
  lockstep::Dim3 groups, groupSize;
  unsigned dynamicSharedBytes;
  void **parameters, **extra;
};

struct MemsetNode {
  Pointer target;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};

// One end of a copy of up to three dimensions.
struct CopyEnd {
  size_t x = 0, y = 0, z = 0, level = 0;
  unsigned memoryType = CU_MEMORYTYPE_DEVICE;
  void* host = nullptr;
  Pointer device;
  void *array = nullptr, *reserved = nullptr;
  size_t pitch = 0, height = 0;

  CopyEnd(Pointer device) : device(device) {}
};

struct CopyNode {
  CopyEnd source, target;
  size_t width, height, depth;
};

struct Api {
#ifdef _WIN32
  const lockstep::Library library{"nvcuda.dll"};
#else
  const lockstep::Library library{"libcuda.so.1"};
#endif

#define ENTRY(name, ...) const Entry<Status(__VA_ARGS__)> name{library, #name}
  ENTRY(cuInit, unsigned);
  ENTRY(cuDriverGetVersion, int*);
  ENTRY(cuGetErrorName, Status, const char**);
  ENTRY(cuDeviceGetCount, int*);
  ENTRY(cuDeviceGet, int*, int);
  ENTRY(cuDeviceGetName, char*, int, int);
  ENTRY(cuDeviceGetAttribute, int*, int, int);
  ENTRY(cuDeviceTotalMem_v2, size_t*, int);
  ENTRY(cuDevicePrimaryCtxRetain, Handle*, int);
  ENTRY(cuDevicePrimaryCtxRelease_v2, int);
  ENTRY(cuCtxSetCurrent, Handle);
  ENTRY(cuCtxGetStreamPriorityRange, int*, int*);
  ENTRY(cuStreamCreateWithPriority, Handle*, unsigned, int);
  ENTRY(cuStreamQuery, Handle);
  ENTRY(cuStreamDestroy_v2, Handle);
  ENTRY(cuMemAlloc_v2, Pointer*, size_t);
  ENTRY(cuMemFree_v2, Pointer);
  ENTRY(cuMemAllocHost_v2, void**, size_t);
  ENTRY(cuMemFreeHost, void*);
  ENTRY(cuMemcpyHtoDAsync_v2, Pointer, const void*, size_t, Handle);
  ENTRY(cuMemcpyDtoHAsync_v2, void*, Pointer, size_t, Handle);
  ENTRY(cuMemcpyAsync, Pointer, Pointer, size_t, Handle);
  ENTRY(cuMemHostRegister_v2, void*, size_t, unsigned);
  ENTRY(cuMemHostUnregister, void*);
  ENTRY(cuPointerGetAttribute, void*, int, Pointer);
  ENTRY(cuEventCreate, Handle*, unsigned);
  ENTRY(cuEventRecord, Handle, Handle);
  ENTRY(cuEventElapsedTime, float*, Handle, Handle);
  ENTRY(cuEventDestroy_v2, Handle);
  ENTRY(cuGraphCreate, Handle*, unsigned);
  ENTRY(cuGraphAddKernelNode, Handle*, Handle, const Handle*, size_t, const KernelNode*);
  ENTRY(cuGraphAddMemsetNode, Handle*, Handle, const Handle*, size_t, const MemsetNode*, Handle);
  ENTRY(cuGraphAddMemcpyNode, Handle*, Handle, const Handle*, size_t, const CopyNode*, Handle);
  ENTRY(cuGraphInstantiate_v2, Handle*, Handle, Handle*, char*, size_t);
  ENTRY(cuGraphExecKernelNodeSetParams, Handle, Handle, const KernelNode*);
  ENTRY(cuGraphLaunch, Handle, Handle);
  ENTRY(cuGraphExecDestroy, Handle);
  ENTRY(cuGraphDestroy, Handle);
  ENTRY(cuMemsetD8Async, Pointer, unsigned char, size_t, Handle);
  ENTRY(cuModuleLoadDataEx, Handle*, const void*, unsigned, JitOption*, void**);
  ENTRY(cuCtxGetDevice, int*);
  ENTRY(cuFuncGetAttribute, int*, int, Handle);
  ENTRY(cuOccupancyMaxActiveBlocksPerMultiprocessor, int*, Handle, int, size_t);
  ENTRY(cuModuleGetFunction, Handle*, Handle, const char*);
  ENTRY(cuModuleUnload, Handle);
  ENTRY(cuFuncSetAttribute, Handle, int, int);
  ENTRY(cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void**,
        void**);
#undef ENTRY
};

// Throws if there is no driver, and tries again on the next call.
inline const Api& api() {
  static const Api loaded;
  return loaded;
}

}  // namespace cuda
