/** The syntax tree. The parser has resolved its names and the types that it spells; expressions are not yet typed. */
import type { Constant, Dim3, Span } from '@lockstep-gpu/compiler';
import type { Scalar, Type, Vector } from '../types.ts';

/** The parts of an object that are given a value, in order. The rest is zero. */
export type Initializer = readonly { readonly offset: number; readonly type: Type; readonly value: Expression }[];

export interface Variable {
  readonly kind: 'variable';
  readonly name: string;
  readonly at: Span;
  type: Type;
  /** At file scope, `static` or `__constant`. */
  readonly isStatic: boolean;
  initializer?: Initializer;
  /** Something other than its declaration gives it a value. */
  isAssigned?: boolean;
  /** Something may point into it. */
  isAddressed?: boolean;
}

export interface Definition {
  readonly name: string;
  readonly at: Span;
  readonly result: Type;
  params: readonly Variable[];
  isKernel: boolean;
  groupSize?: Dim3 | undefined;
  /** Absent while it is only declared. */
  body?: readonly Statement[];
  returns: number;
}

export type Expression = { readonly at: Span } & (
  | { readonly kind: 'literal'; readonly type: Scalar; readonly value: Constant }
  | { readonly kind: 'string'; readonly bytes: Uint8Array }
  | { readonly kind: 'variable'; readonly variable: Variable }
  | { readonly kind: 'unary'; readonly op: string; readonly operand: Expression }
  | { readonly kind: 'step'; readonly op: '+' | '-'; readonly isPrefix: boolean; readonly operand: Expression }
  /** `op` is empty for a plain assignment. `mayContract` follows `#pragma OPENCL FP_CONTRACT`. */
  | {
      readonly kind: 'binary' | 'assign';
      readonly op: string;
      readonly left: Expression;
      readonly right: Expression;
      readonly mayContract: boolean;
    }
  | { readonly kind: 'choice'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly kind: 'cast'; readonly type: Type; readonly operand: Expression }
  /** With `isPadded`, lanes that are left out are zero. */
  | {
      readonly kind: 'vector';
      readonly type: Vector;
      readonly items: readonly Expression[];
      readonly isPadded: boolean;
    }
  | { readonly kind: 'compound'; readonly variable: Variable }
  | { readonly kind: 'index'; readonly base: Expression; readonly index: Expression }
  | { readonly kind: 'member'; readonly base: Expression; readonly name: string }
  /** `overloads` is empty for a built-in. */
  | {
      readonly kind: 'call';
      readonly name: string;
      readonly overloads: readonly Definition[];
      readonly args: readonly Expression[];
    }
  | { readonly kind: 'statements'; readonly body: readonly Statement[] }
  | { readonly kind: 'unsupported'; readonly construct: string }
);

/** The statements from some `case` labels to the next. */
export interface Section {
  /** Undefined stands for `default`. */
  readonly labels: readonly (bigint | undefined)[];
  readonly body: Statement[];
}

export type Statement = { readonly at: Span } & (
  | { readonly kind: 'expression'; readonly value: Expression }
  | { readonly kind: 'declare'; readonly variable: Variable }
  | { readonly kind: 'block'; readonly body: readonly Statement[] }
  | { readonly kind: 'if'; readonly test: Expression; readonly yes: Statement; readonly no: Statement | undefined }
  | {
      readonly kind: 'loop';
      readonly test: Expression | undefined;
      readonly testsFirst: boolean;
      readonly step: Expression | undefined;
      readonly body: Statement;
    }
  | { readonly kind: 'switch'; readonly value: Expression; readonly sections: readonly Section[] }
  | { readonly kind: 'break' | 'continue' }
  | { readonly kind: 'return'; readonly value: Expression | undefined }
);

export type Node<Kind> = (Expression | Statement) & { readonly kind: Kind };
