/** The library's maps, reductions and scans. */
import { SCALAR_TYPES, type ScalarType } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  BoundsError,
  f16,
  f32,
  f64,
  gpu,
  helper,
  i32,
  i64,
  input,
  KernelError,
  u8,
  u32,
  vec3,
} from '@lockstep-gpu/core';
import {
  argmax,
  argmin,
  dot,
  gather,
  map,
  mapReduce,
  max,
  min,
  reduce,
  scan,
  scatter,
  sum,
} from '@lockstep-gpu/kernels';
import { type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectValue, expectValues, within } from '../expect.ts';
import { isFloat, narrow, type Scalar } from '../numbers.ts';
import { elementsOf, poisonOf, randomValues, sumOf, times } from '../values.ts';
import { wrapBackend } from '../wrap-backend.ts';
import { AFFINE, affinesOf, COMPOSE, compose, runningTotals } from './library-affine.ts';
import { atTileEdges, sizeCases, type Words } from './library-sizes.ts';

const wrappingSum = (words: Words) => words.reduce((total, word) => (total + word) >>> 0, 0);
const LENGTH = 20_011;

const forTypes = (
  prefix: string,
  types: readonly ScalarType[],
  run: (context: Context, type: ScalarType) => Promise<void>,
) => thorough(types.map((type) => ({ address: `${prefix}/${type.name}`, run: (context) => run(context, type) })));

/** Small whole numbers, whose sums are exact in any order. */
const wholeValues = ({ random }: Context, { name }: ScalarType) =>
  times(LENGTH, () => narrow(name, random.integer(-3, 3)));
const addAs = (type: ScalarType) => (a: Scalar, b: Scalar) =>
  narrow(type.name, isFloat(type.name) ? Number(a) + Number(b) : BigInt(a) + BigInt(b));

const scanCases = [
  ...sizeCases('library/scan', async ({ upload, keep }, words) => {
    const sums = runningTotals(words, (a, b) => (a + b) >>> 0, 0);
    expectValues('the sums', await keep(scan(upload(u32, words))).read(), sums.slice(0, -1));
  }),
  ...thorough(
    sizeCases('library/scan/not-commutative', async ({ upload, keep }, words) => {
      const items = affinesOf(words);
      const result = keep(scan(upload(AFFINE, items), { ...COMPOSE, inclusive: true }));
      expectValues('the maps', await result.read(), runningTotals(items, compose, COMPOSE.identity).slice(1));
    }),
  ),
  ...forTypes('library/scan', [u8, i64, f16, f64], async (context, type) => {
    const values = wholeValues(context, type);
    const result = context.keep(scan(context.upload(type, values as never), { inclusive: true }));
    expectValues('the sums', await result.read(), runningTotals(values, addAs(type), narrow(type.name, 0)).slice(1));
  }),
  ...casesOf('library/scan', {
    async 'in-place'({ upload }) {
      const items = upload(
        u32,
        times(LENGTH, () => 2),
      );
      expectValues(
        'the sums',
        await scan(items, { out: items }).read(),
        times(LENGTH, (i) => 2 * i),
      );
    },
    async 'bad-arguments'({ upload }) {
      const [items, pairs] = [upload(u32, [1, 2]), upload(AFFINE, [])];
      await expectError(() => scan([1] as never), ArgumentError, 'scan()', 'not a buffer');
      await expectError(() => scan(items, { out: upload(u32, [1]) }), ArgumentError, '`out` has 1');
      await expectError(() => scan(items, { out: upload(f32, [1, 2]) as never }), ArgumentError, 'f32', 'u32');
      await expectError(() => scan(items, { operator: (a, b) => a * b }), ArgumentError, '`identity`');
      await expectError(() => scan(pairs), ArgumentError, '`operator`');
    },
  }),
  ...thorough(
    casesOf('library/scan', {
      async 'same-bits'({ upload, keep, random, device }) {
        const values = times(device.info.type === 'gpu' ? 4_000_037 : 50_021, () => Math.fround(random.between(0, 1)));
        const items = upload(f32, values);
        const run = async () => [await keep(scan(items)).read(), await keep(sum(items)).read()] as const;
        const [sums, total] = await run();
        const exact = runningTotals(values, (a, b) => a + b, 0).map((value) => within(value, value * 2e-6));
        expectValues('the sums', [...sums, ...total], exact);
        for (let round = 0; round < 4; round++) {
          const again = await run();
          expectValues('the sums again', again[0], sums);
          expectValues('the sum again', again[1], total);
        }
      },
      async unaligned({ upload, poisoned }) {
        const [items, out] = [
          upload(
            u32,
            times(LENGTH + 1, () => 3),
          ),
          poisoned(u32, LENGTH + 4),
        ];
        scan(items.view(1), { out: out.view(3, LENGTH + 3) });
        const margin = poisonOf(u32);
        expectValues('out', await out.read(), [margin, margin, margin, ...times(LENGTH, (i) => 3 * i), margin]);
      },
    }),
  ),
];

const EXTREMES = { min: [min, argmin, (a, b) => a < b], max: [max, argmax, (a, b) => a > b] } satisfies Record<
  string,
  [typeof min, typeof argmin, (a: Scalar, b: Scalar) => boolean]
>;

const extremeCases = Object.entries(EXTREMES).flatMap(([name, [extreme, locate, beats]]) => {
  const placeIn = (values: ArrayLike<Scalar>) => {
    let best = values.length > 0 ? 0 : -1;
    for (let i = 1; i < values.length; i++) if (beats(values[i]!, values[best]!)) best = i;
    return best;
  };
  return thorough([
    ...sizeCases(`library/${name}`, async ({ upload, keep }, words) => {
      const expected = words[placeIn(words)] ?? (name === 'min' ? 2 ** 32 - 1 : 0);
      expectValues('the result', await keep(extreme(upload(u32, words))).read(), [expected]);
    }),
    ...sizeCases(`library/arg${name}`, async ({ upload, keep }, words) => {
      expectValues('the index', await keep(locate(upload(u32, words))).read(), [placeIn(words)]);
    }),
    ...forTypes(`library/${name}`, Object.values(SCALAR_TYPES), async ({ upload, keep, random }, type) => {
      const values = randomValues(type, 300, random) as Scalar[];
      const items = upload(type, values as never);
      expectValues('the result', await keep(extreme(items)).read(), [values[placeIn(values)]]);
      expectValues('the index', await keep(locate(items)).read(), [placeIn(values)]);
    }),
    ...casesOf(`library/${name}`, {
      async 'special-values'({ upload, keep }) {
        const worst = name === 'min' ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY;
        const withNaN = upload(f32, [1, -worst, Number.NaN, 5, Number.NaN]);
        expectValues('with NaN', await keep(extreme(withNaN)).read(), [Number.NaN]);
        expectValues('the index with NaN', await keep(locate(withNaN)).read(), [2]);
        expectValues('of nothing', await keep(extreme(upload(f32, []))).read(), [worst]);
        expectValues('the index of infinity', await keep(locate(upload(f32, [worst, worst]))).read(), [0]);
      },
    }),
  ]);
});

const reduceCases = [
  ...sizeCases('library/sum', async ({ upload, keep }, words) => {
    expectValues('the sum', await keep(sum(upload(u32, words))).read(), [wrappingSum(words)]);
  }),
  ...thorough([
    ...sizeCases('library/reduce', async ({ upload, keep }, words) => {
      const items = affinesOf(words);
      expectValues('the map', await keep(reduce(upload(AFFINE, items), COMPOSE)).read(), [
        items.reduce(compose, COMPOSE.identity),
      ]);
    }),
    ...sizeCases('library/dot', async ({ upload, keep }, words) => {
      const others = words.slice().reverse();
      const expected = wrappingSum(words.map((word, i) => Math.imul(word, others[i]!)));
      expectValues('the product', await keep(dot(upload(u32, words), upload(u32, others))).read(), [expected]);
    }),
    ...sizeCases('library/mapReduce', async ({ upload, keep }, words) => {
      const [a, b] = [upload(u32, words), upload(u8, Uint8Array.from(words))];
      const result = mapReduce([a, b], (x, y, i, { bias }) => (x >>> 24) * (y & 1 ? 0.5 : 2) + i + bias, {
        type: f64,
        params: { bias: f32 },
        args: { bias: 3 },
      });
      const expected = sumOf(Array.from(words, (x, i) => (x >>> 24) * (x & 1 ? 0.5 : 2) + i + 3));
      expectValues('the sum', await keep(result).read(), [expected]);
    }),
    ...forTypes('library/sum', [u8, i64, f16, f64], async (context, type) => {
      const values = wholeValues(context, type);
      const result = context.keep(sum(context.upload(type, values as never)));
      expectValues('the sum', await result.read(), [values.reduce(addAs(type))]);
    }),
  ]),
];

const mapCases = [
  ...sizeCases('library/map', async ({ upload, keep }, words) => {
    const result = map([upload(u32, words), upload(u8, Uint8Array.from(words))], (x, y, i) => (x ^ y) + i);
    expectValues(
      'the result',
      await keep(result).read(),
      words.map((x, i) => (x & ~255) + i),
    );
  }),
  ...casesOf('library/map', {
    async 'compiles-once'({ backend, open }) {
      let compiled = 0;
      const counting = wrapBackend(backend, {
        device: (device) => ({
          compile(...args) {
            compiled++;
            return device.compile(...args);
          },
        }),
      });
      const items = (await open(counting)).upload(i32, [1, 2]);
      for (const step of [1, 1, 5, 1, 5]) {
        const lambda = helper({ uses: () => [step], body: (x: number) => x + step });
        expectValues('the result', await map(items, lambda).read(), [1 + step, 2 + step]);
      }
      expectValue('the number of kernels', compiled, 2);
    },
    async 'bad-arguments'({ upload }) {
      const [a, b] = [upload(i32, [1, 2]), upload(i32, [1])];
      await expectError(() => map([a, b], (x, y) => x + y), ArgumentError, 'map()', '`inputs[1]` has 1');
      await expectError(() => map([a, 3] as never, () => 0 as never), ArgumentError, '`inputs[1]` is not a buffer');
      await expectError(() => map([] as never, () => 0 as never), ArgumentError, 'empty');
      await expectError(() => map(a, undefined as never), ArgumentError, 'not a function');
      await expectError(() => map(a, (x) => x, { out: b }), ArgumentError, '`out` has 1');
    },
  }),
  ...thorough(
    casesOf('library/map', {
      async structs({ upload, keep }) {
        const points = times(700, (i) => ({ x: i, y: 1, z: -i }));
        const result = map(upload(vec3(f32), points), ({ x, y }, i) => ({ a: (x + y) | 0, b: i }), { type: AFFINE });
        expectValues(
          'the result',
          await keep(result).read(),
          times(700, (i) => ({ a: i + 1, b: i })),
        );
      },
      async overlapping({ upload }) {
        for (const shift of [0, 4]) {
          const whole = upload(
            i32,
            times(LENGTH + 4, (i) => i),
          );
          const items = whole.view(0, LENGTH);
          const out = map(items, (x) => -x - 1, { out: shift ? whole.view(shift) : items });
          expectValues(
            'out',
            await out.read(),
            times(LENGTH, (i) => -i - 1),
          );
        }
      },
      async 'checked-lambda'({ upload, keep, device }) {
        const [items, table] = [upload(i32, [0, 3]), upload(i32, [7, 8, 9])];
        const lookUp = map(items, (x, _, { table }) => table[x]!, { params: { table: input(i32) }, args: { table } });
        await expectError(() => keep(lookUp).read(), BoundsError, '"table"', 'index 3');
        await expectError(() => device.synchronize(), BoundsError);
        const local = helper({
          uses: () => [gpu],
          body(x: number) {
            const marks = gpu.local(gpu.i32, 2);
            marks[x] = 1;
            return marks[0]!;
          },
        });
        await expectError(() => keep(map(items, local)).read(), BoundsError, 'index 3');
        await expectError(() => device.synchronize(), BoundsError);
        await expectError(() => map(items, (x) => x * 0.5), KernelError, 'i32');
        await device.synchronize().catch(() => {});
      },
    }),
  ),
];

/** A permutation, since 7919 is a prime that divides none of the sizes. */
const shuffledIndices = (length: number) => new Int32Array(length).map((_, i) => (i * 7919) % length);

const movingCases = [
  ...thorough([
    ...sizeCases('library/gather', async ({ upload, keep }, words) => {
      const indices = words.map((word) => word % words.length);
      const result = keep(gather(upload(u32, words), upload(u32, indices)));
      expectValues(
        'the result',
        await result.read(),
        indices.map((index) => words[index]!),
      );
    }),
    ...sizeCases('library/scatter', async ({ upload, keep }, words) => {
      const indices = shuffledIndices(words.length);
      const result = await keep(scatter(upload(u32, words), upload(i32, indices))).read();
      expectValues(
        'what was sent',
        Uint32Array.from(indices, (index) => result[index]!),
        words,
      );
    }),
    ...casesOf('library/scatter', {
      async 'in-place'(context) {
        await atTileEdges(
          context,
          async (length) => {
            const points = times(length, (i) => ({ x: i, y: 2, z: 3 }));
            const items = context.upload(vec3(i32), points);
            scatter(
              items,
              context.upload(
                i32,
                times(length, (i) => length - 1 - i),
              ),
              { out: items },
            );
            expectValues('the points', await elementsOf(items), points.reverse());
          },
          [1000],
        );
      },
    }),
  ]),
  ...Object.entries({ gather, scatter }).map(
    ([name, move]): Case => ({
      address: `library/${name}/out-of-range`,
      async run({ upload, keep, device }) {
        const items = upload(f32, [1, 2]);
        expectValues('the result', await keep(move(items, upload(i32, [1, 0]))).read(), [2, 1]);
        await expectError(() => keep(move(items, upload(i32, [0, -1]))).read(), BoundsError, `"${name}"`, 'index -1');
        await expectError(() => device.synchronize(), BoundsError);
        await expectError(() => move(items, items as never), ArgumentError, '`indices`', 'i32 or u32');
      },
    }),
  ),
];

export const libraryScanCases: readonly Case[] = [
  ...scanCases,
  ...reduceCases,
  ...extremeCases,
  ...mapCases,
  ...movingCases,
];
