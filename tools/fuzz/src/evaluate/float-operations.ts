/** The language's operations on floats. Only the error bounds come from the compiler's table. */
import { OPS, type OpName } from '@lockstep-gpu/compiler';
import { fusedMultiplyAdd, rangeOf, roundScaled, toBits } from '@lockstep-gpu/conformance/numbers';
import { type FloatType, loadedAs, type Machine, type Operation, type Type, type Value, widthOf } from '../program.ts';
import { INTEGERS, NARROW, wrap } from './integer-operations.ts';
import {
  ANY,
  ARITHMETIC,
  between,
  eitherZero,
  hull,
  isAny,
  isBounded,
  isEqual,
  isExact,
  isLess,
  magnitudeOf,
  type Real,
  relaxedArithmetic,
  widen,
} from './reals.ts';
import { floatFromBits, roundTo } from './rounding.ts';

type Meaning = (args: readonly [Real, Real, Real], isRelaxed: boolean) => Value | undefined;
type NumberFunction = (...args: number[]) => number;

const onFloats = (template: string, params: readonly Type[], result: Type, weight: number, f: Meaning): Operation => ({
  template,
  params,
  result,
  weight,
  run: (args, machine: Machine) => f(args as never, !machine.ieeeF32 && result === 'f32'),
});

function arithmetic(type: FloatType, operator: keyof typeof ARITHMETIC, a: Real, b: Real, isRelaxed: boolean): Real {
  if (isRelaxed) return relaxedArithmetic(operator, a, b, operator === '/' ? OPS.div.relaxedUlp : 0);
  return hull(type, (x, y) => roundTo(type, ARITHMETIC[operator](x, y)), [a, b]);
}

function fromInteger(type: FloatType, integer: bigint, isRelaxed: boolean): Real {
  const nearest = between(type, roundScaled(type, integer, 0));
  return isRelaxed && BigInt(nearest.low) !== integer ? widen(type, nearest, OPS.convert.relaxedUlp!) : nearest;
}

export const toHalf = (x: Real): Real => hull('f32', (value) => roundTo('f16', value), [x]);

/** A relaxed compiler may assume that an operation on finite values gives a finite value, and that it gets none other. */
const unlessSpecial = (result: Real, args: readonly Real[], isRelaxed: boolean) =>
  !isRelaxed ? result : isBounded(result) && args.every(isBounded) ? eitherZero(result) : ANY;

const roundEven = (x: number) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

function basicsOn(type: FloatType): Operation[] {
  const [one, two] = [[type], [type, type]];
  const rounding = (name: string, f: NumberFunction) =>
    onFloats(`${name}($0)`, one, type, 0.6, (args, isRelaxed) => unlessSpecial(hull(type, f, args), args, isRelaxed));
  /** These give an operand, perhaps negated, so what a relaxed compiler may do to its terms carries on. */
  const selecting = (template: string, params: Type[], f: NumberFunction) =>
    onFloats(template, params, type, 1, (args, isRelaxed) => {
      const result = hull(type, f, args);
      const [heaviest] = args.flatMap(({ terms }) => terms ?? []).sort((a, b) => b.mass - a.mass);
      if (!isRelaxed) return result;
      const terms = heaviest && { ...heaviest, mass: Math.max(heaviest.mass, magnitudeOf(result)), grain: 0 };
      return { ...eitherZero(result), terms };
    });
  return [
    ...(['+', '-', '*', '/'] as const).flatMap((operator) => {
      const template = `($0 ${operator} $1)`;
      const meaning: Meaning = ([a, b], isRelaxed) => arithmetic(type, operator, a, b, isRelaxed);
      const widening: Meaning = ([a, b, c], isRelaxed) =>
        meaning([a, fromInteger(type, b as never, isRelaxed), c], isRelaxed);
      return [
        onFloats(template, two, type, operator === '/' ? 2 : 4, meaning),
        onFloats(template, [type, 'i32'], type, 0.3, widening),
        ...(type === 'f64' ? [onFloats(template, ['f32', type], type, 0.3, meaning)] : []),
      ];
    }),
    onFloats('gpu.fma($0, $1, $2)', [type, ...two], type, 1.5, ([a, b, c], isRelaxed) =>
      isRelaxed
        ? relaxedArithmetic('+', relaxedArithmetic('*', a, b), c)
        : hull(type, (x, y, z) => fusedMultiplyAdd(type, x, y, z), [a, b, c]),
    ),
    onFloats('Math.sqrt($0)', one, type, 0.7, (args, isRelaxed) => {
      const root = hull(type, (x) => roundTo(type, Math.sqrt(x)), args);
      return isRelaxed ? unlessSpecial(widen(type, root, OPS.sqrt.relaxedUlp!), args, true) : root;
    }),
    onFloats('($0 % $1)', two, type, 0.3, ([a, b], isRelaxed) =>
      isExact(a) && isExact(b) ? unlessSpecial(between(type, a.low % b.low), [a, b], isRelaxed) : ANY,
    ),
    selecting('(-$0)', one, (x) => -x),
    selecting('Math.abs($0)', one, Math.abs),
    selecting('Math.min($0, $1)', two, Math.min),
    selecting('Math.max($0, $1)', two, Math.max),
    rounding('Math.floor', Math.floor),
    rounding('Math.ceil', Math.ceil),
    rounding('Math.trunc', Math.trunc),
    rounding('Math.round', Math.round),
    rounding('gpu.roundEven', roundEven),
  ];
}

/** The value of a step function, if the whole interval is on one step. */
const decided = (x: Real, f: (x: number) => Value) => (!isAny(x) && f(x.low) === f(x.high) ? f(x.low) : undefined);

function testsOn(type: FloatType): Operation[] {
  const [one, two] = [[type], [type, type]];
  const not = (truth: boolean | undefined) => (truth === undefined ? undefined : !truth);
  return [
    onFloats('($0 < $1)', two, 'bool', 1.5, ([a, b]) => isLess(a, b, false)),
    onFloats('($0 <= $1)', two, 'bool', 1, ([a, b]) => isLess(a, b, true)),
    onFloats('($0 > $1)', two, 'bool', 1, ([a, b]) => isLess(b, a, false)),
    onFloats('($0 >= $1)', two, 'bool', 1, ([a, b]) => isLess(b, a, true)),
    onFloats('($0 === $1)', two, 'bool', 0.6, ([a, b]) => isEqual(a, b)),
    onFloats('($0 !== $1)', two, 'bool', 0.6, ([a, b]) => not(isEqual(a, b))),
    onFloats('(!$0)', one, 'bool', 0.3, ([x]) => Number.isNaN(x.low) || isEqual(x, between(type, 0))),
    onFloats('Number.isNaN($0)', one, 'bool', 0.5, ([x]) => decided(x, Number.isNaN)),
    onFloats('Number.isFinite($0)', one, 'bool', 0.3, ([x]) => decided(x, Number.isFinite)),
  ];
}

function conversionsOn(type: FloatType): Operation[] {
  const toInteger = [...INTEGERS, ...NARROW].map((target) => {
    const [least, greatest] = rangeOf(target);
    const saturate = (x: number) => (x <= least ? least : x >= greatest ? greatest : BigInt(Math.trunc(x) || 0));
    const weight = widthOf(target) < 32 ? 0.1 : 0.8;
    return onFloats(`gpu.${target}($0)`, [type], loadedAs(target), weight, ([x]) => decided(x, saturate));
  });
  const ofOneWidth = INTEGERS.filter((integer) => widthOf(integer) === widthOf(type));
  const other = type === 'f32' ? 'f64' : 'f32';
  return [
    ...toInteger,
    ...INTEGERS.map((source) =>
      onFloats(`gpu.${type}($0)`, [source], type, 1, ([x], isRelaxed) => fromInteger(type, x as never, isRelaxed)),
    ),
    ...ofOneWidth.flatMap((integer) => [
      onFloats(`gpu.bitcast(gpu.${type}, $0)`, [integer], type, 0.2, ([x]) =>
        between(type, floatFromBits(type, x as never)),
      ),
      onFloats(`gpu.bitcast(gpu.${integer}, $0)`, [type], integer, 0.6, ([x]) =>
        x.low === x.high && isExact(x) ? wrap(integer, toBits(type, x.low)) : undefined,
      ),
    ]),
    onFloats('($0 | 0)', [type], 'i32', 0.8, ([x]) =>
      isExact(x) || Math.trunc(x.low) === Math.trunc(x.high) ? BigInt(x.low | 0) : undefined,
    ),
    onFloats(`gpu.${type}($0)`, [other], type, 2, (args) => hull(type, (x) => roundTo(type, x), args)),
    onFloats('gpu.f16($0)', [type], 'f32', 0.6, ([x]) => toHalf(x)),
  ];
}

/** From the series whose terms are all positive. Past 6 the result rounds to 1. */
function erf(x: number): number {
  if (!(Math.abs(x) < 6)) return Math.sign(x);
  let sum = x;
  for (let n = 1, term = x; Math.abs(term) > Math.abs(sum) * 2 ** -60; n++) {
    term *= (2 * (x * x)) / (2 * n + 1);
    sum += term;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-(x * x)) * sum;
}

export const ROUTINES = (Object.keys(OPS) as OpName[]).filter((op) => OPS[op].ulp);

/** A function's range where it may turn, or jump, away from zero. */
function rangeOfRoutine(type: FloatType, name: string, f: NumberFunction, args: readonly Real[]): Real {
  const range = hull(type, f, args);
  if (args.every(isExact) || isAny(range)) return range;
  const { low, high } = args[0]!;
  // A turning point inside the interval is within half its width of an end, and the curvature is at most 1.
  if (name === 'sin' || name === 'cos') return widen(type, range, 0, (high - low) ** 2 / 8);
  if (name === 'tan') return high - low < 1 && f(low) <= f(high) ? range : ANY;
  return name === 'pow' && low <= 0 ? ANY : range;
}

function routine(type: FloatType, name: OpName): Operation {
  const { params, ulp, relaxedUlp = ulp } = OPS[name];
  const f = name === 'erf' ? erf : (Math[name as 'sin'] as NumberFunction);
  const referenceError = type === 'f32' ? 0 : name === 'erf' ? 32 : 2;
  const template = `${name === 'erf' ? 'gpu' : 'Math'}.${name}(${params.map((_, i) => `$${i}`).join(', ')})`;
  const meaning: Meaning = (args, isRelaxed) =>
    widen(type, rangeOfRoutine(type, name, f, args), (isRelaxed ? relaxedUlp! : ulp!) + referenceError);
  return { ...onFloats(template, Array(params.length).fill(type), type, 0, meaning), routine: name };
}

/** One of `gpu.fast`, whose `error` is given for the operands in its domain. */
function fast(name: string, f: NumberFunction, error: (x: Real) => [ulp: number, absolute?: number] | false) {
  return onFloats(`gpu.fast.${name}($0)`, ['f32'], 'f32', 0.15, (args) => {
    const bound = error(args[0]);
    return bound ? unlessSpecial(widen('f32', rangeOfRoutine('f32', name, f, args), ...bound), args, true) : ANY;
  });
}

const FAST = [
  fast('sin', Math.sin, (x) => magnitudeOf(x) <= Math.PI && [0, 2 ** -11]),
  fast('cos', Math.cos, (x) => magnitudeOf(x) <= Math.PI && [0, 2 ** -11]),
  fast(
    'exp2',
    (x) => 2 ** x,
    (x) => [3 + 2 * magnitudeOf(x)],
  ),
  fast('log2', Math.log2, () => [3, 2 ** -21]),
  fast('sqrt', Math.sqrt, () => [4]),
  fast(
    'rsqrt',
    (x) => 1 / Math.sqrt(x),
    () => [4],
  ),
  onFloats('gpu.fast.div($0, $1)', ['f32', 'f32'], 'f32', 0.15, ([a, b]) => relaxedArithmetic('/', a, b, 2.5)),
];

export const FLOAT_OPERATIONS: readonly Operation[] = [
  ...(['f32', 'f64'] as const).flatMap((type) => [
    ...basicsOn(type),
    ...testsOn(type),
    ...conversionsOn(type),
    ...ROUTINES.map((name) => routine(type, name)),
  ]),
  ...FAST,
];
