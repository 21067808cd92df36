import type { AccessType, Constant, FloatType, IntegerType, Literal, Value, ValueType } from './types.ts';

const SIZES = { i8: 1, u8: 1, i16: 2, u16: 2, i32: 4, u32: 4, f32: 4, i64: 8, u64: 8, f64: 8 } as const;

/** The bytes of one value in memory. */
export const sizeOf = (type: AccessType): number => SIZES[type];
/** The type of the register that an access of this type reads into or writes from. */
export const registerType = (type: AccessType): ValueType => (SIZES[type] < 4 ? 'i32' : (type as ValueType));

/** Whether it is f32 or f64. */
export const isFloat = (type: string): type is FloatType => type === 'f32' || type === 'f64';
/** Whether it is i64 or u64, whose literals are bigints. */
export const isBigInteger = (type: string): type is 'i64' | 'u64' => type === 'i64' || type === 'u64';
/** Whether it is an integer type that a register can hold. */
export const isInteger = (type: string): type is IntegerType => type === 'i32' || type === 'u32' || isBigInteger(type);
/** Whether it is i32 or i64. */
export const isSigned = (type: string): boolean => type === 'i32' || type === 'i64';
/** The bits of a register of this type. */
export const bitWidth = (type: ValueType): 32 | 64 => (isBigInteger(type) || type === 'f64' ? 64 : 32);

/** The least and greatest value of each integer type. */
export const INTEGER_RANGE: Readonly<Record<IntegerType, readonly [min: bigint, max: bigint]>> = {
  i32: [-(2n ** 31n), 2n ** 31n - 1n],
  u32: [0n, 2n ** 32n - 1n],
  i64: [-(2n ** 63n), 2n ** 63n - 1n],
  u64: [0n, 2n ** 64n - 1n],
};

/** Going through a double would round twice, so the bits that a double drops are folded into a sticky bit first. */
function bigintToF32(value: bigint): number {
  const magnitude = value < 0n ? -value : value;
  const sticky = magnitude >= 2n ** 53n && magnitude & 0x7ffn ? (magnitude & ~0x7ffn) | 0x800n : magnitude;
  return Math.fround(Number(value < 0n ? -sticky : sticky));
}

/** Wraps or rounds `value` into `type`, as a typed array would. */
export function coerceLiteral(type: ValueType, value: Literal): Literal {
  switch (type) {
    case 'bool':
      return Boolean(value);
    case 'i32':
      return typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : Number(value) | 0;
    case 'u32':
      return typeof value === 'bigint' ? Number(BigInt.asUintN(32, value)) : Number(value) >>> 0;
    case 'i64':
      return BigInt.asIntN(64, BigInt(value));
    case 'u64':
      return BigInt.asUintN(64, BigInt(value));
    case 'f32':
      return typeof value === 'bigint' ? bigintToF32(value) : Math.fround(Number(value));
    case 'f64':
      return Number(value);
  }
}

/** A constant, with `value` brought into the type. */
export const constant = (type: ValueType, value: Literal): Constant => ({
  kind: 'constant',
  type,
  value: coerceLiteral(type, value),
});

/** Whether the value is a constant and not a register. */
export const isConstant = (value: Value): value is Constant => value.kind === 'constant';

const scratch = new ArrayBuffer(8);
const VIEWS = {
  i32: new Int32Array(scratch),
  u32: new Uint32Array(scratch),
  f32: new Float32Array(scratch),
  i64: new BigInt64Array(scratch),
  u64: new BigUint64Array(scratch),
  f64: new Float64Array(scratch),
};

/** The same bits read as another type of the same width. */
export function reinterpret(value: Literal, from: ValueType, to: ValueType): Literal {
  (VIEWS[from as keyof typeof VIEWS] as Record<number, Literal>)[0] = value;
  return VIEWS[to as keyof typeof VIEWS][0]!;
}

/** Rounds to the nearest whole number, ties to even. */
export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return Math.abs(value % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** The bits of the nearest f16, ties to even. */
export function toHalfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520) return sign | 0x7c00;
  const exponent = Math.max(31 - Math.clz32(magnitude * 2 ** 14), 0);
  return sign | ((exponent << 10) + roundHalfEven(magnitude * 2 ** (24 - exponent)));
}

/** The value of the f16 with these bits. */
export function fromHalfBits(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return exponent ? sign * (1024 + fraction) * 2 ** (exponent - 25) : sign * fraction * 2 ** -24;
}
