import type { OpName } from '../ir/ops.ts';
import type {
  Argument,
  Atomic,
  Ballot,
  Barrier,
  Builtin,
  CommitCopies,
  Constant,
  Copy,
  Load,
  MatrixLoad,
  Mma,
  Shuffle,
  Store,
  TileProduct,
  Value,
  ValueType,
  WaitCopies,
} from '../ir/types.ts';

/** Operands arrive as names or literals, so a template needs no parentheses around them. */
export type OpTemplate = (operands: readonly string[], types: { operand: ValueType; result: ValueType }) => string;

/** The most specific key wins: `add.i32`, then `add.signed` or `add.float`, then `add`. */
export type OpTable = { readonly [Key in OpName | `${OpName}.${ValueType | 'signed' | 'float'}`]?: OpTemplate };

export type Field = readonly [name: string, type: string];
/** Gives a value's text in the target language. */
export type Spell = (value: Value) => string;

/** The statements that every language spells its own way. None has a guard by the time it is printed. */
export type Primitive = Builtin | Argument | Load | Store | Atomic | Barrier | Shuffle | Ballot;
/** Those that only some devices have. */
export type OptionalPrimitive = Mma | MatrixLoad | Copy | CommitCopies | WaitCopies | TileProduct;

type Primitives<S extends Primitive | OptionalPrimitive> = {
  readonly [P in S as P['kind']]: (statement: P, spell: Spell) => string;
};

/** All that sets one C-like language apart from another. */
export interface Dialect {
  /** The name of a scalar type, or of a vector of 2 or 4 lanes. */
  type(type: ValueType, lanes?: number): string;
  /** Safe as the operand of any operator. */
  literal(value: Constant): string;
  /** Adds to, and overrides, the operators and functions that C-like languages have in common. */
  readonly ops: OpTable;
  /** Each gives one expression: a scalar for one result, a vector for several, and anything for none. */
  readonly primitives: Primitives<Primitive> & Partial<Primitives<OptionalPrimitive>>;

  /** The left side of a definition. */
  constant(name: string, type: string): string;
  /** Declares a variable. */
  variable(name: string, type: string): string;
  /** The head of a function. */
  signature(name: string, params: readonly Field[], result: string): string;
  /** Declares a struct. */
  struct(name: string, fields: readonly Field[]): string;
  /** A value of a struct. */
  structValue(name: string, values: readonly string[]): string;
  /** The first and last line of a construct that `break` leaves. */
  readonly block: readonly [open: string, close: string];
  /** The text before and after a loop's body. */
  loop(label: number, spell: Spell): readonly [open: string, close: string];
}

const infix =
  (operator: string): OpTemplate =>
  ([a, b]) =>
    `${a} ${operator} ${b}`;

/** Prints an operation as a call of the named function. */
export const callTemplate =
  (name: string): OpTemplate =>
  (operands) =>
    `${name}(${operands.join(', ')})`;

export const COMMON_OPS: OpTable = {
  add: infix('+'),
  sub: infix('-'),
  mul: infix('*'),
  div: infix('/'),
  rem: infix('%'),
  neg: ([a]) => `-${a}`,
  min: callTemplate('min'),
  max: callTemplate('max'),
  and: infix('&'),
  or: infix('|'),
  xor: infix('^'),
  'xor.bool': infix('!='),
  not: ([a]) => `~${a}`,
  'not.bool': ([a]) => `!${a}`,
  shl: infix('<<'),
  shr: infix('>>'),
  eq: infix('=='),
  ne: infix('!='),
  lt: infix('<'),
  le: infix('<='),
  floor: callTemplate('floor'),
  ceil: callTemplate('ceil'),
  trunc: callTemplate('trunc'),
  sqrt: callTemplate('sqrt'),
  fma: callTemplate('fma'),
  fastSin: callTemplate('sin'),
  fastCos: callTemplate('cos'),
  fastExp2: callTemplate('exp2'),
  fastLog2: callTemplate('log2'),
  fastSqrt: callTemplate('sqrt'),
  fastDiv: infix('/'),
};

/** A finite float as digits that read back as the same value, with no suffix. */
export function floatDigits(value: number, type: ValueType): string {
  let shortest = value;
  // Half a unit of the ninth digit is far inside an f32's rounding interval, so a parser may round once or twice.
  if (type === 'f32') shortest = Number(value.toPrecision(Math.fround(Number(value.toPrecision(6))) === value ? 6 : 9));
  const digits = Object.is(value, -0) ? '-0' : String(shortest);
  return /[.e]/.test(digits) ? digits : `${digits}.0`;
}

/** Wraps a negative literal, which would otherwise merge with a minus sign before it. */
export const asOperand = (literal: string): string => (literal.startsWith('-') ? `(${literal})` : literal);
