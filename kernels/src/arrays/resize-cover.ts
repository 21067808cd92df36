/** Which old cells a new one covers along an axis, and how much of each. */
import { type BodyParams, gpu, helper, i32, type ScalarType, struct, u32 } from '@lockstep-gpu/core';

/** Along an axis, an old cell is `oldSpan` units long and a new one `newSpan`; a new one meets up to `taps` old ones. */
export const AXIS = struct({ oldCells: i32, newCells: u32, oldSpan: u32, newSpan: u32, taps: u32 });
export type Axis = BodyParams<{ axis: typeof AXIS }>['axis'];
export type Axes = readonly [Axis, Axis, Axis];

/** Whether positions in units may pass 32 bits. */
export const isLongAxis = ({ newCells, newSpan }: Axis): boolean => newCells * newSpan >= 2 ** 32;

/** A new cell begins `start` units into the old cell `first`. */
export const EDGE = struct({ first: u32, start: u32 });
type Edge = BodyParams<{ edge: typeof EDGE }>['edge'];

export const edgeOf = helper({
  uses: () => [gpu],
  body({ oldSpan, newSpan }: Axis, cell: number, isLong: boolean): Edge {
    const first = isLong
      ? gpu.u32((gpu.u64(cell) * gpu.u64(newSpan)) / gpu.u64(oldSpan))
      : Math.floor((cell * newSpan) / oldSpan);
    return { first, start: cell * newSpan - first * oldSpan };
  },
});

/** The shares in a new cell of its first old one, of those between and of its last; and whether it has a tap too few. */
export const coverOf = helper({
  uses: () => [gpu],
  body(type: ScalarType, { oldSpan, newSpan, taps }: Axis, { start }: Edge) {
    const end = start + newSpan;
    const perUnit = 1 / (gpu.cast(type, newSpan) as number);
    const isShort = end <= (taps - 1) * oldSpan;
    return {
      isShort,
      head: (Math.min(oldSpan, end) - start) * perUnit,
      whole: oldSpan * perUnit,
      tail: (end - (isShort ? (taps - 2) * oldSpan : (taps - 1) * oldSpan)) * perUnit,
    };
  },
});

/**
 * The same as a list, for an axis of `most` taps. A cell that falls short of its last tap takes the one before in two
 * halves: a zero share would spoil an infinity.
 */
export const tapsOf = helper({
  uses: () => [gpu, coverOf],
  body(type: ScalarType, axis: Axis, most: number, edge: Edge) {
    const first = gpu.i32(edge.first);
    if (most === 1) return [{ place: first, share: 1 }];
    const { isShort, head, whole, tail } = coverOf(type, axis, edge);
    const half = most === 2 ? 0.5 : 0.5 * tail;
    return gpu.unroll(most).map((tap) => {
      const share = tap === 0 ? head : tap < most - 1 ? whole : tail;
      const place = tap === most - 1 && isShort ? first + tap - 1 : first + tap;
      return { place, share: tap >= most - 2 && isShort ? half : share };
    });
  },
});
