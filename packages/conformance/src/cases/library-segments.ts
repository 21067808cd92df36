/** The library's reductions and scans of segments, against plain loops. */
import { ArgumentError, BoundsError, f32, i32, u8, u32, type Vec2, vec2 } from '@lockstep-gpu/core';
import { reduceByKey, segmentedReduce, segmentedScan, spmv } from '@lockstep-gpu/kernels';
import type { Case, Context } from '../case.ts';
import { expectError, expectValues, within } from '../expect.ts';
import { times } from '../values.ts';
import {
  atManySizes,
  casesFor,
  expectFailure,
  indicesUpTo,
  KEY_PATTERNS,
  patternsOf,
  RECORD,
  randomInts,
  SEVERAL_TILES,
  type SizeCheck,
} from './library-merge-data.ts';
import {
  forEachItem,
  mapItems,
  offsetsFor,
  refusingBadOffsets,
  SEGMENT_PATTERNS,
  type SegmentCheck,
  segmentCasesFor,
} from './library-offsets.ts';

const segmentsIn = <T>(offsets: Int32Array, map: (start: number, end: number) => T) =>
  times(offsets.length - 1, (s) => map(offsets[s]!, offsets[s + 1]!));

/** Composes maps `n => n * x + y` of 32-bit integers, which does not commute. */
const compose = (a: Vec2, b: Vec2) => ({ x: Math.imul(a.x, b.x), y: (Math.imul(a.y, b.x) + b.y) | 0 });
const COMPOSITION = { operator: compose, identity: { x: 1, y: 0 } };
const randomMaps = ({ random }: Context, count: number) =>
  times(count, () => ({ x: random.u32() | 1, y: random.u32() | 0 }));
const flat = (maps: readonly Vec2[]) => maps.flatMap(({ x, y }) => [x, y]);

const checkReduce: SegmentCheck = async (context, offsets, count, what) => {
  const items = randomInts(context, count);
  const out = context.poisoned(i32, offsets.length - 1);
  segmentedReduce(context.upload(i32, items), context.upload(i32, offsets), { out });
  expectValues(
    what,
    await out.read(),
    segmentsIn(offsets, (start, end) => items.subarray(start, end).reduce((a, b) => a + b, 0)),
  );
};

const reduceCases = segmentCasesFor(
  'segmentedReduce',
  checkReduce,
  {
    ...refusingBadOffsets(({ upload }, offsets, count) =>
      segmentedReduce(upload(i32, new Int32Array(count)), upload(i32, offsets)),
    ),
  },
  {
    /** Inputs up to these limits have a kernel of their own. */
    async 'around-small'(context) {
      for (const count of [2 ** 16, 2 ** 16 + 1]) {
        for (const segments of [1, 1024, 1025]) {
          const offsets = Int32Array.from(times(segments + 1, (s) => Math.floor(count * (s / segments) ** 4)));
          await checkReduce(context, offsets, count, `with ${count} items in ${segments} segments, out`);
        }
      }
    },
    /** Every other segment looks valid by itself and spans all the items: to reduce those would take many minutes. */
    async 'overlapping-offsets'(context) {
      const count = 2 ** 20;
      const items = context.upload(i32, new Int32Array(count));
      const offsets = new Int32Array(count / 2).map((_, i) => (i % 2) * count);
      for (const call of [segmentedReduce, segmentedScan]) {
        context.keep(call(items, context.upload(i32, offsets)));
        await expectFailure(context, 'offsets must');
      }
    },
    async 'one-long-segment'(context) {
      const count = context.device.info.type === 'gpu' ? 11_000_003 : 1_600_003;
      await checkReduce(context, Int32Array.of(0, 3, count - 5, count), count, 'out');
    },
    async 'in-order'(context) {
      for (const count of [20_011, 120_011]) {
        const maps = randomMaps(context, count);
        const offsets = Int32Array.of(0, 0, 5, 9000, 9001, 9001, 9300, count);
        const out = segmentedReduce(context.upload(vec2(i32), maps), context.upload(u32, [...offsets]), COMPOSITION);
        const expected = segmentsIn(offsets, (start, end) =>
          maps.slice(start, end).reduce(compose, COMPOSITION.identity),
        );
        expectValues('out', await context.keep(out).read(), flat(expected));
      }
    },
    async 'same-bits'({ upload, keep, random }) {
      const values = new Float32Array(50_021).map(() => random.between(-1, 1));
      const offsets = SEGMENT_PATTERNS.skewed!(values.length, random);
      const [first, second] = [0, 1].map(() => keep(segmentedReduce(upload(f32, values), upload(i32, offsets))));
      const exact = segmentsIn(offsets, (start, end) =>
        within(
          values.subarray(start, end).reduce((a, b) => a + b, 0),
          1e-3,
        ),
      );
      expectValues('out', await first!.read(), exact);
      expectValues('out, the second time,', await second!.read(), await first!.read());
    },
    async refusals({ upload }) {
      const items = upload(i32, [1, 2]);
      await expectError(() => segmentedReduce(items, upload(i32, [0])), ArgumentError, 'too few for 2 items');
      await expectError(() => segmentedReduce(items, upload(f32, [0, 2]) as never), ArgumentError, 'i32 or u32');
      await expectError(
        () => segmentedReduce(items, upload(i32, [0, 2]), { out: items }),
        ArgumentError,
        'where 1 are',
      );
    },
  },
);

const scanCases = segmentCasesFor(
  'segmentedScan',
  async (context, offsets, count, what) => {
    const items = randomInts(context, count);
    const out = segmentedScan(context.upload(i32, items), context.upload(i32, offsets), {
      out: context.poisoned(i32, count),
    });
    let total = 0;
    expectValues(
      what,
      await out.read(),
      mapItems(offsets, (i, _, rank) => (total = rank === 0 ? 0 : total + items[i - 1]!)),
    );
  },
  {
    ...refusingBadOffsets(({ upload }, offsets, count) =>
      segmentedScan(upload(i32, new Int32Array(count)), upload(i32, offsets)),
    ),
  },
  {
    async 'inclusive-in-order-in-place'(context) {
      for (const count of [12_011, 20_011]) {
        const maps = randomMaps(context, count);
        const offsets = Int32Array.of(0, 0, 5, 9000, 9001, 9001, 9300, count);
        const out = context.upload(vec2(i32), maps);
        segmentedScan(out, context.upload(u32, [...offsets]), { ...COMPOSITION, inclusive: true, out });
        forEachItem(offsets, (i, _, rank) => {
          if (rank > 0) maps[i] = compose(maps[i - 1]!, maps[i]!);
        });
        expectValues('out', await out.read(), flat(maps));
      }
    },
  },
);

const runOffsets = (keys: ArrayLike<number>) =>
  Int32Array.from([...indicesUpTo(keys.length).filter((i) => keys[i] !== keys[i - 1]), keys.length]);
const padded = <T>(items: T[], length: number, padding: T) => times(length, (i) => items[i] ?? padding);

const checkByKey: SizeCheck = async (context, count, only) => {
  for (const [name, make] of patternsOf({ few: KEY_PATTERNS.few!, ...KEY_PATTERNS }, only)) {
    const [keys, values] = [make(count, context.random), randomInts(context, count)];
    const runs = reduceByKey(context.upload(i32, keys), context.upload(i32, values));
    const [what, offsets] = [`with ${count} ${name} keys,`, runOffsets(keys)];
    expectValues(`${what} count`, await context.keep(runs.count).read(), [offsets.length - 1]);
    const firsts = segmentsIn(offsets, (start) => keys[start]);
    expectValues(`${what} keys`, await context.keep(runs.keys).read(), padded(firsts, count, 0));
    const sums = segmentsIn(offsets, (start, end) => values.subarray(start, end).reduce((a, b) => a + b));
    expectValues(`${what} values`, await context.keep(runs.values).read(), padded(sums, count, 0));
  }
};

const byKeyCases = casesFor(
  'reduceByKey',
  {
    'several-tiles': (context) => checkByKey(context, SEVERAL_TILES, 0),
    async refusals({ upload }) {
      const [keys, values] = [upload(vec2(i32), []), upload(i32, [])];
      await expectError(() => reduceByKey(keys, values), ArgumentError, 'reduceByKey()', '`equals`');
    },
  },
  {
    ...atManySizes(checkByKey),
    async 'in-order'(context) {
      const { upload, keep, random } = context;
      const offsets = offsetsFor(60_013, () => Math.floor(20_000 ** random.between(0, 1)));
      const [keys, maps] = [mapItems(offsets, (i, run) => (run % 100) * 2 + (i & 1)), randomMaps(context, 60_013)];
      const equals = (before: number, key: number) => before >> 1 === key >> 1;
      const runs = reduceByKey(upload(u8, Uint8Array.from(keys)), upload(vec2(i32), maps), { equals, ...COMPOSITION });
      const totals = segmentsIn(offsets, (start, end) => maps.slice(start, end).reduce(compose));
      expectValues('count', await keep(runs.count).read(), [totals.length]);
      const firsts = segmentsIn(offsets, (start) => keys[start]);
      expectValues('keys', await keep(runs.keys).read(0, totals.length), firsts);
      expectValues('values', await keep(runs.values).read(), flat(padded(totals, maps.length, COMPOSITION.identity)));
    },
    async 'records-and-bytes'({ upload, keep }) {
      const keys = times(SEVERAL_TILES, (order) => ({ id: Math.floor(order / 300), weight: 1, order }));
      const ones = upload(u8, new Uint8Array(keys.length).fill(1));
      const runs = reduceByKey(upload(RECORD, keys), ones, { equals: (a, b) => a.id === b.id });
      const offsets = runOffsets(keys.map(({ id }) => id));
      const lengths = segmentsIn(offsets, (start, end) => (end - start) % 256);
      expectValues('count', await keep(runs.count).read(), [lengths.length]);
      const firsts = segmentsIn(offsets, (start) => keys[start]);
      expectValues('keys', await keep(runs.keys).read(0, lengths.length), firsts);
      expectValues('values', await keep(runs.values).read(0, lengths.length), lengths);
    },
  },
);

const spmvCases = segmentCasesFor(
  'spmv',
  // Small whole numbers, so that every order of adding gives the same sum.
  async ({ upload, poisoned, random }, offsets, count, what) => {
    const whole = (length: number) => new Float32Array(length).map(() => random.integer(-9, 9) || 1);
    const [values, x, columns] = [whole(count), whole(501), new Int32Array(count).map(() => random.integer(0, 500))];
    const matrix = { offsets: upload(i32, offsets), columns: upload(i32, columns), values: upload(f32, values) };
    const expected = new Float64Array(offsets.length - 1);
    forEachItem(offsets, (i, row) => {
      expected[row]! += values[i]! * x[columns[i]!]!;
    });
    expectValues(what, await spmv(matrix, upload(f32, x), { out: poisoned(f32, expected.length) }).read(), expected);
  },
  {},
  {
    async 'bad-column'({ device, upload, keep }) {
      const matrix = { offsets: upload(i32, [0, 2]), columns: upload(i32, [0, 9]), values: upload(f32, [1, 2]) };
      keep(spmv(matrix, upload(f32, [1])));
      await expectError(() => device.synchronize(), BoundsError, 'index 9', '"x"');
    },
  },
);

export const librarySegmentCases: readonly Case[] = [...reduceCases, ...scanCases, ...byKeyCases, ...spmvCases];
