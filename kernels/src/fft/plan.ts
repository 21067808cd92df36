/** Turns a transform into passes. Nothing here touches a device. */
import type { End, Float, Format, PassShape, Rows } from './pass.ts';
import { product, type Route, type Tiling } from './stages.ts';
import { type Budget, choosePlaneTilings, chooseTiling, primeFactors } from './tiling.ts';

export interface Problem {
  readonly type: Float;
  /** A convolution goes forward, through a filter, and back. */
  readonly direction: 'forward' | 'inverse' | 'convolve';
  readonly isReal: boolean;
  readonly shape: readonly number[];
  /** The extent of the data in space, within `shape`. */
  readonly size: readonly number[];
  readonly batch: number;
  readonly channels: number;
  readonly scale: number;
}

export interface Pass {
  readonly shape: PassShape;
  /** The kernel's scalar arguments. */
  readonly scalars: Readonly<Record<string, number>>;
  readonly groups: number;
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
interface Storage {
  readonly format: Format;
  readonly count: number;
  readonly rows?: Rows | undefined;
}

/** One axis of data that is `[inner, place, outer]`. */
interface Axis {
  readonly type: Float;
  readonly length: number;
  readonly inner: number;
  readonly outer: number;
  readonly source: Storage;
  readonly target: Storage;
  readonly direction: Problem['direction'];
  readonly channels: number;
  readonly filterRows: Rows | undefined;
  readonly scale: number;
  /** The tilings of rows and columns, if the pass along this axis also transforms the one before it. */
  readonly planes?: readonly [Tiling, Tiling] | undefined;
}

const isSmooth = (length: number, { largestPrime }: Budget) => primeFactors(length).every((p) => p <= largestPrime);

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

/** A pass that moves runs of this many bytes takes as long as this many copies of its data, on an H100. */
const costOfRuns = (bytes: number) => (bytes >= 128 ? 1 : bytes >= 64 ? 1.15 : 1.6);

const WHOLE: End = { format: 'complex', isShort: false, hasChirp: false };

/** The passes of the given lengths, or undefined if one is too long for a group. */
function passesOf(budget: Budget, axis: Axis, lengths: readonly number[]): Pass[] | undefined {
  const { type, inner, direction, planes } = axis;
  const period = product(lengths);
  const hasChirp = period !== axis.length;
  const isDouble = hasChirp || direction === 'convolve';
  const endOf = ({ format, count, rows }: Storage): End => ({ format, isShort: count < period, hasChirp, rows });
  // The last pass out and the first pass back hold the same lines, so they are one launch.
  const turn = lengths.length - 1;
  const sequence = isDouble ? [...lengths, ...lengths.slice(0, turn).reverse()] : lengths;
  const passes: Pass[] = [];
  for (const [i, length] of sequence.entries()) {
    const [isFirst, isLast, isTurn] = [i === 0, i === sequence.length - 1, isDouble && i === turn];
    const [source, target] = [isFirst ? endOf(axis.source) : WHOLE, isLast ? endOf(axis.target) : WHOLE];
    const [sourceCount, targetCount] = [isFirst ? axis.source.count : period, isLast ? axis.target.count : period];
    const parts = period / length;
    const done = product(sequence.slice(isDouble && i >= turn ? turn : 0, i));
    const channels = isTurn ? axis.channels : 1;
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
    // Untangling doubles the spectrum.
    const scale = isLast ? axis.scale / (isTangled ? 2 : 1) : 1;
    const isConjugated = isLast && (direction !== 'forward') !== hasChirp;
    const [isStrided, isPart, isTwisted] = [inner > 1, parts > 1, done < parts];
    const extras = { filterRows: isTurn ? axis.filterRows : undefined, rowTiling: planes?.[0] };
    passes.push({
      shape: { type, tiling, route, source, target, channels, isStrided, isPart, isTwisted, ...extras },
      scalars: {
        $lines: lines,
        $inner: inner,
        $parts: parts,
        $done: done,
        $sourceCount: sourceCount,
        $targetCount: targetCount,
        $sign: isFirst && direction === 'inverse' ? -1 : 1,
        $scaleX: scale,
        $scaleY: isConjugated ? -scale : scale,
      },
      groups: Math.ceil(lines / tiling.lines),
      period,
      chirpLength: hasChirp ? axis.length : undefined,
      targetLength: inner * targetCount * axis.outer * (target.format === 'pairs' ? 2 : 1),
      worksInPlace: !isTwisted && sourceCount === targetCount && source.format === target.format && !source.rows,
      cost: budget.isSmall || tiling.lines >= abreast ? 1 : costOfRuns(tiling.lines * elementBytes),
    });
  }
  return passes;
}

/** The passes of a real axis as complex pairs of half the length, if it has whole pairs and they fit in a group. */
function passesInPairs(budget: Budget, axis: Axis, rows?: Rows): Pass[] | undefined {
  const length = axis.length / 2;
  const isForward = axis.source.format === 'real';
  const real = isForward ? axis.source : axis.target;
  if (real.format !== 'real' || axis.length % 2 !== 0 || real.count % 2 !== 0 || !isSmooth(length, budget)) return;
  const pairs: Storage = { format: 'pairs', count: real.count / 2 };
  const tangled: Storage = { format: 'tangled', count: rows?.pitch ?? length + 1, rows };
  const [source, target] = isForward ? [pairs, tangled] : [tangled, pairs];
  return passesOf(budget, { ...axis, length, source, target }, [length]);
}

function cheapestPasses(budget: Budget, axis: Axis): Pass[] {
  const period = isSmooth(axis.length, budget) ? axis.length : bluesteinPeriod(axis.length);
  const costOf = (passes: Pass[]) => passes.reduce((total, { cost }) => total + cost, 0);
  let best: Pass[] | undefined;
  for (let count = 1; count <= Math.max(1, primeFactors(period).length); count++) {
    if (best && (axis.planes || costOf(best) <= count)) break;
    const passes = passesOf(budget, axis, evenFactors(period, count));
    if (passes && (!best || costOf(passes) < costOf(best))) best = passes;
  }
  if (!best) throw new Error(`an axis of ${axis.length} does not fit this device's groups, however it is divided`);
  return best;
}

/** The extent of the spectrum, of which real data needs only half. */
export const spectrumShape = (shape: readonly number[], isReal: boolean): number[] =>
  shape.map((length, i) => (isReal && i === 0 ? Math.floor(length / 2) + 1 : length));

/** Aligns rows to 128 bytes, or to less where that would waste over a sixteenth. Narrow ones stay as they are. */
function pitched(width: number, complexBytes: number): Rows | undefined {
  const alignment = Math.min(128 / complexBytes, 2 ** Math.floor(Math.log2(width / 16)));
  return width > 128 ? { width, pitch: Math.ceil(width / alignment) * alignment } : undefined;
}

export function planPasses(problem: Problem, budget: Budget): Pass[] {
  const { type, direction, isReal, batch, channels } = problem;
  // A last axis of length 1 does a convolution's product where no other can, or copies where there is nothing to do.
  const shape = [...problem.shape, 1];
  const size = [...problem.size, 1];
  const spectrum = spectrumShape(shape, isReal);

  let order = [...shape.keys()].filter((i) => shape[i]! > 1 || (isReal && i === 0));
  const last = order.at(-1);
  const canFilter = last !== undefined && !(isReal && last === 0) && isSmooth(shape[last]!, budget);
  if (last === undefined || (direction === 'convolve' && !canFilter)) order.push(shape.length - 1);

  const isPlain = (i: number) => size[i] === shape[i] && shape[i]! > 1 && isSmooth(shape[i]!, budget);
  const mayJoin = !isReal && isPlain(0) && isPlain(1) && (direction !== 'convolve' || order.length > 2);
  const planes = mayJoin ? choosePlaneTilings(budget, shape[0]!, shape[1]!) : undefined;
  if (planes) order = order.slice(1);

  const axisOf = (i: number, way: Problem['direction'], rows?: Rows): Axis => {
    const isHalved = isReal && i === 0;
    const isScaled = way === 'forward' ? direction === 'forward' && i === order.at(-1) : i === order[0];
    const space: Storage = { format: isHalved ? 'real' : 'complex', count: size[i]! };
    const frequency: Storage = { format: 'complex', count: spectrum[i]! };
    const inverted: Storage = isHalved
      ? { format: 'half', count: shape[i]! }
      : { ...frequency, rows: direction === 'inverse' && i === last ? rows : undefined };
    return {
      type,
      length: shape[i]!,
      inner: product(spectrum.slice(0, i).map((extent, axis) => (axis === 0 && rows ? rows.pitch : extent))),
      outer: product(size.slice(i + 1)) * batch * channels,
      source: way === 'inverse' ? inverted : space,
      target: way === 'forward' ? frequency : space,
      direction: way,
      channels: way === 'convolve' ? channels : 1,
      filterRows: way === 'convolve' ? rows : undefined,
      scale: isScaled ? problem.scale : 1,
      planes: i === 1 ? planes : undefined,
    };
  };
  // A half spectrum that only temporaries hold may have any pitch.
  const isInternal = direction !== 'forward' && order.length > 1;
  const isPaired = isReal && passesInPairs(budget, axisOf(0, 'forward')) !== undefined;
  const rows = isPaired && isInternal ? pitched(spectrum[0]!, budget.complexBytes) : undefined;
  const passesAlong = (way: Problem['direction']) => (i: number) => {
    const axis = axisOf(i, way, rows);
    return isPaired && i === 0 ? passesInPairs(budget, axis, rows)! : cheapestPasses(budget, axis);
  };

  const outward = direction === 'convolve' ? order.slice(0, -1) : order;
  return [
    ...(direction === 'inverse' ? [] : outward.flatMap(passesAlong('forward'))),
    ...(direction === 'convolve' ? passesAlong('convolve')(order.at(-1)!) : []),
    ...(direction === 'forward' ? [] : outward.toReversed().flatMap(passesAlong('inverse'))),
  ];
}
