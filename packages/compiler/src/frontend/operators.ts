/** JavaScript's unary and binary operators on terms. */

import type { OpName } from '../ir/ops.ts';
import { bitWidth, constant, isSigned } from '../ir/scalars.ts';
import type { Value } from '../ir/types.ts';
import { compare, equal, fromCondition, negate } from './comparisons.ts';
import { toCondition, toInt32 } from './conversions.ts';
import {
  fits,
  isBig,
  isFractional,
  materialize,
  meetIntegers,
  naturalType,
  onFloats,
  settleNumber,
  toNumeric,
  toValue,
  wholeness,
} from './numbers.ts';
import type { Reading } from './reading.ts';
import type { Scalar } from './terms.ts';
import { isBoolean, isData, known, type Numeric, type Primitive, scalar, type Term, Whole } from './terms.ts';
import { isUnsetNow } from './unset.ts';

// On constants an operator is JavaScript's own, whatever the operands' types.
const ON_CONSTANTS: Readonly<Record<string, (a: number, b: number) => Primitive>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  // biome-ignore lint/suspicious/noDoubleEquals: this is the operator being modelled
  '==': (a, b) => a == b,
  // biome-ignore lint/suspicious/noDoubleEquals: this is the operator being modelled
  '!=': (a, b) => a != b,
};

const ARITHMETIC = { '+': 'add', '-': 'sub', '*': 'mul' } as const;
const BITWISE = { '&': 'and', '|': 'or', '^': 'xor' } as const;

/** Mixed arithmetic may go on wrapping until something converts it. */
const wrapping = (cx: Reading, term: Term): Numeric =>
  term.kind === 'mixed' ? scalar(term.value) : toNumeric(cx, term);

const computedWholeness = (terms: Numeric[]) => Math.min(Whole.computed, ...terms.map(wholeness));

const isFromU32 = (term: Term): term is Scalar => term.kind === 'scalar' && term.fromU32 === true;

/** `BigInt(u)` as an operand of a product or shift that only a u64 is sure to hold. */
const asU64 = (cx: Reading, term: Term): Term =>
  isFromU32(term) ? scalar(cx.builder.convert(term.value, 'u64')) : term;

function arithmetic(cx: Reading, op: 'add' | 'sub' | 'mul', left: Term, right: Term): Term {
  const isLarge = (term: Term) => isFromU32(term) || (term.kind === 'known' && Number(term.value) > 2 ** 31);
  const needsU64 = op === 'mul' && isLarge(left) && isLarge(right);
  const [a, b] = [left, right].map((term) => wrapping(cx, needsU64 ? asU64(cx, term) : term)) as [Numeric, Numeric];
  const inherited = [left, right].find((term) => term.kind === 'mixed')?.refusal;
  if (isFractional(a) || isFractional(b)) {
    if (inherited) cx.defer(inherited);
    return onFloats(cx, [a, b], (values) => cx.builder.op(op, ...values), computedWholeness([a, b]));
  }
  const { type, misfit } = meetIntegers(cx, [a, b]);
  const value = cx.builder.op(op, toValue(cx, a, type), toValue(cx, b, type));
  // Adding -1 to a u32 is subtracting 1.
  const isOffset =
    op !== 'mul' && [a, b].some((term) => term.kind === 'known' && term.value < 0 && fits(term.value, 'i32'));
  const refusal = inherited ?? (isOffset ? undefined : misfit);
  return refusal ? { kind: 'mixed', value, refusal } : scalar(value);
}

/** An integer operation on true values: operands that do not fit one 32-bit type meet in i64. */
export function onIntegers(cx: Reading, op: OpName, terms: Numeric[]): Term {
  const { type, misfit } = meetIntegers(cx, terms);
  if (misfit && bitWidth(type) === 64) cx.defer(misfit);
  const inWide = misfit && bitWidth(type) === 32;
  const value = terms.map((term) => toValue(cx, term, inWide ? 'i64' : type)).reduce((a, b) => cx.builder.op(op, a, b));
  return inWide ? { kind: 'mixed', value: cx.builder.convert(value, type), refusal: misfit } : scalar(value);
}

function divide(cx: Reading, a: Numeric, b: Numeric, [left, right]: readonly [string, string]): Term {
  if (isFractional(a) || isFractional(b)) return onFloats(cx, [a, b], (values) => cx.builder.op('div', ...values));
  if (isBig(a) || isBig(b)) return onIntegers(cx, 'div', [a, b]);
  const fix = `For a fraction write gpu.f32(${left}) / ${right}; for a quotient write Math.floor(${left} / ${right}).`;
  return { kind: 'quotient', dividend: a, divisor: b, refusal: cx.refuse('divides two integers', fix) };
}

function multiplyOut(cx: Reading, base: Value, exponent: bigint): Value {
  if (exponent === 0n) return constant(base.type, 1);
  if (exponent === 1n) return base;
  const even = multiplyOut(cx, cx.builder.op('mul', base, base), exponent >> 1n);
  return exponent & 1n ? cx.builder.op('mul', even, base) : even;
}

/** Up to this power, repeated multiplication stays within the bound of `pow`. */
const MULTIPLIED_POWERS = [0, 1, 2, 3, 4];

export function floatPower(cx: Reading, base: Numeric, exponent: Numeric): Numeric {
  if (exponent.kind === 'known' && MULTIPLIED_POWERS.includes(exponent.value as number)) {
    return onFloats(cx, [base], ([x]) => multiplyOut(cx, x!, BigInt(exponent.value)));
  }
  return onFloats(cx, [base, exponent], (values) => cx.builder.op('pow', ...values));
}

function power(cx: Reading, base: Numeric, exponent: Numeric): Term {
  if (isFractional(base) || isFractional(exponent)) return floatPower(cx, base, exponent);
  const fixed = exponent.kind === 'known' ? exponent : exponent.kind === 'scalar' ? exponent.value : undefined;
  if (fixed && fixed.kind !== 'register' && Number(fixed.value) >= 0) {
    return scalar(multiplyOut(cx, materialize(cx, base), BigInt(fixed.value)));
  }
  const fix =
    'Use a constant exponent of 0 or more, 1 << n for a power of two, or gpu.f32(x) ** n for a float. ' +
    'Minifiers turn Math.pow into `**`.';
  cx.defer(cx.refuse('raises an integer to a power that is negative or known only at run time', fix));
  return floatPower(cx, base, exponent);
}

const isBigOperand = (cx: Reading, term: Term) => term.kind !== 'quotient' && isBig(wrapping(cx, term));
const bits = (value: Value): Term => ({ kind: 'scalar', value, origin: 'bits' });

function bitwise(cx: Reading, op: 'and' | 'or' | 'xor', left: Term, right: Term): Term {
  if (!isBigOperand(cx, left) && !isBigOperand(cx, right)) {
    return bits(cx.builder.op(op, toInt32(cx, left), toInt32(cx, right)));
  }
  const [a, b] = [wrapping(cx, left), wrapping(cx, right)];
  const met = meetIntegers(cx, [a, b]);
  // With a u64 or a mask that only u64 holds, `&` gives a u64 whatever the other side's sign.
  const type = met.misfit ? 'u64' : met.type;
  const value = cx.builder.op(op, toValue(cx, a, type), toValue(cx, b, type));
  const refusal =
    op === 'and' ? undefined : ([left, right].find((term) => term.kind === 'mixed')?.refusal ?? met.misfit);
  return refusal ? { kind: 'mixed', value, refusal } : bits(value);
}

function shift(cx: Reading, operator: string, left: Term, right: Term): Term {
  const op = operator === '<<' ? 'shl' : 'shr';
  const { builder } = cx;
  if (!isBigOperand(cx, left)) {
    const value = builder.convert(toInt32(cx, left), operator === '>>>' ? 'u32' : 'i32');
    return bits(builder.op(op, value, builder.convert(toInt32(cx, right), 'u32')));
  }
  if (operator === '>>>') throw cx.refuse('uses >>> on a 64-bit integer', 'Write gpu.u64(x) >> n.');
  const count = isBigOperand(cx, right)
    ? toValue(cx, wrapping(cx, right), 'u32')
    : builder.convert(toInt32(cx, right), 'u32');
  const needsU64 = op === 'shl' && !(count.kind === 'constant' && Number(count.value) < 32);
  return bits(builder.op(op, materialize(cx, needsU64 ? asU64(cx, left) : left), count));
}

function foldConstants(cx: Reading, operator: string, a: Primitive, b: Primitive): Term {
  const isBigPower = typeof b === 'bigint' && (operator === '**' || operator === '<<') && b > 4096n;
  if (isBigPower) throw cx.refuse('is far too large', 'Constants must fit 64 bits.');
  // As at run time, untyped whole numbers meet 64-bit integers.
  const promotes = (typeof a === 'bigint' || typeof b === 'bigint') && !operator.includes('=');
  const [x, y] = [a, b].map((value) => (promotes && Number.isInteger(value) ? BigInt(value as number) : value));
  try {
    return known(ON_CONSTANTS[operator]!(x as number, y as number));
  } catch (error) {
    throw cx.refuse(`throws "${error}"`, 'Change its operands.');
  }
}

/** `operands` is the source of both sides, for the fix that a refusal offers. */
export function binary(
  cx: Reading,
  operator: string,
  left: Term,
  right: Term,
  operands?: () => [string, string],
): Term {
  if (!Object.hasOwn(ON_CONSTANTS, operator)) {
    throw cx.refuse(
      `uses \`${operator}\`, which kernels do not support`,
      'Compute it on the host and list it in `uses`.',
    );
  }
  if (left.kind === 'known' && right.kind === 'known') return foldConstants(cx, operator, left.value, right.value);
  const numbers = () => [toNumeric(cx, left), toNumeric(cx, right)] as [Numeric, Numeric];
  switch (operator) {
    case '+':
    case '-':
    case '*':
      return arithmetic(cx, ARITHMETIC[operator], left, right);
    case '/':
      return divide(cx, ...numbers(), operands?.() ?? ['a', 'b']);
    case '%': {
      const terms = numbers();
      if (!terms.some(isFractional)) return onIntegers(cx, 'rem', terms);
      return onFloats(cx, terms, (values) => cx.builder.op('fmod', ...values), computedWholeness(terms));
    }
    case '**':
      return power(cx, ...numbers());
    case '&':
    case '|':
    case '^':
      return bitwise(cx, BITWISE[operator], left, right);
    case '<<':
    case '>>':
    case '>>>':
      return shift(cx, operator, left, right);
    case '<':
    case '<=':
      return fromCondition(compare(cx, operator === '<' ? 'lt' : 'le', ...numbers()));
    case '>':
    case '>=':
      return binary(cx, operator.replace('>', '<'), right, left);
    default: {
      const same = equal(cx, settleNumber(cx, left), settleNumber(cx, right), operator.length === 3);
      return fromCondition(operator[0] === '!' ? negate(cx, same) : same);
    }
  }
}

export function typeOf(cx: Reading, term: Term): string {
  if (!isUnsetNow(cx, term) && term.kind !== 'known') {
    if (isBoolean(term)) return 'boolean';
    if (isData(term)) return isBig(wrapping(cx, term)) ? 'bigint' : 'number';
    if (term.kind === 'text') return 'string';
    return term.kind === 'closure' || (term.kind === 'intrinsic' && term.call) ? 'function' : 'object';
  }
  return typeof (term as { value: unknown }).value;
}

function negative(cx: Reading, operand: Term): Term {
  const number = wrapping(cx, operand);
  if (number.kind === 'known') return known(-number.value);
  if (isFractional(number)) return onFloats(cx, [number], ([x]) => cx.builder.op('neg', x!), wholeness(number));
  const value = cx.builder.op('neg', materialize(cx, number));
  if (operand.kind === 'mixed') return { kind: 'mixed', value, refusal: operand.refusal };
  if (isSigned(naturalType(number))) return scalar(value);
  const fix = `Convert it to a signed or float type first, or wrap the result with gpu.${value.type}(…).`;
  return { kind: 'mixed', value, refusal: cx.refuse(`negates a ${value.type}`, fix) };
}

export function unary(cx: Reading, operator: string, operand: Term): Term {
  switch (operator) {
    case '!':
      return fromCondition(negate(cx, toCondition(cx, operand)));
    case '+':
      return toNumeric(cx, operand);
    case '-':
      return negative(cx, operand);
    case '~':
      if (operand.kind === 'known') return known(~(operand.value as number));
      return bits(cx.builder.op('not', isBigOperand(cx, operand) ? materialize(cx, operand) : toInt32(cx, operand)));
    case 'typeof':
      return known(typeOf(cx, settleNumber(cx, operand)));
    default:
      throw cx.refuse(`uses \`${operator}\`, which kernels do not support`, 'Objects keep their shape in a kernel.');
  }
}
