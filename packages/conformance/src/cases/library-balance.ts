/** The library's load-balanced work, against plain loops. */
import { ArgumentError, type BodyParams, BoundsError, gpu, helper, i32, inout, input, u8 } from '@lockstep-gpu/core';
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
} from '@lockstep-gpu/kernels';
import type { Case, Context } from '../case.ts';
import { expectError, expectValue, expectValues } from '../expect.ts';
import { poisonOf, times } from '../values.ts';
import { withLimits } from '../wrap-backend.ts';
import {
  atManySizes,
  casesFor,
  expectFailure,
  indicesUpTo,
  patternsOf,
  RECORD,
  randomInts,
  SEVERAL_TILES,
  type SizeCheck,
} from './library-merge-data.ts';
import { forEachItem, mapItems, offsetsFor, refusingBadOffsets, segmentCasesFor } from './library-offsets.ts';

const searchCases = segmentCasesFor(
  'loadBalanceSearch',
  async ({ upload, poisoned }, offsets, count, what) => {
    const out = loadBalanceSearch(upload(i32, offsets), count, { out: poisoned(i32, count) });
    expectValues(
      what,
      await out.read(),
      mapItems(offsets, (_, segment) => segment),
    );
  },
  { ...refusingBadOffsets(({ upload }, offsets, count) => loadBalanceSearch(upload(i32, offsets), count)) },
);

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

const transformCases = segmentCasesFor(
  'loadBalanceTransform',
  async (context, offsets, count, what) =>
    expectValues(
      what,
      await addPlaces(context, offsets, count).read(),
      mapItems(offsets, (_, segment, rank) => segment * 1000 + rank + 1),
    ),
  {
    async checked(context) {
      addPlaces(context, Int32Array.of(0, 5), 5, 4);
      await expectError(() => context.device.synchronize(), BoundsError, 'index 4');
    },
  },
);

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
  ...segmentCasesFor(
    'intervalExpand',
    async (context, offsets, count, what) => {
      const values = randomInts(context, offsets.length - 1);
      const out = intervalExpand(context.upload(i32, values), context.upload(i32, offsets), count, {
        out: context.poisoned(i32, count),
      });
      expectValues(
        what,
        await out.read(),
        mapItems(offsets, (_, segment) => values[segment]!),
      );
    },
    {
      ...refusingBadOffsets(({ upload }, offsets, count) =>
        intervalExpand(upload(i32, offsets.slice(1)), upload(i32, offsets), count),
      ),
    },
  ),
  ...segmentCasesFor(
    'intervalGather',
    async (context, offsets, count, what) => {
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
    },
    {
      async 'bad-start'({ device, upload, keep }) {
        keep(intervalGather(upload(i32, [1, 2, 3]), upload(i32, [0, 2]), 2, { from: upload(i32, [2]) }));
        await expectError(() => device.synchronize(), BoundsError, 'index 3', '"items"');
      },
    },
  ),
  ...segmentCasesFor('intervalScatter', async (context, offsets, count, what) => {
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
  ...segmentCasesFor(
    'intervalMove',
    async (context, offsets, count, what) => {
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
    },
    {},
    {
      async 'in-place'({ upload }) {
        const out = upload(i32, [1, 2, 3, 4, 5, 6]);
        intervalMove(out, upload(i32, [0, 2, 5]), 5, { from: upload(i32, [0, 2]), to: upload(i32, [3, 0]), out });
        expectValues('out', await out.read(), [3, 4, 5, 1, 2, 6]);
      },
    },
  ),
];

/** The shares of the items that are removed, or added. */
const SHARES = { some: 0.3, none: 0, few: 0.02, most: 0.6, all: 1 };

const bulkCasesFor = (call: string, check: SizeCheck, quick: Record<string, Case['run']>) =>
  casesFor(call, { 'several-tiles': (context) => check(context, SEVERAL_TILES), ...quick }, atManySizes(check));

const bulkCases = [
  ...bulkCasesFor(
    'bulkRemove',
    async (context, size, only) => {
      for (const [, share] of patternsOf(SHARES, only)) {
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
    {
      async 'bad-indices'(context) {
        const { upload, keep } = context;
        for (const indices of [[-1], [4], [2, 2], [3, 1]]) {
          keep(bulkRemove(upload(i32, [1, 2, 3, 4]), upload(i32, indices)));
          await expectFailure(context, 'must increase');
        }
      },
    },
  ),
  ...bulkCasesFor(
    'bulkInsert',
    async (context, size, only) => {
      const { upload, keep, random } = context;
      for (const [, share] of patternsOf(SHARES, only)) {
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
    {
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
    },
  ),
];

const workCases = segmentCasesFor(
  'createWork',
  async ({ upload, keep }, offsets, count, what) => {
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
  },
  {},
  {
    async 'every-item-asks'({ upload, keep }) {
      const ask = (index: number) => ({ count: 2, value: { id: index, weight: 0.5, order: -index } });
      const work = await createWork(upload(i32, [0, 0, 5, SEVERAL_TILES]), SEVERAL_TILES, ask, { type: RECORD });
      const values = times(SEVERAL_TILES, (i) => ({ id: i, weight: 0.5, order: 0 - i }));
      expectValues('values', await keep(work.values).read(), values);
      const offsets = times(SEVERAL_TILES + 1, (i) => 2 * i);
      expectValues('offsets', await keep(work.offsets).read(), offsets);
    },
    /** With the call's own, these are all that WebGPU promises. A large input must need no more than a small one. */
    async 'four-buffers'({ open, backend, keep }) {
      const device = await open(withLimits(backend, { maxBuffers: 8 }));
      const upload = (...values: number[]) => keep(device.upload(i32, values));
      const params = { a: input(i32), b: input(i32), c: input(i32), d: input(i32) };
      const args = { a: upload(1), b: upload(2), c: upload(3), d: upload(4) };
      const ask = (index: number, _segment: number, _rank: number, { a, b, c, d }: BodyParams<typeof params>) => ({
        count: index % 1_000_000 === 0 ? a[0]! + b[0]! + c[0]! + d[0]! : 0,
        value: index,
      });
      const work = await createWork(upload(0, 5, 1_600_003), 1_600_003, ask, { params, args });
      expectValues('offsets', await keep(work.offsets).read(), [0, 10, 20]);
      expectValues('values', await keep(work.values).read(), [0, 1_000_000]);
    },
    async 'too-many'({ upload }) {
      const offsets = upload(i32, [0, SEVERAL_TILES]);
      const call = () => createWork(offsets, SEVERAL_TILES, () => ({ count: 2 ** 30, value: 0 }));
      await expectError(call, ArgumentError, 'too many new items');
    },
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
  },
);

export const libraryBalanceCases: readonly Case[] = [
  ...searchCases,
  ...transformCases,
  ...intervalCases,
  ...bulkCases,
  ...workCases,
];
