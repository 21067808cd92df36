/** Correctly rounded `a * b + c`, by Boldo and Melquiond's rounding to odd. */

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
const bits = new BigUint64Array(double.buffer);

/** What rounding took away from `a + b` to give `sum` (Knuth's two-sum). */
function sumError(a: number, b: number, sum: number): number {
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

/** Leaves `a + b` in `double`, with its last bit set if it is inexact, so that a second rounding does no harm. */
function addToOdd(a: number, b: number): void {
  const sum = a + b;
  const error = sumError(a, b, sum);
  double[0] = sum;
  if (error === 0 || words[0]! & 1) return;
  if (error > 0 === sum > 0) words[0]!++;
  else if (words[0]!-- === 0) words[1]!--;
}

/** For finite f32 operands, whose product is exact as a double. */
export function fma32(a: number, b: number, c: number): number {
  addToOdd(a * b, c);
  return Math.fround(double[0]!);
}

/** A finite double as `mantissa * 2 ** exponent`. */
function decompose(x: number): [mantissa: bigint, exponent: number] {
  double[0] = x;
  const biased = (words[1]! >> 20) & 0x7ff;
  const magnitude = BigInt.asUintN(52, bits[0]!) | (biased ? 1n << 52n : 0n);
  return [x < 0 ? -magnitude : magnitude, Math.max(biased, 1) - 1075];
}

function nearestDouble(mantissa: bigint, exponent: number): number {
  if (mantissa === 0n) return 0;
  if (mantissa < 0n) return -nearestDouble(-mantissa, exponent);
  const lastPlace = Math.max(exponent + mantissa.toString(2).length - 53, -1074);
  if (lastPlace > 971) return Number.POSITIVE_INFINITY;
  const dropped = BigInt(lastPlace - exponent);
  let kept = mantissa >> dropped;
  if (dropped > 0n) kept = (mantissa + (1n << (dropped - 1n)) - 1n + (kept & 1n)) >> dropped;
  // The leading bit, and any carry out of it, add into the exponent field.
  bits[0] = (BigInt(lastPlace + 1074) << 52n) + kept;
  return double[0]!;
}

/** For operands whose product may overflow or underflow on the way. */
function fmaOfExtremes(a: number, b: number, c: number): number {
  if (a === 0 || b === 0 || !Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const [[ma, ea], [mb, eb], [mc, ec]] = [decompose(a), decompose(b), decompose(c)];
  const exponent = Math.min(ea + eb, ec);
  return nearestDouble(((ma * mb) << BigInt(ea + eb - exponent)) + (mc << BigInt(ec - exponent)), exponent);
}

const SPLITTER = 2 ** 27 + 1;
const HUGE = 2 ** 990;
const TINY = 2 ** -900;

/** The operands of `fma64`, which leaves its result in the first. */
export const fmaArgs = new Float64Array(3);

export function fma64(): void {
  const a = fmaArgs[0]!;
  const b = fmaArgs[1]!;
  const c = fmaArgs[2]!;
  const product = a * b;
  const size = Math.abs(product);
  if (!(size > TINY && size + Math.abs(a) + Math.abs(b) + Math.abs(c) < HUGE)) {
    fmaArgs[0] = fmaOfExtremes(a, b, c);
    return;
  }
  // Dekker's product: halves of 26 bits multiply exactly.
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  const productError = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  const sum = product + c;
  addToOdd(sumError(product, c, sum), productError);
  fmaArgs[0] = sum + double[0]!;
}
