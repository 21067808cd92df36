import type { Backend } from '@lockstep-gpu/core';

/** Loaded on demand, so that a worker holds one driver only. */
export const BACKENDS = {
  cuda: async () => (await import('@lockstep-gpu/cuda')).cuda,
  opencl: async () => (await import('@lockstep-gpu/opencl')).opencl,
  webgpu: async () => (await import('@lockstep-gpu/webgpu')).webgpu,
  cpu: async () => (await import('@lockstep-gpu/cpu')).cpu,
  sanitizer: async () => (await import('@lockstep-gpu/cpu')).sanitizer,
} satisfies Record<string, () => Promise<Backend>>;

export type BackendName = keyof typeof BACKENDS;
