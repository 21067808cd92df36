/** The library's selections, histograms and radix sorts. */
import { SCALAR_TYPES, type ScalarType } from '@lockstep-gpu/compiler';
import { ArgumentError, type DataType, type Device, f32, f64, i16, i32, u8, u32 } from '@lockstep-gpu/core';
import {
  argsort,
  compact,
  histogram,
  partition,
  runLengthEncode,
  type Selection,
  sort,
  unique,
} from '@lockstep-gpu/kernels';
import { type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectValues } from '../expect.ts';
import type { Scalar } from '../numbers.ts';
import { edgesOf, poisonOf, randomValues, times } from '../values.ts';
import { withLimits } from '../wrap-backend.ts';
import { AFFINE, affinesOf } from './library-affine.ts';
import { randomWords, sizeCases } from './library-sizes.ts';

const LENGTH = 20_011;

/** The first `count` of `expected` are the selected ones. */
async function expectSelection(
  { keep }: Context,
  result: Selection<DataType>,
  expected: ArrayLike<unknown>,
  count = expected.length,
) {
  expectValues('the count', await keep(result.count).read(), [count]);
  expectValues('values', await keep(result.values).read(0, expected.length), expected);
}

const runStarts = (items: ArrayLike<unknown>) =>
  times(items.length, (i) => i).filter((i) => i === 0 || items[i] !== items[i - 1]);

const selectCases = [
  ...sizeCases('library/compact', (context, words) =>
    expectSelection(
      context,
      compact(context.upload(u32, words), (x) => x % 3 === 0),
      words.filter((x) => x % 3 === 0),
    ),
  ),
  ...thorough([
    ...sizeCases('library/partition', (context, words) => {
      const [kept, others] = [words.filter((x, i) => (x ^ i) & 2), words.filter((x, i) => !((x ^ i) & 2))];
      const result = partition(context.upload(u32, words), (x, i) => (x ^ i) & 2);
      return expectSelection(context, result, [...kept, ...others], kept.length);
    }),
    ...sizeCases('library/unique', (context, words) => {
      const items = words.map((word) => word >>> 30);
      return expectSelection(
        context,
        unique(context.upload(u32, items)),
        runStarts(items).map((i) => items[i]),
      );
    }),
    ...sizeCases('library/runLengthEncode', async (context, words) => {
      const items = Uint8Array.from(words, (word) => word >>> 30);
      const starts = runStarts(items);
      const runs = runLengthEncode(context.upload(u8, items));
      await expectSelection(
        context,
        runs,
        starts.map((i) => items[i]),
      );
      const lengths = times(items.length, (run) => (starts[run + 1] ?? items.length) - (starts[run] ?? items.length));
      expectValues('lengths', await context.keep(runs.lengths).read(), lengths);
    }),
    ...casesOf('library/compact', {
      async 'structs-by-flags'(context) {
        const words = randomWords(LENGTH, context.random);
        const [items, flags] = [affinesOf(words), Uint8Array.from(words)];
        const result = compact(
          [context.upload(AFFINE, items), context.upload(u8, flags)],
          (_, flag, _i, { limit }) => flag < limit,
          {
            params: { limit: i32 },
            args: { limit: 9 },
            out: context.poisoned(AFFINE, LENGTH),
          },
        );
        const kept = items.filter((_, i) => flags[i]! < 9);
        await expectSelection(
          context,
          result,
          times(LENGTH, (i) => kept[i] ?? poisonOf(AFFINE)),
          kept.length,
        );
      },
      async 'in-place'(context) {
        const words = randomWords(LENGTH, context.random);
        const [items, kept] = [context.upload(u32, words), words.filter((x) => x % 3 === 0)];
        const result = compact(items, (x) => x % 3 === 0, { out: items });
        await expectSelection(context, result, [...kept, ...words.slice(kept.length)], kept.length);
      },
    }),
    ...casesOf('library/unique', {
      async 'own-equality'(context) {
        const items = times(LENGTH, (i) => ({ a: Math.floor(i / 7), b: i }));
        const result = unique(context.upload(AFFINE, items), { equals: (before, item) => before.a === item.a });
        await expectSelection(
          context,
          result,
          items.filter(({ b }) => b % 7 === 0),
        );
        await expectError(() => unique(context.upload(AFFINE, [])), ArgumentError, 'unique()', '`equals`');
      },
    }),
  ]),
];

function countsOf(values: Iterable<number>, bins: number): number[] {
  const counts = times(bins, () => 0);
  for (const bin of values) if (bin >= 0 && bin < bins) counts[Math.floor(bin)]!++;
  return counts;
}

/** Half of the items go to six neighbouring bins and the last, some of them in long runs. The others spread evenly. */
async function checkManyBins({ keep, random }: Context, device: Device, bins: number, length: number) {
  const items = new Int32Array(length).map((_, i) => {
    if (i % 2048 < 600) return i % 4096 < 2048 ? 8 : bins - 1;
    return i % 3 === 0 ? random.integer(6, 11) : random.integer(-1, bins);
  });
  const counts = keep(histogram(keep(device.upload(items)), { bins }));
  expectValues(`of ${length} items in ${bins} bins, counts`, await counts.read(), countsOf(items, bins));
}

const histogramCases = thorough([
  ...sizeCases('library/histogram', async ({ upload, keep }, words) => {
    for (const bins of [300, 5000]) {
      const result = histogram(upload(u32, words), { bins, binOf: (x) => x >> 18 });
      expectValues(
        `of ${bins} bins, counts`,
        await keep(result).read(),
        countsOf(
          Array.from(words, (x) => x >> 18),
          bins,
        ),
      );
    }
  }),
  ...casesOf('library/histogram', {
    /** With little shared memory, these bins get 32, 16 and 8 bits there, then need slices, and then do not fit. */
    async 'many-bins'(context) {
      const device = await context.open(withLimits(context.backend, { maxSharedBytes: 12_288 }));
      for (const bins of [2401, 4801, 9001, 10_003]) await checkManyBins(context, device, bins, 17 * bins);
      await checkManyBins(context, device, 500_009, 50_021);
    },
    async 'all-shared-memory'(context) {
      const { device, keep } = context;
      const isGpu = device.info.type === 'gpu';
      for (const bins of isGpu ? [10_001, 65_536, 250_007] : [10_001]) {
        await checkManyBins(context, device, bins, 17 * bins);
        // Enough for a group to overflow 16 bits.
        const length = isGpu ? 30_000_001 : 100_003;
        const counts = keep(histogram(keep(device.alloc(u8, length)), { bins, binOf: (_, i) => 4 + (i & 1) }));
        expectValues('counts', await counts.read(3, 7), [0, (length + 1) / 2, (length - 1) / 2, 0]);
      }
    },
    async 'own-bins'({ upload, poisoned }) {
      const out = poisoned(i32, 3);
      expectValues(
        'counts',
        await histogram(upload(f32, [0, 2.5, -0.5, 3, Number.NaN, 2]), { bins: 3, out }).read(),
        [1, 0, 2],
      );
    },
    async 'integer-range'({ upload, keep, random }) {
      const values = [...edgesOf('i32'), ...randomValues(i32, LENGTH, random)] as number[];
      for (const [bins, low, high] of [
        [8, -(2 ** 31), 2 ** 31],
        [7, -(2 ** 31), 2 ** 31],
        [1, -(2 ** 31), 2 ** 31],
        [10, -7, 33],
        [10, 0, 3],
      ] as const) {
        const result = histogram(upload(i32, values), { bins, range: [low, high] });
        expectValues(
          `of ${bins} bins, counts`,
          await keep(result).read(),
          countsOf(
            values.map((x) => ((x - low) * bins) / (high - low)),
            bins,
          ),
        );
      }
    },
    async 'float-range'({ upload, keep }) {
      for (const type of [f32, f64]) {
        const items = upload(type, [-1, -1.01, -0.51, -0.5, 0.99999, 1, Number.NaN, Number.POSITIVE_INFINITY]);
        expectValues('counts', await keep(histogram(items, { bins: 4, range: [-1, 1] })).read(), [2, 1, 0, 1]);
      }
    },
    async 'bad-arguments'({ upload }) {
      const items = upload(i16, [1]);
      await expectError(() => histogram(items, { bins: -1 }), ArgumentError, 'histogram()', '`bins`');
      await expectError(() => histogram(items, { bins: 2, range: [1, 1] }), ArgumentError, '`range`');
      await expectError(() => histogram(items, { bins: 2, range: [0.5, 2] }), ArgumentError, 'integers');
      const wide = { bins: 4, range: [-3e38, 3e38] } as const;
      await expectError(() => histogram(upload(f32, [1]), wide), ArgumentError, 'too wide or too narrow for f32');
      await expectError(() => histogram([items, items], { bins: 2 }), ArgumentError, '`binOf`');
      await expectError(() => histogram(upload(AFFINE, []), { bins: 2 }), ArgumentError, '`binOf`');
      await expectError(() => histogram(items, { bins: 2, out: upload(i32, [0]) }), ArgumentError, '`out` has 1');
    },
  }),
]);

/** The indices in stable order. */
function orderOf(keys: ArrayLike<Scalar>, descending = false): Int32Array {
  const isBelow = (a: Scalar, b: Scalar) => a < b || (Object.is(a, -0) && Object.is(b, 0));
  const compare = (a: Scalar, b: Scalar) =>
    Number(Number.isNaN(a)) - Number(Number.isNaN(b)) ||
    (descending ? -1 : 1) * (Number(isBelow(b, a)) - Number(isBelow(a, b)));
  return new Int32Array(keys.length).map((_, i) => i).sort((i, j) => compare(keys[i]!, keys[j]!) || i - j);
}

async function checkPairs({ upload }: Context, type: ScalarType, given: ArrayLike<Scalar>, descending = false) {
  const [keys, values] = [
    upload(type, given as never),
    upload(
      i32,
      times(given.length, (i) => i),
    ),
  ];
  sort(keys, { values, descending });
  const order = orderOf(given, descending);
  expectValues('values', await values.read(), order);
  expectValues(
    'keys',
    await keys.read(),
    Array.from(order, (i) => given[i]),
  );
}

const sortCases = [
  ...casesOf('library/sort', {
    'several-tiles': (context) =>
      checkPairs(
        context,
        u32,
        randomWords(9001, context.random).map((x) => x & 0x81818181),
      ),
    'special-values': (context) =>
      checkPairs(context, f32, [3, Number.NaN, 1, 0, -0, Number.NEGATIVE_INFINITY, 2, -2, 1]),
    async 'bad-arguments'({ upload }) {
      const keys = upload(u32, [2, 1]);
      await expectError(() => sort(keys, { values: upload(u32, [1]) }), ArgumentError, 'sort()', '`values` has 1');
      await expectError(() => sort(keys, { values: keys }), ArgumentError, 'overlaps');
      await expectError(() => sort(upload(AFFINE, []) as never), ArgumentError, 'not a scalar type');
    },
  }),
  ...thorough([
    ...sizeCases('library/sort', async ({ upload }, words) => {
      expectValues('keys', await sort(upload(u32, words)).read(), words.sort());
    }),
    // Many keys are equal, which shows whether they keep their order.
    ...sizeCases('library/sort/pairs', (context, words) =>
      checkPairs(
        context,
        u32,
        words.map((x) => x & 0xc3c3c3c3),
      ),
    ),
    ...sizeCases('library/argsort', async ({ upload, keep }, words) => {
      const floats = new Float32Array(words.buffer);
      const keys = upload(f32, floats);
      expectValues('indices', await keep(argsort(keys, { descending: true })).read(), orderOf(floats, true));
      expectValues('keys', await keys.read(), floats);
    }),
    ...Object.values(SCALAR_TYPES).flatMap((type) =>
      [false, true].map(
        (descending): Case => ({
          address: `library/sort/${type.name}/${descending ? 'descending' : 'ascending'}`,
          async run(context) {
            for (const length of [50, LENGTH]) {
              const keys = [
                ...edgesOf(type.name),
                ...randomValues(type, length, context.random),
                ...edgesOf(type.name),
              ];
              await checkPairs(context, type, keys, descending);
            }
          },
        }),
      ),
    ),
    ...casesOf('library/sort', {
      async 'struct-values'({ upload, random }) {
        const words = randomWords(LENGTH, random);
        const [keys, items] = [Uint8Array.from(words), affinesOf(words)];
        const values = upload(AFFINE, items);
        sort(upload(u8, keys), { values });
        expectValues(
          'values',
          await values.read(),
          Array.from(orderOf(keys), (i) => items[i]),
        );
      },
      async 'part-of-a-buffer'({ upload, random }) {
        const bytes = Uint8Array.from(randomWords(LENGTH, random));
        const whole = upload(u8, bytes);
        sort(whole.view(3, LENGTH - 2));
        bytes.subarray(3, LENGTH - 2).sort();
        expectValues('the buffer', await whole.read(), bytes);
      },
    }),
  ]),
];

export const librarySelectCases: readonly Case[] = [...selectCases, ...histogramCases, ...sortCases];
