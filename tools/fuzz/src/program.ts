/**
 * The fuzzer's own syntax tree. Every node keeps its operands in `args` and its nested blocks in `bodies`, so the
 * shrinker need not know the kinds. Names and labels are unique within a program.
 */
import type { Real } from './evaluate/reals.ts';

export type IntegerType = 'i32' | 'u32' | 'i64' | 'u64';
export type FloatType = 'f32' | 'f64';
export type Type = 'bool' | IntegerType | FloatType;
export type NarrowType = 'i8' | 'u8' | 'i16' | 'u16';
export type StoredType = IntegerType | FloatType | NarrowType | 'f16';
export type Triple = readonly [number, number, number];

/** Integers of every width are bigints. */
export type Literal = boolean | bigint | number;
export type Value = boolean | bigint | Real;

export const isFloat = (type: Type | StoredType): type is FloatType | 'f16' => type[0] === 'f';
export const widthOf = (type: Type | StoredType): number => Number(type.slice(1));
export const loadedAs = (type: StoredType): Type =>
  widthOf(type) >= 32 ? (type as Type) : isFloat(type) ? 'f32' : 'i32';
export const volume = ([x, y, z]: Triple): number => x * y * z;

/** The type of an array's elements. Vectors and structs have a `definition`, as source. */
export interface Element {
  readonly name: string;
  readonly definition?: string;
  readonly leaves: readonly { readonly path: readonly string[]; readonly type: StoredType }[];
}

export interface KernelArray {
  readonly name: string;
  readonly space: 'input' | 'inout' | 'table' | 'shared' | 'local';
  readonly element: Element;
  readonly length: number;
  /** The leaves of every element in the allocation that a buffer or table lies in. Aliased buffers share this. */
  readonly allocation?: readonly Literal[];
  /** The element of the allocation at which the array starts. */
  readonly start: number;
}

/** What the kernels of one family have in common, which lets them share a compilation. */
export interface Setup {
  readonly groupSize: Triple;
  /** With `wholeGroups`, a multiple of the group size. */
  readonly threads: Triple;
  readonly wholeGroups: boolean;
  readonly checked: boolean;
  /** Whether the IR is rewritten into the operations that only other front ends emit. */
  readonly respelled: boolean;
  /** Keeps the host from proving only some of a fused kernel's launches in range, which would compile it twice. */
  readonly hidesWhich: boolean;
  readonly arrays: readonly KernelArray[];
  readonly scalars: readonly { readonly name: string; readonly type: StoredType; readonly value: Literal }[];
}

/** What the evaluator is told about a device. */
export interface Machine {
  readonly ieeeF32: boolean;
  readonly subgroupSize: number;
}

export interface Operation {
  /** Source in which `$0`, `$1` and so on stand for the operands. */
  readonly template: string;
  readonly params: readonly Type[];
  readonly result: Type;
  /** Gives undefined if the floats among the operands are too uncertain to decide the result. */
  run(args: readonly never[], machine: Machine): Value | undefined;
  readonly weight: number;
  /** The library routine that it needs. These are slow to compile, so a family has one use of one. */
  readonly routine?: string;
}

export interface Collective {
  readonly template: string;
  readonly params: readonly Type[];
  readonly result: Type;
  readonly span: 'group' | 'subgroup';
  /** One thread's result, from the operands of every thread in its span. */
  run(lanes: readonly (readonly never[])[], lane: number): Value;
}

export type Reduction = 'Add' | 'Sub' | 'Min' | 'Max' | 'And' | 'Or' | 'Xor';
export type AtomicName = Reduction | 'Exchange' | 'CompareExchange' | 'Load' | 'Store';

interface Node {
  readonly args: Expression[];
  /** An access whose effect nothing uses is dropped with its bounds check. This one is given a use. */
  isKept?: boolean;
}

export type Expression = Node & { readonly type: Type } & (
    | { readonly kind: 'literal'; readonly value: Literal; readonly untyped?: boolean }
    | { readonly kind: 'name' | 'assign' | 'increment' | 'call'; readonly name: string }
    | { readonly kind: 'operation'; readonly operation: Operation }
    | { readonly kind: '?:' | '&&' | '||' }
    | { readonly kind: 'load'; readonly array: KernelArray; readonly leaf: number }
    | { readonly kind: 'atomic'; readonly array: KernelArray; readonly name: AtomicName; readonly isReduction: boolean }
  );

/** One leaf of an element, all its leaves, or four scalar elements. */
export type Part = number | 'element' | 'four';

export type Statement = Node & { readonly bodies: Statement[][] } & (
    | { readonly kind: 'const' | 'let'; readonly name: string }
    | { readonly kind: 'effect' | 'if' | 'return' | 'barrier' | 'assert' }
    | { readonly kind: 'store'; readonly array: KernelArray; readonly part: Part; readonly compound?: Operation }
    | { readonly kind: 'unpack'; readonly array: KernelArray; readonly part: Part; readonly names: readonly string[] }
    | { readonly kind: 'local'; readonly array: KernelArray }
    /** `args` are the counter's first value, the test and the update. `while` and `do` update before their body. */
    | { readonly kind: 'for' | 'while' | 'do'; readonly label: string; readonly name: string }
    | { readonly kind: 'each'; readonly label: string; readonly name: string }
    | { readonly kind: 'switch'; readonly label: string; readonly cases: readonly (bigint | 'default')[] }
    | { readonly kind: 'block' | 'break' | 'continue'; readonly label: string }
    /** `args` is the value of its last `return`. */
    | { readonly kind: 'function'; readonly name: string; readonly params: readonly string[] }
    | { readonly kind: 'collective'; readonly name: string; readonly collective: Collective }
    | { readonly kind: 'log'; readonly tag: string }
  );

export interface Program {
  readonly setup: Setup;
  readonly body: Statement[];
  /** The value of the parameter `which`, by which a fused kernel picks one of its parts. */
  readonly which: number;
}

type Fields<Kind> = Kind extends unknown ? Omit<Kind, 'args' | 'bodies'> : never;

export const statement = (fields: Fields<Statement>, args: Expression[] = [], ...bodies: Statement[][]): Statement => ({
  ...fields,
  args,
  bodies,
});

export const literal = (type: Type, value: Literal): Expression => ({ kind: 'literal', type, value, args: [] });
export const named = (type: Type, name: string): Expression => ({ kind: 'name', type, name, args: [] });
export const int = (value: number): Expression => literal('i32', BigInt(value));
