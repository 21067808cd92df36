/** Correct rounding, done on bigints, for the cases where a double would round twice. */

const FORMATS = {
  f16: { precision: 11, leastExponent: -24, limit: 2 ** 16 },
  f32: { precision: 24, leastExponent: -149, limit: 2 ** 128 },
  f64: { precision: 53, leastExponent: -1074, limit: Number.POSITIVE_INFINITY },
};
type Format = keyof typeof FORMATS;

const view = new DataView(new ArrayBuffer(8));

export function bitsOf(type: 'f32' | 'f64', x: number): bigint {
  if (type === 'f32') view.setFloat32(0, x);
  else view.setFloat64(0, x);
  return type === 'f32' ? BigInt(view.getUint32(0)) : view.getBigUint64(0);
}

export function fromBits(type: 'f32' | 'f64', bits: bigint): number {
  view.setBigUint64(0, bits);
  return type === 'f32' ? view.getFloat32(4) : view.getFloat64(0);
}

/** A finite number as `significand * 2 ** exponent`. */
function takeApart(x: number): [significand: bigint, exponent: number] {
  const bits = bitsOf('f64', Math.abs(x));
  const field = Number(bits >> 52n);
  const magnitude = BigInt.asUintN(52, bits) + (field ? 1n << 52n : 0n);
  return [x < 0 ? -magnitude : magnitude, Math.max(field, 1) - 1075];
}

/** The value of the lowest set bit of a finite number. */
export function lowestBit(x: number): number {
  if (x === 0) return Number.POSITIVE_INFINITY;
  const [significand, exponent] = takeApart(x);
  return Number(significand & -significand) * 2 ** exponent;
}

/** The nearest number to `significand * 2 ** exponent`, with ties to even. */
export function roundExact(format: Format, significand: bigint, exponent = 0): number {
  if (significand < 0n) return -roundExact(format, -significand, exponent);
  const { precision, leastExponent, limit } = FORMATS[format];
  const dropped = Math.max(0, significand.toString(2).length - precision, leastExponent - exponent);
  const unit = 1n << BigInt(dropped);
  const [kept, twiceRest] = [significand / unit, 2n * (significand % unit)];
  const rounded = twiceRest > unit || (twiceRest === unit && kept % 2n === 1n) ? kept + 1n : kept;
  const result = rounded === 0n ? 0 : Number(rounded) * 2 ** (exponent + dropped);
  return result < limit ? result : Number.POSITIVE_INFINITY;
}

export function roundTo(format: Format, x: number): number {
  if (format === 'f32') return Math.fround(x);
  return format === 'f64' || x === 0 || !Number.isFinite(x) ? x : roundExact(format, ...takeApart(x));
}

export function fusedMultiplyAdd(format: Format, a: number, b: number, c: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const [[x, xExponent], [y, yExponent], [z, zExponent]] = [takeApart(a), takeApart(b), takeApart(c)];
  const exponent = Math.min(xExponent + yExponent, zExponent);
  const sum = ((x * y) << BigInt(xExponent + yExponent - exponent)) + (z << BigInt(zExponent - exponent));
  return roundExact(format, sum, exponent);
}
