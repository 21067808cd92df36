/** What lifting one kernel works with. */
import type { Dim3, Span, Value } from '@lockstep-gpu/compiler';
import type { AddressSpace } from '../../shared/address-space.ts';
import type { TracingBuilder } from '../../shared/builder.ts';
import type { Pointer } from '../../shared/pointers.ts';
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { LIMITS } from '../limits.ts';
import type { Evaluator } from '../syntax/cursor.ts';
import type { Definition, Expression, Statement, Variable } from '../syntax/tree.ts';
import { type Type, VOID } from '../types.ts';

export type Part = Value | Pointer;

/** A value of C. */
export interface Operand {
  readonly type: Type;
  /** One for each of the type's leaves. */
  readonly parts: readonly Part[];
  /** It comes straight from a `*`, which may be fused with a sum. */
  readonly isProduct?: boolean;
}

export const NOTHING: Operand = { type: VOID, parts: [] };
export const single = (type: Type, part: Part): Operand => ({ type, parts: [part] });
export const valuesOf = ({ parts }: Operand) => parts as readonly Value[];

/** Holds one leaf of an object that nothing points into. Without `set` it belongs to a temporary. */
export interface Cell {
  get(): Part;
  set?(part: Part): void;
}

export interface MemoryPlace {
  readonly type: Type;
  readonly pointer: Pointer;
  /** Inside a packed struct: all that its address is a multiple of. */
  readonly align?: number | undefined;
}

/** An object of C. */
export type Place = MemoryPlace | { readonly type: Type; readonly cells: readonly Cell[] };

/** A function whose body is being inlined. */
export interface Frame {
  readonly definition: Definition;
  /** Emits a `return`. */
  leave(value: Operand): void;
  breakLabel?: number | undefined;
  continueLabel?: number | undefined;
}

/** The steps that the lifter's files need from one another. */
export interface Walker {
  readonly evaluator: Evaluator;
  value(cx: Context, expression: Expression): Operand;
  run(cx: Context, statement: Statement): void;
  inline(cx: Context, definition: Definition, args: readonly Operand[]): Operand;
}

export class Context {
  readonly b: TracingBuilder;
  readonly space: AddressSpace;
  readonly checked: boolean;
  /** Undefined while only an expression's type, or its value at compile time, is wanted. */
  readonly groupSize: Dim3 | undefined;
  readonly places = new Map<Variable, Place>();
  /** C has no recursion here, so every inlined copy of a function can use the same memory for a variable. */
  readonly memories = new Map<Variable, Pointer>();
  /** The i32 registers that are known not to be negative. */
  readonly counts = new Set<Value>();
  readonly frames: Frame[] = [];
  readonly walker: Walker;
  /** Positions inside a built-in's definition mean nothing to the user, so that of the call stays. */
  isInLibrary = false;
  #operations = 0;
  readonly #depths = { expressionDepth: 0, nesting: 0 };

  constructor(walker: Walker, builder: TracingBuilder, space: AddressSpace, checked: boolean, groupSize?: Dim3) {
    this.walker = walker;
    this.b = builder;
    this.space = space;
    this.checked = checked;
    this.groupSize = groupSize;
  }

  value(expression: Expression): Operand {
    return this.walker.value(this, expression);
  }

  refuse(cause: string, fix?: string): Refusal {
    return new Refusal(cause, this.b.at, fix);
  }

  spend(operations: number): void {
    this.#operations += operations;
    if (this.#operations <= LIMITS.operations) return;
    throw pastLimit('with its helpers inlined, the number of operations in the kernel', LIMITS.operations, this.b.at);
  }

  /** Lifts a node of the tree, at its position. */
  located<T>(at: Span, lift: () => T): T {
    const outer = this.b.at;
    if (!this.isInLibrary) this.b.at = at;
    this.spend(1);
    const result = this.#deeper('expressionDepth', lift);
    this.b.at = outer;
    return result;
  }

  /** For a helper's body, and for what adds a level of blocks to the IR. */
  nested<T>(lift: () => T): T {
    return this.#deeper('nesting', lift);
  }

  #deeper<T>(kind: 'expressionDepth' | 'nesting', lift: () => T): T {
    if (++this.#depths[kind] > LIMITS[kind])
      throw pastLimit('with helpers inlined, the nesting here', LIMITS[kind], this.b.at);
    const result = lift();
    this.#depths[kind]--;
    return result;
  }
}
