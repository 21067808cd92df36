/** Divides the transform of one axis into passes. */

import type { LaunchConfig } from '@lockstep-gpu/core';
import { volumeOf } from '../extents.ts';
import type { End, Float, Format, PassShape, Rows } from './pass.ts';
import type { Route, Tiling } from './stages.ts';
import { type Budget, chooseTiling, primeFactors } from './tiling.ts';

/** A convolution goes forward, through a filter, and back. */
export type Direction = 'forward' | 'inverse' | 'convolve';

export interface Pass {
  /** Undefined for a pass that only untangles. */
  readonly shape: PassShape | undefined;
  /** It takes the caller's filter. */
  readonly isFiltered: boolean;
  /** The kernel's scalar arguments. */
  readonly scalars: Readonly<Record<string, number>>;
  readonly config: LaunchConfig;
  /** The length of the axis that the pass is part of, after any padding for Bluestein's algorithm. */
  readonly period: number;
  /** The length of the axis before that padding, if there is any. */
  readonly chirpLength: number | undefined;
  readonly targetLength: number;
  /** Each group writes just the elements that it has read. */
  readonly worksInPlace: boolean;
  /** Its time, in copies of the data. */
  readonly cost: number;
}

/** Lines that hold `count` elements in memory. */
export interface Storage {
  readonly format: Format;
  readonly count: number;
  readonly rows?: Rows | undefined;
}

/** One axis of data that is `[inner, place, outer]`. */
export interface Axis {
  readonly type: Float;
  readonly length: number;
  readonly inner: number;
  readonly outer: number;
  readonly source: Storage;
  readonly target: Storage;
  readonly direction: Direction;
  readonly channels: number;
  readonly filterRows: Rows | undefined;
  readonly scale: number;
  /** The tilings of rows and columns, if the pass along this axis also transforms the one before it. */
  readonly planes?: readonly [Tiling, Tiling] | undefined;
  /** The pass along this axis also does the first pass along the next, which has `radix * parts` places. */
  readonly fold?: { readonly radix: number; readonly parts: number };
}

export const isSmooth = (length: number, { largestPrime }: Budget) =>
  primeFactors(length).every((p) => p <= largestPrime);

/** A length with room for a linear convolution of two runs of `length`, and small radices. */
const bluesteinPeriod = (length: number): number =>
  Math.min(...[1, 3, 5].map((odd) => odd * 2 ** Math.ceil(Math.log2((2 * length - 1) / odd))));

/** `count` factors of about one size, the longest last. */
function evenFactors(length: number, count: number): number[] {
  const factors = new Array<number>(count).fill(1);
  for (const prime of primeFactors(length).reverse()) {
    factors[0]! *= prime;
    factors.sort((a, b) => a - b);
  }
  return factors;
}

/** Measured on an H100: narrow runs waste memory's bandwidth, and a large tile leaves a multiprocessor one group. */
function costOfTile(budget: Budget, elements: number, runBytes: number): number {
  if (budget.isSmall) return 1;
  const ofRuns = runBytes >= 128 ? 1 : runBytes >= 64 ? 1.1875 : 1.5625;
  return ofRuns + (elements * budget.complexBytes > budget.usualTileBytes ? 0.125 : 0);
}

/** Enough to keep a fold from being chosen where it gains nothing. */
const FOLD_COST = 1 / 32;

const WHOLE: End = { format: 'complex', reach: 1, isShort: false, hasChirp: false };

/** The passes of the given lengths, or undefined if one is too long for a group. */
function passesOf(budget: Budget, axis: Axis, lengths: readonly number[]): Pass[] | undefined {
  const { type, inner, direction, planes, fold } = axis;
  const period = volumeOf(lengths);
  const hasChirp = period !== axis.length;
  const isDouble = hasChirp || direction === 'convolve';
  const endOf = ({ format, count, rows }: Storage): End => {
    const reach = 2 * count <= period ? 0.5 : 1;
    return { format, reach, isShort: count < reach * period, hasChirp, rows };
  };
  // The last pass out and the first pass back hold the same lines, so they are one launch.
  const turn = lengths.length - 1;
  const sequence = isDouble ? [...lengths, ...lengths.slice(0, turn).reverse()] : lengths;
  const passes: Pass[] = [];
  for (const [i, length] of sequence.entries()) {
    const [isFirst, isLast, isTurn] = [i === 0, i === sequence.length - 1, isDouble && i === turn];
    const [source, target] = [isFirst ? endOf(axis.source) : WHOLE, isLast ? endOf(axis.target) : WHOLE];
    const [sourceCount, targetCount] = [isFirst ? axis.source.count : period, isLast ? axis.target.count : period];
    const parts = period / length;
    const done = volumeOf(sequence.slice(isDouble && i >= turn ? turn : 0, i));
    const channels = isTurn ? axis.channels : (fold?.radix ?? 1);
    const abreast = inner * parts;
    const route: Route = {
      reads: abreast > 1 ? 'across' : 'along',
      writes: inner * done > 1 ? 'across' : 'along',
      isDouble: isTurn,
    };
    const elementBytes = source.format === 'real' || target.format === 'real' ? type.size : 2 * type.size;
    const isTangled = target.format === 'tangled';
    const tiling =
      planes?.[1] ?? chooseTiling(budget, { length, route, channels, abreast, elementBytes, isResting: isTangled });
    if (!tiling) return undefined;
    const lines = (abreast * axis.outer) / channels;
    const runBytes = tiling.lines >= abreast ? Number.POSITIVE_INFINITY : tiling.lines * elementBytes;
    // Untangling doubles the spectrum.
    const scale = isLast ? axis.scale / (isTangled ? 2 : 1) : 1;
    const isConjugated = isLast && !fold && (direction !== 'forward') !== hasChirp;
    const [isStrided, isPart, isTwisted] = [inner > 1, parts > 1, done < parts];
    const extras = { filterRows: isTurn ? axis.filterRows : undefined, rowTiling: planes?.[0], isFolded: !!fold };
    passes.push({
      shape: { type, tiling, route, source, target, channels, isStrided, isPart, isTwisted, ...extras },
      isFiltered: isTurn && !hasChirp,
      scalars: {
        $lines: lines,
        $inner: inner,
        $parts: fold?.parts ?? parts,
        $done: done,
        $sourceCount: sourceCount,
        $targetCount: targetCount,
        $sign: isFirst && direction === 'inverse' ? -1 : 1,
        $scaleX: scale,
        $scaleY: isConjugated ? -scale : scale,
      },
      config: { groups: Math.ceil(lines / tiling.lines) },
      period,
      chirpLength: hasChirp ? axis.length : undefined,
      targetLength: inner * targetCount * axis.outer * (target.format === 'pairs' ? 2 : 1),
      worksInPlace:
        !isTwisted && !fold && sourceCount === targetCount && source.format === target.format && !source.rows,
      cost: costOfTile(budget, tiling.lines * length * channels, runBytes) + (fold ? FOLD_COST : 0),
    });
  }
  return passes;
}

export const costOf = (passes: readonly Pass[]) => passes.reduce((total, { cost }) => total + cost, 0);

function cheapestPasses(budget: Budget, axis: Axis): Pass[] {
  const period = isSmooth(axis.length, budget) ? axis.length : bluesteinPeriod(axis.length);
  let best: Pass[] | undefined;
  for (let count = 1; count <= Math.max(1, primeFactors(period).length); count++) {
    if (best && (axis.planes || costOf(best) <= count)) break;
    const passes = passesOf(budget, axis, evenFactors(period, count));
    if (passes && (!best || costOf(passes) < costOf(best))) best = passes;
  }
  if (!best) throw new Error(`an axis of ${axis.length} does not fit this device's groups, however it is divided`);
  return best;
}

/** A real axis as one of complex pairs, if it has whole pairs. `spectrum` is how their transform is stored. */
function inPairs(axis: Axis, spectrum: Storage): Axis | undefined {
  const isForward = axis.direction === 'forward';
  const { format, count } = isForward ? axis.source : axis.target;
  if (format !== 'real' || axis.length % 2 !== 0 || count % 2 !== 0) return undefined;
  const pairs: Storage = { format: 'pairs', count: count / 2 };
  const [source, target] = isForward ? [pairs, spectrum] : [spectrum, pairs];
  return { ...axis, length: axis.length / 2, source, target };
}

/** The one pass that transforms a real axis in pairs and untangles them, if there is one. */
export function tangledPasses(budget: Budget, axis: Axis, rows?: Rows): Pass[] | undefined {
  const paired = inPairs(axis, { format: 'tangled', count: rows?.pitch ?? axis.length / 2 + 1, rows });
  return paired && isSmooth(paired.length, budget) ? passesOf(budget, paired, [paired.length]) : undefined;
}

/**
 * Two passes for a plane whose columns are too long to move in wide runs: the first transforms `radix` rows far apart,
 * and with a butterfly across them shortens the columns for the second.
 */
export function foldedPasses(budget: Budget, x: Axis, y: Axis, radix: number): Pass[] | undefined {
  const parts = y.length / radix;
  // Short rows would need staging, which takes no channels.
  if (!Number.isInteger(parts) || parts === 1 || x.length < 128) return undefined;
  const folded = { ...x, fold: { radix, parts } };
  const [rows] =
    (x.source.format === 'real' ? tangledPasses(budget, folded) : passesOf(budget, folded, [x.length])) ?? [];
  const columns = passesOf(budget, y, [radix, parts])?.[1];
  return rows && columns && [rows, columns];
}

/** Real data goes as complex numbers of twice the bytes, or in pairs with a pass to untangle them. */
export function axisPasses(budget: Budget, axis: Axis): Pass[] {
  const whole = cheapestPasses(budget, axis);
  const { length, outer, scale } = axis;
  const pairs = length / 2;
  const paired = !budget.isSmall && inPairs({ ...axis, scale: 1 }, { format: 'complex', count: pairs });
  const halved = paired && cheapestPasses(budget, paired);
  // As complex numbers, each pass moves twice the bytes, but for the first's reads and the last's writes.
  if (!halved || 2 * costOf(whole) - 1 <= costOf(halved) + 1) return whole;
  const isInverse = axis.direction === 'inverse';
  const untangling: Pass = {
    shape: undefined,
    isFiltered: false,
    scalars: { $lines: outer, $pairs: pairs, $inverse: Number(isInverse), $scale: isInverse ? scale : scale / 2 },
    config: { threads: outer * ((pairs >> 1) + 1), groupSize: budget.usualThreads },
    period: length,
    chirpLength: undefined,
    targetLength: outer * (isInverse ? pairs : pairs + 1),
    worksInPlace: false,
    cost: 1,
  };
  return isInverse ? [untangling, ...halved] : [...halved, untangling];
}
