/** Picks the radices and the tile of a pass, within what a device allows. */
import type { DeviceInfo } from '@lockstep-gpu/core';
import type { Float } from './pass.ts';
import { ACROSS, ALONG, type Route, sharedLength, type Tiling } from './stages.ts';

/** What passes may use of a device, and what they aim for. */
export interface Budget {
  readonly complexBytes: number;
  /** Longer prime factors go through Bluestein's algorithm. */
  readonly largestPrime: number;
  /** The values that a thread holds, more or less. */
  readonly radix: number;
  readonly usualThreads: number;
  readonly mostThreads: number;
  /** A tile lives in registers, and is larger than usual only for long lines or to widen narrow runs. */
  readonly usualTileBytes: number;
  readonly mostTileBytes: number;
  readonly sharedBytes: number;
  readonly prefersSplit: boolean;
  /** The consecutive bytes that a tile takes from a strided axis: ideally, and at least. */
  readonly runBytes: number;
  readonly leastRunBytes: number;
  /** Lines whose threads cover fewer bytes than this are staged. */
  readonly stagedBytes: number;
  /** Launches cost more than poor use of memory does. */
  readonly isSmall: boolean;
}

/** Up to this many elements leave most of a GPU idle, so they are spread over more threads and groups. */
const SMALL_JOB = 2 ** 18;

export function budgetFor({ backend, features, limits, vendor }: DeviceInfo, type: Float, elements: number): Budget {
  // An emulated operation is hundreds of instructions, so butterflies must be short for the code to compile quickly.
  const isEmulated = type.size === 8 && !features.f64;
  const isSmall = elements <= SMALL_JOB;
  const isNvidia = vendor === 'nvidia';
  return {
    complexBytes: 2 * type.size,
    largestPrime: isEmulated ? 7 : 31,
    radix: isEmulated ? 2 : isSmall ? 8 : 16,
    usualThreads: Math.min(isSmall ? 32 : 128, limits.maxGroupThreads),
    mostThreads: Math.min(limits.maxGroupThreads, limits.maxGroupSize[0], isNvidia ? 1024 : 256),
    usualTileBytes: 2 ** 16,
    mostTileBytes: isNvidia ? 2 ** 17 : 2 ** 15,
    sharedBytes: limits.maxSharedBytes,
    // WebGPU clears shared memory for every group.
    prefersSplit: backend === 'webgpu' && !isSmall,
    runBytes: isSmall ? 32 : 128,
    leastRunBytes: 32,
    stagedBytes: isSmall ? 0 : 64,
    isSmall,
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

type Split = Pick<Tiling, 'radices' | 'threads'> & { readonly cost: number };

/** The cheapest way to share out a line, among a number of threads that `threadsFor` allows. */
function splitLine(length: number, radix: number, largestPrime: number, threadsFor = (r: number) => length / r): Split {
  if (length === 1) return { radices: [1], threads: 1, cost: 0 };
  const mostComposite = Math.floor(1.25 * radix);
  const splits = [...factorizations(length, Math.max(largestPrime, mostComposite), mostComposite)].flatMap((radices) =>
    [...new Set(radices.map(threadsFor))].map((threads) => {
      const held = radices.map((r) => r * Math.ceil(length / r / threads));
      // A stage costs an exchange and arithmetic for each value held, whether or not it is real. Registers cost too.
      const work = held.reduce((total, values, i) => total + values * threads * (4 + Math.log2(radices[i]!)), 0);
      return { radices, threads, cost: (work / length) * (1 + Math.max(...held) / (8 * radix)) };
    }),
  );
  return splits.reduce((best, split) => (split.cost < best.cost ? split : best));
}

export interface TileRequest {
  readonly length: number;
  readonly route: Route;
  readonly channels: number;
  /** How many lines lie side by side in memory, and the bytes of each one's narrowest element there. */
  readonly abreast: number;
  readonly elementBytes: number;
  readonly isResting: boolean;
}

const needsStaging = ({ stagedBytes }: Budget, length: number, runBytes: number) =>
  length > 1 && length <= 64 && runBytes < stagedBytes;

function fits(budget: Budget, tiling: Tiling, route: Route, channels: number, isResting: boolean): boolean {
  const { complexBytes, mostThreads, sharedBytes } = budget;
  const bytes = tiling.isSplit ? complexBytes / 2 : complexBytes * channels;
  const needed = sharedLength(tiling, route, complexBytes, isResting) * bytes;
  return tiling.threads * tiling.lines <= mostThreads && needed <= sharedBytes && !(tiling.isSplit && tiling.isStaged);
}

/** Undefined if the lines are too long for one group. */
export function chooseTiling(budget: Budget, request: TileRequest): Tiling | undefined {
  const { length, route, channels, abreast, elementBytes, isResting } = request;
  const lineBytes = length * channels * budget.complexBytes;
  const linesFor = (runBytes: number) => Math.min(abreast, Math.ceil(runBytes / elementBytes));
  const least = linesFor(budget.leastRunBytes);
  if (least * lineBytes > budget.mostTileBytes) return undefined;

  // A thread holds up to twice the usual values when it has several channels.
  const usualRadix = Math.max(2, budget.radix / 2 ** Math.ceil(Math.log2(Math.ceil(channels / 2))));
  for (const radix of [usualRadix, 2 * usualRadix]) {
    const { radices, threads } = splitLine(length, radix, budget.largestPrime);
    const isStaged = abreast === 1 && channels === 1 && needsStaging(budget, length, threads * elementBytes);
    let lines = linesFor(budget.runBytes);
    // The last halving of the runs costs more than a large tile does.
    const tileBytes = () => (lines > 2 * least ? budget.usualTileBytes : budget.mostTileBytes);
    while (lines * lineBytes > tileBytes()) lines = Math.max(least, lines >> 1);
    lines *= Math.max(1, Math.floor(budget.usualThreads / (threads * lines)));
    for (; lines >= least; lines >>= 1) {
      const tilings = [budget.prefersSplit, !budget.prefersSplit].map((isSplit) => ({
        radices,
        threads,
        lines,
        isSplit,
        isStaged,
      }));
      const tiling = tilings.find((candidate) => fits(budget, candidate, route, channels, isResting));
      if (tiling) return tiling;
    }
  }
  return undefined;
}

/** For a group that takes whole planes, if it can. Each thread then holds as many values of a row as of a column. */
export function choosePlaneTilings(budget: Budget, width: number, height: number): [Tiling, Tiling] | undefined {
  const { radix, largestPrime, complexBytes } = budget;
  if (width * height * complexBytes > budget.mostTileBytes / (budget.isSmall ? 4 : 1)) return undefined;
  const candidates = Array.from({ length: Math.floor(1.25 * radix) - 2 }, (_, i) => i + 3)
    .filter((held) => width % held === 0 && height % held === 0)
    .map((held) => [width, height].map((length) => splitLine(length, radix, largestPrime, () => length / held)))
    .sort(([a, b], [c, d]) => a!.cost + b!.cost - c!.cost - d!.cost);
  for (const [row, column] of candidates as [Split, Split][]) {
    const planes = Math.max(1, Math.floor(budget.usualThreads / (row.threads * height)));
    const isStaged = needsStaging(budget, width, row.threads * complexBytes);
    for (const isSplit of [budget.prefersSplit, !budget.prefersSplit]) {
      const rows = { radices: row.radices, threads: row.threads, lines: planes * height, isSplit, isStaged };
      const columns = {
        radices: column.radices,
        threads: column.threads,
        lines: planes * width,
        isSplit,
        isStaged: false,
      };
      if (fits(budget, rows, ALONG, 1, true) && fits(budget, columns, ACROSS, 1, false)) return [rows, columns];
    }
  }
  return undefined;
}
