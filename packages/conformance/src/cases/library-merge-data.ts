/** Sizes, keys and segments for the library's merge-path algorithms. */
import { type Buffer, f32, i32, LaunchError, struct } from '@lockstep-gpu/core';
import { TILE_ALIGNMENT } from '@lockstep-gpu/kernels';
import { batchOf, type Case, type Context, thorough } from '../case.ts';
import { expectTrue } from '../expect.ts';
import type { Random } from '../random.ts';
import { times } from '../values.ts';
import { atTileEdges } from './library-sizes.ts';

/** The cases of one call: those in `quick`, and the `slow` ones, which are thorough. */
export const casesFor = (call: string, quick: Runs, slow: Runs = {}): Case[] => [
  ...batchOf(`library/${call}`, quick),
  ...thorough(batchOf(`library/${call}`, slow)),
];
type Runs = Readonly<Record<string, Case['run']>>;

/** Spans several tiles on every device. */
export const SEVERAL_TILES = 11_003;

/** Checks each of its `PATTERNS` patterns of input, or `only` one of them. */
export type SizeCheck = (context: Context, size: number, only?: number) => Promise<void>;
const PATTERNS = 5;

export const atManySizes = (check: SizeCheck): Runs => ({
  edges: (context) => atTileEdges(context, (size) => check(context, size), [2, 37]),
  ...Object.fromEntries(
    times(PATTERNS, (pattern) => [
      `large/${pattern}`,
      async (context: Context) => {
        await check(context, 1_000_003, pattern);
        // Enough tiles for a launch of its own to search for their starts.
        if (pattern === 0 && context.device.info.type === 'gpu') await check(context, 6_000_011, pattern);
      },
    ]),
  ),
});

/** The patterns that a `SizeCheck` is asked for, each with its name and number. */
export const patternsOf = <P>(patterns: Readonly<Record<string, P>>, only: number | undefined) =>
  Object.entries(patterns)
    .map(([name, pattern], i) => [name, pattern, i] as const)
    .filter((_, i) => i === (only ?? i));

export const KEY_PATTERNS: Readonly<Record<string, (length: number, random: Random) => Int32Array>> = {
  random: (length, random) => new Int32Array(length).map(() => random.integer(-length, length)),
  few: (length, random) => new Int32Array(length).map(() => random.integer(0, 3)),
  sorted: (length) => new Int32Array(length).map((_, i) => i),
  reversed: (length) => new Int32Array(length).map((_, i) => -i),
  equal: (length) => new Int32Array(length).fill(7),
};

export const indicesUpTo = (length: number): Int32Array => new Int32Array(length).map((_, i) => i);

/** Offsets for `items` items, in segments whose lengths `next` gives. */
export function offsetsFor(items: number, next: () => number): Int32Array {
  const offsets = [0];
  do offsets.push(Math.min(items, offsets.at(-1)! + next()));
  while (offsets.at(-1)! < items);
  return Int32Array.from(offsets);
}

export const SEGMENT_PATTERNS: Readonly<Record<string, (items: number, random: Random) => Int32Array>> = {
  skewed: (items, random) => offsetsFor(items, () => Math.floor((items + 2) ** random.between(0, 1)) - 1),
  one: (items) => Int32Array.of(0, items),
  uniform: (items) => offsetsFor(items, () => 256),
  tiny: (items, random) => offsetsFor(items, () => random.integer(0, 3)),
  // Runs of empty segments that are longer than a tile.
  empty: (items) =>
    Int32Array.from([0, items >> 1, items].flatMap((offset) => times(items > 2 ? 5200 : 3, () => offset))),
};

export type SegmentCheck = (context: Context, offsets: Int32Array, count: number, what: string) => Promise<void>;

/** Checks each pattern of segments. A tile's edge falls at a smaller number of items than it has places. */
const onSegments =
  (check: SegmentCheck): SizeCheck =>
  async (context, size, only) => {
    const count = size > 100 && size < 1e5 ? size - TILE_ALIGNMENT - 1 : size;
    for (const [shape, cut] of patternsOf(SEGMENT_PATTERNS, only)) {
      await check(context, cut(count, context.random), count, `with ${count} items in ${shape} segments, out`);
    }
  };

/** The cases of a call on segments. */
export const segmentCasesFor = (call: string, check: SegmentCheck, quick: Runs = {}, slow: Runs = {}): Case[] =>
  casesFor(
    call,
    { 'several-tiles': (context) => onSegments(check)(context, SEVERAL_TILES), ...quick },
    { ...atManySizes(onSegments(check)), ...slow },
  );

export const randomInts = ({ random }: Context, length: number): Int32Array =>
  new Int32Array(length).map(() => random.integer(-999, 999));

export function forEachItem(offsets: Int32Array, visit: (index: number, segment: number, rank: number) => void): void {
  for (let segment = 0; segment + 1 < offsets.length; segment++) {
    for (let i = offsets[segment]!; i < offsets[segment + 1]!; i++) visit(i, segment, i - offsets[segment]!);
  }
}

export function mapItems(
  offsets: Int32Array,
  map: (index: number, segment: number, rank: number) => number,
): Int32Array {
  const results = new Int32Array(offsets.at(-1)!);
  forEachItem(offsets, (index, segment, rank) => {
    results[index] = map(index, segment, rank);
  });
  return results;
}

/** Offsets for `items` items that break each of the rules. */
const badOffsets = (items: number, random: Random): Int32Array[] => [
  Int32Array.of(1, items),
  Int32Array.of(0, 5, items - 1),
  Int32Array.of(0, 5, items + 1),
  Int32Array.of(0, -(2 ** 31), 2 ** 31 - 1, items),
  Int32Array.of(0, items - 5, 5, items),
  Int32Array.from([0, ...times(3000, () => random.integer(0, items)), items]),
];

export const RECORD = struct({ id: i32, weight: f32, order: i32 });

/**
 * Waits for work on bad input, and tells whether it failed. If it did, the error must hold `mention`. The sanitizer may
 * stop it sooner, for results that will never be seen, but not for an access out of range.
 */
export async function hasFailed({ device }: Context, mention: string): Promise<boolean> {
  const error: unknown = await device.synchronize().catch((error) => error);
  if (!error) return false;
  if (!(error instanceof LaunchError)) throw error;
  const isHarmless = 'finding' in error && (error.finding === 'race' || error.finding === 'unwritten');
  if (!isHarmless && !error.message.includes(mention)) throw error;
  return true;
}

export const expectFailure = async (context: Context, mention: string): Promise<void> =>
  expectTrue(await hasFailed(context, mention), `no launch failed with "${mention}"`);

/** A case in which `run` must fail for each kind of bad offsets. */
export const refusingBadOffsets = (run: (context: Context, offsets: Int32Array, count: number) => Buffer): Runs => ({
  async 'bad-offsets'(context) {
    for (const offsets of badOffsets(SEVERAL_TILES, context.random)) {
      context.keep(run(context, offsets, SEVERAL_TILES));
      await expectFailure(context, 'offsets must');
    }
  },
});

/** The order in which a stable sort leaves the keys of each segment. */
export function sortedOrder(keys: Int32Array, offsets: ArrayLike<number> = [0, keys.length]): Int32Array {
  const order = indicesUpTo(keys.length);
  for (let s = 0; s + 1 < offsets.length; s++) {
    order.subarray(offsets[s], offsets[s + 1]).sort((i, j) => keys[i]! - keys[j]! || i - j);
  }
  return order;
}
