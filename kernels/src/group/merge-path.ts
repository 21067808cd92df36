/**
 * The merge path (Odeh, Green, Mwassi, Shmueli and Birk, 2012) of two sorted sequences A and B. One binary search finds
 * how the first outputs of their merge divide between them, so a merge can be cut into equal, independent parts.
 */
import { gpu, helper, type ReadonlyKernelArray } from '@lockstep-gpu/core';

/** Two sorted lists, by their lengths and the order of their items. */
export interface MergePath {
  readonly aCount: number;
  readonly bCount: number;
  /** Whether item `b` of B comes out before item `a` of A. */
  bFirst(a: number, b: number): boolean;
}

/**
 * How many of the first `diagonal` outputs come from A. It is a possible number whatever `bFirst` answers.
 *
 * The search takes steps that are multiples of `unit` for as long as it can. Threads whose diagonals are `unit` apart then
 * read the same items, or items in different banks. `units`, if known, is a power of two of them that covers A or B.
 */
export const mergePath = helper({
  uses: () => [gpu],
  body({ aCount, bCount, bFirst }: MergePath, diagonal: number, unit = 1, units?: number): number {
    let low = Math.max(diagonal - bCount, 0);
    const high = Math.min(diagonal, aCount);
    const advance = (step: number) => {
      const a = gpu.i32(Math.min(gpu.u32(low + step), gpu.u32(high))) - 1;
      if (!bFirst(a, diagonal - 1 - a)) low = a + 1;
    };
    if (low < high) {
      const half = units === undefined ? 1 << (31 - Math.clz32(Math.trunc((high - low - 1) / unit) | 1)) : units >> 1;
      for (let steps = half; steps > 0; steps >>= 1) advance(steps * unit);
      for (let left = unit; left > 0; left >>= 1) advance(left - (left >> 1));
    }
    return low;
  },
});

/** As `mergePath`, for a thread that others wait on: seven probes are in flight at once, so it waits a third as often. */
const urgentMergePath = helper({
  uses: () => [gpu],
  body({ aCount, bCount, bFirst }: MergePath, diagonal: number): number {
    let low = Math.max(diagonal - bCount, 0);
    let span = Math.min(diagonal, aCount) - low;
    while (span > 0) {
      const step = (span >> 3) + 1;
      let passed = 0;
      for (const probe of gpu.unroll(1, 8)) {
        const a = low + Math.min(probe * step, span) - 1;
        passed += bFirst(a, diagonal - 1 - a) ? 0 : 1;
      }
      const skipped = Math.min(passed * step, span);
      low += skipped;
      span = Math.min(step - 1, span - skipped);
    }
    return low;
  },
});

/** The outputs `from` up to `to` of a merge. */
export interface Stretch extends MergePath {
  readonly from: number;
  readonly to: number;
  /** For `mergePath`, when many stretches are searched at once. */
  readonly unit?: number;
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
  uses: () => [gpu, urgentMergePath],
  body(stretch: Stretch, splits?: ReadonlyKernelArray<number>, index = 0): StretchItems {
    const { aCount, bCount, from, to } = stretch;
    const search = () => {
      const found = gpu.shared(gpu.i32, 2);
      if (gpu.localIndex < 2) found[gpu.localIndex] = urgentMergePath(stretch, gpu.localIndex === 0 ? from : to);
      gpu.barrier();
      return [found[0]!, found[1]!];
    };
    const [aFrom, split] = splits ? [splits[index]!, to < aCount + bCount ? splits[index + 1]! : aCount] : search();
    const aTo = gpu.clamp(split!, aFrom!, aFrom! + (to - from));
    return { aFrom: aFrom!, aTo, bFrom: from - aFrom!, bTo: to - aTo, consistent: aTo === split };
  },
});
