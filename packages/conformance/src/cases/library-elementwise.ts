/** Arithmetic on each element and on each cell of a vector field, against f64. */
import { f16, f32, f64, i32, i64, SCALAR_TYPES, type ScalarType, u8, u32 } from '@lockstep-gpu/compiler';
import { ArgumentError, type Buffer } from '@lockstep-gpu/core';
import {
  add,
  div,
  divOrZero,
  type FloatType,
  log,
  madd,
  map,
  mask,
  mul,
  negate,
  type OutputOption,
  scale,
  sigmoid,
  sigmoidGradient,
  square,
  sub,
  vectorCross,
  vectorDot,
  vectorNormalize,
} from '@lockstep-gpu/kernels';
import { type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectValues, oneOf, within, withinUlps } from '../expect.ts';
import { type FloatName, isFloat, narrow, type Scalar, ulpAt } from '../numbers.ts';
import { poisonOf, randomValues, sumOf, times } from '../values.ts';
import { framed, pastTheCap } from './library-frames.ts';

const CALLS = { add, sub, mul, div, divOrZero, negate, square, log, sigmoid, sigmoidGradient };

const LENGTHS = [0, 1, 1027];
/** Whole tiles, and the elements of a 10×2000 matrix. */
const MORE_LENGTHS = [3, 1023, 1024, 20_000];

interface Operation {
  /** The exact result. It is given bigints for the integer types. */
  exact(a: number, b: number): number;
  /** Only floats have one. */
  readonly ulps?: number;
  readonly types: readonly ScalarType[];
}

const logistic = (x: number) => 1 / (1 + Math.exp(-x));

const OPERATIONS = {
  add: { exact: (a, b) => a + b, types: [f64, i64] },
  sub: { exact: (a, b) => a - b, types: [f16, u32] },
  mul: { exact: (a, b) => a * b, types: Object.values(SCALAR_TYPES).filter((type) => type !== f32) },
  div: { exact: (a, b) => a / b, ulps: 2.5, types: [f64] },
  divOrZero: { exact: (a, b) => (b === 0 ? 0 : a / b), ulps: 2.5, types: [f64] },
  negate: { exact: (a) => -a, types: [u32, i64] },
  square: { exact: (a) => a * a, types: [f64, u8] },
  log: { exact: Math.log, ulps: 4, types: [f64, f16] },
  sigmoid: { exact: logistic, ulps: 12, types: [f64, f16] },
  sigmoidGradient: { exact: (x) => logistic(x) * logistic(-x), ulps: 20, types: [f64] },
} satisfies Record<string, Operation>;

type Name = keyof typeof OPERATIONS;

function expectedOf({ exact, ulps }: Operation, { name }: ScalarType, a: Scalar, b: Scalar): unknown {
  if (!isFloat(name)) return narrow(name, exact(BigInt(a) as never, BigInt(b) as never));
  const result = exact(a as number, b as number);
  return result === 0 ? oneOf(0, -0) : ulps ? withinUlps(name, result, ulps) : narrow(name, result);
}

async function checkOperation(context: Context, name: Name, type: ScalarType, length: number, starts = [0, 0, 0]) {
  const operation: Operation = OPERATIONS[name];
  const a = randomValues(type, length, context.random).map((x) => (name === 'log' ? Math.abs(x as number) : x));
  const b = randomValues(type, length, context.random).map((x, i) => (name === 'divOrZero' && i % 3 === 0 ? 0 : x));
  const out = framed(context, type, length, starts[0]!);
  const operands = [a, b]
    .slice(0, operation.exact.length)
    .map((values, k) => framed(context, type, values, starts[k + 1]!).view);
  (CALLS[name] as (...args: unknown[]) => unknown)(...operands, { out: out.view });
  const expected = a.map((x, i) => expectedOf(operation, type, x, b[i]!));
  await out.expect(`of ${length}, out`, expected);
}

const sweep = (name: Name, type: ScalarType, lengths: readonly number[]) => async (context: Context) => {
  for (const length of lengths) await checkOperation(context, name, type, length);
};

const QUICK: readonly Name[] = ['mul', 'divOrZero', 'sigmoid'];

const operationCases = (Object.keys(OPERATIONS) as Name[]).flatMap((name) =>
  [f32, ...OPERATIONS[name].types].map((type): Case => {
    const isQuick = type === f32 && QUICK.includes(name);
    const lengths = isQuick ? LENGTHS : [...LENGTHS, ...(type === f32 ? MORE_LENGTHS : [2051])];
    return { address: `library/${name}/${type.name}`, thorough: !isQuick, run: sweep(name, type, lengths) };
  }),
);

const draw = ({ random }: Context, type: FloatType, length: number) => randomValues(type, length, random);

/** Any order of adding the products, fused or not, is within this of their sum. */
const sumWithin = ({ name }: FloatType, products: readonly number[]) =>
  within(sumOf(products), (products.length + 1) * ulpAt(name as FloatName, sumOf(products.map(Math.abs))));

async function checkMadd(context: Context, type: FloatType, count: number, length: number) {
  const [factors, terms] = [draw(context, type, count), times(count, () => draw(context, type, length))];
  const out = framed(context, type, length, 0);
  madd(
    terms.map((values, k) => [factors[k]!, context.upload(type, values)]),
    { out: out.view },
  );
  const products = (i: number) => terms.map((values, k) => factors[k]! * values[i]!);
  await out.expect(
    `for ${count} terms of ${length}, out`,
    times(length, (i) => sumWithin(type, products(i))),
  );
}

/** Every finite f16 from 0 up. */
const HALVES = times(
  0x7c00,
  (bits) => (bits < 1024 ? bits : 1024 + (bits % 1024)) * 2 ** (Math.max(bits >> 10, 1) - 25),
);

const arithmeticCases = [
  ...casesOf('library', {
    async 'sub/numbers'({ upload, keep }) {
      const a = upload(f32, [1, 2, 4]);
      for (const from of [1, 2.5]) {
        expectValues(`${from} - a`, await keep(sub(from, a)).read(), [from - 1, from - 2, from - 4]);
      }
    },
    async 'madd/seven'(context) {
      for (const length of LENGTHS) await checkMadd(context, f32, 7, length);
    },
    async 'add/refusals'({ upload }) {
      const [three, four, whole] = [upload(f32, [1, 2, 3]), upload(f32, [1, 2, 3, 4]), upload(i32, [1, 2, 3])];
      await expectError(() => add(three, four), ArgumentError, 'add()', '`b` has 4', 3);
      await expectError(() => add(three, 1, { out: four }), ArgumentError, '`out` has 4', 3);
      await expectError(() => add(three, whole as never), ArgumentError, 'i32', 'f32');
      await expectError(() => add(three, '1' as never), ArgumentError, '`b`', 'string');
      await expectError(() => add<FloatType>(1, 2), ArgumentError, 'not a buffer');
      await expectError(() => div(whole as never, 2), ArgumentError, 'i32', 'f32 or f64');
      await expectError(() => madd(times(8, () => [1, three])), ArgumentError, '1 to 7', 8);
      await expectError(() => madd([three, four].map((term) => [1, term])), ArgumentError, 'terms[1]', 4, 3);
      await expectError(() => vectorDot(four, four), ArgumentError, 4, 'multiple of 3');
      await expectError(() => vectorCross(three, four), ArgumentError, '`b` has 4', '1×3');
      await expectError(() => mask(four, whole), ArgumentError, '`field` has 4', 3);
    },
    async 'mul/overlapping'({ random, upload }) {
      const length = 1027;
      for (const shift of [1, -4]) {
        const [values, b] = [randomValues(f32, length + 8, random), randomValues(f32, length, random)];
        const whole = upload(f32, values);
        mul(whole.view(4, 4 + length), upload(f32, b), { out: whole.view(4 + shift, 4 + shift + length) });
        const expected = values.toSpliced(4 + shift, length, ...b.map((x, i) => Math.fround(x * values[4 + i]!)));
        expectValues(`with out ${shift} past a, the buffer`, await whole.read(), expected);
      }
    },
  }),
  ...thorough(
    casesOf('library', {
      'mul/sizes': sweep('mul', f32, MORE_LENGTHS),
      'add/1001x999': sweep('add', f32, [1001 * 999]),
      async 'mul/unaligned'(context) {
        await checkOperation(context, 'mul', f32, 4099, [1, 2, 3]);
        await checkOperation(context, 'mul', u8, 4099, [3, 1, 2]);
      },
      async 'mul/past-the-cap'(context) {
        const [device, length] = await pastTheCap(context, 2 ** 27 + 2 ** 16 + 3, 20011);
        const a = new Uint8Array(length);
        for (let i = 0; i < length; i++) a[i] = i % 251;
        const out = mul(device.upload(a), device.alloc(u8, length).fill(3), {
          out: device.alloc(u8, length).fill(poisonOf(u8)),
        });
        for (let i = 0; i < length; i++) a[i]! *= 3;
        expectValues('out', await out.read(), a);
      },
      async 'scale/in-place'({ upload, keep }) {
        const a = upload(f32, [1, 2, -4]);
        for (const factor of [0.5, -3]) scale(a, factor, { out: a });
        expectValues('a', await a.read(), [-1.5, -3, 6]);
        expectValues('the i64 result', await keep(scale(upload(i64, [3n]), 2n ** 40n)).read(), [3n << 40n]);
      },
      async 'sigmoid/tails'({ upload, keep }) {
        const x = upload(f32, [-1e30, -200, 0, 200, 1e30]);
        expectValues('the sigmoid', await keep(sigmoid(x)).read(), [0, 0, 0.5, 1, 1]);
        expectValues('its gradient', await keep(sigmoidGradient(x)).read(), [0, 0, 0.25, 0, 0]);
      },
      async 'sigmoid/every-f16'({ upload, keep }) {
        const values = [...HALVES, ...HALVES.map((x) => -x), Infinity, -Infinity];
        for (const name of ['sigmoid', 'sigmoidGradient'] as const) {
          const expected = values.map((x) => withinUlps('f16', OPERATIONS[name].exact(x), 0.51));
          const results = keep(CALLS[name](upload(f16, [...values, Number.NaN])));
          expectValues(name, await results.read(), [...expected, Number.NaN]);
        }
      },
      async 'map/every-f16'({ upload, keep }) {
        const values = [...HALVES, ...HALVES.map((x) => -x), Infinity, -Infinity, Number.NaN];
        expectValues('widened', await keep(map(upload(f16, values), (x) => x, { type: f32 })).read(), values);
        // Each one, the tie above it, and the f32 on either side of that.
        const nearTies = [1, 1 - 2 ** -23, 1 + 2 ** -23].flatMap((factor) =>
          HALVES.map((x) => Math.fround((x + ulpAt('f16', x) / 2) * factor)),
        );
        const wide = [...values, ...nearTies, 3e38, -1e-40];
        const expected = wide.map((x) => narrow('f16', x));
        expectValues('narrowed', await keep(map(upload(f32, wide), (x) => x, { type: f16 })).read(), expected);
      },
      async 'madd/terms'(context) {
        for (const count of [1, 2, 5]) await checkMadd(context, f32, count, 20_000);
        await checkMadd(context, f64, 3, 1027);
      },
    }),
  ),
];

/** One cell's components. */
const cellOf = (field: readonly number[], i: number) => times(3, (c) => field[(c * field.length) / 3 + i]!);

const VECTOR_CALLS = {
  vectorDot: {
    call: vectorDot,
    expected: (type: FloatType, a: number[], b: number[]) => [
      sumWithin(
        type,
        [0, 1, 2].map((c) => a[c]! * b[c]!),
      ),
    ],
  },
  vectorCross: {
    call: vectorCross,
    expected: (type: FloatType, [ax, ay, az]: number[], [bx, by, bz]: number[]) => [
      sumWithin(type, [ay! * bz!, -az! * by!]),
      sumWithin(type, [az! * bx!, -ax! * bz!]),
      sumWithin(type, [ax! * by!, -ay! * bx!]),
    ],
  },
  vectorNormalize: {
    call: (a: Buffer<FloatType>, _: unknown, options: OutputOption<FloatType>) => vectorNormalize(a, options),
    expected: ({ name }: FloatType, a: number[]) => a.map((x) => withinUlps(name, x / Math.hypot(...a), 10)),
  },
};

async function checkVectors(
  context: Context,
  name: keyof typeof VECTOR_CALLS,
  type: FloatType,
  cells: number,
  inPlace = false,
) {
  const { call, expected } = VECTOR_CALLS[name];
  const [a, b] = [draw(context, type, 3 * cells), draw(context, type, 3 * cells)];
  const results = times(cells, (i) => expected(type, cellOf(a, i), cellOf(b, i)));
  const length = name === 'vectorDot' ? cells : 3 * cells;
  const left = framed(context, type, a, 0);
  const out = inPlace ? left : framed(context, type, length, 0);
  call(left.view, context.upload(type, b), { out: out.view });
  await out.expect(
    `of ${cells} cells, out`,
    times(length, (i) => results[i % cells]![Math.floor(i / cells)]),
  );
}

async function checkMask(context: Context, type: ScalarType, maskType: ScalarType, cells: number, components: number) {
  const field = randomValues(type, cells * components, context.random);
  const keep = times(cells, () => narrow(maskType.name, context.random.pick([0, 0, 1, -3])));
  const out = framed(context, type, field.length, 0);
  mask(context.upload(type, field as never), context.upload(maskType, keep as never), { components, out: out.view });
  const expected = field.map((value, i) => (keep[i % cells] ? value : narrow(type.name, 0)));
  await out.expect(`of ${cells} cells, out`, expected);
}

const vectorCases = [
  ...casesOf('library', {
    'vectorCross/odd': (context) => checkVectors(context, 'vectorCross', f32, 771),
    'mask/vectors': (context) => checkMask(context, f32, u8, 1028, 3),
  }),
  ...thorough([
    ...(['vectorDot', 'vectorCross', 'vectorNormalize'] as const).flatMap((name) =>
      casesOf(`library/${name}`, {
        async f32(context) {
          for (const cells of [0, 1, 769, 1024, 20_000]) await checkVectors(context, name, f32, cells);
        },
        f64: (context) => checkVectors(context, name, f64, 1028),
      }),
    ),
    ...casesOf('library', {
      'vectorCross/in-place': (context) => checkVectors(context, 'vectorCross', f32, 2052, true),
      'vectorCross/f16': (context) => checkVectors(context, 'vectorCross', f16, 771, true),
      'vectorDot/f16': (context) => checkVectors(context, 'vectorDot', f16, 771),
      async 'vectorNormalize/extremes'({ upload, keep }) {
        for (const [type, sizes] of [
          [f32, [0, 1e-37, 1e-20, 1e-11, 1e11, 1e20, 7e37]],
          [f64, [0, 1e-307, 1e-160, 1e-90, 1e90, 1e160, 4e307]],
        ] as const) {
          const along = (parts: number[]) => parts.flatMap((part) => sizes.map((size) => part * size));
          const unit = [0.6, 0, -0.8].flatMap((part) => sizes.map((size) => within(size && part, 1e-6)));
          expectValues(type.name, await keep(vectorNormalize(upload<FloatType>(type, along([3, 0, -4])))).read(), unit);
        }
      },
      async 'mask/types'(context) {
        for (const cells of [0, 1, 20_001]) await checkMask(context, f32, f32, cells, 1);
        await checkMask(context, i64, i32, 771, 2);
        await checkMask(context, f16, i64, 1028, 9);
        for (const cells of [1, 771]) await checkMask(context, u8, u8, cells, 9);
      },
    }),
  ]),
];

export const libraryElementwiseCases: Case[] = [...operationCases, ...arithmeticCases, ...vectorCases];
