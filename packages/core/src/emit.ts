import { lower } from '@lockstep-gpu/compiler';
import type { Backend, Target } from './backend.ts';
import { describe } from './describe.ts';
import { ArgumentError } from './errors.ts';
import { Grid } from './grid.ts';
import { type Extent, isKernel, type Kernel, shapeOf } from './kernel.ts';
import { translate } from './translation.ts';

/** For `emitKernel`. */
export interface EmitOptions {
  /** `device.info`, or `backend.offlineTarget('sm_80')`. By default the backend's typical target. */
  readonly target?: Target | undefined;
  /** For a kernel that does not fix its own. */
  readonly groupSize?: Extent | undefined;
}

/**
 * The code that a backend would hand to its driver, made with no device. It is the variant for the usual launch: every
 * buffer present, separate and aligned, and sizes that let wide accesses stay wide.
 */
export function emitKernel(kernel: Kernel, backend: Backend, options: EmitOptions = {}): string {
  if (!isKernel(kernel)) throw new ArgumentError(`emitKernel() takes a kernel, not ${describe(kernel)}`);
  const target = options.target ?? backend.offlineTarget();
  const grid = new Grid(kernel, target);
  const shape = shapeOf(target, grid.chooseGroupSize(options.groupSize, 1), grid.box, []);
  const { ir, hasCollectives, buffers, specializedWords } = translate(kernel, shape);
  const lowered = lower(ir, target.features, {
    exactThreads: !hasCollectives && !kernel.launchBox,
    grid: 'direct',
    buffers: buffers.map(({ bestAlign }) => ({ align: bestAlign })),
    multiplesOfFour: specializedWords,
    tileEngine: true,
  });
  return backend.emit(lowered.kernel, target);
}
