/** Sizes and keys for the library's merge-path algorithms. */
import { f32, i32, LaunchError, struct } from '@lockstep-gpu/core';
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
export type Runs = Readonly<Record<string, Case['run']>>;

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

export const randomInts = ({ random }: Context, length: number): Int32Array =>
  new Int32Array(length).map(() => random.integer(-999, 999));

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

/** The order in which a stable sort leaves the keys of each segment. */
export function sortedOrder(keys: Int32Array, offsets: ArrayLike<number> = [0, keys.length]): Int32Array {
  const order = indicesUpTo(keys.length);
  for (let s = 0; s + 1 < offsets.length; s++) {
    order.subarray(offsets[s], offsets[s + 1]).sort((i, j) => keys[i]! - keys[j]! || i - j);
  }
  return order;
}
