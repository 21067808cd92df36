import { ArgumentError, type Backend, type Limits, type Target } from '@lockstep-gpu/core';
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

function checkOptions(options: CpuOptions): void {
  const rules: [keyof CpuOptions, allowed: boolean, expected: string][] = [
    ['sanitize', typeof options.sanitize === 'boolean', 'true or false'],
    ['subgroupSize', SUBGROUP_SIZES.includes(options.subgroupSize!), `one of ${SUBGROUP_SIZES.join(', ')}`],
    ['groupOrder', GROUP_ORDERS.includes(options.groupOrder!), `one of ${GROUP_ORDERS.join(', ')}`],
    ['seed', Number.isInteger(options.seed), 'an integer'],
    ['starve', Number.isInteger(options.starve) && options.starve! >= 0, 'the number of a group, from 0'],
  ];
  for (const [name, value] of Object.entries(options)) {
    const [, allowed, expected] = rules.find(([known]) => known === name) ?? [];
    if (!expected)
      throw new ArgumentError(
        `createCpu has no option "${name}"; it takes ${rules.map(([known]) => known).join(', ')}`,
      );
    if (value === undefined) continue;
    if (!allowed) throw new ArgumentError(`createCpu's ${name} is ${String(value)}, but must be ${expected}`);
    if (!options.sanitize && name !== 'sanitize' && name !== 'subgroupSize') {
      throw new ArgumentError(`createCpu's ${name} works only in the sanitizer; add sanitize: true`);
    }
  }
}

/** A cpu backend with another subgroup size, or a sanitizer with another schedule. */
export function createCpu(options: CpuOptions = {}): Backend {
  checkOptions(options);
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
