/** `Math`, `Number`, `BigInt` and the other JavaScript globals that kernels may use. */

import { OPS, type OpName } from '../../ir/ops.ts';
import { constant, isSigned } from '../../ir/scalars.ts';
import { fromCondition, isNaNTerm } from '../comparisons.ts';
import { convertExplicitly, toCondition, toCount, toInt32 } from '../conversions.ts';
import { listPlaces, readMember, settle } from '../members.ts';
import {
  isBig,
  isFractional,
  materialize,
  naturalType,
  onFloats,
  roundQuotient,
  toNumeric,
  toValue,
  unexpected,
  wholeness,
} from '../numbers.ts';
import { floatPower, onIntegers } from '../operators.ts';
import { LIMITS, type Reading } from '../reading.ts';
import { type Intrinsic, type Known, known, type Primitive, scalar, type Term, UNDEFINED, Whole } from '../terms.ts';
import { makeArray } from '../variables.ts';
import { type Builtin, builtin, intrinsic, type Members, memberOf, rounding } from './namespace.ts';
import { MATH_PRELUDE, NUMBER_PRELUDE } from './prelude.ts';

const numbers = (cx: Reading, args: readonly Term[]) => args.map((arg) => toNumeric(cx, arg));

/** A float-valued function that is one operation. */
export const floatFunction = (op: OpName): Builtin =>
  builtin(OPS[op].params.length, (cx, ...args) =>
    onFloats(cx, numbers(cx, args.slice(0, OPS[op].params.length)), (values) => cx.builder.op(op, ...values)),
  );

export const roundingFunction = (op: 'floor' | 'ceil' | 'trunc' | 'round' | 'roundEven'): Builtin =>
  rounding(1, (cx, x) => {
    if (x.kind === 'quotient' && op !== 'round' && op !== 'roundEven')
      return roundQuotient(cx, x.dividend, x.divisor, op);
    const number = toNumeric(cx, x);
    return isFractional(number)
      ? onFloats(cx, [number], ([value]) => cx.builder.op(op, value!), Whole.rounded)
      : number;
  });

const extreme = (op: 'min' | 'max') =>
  builtin(1, (cx, ...args) => {
    const terms = numbers(cx, args);
    if (!terms.some(isFractional)) return onIntegers(cx, op, terms);
    const whole = Math.min(...terms.map(wholeness));
    return onFloats(cx, terms, (values) => values.reduce((a, b) => cx.builder.op(`f${op}`, a, b)), whole);
  });

const FLOAT_FUNCTIONS = (Object.keys(OPS) as OpName[]).filter((op) => op === 'sqrt' || (OPS[op].ulp && op in Math));

const MATH: Members = {
  ...Object.fromEntries(FLOAT_FUNCTIONS.map((op) => [op, floatFunction(op)])),
  ...MATH_PRELUDE,
  floor: roundingFunction('floor'),
  ceil: roundingFunction('ceil'),
  trunc: roundingFunction('trunc'),
  round: roundingFunction('round'),
  min: extreme('min'),
  max: extreme('max'),
  abs: builtin(1, (cx, x) => {
    const number = toNumeric(cx, x);
    if (isFractional(number))
      return onFloats(cx, [number], ([value]) => cx.builder.op('abs', value!), wholeness(number));
    return isSigned(naturalType(number)) ? scalar(cx.builder.op('abs', materialize(cx, number))) : number;
  }),
  pow: builtin(2, (cx, x, y) => {
    const [base, exponent] = [toNumeric(cx, x), toNumeric(cx, y)];
    const count = exponent.kind === 'scalar' ? exponent.value : exponent;
    if (!isFractional(base) && !isFractional(exponent) && 'value' in count && Number(count.value) >= 2) {
      const fix = `Write gpu.f32(x) ** ${count.value} for a float, or x ** ${count.value} for an integer.`;
      cx.defer(cx.refuse('has integer operands, and minifiers turn it into `**`, which would wrap', fix));
    }
    return floatPower(cx, base, exponent);
  }),
  hypot: builtin(1, (cx, ...args) =>
    onFloats(cx, numbers(cx, args), ([first, ...rest]) =>
      rest.reduce((a, b) => cx.builder.op('hypot', a, b), cx.builder.op('abs', first!)),
    ),
  ),
  imul: rounding(2, (cx, a, b) => ({
    kind: 'scalar',
    value: cx.builder.op('mul', toInt32(cx, a), toInt32(cx, b)),
    origin: 'bits',
  })),
  random: builtin(0, (cx) => {
    throw cx.refuse('has no seed, so no two backends would agree', 'Use gpu.random(seed, index).');
  }),
};

const NUMBER: Members = { ...NUMBER_PRELUDE, isNaN: builtin(1, isNaNTerm) };

const truncateBigInt = (type: 'i64' | 'u64') =>
  rounding(2, (cx, width, x) => {
    const spare = 64 - toCount(cx, width, 'a width');
    if (spare < 0 || spare > 63) throw cx.refuse('has a width outside 1 to 64', 'Integers have at most 64 bits.');
    const count = constant('u32', spare);
    return scalar(cx.builder.op('shr', cx.builder.op('shl', convertExplicitly(cx, x, type), count), count));
  });

const BIGINT: Members = { asIntN: truncateBigInt('i64'), asUintN: truncateBigInt('u64') };

export function unrolledLength(cx: Reading, length: number): number {
  if (length <= LIMITS.unroll) return length;
  const problem = `would unroll ${length} times, past the limit of ${LIMITS.unroll}`;
  throw cx.refuse(problem, 'Use a plain `for` loop, with gpu.local(type, length) if it needs an array.');
}

const ARRAY: Members = {
  from: builtin(1, (cx, source, callback) => {
    const length = () => toCount(cx, readMember(cx, source, known('length'), String), 'a length');
    const isList = source.kind !== 'aggregate' || source.isArray;
    const items = isList
      ? listPlaces(cx, source)
      : Array.from({ length: unrolledLength(cx, length()) }, () => ({ read: () => UNDEFINED }));
    return makeArray(
      cx,
      ARRAY,
      items.map((item, i) => (callback ? settle(cx, cx.call(callback, [item.read(), known(i)])) : item.read())),
    );
  }),
};

interface Global {
  readonly name: string;
  readonly members?: Members;
  readonly call?: Builtin;
}

const toNumber = builtin(1, (cx, x) => {
  const number = toNumeric(cx, x);
  return isBig(number) ? { kind: 'scalar', value: toValue(cx, number, 'f64'), whole: Whole.rounded } : number;
});

const toBigInt = builtin(1, (cx, x) => {
  const number = toNumeric(cx, x);
  if (wholeness(number) === Whole.no) throw unexpected(cx, number, 'a whole number', 'Round it, or use gpu.i64(x).');
  if (isBig(number)) return number;
  // A u32 is never negative, so it may go on to meet either 64-bit type.
  const fromU32 = naturalType(number) === 'u32';
  const value = convertExplicitly(cx, number, 'i64');
  return { kind: 'scalar', value, origin: fromU32 ? 'constants' : undefined, fromU32 };
});

const makeHoles = builtin(0, (cx) => {
  throw cx.refuse('makes an empty array', 'Use Array.from({ length }, () => 0), or gpu.local(type, length).');
});

const GLOBALS = new Map<unknown, Global>([
  [Math, { name: 'Math', members: MATH }],
  [Number, { name: 'Number', members: NUMBER, call: toNumber }],
  [BigInt, { name: 'BigInt', members: BIGINT, call: toBigInt }],
  [Array, { name: 'Array', members: ARRAY, call: makeHoles }],
  [Boolean, { name: 'Boolean', call: builtin(1, (cx, x) => fromCondition(toCondition(cx, x))) }],
]);

const isKnown = (term: Term): term is Known => term.kind === 'known';

const UNFOLDED = new Set<unknown>([Math.random, Array, Array.from]);

/** Calls on constants are JavaScript's own. */
function folding(cx: Reading, name: string, host: unknown, term: Term): Intrinsic {
  const call = (args: Term[]) => {
    const folds = typeof host === 'function' && !UNFOLDED.has(host) && args.every(isKnown);
    if (!folds) return cx.call(term, args);
    try {
      return known(host(...args.map((arg) => arg.value)) as Primitive);
    } catch (error) {
      throw cx.refuse(`throws "${error}"`, 'Change its arguments.');
    }
  };
  return { kind: 'intrinsic', name, call, rounds: term.kind === 'intrinsic' && term.rounds };
}

function globalMember(cx: Reading, owner: unknown, key: string): Term | undefined {
  const { name, members = {} } = GLOBALS.get(owner)!;
  const host = (owner as Record<string, unknown>)[key];
  if (typeof host === 'number' && key !== 'length') return known(host);
  const term = memberOf(cx, name, members, key);
  return term && folding(cx, `${name}.${key}`, host, term);
}

/** The term for a global, or for one of its functions that was taken out of it: `const { sqrt } = Math`. */
export function globalTerm(cx: Reading, value: unknown): Term | undefined {
  const global = GLOBALS.get(value);
  if (global) {
    const callable = global.call && folding(cx, global.name, value, intrinsic(cx, global.name, global.call));
    return { ...callable, kind: 'intrinsic', name: global.name, member: (key) => globalMember(cx, value, key) };
  }
  if (typeof value !== 'function') return undefined;
  // On numbers the global isNaN and isFinite are Number's.
  if (Reflect.get(globalThis, value.name) === value) return globalMember(cx, Number, value.name);
  const owner = [...GLOBALS.keys()].find((object) => (object as Record<string, unknown>)[value.name] === value);
  return owner ? globalMember(cx, owner, value.name) : undefined;
}
