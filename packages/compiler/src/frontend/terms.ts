/** What an expression evaluates to while a kernel is read: a mix of compile-time knowledge and run-time values. */
import type { Function as FunctionNode } from 'acorn';
import type { Memory, Message, Value } from '../ir/types.ts';
import type { DataType } from '../language/data-types.ts';
import type { ParsedFunction } from './parse.ts';
import type { Refusal } from './refusal.ts';

export type Primitive = number | bigint | boolean | string | undefined | null;

/** A compile-time constant. A number has no type until it meets one. */
export interface Known {
  readonly kind: 'known';
  readonly value: Primitive;
}

/** Whether a float is sure to be a whole number, and so may be an index. Arithmetic on whole floats may have rounded. */
export const Whole = { no: 0, computed: 1, rounded: 2 } as const;

/** What may come from a variable that holds `undefined` or `null` on some paths. Its numbers are then 0. */
interface MaybeUnset {
  /** An i32: one of `Unset`. */
  readonly unset?: Value;
}

export const Unset = { no: 0, undefined: 1, null: 2 } as const;

export interface Scalar extends MaybeUnset {
  readonly kind: 'scalar';
  readonly value: Value;
  readonly whole?: number;
  /** An integer that is a choice among `constants` (none negative) or `signedConstants`, or a pattern of `bits`. */
  readonly origin?: 'constants' | 'signedConstants' | 'bits';
  /** For an f32 chosen among integers, constants and f32: the choice made in f64, which rounds none of them. */
  readonly exact?: Value;
  /** An i64 that is `BigInt` of a u32. */
  readonly fromU32?: boolean;
}

/** A float that takes its consumer's type. Both versions are emitted, and the unused one is dropped afterwards. */
interface Flexible extends MaybeUnset {
  readonly kind: 'flexible';
  readonly f32: Value;
  readonly f64: Value;
  readonly whole?: number;
}

/** `a / b` on 32-bit integers: only a rounding may consume it. */
interface Quotient {
  readonly kind: 'quotient';
  readonly dividend: Numeric;
  readonly divisor: Numeric;
  readonly refusal: Refusal;
}

/** Arithmetic across signedness, right only modulo its width: only a wrap to an integer type may consume it. */
export interface Mixed {
  readonly kind: 'mixed';
  readonly value: Value;
  readonly exact?: Value;
  readonly refusal: Refusal;
}

/** Somewhere that a term is kept: a variable, a field, or an element of an array. */
export interface Place {
  read(): Term;
  write(term: Term): void;
}

/** An object or array literal, a vector or a struct. Its shape is fixed at compile time. */
export interface Aggregate extends MaybeUnset {
  readonly kind: 'aggregate';
  readonly isArray: boolean;
  readonly fields: ReadonlyMap<string, Place & { readonly changes: boolean }>;
  /** Where it was made, in reading order and in run-time loops. */
  readonly birth: number;
  readonly loopDepth: number;
  /** Why its fields may not change, if so. */
  frozen?: Frozen;
}

export type Frozen = 'loaded' | 'captured' | 'copied';

export interface MemoryArray {
  readonly kind: 'array';
  readonly memory: Memory;
  readonly type: DataType;
}

/** An element of a memory array, or a field of one, not yet loaded. */
export interface Element {
  readonly kind: 'element';
  readonly array: MemoryArray;
  readonly index: Value;
  /** The index was written as a u32. */
  readonly unsigned?: boolean;
  readonly type: DataType;
  readonly offset: number;
}

export interface Scope {
  readonly names: Map<string, Place>;
  readonly parent?: Scope;
  readonly unit: ParsedFunction;
  /** Part of the language itself: errors point at the user's call instead. */
  readonly builtIn?: boolean;
}

export interface Closure {
  readonly kind: 'closure';
  readonly node: FunctionNode;
  readonly scope: Scope;
  /** Where it was made, in reading order, if that was inside the kernel. */
  readonly birth?: number;
}

/** Something the language provides: `gpu`, `Math`, their functions, and the types. */
export interface Intrinsic {
  readonly kind: 'intrinsic';
  readonly name: string;
  readonly type?: DataType;
  readonly member?: (name: string) => Term | undefined;
  readonly call?: (args: Term[]) => Term;
  /** Takes quotients and mixed arithmetic as they are. */
  readonly rounds?: boolean;
}

/** A template literal with run-time values in it, for `gpu.log` and `gpu.assert`. */
interface Text extends Message {
  readonly kind: 'text';
}

/** A value with no meaning on a GPU, which is fine as long as nothing uses it. */
interface Unusable {
  readonly kind: 'unusable';
  readonly refusal: Refusal;
}

export type Numeric = (Known & { readonly value: number | bigint }) | Scalar | Flexible;
export type Term =
  | Known
  | Scalar
  | Flexible
  | Quotient
  | Mixed
  | Aggregate
  | MemoryArray
  | Element
  | Closure
  | Intrinsic
  | Text
  | Unusable;

export const known = <T extends Primitive>(value: T): Known & { value: T } => ({ kind: 'known', value });
export const scalar = (value: Value): Scalar => ({ kind: 'scalar', value });
export const UNDEFINED = known(undefined);

export const isNullish = (term: Term): boolean => term.kind === 'known' && term.value == null;

export const isBoolean = (term: Term): boolean =>
  term.kind === 'known' ? typeof term.value === 'boolean' : term.kind === 'scalar' && term.value.type === 'bool';

/** Whether a run-time variable can hold it. */
export function isData(term: Term): boolean {
  if (term.kind === 'known') return term.value != null && typeof term.value !== 'string';
  return term.kind === 'scalar' || term.kind === 'flexible' || term.kind === 'mixed';
}

export const itemsOf = (aggregate: Aggregate): Term[] => [...aggregate.fields.values()].map((field) => field.read());

export function sameShape(a: Aggregate, b: Term): b is Aggregate {
  if (b.kind !== 'aggregate' || a.isArray !== b.isArray || a.fields.size !== b.fields.size) return false;
  return [...a.fields.keys()].every((key) => b.fields.has(key));
}

/** Whether two terms are certainly one value. */
export function identical(a: Term, b: Term): boolean {
  if (a.kind === 'known' && b.kind === 'known') return Object.is(a.value, b.value);
  if (a.kind === 'array' && b.kind === 'array') return a.memory === b.memory;
  return a === b || (a.kind === 'intrinsic' && b.kind === 'intrinsic' && !!a.type && a.type.name === b.type?.name);
}

/** For messages: "an f32", "a function". */
export function describe(term: Term): string {
  switch (term.kind) {
    case 'known':
      if (typeof term.value === 'string') return 'a string';
      return typeof term.value === 'bigint' ? `${term.value}n` : String(term.value);
    case 'scalar':
    case 'mixed':
      return term.value.type === 'bool' ? 'a boolean' : `${term.value.type[0] === 'u' ? 'a' : 'an'} ${term.value.type}`;
    case 'flexible':
    case 'quotient':
      return 'a float';
    case 'aggregate':
      return term.isArray ? `an array of ${term.fields.size}` : `an object { ${[...term.fields.keys()].join(', ')} }`;
    case 'array':
      return `the array "${term.memory.name}"`;
    case 'closure':
      return 'a function';
    case 'intrinsic':
      return `\`${term.name}\``;
    case 'text':
      return 'a string';
    default:
      return 'a value';
  }
}
