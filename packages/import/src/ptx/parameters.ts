/** Maps the bytes of a kernel's PTX parameters onto Lockstep's named and typed ones. */
import {
  type BufferParam,
  type DataType,
  isDataType,
  type Param,
  SCALAR_TYPES,
  type ScalarName,
  type ScalarType,
} from '@lockstep-gpu/compiler';
import { pastLimit, Refusal } from '../shared/refusal.ts';
import type { Access, Places } from './analysis/places.ts';
import { bitsOf, isFloatType, registersRead, typesOf } from './flow/program.ts';
import { PTX_LIMITS } from './limits.ts';
import type { Instruction, Operand, PtxFunction, Variable } from './syntax/tree.ts';

/** A parameter, or one member of a parameter that is a struct. */
export interface Field {
  readonly name: string;
  readonly variable: Variable;
  readonly offset: number;
  /** Of its value, unless it is a pointer. */
  readonly type: DataType;
  readonly isPointer: boolean;
}

/** PTX gives `int` and `unsigned` alike as `.u32`, so such a parameter takes either. */
export function scalarFor(type: string): ScalarType {
  const bits = Math.min(Math.max(bitsOf(type), 8), 64);
  const name = /^f\d+$/.test(type) ? type : `${type[0] === 's' ? 'i' : 'u'}${bits}`;
  return SCALAR_TYPES[name as ScalarName];
}

/** The element type of a memory, as far as its accesses show it. */
export function elementFor(accesses: readonly Access[]): ScalarType {
  const types = [...new Set(accesses.map(({ type }) => scalarFor(type)))];
  const size = Math.min(...types.map((type) => type.size));
  const smallest = types.filter((type) => type.size === size);
  return smallest.find(({ name }) => name[0] === 'f') ?? smallest[0] ?? SCALAR_TYPES.u8;
}

/** The parameters as they are declared, but with each struct as the members that are read. None is a pointer yet. */
export function inferFields(
  params: readonly Variable[],
  instructions: readonly Instruction[],
  { accesses, indexed }: Places,
  addressBytes: number,
): Field[] {
  const isFloatArithmetic = (each: Instruction) => each.opcode !== 'st' && isFloatType(typesOf(each).at(-1) ?? '');
  const floats = new Set<Operand>(instructions.filter(isFloatArithmetic).flatMap(registersRead));

  return params.flatMap((variable) => {
    if (variable.bytes > PTX_LIMITS.parameterBytes) {
      throw pastLimit('the size of a parameter', PTX_LIMITS.parameterBytes, variable.at);
    }
    const reads = accesses.filter(({ place }) => place?.variable === variable);
    const pieces = reads.flatMap(({ place, type, lanes }) =>
      (place!.offset === undefined ? [] : lanes).map((operand, lane) => ({
        offset: place!.offset! + (lane * bitsOf(type)) / 8,
        type: scalarFor(floats.has(operand) && /^b(32|64)$/.test(type) ? `f${bitsOf(type)}` : type),
      })),
    );
    const field = (name: string, offset: number, type: ScalarType): Field => ({
      name,
      variable,
      offset,
      type: type.name[0] === 'f' ? type : { ...type, anySign: true },
      isPointer: false,
    });
    if (!variable.isArray) {
      const declared = scalarFor(variable.type);
      const asRead = variable.type[0] === 'b' && pieces.find(({ type }) => type.size === declared.size)?.type;
      return field(variable.name, 0, asRead || declared);
    }

    pieces.sort((a, b) => b.type.size - a.type.size);
    if (indexed.has(variable)) {
      const computed = reads.find(({ place }) => place!.offset === undefined)?.type;
      for (const filler of [computed ?? `u${8 * Math.min(variable.align, addressBytes)}`, 'u32', 'u8'].map(scalarFor)) {
        for (let offset = 0; offset < variable.bytes; offset += filler.size) pieces.push({ offset, type: filler });
      }
    }
    const isTaken = new Uint8Array(variable.bytes);
    const members = pieces.filter(({ offset, type: { size } }) => {
      if (offset < 0 || offset + size > variable.bytes || isTaken.subarray(offset, offset + size).includes(1))
        return false;
      isTaken.fill(1, offset, offset + size);
      return true;
    });
    members.sort((a, b) => a.offset - b.offset);
    return members.map(({ offset, type }) =>
      field(type.size === variable.bytes ? variable.name : `${variable.name}_${offset}`, offset, type),
    );
  });
}

export const isBufferParam = (param: unknown): param is BufferParam =>
  Object(param).kind === 'buffer' && isDataType(Object(param).type);

/** The user's parameters in order. Several in a row fill a struct, laid out as in C. */
export function statedFields(
  entry: PtxFunction,
  params: readonly Variable[],
  stated: readonly (readonly [string, Param])[],
  addressBytes: number,
): Field[] {
  const mismatch = (cause: string, at = entry.at) =>
    new Refusal(`in the \`params\` for \`${entry.name}\`: ${cause}`, at);
  const fields: Field[] = [];
  for (const variable of params) {
    let end = 0;
    do {
      const [name, param] = stated[fields.length] ?? [];
      if (name === undefined) throw mismatch(`there is nothing for byte ${end} of \`${variable.name}\``, variable.at);
      const isPointer = isBufferParam(param);
      if (!isPointer && !isDataType(param)) throw mismatch(`\`${name}\` is not a type, such as f32 or input(f32)`);
      const { size, align } = isPointer ? { size: addressBytes, align: addressBytes } : param;
      const offset = Math.ceil(end / align) * align;
      end = offset + size;
      // Old compilers widen narrow integers.
      if (end > variable.bytes || (!variable.isArray && end !== variable.bytes && (end >= 4 || variable.bytes !== 4))) {
        const cause = `\`${name}\` takes ${size} bytes at offset ${offset}, but \`${variable.name}\` has ${variable.bytes}`;
        throw mismatch(cause, variable.at);
      }
      fields.push({ name, variable, offset, type: isPointer ? param.type : param, isPointer });
    } while (
      (variable.isArray && end + variable.align <= variable.bytes) ||
      isRoomFor(stated[fields.length], end, variable)
    );
  }
  if (fields.length < stated.length) throw mismatch(`\`${stated[fields.length]![0]}\` is one parameter too many`);
  return fields;

  /** The end of a struct may be padding, or more members. It is members if the rest would be too many otherwise. */
  function isRoomFor(next: readonly [string, Param] | undefined, end: number, variable: Variable): boolean {
    const laterParams = params.length - 1 - params.indexOf(variable);
    const type = next?.[1];
    if (!variable.isArray || !isDataType(type) || stated.length - fields.length <= laterParams) return false;
    return Math.ceil(end / type.align) * type.align + type.size <= variable.bytes;
  }
}
