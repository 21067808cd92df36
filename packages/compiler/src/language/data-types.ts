/** The types that users name: scalars, vectors and structs, with the one layout they have on every backend. */
import { LockstepError } from '../errors.ts';

const SCALAR_SIZES = { i8: 1, u8: 1, i16: 2, u16: 2, f16: 2, i32: 4, u32: 4, f32: 4, i64: 8, u64: 8, f64: 8 } as const;
/** The name of a scalar type, such as `'f32'`. */
export type ScalarName = keyof typeof SCALAR_SIZES;

interface Layout {
  /** Bytes per element in a buffer, padding included. */
  readonly size: number;
  readonly align: number;
}

/** The type of one number, such as `f32`. */
export interface ScalarType<Name extends ScalarName = ScalarName> extends Layout {
  readonly kind: 'scalar';
  readonly name: Name;
  /** For an imported integer parameter whose source does not give its sign: it takes values of either. */
  readonly anySign?: true;
}

type Fields = Readonly<Record<string, DataType>>;

interface Composite<F> extends Layout {
  readonly name: string;
  readonly fields: F;
  readonly offsets: Readonly<Record<string, number>>;
}

/** What `vec2`, `vec3` and `vec4` give. */
export interface VectorType<S extends ScalarType = ScalarType, Axes extends string = string>
  extends Composite<Readonly<Record<Axes, S>>> {
  readonly kind: 'vector';
  readonly component: S;
}

/** What `struct` gives. */
export interface StructType<F = { readonly [field: string]: DataType }> extends Composite<F> {
  readonly kind: 'struct';
}

/** The type of a buffer's elements, or of a value that a kernel is passed. */
export type DataType = ScalarType | VectorType | StructType;

/** What one value of a type is in TypeScript, in a kernel and on the host. */
export type ValueOf<T> =
  T extends ScalarType<infer Name>
    ? Name extends 'i64' | 'u64'
      ? bigint
      : number
    : T extends { readonly fields: infer F }
      ? { -readonly [K in keyof F]: ValueOf<F[K]> }
      : never;

const scalar = <Name extends ScalarName>(name: Name): ScalarType<Name> =>
  Object.freeze({ kind: 'scalar', name, size: SCALAR_SIZES[name], align: SCALAR_SIZES[name] });

/** A signed 8-bit integer, which loads as i32. */
export const i8 = scalar('i8');
/** An unsigned 8-bit integer, which loads as i32. */
export const u8 = scalar('u8');
/** A signed 16-bit integer, which loads as i32. */
export const i16 = scalar('i16');
/** An unsigned 16-bit integer, which loads as i32. */
export const u16 = scalar('u16');
/** A 16-bit float, which loads as f32. */
export const f16 = scalar('f16');
/** A signed 32-bit integer, the type of ids and lengths. */
export const i32 = scalar('i32');
/** An unsigned 32-bit integer. */
export const u32 = scalar('u32');
/** A 32-bit float. */
export const f32 = scalar('f32');
/** A signed 64-bit integer, written as a bigint. */
export const i64 = scalar('i64');
/** An unsigned 64-bit integer, written as a bigint. */
export const u64 = scalar('u64');
/** A 64-bit float, emulated exactly where the device has none. */
export const f64 = scalar('f64');
/** Every scalar type, by name. */
export const SCALAR_TYPES = { i8, u8, i16, u16, f16, i32, u32, f32, i64, u64, f64 } as const;

/** Whether it is a scalar, vector or struct type. */
export function isDataType(value: unknown): value is DataType {
  const { kind, size, align } = Object(value) as Partial<DataType>;
  return (kind === 'scalar' || kind === 'vector' || kind === 'struct') && Boolean(size && align);
}

const roundUp = (value: number, multiple: number) => Math.ceil(value / multiple) * multiple;

/** As in C: fields in order, each aligned as its widest scalar. */
function layOut<F extends Fields>(name: string, fields: F): Composite<F> {
  let size = 0;
  let align = 1;
  const offsets = Object.entries(fields).map(([field, type]) => {
    const offset = roundUp(size, type.align);
    size = offset + type.size;
    align = Math.max(align, type.align);
    return [field, offset] as const;
  });
  return { name, fields: { ...fields }, offsets: Object.fromEntries(offsets), size: roundUp(size, align), align };
}

const vector =
  <Axes extends string>(...axes: Axes[]) =>
  <S extends ScalarType>(component: S): VectorType<S, Axes> => {
    if (!isDataType(component) || component.kind !== 'scalar') {
      throw new LockstepError(`vec${axes.length}() takes a scalar type, such as f32`);
    }
    const fields = Object.fromEntries(axes.map((axis) => [axis, component])) as Record<Axes, S>;
    return Object.freeze({ kind: 'vector', component, ...layOut(`vec${axes.length}(${component.name})`, fields) });
  };

/** The type `{ x, y }` of a scalar type. */
export const vec2 = vector('x', 'y');
/** The type `{ x, y, z }` of a scalar type, with no padding. */
export const vec3 = vector('x', 'y', 'z');
/** The type `{ x, y, z, w }` of a scalar type. */
export const vec4 = vector('x', 'y', 'z', 'w');

/** A record type. Its fields lie in order, each aligned as its widest scalar. */
export function struct<const F extends Fields>(fields: F): StructType<F> {
  const entries = Object.entries(fields ?? {});
  if (entries.length === 0) throw new LockstepError('struct() needs at least one field');
  for (const [field, type] of entries) {
    if (!isDataType(type)) throw new LockstepError(`struct field "${field}" is not a type, such as f32 or vec3(f32)`);
  }
  const name = `struct({ ${entries.map(([field, type]) => `${field}: ${type.name}`).join(', ')} })`;
  return Object.freeze({ kind: 'struct', ...layOut(name, fields) });
}

/** Names spell out the whole type, so two descriptions of one type are equal. */
export const sameType = (a: DataType, b: DataType): boolean => a.name === b.name;

/** One scalar inside a type: the fields that lead to it, and its offset in bytes. */
export interface Leaf {
  readonly path: readonly string[];
  readonly type: ScalarType;
  readonly offset: number;
}

/** The scalars of a type, in memory order. */
export function leavesOf(type: DataType, path: readonly string[] = [], offset = 0): Leaf[] {
  if (type.kind === 'scalar') return [{ path, type, offset }];
  return Object.entries<DataType>(type.fields).flatMap(([field, fieldType]) =>
    leavesOf(fieldType, [...path, field], offset + type.offsets[field]!),
  );
}
