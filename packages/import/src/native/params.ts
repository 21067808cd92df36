/** The kinds of parameter that only native code has, and where a launch's words hold each argument. */
import { type BufferParam, layOutArguments, leavesOf, type Param } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  type DataType,
  isDataType,
  type NativeArgument,
  type Params,
  type ScalarType,
  type StructType,
  u8,
  u32,
} from '@lockstep-gpu/core';
import { composite } from '../shared/composite.ts';

/** What `pointer` and `constPointer` give: a parameter that takes a buffer or null. */
export type PointerParam<T extends DataType, Access extends 'input' | 'inout'> = BufferParam<T, Access, false> & {
  readonly nullable: true;
};

const pointerParam =
  <Access extends 'input' | 'inout'>(access: Access) =>
  <T extends DataType = DataType>(
    type?: T,
    more?: Pick<BufferParam, 'accepts' | 'align'>,
  ): PointerParam<T, Access> => ({
    kind: 'buffer',
    type: (type ?? u8) as T,
    access,
    optional: false,
    nullable: true,
    ...(type === undefined && { accepts: 'any' }),
    ...more,
  });

/** A buffer or `null`. With no type, a buffer of any type. */
export const pointer = pointerParam('inout');
/** As `pointer`, for memory that the kernel does not write. */
export const constPointer = pointerParam('input');

/** Dynamic shared or `__local` memory. Its argument is a number of elements of this size. */
export function sharedLength(elementBytes: number): ScalarType<'u32'> {
  if (!Number.isInteger(elementBytes) || elementBytes < 1 || elementBytes > 2 ** 20) {
    throw new ArgumentError(`sharedLength() takes the size of an element in bytes, not ${String(elementBytes)}`);
  }
  return Object.freeze({ ...u32, elementBytes });
}

export const sharedElementBytes = (param: Param): number | undefined =>
  (param as { elementBytes?: number }).elementBytes;

/** An integer that may be given as signed or as unsigned, for code that does not say which it is. */
export const anySign = <T extends ScalarType>(type: T): T => Object.freeze({ ...type, anySign: true });

/** A struct with another language's layout: the offset of each field, and the size in bytes. */
export function structAt<const F extends Readonly<Record<string, DataType>>>(
  fields: F,
  { offsets, size, name }: { readonly offsets: readonly number[]; readonly size: number; readonly name?: string },
): StructType<F> {
  const members = Object.entries(fields).map(([name, type], i) => ({ name, type, offset: offsets[i]! }));
  const misplaced = members.find(
    ({ type, offset }) => !(offset >= 0 && offset % type?.align === 0 && offset + type.size <= size),
  );
  if (!misplaced) return composite(members, size, name) as StructType<F>;
  throw new ArgumentError(
    `structAt(): \`${misplaced.name}\` needs an aligned offset that keeps it within ${size} bytes`,
  );
}

const scalarOf = (type: DataType) => (type.kind === 'scalar' ? type.name : undefined);

/** `bytesOf` gives the size of a value as the language passes it. */
export function argumentsOf(kernel: string, params: Params, bytesOf = (type: DataType) => type.size): NativeArgument[] {
  const { firstWord } = layOutArguments(params);
  let buffer = 0;
  return Object.entries(params).map(([name, param]): NativeArgument => {
    let word = firstWord.get(name)!;
    const elementBytes = sharedElementBytes(param);
    if (elementBytes) return { name, kind: 'shared', word, elementBytes };
    if (!isDataType(param)) {
      const scalar = param.accepts === 'any' ? undefined : scalarOf(param.type);
      return { name, scalar, kind: 'buffer', buffer: buffer++, word, isWritable: param.access !== 'input' };
    }
    const pieces = leavesOf(param).map(({ type, offset }) => {
      if (type.name === 'f16') {
        const cause = `\`${name}\` passes an f16 by value, which native code cannot take; declare its bits as u16`;
        throw new ArgumentError(`in kernel ${JSON.stringify(kernel)}: ${cause}`);
      }
      const piece = { word, offset, bytes: type.size };
      word += Math.ceil(type.size / 4);
      return piece;
    });
    return { name, scalar: scalarOf(param), kind: 'value', bytes: bytesOf(param), pieces };
  });
}
