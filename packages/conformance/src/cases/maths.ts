/** The transcendental functions: their bounds over the whole range, JavaScript's special cases, and exact results. */
import { type Features, OPS, type OpName } from '@lockstep-gpu/compiler';
import type { Case } from '../case.ts';
import { oneOf, withinUlps } from '../expect.ts';
import { largestFinite, narrow, smallestNormal, ulpAt } from '../numbers.ts';
import { type Constants, type Probe, probeCases } from '../probes.ts';
import type { Random } from '../random.ts';
import { edgesOf, times } from '../values.ts';
import { erf, pow } from './maths-references.ts';

type Float = 'f32' | 'f64';
type Row = readonly number[];

interface MathsFunction {
  readonly run: Probe['run'];
  /** Within 1 ULP of f64. By default `run` itself, as plain JavaScript. */
  readonly reference?: (a: number, b: number) => number;
  /** Operands, then the result that users count on to the last bit. The first row is also compiled as constants. */
  readonly exact: readonly Row[];
}

/** Functions that share their operands, and so a kernel. */
interface Family {
  readonly arity: 1 | 2;
  readonly functions: Partial<Record<OpName, MathsFunction>>;
  /** Where these functions are hardest to get right. */
  hardRows(type: Float, random: Random): Row[];
}

const SAMPLES = 150;
const range = (first: number, last: number) => times(last - first + 1, (i) => first + i);
const signed = (random: Random, size: number) => random.pick([size, -size]);
const draw = (...makers: (() => number | Row)[]) => makers.flatMap((make) => times(SAMPLES, () => [make()].flat()));

const leastPower = (type: Float) => Math.round(Math.log2(ulpAt(type, 0)));
const overflowPower = (type: Float) => Math.round(Math.log2(largestFinite(type)));
const anyFloat = (type: Float, random: Random) =>
  signed(random, random.between(1, 2) * 2 ** random.integer(leastPower(type), overflowPower(type) - 1));
/** From a few ULP away to the same size again. */
const near = (type: Float, random: Random, centre: number) =>
  centre * (1 + random.between(-1, 1) * ulpAt(type, 1) ** random.between(0, 1));

const ZERO_AT_ZERO = [
  [0, 0],
  [-0, -0],
];
const POWERS_OF_TWO = [10, ...range(-126, 127)];
const POWERS_OF_TEN = [3, ...range(0, 10)];

const EXPONENTIAL: Family = {
  arity: 1,
  functions: {
    exp: { run: (a) => Math.exp(a), exact: [[0, 1]] },
    expm1: { run: (a) => Math.expm1(a), exact: [[-200, -1], ...ZERO_AT_ZERO] },
    sinh: { run: (a) => Math.sinh(a), exact: ZERO_AT_ZERO },
    cosh: { run: (a) => Math.cosh(a), exact: [[0, 1]] },
    tanh: { run: (a) => Math.tanh(a), exact: [[200, 1], [-200, -1], ...ZERO_AT_ZERO] },
    erf: { run: (a, _b, _c, gpu) => gpu.erf(a), reference: erf, exact: [[7, 1], [-7, -1], ...ZERO_AT_ZERO] },
  },
  hardRows: (type, random) =>
    draw(
      () => random.between(-25, 25),
      () => random.between(leastPower(type) - 2, overflowPower(type) + 2) * Math.LN2,
      () => signed(random, (overflowPower(type) + random.between(-4, 1.5)) * Math.LN2),
      () => near(type, random, random.integer(-8, 8) * (Math.LN2 / 2)),
    ),
};

const LOGARITHMIC: Family = {
  arity: 1,
  functions: {
    log: { run: (a) => Math.log(a), exact: [[1, 0]] },
    log1p: { run: (a) => Math.log1p(a), exact: [[-1, Number.NEGATIVE_INFINITY], ...ZERO_AT_ZERO] },
    log2: { run: (a) => Math.log2(a), exact: POWERS_OF_TWO.map((k) => [2 ** k, k]) },
    log10: { run: (a) => Math.log10(a), exact: POWERS_OF_TEN.map((k) => [Number(`1e${k}`), k]) },
    asinh: { run: (a) => Math.asinh(a), exact: ZERO_AT_ZERO },
    acosh: { run: (a) => Math.acosh(a), exact: [[1, 0]] },
    atanh: { run: (a) => Math.atanh(a), exact: [[1, Number.POSITIVE_INFINITY], ...ZERO_AT_ZERO] },
    cbrt: { run: (a) => Math.cbrt(a), exact: [3, ...range(-100, 100)].map((n) => [n * n * n, n]) },
  },
  hardRows: (type, random) => draw(() => near(type, random, Math.SQRT2 * 2 ** random.integer(-2, 2))),
};

/** Of all floats of each type, the one nearest to a multiple of π/2. */
const WORST_ANGLES = { f32: 16367173 * 2 ** 72, f64: 6381956970095103 * 2 ** 797 };

/** Chromium's `Math` is 8 ULP or more off at the worst angle, so the value there comes from 1500-bit arithmetic. */
const orAtWorstAngle = (plain: (a: number) => number, value: number) => (a: number) =>
  a === WORST_ANGLES.f64 ? value : plain(a);

const CIRCULAR: Family = {
  arity: 1,
  functions: {
    sin: { run: (a) => Math.sin(a), exact: ZERO_AT_ZERO },
    cos: { run: (a) => Math.cos(a), reference: orAtWorstAngle(Math.cos, -4.687165924254628e-19), exact: [[0, 1]] },
    tan: { run: (a) => Math.tan(a), reference: orAtWorstAngle(Math.tan, -2.133485385753704e18), exact: ZERO_AT_ZERO },
    asin: { run: (a) => Math.asin(a), exact: ZERO_AT_ZERO },
    acos: { run: (a) => Math.acos(a), exact: [[1, 0]] },
    atan: { run: (a) => Math.atan(a), exact: ZERO_AT_ZERO },
  },
  hardRows: (type, random) => [
    [WORST_ANGLES[type]],
    ...range(1, 200).map((turns) => [turns * (Math.PI / 2)]),
    ...draw(
      () => signed(random, Math.round(2 ** random.between(7, 34)) * (Math.PI / 2)),
      () => near(type, random, signed(random, 0.5)),
    ),
  ],
};

/** Every whole power of a small base that f32 holds. */
const wholePowers = (base: number) =>
  range(0, Math.floor(24 / Math.log2(Math.abs(base)))).map((k) => [base, k, Number(BigInt(base) ** BigInt(k))]);

const BINARY: Family = {
  arity: 2,
  functions: {
    pow: {
      run: (a, b) => a ** b,
      reference: pow,
      exact: [
        [-3, 5, -243],
        ...[-3, 5, 7, 10].flatMap(wholePowers),
        ...POWERS_OF_TWO.map((k) => [2, k, 2 ** k]),
        ...range(2, 30).map((n) => [n * n, 0.5, n]),
      ],
    },
    hypot: {
      run: (a, b) => Math.hypot(a, b),
      exact: [0, -100, 100, 125].map((k) => [3, -4, 5].map((side) => side * 2 ** k)),
    },
    atan2: { run: (a, b) => Math.atan2(a, b), exact: [[-0, 1, -0]] },
  },
  hardRows(type, random) {
    const anyPowerOf = (base: number) => [
      base,
      random.between(leastPower(type), overflowPower(type)) / Math.log2(base),
    ];
    const alike = (a: number) => [a, a * random.between(-2, 2)];
    return draw(
      () => anyPowerOf(random.between(0.5, 2)),
      () => anyPowerOf(near(type, random, 1)),
      () => anyPowerOf(1 + random.between(-1, 1) * 2 ** -22),
      () => anyPowerOf(Math.abs(anyFloat(type, random))),
      () => [random.between(-10, 0), random.integer(-30, 30)],
      () => alike(anyFloat(type, random)),
    );
  },
};

function rowsFor({ arity, functions, hardRows }: Family, type: Float, random: Random): Row[] {
  const edges = edgesOf(type) as number[];
  const each = (make: () => number) => () => times(arity, make);
  const rows = [
    ...(arity === 1 ? edges.map((a) => [a]) : edges.flatMap((a) => edges.map((b) => [a, b]))),
    ...Object.values(functions).flatMap(({ exact }) => exact.map((row) => row.slice(0, arity))),
    ...draw(
      each(() => anyFloat(type, random)),
      each(() => random.between(-1, 1)),
      each(() => random.between(-7, 7)),
      each(() => signed(random, 2 ** random.between(-30, 34))),
      each(() => near(type, random, signed(random, 1))),
    ),
    ...hardRows(type, random),
  ];
  return rows.map((row) => row.map((value) => narrow(type, value) as number));
}

/** Where f64 is emulated, every copy of a function is thousands of instructions for the driver, so it gets one. */
function constantsFor({ exact }: MathsFunction, arity: number, type: Float): Constants[] {
  const first = exact[0]!.slice(0, arity);
  if (type === 'f64') return [first];
  const values = [Number.NaN, Number.NEGATIVE_INFINITY, 0.75, 2 ** 100];
  if (arity === 1) return [first, ...values.map((value) => [value])];
  return [first, [0, -1], [Number.NaN, 0], [undefined, 0.5], [undefined, -3], [2]];
}

function probeFor(op: OpName, entry: MathsFunction, arity: number, type: Float): Probe {
  const { run, reference = run as (a: number, b: number) => number, exact } = entry;
  const { ulp = 0, relaxedUlp = ulp } = OPS[op];
  const keyOf = (row: Row) => String(row.slice(0, arity).map((value) => (Object.is(value, -0) ? '-0' : value)));
  const exactResults = new Map(exact.map((row) => [keyOf(row), row[arity]!]));
  /** The reference's own error comes out of the bound for f64. */
  const bound = (features: Features) => (type === 'f64' ? ulp - 1 : features.ieeeF32 ? ulp : relaxedUlp);
  return {
    address: `ops/${op}/${type}`,
    run,
    arity,
    constants: constantsFor(entry, arity, type),
    expect(a, b, _c, features) {
      const result = reference(a, b);
      // A zero must have its sign, although one that stands for an underflow may have rounded the other way.
      const zero = oneOf(result, Math.sign(1 / result) * ulpAt(type, smallestNormal(type)));
      return exactResults.get(keyOf([a, b])) ?? (result === 0 ? zero : withinUlps(type, result, bound(features)));
    },
  };
}

const FAMILIES = { exponential: EXPONENTIAL, logarithmic: LOGARITHMIC, circular: CIRCULAR, binary: BINARY };

export const mathsCases: Case[] = (['f32', 'f64'] as const).flatMap((type) =>
  Object.entries(FAMILIES).flatMap(([name, family]) =>
    probeCases({
      name: `${name}/${type}`,
      type,
      operands: (random) => rowsFor(family, type, random),
      probes: Object.entries(family.functions).map(([op, entry]) => probeFor(op as OpName, entry, family.arity, type)),
    }),
  ),
);
