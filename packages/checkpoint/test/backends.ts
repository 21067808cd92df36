import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';

export const BACKENDS = {
  cpu: async () => cpu,
  opencl: async () => (await import('@lockstep-gpu/opencl')).opencl,
  webgpu: async () => (await import('@lockstep-gpu/webgpu')).webgpu,
  cuda: async () => (await import('@lockstep-gpu/cuda')).cuda,
};

export const open = async (name: string) => openDevice(await BACKENDS[name]());
