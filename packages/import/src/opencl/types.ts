/** The types of OpenCL C, laid out as on a device with 64-bit addresses. */

import type { ScalarName, ValueType } from '@lockstep-gpu/compiler';
import { integerRange } from '../shared/rounding.ts';

type Space = 'private' | 'global' | 'local' | 'constant';

export interface Qualifiers {
  readonly space?: Space;
  readonly isConst?: boolean;
  readonly isVolatile?: boolean;
  /** From an `aligned` attribute. */
  readonly align?: number;
}

export interface Scalar extends Qualifiers {
  readonly kind: 'scalar';
  readonly name: string;
  readonly size: number;
  readonly class: 'bool' | 'signed' | 'unsigned' | 'float';
  /** What holds it in the IR. Narrow integers are kept extended, and a half as the f32 of equal value. */
  readonly register: ValueType;
  /** What holds it in a buffer. */
  readonly stored: ScalarName;
}

export interface Vector extends Qualifiers {
  readonly kind: 'vector';
  readonly lane: Scalar;
  readonly lanes: number;
}

export interface PointerType extends Qualifiers {
  readonly kind: 'pointer';
  readonly to: Type;
}

/** Its qualifiers are those of its element. */
export interface ArrayType extends Qualifiers {
  readonly kind: 'array';
  readonly element: Type;
  readonly length: number | undefined;
}

export interface Field {
  /** Empty for a struct or union whose members count as the outer one's. */
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
}

/** One for each struct or union, shared by all that name it. It has no fields until it is defined. */
export interface Layout {
  readonly name: string;
  readonly isUnion: boolean;
  fields: readonly Field[] | undefined;
  size: number;
  align: number;
  /** Whether it is, or holds, a union. */
  overlaps: boolean;
  scalars: number;
  depth: number;
}

export interface Struct extends Qualifiers {
  readonly kind: 'struct';
  readonly layout: Layout;
}

/** `void`, or an image or a sampler. */
export interface Opaque extends Qualifiers {
  readonly kind: 'void' | 'opaque';
  readonly name: string;
}

export type Type = Scalar | Vector | PointerType | ArrayType | Struct | Opaque;
export type Numeric = Scalar | Vector;

function scalar(name: string, stored: ScalarName): Scalar {
  const size = Number(stored.slice(1)) / 8;
  const kind = stored[0] === 'f' ? 'float' : stored[0] === 'i' ? 'signed' : 'unsigned';
  const register = size >= 4 ? (stored as ValueType) : kind === 'float' ? 'f32' : 'i32';
  return { kind: 'scalar', name, size, class: kind, register, stored };
}

export const CHAR = scalar('char', 'i8');
export const UCHAR = scalar('uchar', 'u8');
export const SHORT = scalar('short', 'i16');
export const USHORT = scalar('ushort', 'u16');
export const INT = scalar('int', 'i32');
export const UINT = scalar('uint', 'u32');
export const LONG = scalar('long', 'i64');
export const ULONG = scalar('ulong', 'u64');
export const HALF = scalar('half', 'f16');
export const FLOAT = scalar('float', 'f32');
export const DOUBLE = scalar('double', 'f64');
export const BOOL: Scalar = { ...UCHAR, name: 'bool', class: 'bool', register: 'bool' };
/** The int that a comparison gives, held as a bool until it is needed as a number. */
export const TRUTH: Scalar = { ...BOOL, size: 4 };
export const VOID: Opaque = { kind: 'void', name: 'void' };

const NUMBERS = [CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE];
const VECTOR_LENGTHS = [2, 3, 4, 8, 16];

export const withLanes = (lane: Scalar, lanes: number): Numeric =>
  lanes === 1 ? lane : { kind: 'vector', lane, lanes };

/** `float`, `uint4` and the like. */
export const NUMERIC_TYPES: ReadonlyMap<string, Numeric> = new Map(
  NUMBERS.flatMap((lane) => [1, ...VECTOR_LENGTHS].map((n) => [lane.name + (n > 1 ? n : ''), withLanes(lane, n)])),
);

const OPAQUE_NAMES = ['1d', '1d_array', '1d_buffer', '2d', '2d_array', '3d'].map((shape) => `image${shape}_t`);

export const BUILTIN_TYPEDEFS: ReadonlyMap<string, Type> = new Map<string, Type>([
  ...NUMERIC_TYPES,
  ...Object.entries({ size_t: ULONG, uintptr_t: ULONG, ptrdiff_t: LONG, intptr_t: LONG, bool: BOOL }),
  ...Object.entries({ event_t: INT, cl_mem_fence_flags: UINT }),
  ...[...OPAQUE_NAMES, 'sampler_t'].map((name) => [name, { kind: 'opaque', name }] as const),
]);

export const isNumeric = (type: Type): type is Numeric => type.kind === 'scalar' || type.kind === 'vector';
export const isIntegral = (type: Type): type is Scalar => type.kind === 'scalar' && type.class !== 'float';
export const laneOf = (type: Numeric): Scalar => (type.kind === 'vector' ? type.lane : type);
export const lanesOf = (type: Type): number => (type.kind === 'vector' ? type.lanes : 1);
export const pointerTo = (to: Type): PointerType => ({ kind: 'pointer', to });

export const integerOf = (size: number, kind: 'signed' | 'unsigned'): Scalar =>
  NUMBERS.find((type) => type.size === size && type.class === kind)!;

export const rangeOf = (type: Scalar) => integerRange(type.size * 8, type.class === 'signed');

export const promoted = (type: Scalar): Scalar =>
  type.class === 'bool' || (isIntegral(type) && type.size < 4) ? INT : type;

/** C's usual arithmetic conversions. */
export function commonType(first: Scalar, second: Scalar): Scalar {
  const rank = (type: Scalar) =>
    (type.class === 'float' ? 100 : 0) + type.size * 2 + (type.class === 'unsigned' ? 1 : 0);
  const [a, b] = [promoted(first), promoted(second)];
  return rank(a) >= rank(b) ? a : b;
}

export const innermost = (type: Type): Type => (type.kind === 'array' ? innermost(type.element) : type);

export function qualify<T extends Type>(type: T, { space, isConst, isVolatile }: Qualifiers): T {
  if (!space && !isConst && !isVolatile) return type;
  const added = {
    space: space ?? type.space,
    isConst: isConst || type.isConst,
    isVolatile: isVolatile || type.isVolatile,
  };
  return type.kind === 'array' ? { ...type, ...added, element: qualify(type.element, added) } : { ...type, ...added };
}

export const isReadOnly = (type: Type): boolean => type.isConst === true || type.space === 'constant';

export function isComplete(type: Type): boolean {
  if (type.kind === 'array') return type.length !== undefined;
  return type.kind === 'struct' ? type.layout.fields !== undefined : type.kind !== 'void';
}

export function sizeOf(type: Type): number {
  switch (type.kind) {
    case 'scalar':
      return type.size;
    case 'vector':
      return type.lane.size * (type.lanes === 3 ? 4 : type.lanes);
    case 'array':
      return sizeOf(type.element) * (type.length ?? 0);
    case 'struct':
      return type.layout.size;
    default:
      return type.kind === 'void' ? 1 : 8;
  }
}

export function alignOf(type: Type): number {
  const natural =
    type.kind === 'array' ? alignOf(type.element) : type.kind === 'struct' ? type.layout.align : sizeOf(type);
  return type.align ?? natural;
}

/** As C spells it, less the qualifiers. */
export function nameOf(type: Type): string {
  if (type.kind === 'vector') return type.lane.name + type.lanes;
  if (type.kind === 'pointer') return `${nameOf(type.to)}*`;
  if (type.kind === 'array') return nameOf(type.element).replace(/\[|$/, `[${type.length ?? ''}]$&`);
  return type.kind === 'struct' ? type.layout.name : type.name;
}

export const isSameType = (a: Type, b: Type): boolean =>
  a.kind === 'struct' && b.kind === 'struct' ? a.layout === b.layout : nameOf(a) === nameOf(b);

/** The type's member of that name, looking inside nameless members too. */
export function findField({ layout }: Struct, name: string): Field | undefined {
  for (const field of layout.fields ?? []) {
    if (field.name === name) return field;
    const inner = field.name === '' && field.type.kind === 'struct' && findField(field.type, name);
    if (inner) return { ...inner, offset: field.offset + inner.offset };
  }
  return undefined;
}

/** What a union is copied as. */
export const rawContents = ({ size, align }: Layout): ArrayType => {
  const element = integerOf(Math.min(align, 4), 'unsigned');
  return { kind: 'array', element, length: size / element.size };
};

export function scalarsIn(type: Type): number {
  if (type.kind === 'array') return scalarsIn(type.element) * (type.length ?? 0);
  return type.kind === 'struct' ? type.layout.scalars : type.kind === 'void' ? 0 : lanesOf(type);
}

export interface Piece<T extends Type = Numeric | PointerType> {
  readonly type: T;
  readonly offset: number;
}

/** The numbers, vectors and pointers that make up a value, in memory order. */
export function piecesOf(type: Type, offset = 0): Piece[] {
  if (type.kind === 'array') {
    const { element, length = 0 } = type;
    return Array.from({ length }, (_, i) => piecesOf(element, offset + i * sizeOf(element))).flat();
  }
  if (type.kind !== 'struct') return isNumeric(type) || type.kind === 'pointer' ? [{ type, offset }] : [];
  if (type.layout.isUnion) return piecesOf(rawContents(type.layout), offset);
  return (type.layout.fields ?? []).flatMap((field) => piecesOf(field.type, offset + field.offset));
}

/** As `piecesOf`, with vectors taken apart. */
export const leavesOf = (whole: Type): Piece<Scalar | PointerType>[] =>
  piecesOf(whole).flatMap(({ type, offset }): Piece<Scalar | PointerType>[] =>
    type.kind === 'vector'
      ? Array.from({ length: type.lanes }, (_, i) => ({ type: type.lane, offset: offset + i * type.lane.size }))
      : [{ type, offset }],
  );
