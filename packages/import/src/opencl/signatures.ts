/** A kernel's parameters as the host sees them. */

import {
  type BufferParam,
  type DataType,
  type Dim3,
  MAX_ARGUMENT_WORDS,
  SCALAR_TYPES,
  sameType,
  struct,
  u8,
  u64,
  vec2,
  vec3,
  vec4,
} from '@lockstep-gpu/compiler';
import { composite } from '../shared/composite.ts';
import { pastLimit, Refusal } from '../shared/refusal.ts';
import { quote } from './syntax/tokens.ts';
import type { Definition, Variable } from './syntax/tree.ts';
import {
  innermost,
  isComplete,
  isReadOnly,
  nameOf,
  piecesOf,
  rawContents,
  scalarsIn,
  sizeOf,
  type Type,
} from './types.ts';

/** One parameter of an OpenCL kernel. */
export type OpenCLParam = {
  /** As in the source; `arg0` and so on where it gives none. */
  readonly name: string;
  /** The type as C spells it, with typedefs resolved: `__global const float4*`. */
  readonly declaration: string;
} & (
  | { readonly kind: 'value'; readonly type: DataType; readonly byteLength: number }
  /** A `__global` or `__constant` pointer. `accepts` names other element types that suit it. */
  | {
      readonly kind: 'buffer';
      readonly type: DataType;
      readonly accepts?: BufferParam['accepts'];
      readonly isReadOnly: boolean;
    }
  /** A `__local` pointer. Its argument is a number of elements. */
  | { readonly kind: 'shared'; readonly elementSize: number }
  /** An image or a sampler. */
  | { readonly kind: 'opaque' }
);

/** An OpenCL kernel's name, parameters and required group size. */
export interface OpenCLSignature {
  readonly name: string;
  readonly params: readonly OpenCLParam[];
  /** From `reqd_work_group_size`. */
  readonly groupSize: Dim3 | undefined;
}

/** A larger struct is passed as bytes. */
const MOST_DESCRIBED_SCALARS = 4096;
const VECTORS = [vec2, vec3, vec4];

function dataTypeOf(type: Type): DataType {
  switch (type.kind) {
    case 'scalar':
      return SCALAR_TYPES[type.stored];
    case 'vector': {
      const lane = SCALAR_TYPES[type.lane.stored];
      const lanes = Array.from({ length: type.lanes }, (_, i) => [`s${i.toString(16)}`, lane]);
      return VECTORS[type.lanes - 2]?.(lane) ?? struct(Object.fromEntries(lanes));
    }
    case 'array': {
      const [element, step] = [dataTypeOf(type.element), sizeOf(type.element)];
      const members = Array.from({ length: type.length! }, (_, i) => ({
        name: String(i),
        type: element,
        offset: i * step,
      }));
      return composite(members, sizeOf(type), `${element.name}[${type.length}]`);
    }
    case 'struct': {
      const { layout } = type;
      if (layout.isUnion) return dataTypeOf(rawContents(layout));
      const members = layout.fields!.map((field, i) => ({
        ...field,
        name: field.name || `$${i}`,
        type: dataTypeOf(field.type),
      }));
      return composite(members, layout.size);
    }
    default:
      return u64;
  }
}

/** The host cannot encode a packed struct whose members are not aligned. */
const isDescribable = (type: Type) =>
  isComplete(type) &&
  scalarsIn(type) <= MOST_DESCRIBED_SCALARS &&
  piecesOf(type).every((piece) => (piece.offset | sizeOf(type)) % Math.min(sizeOf(piece.type), 8) === 0);

function elementOf(pointee: Type): { type: DataType; accepts?: BufferParam['accepts'] } {
  const element = innermost(pointee);
  if (!isDescribable(element)) return { type: u8, accepts: 'any' };
  const type = dataTypeOf(element.kind === 'vector' && element.lanes === 3 ? { ...element, lanes: 4 } : element);
  // In C, a pointer to bytes may point to anything.
  if (element.kind === 'scalar') return element.size === 1 ? { type, accepts: 'any' } : { type };
  const [first, ...others] = piecesOf(element).map(({ type: piece }) =>
    dataTypeOf(piece.kind === 'vector' ? piece.lane : piece),
  );
  const scalars = first && others.every((other) => sameType(other, first)) ? [first.name] : [];
  return { type, accepts: element.kind === 'struct' ? [...scalars, u8.name] : scalars };
}

function paramOf({ name: given, type, at }: Variable, position: number): OpenCLParam {
  const name = given || `arg${position}`;
  if (type.kind === 'opaque') return { name, declaration: type.name, kind: 'opaque' };
  if (type.kind !== 'pointer') {
    if (scalarsIn(type) > MAX_ARGUMENT_WORDS)
      throw pastLimit(`the number of scalars in ${quote(name)}`, MAX_ARGUMENT_WORDS, at);
    return { name, declaration: nameOf(type), kind: 'value', type: dataTypeOf(type), byteLength: sizeOf(type) };
  }
  const { to } = type;
  if (!to.space || to.space === 'private') {
    throw new Refusal(
      `a kernel's pointer parameter must be \`__global\`, \`__constant\` or \`__local\`, and ${quote(name)} is not`,
      at,
    );
  }
  const declaration = `__${to.space} ${to.isConst ? 'const ' : ''}${nameOf(type)}`;
  if (to.space === 'local') return { name, declaration, kind: 'shared', elementSize: sizeOf(to) || 1 };
  return { name, declaration, kind: 'buffer', ...elementOf(to), isReadOnly: isReadOnly(to) };
}

export function signatureOf({ name, at, result, params: declared, groupSize }: Definition): OpenCLSignature {
  if (result.kind !== 'void') throw new Refusal(`kernel ${quote(name)} must return \`void\``, at);
  const params = declared.map(paramOf);
  if (new Set(params.map((param) => param.name)).size < params.length)
    throw new Refusal('two parameters have one name', at);
  return { name, params, groupSize };
}
