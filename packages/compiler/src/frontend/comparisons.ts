/** `<`, `<=` and equality. */

import { bitWidth, constant, INTEGER_RANGE, isSigned } from '../ir/scalars.ts';
import type { IntegerType, Value } from '../ir/types.ts';
import { floatTypeOf, isFractional, materialize, toFloats, toNumeric, unsignedOf } from './numbers.ts';
import type { Reading } from './reading.ts';
import type { Numeric, Term } from './terms.ts';
import { identical, isBoolean, isData, isNullish, known, scalar, Unset } from './terms.ts';
import { asCondition, unsetOf } from './unset.ts';

export const fromCondition = (condition: Value | boolean): Term =>
  typeof condition === 'boolean' ? known(condition) : scalar(condition);

export const negate = (cx: Reading, condition: Value | boolean): Value | boolean =>
  typeof condition === 'boolean' ? !condition : cx.builder.op('not', condition);

type Comparison = 'eq' | 'lt' | 'le';

/** `value op bound`, or with `flipped` `bound op value`, for any constant, in range or not. */
function compareWithConstant(cx: Reading, op: Comparison, value: Value, bound: number | bigint, flipped: boolean) {
  const [min, max] = INTEGER_RANGE[value.type as IntegerType];
  if (Number.isNaN(bound)) return false;
  if (bound < min || bound > max) return op !== 'eq' && flipped === bound < min;
  if (op === 'lt' && !flipped && bound <= min) return false;
  if (op === 'eq' && !Number.isInteger(Number(bound))) return false;
  const whole = typeof bound === 'bigint' ? bound : (op === 'lt') === flipped ? Math.floor(bound) : Math.ceil(bound);
  const limit = constant(value.type, whole);
  return flipped ? cx.builder.op(op, limit, value) : cx.builder.op(op, value, limit);
}

/** Integers compare by their true values, whatever their types. */
function compareIntegers(cx: Reading, op: Comparison, a: Value, b: Value): Value {
  const { builder } = cx;
  if (bitWidth(a.type) < bitWidth(b.type)) return compareIntegers(cx, op, builder.convert(a, 'i64'), b);
  if (bitWidth(b.type) < bitWidth(a.type)) return compareIntegers(cx, op, a, builder.convert(b, 'i64'));
  if (a.type === b.type) return builder.op(op, a, b);
  const signed = isSigned(a.type) ? a : b;
  const negative = builder.op('lt', signed, constant(signed.type, 0));
  const unsigned = builder.op(op, builder.convert(a, unsignedOf(a.type)), builder.convert(b, unsignedOf(b.type)));
  if (op !== 'eq' && signed === a) return builder.op('or', negative, unsigned);
  return builder.op('and', builder.op('not', negative), unsigned);
}

export function compare(cx: Reading, op: Comparison, a: Numeric, b: Numeric): Value | boolean {
  const isInteger = (term: Numeric) => term.kind === 'scalar' && !isFractional(term);
  if (a.kind === 'known' && isInteger(b)) return compareWithConstant(cx, op, materialize(cx, b), a.value, true);
  if (b.kind === 'known' && isInteger(a)) return compareWithConstant(cx, op, materialize(cx, a), b.value, false);
  if (isInteger(a) && isInteger(b)) return compareIntegers(cx, op, materialize(cx, a), materialize(cx, b));
  return cx.builder.op(op, ...toFloats(cx, [a, b], floatTypeOf([a, b]) ?? 'f32'));
}

function equalValues(cx: Reading, left: Term, right: Term): Value | boolean {
  if (left.kind === 'aggregate' && right.kind === 'aggregate') {
    throw cx.refuse('compares two objects, which a kernel keeps only as their fields', 'Compare their fields.');
  }
  if (!isData(left) || !isData(right)) return identical(left, right);
  if (isBoolean(left) && isBoolean(right)) return cx.builder.op('eq', materialize(cx, left), materialize(cx, right));
  return compare(cx, 'eq', toNumeric(cx, left), toNumeric(cx, right));
}

export function equal(cx: Reading, left: Term, right: Term, isStrict: boolean): Value | boolean {
  const { builder } = cx;
  const [a, b] = [left, right].map((term) =>
    isStrict ? unsetOf(term) : builder.op('min', unsetOf(term), constant('i32', Unset.undefined)),
  );
  const equallyUnset = asCondition(builder.op('eq', a!, b!));
  if (isNullish(left) || isNullish(right)) return equallyUnset;
  const same = equalValues(cx, left, right);
  if (typeof equallyUnset === 'boolean') return equallyUnset && same;
  return typeof same === 'boolean' ? same && equallyUnset : builder.op('and', equallyUnset, same);
}

export function isNaNTerm(cx: Reading, term: Term): Term {
  const number = toNumeric(cx, term);
  if (number.kind === 'known') return known(Number.isNaN(number.value));
  return isFractional(number) ? scalar(cx.builder.op('isNaN', materialize(cx, number))) : known(false);
}
