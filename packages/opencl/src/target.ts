import type { Dim3 } from '@lockstep-gpu/compiler';
import { MAX_ARGUMENT_WORDS } from '@lockstep-gpu/compiler';
import type { Target } from '@lockstep-gpu/core';
import { matrixFeatures } from '@lockstep-gpu/native';
import { openclNativeOps } from './emit.ts';

/** What a driver says about a device, as far as it shapes code. */
export interface DeviceFacts {
  readonly vendor: string;
  readonly architecture?: string;
  /** The driver builds patched PTX for sm_90a, and gives a group `HOPPER_SHARED_BYTES` although it reports 48 KiB. */
  readonly isHopperUnlocked?: boolean;
  readonly f64: boolean;
  readonly i64: boolean;
  /** f32 rounds to nearest, has infinities and NaN, and divides and takes roots exactly when asked. */
  readonly exactF32: boolean;
  readonly maxBufferBytes: number;
  readonly maxParameterBytes: number;
  readonly maxGroupThreads: number;
  readonly maxGroupSize: Dim3;
  readonly maxSharedBytes: number;
}

/** No GPU runs more. CPU drivers offer to, but keep the variables of a whole group on one stack. */
const MAX_GROUP_THREADS = 1024;
/** A pointer and an offset. */
const BYTES_PER_BUFFER = 16;
const MAX_BUFFERS = 64;
/** OpenCL has no query for this. */
const MAX_LOCAL_BYTES = 16384;
export const HOPPER_SHARED_BYTES = 226 * 1024;

export function targetOf(facts: DeviceFacts): Target {
  const { vendor, architecture, i64, isHopperUnlocked = false } = facts;
  const f64 = facts.f64 && i64;
  const nvidia = vendor === 'nvidia';
  const maxGroupThreads = Math.min(facts.maxGroupThreads, MAX_GROUP_THREADS);
  const axisLimit = (axis: 0 | 1 | 2) => Math.min(facts.maxGroupSize[axis], maxGroupThreads);
  const bufferBytes = facts.maxParameterBytes - 4 * MAX_ARGUMENT_WORDS;
  return {
    backend: 'opencl',
    vendor,
    ...(architecture && { architecture }),
    features: {
      f64,
      i64,
      narrowStorage: true,
      floatAtomicAdd: nvidia,
      subgroupSize: nvidia ? 32 : 0,
      ieeeF32: facts.exactF32,
      zeroedSharedMemory: false,
      calls: true,
      nativeOps: openclNativeOps({ vendor, f64, i64 }),
      ...(nvidia && matrixFeatures(architecture)),
      tileEngine: isHopperUnlocked,
    },
    limits: {
      maxBufferBytes: facts.maxBufferBytes - (facts.maxBufferBytes % 16),
      maxBuffers: Math.min(Math.floor(bufferBytes / BYTES_PER_BUFFER), MAX_BUFFERS),
      maxGroupThreads,
      maxGroupSize: [axisLimit(0), axisLimit(1), axisLimit(2)],
      // OpenCL states no limit, but GPUs keep their hardware's.
      maxGroupCount: [2 ** 31 - 1, 65535, 65535],
      maxSharedBytes: isHopperUnlocked ? HOPPER_SHARED_BYTES : facts.maxSharedBytes,
      maxLocalBytes: MAX_LOCAL_BYTES,
    },
  };
}

/** An NVIDIA GPU for an architecture such as `sm_90`; otherwise a device with no vendor's extensions. */
export function offlineTarget(architecture?: string): Target {
  const nvidia = architecture?.startsWith('sm_') ?? false;
  return targetOf({
    vendor: nvidia ? 'nvidia' : 'generic',
    architecture: nvidia ? architecture : undefined,
    f64: true,
    i64: true,
    exactF32: true,
    maxBufferBytes: 2 ** 32,
    maxParameterBytes: nvidia ? 4096 : 1024,
    maxGroupThreads: MAX_GROUP_THREADS,
    maxGroupSize: [1024, 1024, 64],
    maxSharedBytes: nvidia ? 49152 : 32768,
  });
}
