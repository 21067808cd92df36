/** The functions that grow or settle like e^x. All start from x = k ln 2 + r, with |r| at most ln(2) / 2. */
import { unpack } from '../emulate/formats.ts';
import { pick } from '../emulate/words.ts';
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { nearestWhole, oddSeries, polynomial, quotient, settled } from './arithmetic.ts';
import { forType, isBelow, like, powerOfTwo, scale, shiftExponent, withSignOf } from './bits.ts';
import { COSH, ERF, EXPM1, LOG_ERFC, SINH, TANH } from './coefficients.ts';
import { LN_2 } from './constants.ts';

const NORMAL_LIMIT = { f32: 86, f64: 707 };

/** Whether e^x is sure to be a normal number. */
export const hasNormalExp = helper({
  uses: () => [NORMAL_LIMIT, forType, isBelow],
  body: (x: number) => isBelow(x, forType(x, NORMAL_LIMIT)),
});

/** `factor * 2^power` where that stands for about e^x, which may be out of range. For a huge x both are meaningless. */
export const scaleExtreme = helper({
  uses: () => [unpack, isBelow, scale],
  body(x: number, factor: number, power: number) {
    if (isBelow(x, 1024)) return scale(factor, power);
    const { nan, negative } = unpack(x);
    return nan ? Number.NaN : negative ? 0 : Number.POSITIVE_INFINITY;
  },
});

/** x as `power * ln 2 + rest`. The rest is the rounded sum of `exact` and the far smaller `correction`. */
export const reduceByLn2 = helper({
  uses: () => [gpu, LN_2, forType, nearestWhole, settled],
  body(x: number, features: Features) {
    const [count, power] = nearestWhole(x, Math.LOG2E, features);
    const [high, low] = forType(x, LN_2);
    const exact = settled(gpu.fma(count, -high, settled(x, features)), features);
    return { power, exact, rest: gpu.fma(count, -low, exact), correction: count * -low };
  },
});

/** e^x as `(1 + excess) * 2^power`. */
const expParts = helper({
  uses: () => [gpu, EXPM1, reduceByLn2, polynomial],
  body(x: number, features: Features) {
    const { power, rest } = reduceByLn2(x, features);
    return { power, excess: gpu.fma(rest * rest, polynomial(rest, EXPM1, features), rest) };
  },
});

/** `e^x + addend`, from the parts of a normal e^x. The sum of 2^power and the addend is exact where they cancel. */
const expPlus = helper({
  uses: () => [gpu, powerOfTwo, settled],
  body({ power, excess }: ReturnType<typeof expParts>, addend: number, features: Features) {
    const unit = powerOfTwo(excess, power);
    return gpu.fma(excess, unit, settled(unit + addend, features));
  },
});

export const exp = helper({
  uses: () => [expParts, hasNormalExp, shiftExponent, scaleExtreme],
  body(x: number, features: Features) {
    const { power, excess } = expParts(x, features);
    const factor = 1 + excess;
    return hasNormalExp(x) ? shiftExponent(factor, power) : scaleExtreme(x, factor, power);
  },
});

export const expm1 = helper({
  uses: () => [unpack, expParts, expPlus, hasNormalExp, scaleExtreme, withSignOf],
  body(x: number, features: Features) {
    const parts = expParts(x, features);
    if (hasNormalExp(x)) return withSignOf(x, Math.abs(expPlus(parts, -1, features)));
    const { negative, nan } = unpack(x);
    return negative && !nan ? -1 : scaleExtreme(x, 1 + parts.excess, parts.power);
  },
});

/**
 * `(e^x + sign * e^-x) / 2` for x from 0, with no division: in units of 2^(k - 1) it is
 * `(1 + sign / 4^k) cosh r + (1 - sign / 4^k) sinh r`.
 */
const halfSum = helper({
  uses: () => [gpu, SINH, COSH, reduceByLn2, polynomial, powerOfTwo, settled, hasNormalExp, scaleExtreme],
  body(x: number, sign: number, features: Features) {
    const { power, rest } = reduceByLn2(x, features);
    const mirror = powerOfTwo(x, -2 * Math.min(power, 32)) * sign;
    const [even, odd] = [settled(1 + mirror, features), settled(1 - mirror, features)];
    const square = rest * rest;
    const oddRest = odd * rest;
    const curve = gpu.fma(oddRest, polynomial(square, SINH, features), even * polynomial(square, COSH, features));
    const factor = settled(gpu.fma(curve, square, oddRest) + even, features);
    return hasNormalExp(x) ? factor * powerOfTwo(x, power - 1) : scaleExtreme(x, factor, power - 1);
  },
});

export const sinh = helper({
  uses: () => [halfSum, withSignOf],
  body: (x: number, features: Features) => withSignOf(x, halfSum(Math.abs(x), -1, features)),
});

export const cosh = helper({
  uses: () => [halfSum],
  body: (x: number, features: Features) => halfSum(Math.abs(x), 1, features),
});

/** The limit of an odd function that is 1 for all large x. */
const saturated = helper({
  uses: () => [unpack, pick, like],
  body: (x: number) => pick(unpack(x).nan, Number.NaN, like(x, 1)),
});

export const tanh = helper({
  uses: () => [TANH, isBelow, like, oddSeries, expParts, expPlus, quotient, shiftExponent, saturated, withSignOf],
  body(x: number, features: Features) {
    const size = Math.abs(x);
    let result = saturated(x);
    if (isBelow(x, 0.625)) result = oddSeries(size, TANH, features);
    else if (isBelow(x, 20)) {
      result = 1 - quotient(like(x, 2), expPlus(expParts(shiftExponent(size, 1), features), 1, features), features);
    }
    return withSignOf(x, result);
  },
});

const ERF_LIMIT = { f32: 4, f64: 6 };

export const erf = helper({
  uses: () => [
    settled,
    ERF,
    LOG_ERFC,
    ERF_LIMIT,
    forType,
    isBelow,
    polynomial,
    expParts,
    expPlus,
    saturated,
    withSignOf,
  ],
  body(x: number, features: Features) {
    const size = Math.abs(x);
    let result = saturated(x);
    // The product comes last: as a term of a sum it could underflow where the result does not.
    if (isBelow(x, 1)) result = size * settled(1 + polynomial(size * size, ERF, features), features);
    else if (isBelow(x, forType(x, ERF_LIMIT))) {
      result = -expPlus(expParts(polynomial(size - 1, LOG_ERFC, features), features), -1, features);
    }
    return withSignOf(x, result);
  },
});
