import type { Limits, Target } from '@lockstep-gpu/core';
import { matrixFeatures } from '@lockstep-gpu/native';
import { architectureFor, TILE_ENGINE } from './architectures.ts';
import { NATIVE_OPS } from './ptx/ops.ts';

export type DeviceLimits = Pick<Limits, 'maxBufferBytes' | 'maxSharedBytes' | 'maxLocalBytes'>;

/**
 * The limits that are not passed in have been the same on every architecture since sm_30. With no driver to encode
 * tensor maps there is no tile engine, so code that is made offline stands alone.
 */
export function targetOf(architecture: string, limits: DeviceLimits, driverVersion = 0): Target {
  return {
    backend: 'cuda',
    vendor: 'nvidia',
    architecture,
    features: {
      f64: true,
      i64: true,
      narrowStorage: true,
      floatAtomicAdd: true,
      subgroupSize: 32,
      ieeeF32: true,
      zeroedSharedMemory: false,
      calls: false,
      nativeOps: NATIVE_OPS,
      ...matrixFeatures(architecture),
      tileEngine: TILE_ENGINE.architecture.test(architecture) && driverVersion >= TILE_ENGINE.driverVersion,
    },
    limits: {
      // Each also takes an argument word, so far more could never be reached.
      maxBuffers: 64,
      maxGroupThreads: 1024,
      maxGroupSize: [1024, 1024, 64],
      maxGroupCount: [2 ** 31 - 1, 65535, 65535],
      ...limits,
    },
  };
}

export function offlineTarget(architecture = 'sm_90'): Target {
  const maxSharedBytes = architectureFor(architecture).sharedKiB * 1024;
  return targetOf(architecture, { maxBufferBytes: 2 ** 35, maxSharedBytes, maxLocalBytes: 2 ** 16 });
}
