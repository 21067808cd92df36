/** Floats as the intervals that a right device may give. */
import type { FloatType } from '../program.ts';
import { lowestBit } from './rounding.ts';

/** One value if `low` and `high` are identical, NaN and the sign of zero included. Otherwise a zero has either sign. */
export interface Real {
  readonly low: number;
  readonly high: number;
  /** Set while the value is a sum of products that a relaxed compiler may rearrange. */
  readonly terms?: Terms;
}

interface Terms {
  /** The sum of their magnitudes, which bounds every partial sum in any order. */
  readonly mass: number;
  /** A power of two that divides them all, or 0. */
  readonly grain: number;
  readonly operations: number;
}

/** Any value at all, NaN too. */
export const ANY: Real = { low: Number.NEGATIVE_INFINITY, high: Number.POSITIVE_INFINITY };

const EPSILON = { f32: 2 ** -23, f64: 2 ** -52 };
const LEAST_NORMAL = { f32: 2 ** -126, f64: 2 ** -1022 };
const LARGEST = { f32: (2 - EPSILON.f32) * 2 ** 127, f64: Number.MAX_VALUE };

export const isExact = ({ low, high }: Real): boolean => Object.is(low, high);
export const isAny = ({ low, high }: Real): boolean => low === ANY.low && high === ANY.high;
export const isBounded = ({ low, high }: Real): boolean => Number.isFinite(low) && Number.isFinite(high);
export const magnitudeOf = ({ low, high }: Real): number => Math.max(-low, high);
const leastMagnitudeOf = ({ low, high }: Real) => Math.max(low, -high, 0);

export function accepts(real: Real, x: number): boolean {
  return isExact(real) ? Object.is(real.low, x) : isAny(real) || (real.low <= x && x <= real.high);
}

export const TIGHT_ULP = 64;

export function sharpnessOf(type: FloatType, real: Real): 'exact' | 'tight' | 'loose' | 'any' {
  if (isExact(real) || real.low === real.high) return 'exact';
  if (isAny(real)) return 'any';
  const allowed = TIGHT_ULP * EPSILON[type] * leastMagnitudeOf(real) + 4 * LEAST_NORMAL[type];
  return real.high - real.low <= allowed ? 'tight' : 'loose';
}

/** Takes in zero where an end is an f32 subnormal, which may flush. */
export function between(type: FloatType, low: number, high = low): Real {
  if (type === 'f64') return { low, high };
  return { low: low > 0 && low < LEAST_NORMAL.f32 ? -0 : low, high: high < 0 && high > -LEAST_NORMAL.f32 ? 0 : high };
}

export const eitherZero = (real: Real): Real => (real.low === 0 && real.high === 0 ? { low: -0, high: 0 } : real);

function cornersOf(real: Real): number[] {
  if (isExact(real)) return [real.low];
  return real.low <= 0 && real.high >= 0 ? [real.low, -0, 0, real.high] : [real.low, real.high];
}

/** The range of a function that is monotonic in each operand on either side of zero. */
export function hull(type: FloatType, f: (...args: number[]) => number, args: readonly Real[]): Real {
  if (args.every(isExact)) return between(type, f(...args.map(({ low }) => low)));
  if (args.some(isAny)) return ANY;
  let points: number[][] = [[]];
  for (const arg of args) points = points.flatMap((point) => cornersOf(arg).map((x) => [...point, x]));
  const values = points.map((point) => f(...point));
  return values.some(Number.isNaN) ? ANY : between(type, Math.min(...values), Math.max(...values));
}

/** Allows an error of `ulp` units in the last place plus `absolute`, and any error below the normal range. */
export function widen(type: FloatType, real: Real, ulp: number, absolute = 0): Real {
  if (Number.isNaN(real.low)) return real;
  const lowered = (x: number) => {
    if (!Number.isFinite(x)) return x;
    const moved = x - Math.abs(x) * ulp * EPSILON[type] - absolute - LEAST_NORMAL[type];
    if (moved > 2 * LARGEST[type]) return Number.POSITIVE_INFINITY;
    return moved < -LARGEST[type] ? Number.NEGATIVE_INFINITY : Math.min(moved, LARGEST[type]);
  };
  return between(type, lowered(real.low), -lowered(-real.high));
}

const termsOf = (real: Real): Terms =>
  real.terms ?? { mass: magnitudeOf(real), grain: real.low === real.high ? lowestBit(real.low) : 0, operations: 0 };

export const ARITHMETIC = {
  '+': (a: number, b: number) => a + b,
  '-': (a: number, b: number) => a - b,
  '*': (a: number, b: number) => a * b,
  '/': (a: number, b: number) => a / b,
};

/** Each operation allows for this many others being moved to where they round as coarsely as it does. */
const MOST_REORDERED = 4;
/** Factors beyond this, or below its reciprocal, may leave the range when a product is regrouped. */
const SAFE_FACTOR = 2 ** 40;

/** f32 arithmetic under a compiler that may reassociate, distribute and fuse, and assume that all is finite. */
export function relaxedArithmetic(operator: keyof typeof ARITHMETIC, a: Real, b: Real, ulp = 0): Real {
  if (!isBounded(a) || !isBounded(b)) return ANY;
  const [left, right] = [termsOf(a), termsOf(b)];
  const operations = Math.min(left.operations + right.operations + 1, MOST_REORDERED);
  let [mass, grain] = [left.mass + right.mass, Math.min(left.grain, right.grain)];
  if (operator === '*' || operator === '/') {
    const isExtreme = (terms: Terms) => terms.mass > SAFE_FACTOR || (terms.mass > 0 && terms.mass < 1 / SAFE_FACTOR);
    if (operations > 1 && (isExtreme(left) || isExtreme(right))) return ANY;
    [mass, grain] = [left.mass * right.mass, left.grain * right.grain];
  }
  if (operator === '/') {
    if (right.mass > 1 / LEAST_NORMAL.f32) return ANY;
    [mass, grain] = [mass / leastMagnitudeOf(b) ** 2, 0];
  }
  if (!(mass <= LARGEST.f32)) return ANY;
  const range = hull('f32', ARITHMETIC[operator], [a, b]);
  // No order of evaluation can round, if all the terms together fit one significand.
  const cannotRound = grain >= LEAST_NORMAL.f32 && mass < grain * 2 ** 24;
  const { low, high } = cannotRound ? eitherZero(range) : widen('f32', range, ulp, operations * EPSILON.f32 * mass);
  return { low, high, terms: { mass, grain: cannotRound ? grain : 0, operations } };
}

export function isLess(a: Real, b: Real, orEqual: boolean): boolean | undefined {
  if (Number.isNaN(a.low) || Number.isNaN(b.low)) return false;
  if (isAny(a) || isAny(b)) return undefined;
  const holds = (x: number, y: number) => (orEqual ? x <= y : x < y);
  return holds(a.high, b.low) || (holds(a.low, b.high) ? undefined : false);
}

export function isEqual(a: Real, b: Real): boolean | undefined {
  const both = [isLess(a, b, true), isLess(b, a, true)];
  return both.includes(false) ? false : both[0] && both[1];
}
