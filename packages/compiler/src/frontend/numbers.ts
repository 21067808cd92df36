/** The typing rules of numbers: which type a number has, and which type operands meet in. */
import { bitWidth, constant, INTEGER_RANGE, isBigInteger, isFloat, isInteger, isSigned } from '../ir/scalars.ts';
import type { FloatType, IntegerType, Value, ValueType } from '../ir/types.ts';
import type { Reading } from './reading.ts';
import type { Refusal } from './refusal.ts';
import { describe, known, type Mixed, type Numeric, scalar, type Term, Whole } from './terms.ts';

export const unsignedOf = (type: ValueType): IntegerType => (bitWidth(type) === 64 ? 'u64' : 'u32');

const isWholeConstant = (value: number | bigint) =>
  typeof value === 'bigint' || (Number.isSafeInteger(value) && !Object.is(value, -0));

export const fits = (value: number | bigint, type: IntegerType): boolean =>
  value >= INTEGER_RANGE[type][0] && value <= INTEGER_RANGE[type][1];

/** The type that a number takes when nothing else decides. */
export function naturalType(term: Numeric): ValueType {
  if (term.kind === 'scalar') return term.value.type;
  if (term.kind === 'flexible') return 'f32';
  if (typeof term.value === 'bigint') return fits(term.value, 'i64') ? 'i64' : 'u64';
  if (!isWholeConstant(term.value)) return 'f32';
  return fits(term.value, 'i32') ? 'i32' : fits(term.value, 'u32') ? 'u32' : 'f32';
}

/** Whether the number has no type of its own yet. */
export const isUntyped = (term: Numeric): boolean =>
  term.kind !== 'scalar' || term.origin === 'constants' || term.origin === 'signedConstants';

export function wholeness(term: Numeric): number {
  if (term.kind === 'known') return Number.isInteger(Number(term.value)) ? Whole.rounded : Whole.no;
  return term.kind === 'scalar' && isInteger(term.value.type) ? Whole.computed : (term.whole ?? Whole.no);
}

/** The refusal for a term that is not what `wanted` says. */
export function unexpected(cx: Reading, term: Term, wanted: string, fix = `Give it ${wanted}.`): Refusal {
  return term.kind === 'unusable' ? term.refusal : cx.refuse(`needs ${wanted}, but got ${describe(term)}`, fix);
}

/** Refuses a quotient or mixed arithmetic that nothing rounded, and gives the likeliest meaning to read on with. */
export function settleNumber(cx: Reading, term: Term): Term {
  if (term.kind !== 'quotient' && term.kind !== 'mixed') return term;
  cx.defer(term.refusal);
  if (term.kind === 'mixed') return scalar(term.value);
  return onFloats(cx, [term.dividend, term.divisor], (values) => cx.builder.op('div', ...values));
}

/** Booleans count as 0 and 1, as minifiers expect. */
export function toNumeric(cx: Reading, unsettled: Term): Numeric {
  const term = settleNumber(cx, unsettled);
  if (term.kind === 'flexible') return term;
  if (term.kind === 'known' && typeof term.value === 'boolean') return known(Number(term.value));
  if (term.kind === 'known' && (typeof term.value === 'number' || typeof term.value === 'bigint'))
    return term as Numeric;
  if (term.kind === 'aggregate' && !term.isArray) {
    throw unexpected(
      cx,
      term,
      'a number',
      'Vectors use functions: gpu.add, gpu.sub, gpu.mul, gpu.div and gpu.dot. For one component, add `.x`.',
    );
  }
  if (term.kind !== 'scalar') throw unexpected(cx, term, 'a number');
  if (term.value.type !== 'bool') return term;
  const value = cx.builder.op('select', term.value, constant('i32', 1), constant('i32', 0));
  return { kind: 'scalar', value, origin: 'constants' };
}

/** The value as `type`, with no questions asked: integers wrap and floats round. */
export function toValue(cx: Reading, term: Numeric | Mixed, type: ValueType): Value {
  if (term.kind === 'known') return constant(type, term.value);
  if (term.kind === 'flexible') return term[type as FloatType];
  return type === 'f64' && term.exact ? term.exact : cx.builder.convert(term.value, type);
}

/** Any number or boolean as a value of its natural type. */
export function materialize(cx: Reading, term: Term): Value {
  if (term.kind === 'known' && typeof term.value === 'boolean') return constant('bool', term.value);
  if (term.kind === 'scalar') return term.value;
  const number = toNumeric(cx, term);
  return toValue(cx, number, naturalType(number));
}

export const isBig = (term: Numeric): boolean => isBigInteger(naturalType(term));

/** A fraction, or a float with or without a type. To integers -0 is 0, as in `i + -offset` with an offset of 0. */
export const isFractional = (term: Numeric): boolean =>
  term.kind === 'known' ? !isWholeConstant(term.value) && term.value !== 0 : isFloat(naturalType(term));

export const bigintWithNumber = (cx: Reading) =>
  cx.refuse('mixes a 64-bit integer with a number', 'Convert one side, with gpu.i64(x), gpu.u64(x) or gpu.f64(x).');

/**
 * The integer type in which whole numbers meet. `misfit` is set when some operand's value may lie outside it, so that
 * the result is right only modulo its width.
 */
export function meetIntegers(cx: Reading, terms: readonly Numeric[]): { type: IntegerType; misfit?: Refusal } {
  const big = terms.some(isBig);
  // Untyped whole numbers also meet 64-bit integers, so that generic code can write 0 and 1.
  if (big && terms.some((term) => isFractional(term) || !(isBig(term) || isUntyped(term)))) throw bigintWithNumber(cx);
  const [signed, unsigned] = big ? (['i64', 'u64'] as const) : (['i32', 'u32'] as const);
  const types = new Set<ValueType>();
  for (const term of terms) {
    if (term.kind !== 'scalar' || term.origin === 'constants') continue;
    types.add(isSigned(term.value.type) ? signed : unsigned);
  }
  if (types.size > 1) {
    const fix = `Convert one side with gpu.${signed}(x) or gpu.${unsigned}(x), or wrap the whole result in one of them.`;
    return { type: unsigned, misfit: cx.refuse(`mixes ${signed} and ${unsigned}`, fix) };
  }
  const constants = terms.flatMap((term) => (term.kind === 'known' ? [term.value] : []));
  const needsUnsigned = types.size === 0 && constants.some((value) => value > INTEGER_RANGE[signed][1]);
  const type = types.has(unsigned) || needsUnsigned ? unsigned : signed;
  const outlier = constants.find((value) => !fits(value, type));
  if (outlier === undefined) return { type };
  const fix = `Convert the other side to a type that holds it, or wrap the whole result with gpu.${type}(…).`;
  return { type, misfit: cx.refuse(`meets ${type} with ${outlier}, which does not fit it`, fix) };
}

/** The widest float type among the operands, if any has one. */
export function floatTypeOf(terms: readonly Numeric[]): FloatType | undefined {
  const has = (type: FloatType) => terms.some((term) => term.kind === 'scalar' && term.value.type === type);
  return has('f64') ? 'f64' : has('f32') ? 'f32' : undefined;
}

export function toFloats(cx: Reading, terms: readonly Numeric[], type: FloatType): Value[] {
  if (terms.some(isBig)) throw bigintWithNumber(cx);
  return terms.map((term) => toValue(cx, term, type));
}

/** A float operation in its operands' float type or, when they have none, in its consumer's. */
export function onFloats(
  cx: Reading,
  terms: readonly Numeric[],
  build: (values: Value[], type: FloatType) => Value,
  whole: number = Whole.no,
): Numeric {
  const inType = (type: FloatType) => build(toFloats(cx, terms, type), type);
  const type = floatTypeOf(terms);
  if (type) return { kind: 'scalar', value: inType(type), whole };
  return { kind: 'flexible', f32: inType('f32'), f64: inType('f64'), whole };
}

/** The exact quotient of two 32-bit integers, rounded. */
export function roundQuotient(cx: Reading, a: Numeric, b: Numeric, rounding: 'floor' | 'ceil' | 'trunc'): Term {
  const { builder } = cx;
  const met = meetIntegers(cx, [a, b]);
  const type = met.misfit ? 'i64' : met.type;
  const [x, y, zero] = [toValue(cx, a, type), toValue(cx, b, type), constant(type, 0)];
  const shift = b.kind === 'known' ? Math.log2(Number(b.value)) : Number.NaN;
  let value: Value;
  if (rounding === 'floor' && Number.isInteger(shift) && 2 ** shift === (b as { value: unknown }).value && shift >= 0) {
    value = builder.op('shr', x, constant('u32', shift));
  } else {
    value = builder.op('div', x, y);
    if (rounding === 'ceil' || (rounding === 'floor' && isSigned(type))) {
      const remainder = builder.op('rem', x, y);
      const [negative, positive] = [builder.op('lt', remainder, zero), builder.op('lt', zero, remainder)];
      const [ifPositive, ifNegative] = rounding === 'floor' ? [negative, positive] : [positive, negative];
      const inexact = builder.op('select', builder.op('lt', y, zero), ifNegative, ifPositive);
      value = builder.op(
        'select',
        inexact,
        builder.op(rounding === 'floor' ? 'sub' : 'add', value, constant(type, 1)),
        value,
      );
    }
  }
  return met.misfit ? { kind: 'mixed', value: builder.convert(value, met.type), refusal: met.misfit } : scalar(value);
}
