/** Every operation on f32 and f64 but the transcendental functions, judged by the bounds in the table of operations. */
import { type Features, OPS, type OpName } from '@lockstep-gpu/compiler';
import type { Case } from '../case.ts';
import { anything, oneOf, within, withinUlps } from '../expect.ts';
import { fusedMultiplyAdd, narrow, smallestNormal, ulpAt } from '../numbers.ts';
import { probeCases } from '../probes.ts';
import type { Random } from '../random.ts';
import { randomScalar, times } from '../values.ts';
import { COMMON_OPERATIONS, edgeRows, type Operation, operationCases } from './operations.ts';

type Float = 'f32' | 'f64';

const isRelaxed = (type: Float, features: Features) => type === 'f32' && !features.ieeeF32;

/** What the table of operations allows a device to give for `exact`. Relaxed f32 may lose the sign of a zero. */
export function boundedBy(op: OpName, type: Float, exact: number, features: Features) {
  const { ulp = 0, relaxedUlp = ulp } = OPS[op];
  if (!isRelaxed(type, features)) return withinUlps(type, exact, ulp);
  return exact === 0 ? oneOf(0, -0) : withinUlps(type, exact, relaxedUlp);
}

function roundEven(x: number): number {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

const classify = (a: number) =>
  (Number.isNaN(a) ? 1 : 0) |
  (Number.isFinite(a) ? 2 : 0) |
  (Number.isInteger(a) ? 4 : 0) |
  (Number.isSafeInteger(a) ? 8 : 0);

function operations(type: Float): Record<string, Operation> {
  const round = (value: number) => narrow(type, value) as number;
  /** A double holds enough bits that rounding its result to f32 is the same as rounding once. */
  const op = (name: OpName, run: Operation['run'], exact = run as (a: number, b: number, c: number) => number) => ({
    run,
    arity: exact.length,
    costly: type === 'f64' && exact.length > 1,
    expect: (a: number, b: number, c: number, features: Features) => boundedBy(name, type, exact(a, b, c), features),
  });
  /** Relaxed f32 may fuse a product and a sum, or split them. */
  const multiplyAdd = (run: Operation['run'], fused: boolean): Operation => ({
    run,
    arity: 3,
    costly: true,
    expect(a, b, c, features) {
      const product = round(a * b);
      const flushed = type === 'f32' && Math.abs(product) < smallestNormal(type) ? [c + 0 * product] : [];
      const [once, twice] = [[fusedMultiplyAdd(type, a, b, c)], [product + c, ...flushed]];
      const results = isRelaxed(type, features) ? [...once, ...twice] : fused ? once : twice;
      return oneOf(...results.map((result) => boundedBy('add', type, result, features)));
    },
  });
  return {
    ...COMMON_OPERATIONS,
    add: op('add', (a, b) => a + b),
    sub: op('sub', (a, b) => a - b),
    mul: op('mul', (a, b) => a * b),
    div: op('div', (a, b) => a / b),
    rem: { ...op('fmod', (a, b) => a % b), costly: true },
    neg: op('neg', (a) => -a),
    abs: op('abs', (a) => Math.abs(a)),
    sign: op('select', (a) => Math.sign(a)),
    min: op('fmin', (a, b) => Math.min(a, b)),
    max: op('fmax', (a, b) => Math.max(a, b)),
    // Drivers like to take these for a maximum and a minimum, which treat NaN otherwise.
    chooseGreater: op('select', (a, b) => (a < b ? b : a)),
    chooseLesser: op('select', (a, b) => (!(a >= b) ? a : b)),
    clamp: op(
      'fmin',
      (a, b, c, gpu) => gpu.clamp(a, b, c),
      (a, b, c) => Math.min(Math.max(a, b), c),
    ),
    floor: op('floor', (a) => Math.floor(a)),
    ceil: op('ceil', (a) => Math.ceil(a)),
    trunc: op('trunc', (a) => Math.trunc(a)),
    round: op('round', (a) => Math.round(a)),
    roundEven: op('roundEven', (a, _b, _c, gpu) => gpu.roundEven(a), roundEven),
    sqrt: op('sqrt', (a) => Math.sqrt(a)),
    fma: multiplyAdd((a, b, c, gpu) => gpu.fma(a, b, c), true),
    unfused: multiplyAdd((a, b, c) => a * b + c, false),
    classify: { arity: 1, result: 'i32', run: classify, expect: classify },
  };
}

/** Adds sums that cancel, which tell one rounding from two, and operands from the whole range of exponents. */
function floatRows(type: Float, random: Random) {
  const moderate = () => randomScalar(type, random) as number;
  const span = type === 'f32' ? 140 : 1060;
  const any = () => narrow(type, moderate() * 2 ** random.integer(-span, span - 45));
  const cancelling = times(100, () => [moderate(), moderate()]).map(([a, b]) => [a!, b!, narrow(type, -a! * b!)]);
  return [...edgeRows(type, random), ...cancelling, ...times(300, () => times(3, any))];
}

const ulps = (exact: number, count: number) => withinUlps('f32', exact, count);
const logError = (x: number) => (x >= 0.5 && x <= 2 ? 2 ** -21 : 3 * ulpAt('f32', Math.log2(x)));
/** A power of 2 whose exponent is itself off by up to `error`. */
const powerOfTwo = (exponent: number, error: number) =>
  ulps(2 ** exponent, 4 + 2 * Math.abs(exponent) + 2 ** 24 * (error + Math.abs(exponent) * 2 ** -23));

/** `a` is an angle, `b` is positive, and `c` is an exponent. */
const FAST: Record<string, Pick<Operation, 'run' | 'expect'>> = {
  sin: { run: (a, _b, _c, gpu) => gpu.fast.sin(a), expect: (a) => within(Math.sin(a), 2 ** -11) },
  cos: { run: (a, _b, _c, gpu) => gpu.fast.cos(a), expect: (a) => within(Math.cos(a), 2 ** -11) },
  exp2: { run: (_a, _b, c, gpu) => gpu.fast.exp2(c), expect: (_a, _b, c) => ulps(2 ** c, 3 + 2 * Math.abs(c)) },
  exp: { run: (_a, _b, c, gpu) => gpu.fast.exp(c), expect: (_a, _b, c) => powerOfTwo(c * Math.LOG2E, 0) },
  log2: { run: (_a, b, _c, gpu) => gpu.fast.log2(b), expect: (_, b) => within(Math.log2(b), logError(b)) },
  log: { run: (_a, b, _c, gpu) => gpu.fast.log(b), expect: (_, b) => within(Math.log(b), 2 * logError(b)) },
  pow: {
    run: (a, b, _c, gpu) => gpu.fast.pow(b, a),
    expect: (a, b) => powerOfTwo(a * Math.log2(b), Math.abs(a) * logError(b)),
  },
  sqrt: { run: (_a, b, _c, gpu) => gpu.fast.sqrt(b), expect: (_, b) => ulps(Math.sqrt(b), 4) },
  rsqrt: { run: (_a, b, _c, gpu) => gpu.fast.rsqrt(b), expect: (_, b) => ulps(1 / Math.sqrt(b), 4) },
  div: { run: (a, b, _c, gpu) => gpu.fast.div(a, b), expect: (a, b) => (a === 0 ? anything : ulps(a / b, 2.5)) },
};

const fastCases = probeCases({
  name: 'fast/f32',
  type: 'f32',
  operands: (random) =>
    times(1000, () =>
      [random.between(-3.14, 3.14), 2 ** random.between(-12, 12), random.between(-40, 40)].map(Math.fround),
    ),
  probes: Object.entries(FAST).map(([name, probe]) => ({
    ...probe,
    address: `ops/fast.${name}/f32`,
    arity: 3,
    constants: [
      [0, 1, 0],
      [-1.5, 0.25, 10],
    ],
  })),
});

export const floatCases: Case[] = [
  ...(['f32', 'f64'] as const).flatMap((type) =>
    operationCases('floats', type, operations(type), (random) => floatRows(type, random)),
  ),
  ...fastCases,
];
