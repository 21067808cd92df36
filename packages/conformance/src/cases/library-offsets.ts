/** Segments of every shape, valid or not, for the library's calls that take offsets. */
import type { Buffer } from '@lockstep-gpu/core';
import { TILE_ALIGNMENT } from '@lockstep-gpu/kernels';
import type { Case, Context } from '../case.ts';
import type { Random } from '../random.ts';
import { times } from '../values.ts';
import {
  atManySizes,
  casesFor,
  expectFailure,
  patternsOf,
  type Runs,
  SEVERAL_TILES,
  type SizeCheck,
} from './library-merge-data.ts';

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

/** A case in which `run` must fail for each kind of bad offsets. */
export const refusingBadOffsets = (run: (context: Context, offsets: Int32Array, count: number) => Buffer): Runs => ({
  async 'bad-offsets'(context) {
    for (const offsets of badOffsets(SEVERAL_TILES, context.random)) {
      context.keep(run(context, offsets, SEVERAL_TILES));
      await expectFailure(context, 'offsets must');
    }
  },
});
