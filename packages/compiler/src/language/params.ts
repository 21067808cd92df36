import { LaunchHeader } from '../ir/arguments.ts';
import { type DataType, leavesOf, type ValueOf } from './data-types.ts';

/** What a kernel may do with a buffer. */
export type BufferAccess = 'input' | 'output' | 'inout';

/** A parameter that takes a buffer: what `input`, `output` and `inout` give. */
export interface BufferParam<
  T extends DataType = DataType,
  Access extends BufferAccess = BufferAccess,
  Optional extends boolean = boolean,
> {
  readonly kind: 'buffer';
  readonly type: T;
  readonly access: Access;
  readonly optional: Optional;
  /** For native code: whether a launch may pass `null` for it. */
  readonly nullable?: boolean;
  /** For imported code: the names of other element types whose buffers it takes, as bytes. */
  readonly accepts?: readonly string[] | 'any';
  /** For imported code: what must divide the byte offset of a view, if more than the type's alignment. */
  readonly align?: number;
}

/** A parameter of a kernel: a value of a type, or a buffer. */
export type Param = DataType | BufferParam;
/** A kernel's parameters, by name. */
export type Params = Readonly<Record<string, Param>>;

const bufferParam =
  <Access extends BufferAccess>(access: Access) =>
  <T extends DataType>(type: T): BufferParam<T, Access, false> => ({ kind: 'buffer', type, access, optional: false });

/** A buffer that the kernel only reads. */
export const input = bufferParam('input');
/** A buffer whose contents the kernel replaces. */
export const output = bufferParam('output');
/** A buffer that the kernel updates. */
export const inout = bufferParam('inout');

/** A buffer that a launch may leave out. The body then sees `undefined`, at compile time. */
export function optional<T extends DataType, Access extends BufferAccess>(
  param: BufferParam<T, Access, false>,
): BufferParam<T, Access, true> {
  return { ...param, optional: true };
}

/** A buffer, or a shared or local array, inside a kernel. */
export interface KernelArray<T> {
  [index: number]: T;
  readonly length: number;
}

/** An `input` buffer as a body sees it. */
export interface ReadonlyKernelArray<T> {
  readonly [index: number]: Readonly<T>;
  readonly length: number;
}

type BodyValue<P> =
  P extends BufferParam<infer T, infer Access, infer Optional>
    ?
        | (Access extends 'input' ? ReadonlyKernelArray<ValueOf<T>> : KernelArray<ValueOf<T>>)
        | (Optional extends true ? undefined : never)
    : ValueOf<P>;

/** The first argument of a kernel's body. */
export type BodyParams<P extends Params> = { readonly [K in keyof P]: BodyValue<P[K]> };

/**
 * The first argument word of each parameter, and the total. A buffer takes one word, its length, present or not. Each
 * scalar of a value takes one word (narrow integers widened to i32, f16 to f32), or two if it has 64 bits, low first.
 */
export function layOutArguments(params: Params): { firstWord: Map<string, number>; words: number } {
  const firstWord = new Map<string, number>();
  let words: number = LaunchHeader.words;
  for (const [name, param] of Object.entries(params)) {
    firstWord.set(name, words);
    words += param.kind === 'buffer' ? 1 : leavesOf(param).reduce((n, leaf) => n + Math.ceil(leaf.type.size / 4), 0);
  }
  return { firstWord, words };
}
