// The part of OpenCL 1.2 that the addon calls.
#pragma once

#include <lockstep/driver.h>

namespace opencl {

using lockstep::Entry;
using Handle = void*;
using Status = int32_t;
using Name = uint32_t;
using Flags = uint64_t;

enum : Name {
  CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
  CL_MEM_SIZE = 0x1102,
  CL_PROGRAM_BINARY_SIZES = 0x1165,
  CL_PROGRAM_BINARIES = 0x1166,
  CL_PROGRAM_BUILD_LOG = 0x1183,
  CL_KERNEL_NUM_ARGS = 0x1191,
  CL_KERNEL_ARG_ADDRESS_QUALIFIER = 0x1196,
  CL_KERNEL_ARG_TYPE_NAME = 0x1198,
  CL_KERNEL_ARG_ADDRESS_LOCAL = 0x119C,
  CL_KERNEL_ARG_ADDRESS_PRIVATE = 0x119E,
  CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,
  CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2,
  CL_KERNEL_PRIVATE_MEM_SIZE = 0x11B4,
  CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
  CL_BUFFER_CREATE_TYPE_REGION = 0x1220,
  CL_PROFILING_COMMAND_END = 0x1283,
};
constexpr Flags CL_DEVICE_TYPE_ALL = 0xFFFFFFFF;
constexpr Flags CL_QUEUE_PROFILING_ENABLE = 2;
constexpr Flags CL_MEM_READ_WRITE = 1;
constexpr Flags CL_MEM_ALLOC_HOST_PTR = 16;
constexpr Flags CL_MAP_READ_WRITE = 3;
constexpr intptr_t CL_CONTEXT_PLATFORM = 0x1084;
constexpr Status CL_COMPLETE = 0;
constexpr Status CL_OUT_OF_RESOURCES = -5;

struct Api {
#if defined(_WIN32)
  const lockstep::Library library{"OpenCL.dll"};
#elif defined(__APPLE__)
  const lockstep::Library library{"/System/Library/Frameworks/OpenCL.framework/OpenCL"};
#else
  const lockstep::Library library{"libOpenCL.so.1", "libOpenCL.so"};
#endif

#define ENTRY(name, ...) const Entry<__VA_ARGS__> name{library, #name}
// The last parameters of a query, and of an enqueue.
#define ANSWER Name, size_t, void*, size_t*
#define EVENTS uint32_t, const Handle*, Handle*
  ENTRY(clGetPlatformIDs, Status(uint32_t, Handle*, uint32_t*));
  ENTRY(clGetPlatformInfo, Status(Handle, ANSWER));
  ENTRY(clGetDeviceIDs, Status(Handle, Flags, uint32_t, Handle*, uint32_t*));
  ENTRY(clGetDeviceInfo, Status(Handle, ANSWER));
  ENTRY(clCreateContext, Handle(const intptr_t*, uint32_t, const Handle*, void*, void*, Status*));
  ENTRY(clReleaseContext, Status(Handle));
  ENTRY(clCreateCommandQueue, Handle(Handle, Handle, Flags, Status*));
  ENTRY(clReleaseCommandQueue, Status(Handle));
  ENTRY(clCreateBuffer, Handle(Handle, Flags, size_t, void*, Status*));
  ENTRY(clCreateSubBuffer, Handle(Handle, Flags, Name, const void*, Status*));
  ENTRY(clGetMemObjectInfo, Status(Handle, ANSWER));
  ENTRY(clReleaseMemObject, Status(Handle));
  ENTRY(clCreateProgramWithSource, Handle(Handle, uint32_t, const char**, const size_t*, Status*));
  ENTRY(clCreateProgramWithBinary, Handle(Handle, uint32_t, const Handle*, const size_t*, const char**, Status*, Status*));
  ENTRY(clGetProgramInfo, Status(Handle, ANSWER));
  ENTRY(clBuildProgram, Status(Handle, uint32_t, const Handle*, const char*, void*, void*));
  ENTRY(clGetProgramBuildInfo, Status(Handle, Handle, ANSWER));
  ENTRY(clReleaseProgram, Status(Handle));
  ENTRY(clCreateKernel, Handle(Handle, const char*, Status*));
  ENTRY(clGetKernelWorkGroupInfo, Status(Handle, Handle, ANSWER));
  ENTRY(clGetKernelInfo, Status(Handle, ANSWER));
  ENTRY(clGetKernelArgInfo, Status(Handle, uint32_t, ANSWER));
  ENTRY(clSetKernelArg, Status(Handle, uint32_t, size_t, const void*));
  ENTRY(clReleaseKernel, Status(Handle));
  ENTRY(clEnqueueWriteBuffer, Status(Handle, Handle, uint32_t, size_t, size_t, const void*, EVENTS));
  ENTRY(clEnqueueReadBuffer, Status(Handle, Handle, uint32_t, size_t, size_t, void*, EVENTS));
  ENTRY(clEnqueueCopyBuffer, Status(Handle, Handle, Handle, size_t, size_t, size_t, EVENTS));
  ENTRY(clEnqueueFillBuffer, Status(Handle, Handle, const void*, size_t, size_t, size_t, EVENTS));
  ENTRY(clEnqueueMapBuffer, void*(Handle, Handle, uint32_t, Flags, size_t, size_t, EVENTS, Status*));
  ENTRY(clEnqueueUnmapMemObject, Status(Handle, Handle, void*, EVENTS));
  ENTRY(clEnqueueNDRangeKernel, Status(Handle, Handle, uint32_t, const size_t*, const size_t*, const size_t*, EVENTS));
  ENTRY(clEnqueueMarkerWithWaitList, Status(Handle, EVENTS));
  ENTRY(clGetEventInfo, Status(Handle, ANSWER));
  ENTRY(clGetEventProfilingInfo, Status(Handle, ANSWER));
  ENTRY(clReleaseEvent, Status(Handle));
  ENTRY(clFlush, Status(Handle));
  ENTRY(clFinish, Status(Handle));
#undef EVENTS
#undef ANSWER
#undef ENTRY
};

// Throws if there is no OpenCL library, and tries again on the next call.
inline const Api& api() {
  static const Api loaded;
  return loaded;
}

// The bytes of a query's answer, or none if the driver does not know the name.
template <class Query, class... Subject>
std::string query(const Query& entry, Name name, Subject... subject) {
  size_t size = 0;
  if (entry.unchecked(subject..., name, 0, nullptr, &size) != 0) return {};
  std::string bytes(size, '\0');
  return entry.unchecked(subject..., name, size, bytes.data(), nullptr) == 0 ? bytes : std::string();
}

}  // namespace opencl
