/** The members of `gpu` that work on values: types and conversions, bits, maths and vectors. */

import { OPS, type OpName } from '../../ir/ops.ts';
import { bitWidth, isFloat } from '../../ir/scalars.ts';
import type { Value } from '../../ir/types.ts';
import { type DataType, leavesOf, SCALAR_TYPES, type ScalarName } from '../../language/data-types.ts';
import { convertExplicitly, isNarrow, toCount, toHalf, toInt32, wrapNarrow } from '../conversions.ts';
import { listItems, settle } from '../members.ts';
import { assembleValue, fieldAt } from '../memory.ts';
import { toMessage } from '../messages.ts';
import {
  floatTypeOf,
  isFractional,
  materialize,
  meetIntegers,
  naturalType,
  toFloats,
  toNumeric,
  toValue,
  unexpected,
} from '../numbers.ts';
import { binary, typeOf } from '../operators.ts';
import type { Reading } from '../reading.ts';
import { Refusal } from '../refusal.ts';
import { type Aggregate, describe, type Intrinsic, itemsOf, known, sameShape, scalar, type Term } from '../terms.ts';
import { assumeSet } from '../unset.ts';
import { makeAggregate, makeArray } from '../variables.ts';
import { floatFunction, roundingFunction, unrolledLength } from './globals.ts';
import { builtin, intrinsic, type Members, namespace, rounding } from './namespace.ts';
import { FAST_PRELUDE } from './prelude.ts';

function cast(cx: Reading, type: DataType, term: Term): Term {
  if (type.kind === 'scalar') return scalar(convertExplicitly(cx, term, type.name));
  const fields = Object.entries<DataType>(type.fields).map(([key, field]) => {
    // One number fills every field, so that generic code can start from `gpu.cast(type, 0)`.
    return [key, cast(cx, field, term.kind === 'aggregate' ? fieldAt(cx, term, [key], type) : term)] as const;
  });
  return makeAggregate(cx, cast, false, fields);
}

export function typeTerm(cx: Reading, type: DataType): Intrinsic {
  const member = (key: string) => (key === 'name' || key === 'size' || key === 'kind' ? known(type[key]) : undefined);
  return {
    ...intrinsic(
      cx,
      type.name,
      rounding(1, (_, x) => cast(cx, type, x)),
    ),
    type,
    member,
  };
}

export function toType(cx: Reading, term: Term): DataType {
  if (term.kind === 'intrinsic' && term.type) return term.type;
  throw unexpected(cx, term, 'a type', 'Give it one such as gpu.f32, or a vector or struct type listed in `uses`.');
}

function bitcast(cx: Reading, typeArgument: Term, term: Term): Value {
  const { builder } = cx;
  const type = toType(cx, typeArgument);
  const number = toNumeric(cx, term);
  if (type.kind !== 'scalar') throw unexpected(cx, typeArgument, 'a scalar type');
  const { name, size } = type;
  if (name === 'f16' && !isFractional(number)) return builder.op('fromHalf', toInt32(cx, number));
  if (isNarrow(name) && size === 2 && isFractional(number)) return wrapNarrow(cx, toHalf(cx, number), name);
  if (isNarrow(name) && !isFractional(number)) return wrapNarrow(cx, toInt32(cx, number), name);
  if (number.kind === 'known' && typeof number.value === 'number' && !isFloat(name)) {
    throw cx.refuse('takes the bits of a constant that has no type', 'Give it one: gpu.f32(1), or gpu.i32(1).');
  }
  const floatOfSize = size === 8 ? 'f64' : 'f32';
  const untypedAs = isFloat(naturalType(number)) ? floatOfSize : size === 8 ? 'u64' : 'u32';
  const value = number.kind === 'scalar' ? number.value : toValue(cx, number, untypedAs);
  if (bitWidth(value.type) === size * 8) return builder.bitcast(value, name as Value['type']);
  throw cx.refuse(
    `reads the ${bitWidth(value.type)} bits of ${value.type} as the ${size * 8} of ${name}`,
    'Pick a type of the same size.',
  );
}

function toWords(cx: Reading, type: DataType, term: Term): Term {
  const words = leavesOf(type).flatMap((leaf) =>
    cx.builder.toWords(convertExplicitly(cx, fieldAt(cx, term, leaf.path, type), leaf.type.name)),
  );
  return makeArray(cx, toWords, words.map(scalar));
}

function fromWords(cx: Reading, type: DataType, list: Term): Term {
  const words = listItems(cx, list).map((item) => convertExplicitly(cx, item, 'u32'));
  const scalars = leavesOf(type).map((leaf) => leaf.type);
  const needed = scalars.reduce((count, { size }) => count + Math.ceil(size / 4), 0);
  if (words.length !== needed) throw unexpected(cx, list, `an array of ${needed}`);
  const values = scalars.map(({ name, size }) =>
    cx.builder.fromWords(words.splice(0, Math.ceil(size / 4)), name === 'f16' ? 'f32' : isNarrow(name) ? 'i32' : name),
  );
  return cast(cx, type, assembleValue(cx, type, values.values()));
}

const integerFunction = (op: OpName) =>
  builtin(OPS[op].params.length, (cx, ...args) => {
    const terms = args.slice(0, OPS[op].params.length).map((arg) => toNumeric(cx, arg));
    const float = terms.find(isFractional);
    if (float) throw unexpected(cx, float, 'an integer', 'For the bits of a float use gpu.bitcast(gpu.u32, x).');
    const { type, misfit } = meetIntegers(cx, terms);
    if (misfit) cx.defer(misfit);
    return scalar(cx.builder.op(op, ...terms.map((term) => toValue(cx, term, type))));
  });

const fastFunction = (op: OpName) =>
  builtin(OPS[op].params.length, (cx, ...args) => {
    const terms = args.slice(0, OPS[op].params.length).map((arg) => toNumeric(cx, arg));
    if (floatTypeOf(terms) === 'f64')
      throw cx.refuse('works in f32 only', 'Round its argument with gpu.f32(x), or use Math.');
    return scalar(cx.builder.op(op, ...toFloats(cx, terms, 'f32')));
  });

const FAST: Members = {
  ...FAST_PRELUDE,
  sin: fastFunction('fastSin'),
  cos: fastFunction('fastCos'),
  exp2: fastFunction('fastExp2'),
  log2: fastFunction('fastLog2'),
  sqrt: fastFunction('fastSqrt'),
  rsqrt: fastFunction('fastRsqrt'),
  div: fastFunction('fastDiv'),
};

const vector = (...axes: string[]) =>
  builtin(axes.length, (cx, ...args) =>
    makeAggregate(
      cx,
      vector,
      false,
      axes.map((axis, i) => [axis, toNumeric(cx, args[i]!)]),
    ),
  );

function componentwise(cx: Reading, operator: string, a: Term, b: Term): Aggregate {
  const shape = a.kind === 'aggregate' ? a : b;
  if (shape.kind !== 'aggregate') throw unexpected(cx, a, 'a vector', `Numbers use the operator ${operator}.`);
  if (b.kind === 'aggregate' && !sameShape(shape, b)) throw unexpected(cx, b, 'two vectors of one size');
  if (shape.fields.size === 0) throw unexpected(cx, shape, 'a vector');
  const component = (term: Term, key: string) => (term.kind === 'aggregate' ? term.fields.get(key)!.read() : term);
  const entries = [...shape.fields.keys()].map(
    (key) => [key, binary(cx, operator, component(a, key), component(b, key))] as const,
  );
  return makeAggregate(cx, componentwise, shape.isArray, entries);
}

function expectType(cx: Reading, term: Term, types: Term, fix: Term): Term {
  const text = (item: Term) => toMessage(cx, [item], '').parts.join('');
  const names = listItems(cx, types).map(text);
  if (names.includes(typeOf(cx, assumeSet(term)))) return term;
  throw new Refusal(`got ${describe(term)} where a ${names.join(' or ')} is needed`, text(fix), cx.span);
}

const vectorOperator = (operator: string) => builtin(2, (cx, a, b) => componentwise(cx, operator, a, b));

export const VALUE_MEMBERS: Members = {
  ...Object.fromEntries(
    Object.values(SCALAR_TYPES).map((type) => [type.name, { get: (cx: Reading) => typeTerm(cx, type) }]),
  ),
  cast: rounding(2, (cx, type, value) => cast(cx, toType(cx, type), value)),
  bitcast: builtin(2, (cx, type, value) => scalar(bitcast(cx, type, value))),
  toWords: builtin(2, (cx, type, value) => toWords(cx, toType(cx, type), value)),
  fromWords: builtin(2, (cx, type, words) => fromWords(cx, toType(cx, type), words)),
  typeOf: builtin(1, (cx, term) =>
    typeTerm(cx, term.kind === 'array' ? term.type : SCALAR_TYPES[naturalType(toNumeric(cx, term)) as ScalarName]),
  ),
  expectType: builtin(3, expectType),
  unroll: builtin(1, (cx, ...args) => {
    const bounds = args.map((arg) => toCount(cx, arg, 'a bound'));
    const [start, end, step = 1] = (bounds.length === 1 ? [0, ...bounds] : bounds) as [number, number, number?];
    if (step === 0) throw cx.refuse('has a step of 0', 'Give it a step that reaches the end.');
    const length = unrolledLength(cx, Math.ceil((end - start) / step));
    return makeArray(
      cx,
      'unroll',
      Array.from({ length }, (_, i) => known(start + i * step)),
    );
  }),

  clz: integerFunction('clz'),
  ctz: integerFunction('ctz'),
  popcount: integerFunction('popcount'),
  reverseBits: integerFunction('reverseBits'),
  mulHi: integerFunction('mulHi'),
  fma: floatFunction('fma'),
  erf: floatFunction('erf'),
  roundEven: roundingFunction('roundEven'),
  fast: { get: (cx) => namespace(cx, 'gpu.fast', FAST) },

  vec2: vector('x', 'y'),
  vec3: vector('x', 'y', 'z'),
  vec4: vector('x', 'y', 'z', 'w'),
  add: vectorOperator('+'),
  sub: vectorOperator('-'),
  mul: vectorOperator('*'),
  div: vectorOperator('/'),
  dot: builtin(2, (cx, a, b) =>
    itemsOf(componentwise(cx, '*', a, b)).reduce((sum, x) => settle(cx, binary(cx, '+', sum, x))),
  ),
};

/** Applies `map` to each 32-bit word of a number, boolean or aggregate. */
export function mapWords(cx: Reading, term: Term, map: (word: Value) => Value): Term {
  const mapValue = (value: Value) => cx.builder.fromWords(cx.builder.toWords(value).map(map), value.type);
  if (term.kind === 'known') return term;
  if (term.kind === 'aggregate') {
    const entries = Array.from(term.fields, ([key, field]) => [key, mapWords(cx, field.read(), map)] as const);
    return makeAggregate(cx, mapWords, term.isArray, entries);
  }
  const { whole, origin } = term as { whole?: number; origin?: 'bits' };
  return { kind: 'scalar', value: mapValue(materialize(cx, term)), whole, origin };
}
