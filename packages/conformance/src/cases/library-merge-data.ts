/** Sizes, keys and segments for the library's merge-path algorithms. */
import { f32, i32, LaunchError, struct } from '@lockstep-gpu/core';
import type { Context } from '../case.ts';
import { expectTrue } from '../expect.ts';
import type { Random } from '../random.ts';
import { times } from '../values.ts';

/** 0, 1 and the sizes around the edges of tiles, which are larger on NVIDIA's GPUs. */
export function sizesAround({ device }: Context, usual: readonly number[], nvidia: readonly number[]): number[] {
  const edges = device.info.vendor === 'nvidia' ? nvidia : usual;
  return [0, 1, 2, 37, ...edges.flatMap((edge) => [edge - 1, edge, edge + 1])];
}

/** Sizes with enough tiles for a launch of its own to search for their starts. */
export const largeSizes = ({ device }: Context): number[] =>
  device.info.type === 'gpu' ? [1_000_003, 6_000_011] : [1_000_003];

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
  one: (items) => Int32Array.of(0, items),
  uniform: (items) => offsetsFor(items, () => 256),
  tiny: (items, random) => offsetsFor(items, () => random.integer(0, 3)),
  skewed: (items, random) => offsetsFor(items, () => Math.floor((items + 2) ** random.between(0, 1)) - 1),
  // Runs of empty segments that are longer than a tile.
  empty: (items) =>
    Int32Array.from([0, items >> 1, items].flatMap((offset) => times(items > 2 ? 5200 : 3, () => offset))),
};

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
export const badOffsets = (items: number, random: Random): Int32Array[] => [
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
