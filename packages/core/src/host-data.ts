/** Values on the host, and their bytes on a device. */
import {
  type DataType,
  fromHalfBits,
  leavesOf,
  SCALAR_TYPES,
  type ScalarName,
  type ScalarType,
  toHalfBits,
  type ValueOf,
} from '@lockstep-gpu/compiler';
import { describe, tagOf } from './describe.ts';
import { ArgumentError } from './errors.ts';

interface TypedArrays<Storage extends ArrayBufferLike> {
  i8: Int8Array<Storage>;
  u8: Uint8Array<Storage>;
  i16: Int16Array<Storage>;
  u16: Uint16Array<Storage>;
  i32: Int32Array<Storage>;
  u32: Uint32Array<Storage>;
  i64: BigInt64Array<Storage>;
  u64: BigUint64Array<Storage>;
  f32: Float32Array<Storage>;
  f64: Float64Array<Storage>;
  f16: Float32Array<Storage>;
}

/** A typed array of any scalar type that a buffer can hold. */
export type TypedArray = TypedArrays<ArrayBufferLike>[ScalarName];

/** The type of the buffer that a typed array uploads to. */
export type ElementOf<A> = {
  [Name in Exclude<ScalarName, 'f16'>]: A extends TypedArrays<ArrayBufferLike>[Name] ? ScalarType<Name> : never;
}[Exclude<ScalarName, 'f16'>];

/** The typed array that holds a scalar type, or a vector type's components one after another. */
export type TypedArrayOf<T, Storage extends ArrayBufferLike = ArrayBufferLike> =
  T extends ScalarType<infer Name>
    ? TypedArrays<Storage>[Name]
    : T extends { readonly component: ScalarType<infer Name> }
      ? TypedArrays<Storage>[Name]
      : never;

/** What reading a buffer gives: a typed array, or an array of objects for structs. */
export type HostArray<T> = T extends { readonly kind: 'struct' } ? ValueOf<T>[] : TypedArrayOf<T, ArrayBuffer>;

/** What can be written to a buffer: what reading gives, or a plain array of elements or of vector components. */
export type HostValues<T> =
  TypedArrayOf<T> | readonly ValueOf<T>[] | (T extends { readonly component: infer S } ? readonly ValueOf<S>[] : never);

type Scalars = { [index: number]: number | bigint };

interface ScalarRule {
  /** Holds the bits as the device does. */
  readonly Storage: (new (buffer: ArrayBufferLike, offset: number, length: number) => Scalars) & { name: string };
  readonly expected: string;
  accepts(value: unknown): boolean;
}

const float = (Storage: ScalarRule['Storage']): ScalarRule => ({
  Storage,
  expected: 'a number',
  accepts: (value) => typeof value === 'number',
});

const integer = (Storage: ScalarRule['Storage'], min: number, max: number): ScalarRule => ({
  Storage,
  expected: `an integer from ${min} to ${max}`,
  accepts: (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
});

const bigInteger = (Storage: ScalarRule['Storage'], min: bigint, max: bigint): ScalarRule => ({
  Storage,
  expected: `a bigint from ${min}n to ${max}n`,
  accepts: (value) => typeof value === 'bigint' && value >= min && value <= max,
});

export const SCALAR_RULES: Readonly<Record<ScalarName, ScalarRule>> = {
  i8: integer(Int8Array, -128, 127),
  u8: integer(Uint8Array, 0, 255),
  i16: integer(Int16Array, -32768, 32767),
  u16: integer(Uint16Array, 0, 65535),
  i32: integer(Int32Array, -(2 ** 31), 2 ** 31 - 1),
  u32: integer(Uint32Array, 0, 2 ** 32 - 1),
  i64: bigInteger(BigInt64Array, -(2n ** 63n), 2n ** 63n - 1n),
  u64: bigInteger(BigUint64Array, 0n, 2n ** 64n - 1n),
  f32: float(Float32Array),
  f64: float(Float64Array),
  f16: float(Uint16Array),
};

const TYPE_OF_ARRAY = new Map<string, ScalarType>(
  Object.values(SCALAR_TYPES)
    .filter(({ name }) => name !== 'f16')
    .map((type) => [SCALAR_RULES[type.name].Storage.name, type]),
).set('Uint8ClampedArray', SCALAR_TYPES.u8);

/** The element type of a typed array; undefined for anything else. */
export const typeOfArray = (values: unknown): ScalarType | undefined => TYPE_OF_ARRAY.get(tagOf(values));

const scalarOf = (type: DataType) =>
  type.kind === 'struct' ? undefined : type.kind === 'vector' ? type.component : type;

const viewAs = (type: ScalarType, bytes: ArrayBufferView): Scalars =>
  new SCALAR_RULES[type.name].Storage(bytes.buffer, bytes.byteOffset, Math.floor(bytes.byteLength / type.size));

/** The part of a vector or struct value that a path of fields leads to, or undefined if it has none. */
export function valueAt(value: unknown, path: readonly string[]): unknown {
  let part = value;
  for (let i = 0; i < path.length; i++) part = (part as Record<string, unknown> | undefined)?.[path[i]!];
  return part;
}

export const wrongScalar = (what: string, type: ScalarType, value: unknown): ArgumentError =>
  new ArgumentError(`${what} must be ${SCALAR_RULES[type.name].expected} (${type.name}), not ${describe(value)}`);

/** The bytes of whole elements, each one checked. `nameOf` says what to call an element that is wrong. */
export function encodeElements(type: DataType, values: ArrayLike<unknown>, nameOf: (i: number) => string): Uint8Array {
  const bytes = new Uint8Array(values.length * type.size);
  for (const { path, type: scalar, offset } of leavesOf(type)) {
    const { accepts } = SCALAR_RULES[scalar.name];
    const scalars = viewAs(scalar, bytes);
    const stride = type.size / scalar.size;
    for (let i = 0, at = offset / scalar.size; i < values.length; i++, at += stride) {
      const value = valueAt(values[i], path) as number;
      if (!accepts(value)) throw wrongScalar([nameOf(i), ...path].join('.'), scalar, value);
      scalars[at] = scalar.name === 'f16' ? toHalfBits(value) : value;
    }
  }
  return bytes;
}

function wholeElements(call: string, type: DataType, scalars: number): number {
  const lanes = type.size / scalarOf(type)!.size;
  if (scalars % lanes === 0) return scalars / lanes;
  throw new ArgumentError(`${call}: a flat array of ${type.name} needs a multiple of ${lanes} values, not ${scalars}`);
}

/** The number of elements in a typed array, which must be of the kind that holds `type`. */
export function elementsIn(call: string, type: DataType, array: unknown): number {
  const scalar = scalarOf(type);
  if (!scalar) throw new ArgumentError(`${call}: ${type.name} is held in an array of objects, not ${describe(array)}`);
  const held = scalar.name === 'f16' ? 'f32' : scalar.name;
  if (typeOfArray(array)?.name === held) return wholeElements(call, type, (array as TypedArray).length);
  throw new ArgumentError(
    `${call}: ${type.name} is held in ${SCALAR_RULES[held].Storage.name}, not ${describe(array)}`,
  );
}

/** Whether a typed array's bytes are the device's, so that transfers need no conversion. */
export const isStoredAsIs = (type: DataType): boolean => scalarOf(type)?.name !== 'f16';

/** The device's bytes for what a user passes. They share the memory of a typed array where they can. */
export function encode(call: string, type: DataType, values: unknown): ArrayBufferView {
  const scalar = scalarOf(type);
  const nameOf = (i: number) => `${call}: values[${i}]`;
  if (!Array.isArray(values)) {
    elementsIn(call, type, values);
    return isStoredAsIs(type) ? (values as TypedArray) : encodeElements(scalar!, values as TypedArray, nameOf);
  }
  if (!scalar || typeof values[0] === 'object') return encodeElements(type, values, nameOf);
  wholeElements(call, type, values.length);
  return encodeElements(scalar, values, nameOf);
}

export function decodeHalves(bytes: ArrayBufferView, into: Scalars): void {
  const halves = viewAs(SCALAR_TYPES.f16, bytes);
  for (let i = 0; i < bytes.byteLength / 2; i++) into[i] = fromHalfBits(halves[i] as number);
}

function readerOf(type: DataType, bytes: ArrayBufferView, offset: number): (start: number) => unknown {
  if (type.kind === 'scalar') {
    const scalars = viewAs(type, bytes);
    const bits = (start: number) => scalars[(start + offset) / type.size];
    return type.name === 'f16' ? (start) => fromHalfBits(bits(start) as number) : bits;
  }
  const fields = Object.entries<DataType>(type.fields).map(
    ([name, field]) => [name, readerOf(field, bytes, offset + type.offsets[name]!)] as const,
  );
  return (start) => {
    const value: Record<string, unknown> = {};
    for (const [name, read] of fields) value[name] = read(start);
    return value;
  };
}

/** The `HostArray` of a device's bytes, whose memory it may take over. */
export function decode(type: DataType, bytes: ArrayBufferView): unknown {
  const scalar = scalarOf(type);
  if (!scalar) {
    const read = readerOf(type, bytes, 0);
    return Array.from({ length: bytes.byteLength / type.size }, (_, i) => read(i * type.size));
  }
  if (isStoredAsIs(type)) return viewAs(scalar, bytes);
  const floats = new Float32Array(bytes.byteLength / 2);
  decodeHalves(bytes, floats);
  return floats;
}
