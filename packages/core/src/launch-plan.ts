import type { IrKernel } from '@lockstep-gpu/compiler';
import { Device, type LaunchConfig } from './api.ts';
import { ArgumentPacker } from './arguments.ts';
import type { ByteRange } from './backend.ts';
import { describe } from './describe.ts';
import { ArgumentError } from './errors.ts';
import { Grid } from './grid.ts';
import { fixedValuesOf, isKernel, type Kernel, shapeOf } from './kernel.ts';
import { bufferParamsOf, type Translation, translate } from './translation.ts';

/** What a launch would run. */
export interface LaunchPlan {
  /** The same object for every launch of one kernel with one shape on one device. */
  readonly ir: IrKernel;
  /** The argument words, the launch header included. */
  readonly words: Uint32Array;
  /** Whether threads past the header's `threadCount` must do nothing. */
  readonly exactThreads: boolean;
  /** The buffers that were passed, by name, in the order of the IR's buffer memories. */
  readonly ranges: ReadonlyMap<string, ByteRange>;
}

const translations = new WeakMap<Device, WeakMap<Kernel, Map<string, Translation & Pick<Grid, 'box'>>>>();

/** Checks a launch as `device.launch` does, and enqueues nothing. For tools that run a kernel in their own way. */
export function planLaunch(device: Device, kernel: Kernel, args: object, config: LaunchConfig): LaunchPlan {
  if (!(device instanceof Device)) throw new ArgumentError(`a launch needs an open device, not ${describe(device)}`);
  if (!isKernel(kernel)) throw new ArgumentError(`a launch needs a kernel, not ${describe(kernel)}`);
  const packer = new ArgumentPacker(kernel, device);
  const grid = new Grid(kernel, device.info);
  packer.pack(args as Record<string, unknown>);
  grid.plan(config, packer.words);
  grid.checkGroupSize();

  const names = bufferParamsOf(kernel).map(([name]) => name);
  const absent = names.filter((_, i) => !packer.isPresent[i]);
  const kernels = translations.get(device) ?? translations.set(device, new WeakMap()).get(device)!;
  const shapes = kernels.get(kernel) ?? kernels.set(kernel, new Map()).get(kernel)!;
  const fixed = fixedValuesOf(kernel, args);
  const key = JSON.stringify([grid.groupSize, absent, fixed]);
  const { box } = grid;
  if (!shapes.has(key) || shapes.get(key)!.box !== box) {
    shapes.set(key, { ...translate(kernel, { ...shapeOf(device.info, grid.groupSize, box, absent), fixed }), box });
  }
  const { ir, hasCollectives } = shapes.get(key)!;
  if (hasCollectives) grid.requireStatedSize();

  const ranges = new Map(names.filter((_, i) => packer.isPresent[i]).map((name, i) => [name, packer.ranges[i]!]));
  return { ir, words: packer.words, exactThreads: grid.countsThreads && !hasCollectives, ranges };
}
