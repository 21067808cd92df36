/** The library's merging, comparison sorting and searching, against plain loops and `Array.prototype.sort`. */
import { ArgumentError, type Buffer, f32, helper, i32, i64, LaunchError, u8, u32 } from '@lockstep-gpu/core';
import { innerJoin, merge, mergePairs, mergeSort, segmentedSort, sortedSearch } from '@lockstep-gpu/kernels';
import type { Case, Context } from '../case.ts';
import { expectError, expectValues } from '../expect.ts';
import { randomValues, times } from '../values.ts';
import {
  atManySizes,
  casesFor,
  expectFailure,
  hasFailed,
  indicesUpTo,
  KEY_PATTERNS,
  patternsOf,
  RECORD,
  SEVERAL_TILES,
  type SizeCheck,
  sortedOrder,
} from './library-merge-data.ts';
import { refusingBadOffsets, SEGMENT_PATTERNS } from './library-offsets.ts';

/** Runs `check` on two sorted inputs of a total size, divided evenly and unevenly. */
const onSortedInputs =
  (check: (context: Context, a: Int32Array, b: Int32Array, what: string) => Promise<void>): SizeCheck =>
  async (context, size, only) => {
    for (const [name, make, i] of patternsOf(KEY_PATTERNS, only)) {
      const keys = make(size, context.random);
      const cut = Math.floor(size * [0.5, 0.1, 0.9, 0.4, 0.5][i]!);
      await check(context, keys.slice(0, cut).sort(), keys.slice(cut).sort(), `${cut} and ${size - cut} ${name} keys`);
    }
  };

const severalTiles = (check: SizeCheck) => ({ 'several-tiles': (context: Context) => check(context, SEVERAL_TILES) });

const scrambled = ({ random }: Context) => KEY_PATTERNS.random!(20_011, random);

/** Bad input may fail the launch, but may not lose a key. */
async function expectSameKeys(context: Context, result: Buffer<typeof i32>, keys: Int32Array): Promise<void> {
  if (await hasFailed(context, 'strict weak order')) return;
  expectValues('the keys, once sorted,', (await result.read()).sort(), keys.toSorted());
}

const checkMerge = onSortedInputs(async ({ upload, poisoned }, a, b, what) => {
  const out = merge(upload(i32, a), upload(i32, b), { out: poisoned(i32, a.length + b.length) });
  expectValues(`merging ${what}, out`, await out.read(), Int32Array.from([...a, ...b]).sort());
});

const checkMergePairs = onSortedInputs(async ({ upload, keep }, a, b, what) => {
  const all = Int32Array.from([...a, ...b]);
  const places = indicesUpTo(all.length);
  const { keys, values } = mergePairs(
    { keys: upload(i32, a), values: upload(i32, places.subarray(0, a.length)) },
    { keys: upload(i32, b), values: upload(i32, places.subarray(a.length)) },
  );
  expectValues(`merging ${what}, values`, await keep(values).read(), sortedOrder(all));
  expectValues(`merging ${what}, keys`, await keep(keys).read(), all.sort());
});

const mergeCases = [
  ...casesFor(
    'merge',
    {
      ...severalTiles(checkMerge),
      async unsorted(context) {
        const keys = scrambled(context);
        const [a, b] = [context.upload(i32, keys.subarray(0, 9000)), context.upload(i32, keys.subarray(9000))];
        await expectSameKeys(context, context.keep(merge(a, b)), keys);
      },
      async refusals({ upload }) {
        const [a, records] = [upload(i32, [1]), upload(RECORD, [])];
        await expectError(() => merge(a, upload(f32, [1]) as never), ArgumentError, '`b` holds f32');
        await expectError(() => merge(a, a, { out: a }), ArgumentError, '`out` has 1 elements, where 2');
        await expectError(() => merge(records, records), ArgumentError, 'Give a `less`');
      },
    },
    {
      ...atManySizes(checkMerge),
      async overlapping({ upload }) {
        const whole = upload(
          i32,
          times(3000, (i) => (i < 1000 ? 3 * i : i - 1000)),
        );
        const expected = (await whole.read()).sort();
        expectValues('out', await merge(whole.view(0, 1000), whole.view(1000), { out: whole }).read(), expected);
      },
    },
  ),
  ...casesFor('mergePairs', severalTiles(checkMergePairs), atManySizes(checkMergePairs)),
];

const checkSearch = onSortedInputs(async ({ upload, poisoned }, needles, haystack, what) => {
  for (const bound of ['lower', 'upper'] as const) {
    const out = sortedSearch(upload(i32, needles), upload(i32, haystack), {
      bound,
      out: poisoned(i32, needles.length),
    });
    let at = 0;
    const expected = needles.map((needle) => {
      while (haystack[at]! < needle || (bound === 'upper' && haystack[at] === needle)) at++;
      return at;
    });
    expectValues(`for the ${bound} bounds of ${what}, out`, await out.read(), expected);
  }
});

async function expectJoin({ upload, keep }: Context, a: Int32Array, b: Int32Array, what: string): Promise<void> {
  const places = new Map<number, number[]>();
  for (const [j, key] of b.entries()) (places.get(key) ?? places.set(key, []).get(key)!).push(j);
  const { left, right } = await innerJoin(upload(i32, a), upload(i32, b));
  expectValues(
    `joining ${what}, left`,
    await keep(left).read(),
    [...a].flatMap((key, i) => places.get(key)?.map(() => i) ?? []),
  );
  expectValues(
    `joining ${what}, right`,
    await keep(right).read(),
    [...a].flatMap((key) => places.get(key) ?? []),
  );
}

const checkJoin = onSortedInputs(async (context, a, b, what) => {
  // Keys that are nearly all equal match in too many ways.
  if (a.length * b.length <= 1e5 || b.at(-1)! - b[0]! >= 4) await expectJoin(context, a, b, what);
});

const searchCases = [
  ...casesFor('sortedSearch', severalTiles(checkSearch), atManySizes(checkSearch)),
  ...casesFor(
    'innerJoin',
    {
      /** Some tiles have no pairs, and others so many that several groups write them. */
      async uneven(context) {
        const a = indicesUpTo(5000).map((i) => (i > 2000 && i < 2100 ? 2000 : i));
        const b = Int32Array.from([-1, 0, 0, 7, ...times(300, () => 2000), ...times(9000, () => 4000), 4999, 6000]);
        await expectJoin(context, a, b, 'uneven keys');
      },
    },
    {
      ...atManySizes(checkJoin),
      async lopsided(context) {
        const [few, many] = [700, 200_003].map((n) =>
          new Int32Array(n).map(() => context.random.integer(0, 1e5)).sort(),
        );
        await expectJoin(context, few!, many!, 'few keys to many');
        await expectJoin(context, many!, few!, 'many keys to few');
      },
      async records({ upload, keep }) {
        const records = (ids: number[]) =>
          upload(
            RECORD,
            ids.map((id, order) => ({ id, weight: 0, order })),
          );
        const join = await innerJoin(records([9, 5, 5, 1]), records([7, 5, 5, 1, 0]), { less: (a, b) => a.id > b.id });
        expectValues('left', await keep(join.left).read(), [1, 1, 2, 2, 3]);
        expectValues('right', await keep(join.right).read(), [1, 2, 1, 2, 3]);
      },
      async unsorted(context) {
        const keys = scrambled(context);
        const [mixed, sorted] = [context.upload(i32, keys), context.upload(i32, keys.toSorted())];
        for (const [a, b] of [
          [mixed, sorted],
          [sorted, mixed],
        ]) {
          await expectError(() => innerJoin(a!, b!), LaunchError, 'not sorted');
          await hasFailed(context, 'not sorted');
        }
      },
      async 'too-many'({ upload }) {
        const zeros = upload(i32, new Int32Array(65536));
        await expectError(() => innerJoin(zeros, zeros), ArgumentError, 'too many matching pairs');
      },
    },
  ),
];

async function expectSorted({ upload }: Context, what: string, keys: Int32Array, offsets?: Int32Array): Promise<void> {
  const [sorted, values] = [upload(i32, keys), upload(i32, indicesUpTo(keys.length))];
  if (offsets) segmentedSort(sorted, upload(i32, offsets), { values });
  else mergeSort(sorted, { values });
  const order = sortedOrder(keys, offsets);
  expectValues(`sorting ${keys.length} ${what}, values`, await values.read(), order);
  expectValues(
    `sorting ${keys.length} ${what}, keys`,
    await sorted.read(),
    order.map((i) => keys[i]!),
  );
}

const checkSort: SizeCheck = async (context, size, only) => {
  for (const [name, make] of patternsOf(KEY_PATTERNS, only))
    await expectSorted(context, `${name} keys`, make(size, context.random));
};

const sortCases = casesFor(
  'mergeSort',
  {
    ...severalTiles(checkSort),
    async 'nan-last'({ upload }) {
      const keys = upload(f32, [3, Number.NaN, 1, Number.NEGATIVE_INFINITY, Number.NaN, 2]);
      expectValues('keys', await mergeSort(keys).read(), [Number.NEGATIVE_INFINITY, 1, 2, 3, Number.NaN, Number.NaN]);
    },
  },
  {
    ...atManySizes(checkSort),
    async descending({ upload, random }) {
      const keys = new Uint32Array(100_003).map(() => random.u32());
      expectValues('keys', await mergeSort(upload(u32, keys), { less: (a, b) => a > b }).read(), keys.sort().reverse());
    },
    async records({ upload, random }) {
      const records = times(SEVERAL_TILES, (order) => ({
        id: random.integer(0, 20),
        weight: random.integer(0, 3),
        order,
      }));
      const [keys, values] = [
        upload(RECORD, records),
        upload(
          u8,
          records.map(({ order }) => order & 255),
        ),
      ];
      mergeSort(keys, { values, less: (a, b) => a.id < b.id || (a.id === b.id && a.weight > b.weight) });
      records.sort((a, b) => a.id - b.id || b.weight - a.weight);
      expectValues('keys', await keys.read(), records);
      expectValues(
        'values',
        await values.read(),
        records.map(({ order }) => order & 255),
      );
    },
    async 'i64-view'({ upload, random }) {
      const keys = BigInt64Array.from(randomValues(i64, SEVERAL_TILES, random));
      const whole = upload(i64, keys);
      mergeSort(whole.view(1, SEVERAL_TILES - 2));
      keys.subarray(1, -2).sort();
      expectValues('the buffer', await whole.read(), keys);
    },
    async 'broken-comparator'(context) {
      for (const less of [(a: number, b: number) => ((a * 31 + b * 17) & 4) !== 0, (a: number, b: number) => a <= b]) {
        const keys = scrambled(context);
        await expectSameKeys(context, mergeSort(context.upload(i32, keys), { less }), keys);
      }
    },
    async 'checked-comparator'(context) {
      const ranks = [2, 0, 1];
      const less = helper({ uses: () => [ranks], body: (a: number, b: number) => ranks[a]! < ranks[b]! });
      expectValues('keys', await mergeSort(context.upload(i32, [0, 1, 2, 1]), { less }).read(), [1, 1, 2, 0]);
      mergeSort(context.upload(i32, [0, 3]), { less });
      await expectFailure(context, 'index 3');
    },
  },
);

const checkSegmentedSort: SizeCheck = async (context, size, only) => {
  const keyPatterns = Object.entries(KEY_PATTERNS);
  for (const [shape, cut, i] of patternsOf(SEGMENT_PATTERNS, only)) {
    const [name, make] = keyPatterns[only ?? (size + i) % keyPatterns.length]!;
    await expectSorted(
      context,
      `${name} keys in ${shape} segments`,
      make(size, context.random),
      cut(size, context.random),
    );
  }
};

const segmentedSortCases = casesFor(
  'segmentedSort',
  {
    ...severalTiles(checkSegmentedSort),
    ...refusingBadOffsets(({ upload }, offsets, count) =>
      segmentedSort(upload(i32, indicesUpTo(count)), upload(i32, offsets), { values: upload(i32, indicesUpTo(count)) }),
    ),
  },
  atManySizes(checkSegmentedSort),
);

export const libraryMergeCases: readonly Case[] = [...mergeCases, ...searchCases, ...sortCases, ...segmentedSortCases];
