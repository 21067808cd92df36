/**
 * The merge path (Odeh, Green, Mwassi, Shmueli and Birk, 2012) of two sorted sequences A and B. One binary search finds
 * how the first outputs of their merge divide between them, so a merge can be cut into equal, independent parts.
 */
import { gpu, helper, type ReadonlyKernelArray } from '@lockstep-gpu/core';

export interface MergePath {
  readonly aCount: number;
  readonly bCount: number;
  /** Whether item `b` of B comes out before item `a` of A. */
  bFirst(a: number, b: number): boolean;
}

/** How many of the first `diagonal` outputs come from A. It is a possible number whatever `bFirst` answers. */
export const mergePath = helper({
  uses: () => [gpu],
  body({ aCount, bCount, bFirst }: MergePath, diagonal: number): number {
    let low = Math.max(diagonal - bCount, 0);
    let high = Math.min(diagonal, aCount);
    while (low < high) {
      const middle = gpu.i32((low + high) >>> 1);
      if (bFirst(middle, diagonal - 1 - middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  },
});

/** The outputs `from` up to `to` of a merge. */
export interface Stretch extends MergePath {
  readonly from: number;
  readonly to: number;
}

/** The items of A and B that make up a stretch. They are within A and B even if it is not `consistent`. */
export interface StretchItems {
  readonly aFrom: number;
  readonly aTo: number;
  readonly bFrom: number;
  readonly bTo: number;
  /** False if the searches for the two ends contradict each other, which sorted sequences never do. */
  readonly consistent: boolean;
}

/**
 * Finds the items of the group's stretch. `splits`, if given, holds `mergePath(stretch, stretch.from)` at `index`, and
 * that of the following stretch after it. Otherwise the group searches, and passes a barrier.
 */
export const groupMergePath = helper({
  uses: () => [gpu, mergePath],
  body(stretch: Stretch, splits?: ReadonlyKernelArray<number>, index = 0): StretchItems {
    const { aCount, bCount, from, to } = stretch;
    const search = () => {
      const found = gpu.shared(gpu.i32, 2);
      if (gpu.localIndex < 2) found[gpu.localIndex] = mergePath(stretch, gpu.localIndex === 0 ? from : to);
      gpu.barrier();
      return [found[0]!, found[1]!];
    };
    const [aFrom, split] = splits ? [splits[index]!, to < aCount + bCount ? splits[index + 1]! : aCount] : search();
    const aTo = gpu.clamp(split!, aFrom!, aFrom! + (to - from));
    return { aFrom: aFrom!, aTo, bFrom: from - aFrom!, bTo: to - aTo, consistent: aTo === split };
  },
});
