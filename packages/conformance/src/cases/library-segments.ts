/** The library's work on segments, against plain loops. */
import {
  ArgumentError,
  type BodyParams,
  BoundsError,
  type Buffer,
  f32,
  gpu,
  helper,
  i32,
  inout,
  input,
  u8,
  u32,
  type Vec2,
  vec2,
} from '@lockstep-gpu/core';
import {
  bulkInsert,
  bulkRemove,
  createWork,
  intervalExpand,
  intervalGather,
  intervalMove,
  intervalScatter,
  loadBalanceSearch,
  loadBalanceTransform,
  reduceByKey,
  segmentedReduce,
  segmentedScan,
  spmv,
} from '@lockstep-gpu/kernels';
import { batchOf, type Case, type Context } from '../case.ts';
import { expectError, expectValue, expectValues, within } from '../expect.ts';
import { poisonOf, times } from '../values.ts';
import {
  badOffsets,
  expectFailure,
  forEachItem,
  indicesUpTo,
  KEY_PATTERNS,
  largeSizes,
  mapItems,
  offsetsFor,
  SEGMENT_PATTERNS,
  sizesAround,
} from './library-merge-data.ts';

type Check = (context: Context, offsets: Int32Array, count: number, what: string) => Promise<void>;

const randomInts = ({ random }: Context, length: number) => new Int32Array(length).map(() => random.integer(-999, 999));

/** With one segment, a tile holds one item fewer than it has steps. */
const tileSizes = (context: Context) => [...sizesAround(context, [863, 1503], [3039, 5087]), 11_003];

/** The cases that every call on segments has. `check` must read a result. */
const onSegments = (check: Check): Record<string, Case['run']> => ({
  async sizes(context) {
    for (const count of tileSizes(context)) {
      for (const [shape, cut] of Object.entries(SEGMENT_PATTERNS)) {
        await check(context, cut(count, context.random), count, `with ${count} items in ${shape} segments, out`);
      }
    }
  },
  async large(context) {
    for (const count of largeSizes(context)) {
      await check(context, SEGMENT_PATTERNS.skewed!(count, context.random), count, `with ${count} items, out`);
    }
  },
});

const refusingBadOffsets = (run: (context: Context, offsets: Int32Array, count: number) => Buffer) => ({
  async 'bad-offsets'(context: Context) {
    for (const offsets of badOffsets(11_003, context.random)) {
      context.keep(run(context, offsets, 11_003));
      await expectFailure(context, 'offsets must');
    }
  },
});

const segmentsIn = <T>(offsets: Int32Array, map: (start: number, end: number) => T) =>
  times(offsets.length - 1, (s) => map(offsets[s]!, offsets[s + 1]!));

/** Composes maps `n => n * x + y` of 32-bit integers, which does not commute. */
const compose = (a: Vec2, b: Vec2) => ({ x: Math.imul(a.x, b.x), y: (Math.imul(a.y, b.x) + b.y) | 0 });
const COMPOSITION = { operator: compose, identity: { x: 1, y: 0 } };
const randomMaps = ({ random }: Context, count: number) =>
  times(count, () => ({ x: random.u32() | 1, y: random.u32() | 0 }));
const flat = (maps: readonly Vec2[]) => maps.flatMap(({ x, y }) => [x, y]);

const checkReduce: Check = async (context, offsets, count, what) => {
  const items = randomInts(context, count);
  const out = context.poisoned(i32, offsets.length - 1);
  segmentedReduce(context.upload(i32, items), context.upload(i32, offsets), { out });
  expectValues(
    what,
    await out.read(),
    segmentsIn(offsets, (start, end) => items.subarray(start, end).reduce((a, b) => a + b, 0)),
  );
};

const reduceCases = batchOf('library/segmentedReduce', {
  ...onSegments(checkReduce),
  ...refusingBadOffsets(({ upload }, offsets, count) =>
    segmentedReduce(upload(i32, new Int32Array(count)), upload(i32, offsets)),
  ),
  async 'one-long-segment'(context) {
    const count = context.device.info.type === 'gpu' ? 11_000_003 : 1_600_003;
    await checkReduce(context, Int32Array.of(0, 3, count - 5, count), count, 'out');
  },
  async 'in-order'(context) {
    const maps = randomMaps(context, 20_011);
    const offsets = Int32Array.of(0, 0, 5, 9000, 9001, 9001, 9300, 20_011);
    const out = segmentedReduce(context.upload(vec2(i32), maps), context.upload(u32, [...offsets]), COMPOSITION);
    const expected = segmentsIn(offsets, (start, end) => maps.slice(start, end).reduce(compose, COMPOSITION.identity));
    expectValues('out', await context.keep(out).read(), flat(expected));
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
    await expectError(() => segmentedReduce(items, upload(i32, [0, 2]), { out: items }), ArgumentError, 'where 1 are');
  },
});

const scanCases = batchOf('library/segmentedScan', {
  ...onSegments(async (context, offsets, count, what) => {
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
  }),
  ...refusingBadOffsets(({ upload }, offsets, count) =>
    segmentedScan(upload(i32, new Int32Array(count)), upload(i32, offsets)),
  ),
  async 'inclusive-in-order-in-place'(context) {
    const maps = randomMaps(context, 20_011);
    const offsets = Int32Array.of(0, 0, 5, 9000, 9001, 9001, 9300, 20_011);
    const out = context.upload(vec2(i32), maps);
    segmentedScan(out, context.upload(u32, [...offsets]), { ...COMPOSITION, inclusive: true, out });
    forEachItem(offsets, (i, _, rank) => {
      if (rank > 0) maps[i] = compose(maps[i - 1]!, maps[i]!);
    });
    expectValues('out', await out.read(), flat(maps));
  },
});

const byKeyCases = batchOf('library/reduceByKey', {
  async sizes(context) {
    for (const count of [...tileSizes(context), 1_000_003]) {
      for (const [name, make] of Object.entries(KEY_PATTERNS).slice(1, count > 1e5 ? 2 : undefined)) {
        const [keys, values] = [make(count, context.random), randomInts(context, count)];
        const runs = reduceByKey(context.upload(i32, keys), context.upload(i32, values));
        const offsets = Int32Array.from([...indicesUpTo(count).filter((i) => keys[i] !== keys[i - 1]), count]);
        const [what, found] = [`with ${count} ${name} keys,`, offsets.length - 1];
        expectValues(`${what} count`, await context.keep(runs.count).read(), [found]);
        expectValues(
          `${what} keys`,
          await context.keep(runs.keys).read(0, found),
          segmentsIn(offsets, (start) => keys[start]),
        );
        const sums = segmentsIn(offsets, (start, end) => values.subarray(start, end).reduce((a, b) => a + b));
        expectValues(`${what} values`, await context.keep(runs.values).read(0, found), sums);
      }
    }
  },
});

const spmvCases = batchOf('library/spmv', {
  // Small whole numbers, so that every order of adding gives the same sum.
  ...onSegments(async ({ upload, poisoned, random }, offsets, count, what) => {
    const whole = (length: number) => new Float32Array(length).map(() => random.integer(-9, 9) || 1);
    const [values, x, columns] = [whole(count), whole(501), new Int32Array(count).map(() => random.integer(0, 500))];
    const matrix = { offsets: upload(i32, offsets), columns: upload(i32, columns), values: upload(f32, values) };
    const expected = new Float64Array(offsets.length - 1);
    forEachItem(offsets, (i, row) => {
      expected[row]! += values[i]! * x[columns[i]!]!;
    });
    expectValues(what, await spmv(matrix, upload(f32, x), { out: poisoned(f32, expected.length) }).read(), expected);
  }),
  async 'bad-column'({ device, upload, keep }) {
    const matrix = { offsets: upload(i32, [0, 2]), columns: upload(i32, [0, 9]), values: upload(f32, [1, 2]) };
    keep(spmv(matrix, upload(f32, [1])));
    await expectError(() => device.synchronize(), BoundsError, 'index 9', '"x"');
  },
});

const searchCases = batchOf('library/loadBalanceSearch', {
  ...onSegments(async ({ upload, poisoned }, offsets, count, what) => {
    const out = loadBalanceSearch(upload(i32, offsets), count, { out: poisoned(i32, count) });
    expectValues(
      what,
      await out.read(),
      mapItems(offsets, (_, segment) => segment),
    );
  }),
  ...refusingBadOffsets(({ upload }, offsets, count) => loadBalanceSearch(upload(i32, offsets), count)),
});

function addPlaces({ upload }: Context, offsets: Int32Array, count: number, length = count) {
  const out = upload(i32, new Int32Array(length));
  loadBalanceTransform(
    upload(i32, offsets),
    count,
    (index, segment, rank, { out, scale }) => {
      out[index]! += segment * scale + rank + 1;
    },
    { params: { out: inout(i32), scale: i32 }, args: { out, scale: 1000 } },
  );
  return out;
}

const transformCases = batchOf('library/loadBalanceTransform', {
  ...onSegments(async (context, offsets, count, what) =>
    expectValues(
      what,
      await addPlaces(context, offsets, count).read(),
      mapItems(offsets, (_, segment, rank) => segment * 1000 + rank + 1),
    ),
  ),
  async checked(context) {
    addPlaces(context, Int32Array.of(0, 5), 5, 4);
    await expectError(() => context.device.synchronize(), BoundsError, 'index 4');
  },
});

/** Starts that lay the segments out backwards, one element apart, and the length that takes. */
const backwards = (offsets: Int32Array) => {
  const length = offsets.at(-1)! + offsets.length;
  return { length, starts: offsets.slice(1).map((end, segment) => length - end - segment) };
};

/** A poisoned buffer's contents after the segments have been written from `starts` on. */
function scattered(offsets: Int32Array, itemAt: (index: number, segment: number, rank: number) => number): Int32Array {
  const { starts, length } = backwards(offsets);
  const expected = new Int32Array(length).fill(poisonOf(i32));
  forEachItem(offsets, (index, segment, rank) => {
    expected[starts[segment]! + rank] = itemAt(index, segment, rank);
  });
  return expected;
}

const intervalCases = [
  ...batchOf('library/intervalExpand', {
    ...onSegments(async (context, offsets, count, what) => {
      const values = randomInts(context, offsets.length - 1);
      const out = intervalExpand(context.upload(i32, values), context.upload(i32, offsets), count, {
        out: context.poisoned(i32, count),
      });
      expectValues(
        what,
        await out.read(),
        mapItems(offsets, (_, segment) => values[segment]!),
      );
    }),
    ...refusingBadOffsets(({ upload }, offsets, count) =>
      intervalExpand(upload(i32, offsets.slice(1)), upload(i32, offsets), count),
    ),
  }),
  ...batchOf('library/intervalGather', {
    ...onSegments(async (context, offsets, count, what) => {
      const { upload, poisoned } = context;
      const { starts, length } = backwards(offsets);
      const items = randomInts(context, length);
      const out = intervalGather(upload(i32, items), upload(i32, offsets), count, {
        from: upload(i32, starts),
        out: poisoned(i32, count),
      });
      expectValues(
        what,
        await out.read(),
        mapItems(offsets, (_, segment, rank) => items[starts[segment]! + rank]!),
      );
    }),
    async 'bad-start'({ device, upload, keep }) {
      keep(intervalGather(upload(i32, [1, 2, 3]), upload(i32, [0, 2]), 2, { from: upload(i32, [2]) }));
      await expectError(() => device.synchronize(), BoundsError, 'index 3', '"items"');
    },
  }),
  ...batchOf(
    'library/intervalScatter',
    onSegments(async (context, offsets, count, what) => {
      const { upload, poisoned } = context;
      const [{ starts, length }, items] = [backwards(offsets), randomInts(context, count)];
      const out = intervalScatter(upload(i32, items), upload(i32, offsets), {
        to: upload(i32, starts),
        out: poisoned(i32, length),
      });
      expectValues(
        what,
        await out.read(),
        scattered(offsets, (i) => items[i]!),
      );
    }),
  ),
  ...batchOf('library/intervalMove', {
    ...onSegments(async (context, offsets, count, what) => {
      const { upload, poisoned } = context;
      const [{ starts, length }, items, from] = [
        backwards(offsets),
        randomInts(context, count + 6),
        offsets.slice(1).map((_, s) => s % 7),
      ];
      const out = poisoned(i32, length);
      intervalMove(upload(i32, items), upload(i32, offsets), count, {
        from: upload(i32, from),
        to: upload(i32, starts),
        out,
      });
      expectValues(
        what,
        await out.read(),
        scattered(offsets, (_, segment, rank) => items[from[segment]! + rank]!),
      );
    }),
    async 'in-place'({ upload }) {
      const out = upload(i32, [1, 2, 3, 4, 5, 6]);
      intervalMove(out, upload(i32, [0, 2, 5]), 5, { from: upload(i32, [0, 2]), to: upload(i32, [3, 0]), out });
      expectValues('out', await out.read(), [3, 4, 5, 1, 2, 6]);
    },
  }),
];

const bulkSizes = (context: Context) => [
  ...tileSizes(context).flatMap((size) => [0, 0.02, 0.6, 1].map((share) => [size, share] as const)),
  [1_000_003, 0.3] as const,
];

const bulkCases = [
  ...batchOf('library/bulkRemove', {
    async sizes(context) {
      for (const [size, share] of bulkSizes(context)) {
        const items = randomInts(context, size);
        const goes = times(size, () => context.random.between(0, 1) < share);
        const out = bulkRemove(
          context.upload(i32, items),
          context.upload(
            i32,
            indicesUpTo(size).filter((i) => goes[i]),
          ),
        );
        expectValues(
          `less ${share} of ${size}, out`,
          await context.keep(out).read(),
          items.filter((_, i) => !goes[i]),
        );
      }
    },
    async 'bad-indices'(context) {
      const { upload, keep } = context;
      for (const indices of [[-1], [4], [2, 2], [3, 1]]) {
        keep(bulkRemove(upload(i32, [1, 2, 3, 4]), upload(i32, indices)));
        await expectFailure(context, 'must increase');
      }
    },
  }),
  ...batchOf('library/bulkInsert', {
    async sizes(context) {
      const { upload, keep, random } = context;
      for (const [size, share] of bulkSizes(context)) {
        const indices = new Int32Array(Math.ceil((size + 1) * share)).map(() => random.integer(0, size)).sort();
        const [items, inserted] = [size, indices.length].map((length) => new Uint8Array(randomInts(context, length)));
        const expected: number[] = [];
        for (let i = 0, next = 0; i <= size; i++) {
          while (indices[next] === i) expected.push(inserted![next++]!);
          if (i < size) expected.push(items![i]!);
        }
        const out = bulkInsert(upload(u8, items!), upload(i32, indices), upload(u8, inserted!));
        expectValues(`with ${indices.length} put into ${size}, out`, await keep(out).read(), expected);
      }
    },
    async 'bad-indices'(context) {
      const { upload, keep } = context;
      for (const indices of [[-1], [3], [2, 1], [2 ** 31 - 1, 0]]) {
        keep(
          bulkInsert(
            upload(u8, [1, 2]),
            upload(i32, indices),
            upload(
              u8,
              indices.map(() => 9),
            ),
          ),
        );
        await expectFailure(context, 'must never decrease');
      }
    },
  }),
];

const workCases = batchOf('library/createWork', {
  ...onSegments(async ({ upload, keep }, offsets, count, what) => {
    const work = await createWork(upload(i32, offsets), count, (index, segment, rank) => ({
      count: ((segment + rank) % 5) - 2,
      value: index,
    }));
    const [values, ends] = [[] as number[], [0]];
    forEachItem(offsets, (index, segment, rank) => {
      if ((segment + rank) % 5 <= 2) return;
      values.push(index);
      ends.push(ends.at(-1)! + ((segment + rank) % 5) - 2);
    });
    expectValues(`${what}.values`, await keep(work.values).read(), values);
    expectValues(`${what}.offsets`, await keep(work.offsets).read(), ends);
    expectValue(`${what}.count`, work.count, ends.at(-1));
  }),
  async 'breadth-first'({ upload, keep, random }) {
    const rows = offsetsFor(6000, () => (random.integer(1, 4) ** 2) >> 1 || 1);
    const edges = new Int32Array(6000).map(() => random.integer(0, rows.length - 2));
    const expected = rows.slice(1).map((_, vertex) => (vertex === 0 ? 0 : -1));
    const graph = { rows: upload(i32, rows), edges: upload(i32, edges), depths: upload(i32, expected) };
    const queue = [0];
    for (const vertex of queue) {
      for (const next of edges.subarray(rows[vertex], rows[vertex + 1])) {
        if (expected[next] === -1 && queue.push(next)) expected[next] = expected[vertex]! + 1;
      }
    }

    const params = { rows: input(i32), edges: input(i32), frontier: input(i32), depths: inout(i32), depth: i32 };
    const visit = helper({
      uses: () => [gpu],
      body(
        _: number,
        segment: number,
        rank: number,
        { rows, edges, frontier, depths, depth }: BodyParams<typeof params>,
      ) {
        const vertex = edges[rows[frontier[segment]!]! + rank]!;
        const isNew = gpu.atomicCompareExchange(depths, vertex, -1, depth) === -1;
        return { count: isNew ? rows[vertex + 1]! - rows[vertex]! : 0, value: vertex };
      },
    });
    let work = { offsets: graph.rows.view(0, 2), count: rows[1]!, values: upload(i32, [0]) };
    for (let depth = 1; work.count > 0; depth++) {
      work = await createWork(work.offsets, work.count, visit, {
        params,
        args: { ...graph, frontier: work.values, depth },
      });
      for (const buffer of [work.offsets, work.values]) keep(buffer);
    }
    expectValues('depths', await graph.depths.read(), expected);
  },
});

export const segmentCases: Case[] = [
  ...reduceCases,
  ...scanCases,
  ...byKeyCases,
  ...spmvCases,
  ...searchCases,
  ...transformCases,
  ...intervalCases,
  ...bulkCases,
  ...workCases,
];
