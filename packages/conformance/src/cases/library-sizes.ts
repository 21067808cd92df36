/** Sizes and data for the library's scans, reductions, selections and radix sorts. */
import type { Device } from '@lockstep-gpu/core';
import { type Case, type Context, thorough } from '../case.ts';
import { ConformanceFailure } from '../expect.ts';
import { interceptLaunches } from '../intercept.ts';
import type { Random } from '../random.ts';

export type Words = Uint32Array<ArrayBuffer>;

export function randomWords(length: number, random: Random): Words {
  const words = new Uint32Array(length);
  for (let i = 0; i < length; i++) words[i] = random.u32();
  return words;
}

const PATTERNS: Readonly<Record<string, (length: number, random: Random) => Words>> = {
  random: randomWords,
  sorted: (length, random) => randomWords(length, random).sort(),
  reversed: (length, random) => randomWords(length, random).sort().reverse(),
  equal: (length, random) => new Uint32Array(length).fill(random.u32()),
};

/** The sizes of the tiles of the kernels that `action` launches. */
async function tilesLaunchedBy(device: Device, action: () => Promise<void>): Promise<number[]> {
  const tiles: number[] = [];
  const restore = interceptLaunches(device, (kernel, args, config) => {
    const box = kernel.launchBox && kernel.boxFor(device.info);
    if (box) tiles.push(box.nt * box.vt);
    device.launch(kernel, args, config);
  });
  await action().finally(restore);
  return tiles;
}

/** Checks 0, 1, the given sizes, and those around the edge of every tile that the checks turn out to use. */
export async function atTileEdges(
  { device }: Context,
  check: (length: number) => Promise<void>,
  more: readonly number[] = [],
): Promise<void> {
  const lengths = new Set([0, 1, ...more]);
  for (const length of lengths) {
    const tiles = await tilesLaunchedBy(device, () => check(length)).catch((error) => {
      throw error instanceof ConformanceFailure ? new ConformanceFailure(`of ${length}: ${error.message}`) : error;
    });
    for (const tile of tiles) for (const edge of [tile - 1, tile, tile + 1, 4 * tile + 1]) lengths.add(edge);
  }
}

/** On a GPU, also enough tiles for the look-back to need several anchors. */
const largeSizes = ({ device }: Context) => (device.info.type === 'gpu' ? [1_000_003, 4_000_037] : [1_000_003]);

/** `edges` on random words, and a thorough case for each pattern that goes on to large sizes. */
export const sizeCases = (prefix: string, check: (context: Context, words: Words) => Promise<void>): Case[] => [
  {
    address: `${prefix}/edges`,
    run: (context) => atTileEdges(context, (length) => check(context, randomWords(length, context.random))),
  },
  ...thorough(
    Object.entries(PATTERNS).map(([name, make]) => ({
      address: `${prefix}/${name}`,
      run: (context) =>
        atTileEdges(context, (length) => check(context, make(length, context.random)), largeSizes(context)),
    })),
  ),
];
