/** Turns a transform into passes. Nothing here touches a device. */
import type { End, Float, Format, PassShape } from './pass-kernel.ts';
import { product, type Route } from './stages.ts';
import { type Budget, chooseTiling, primeFactors } from './tiling.ts';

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
}

/** One axis of data that is `[inner, place, outer]`, whose lines hold `count` elements in memory. */
interface Axis {
  readonly length: number;
  readonly inner: number;
  readonly outer: number;
  readonly source: { readonly format: Format; readonly count: number };
  readonly target: { readonly format: Format; readonly count: number };
  readonly direction: Problem['direction'];
  readonly channels: number;
  readonly scale: number;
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

const WHOLE: End = { format: 'complex', isShort: false, hasChirp: false };

/** The passes of the given lengths, or undefined if one is too long for a group. */
function passesOf(type: Float, budget: Budget, axis: Axis, lengths: readonly number[]): Pass[] | undefined {
  const { inner, source, target, direction } = axis;
  const period = product(lengths);
  const hasChirp = period !== axis.length;
  const isDouble = hasChirp || direction === 'convolve';
  // The last pass out and the first pass back hold the same lines, so they are one launch.
  const turn = lengths.length - 1;
  const sequence = isDouble ? [...lengths, ...lengths.slice(0, turn).reverse()] : lengths;
  const passes: Pass[] = [];
  for (const [i, length] of sequence.entries()) {
    const [isFirst, isLast, isTurn] = [i === 0, i === sequence.length - 1, isDouble && i === turn];
    const done = product(sequence.slice(isDouble && i >= turn ? turn : 0, i));
    const parts = period / length;
    const channels = isTurn ? axis.channels : 1;
    const isTwisted = done < parts;
    const route: Route = {
      reads: inner * parts > 1 ? 'across' : 'along',
      writes: inner * done > 1 ? 'across' : 'along',
      isDouble: isTurn,
    };
    const isMirrored = target.format === 'tangled';
    const tiling = chooseTiling(budget, { length, route, channels, abreast: inner * parts, isMirrored });
    if (!tiling) return undefined;
    const endOf = ({ format, count }: Axis['source']): End => ({ format, isShort: count < period, hasChirp });
    const [sourceCount, targetCount] = [isFirst ? source.count : period, isLast ? target.count : period];
    const lines = (inner * parts * axis.outer) / channels;
    // Untangling doubles the spectrum.
    const scale = isLast ? axis.scale / (isMirrored ? 2 : 1) : 1;
    const isConjugated = isLast && (direction !== 'forward') !== hasChirp;
    const shape = {
      type,
      tiling,
      route,
      source: isFirst ? endOf(source) : WHOLE,
      target: isLast ? endOf(target) : WHOLE,
      channels,
      isStrided: inner > 1,
      isPart: parts > 1,
      isTwisted,
    };
    passes.push({
      shape,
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
      targetLength: inner * targetCount * axis.outer * (shape.target.format === 'pairs' ? 2 : 1),
      worksInPlace: !isTwisted && sourceCount === targetCount && shape.source.format === shape.target.format,
    });
  }
  return passes;
}

/** The same axis as complex pairs of half the length, if it is real and has whole pairs. */
function inPairs(axis: Axis): Axis | undefined {
  const length = axis.length / 2;
  const isForward = axis.source.format === 'real';
  const real = isForward ? axis.source : axis.target;
  if (real.format !== 'real' || axis.length % 2 !== 0 || real.count % 2 !== 0) return undefined;
  const pairs = { format: 'pairs', count: real.count / 2 } as const;
  const tangled = { format: 'tangled', count: length + 1 } as const;
  return { ...axis, length, source: isForward ? pairs : tangled, target: isForward ? tangled : pairs };
}

function planAxis(type: Float, budget: Budget, axis: Axis): Pass[] {
  const paired = inPairs(axis);
  const halved = paired && isSmooth(paired.length, budget) && passesOf(type, budget, paired, [paired.length]);
  if (halved) return halved;
  const period = isSmooth(axis.length, budget) ? axis.length : bluesteinPeriod(axis.length);
  for (let count = 1; count <= Math.max(1, primeFactors(period).length); count++) {
    const passes = passesOf(type, budget, axis, evenFactors(period, count));
    if (passes) return passes;
  }
  throw new Error(`no plan fits an axis of ${axis.length} on this device`);
}

/** The extent of the spectrum, of which real data needs only half. */
export const spectrumShape = (shape: readonly number[], isReal: boolean): number[] =>
  shape.map((length, i) => (isReal && i === 0 ? Math.floor(length / 2) + 1 : length));

export function planPasses(problem: Problem, budget: Budget): Pass[] {
  const { type, direction, isReal, batch, channels } = problem;
  // A last axis of length 1 does a convolution's product where no other can, or copies where there is nothing to do.
  const shape = [...problem.shape, 1];
  const size = [...problem.size, 1];
  const spectrum = spectrumShape(shape, isReal);
  const axisOf = (i: number, way: Problem['direction']): Axis => {
    const isHalved = isReal && i === 0;
    const space = { format: isHalved ? 'real' : 'complex', count: size[i]! } as const;
    const frequency = { format: 'complex', count: spectrum[i]! } as const;
    const inverted = isHalved ? ({ format: 'half', count: shape[i]! } as const) : frequency;
    return {
      length: shape[i]!,
      inner: product(spectrum.slice(0, i)),
      outer: product(size.slice(i + 1)) * batch * channels,
      source: way === 'inverse' ? inverted : space,
      target: way === 'forward' ? frequency : space,
      direction: way,
      channels: way === 'convolve' ? channels : 1,
      scale: 1,
    };
  };
  const order = [...shape.keys()].filter((i) => shape[i]! > 1 || (isReal && i === 0));
  const last = order.at(-1);
  const canFilter = last !== undefined && !(isReal && last === 0) && isSmooth(shape[last]!, budget);
  if (last === undefined || (direction === 'convolve' && !canFilter)) order.push(shape.length - 1);

  const middle = direction === 'convolve' ? [axisOf(order.pop()!, 'convolve')] : [];
  const axes = [
    ...(direction === 'inverse' ? [] : order.map((i) => axisOf(i, 'forward'))),
    ...middle,
    ...(direction === 'forward' ? [] : order.toReversed().map((i) => axisOf(i, 'inverse'))),
  ];
  return axes.flatMap((axis) =>
    planAxis(type, budget, axis === axes.at(-1) ? { ...axis, scale: problem.scale } : axis),
  );
}
