// An OpenCL library that stops at version 1.2: it exports nothing newer, knows no newer query and builds no newer
// language. The rest goes to the real library at the path REAL_LIBRARY.
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

// Every parameter and result in the API fits a machine word, and no function of 1.2 used here has more than ten.
typedef intptr_t Word;
#define PARAMETERS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j
#define REAL(name) ((Word(*)(PARAMETERS))dlsym(dlopen(REAL_LIBRARY, RTLD_NOW), name))(a, b, c, d, e, f, g, h, i, j)
#define FORWARD(name) \
  Word name(PARAMETERS) { return REAL(#name); }

enum { INVALID_VALUE = -30, INVALID_BUILD_OPTIONS = -43 };
enum { DEVICE_VERSION = 0x102F, LAST_DEVICE_QUERY = 0x1049, FIRST_EXTENSION_QUERY = 0x2000 };

Word clGetDeviceInfo(PARAMETERS) {
  static const char version[] = "OpenCL 1.2 limited";
  const uint32_t query = b;
  if (query > LAST_DEVICE_QUERY && query < FIRST_EXTENSION_QUERY) return INVALID_VALUE;
  if (query != DEVICE_VERSION) return REAL("clGetDeviceInfo");
  if (d) memcpy((void*)d, version, sizeof version);
  if (e) *(size_t*)e = sizeof version;
  return 0;
}

Word clBuildProgram(PARAMETERS) {
  return d && strstr((const char*)d, "-cl-std=CL1.2") ? REAL("clBuildProgram") : INVALID_BUILD_OPTIONS;
}

FORWARD(clCreateBuffer)
FORWARD(clCreateCommandQueue)
FORWARD(clCreateContext)
FORWARD(clCreateKernel)
FORWARD(clCreateProgramWithBinary)
FORWARD(clCreateProgramWithSource)
FORWARD(clCreateSubBuffer)
FORWARD(clEnqueueBarrierWithWaitList)
FORWARD(clEnqueueCopyBuffer)
FORWARD(clEnqueueFillBuffer)
FORWARD(clEnqueueMapBuffer)
FORWARD(clEnqueueMarkerWithWaitList)
FORWARD(clEnqueueNDRangeKernel)
FORWARD(clEnqueueReadBuffer)
FORWARD(clEnqueueUnmapMemObject)
FORWARD(clEnqueueWriteBuffer)
FORWARD(clFinish)
FORWARD(clFlush)
FORWARD(clGetDeviceIDs)
FORWARD(clGetEventInfo)
FORWARD(clGetEventProfilingInfo)
FORWARD(clGetKernelWorkGroupInfo)
FORWARD(clGetKernelArgInfo)
FORWARD(clGetKernelInfo)
FORWARD(clGetMemObjectInfo)
FORWARD(clGetPlatformIDs)
FORWARD(clGetPlatformInfo)
FORWARD(clGetProgramBuildInfo)
FORWARD(clGetProgramInfo)
FORWARD(clReleaseCommandQueue)
FORWARD(clReleaseContext)
FORWARD(clReleaseEvent)
FORWARD(clReleaseKernel)
FORWARD(clReleaseMemObject)
FORWARD(clReleaseProgram)
FORWARD(clRetainEvent)
FORWARD(clSetEventCallback)
FORWARD(clSetKernelArg)
FORWARD(clWaitForEvents)
