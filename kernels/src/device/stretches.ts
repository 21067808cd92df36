/** Launching a kernel whose groups each take a stretch of a merge path. */
import {
  type BodyParams,
  Buffer,
  type Device,
  i32,
  input,
  type Kernel,
  kernel,
  optional,
  output,
  type Params,
} from '@lockstep-gpu/core';
import { mergePath, type Stretch } from '../group/merge-path.ts';
import { OVERWRITTEN } from '../results.ts';

/** The parameter that a worker passes to `groupMergePath`. */
export const SPLITS = { $splits: optional(input(i32)) };

export interface StretchKernels {
  /** From `splitKernel`. */
  readonly splitter: Kernel;
  /** Has the splitter's parameters, `SPLITS` in place of its output, and any others. */
  readonly worker: Kernel;
}

/** Each thread searches for the start of one stretch. */
export const splitKernel = <P extends Params>(
  params: P,
  stretchOf: (args: BodyParams<P>, index: number) => Stretch,
  checked = false,
): Kernel =>
  kernel({
    name: 'split',
    params: { ...(params as object), $splits: output(i32) },
    groupSize: 64,
    checked,
    uses: () => [stretchOf, mergePath],
    body(args, gpu) {
      const stretch = { unit: 1, ...stretchOf(args as never, gpu.globalId.x) };
      args.$splits[gpu.globalId.x] = mergePath(stretch, stretch.from, stretch.unit);
    },
  });

/** Up to this many groups run at about the same time, so their searching costs less than a launch that does it. */
const MOST_SEARCHING_GROUPS = 1024;

/** Whether a launch can bind the splits as well as these arguments and the report of its checks. */
const hasRoomForSplits = ({ info }: Device, args: object): boolean =>
  Object.values(args).filter((value) => value instanceof Buffer).length + 2 <= info.limits.maxBuffers;

/** `path` holds the arguments of both kernels, and `work` those of the worker alone. */
export function launchStretches(
  device: Device,
  { splitter, worker }: StretchKernels,
  path: object,
  work: object,
  stretches: number,
  groups = stretches,
): void {
  // Several times faster than a spread that is followed by more properties.
  const args = Object.assign({ $splits: undefined as Buffer | undefined }, path, work);
  try {
    if (stretches > MOST_SEARCHING_GROUPS && hasRoomForSplits(device, args)) {
      args.$splits = device.alloc(i32, stretches, OVERWRITTEN);
      device.launch(splitter, { $splits: args.$splits, ...path }, { threads: stretches });
    }
    device.launch(worker, args, { groups });
  } finally {
    args.$splits?.dispose();
  }
}

/** The items that a group of the kernel holds. */
export function tileSize(worker: Kernel, device: Device): number {
  const { nt, vt } = worker.boxFor(device.info);
  return nt * vt;
}
