/** The error function, which JavaScript lacks, from its Taylor series in fixed point. */
import { roundScaled, ulpAt } from '../numbers.ts';

/** The terms reach 2^48 before they cancel, which leaves far more bits than a double has. */
const FRACTION_BITS = 160n;
const TWO_OVER_ROOT_PI = (11283791670955125738961589031215451716881n << FRACTION_BITS) / 10n ** 40n;

/** Rounded once, to a double. */
export function erf(x: number): number {
  if (x === 0 || Number.isNaN(x)) return x;
  if (Math.abs(x) >= 6) return Math.sign(x);
  const unit = ulpAt('f64', x);
  const [significand, exponent] = [BigInt(x / unit), Math.round(Math.log2(unit))];
  const square = (significand ** 2n) << (FRACTION_BITS + BigInt(2 * exponent));
  let sum = 0n;
  for (let n = 0n, term = TWO_OVER_ROOT_PI; term !== 0n; n++) {
    sum += term / (2n * n + 1n);
    term = (-term * square) / ((n + 1n) << FRACTION_BITS);
  }
  return roundScaled('f64', significand * sum, exponent - Number(FRACTION_BITS));
}
