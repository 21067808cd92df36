/**
 * The passes of a merge sort. A sequence is cut, from its start, into pieces of one size, and sorted runs of 1, 2, 4 and
 * more pieces are merged in pairs; a group writes one piece. Passes go back and forth between the user's buffers and spare
 * ones. A sequence that needs m passes takes part in the last m, so all go the same way, and the last goes home.
 */
import {
  type BodyParams,
  type Buffer,
  type DataType,
  gpu,
  helper,
  i32,
  inout,
  input,
  kernel,
  optional,
} from '@lockstep-gpu/core';
import type { Less } from '../group/merge.ts';
import { groupMergePath } from '../group/merge-path.ts';
import { specialize } from '../specialize.ts';
import { BROKEN_ORDER, mergeBoxes } from './comparator.ts';
import { mergeStretch } from './merge.ts';
import { launchStretches, SPLITS, type StretchKernels, splitKernel } from './stretches.ts';

export const passesFor = (pieces: number): number => 32 - Math.clz32(pieces - 1);

/**
 * A plan lists the pieces of several sequences in rows of this many i32: a sequence's start, end and number of pieces,
 * and the piece's number in it. Row 0 holds the number of rows after it.
 */
export const PLAN_ROW = 4;

export const passKernels = specialize((checked, key: DataType, value: DataType | undefined, less: Less<unknown>) => {
  // Without a plan, the keys are one sequence. `remaining` counts this pass too.
  const params = { keys: input(key), plan: optional(input(i32)), piece: i32, pieces: i32, remaining: i32 };
  const stretchOf = helper({
    uses: () => [gpu, less, passesFor, PLAN_ROW],
    body({ keys, plan, piece, pieces, remaining }: BodyParams<typeof params>, row: number) {
      const [start, end, count, own] = plan ? gpu.load4(plan, (row + 1) * PLAN_ROW) : [0, keys.length, pieces, row];
      const pass = count > 0 ? passesFor(count) - remaining : -1;
      const width = 1 << Math.max(pass, 0);
      const before = own & (2 * width - 1);
      const first = start + (own - before) * piece;
      const aCount = pass < 0 ? 0 : Math.min(width * piece, end - first);
      const bCount = pass < 0 ? 0 : Math.min(width * piece, end - first - aCount);
      const from = pass < 0 ? 0 : before * piece;
      const to = from + Math.min(piece, aCount + bCount - from);
      const bFirst = (a: number, b: number) => less(keys[first + aCount + b], keys[first + a]);
      return { first, aCount, bCount, from, to, unit: piece, bFirst };
    },
  });
  const worker = kernel({
    name: 'mergePass',
    params: {
      ...params,
      ...SPLITS,
      values: optional(input(value ?? key)),
      outKeys: inout(key),
      outValues: optional(inout(value ?? key)),
    },
    // Left alone, NVIDIA's compiler takes 32 registers, and a million keys sort a tenth slower.
    launchBox: mergeBoxes(key, value, { occ: value || key.size > 4 ? 0 : 6 }),
    checked,
    uses: () => [less, stretchOf, groupMergePath, mergeStretch, BROKEN_ORDER],
    body(args, gpu, { vt }) {
      const { keys, values, outKeys, outValues, plan } = args;
      const mergePiece = (row: number) => {
        const stretch = stretchOf(args, row);
        const { first, aCount, from, to } = stretch;
        if (from === to) return;
        // Counting both runs from the start of the buffer leaves nothing to choose for each item.
        const { aFrom, aTo, bFrom, bTo, consistent } = groupMergePath(stretch, args.$splits, row);
        const second = first + aCount;
        const items = { aFrom: first + aFrom, aTo: first + aTo, bFrom: second + bFrom, bTo: second + bTo, consistent };
        const column = { out: outKeys, read: (_: boolean, i: number) => keys[i] };
        const columns = values ? [column, { out: outValues!, read: (_: boolean, i: number) => values[i] }] : [column];
        gpu.assert(mergeStretch(columns, items, first + from, vt, less), BROKEN_ORDER);
      };
      if (!plan) return mergePiece(gpu.groupId.x);
      for (let row = gpu.groupId.x; row < Math.min(plan[0]!, args.pieces); row += gpu.groupCount.x) {
        mergePiece(row);
        gpu.barrier();
      }
    },
  });
  return { splitter: splitKernel(params, stretchOf, checked), worker };
});

export interface Sorted {
  readonly keys: Buffer;
  readonly values: Buffer | undefined;
}

interface Passes {
  readonly count: number;
  readonly piece: number;
  /** How many there are, or the most that `plan` can list. */
  readonly pieces: number;
  readonly plan?: Buffer<typeof i32>;
}

/** Enough to fill a GPU several times, and few enough that a pass with nothing to do ends at once. */
const MOST_PLANNED_GROUPS = 4096;

/** Runs the last `count` passes. The runs start in `spare` if that is odd. */
export function runPasses(kernels: StretchKernels, home: Sorted, spare: Sorted, passes: Passes): void {
  const { piece, pieces, plan } = passes;
  const groups = plan ? Math.min(pieces, MOST_PLANNED_GROUPS) : pieces;
  for (let remaining = passes.count; remaining > 0; remaining--) {
    const [from, to] = remaining % 2 === 1 ? [spare, home] : [home, spare];
    const work = { values: from.values, outKeys: to.keys, outValues: to.values };
    launchStretches(
      home.keys.device,
      kernels,
      { keys: from.keys, plan, piece, pieces, remaining },
      work,
      pieces,
      groups,
    );
  }
}
