/**
 * Work on segments of any lengths. Merging the segments' ends with their items gives a path of one step for each, and
 * every group takes an equal stretch of it: so neither a long segment nor a run of empty ones holds up a group.
 */
import { gpu, helper, i32, type KernelArray, type ReadonlyKernelArray, struct } from '@lockstep-gpu/core';
import { groupMergePath, type Stretch } from './merge-path.ts';
import { add, complete, groupScan, type Monoid, type Operator } from './scan.ts';
import { readBlocked, writeBlocked } from './tile.ts';

/** Consecutive stretches of items, as `segmentsOf` describes them. */
export interface Segments {
  readonly count: number;
  /** How many items there are in all. */
  readonly items: number;
  /** Where a segment starts. It goes from 0, for segment 0, up to `items`, for segment `count`, and never down. */
  offset(segment: number): number;
  /** The fewest items that a segment may have. */
  shortest(segment: number): number;
  /** The error that other offsets fail the launch with. */
  readonly complaint: string;
}

/** Whether a segment may start and end where it does. */
export const isValidSegment = (
  { count, items, shortest }: Segments,
  segment: number,
  start: number,
  end: number,
): boolean =>
  start >= 0 &&
  start <= end &&
  end <= items &&
  end - start >= shortest(segment) &&
  (segment > 0 || start === 0) &&
  (segment < count - 1 || end === items);

/** The segments that a buffer of `count + 1` offsets describes. */
export const segmentsOf = helper({
  uses: () => [gpu],
  body: (offsets: ReadonlyKernelArray<number>, items: number): Segments => ({
    count: offsets.length - 1,
    items,
    offset: (segment) => gpu.i32(offsets[segment]!),
    shortest: () => 0,
    complaint: 'offsets must start at 0, never decrease, and end at the number of items',
  }),
});

/** Stretch number `index`, of `steps` steps. A is the segments' ends, and B the items. */
export function segmentStretch({ count, items, offset }: Segments, steps: number, index: number): Stretch {
  const from = index * steps;
  const to = from + Math.min(steps, count + items - from);
  return { aCount: count, bCount: items, from, to, bFirst: (segment, item) => item < offset(segment + 1) };
}

/** Tiles start at multiples of this, which aligns their accesses. A tile of n places holds a stretch of n minus this. */
export const TILE_ALIGNMENT = 32;

/** One group's share of the items and the segment ends. */
export interface SegmentTile {
  /** The segments from `firstSegment` up to `endSegment` end here. */
  readonly firstSegment: number;
  readonly endSegment: number;
  readonly firstItem: number;
  readonly endItem: number;
  /** The item at the tile's first place: `firstItem`, rounded down. */
  readonly base: number;
  /** Shares out the segments that end here among the threads. Each `end` is from `firstItem` to `endItem`. */
  forEachSegment(visit: (segment: number, start: number, end: number) => void): void;
}

/**
 * The group's part of the segments, in a launch of `ceil((count + items) / steps)` groups, where `steps` is
 * `nt * vt - TILE_ALIGNMENT`. `splits` is as for `groupMergePath`. Bad offsets fail the launch.
 */
export const segmentTile = helper({
  uses: () => [gpu, groupMergePath, segmentStretch, isValidSegment, TILE_ALIGNMENT],
  body(segments: Segments, vt: number, splits?: ReadonlyKernelArray<number>): SegmentTile {
    const nt = gpu.groupSize.x;
    const stretch = segmentStretch(segments, nt * vt - TILE_ALIGNMENT, gpu.groupId.x);
    const { aFrom, aTo, bFrom, bTo, consistent } = groupMergePath(stretch, splits, gpu.groupId.x);
    const own = aFrom + gpu.localIndex;
    // Loaded now, so that the wait overlaps that for the items.
    const [ownStart, ownEnd] = own < aTo ? [segments.offset(own), segments.offset(own + 1)] : [0, 0];
    gpu.assert(consistent, segments.complaint);
    return {
      firstSegment: aFrom,
      endSegment: aTo,
      firstItem: bFrom,
      endItem: bTo,
      base: bFrom & -TILE_ALIGNMENT,
      forEachSegment(visit) {
        for (let segment = own; segment < aTo; segment += nt) {
          const start = segment === own ? ownStart : segments.offset(segment);
          const end = segment === own ? ownEnd : segments.offset(segment + 1);
          const isHere = end >= bFrom && end <= bTo;
          gpu.assert(isHere && isValidSegment(segments, segment, start, end), segments.complaint);
          if (isHere) visit(segment, start, end);
        }
      },
    };
  },
});

/**
 * Load-balancing search: how many of the tile's segments end at or before each of its places. Two such counts share a
 * word, since shared memory limits how many items a multiprocessor has under way.
 */
const countEnds = helper({
  uses: () => [gpu, add, groupScan, readBlocked, writeBlocked],
  body(tile: SegmentTile, vt: number): KernelArray<number> {
    const words = Math.ceil(vt / 2);
    gpu.assert(gpu.groupSize.x * vt <= 2 ** 16, 'a tile of segments has at most 65,536 places');
    const counts = gpu.shared(gpu.i32, gpu.groupSize.x * words);
    writeBlocked(
      counts,
      gpu.unroll(words).map(() => 0),
    );
    gpu.barrier();
    tile.forEachSegment((_segment, _start, end) =>
      gpu.atomicAdd(counts, (end - tile.base) >> 1, 1 << (16 * (end & 1))),
    );
    gpu.barrier();

    const pairs = readBlocked<number>(counts, words);
    const accumulate = (pair: number) => Math.imul(pair, 0x10001);
    const upper = (pair: number) => (pair >> 16) & 0xffff;
    let before = groupScan(upper(accumulate(pairs.reduce(add)))).prefix;
    const running = pairs.map((pair) => {
      const both = accumulate(pair + before);
      before = upper(both);
      return both;
    });
    writeBlocked(counts, running);
    gpu.barrier();
    return counts;
  },
});

/** What `groupLoadBalance` finds for one place of a tile. */
export interface WorkItem {
  /** False for a place of the tile that holds none of its items. */
  readonly exists: boolean;
  readonly index: number;
  readonly segment: number;
}

/** The thread's `vt` items of the tile, in striped order, each with its segment. */
export const groupLoadBalance = helper({
  uses: () => [gpu, countEnds],
  body(segments: Segments, tile: SegmentTile, vt: number): WorkItem[] {
    const { firstSegment, firstItem, endItem, base } = tile;
    const counts = countEnds(tile, vt);
    return gpu.unroll(vt).map((step) => {
      const row = step * gpu.groupSize.x;
      const [place, half] = [row + gpu.localIndex, (row & 1) + gpu.localIndex];
      const exists = gpu.u32(place - (firstItem - base)) < gpu.u32(endItem - firstItem);
      const ends = (counts[(row >> 1) + (half >> 1)]! >> (16 * (half & 1))) & 0xffff;
      return { exists, index: base + place, segment: Math.min(firstSegment + ends, segments.count - 1) };
    });
  },
});

/**
 * Which of the thread's `vt` places of the tile, in blocked order, start a segment: a bit for each, so `vt` is up to 32.
 * If a place stands for `width` items, a segment starts at the first place that holds nothing of those before it.
 */
export const segmentHeads = helper({
  uses: () => [gpu],
  body(tile: SegmentTile, vt: number, width = 1): number {
    const heads = gpu.shared(gpu.i32, gpu.groupSize.x);
    const mark = (item: number) => {
      const place = width === 1 ? item - tile.base : Math.ceil((item - tile.base) / width);
      if (width === 1 || place < gpu.groupSize.x * vt) gpu.atomicOr(heads, Math.trunc(place / vt), 1 << (place % vt));
    };
    heads[gpu.localIndex] = 0;
    gpu.barrier();
    if (gpu.localIndex === 0) mark(tile.firstItem);
    tile.forEachSegment((_segment, _start, end) => mark(end));
    gpu.barrier();
    return heads[gpu.localIndex]!;
  },
});

/** The total of some items since the last that starts a segment. `head` is not 0 if any does. */
interface Flagged<T> {
  readonly head: number;
  readonly value: T;
}

/** What `segmented` makes of a monoid, for `groupSegmentedScan`. */
export interface SegmentedMonoid<T> {
  readonly plain: Monoid<T>;
  readonly flagged: Monoid<Flagged<T>>;
}

/** Makes, on the host, what `groupSegmentedScan` combines values with. */
export function segmented<T>(plain: Monoid<T>): SegmentedMonoid<T> {
  const operator = helper({
    uses: () => [plain, complete],
    body: (left: Flagged<T>, right: Flagged<T>) => ({
      head: left.head | right.head,
      value: right.head !== 0 ? right.value : complete(plain).operator(left.value, right.value),
    }),
  });
  const identity = { head: 0, value: plain.identity ?? (0 as T) };
  return { plain, flagged: { type: struct({ head: i32, value: plain.type }), operator, identity } };
}

/** Inclusive running totals of a thread's items, from `start` on, and afresh at each item whose bit is set in `heads`. */
export function scanFromHeads<T>(items: readonly T[], heads: number, start: T, operator: Operator<T>): T[] {
  let running = start;
  return items.map((item, i) => {
    running = (heads & (1 << i)) !== 0 ? item : operator(running, item);
    return running;
  });
}

/** As `scanFromHeads`, over the items of the whole group in blocked order. `carry` goes before the first. */
export const groupSegmentedScan = helper({
  uses: () => [complete, groupScan, scanFromHeads],
  body<T>(items: readonly T[], heads: number, monoid: SegmentedMonoid<T>, inclusive: boolean, carry?: T): T[] {
    const { operator, identity } = complete(monoid.plain);
    const value = scanFromHeads(items, heads, identity, operator)[items.length - 1]!;
    const { prefix } = groupScan({ head: heads, value }, monoid.flagged);
    const start = carry === undefined || prefix.head !== 0 ? prefix.value : operator(carry, prefix.value);
    const totals = scanFromHeads(items, heads, start, operator);
    return inclusive
      ? totals
      : totals.map((_, i) => ((heads & (1 << i)) !== 0 ? identity : i > 0 ? totals[i - 1]! : start));
  },
});
