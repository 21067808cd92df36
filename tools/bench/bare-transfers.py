"""Prints, as JSON, the GB/s at which a bare driver moves ordinary host memory: bare-transfers.py cuda|opencl BYTES."""
import json
import sys
import time
from ctypes import CDLL, byref, c_size_t, c_uint64, c_void_p, create_string_buffer, memset

size = c_size_t(int(sys.argv[2]))
host = create_string_buffer(size.value)
memset(host, 1, size.value)


def cuda():
    cu, context, memory = CDLL("libcuda.so.1"), c_void_p(), c_uint64()
    cu.cuInit(0)
    cu.cuDevicePrimaryCtxRetain(byref(context), 0)
    cu.cuCtxSetCurrent(context)
    cu.cuMemAlloc_v2(byref(memory), size)
    return (
        lambda: cu.cuMemcpyHtoD_v2(memory, host, size) or cu.cuCtxSynchronize(),
        lambda: cu.cuMemcpyDtoH_v2(host, memory, size),
    )


def opencl():
    cl, platforms, device = CDLL("libOpenCL.so.1"), (c_void_p * 16)(), c_void_p()
    cl.clGetPlatformIDs(16, platforms, None)
    gpu, any_type = 4, 0xFFFFFFFF
    any(
        cl.clGetDeviceIDs(c_void_p(platform), c_uint64(kind), 1, byref(device), None) == 0
        for kind in (gpu, any_type)
        for platform in platforms
        if platform
    )
    cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = c_void_p
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    queue = c_void_p(cl.clCreateCommandQueue(context, device, c_uint64(0), None))
    memory = c_void_p(cl.clCreateBuffer(context, c_uint64(1), size, None, None))
    transfer = (queue, memory, 1, c_size_t(0), size, host, 0, None, None)
    return (lambda: cl.clEnqueueWriteBuffer(*transfer) or cl.clFinish(queue), lambda: cl.clEnqueueReadBuffer(*transfer))


def speed(transfer):
    start = time.perf_counter()
    if status := transfer():
        sys.exit(f"the driver refused a transfer with status {status}")
    return size.value / 1e9 / (time.perf_counter() - start)


up, down = {"cuda": cuda, "opencl": opencl}[sys.argv[1]]()
print(json.dumps({name: sorted(speed(move) for _ in range(3))[1] for name, move in (("up", up), ("down", down))}))
