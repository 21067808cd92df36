/** Turns terms into what a consumer needs: a condition, an index, a stored value, or a type asked for by name. */

import { bitWidth, constant, isBigInteger, isFloat, isInteger } from '../ir/scalars.ts';
import type { Value, ValueType } from '../ir/types.ts';
import type { ScalarName } from '../language/data-types.ts';
import {
  bigintWithNumber,
  fits,
  floatTypeOf,
  isBig,
  isFractional,
  isUntyped,
  materialize,
  naturalType,
  roundQuotient,
  settleNumber,
  toNumeric,
  toValue,
  unexpected,
  wholeness,
} from './numbers.ts';
import type { Reading } from './reading.ts';
import type { Numeric, Term } from './terms.ts';
import { describe, known, scalar, Unset, Whole } from './terms.ts';
import { asCondition } from './unset.ts';

/** JavaScript's ToInt32, which every bitwise operator applies to its operands. */
export function toInt32(cx: Reading, term: Term): Value {
  if (term.kind === 'quotient') return toInt32(cx, roundQuotient(cx, term.dividend, term.divisor, 'trunc'));
  const number = term.kind === 'mixed' ? scalar(term.value) : toNumeric(cx, term);
  if (isBig(number)) throw bigintWithNumber(cx);
  if (number.kind === 'known' || !isFractional(number)) return toValue(cx, number, 'i32');
  return cx.builder.op('wrap', materialize(cx, number));
}

/** Whether the term is truthy: a boolean if that is known now, else a bool value. */
export function toCondition(cx: Reading, unsettled: Term): Value | boolean {
  const term = settleNumber(cx, unsettled);
  if (term.kind === 'known') return Boolean(term.value);
  if (term.kind === 'unusable') throw term.refusal;
  if (term.kind === 'aggregate' && term.unset) return cx.builder.op('eq', term.unset, constant('i32', Unset.no));
  if (term.kind !== 'scalar' && term.kind !== 'flexible') return true;
  const { builder } = cx;
  let value = materialize(cx, term);
  if (isFloat(value.type)) value = builder.op('lt', constant(value.type, 0), builder.op('abs', value));
  else if (value.type !== 'bool') value = builder.op('ne', value, constant(value.type, 0));
  return asCondition(value);
}

/** A whole number that must be known at compile time. */
export function toCount(cx: Reading, term: Term | undefined, what: string): number {
  const value = term?.kind === 'scalar' && term.value.kind === 'constant' ? known(term.value.value) : term;
  if (value?.kind === 'known' && Number.isSafeInteger(value.value)) return value.value as number;
  const fix = 'Compute it from constants, `gpu.groupSize`, the launch box or `uses`.';
  throw unexpected(cx, value ?? known(undefined), `${what} that is a whole number known at compile time`, fix);
}

const F32_EXACT_LIMIT = 2 ** 24;

/** Whether an index is a u32, which errors then show as one. */
export const isUnsignedIndex = (term: Term): boolean => term.kind === 'scalar' && term.value.type === 'u32';

export function toIndex(cx: Reading, term: Term): Value {
  const { builder } = cx;
  const number = toNumeric(cx, term);
  if (isBig(number)) throw unexpected(cx, number, 'a 32-bit index', 'Convert it with gpu.i32(x).');
  if (wholeness(number) === Whole.no) {
    throw cx.refuse(`has ${describe(number)} as its index`, 'Round it first: Math.floor(x), or x | 0.');
  }
  if (number.kind === 'known' && !fits(number.value, 'i32')) {
    throw cx.refuse(`has the index ${number.value}`, 'An array holds at most 2147483647 elements.');
  }
  if (number.kind === 'known' || !isFractional(number)) return toValue(cx, number, 'i32');
  const float = materialize(cx, number);
  if (float.type === 'f32' && number.whole === Whole.computed) {
    const condition = builder.op('lt', builder.op('abs', float), constant('f32', F32_EXACT_LIMIT));
    const parts = ['the index ', ' was computed in f32, which is exact only below 2^24: convert its parts with | 0'];
    builder.emit({ kind: 'check', reason: 'assertion', condition, message: { parts, values: [float] } });
  }
  // NaN must miss the array, where saturating would make it element 0.
  return builder.op('select', builder.op('isNaN', float), constant('i32', -1), builder.opAs('i32', 'saturate', float));
}

/** The value to keep in an integer or float variable or element of `type`. Floats never become integers unasked. */
export function toStored(cx: Reading, term: Term, type: Exclude<ValueType, 'bool'>, target: string): Value {
  if (term.kind === 'mixed' && isFloat(type) && term.exact) return cx.builder.convert(term.exact, type);
  if (term.kind === 'mixed' && isInteger(type) && bitWidth(type) === bitWidth(term.value.type)) {
    return toValue(cx, term, type);
  }
  const number = toNumeric(cx, term);
  if (isInteger(type) && isFractional(number)) {
    const fix = `Say how to round it: gpu.${type}(x) truncates and saturates, x | 0 wraps. Or use a float type.`;
    throw cx.refuse(`puts ${describe(number)} into ${target}`, fix);
  }
  if (isBig(number) !== isBigInteger(type) && (isBig(number) || !isUntyped(number))) {
    throw cx.refuse(`puts ${describe(number)} into ${target}`, `Convert it with gpu.${type}(x).`);
  }
  return toValue(cx, number, type);
}

const NARROW_RANGE = { i8: [-128, 127], u8: [0, 255], i16: [-32768, 32767], u16: [0, 65535] } as const;
export type NarrowName = keyof typeof NARROW_RANGE;
export const isNarrow = (name: string): name is NarrowName => name in NARROW_RANGE;

export function wrapNarrow(cx: Reading, value: Value, name: NarrowName): Value {
  const [min, max] = NARROW_RANGE[name];
  if (min === 0) return cx.builder.op('and', value, constant('i32', max));
  const spare = constant('u32', Math.clz32(max - min));
  return cx.builder.op('shr', cx.builder.op('shl', value, spare), spare);
}

/** The bits of the nearest f16, rounding once. */
export function toHalf(cx: Reading, number: Numeric): Value {
  return cx.builder.op(
    'toHalf',
    toValue(cx, number, number.kind === 'known' ? 'f64' : (floatTypeOf([number]) ?? 'f32')),
  );
}

/** `gpu.i32(x)` and its kin. */
export function convertExplicitly(cx: Reading, term: Term, name: ScalarName): Value {
  const { builder } = cx;
  if (name === 'f16') return builder.op('fromHalf', toHalf(cx, toNumeric(cx, term)));
  const type = isNarrow(name) ? 'i32' : name;
  const wraps = term.kind === 'mixed' && isInteger(type) && bitWidth(type) <= bitWidth(term.value.type);
  const number = wraps ? scalar(term.value) : toNumeric(cx, term);
  if (isFloat(type)) return toValue(cx, number, type);
  if (!isFloat(naturalType(number))) {
    const value = toValue(cx, number, type);
    return isNarrow(name) ? wrapNarrow(cx, value, name) : value;
  }
  const value = builder.opAs(
    type,
    'saturate',
    number.kind === 'known' ? toValue(cx, number, 'f64') : materialize(cx, number),
  );
  if (!isNarrow(name)) return value;
  const [min, max] = NARROW_RANGE[name];
  return builder.op('min', builder.op('max', value, constant('i32', min)), constant('i32', max));
}
