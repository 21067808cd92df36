import {
  ArgumentError,
  type Backend,
  checkOptions,
  type Limits,
  OPTION_RULES,
  type OptionRules,
  type Target,
} from '@lockstep-gpu/core';
import { CpuDevice } from './device.ts';
import { emitKernel } from './emit/kernel.ts';
import { NATIVE_OPS } from './emit/operations.ts';
import { type Launch, runInOrder } from './program.ts';
import { GROUP_ORDERS, runSanitized, type Schedule } from './sanitizer/run.ts';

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

const SUBGROUP_SIZES = [0, 1, 2, 4, 8, 16, 32];

/** `groupOrder`, `seed` and `starve` need `sanitize`. */
export interface CpuOptions extends Partial<Schedule> {
  /** Check every access and barrier, and fail the launch with a `SanitizerError` at the first fault. */
  readonly sanitize?: boolean;
  /** A power of two up to 32, the default. With 0, subgroup operations go through shared memory. */
  readonly subgroupSize?: number;
}

const oneOf = (choices: readonly unknown[]) =>
  [`one of ${choices.join(', ')}`, (value: unknown) => choices.includes(value)] as const;

const RULES: OptionRules<keyof CpuOptions> = {
  sanitize: OPTION_RULES.flag,
  subgroupSize: oneOf(SUBGROUP_SIZES),
  groupOrder: oneOf(GROUP_ORDERS),
  seed: ['an integer', Number.isInteger],
  starve: ['the number of a group, from 0', (value) => Number.isInteger(value) && (value as number) >= 0],
};

/** A cpu backend with another subgroup size, or a sanitizer with another schedule. */
export function createCpu(options: CpuOptions = {}): Backend {
  checkOptions('createCpu', options, RULES);
  const scheduling = (['groupOrder', 'seed', 'starve'] as const).find((name) => options[name] !== undefined);
  if (scheduling && !options.sanitize) {
    throw new ArgumentError(`createCpu(): \`${scheduling}\` works only in the sanitizer; add sanitize: true`);
  }
  const { sanitize = false, subgroupSize = 32, groupOrder = 'forward', seed = 0, starve } = options;
  const target: Target = {
    backend: 'cpu',
    // Launch boxes that are tuned for one core pass the sanitizer by, so that it checks the shapes that GPUs run.
    vendor: sanitize ? 'sanitizer' : 'javascript',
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
  const emitOptions = { subgroupSize, watch: sanitize, holdAtAtomics: starve !== undefined };
  const run = sanitize ? (launch: Launch) => runSanitized(launch, { groupOrder, seed, starve }) : runInOrder;
  const name = sanitize ? 'JavaScript sanitizer' : 'JavaScript';
  return {
    name: 'cpu',
    devices: async () => [{ ...target, index: 0, name, type: 'cpu', driver: 'none' }],
    open: async () => new CpuDevice(emitOptions, run),
    offlineTarget: () => target,
    emit: (kernel) => emitKernel(kernel, emitOptions).source,
  };
}

/** Runs kernels as JavaScript, with no driver. */
export const cpu: Backend = createCpu();
/** The cpu backend with every access checked, and groups in a shuffled order. */
export const sanitizer: Backend = createCpu({ sanitize: true, groupOrder: 'shuffled' });
