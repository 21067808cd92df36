/** Picks the radices and the tile of a pass, within what a device allows. */
import type { DeviceInfo } from '@lockstep-gpu/core';
import type { Float } from './pass-kernel.ts';
import { planStages, type Route, sharedLength, type Tiling } from './stages.ts';

/** What passes may use of a device, and what they aim for. */
export interface Budget {
  readonly complexBytes: number;
  /** Longer prime factors go through Bluestein's algorithm. */
  readonly largestPrime: number;
  /** The values that a thread holds, more or less. */
  readonly radix: number;
  readonly usualThreads: number;
  readonly mostThreads: number;
  /** A tile lives in registers, and is larger than usual only to reach `leastRunBytes`. */
  readonly usualTileBytes: number;
  readonly mostTileBytes: number;
  readonly sharedBytes: number;
  /** The consecutive bytes that a tile takes from a strided axis: ideally, and at least. */
  readonly runBytes: number;
  readonly leastRunBytes: number;
}

/** Up to this many elements leave most of a GPU idle, so they are spread over more threads and groups. */
const SMALL_JOB = 2 ** 18;

export function budgetFor({ features, limits, vendor }: DeviceInfo, type: Float, elements: number): Budget {
  // An emulated operation is hundreds of instructions, so butterflies must be short for the code to compile quickly.
  const isEmulated = type.size === 8 && !features.f64;
  const isSmall = elements <= SMALL_JOB;
  const isNvidia = vendor === 'nvidia';
  return {
    complexBytes: 2 * type.size,
    largestPrime: isEmulated ? 7 : 31,
    radix: isEmulated ? 4 : isSmall ? 8 : 16,
    usualThreads: Math.min(isSmall ? 64 : 128, limits.maxGroupThreads),
    mostThreads: Math.min(limits.maxGroupThreads, limits.maxGroupSize[0], isNvidia ? 1024 : 256),
    usualTileBytes: 2 ** 16,
    mostTileBytes: isNvidia ? 2 ** 17 : 2 ** 15,
    sharedBytes: limits.maxSharedBytes,
    runBytes: isSmall ? 32 : 128,
    leastRunBytes: 32,
  };
}

export function primeFactors(n: number): number[] {
  const factors: number[] = [];
  let rest = n;
  for (let p = 2; p * p <= rest; p++) for (; rest % p === 0; rest /= p) factors.push(p);
  return rest > 1 ? [...factors, rest] : factors;
}

/** Each way to write `n` as falling factors, none above `most`, and none above `mostComposite` unless it is prime. */
function* factorizations(n: number, most: number, mostComposite: number): Generator<number[]> {
  if (n === 1) yield [];
  for (let radix = Math.min(n, most); radix > 1; radix--) {
    if (n % radix !== 0 || (radix > mostComposite && primeFactors(radix).length > 1)) continue;
    for (const rest of factorizations(n / radix, radix, mostComposite)) yield [radix, ...rest];
  }
}

/** The ways to share out a line among threads, the cheapest first. */
function lineSplits(length: number, radix: number, largestPrime: number): Pick<Tiling, 'radices' | 'threads'>[] {
  if (length === 1) return [{ radices: [1], threads: 1 }];
  const mostComposite = Math.floor(1.25 * radix);
  const splits = [...factorizations(length, Math.max(largestPrime, mostComposite), mostComposite)].flatMap((radices) =>
    [...new Set(radices)].map((chosen) => {
      const threads = length / chosen;
      const held = radices.map((r) => r * Math.ceil(length / r / threads));
      // A stage costs an exchange and arithmetic for each value held, whether or not it is real. Registers cost too.
      const work = held.reduce((total, values, i) => total + values * threads * (4 + Math.log2(radices[i]!)), 0);
      return { radices, threads, cost: work * (1 + Math.max(...held) / (8 * radix)) };
    }),
  );
  return splits.sort((a, b) => a.cost - b.cost).map(({ radices, threads }) => ({ radices, threads }));
}

export interface TileRequest {
  readonly length: number;
  readonly route: Route;
  readonly channels: number;
  /** How many lines lie side by side in memory. */
  readonly abreast: number;
  readonly isMirrored: boolean;
}

/** Undefined if the lines are too long for one group. */
export function chooseTiling(budget: Budget, request: TileRequest): Tiling | undefined {
  const { length, route, channels, abreast, isMirrored } = request;
  const { complexBytes } = budget;
  const lineBytes = length * channels * complexBytes;
  const linesFor = (runBytes: number) => Math.min(abreast, Math.ceil(runBytes / complexBytes));
  const least = linesFor(budget.leastRunBytes);
  if (least * lineBytes > budget.mostTileBytes) return undefined;

  const usualRadix = channels > 1 ? Math.max(4, budget.radix / 2 ** Math.floor(Math.log2(channels))) : budget.radix;
  for (const radix of [usualRadix, 2 * usualRadix]) {
    const { radices, threads } = lineSplits(length, radix, budget.largestPrime)[0]!;
    let lines = linesFor(budget.runBytes);
    while (lines > least && lines * lineBytes > budget.usualTileBytes) lines = Math.max(least, lines >> 1);
    lines *= Math.max(1, Math.floor(budget.usualThreads / (threads * lines)));
    for (; lines >= least; lines >>= 1) {
      if (threads * lines > budget.mostThreads) continue;
      for (const isSplit of [false, true]) {
        const tiling = { radices, threads, lines, isSplit };
        const elements = sharedLength(tiling, planStages(tiling, route, complexBytes), isMirrored);
        if (elements * (isSplit ? complexBytes / 2 : complexBytes * channels) <= budget.sharedBytes) return tiling;
      }
    }
  }
  return undefined;
}
