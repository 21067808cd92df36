import { expect, test } from 'vitest';
import { diagnose } from './diagnosis.ts';

test.each([
  ['cuda', 'linux', 'libcuda.so.1: cannot open shared object file', 'nvidia-driver'],
  ['cuda', 'win32', 'nvcuda.dll: error 126', 'nvidia.com'],
  ['cuda', 'linux', 'cuInit failed with CUDA_ERROR_NO_DEVICE', 'CUDA_VISIBLE_DEVICES'],
  ['cuda', 'darwin', 'the cuda addon was not found for darwin-arm64.', 'webgpu'],
  ['opencl', 'linux', 'libOpenCL.so.1: cannot open shared object file', 'ocl-icd-libopencl1'],
  ['opencl', 'linux', 'clGetPlatformIDs failed with CL_PLATFORM_NOT_FOUND_KHR', 'pocl-opencl-icd'],
  ['opencl', 'win32', 'clGetPlatformIDs failed with CL_PLATFORM_NOT_FOUND_KHR', 'graphics driver'],
  ['webgpu', 'linux', "WebGPU found no adapter.\nWarning: Couldn't load Vulkan", 'libvulkan1'],
  ['webgpu', 'linux', 'WebGPU found no adapter.\nWarning: vkCreateInstance: Found no drivers!', 'mesa-vulkan-drivers'],
])('%s on %s: %j', (backend, platform, said, fix) => {
  expect(diagnose(backend, said, platform).fixes.join()).toContain(fix);
});

test("a missing addon keeps the backend's words, which hold the command that builds it", () => {
  expect(diagnose('opencl', 'the opencl addon was not found for linux-riscv64.', 'linux')).toBeUndefined();
});
