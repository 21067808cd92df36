/** The logarithms, and the inverse hyperbolic functions. All end in k ln 2 + ln(1 + f), with 1 + f from √½ to √2. */
import { unpack } from '../emulate/formats.ts';
import { pick } from '../emulate/words.ts';
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { type Pair, polynomial, quotient, root, settled } from './arithmetic.ts';
import { decompose, forType, isBelow, like, nearestPower, powerOfTwo, shiftExponent, withSignOf } from './bits.ts';
import { LOG1P } from './coefficients.ts';
import { LOG2_E, LOG10_2, LOG10_E } from './constants.ts';

const naturalLog = helper({
  uses: () => [gpu, LOG1P, like, polynomial],
  body: (power: number, f: number, features: Features) =>
    gpu.fma(like(f, power), Math.LN2, gpu.fma(f * f, polynomial(f, LOG1P, features), f)),
});

/** ln(1 + f) times a constant, which is applied before the last rounding. */
const scaledLog = helper({
  uses: () => [gpu, LOG1P, polynomial],
  body: (f: number, [high, low]: Pair, features: Features) =>
    gpu.fma(f, high, f * gpu.fma(f * polynomial(f, LOG1P, features), high, low)),
});

const logarithm = (combine: typeof naturalLog) =>
  helper({
    uses: () => [combine, unpack, pick, decompose, settled],
    body(x: number, features: Features) {
      const { factor, power } = decompose(x);
      const { zero, negative, special } = unpack(x);
      const result = combine(power, settled(factor - 1, features), features);
      return pick(zero, Number.NEGATIVE_INFINITY, pick(negative, Number.NaN, pick(special, x, result)));
    },
  });

export const log = logarithm(naturalLog);

export const log2 = logarithm(
  helper({
    uses: () => [LOG2_E, forType, like, scaledLog],
    body: (power: number, f: number, features: Features) => like(f, power) + scaledLog(f, forType(f, LOG2_E), features),
  }),
);

export const log10 = logarithm(
  helper({
    uses: () => [gpu, LOG10_2, LOG10_E, forType, like, scaledLog, settled],
    body(power: number, f: number, features: Features) {
      const [high, low] = forType(f, LOG10_2);
      const small = gpu.fma(like(f, power), low, scaledLog(f, forType(f, LOG10_E), features));
      return gpu.fma(like(f, power), high, settled(small, features));
    },
  }),
);

/** `ln(1 + x) + doublings * ln 2` for a finite x above -1. The rounded 1 + x picks the power of two, and no more. */
const logOnePlus = helper({
  uses: () => [nearestPower, powerOfTwo, shiftExponent, settled, naturalLog],
  body(x: number, doublings: number, features: Features) {
    const power = nearestPower(1 + x);
    const offset = settled(powerOfTwo(x, -Math.min(power, 64)) - 1, features);
    return naturalLog(power + doublings, settled(shiftExponent(x, -power) + offset, features), features);
  },
});

/** For a function that has poles at ±1 and no value beyond them. */
const poleOrNaN = helper({
  uses: () => [unpack, pick, like],
  body: (x: number) => pick(unpack(x).size === unpack(like(x, 1)).size, Number.POSITIVE_INFINITY, like(x, Number.NaN)),
});

export const log1p = helper({
  uses: () => [unpack, pick, isBelow, logOnePlus, poleOrNaN, withSignOf],
  body(x: number, features: Features) {
    const { negative, special } = unpack(x);
    const size = pick(special, Math.abs(x), Math.abs(logOnePlus(x, 0, features)));
    return withSignOf(x, pick(negative && !isBelow(x, 1), poleOrNaN(x), size));
  },
});

/** From here on asinh and acosh are ln(2x), and squares would soon overflow. */
const HUGE = 2 ** 60;

export const asinh = helper({
  uses: () => [gpu, HUGE, unpack, pick, isBelow, quotient, root, logOnePlus, withSignOf],
  body(x: number, features: Features) {
    const size = Math.abs(x);
    const moderate = isBelow(x, HUGE);
    const ratio = quotient(size, 1 + root(gpu.fma(size, size, 1), features), features);
    const result = logOnePlus(pick(moderate, gpu.fma(size, ratio, size), size), pick(moderate, 0, 1), features);
    return pick(unpack(x).special, x, withSignOf(x, result));
  },
});

export const acosh = helper({
  uses: () => [gpu, HUGE, unpack, pick, isBelow, settled, root, logOnePlus],
  body(x: number, features: Features) {
    const { negative, special } = unpack(x);
    const moderate = isBelow(x, HUGE);
    const excess = settled(x - 1, features);
    const sum = excess + root(gpu.fma(excess, x, excess), features);
    const result = logOnePlus(pick(moderate, sum, x), pick(moderate, 0, 1), features);
    return pick(negative || isBelow(x, 1), Number.NaN, pick(special, x, result));
  },
});

export const atanh = helper({
  uses: () => [gpu, pick, isBelow, quotient, logOnePlus, poleOrNaN, withSignOf],
  body(x: number, features: Features) {
    const size = Math.abs(x);
    const twice = size + size;
    const result = 0.5 * logOnePlus(gpu.fma(twice, quotient(size, 1 - size, features), twice), 0, features);
    return withSignOf(x, pick(isBelow(x, 1), result, poleOrNaN(x)));
  },
});
