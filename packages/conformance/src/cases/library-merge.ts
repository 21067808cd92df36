/** The library's merging, comparison sorting and searching, against plain loops and `Array.prototype.sort`. */
import { ArgumentError, type Buffer, f32, helper, i32, i64, inout, kernel, u8, u32 } from '@lockstep-gpu/core';
import {
  groupSort,
  innerJoin,
  merge,
  mergePairs,
  mergeSort,
  mergeTile,
  segmentedSort,
  sortedSearch,
} from '@lockstep-gpu/kernels';
import { batchOf, type Case, type Context } from '../case.ts';
import { expectError, expectValues } from '../expect.ts';
import { randomValues, times } from '../values.ts';
import {
  badOffsets,
  expectFailure,
  hasFailed,
  indicesUpTo,
  KEY_PATTERNS,
  largeSizes,
  offsetsFor,
  RECORD,
  SEGMENT_PATTERNS,
  sizesAround,
} from './library-merge-data.ts';

const tileSizes = (context: Context) => sizesAround(context, [896, 1792], [2816, 4352, 5632, 8704]);

/** The order in which a stable sort leaves the keys of each segment. */
function sortedOrder(keys: Int32Array, offsets: ArrayLike<number> = [0, keys.length]): Int32Array {
  const order = indicesUpTo(keys.length);
  for (let s = 0; s + 1 < offsets.length; s++) {
    order.subarray(offsets[s], offsets[s + 1]).sort((i, j) => keys[i]! - keys[j]! || i - j);
  }
  return order;
}

/** Runs `check` on two sorted inputs of each total size, divided evenly and unevenly. */
async function forSortedInputs(
  context: Context,
  sizes: number[],
  check: (a: Int32Array, b: Int32Array, what: string) => Promise<void>,
) {
  for (const size of sizes) {
    const patterns = Object.entries(KEY_PATTERNS).slice(0, size > 1e5 ? 1 : undefined);
    for (const [i, [name, make]] of patterns.entries()) {
      const keys = make(size, context.random);
      const cut = Math.floor(size * [0.5, 0.1, 0.9, 0.4, 0.5][i]!);
      await check(keys.slice(0, cut).sort(), keys.slice(cut).sort(), `${cut} and ${size - cut} ${name} keys`);
    }
  }
}

const scrambled = ({ random }: Context) => KEY_PATTERNS.random!(20_011, random);
const erratic = (a: number, b: number) => ((a * 31 + b * 17) & 4) !== 0;

/** A broken comparator may fail the launch, but may not lose a key. */
async function expectSameKeys(context: Context, result: Buffer<typeof i32>, keys: Int32Array): Promise<void> {
  if (await hasFailed(context, 'strict weak order')) return;
  expectValues('the keys, once sorted,', (await result.read()).sort(), keys.toSorted());
}

const checkMerge = (context: Context, sizes: number[]) =>
  forSortedInputs(context, sizes, async (a, b, what) => {
    const out = merge(context.upload(i32, a), context.upload(i32, b), {
      out: context.poisoned(i32, a.length + b.length),
    });
    expectValues(`merging ${what}, out`, await out.read(), Int32Array.from([...a, ...b]).sort());
  });

const mergeCases = batchOf('library/merge', {
  sizes: (context) => checkMerge(context, tileSizes(context)),
  large: (context) => checkMerge(context, largeSizes(context)),
  async overlapping({ upload }) {
    const whole = upload(
      i32,
      times(3000, (i) => (i < 1000 ? 3 * i : i - 1000)),
    );
    const expected = (await whole.read()).sort();
    expectValues('out', await merge(whole.view(0, 1000), whole.view(1000), { out: whole }).read(), expected);
  },
  async unsorted(context) {
    const keys = scrambled(context);
    const whole = context.upload(i32, keys);
    await expectSameKeys(context, context.keep(merge(whole.view(0, 9000), whole.view(9000))), keys);
  },
  async refusals({ upload }) {
    const [a, records] = [upload(i32, [1]), upload(RECORD, [])];
    await expectError(() => merge(a, upload(f32, [1]) as never), ArgumentError, '`b` holds f32');
    await expectError(() => merge(a, a, { out: a }), ArgumentError, '`out` has 1 elements, where 2');
    await expectError(() => merge(records, records), ArgumentError, 'Give a `less`');
  },
});

const mergePairsCases = batchOf('library/mergePairs', {
  stable: (context) =>
    forSortedInputs(context, tileSizes(context), async (a, b, what) => {
      const all = Int32Array.from([...a, ...b]);
      const places = context.upload(i32, indicesUpTo(all.length));
      const { keys, values } = mergePairs(
        { keys: context.upload(i32, a), values: places.view(0, a.length) },
        { keys: context.upload(i32, b), values: places.view(a.length) },
      );
      expectValues(`merging ${what}, values`, await context.keep(values).read(), sortedOrder(all));
      expectValues(`merging ${what}, keys`, await context.keep(keys).read(), all.sort());
    }),
});

const checkSearch = (context: Context, sizes: number[], bound: 'lower' | 'upper') =>
  forSortedInputs(context, sizes, async (needles, haystack, what) => {
    const out = context.poisoned(i32, needles.length);
    sortedSearch(context.upload(i32, needles), context.upload(i32, haystack), { bound, out });
    let at = 0;
    const expected = needles.map((needle) => {
      while (haystack[at]! < needle || (bound === 'upper' && haystack[at] === needle)) at++;
      return at;
    });
    expectValues(`searching ${what}, out`, await out.read(), expected);
  });

const searchCases = [
  ...batchOf('library/sortedSearch', {
    lower: (context) => checkSearch(context, tileSizes(context), 'lower'),
    upper: (context) => checkSearch(context, tileSizes(context), 'upper'),
    large: (context) => checkSearch(context, largeSizes(context), 'lower'),
  }),
  ...batchOf('library/innerJoin', {
    sizes: (context) =>
      forSortedInputs(context, [0, 1, 2, 37, 300], async (a, b, what) => {
        const { left, right } = await innerJoin(context.upload(i32, a), context.upload(i32, b));
        const pairs = [...a].flatMap((key, i) => [...b].flatMap((other, j) => (key === other ? [[i, j]] : [])));
        expectValues(
          `joining ${what}, left`,
          await context.keep(left).read(),
          pairs.map(([i]) => i),
        );
        expectValues(
          `joining ${what}, right`,
          await context.keep(right).read(),
          pairs.map(([, j]) => j),
        );
      }),
    async large({ upload, keep }) {
      const [a, b] = [indicesUpTo(1_000_003).map((i) => i >> 1), indicesUpTo(1000).map((i) => i * 500)];
      const { left, right } = await innerJoin(upload(i32, a), upload(i32, b));
      expectValues(
        'left',
        await keep(left).read(),
        times(2000, (i) => (i >> 1) * 1000 + (i & 1)),
      );
      expectValues(
        'right',
        await keep(right).read(),
        times(2000, (i) => i >> 1),
      );
    },
    async 'too-many'({ upload }) {
      const zeros = upload(i32, new Int32Array(65536));
      await expectError(() => innerJoin(zeros, zeros), ArgumentError, 'too many matching pairs');
    },
  }),
];

async function checkSort(context: Context, what: string, keys: Int32Array, offsets?: Int32Array): Promise<void> {
  const [sorted, values] = [context.upload(i32, keys), context.upload(i32, indicesUpTo(keys.length))];
  if (offsets) segmentedSort(sorted, context.upload(i32, offsets), { values });
  else mergeSort(sorted, { values });
  const order = sortedOrder(keys, offsets);
  expectValues(`sorting ${keys.length} ${what}, values`, await values.read(), order);
  expectValues(
    `sorting ${keys.length} ${what}, keys`,
    await sorted.read(),
    order.map((i) => keys[i]!),
  );
}

const sortCases = batchOf('library/mergeSort', {
  async stable(context) {
    for (const size of tileSizes(context)) {
      for (const [name, make] of Object.entries(KEY_PATTERNS))
        await checkSort(context, `${name} keys`, make(size, context.random));
    }
    await checkSort(context, 'random keys', scrambled(context));
  },
  async large(context) {
    for (const size of largeSizes(context)) {
      const keys = new Uint32Array(size).map(() => context.random.u32());
      const sorted = mergeSort(context.upload(u32, keys), { less: (a, b) => a > b });
      expectValues(`of ${size}, keys`, await sorted.read(), keys.sort().reverse());
    }
  },
  async 'nan-last'({ upload }) {
    const keys = upload(f32, [3, Number.NaN, 1, Number.NEGATIVE_INFINITY, Number.NaN, 2]);
    expectValues('keys', await mergeSort(keys).read(), [Number.NEGATIVE_INFINITY, 1, 2, 3, Number.NaN, Number.NaN]);
  },
  async records({ upload, random }) {
    const records = times(700, (order) => ({ id: random.integer(0, 20), weight: random.integer(0, 3), order }));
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
    const keys = BigInt64Array.from(randomValues(i64, 800, random));
    const whole = upload(i64, keys);
    mergeSort(whole.view(1, 798));
    keys.subarray(1, 798).sort();
    expectValues('the buffer', await whole.read(), keys);
  },
  async 'broken-comparator'(context) {
    const keys = scrambled(context);
    await expectSameKeys(context, mergeSort(context.upload(i32, keys), { less: erratic }), keys);
  },
  async 'checked-comparator'(context) {
    const { upload } = context;
    const ranks = [2, 0, 1];
    const less = helper({ uses: () => [ranks], body: (a: number, b: number) => ranks[a]! < ranks[b]! });
    expectValues('keys', await mergeSort(upload(i32, [0, 1, 2, 1]), { less }).read(), [1, 1, 2, 0]);
    mergeSort(upload(i32, [0, 3]), { less });
    await expectFailure(context, 'index 3');
  },
});

const segmentedSortCases = batchOf('library/segmentedSort', {
  async stable(context) {
    const keyPatterns = Object.entries(KEY_PATTERNS);
    let turn = 0;
    for (const size of [...tileSizes(context), 20_011]) {
      for (const [shape, cut] of Object.entries(SEGMENT_PATTERNS)) {
        const [name, make] = keyPatterns[turn++ % keyPatterns.length]!;
        await checkSort(
          context,
          `${name} keys in ${shape} segments`,
          make(size, context.random),
          cut(size, context.random),
        );
      }
      turn++;
    }
  },
  async large(context) {
    for (const size of largeSizes(context)) {
      const offsets = offsetsFor(size, () => Math.floor(2 ** context.random.between(0, 14)));
      await checkSort(context, 'random keys', KEY_PATTERNS.random!(size, context.random), offsets);
    }
  },
  async 'bad-offsets'(context) {
    const keys = scrambled(context);
    for (const offsets of badOffsets(keys.length, context.random)) {
      segmentedSort(context.upload(i32, keys), context.upload(i32, offsets), { values: context.upload(i32, keys) });
      await expectFailure(context, 'offsets must');
    }
  },
});

const groupSortCases = batchOf('library/groupSort', {
  async 'in-a-kernel'({ device, upload, random }) {
    const sortRows = kernel({
      name: 'sortRows',
      params: { rows: inout(i32) },
      groupSize: 48,
      uses: () => [groupSort, mergeTile],
      body({ rows }, gpu) {
        const first = gpu.globalId.x * 3;
        const keys = gpu.unroll(3).map((i) => rows[first + i]!);
        const team = { rank: gpu.localIndex, count: 144, widest: 48 };
        gpu.assert(groupSort({ keys }, { keys: mergeTile(gpu.i32, 3) }, team, (a, b) => a < b));
        for (const i of gpu.unroll(3)) rows[first + i] = keys[i]!;
      },
    });
    const keys = KEY_PATTERNS.random!(288, random);
    const rows = upload(i32, keys);
    device.launch(sortRows, { rows }, { groups: 2 });
    expectValues(
      'rows',
      await rows.read(),
      sortedOrder(keys, [0, 144, 288]).map((i) => keys[i]!),
    );
  },
});

export const mergePathCases: Case[] = [
  ...mergeCases,
  ...mergePairsCases,
  ...searchCases,
  ...sortCases,
  ...segmentedSortCases,
  ...groupSortCases,
];
