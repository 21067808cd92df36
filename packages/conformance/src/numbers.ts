/** The reference model of each scalar type. It shares no code with the compiler or any backend, so it can judge them. */
import type { ScalarName } from '@lockstep-gpu/compiler';

export type Scalar = number | bigint;
export type FloatName = 'f16' | 'f32' | 'f64';

const FORMATS = {
  f16: { precision: 11, minExponent: -14, max: 65504 },
  f32: { precision: 24, minExponent: -126, max: 3.4028234663852886e38 },
  f64: { precision: 53, minExponent: -1022, max: Number.MAX_VALUE },
} as const;

export const isFloat = (type: ScalarName): type is FloatName => type.startsWith('f');
export const isBig = (type: ScalarName): boolean => type === 'i64' || type === 'u64';
export const widthOf = (type: ScalarName): number => Number(type.slice(1));
export const smallestNormal = (type: FloatName): number => 2 ** FORMATS[type].minExponent;
export const largestFinite = (type: FloatName): number => FORMATS[type].max;

export function rangeOf(type: ScalarName): [min: bigint, max: bigint] {
  const count = 1n << BigInt(widthOf(type));
  return type.startsWith('u') ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}

const bytes = new DataView(new ArrayBuffer(8));

/** The gap between neighbouring floats of `type` at `value`. */
export function ulpAt(type: FloatName, value: number): number {
  const { precision, minExponent, max } = FORMATS[type];
  bytes.setFloat64(0, Math.min(Math.abs(value), max));
  return 2 ** (Math.max((bytes.getUint16(0) >> 4) - 1023, minExponent) - precision + 1);
}

/** The float nearest to `significand * 2 ** exponent`, ties to even, rounded once. */
export function roundScaled(type: FloatName, significand: bigint, exponent: number): number {
  if (significand < 0n) return -roundScaled(type, -significand, exponent);
  const { precision, minExponent, max } = FORMATS[type];
  const dropped = Math.max(0, significand.toString(2).length - precision, minExponent - precision + 1 - exponent);
  const unit = 1n << BigInt(dropped);
  const [kept, rest] = [significand / unit, significand % unit];
  const up = 2n * rest > unit || (2n * rest === unit && kept % 2n === 1n);
  const value = Number(up ? kept + 1n : kept) * 2 ** (exponent + dropped);
  return value > max ? Number.POSITIVE_INFINITY : value || 0;
}

/** A finite double as `significand * 2 ** exponent`. */
export function decompose(value: number): [significand: bigint, exponent: number] {
  const unit = ulpAt('f64', value);
  return [BigInt(value / unit), Math.round(Math.log2(unit))];
}

/** `a * b + c`, rounded once. */
export function fusedMultiplyAdd(type: FloatName, a: number, b: number, c: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return narrow(type, a * b + c) as number;
  if (!Number.isFinite(c)) return c;
  const [[x, ex], [y, ey], [z, ez]] = [decompose(a), decompose(b), decompose(c)];
  const exponent = Math.min(ex + ey, ez);
  return roundScaled(type, ((x * y) << BigInt(ex + ey - exponent)) + (z << BigInt(ez - exponent)), exponent);
}

/** What an element of `type` holds once given `value`: an integer wraps, and a float rounds to nearest. */
export function narrow(type: ScalarName, value: Scalar): Scalar {
  if (!isFloat(type)) {
    const wrapped = (type.startsWith('u') ? BigInt.asUintN : BigInt.asIntN)(widthOf(type), BigInt(value));
    return isBig(type) ? wrapped : Number(wrapped);
  }
  if (typeof value === 'bigint') return roundScaled(type, value, 0);
  if (type === 'f64' || value === 0 || !Number.isFinite(value)) return value;
  return type === 'f32' ? Math.fround(value) : roundScaled(type, ...decompose(value));
}

/** Truncates into an integer type, clamping to its range; NaN gives 0. */
export function saturate(type: ScalarName, value: number): Scalar {
  const [min, max] = rangeOf(type);
  return narrow(type, value <= min ? min : value >= max ? max : Math.trunc(value) || 0);
}

export function toBits(type: Exclude<ScalarName, 'f16'>, value: Scalar): bigint {
  if (!isFloat(type)) return BigInt.asUintN(widthOf(type), BigInt(value));
  if (type === 'f64') bytes.setFloat64(0, Number(value));
  else bytes.setFloat32(0, Number(value));
  return bytes.getBigUint64(0) >> BigInt(64 - widthOf(type));
}

export function fromBits(type: Exclude<ScalarName, 'f16'>, bits: bigint): Scalar {
  if (!isFloat(type)) return narrow(type, bits);
  bytes.setBigUint64(0, bits << BigInt(64 - widthOf(type)));
  return type === 'f64' ? bytes.getFloat64(0) : bytes.getFloat32(0);
}
