/** References for what `Math` lacks, or does not give to within 1 ULP. */
import { decompose, fusedMultiplyAdd, roundScaled } from '../numbers.ts';

/** The terms reach 2^48 before they cancel, which leaves far more bits than a double has. */
const FRACTION_BITS = 160n;
const TWO_OVER_ROOT_PI = (11283791670955125738961589031215451716881n << FRACTION_BITS) / 10n ** 40n;

/** The Taylor series in fixed point, rounded once to a double. */
export function erf(x: number): number {
  if (x === 0 || Number.isNaN(x)) return x;
  if (Math.abs(x) >= 6) return Math.sign(x);
  const [significand, exponent] = decompose(x);
  const square = (significand ** 2n) << (FRACTION_BITS + BigInt(2 * exponent));
  let sum = 0n;
  for (let n = 0n, term = TWO_OVER_ROOT_PI; term !== 0n; n++) {
    sum += term / (2n * n + 1n);
    term = (-term * square) / ((n + 1n) << FRACTION_BITS);
  }
  return roundScaled('f64', significand * sum, exponent - Number(FRACTION_BITS));
}

/**
 * V8 loses several bits for exponents past 2^31. A finite result then needs a base of 1 + t for a tiny t, whose
 * logarithm is three terms past t.
 */
export function pow(base: number, exponent: number): number {
  const plain = base ** exponent;
  const t = Math.abs(base) - 1;
  const leading = Math.exp(exponent * t);
  if (Math.abs(exponent) <= 2 ** 31 || !plain || !Number.isFinite(plain + leading)) return plain;
  const rest = fusedMultiplyAdd('f64', exponent, t, -exponent * t) + exponent * t * t * (t * (1 / 3 - t / 4) - 1 / 2);
  return Math.sign(plain) * (leading + leading * Math.expm1(rest));
}
