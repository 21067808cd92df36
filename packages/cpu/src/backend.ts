import type { Backend, Limits, Target } from '@lockstep-gpu/core';
import { CpuDevice } from './device.ts';
import { emitKernel } from './emit/kernel.ts';
import { NATIVE_OPS } from './emit/operations.ts';
import { runInOrder } from './program.ts';

const LIMITS: Limits = {
  // The longest Uint8Array in Node 20.
  maxBufferBytes: 2 ** 32,
  maxBuffers: 32,
  maxGroupThreads: 1024,
  maxGroupSize: [1024, 1024, 64],
  maxGroupCount: [2 ** 31 - 1, 2 ** 31 - 1, 2 ** 31 - 1],
  maxSharedBytes: 64 * 1024,
  maxLocalBytes: 512 * 1024,
};

export function createCpu({ subgroupSize = 32 }: { subgroupSize?: number } = {}): Backend {
  const target: Target = {
    backend: 'cpu',
    vendor: 'javascript',
    limits: LIMITS,
    features: {
      f64: true,
      i64: true,
      narrowStorage: true,
      floatAtomicAdd: true,
      subgroupSize,
      ieeeF32: true,
      zeroedSharedMemory: true,
      calls: true,
      nativeOps: NATIVE_OPS,
    },
  };
  const emitOptions = { subgroupSize, watch: false, holdAtAtomics: false };
  return {
    name: 'cpu',
    devices: async () => [{ ...target, index: 0, name: 'JavaScript', type: 'cpu', driver: 'none' }],
    open: async () => new CpuDevice(emitOptions, runInOrder),
    offlineTarget: () => target,
    emit: (kernel) => emitKernel(kernel, emitOptions).source,
  };
}

export const cpu: Backend = createCpu();
