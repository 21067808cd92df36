/**
 * Every so many keys of `a` have a window of `b`, in which each of them finds its matches. A tile of keys scans its
 * numbers of matches, and once the tiles' totals are scanned too, each pair looks up its key within its tile.
 */
import {
  type DataType,
  gpu,
  helper,
  i32,
  input,
  type Kernel,
  kernel,
  optional,
  output,
  type ReadonlyKernelArray,
  u32,
  vec2,
} from '@lockstep-gpu/core';
import { type Less, precedes } from '../group/merge.ts';
import { groupScan, scanItems } from '../group/scan.ts';
import { from, into, stageTile, storeBlocked, storeStriped, stripedToBlocked, tileOf } from '../group/tile.ts';
import { specialize } from '../specialize.ts';
import { UNSORTED } from './comparator.ts';
import { addCounts } from './sized.ts';

/** A window serves `nt` keys, and a tile has `vt` windows. */
const BOX = { default: { nt: 128, vt: 4 }, javascript: { nt: 1 } };
export const WINDOW = vec2(i32);
const COUNTS = { type: u32, operator: addCounts, identity: 0 };

/**
 * Binary searches side by side, so that their loads overlap. Each gives the first of the `span` places from its start on
 * that `isBefore` does not hold for, or the place after them.
 */
const searchAll = helper({
  uses: () => [gpu],
  body(starts: readonly number[], span: number, isBefore: (search: number, place: number) => boolean): number[] {
    const found = starts.map((start) => gpu.i32(start));
    for (let left = span; left > 0; left >>= 1) {
      const step = left - (left >> 1);
      for (const i of gpu.unroll(found.length)) if (isBefore(i, found[i]! + (step - 1))) found[i]! += step;
    }
    return found;
  },
});

export const matchKernels = specialize((checked, type: DataType, less: Less<unknown>) => {
  /** For each key in turn, its lower bound in `b` if its index is even, or else its upper bound. */
  const boundsOf = helper({
    uses: () => [less, precedes, searchAll],
    body: (b: ReadonlyKernelArray<unknown>, keys: readonly unknown[], starts: readonly number[], span: number) =>
      searchAll(starts, span, (i, place) =>
        i % 2 === 0 ? precedes(less, b[place], keys[i]) : !less(keys[i], b[place]),
      ),
  });
  const framer = kernel({
    name: 'joinWindows',
    params: { a: input(type), b: input(type), windows: output(WINDOW), keys: i32 },
    groupSize: 128,
    checked,
    uses: () => [boundsOf],
    body({ a, b, windows, keys }, gpu) {
      const first = gpu.globalId.x * keys;
      const [x, y] = boundsOf(b, [a[first], a[first + Math.min(keys, a.length - first) - 1]], [0, 0], b.length);
      windows[gpu.globalId.x] = { x: x!, y: y! };
    },
  });
  const matcher = kernel({
    name: 'joinMatches',
    params: {
      a: input(type),
      b: input(type),
      windows: optional(input(WINDOW)),
      lower: output(i32),
      ends: output(u32),
      totals: output(u32),
    },
    launchBox: BOX,
    checked,
    uses: () => [
      less,
      precedes,
      boundsOf,
      tileOf,
      into,
      storeStriped,
      stripedToBlocked,
      storeBlocked,
      groupScan,
      scanItems,
      addCounts,
      COUNTS,
      UNSORTED,
    ],
    body({ a, b, windows, lower, ends, totals }, gpu, { nt, vt }) {
      const rises = (items: ReadonlyKernelArray<unknown>, i: number) =>
        i < 1 || !precedes(less, items[i], items[i - 1]);
      if (nt === 1) {
        let total = gpu.u32(0);
        for (let i = 0, first = 0, end = 0; i < a.length; i++) {
          const key = a[i];
          while (first < b.length && less(b[first], key)) first++;
          for (end = Math.max(end, first); end < b.length && !less(key, b[end]); ) end++;
          gpu.assert(rises(a, i) && rises(b, Math.min(i, b.length - 1)), UNSORTED);
          total = addCounts(total, gpu.u32(end - first));
          [lower[i], ends[i]] = [first, total];
        }
        totals[0] = total;
        return;
      }

      const tile = tileOf(a.length, vt);
      const steps = gpu.unroll(vt);
      const indices = steps.map((step) => tile.start + Math.min(step * nt + gpu.localIndex, tile.count - 1));
      const own = steps.map((step) =>
        windows ? windows[Math.min(gpu.groupId.x * vt + step, windows.length - 1)]! : { x: 0, y: b.length },
      );
      const keys = indices.map((i) => a[i]);

      const span = own.reduce((widest, { x, y }) => Math.max(widest, y - x), 0);
      const starts = own.map(({ x }) => Math.min(x, b.length - span));
      const twice = <T>(items: readonly T[]) => gpu.unroll(2 * vt).map((i) => items[i >> 1]!);
      const bounds = boundsOf(b, twice(keys), twice(starts), span);
      const firsts = steps.map((step) => bounds[2 * step]!);
      storeStriped(into(lower), tile, firsts);

      // A sample of neighbours, which is enough to show that an input was never sorted.
      gpu.assert(rises(a, indices[0]!) && rises(b, Math.min(starts[0]! + gpu.localIndex, b.length - 1)), UNSORTED);

      const stage = gpu.shared(gpu.u32, nt * vt);
      const exists = (step: number) => step * nt + gpu.localIndex < tile.count;
      const counts = stripedToBlocked<number>(
        stage,
        steps.map((step) => (exists(step) ? Math.max(bounds[2 * step + 1]! - firsts[step]!, 0) : 0)),
      );
      const { prefix, total } = groupScan(counts.reduce(addCounts), COUNTS);
      storeBlocked(stage, into(ends), tile, scanItems(counts, prefix, addCounts, true));
      if (gpu.localIndex === 0) totals[gpu.groupId.x] = total;
    },
  });
  return { framer: framer as Kernel, matcher: matcher as Kernel };
});

/** The most pairs that one group writes. */
export const CHUNK = 8192;

/** A tile's own group writes its pairs up to a multiple of `CHUNK`. A further group goes on from each multiple. */
export const pairKernel = kernel({
  name: 'joinPairs',
  params: { lower: input(i32), ends: input(u32), totals: input(u32), left: output(i32), right: output(i32) },
  launchBox: BOX,
  checked: false,
  uses: () => [searchAll, tileOf, from, stageTile, CHUNK],
  body({ lower, ends, totals, left, right }, gpu, { nt, vt }) {
    if (nt === 1) {
      for (let key = 0, i = 0; key < lower.length; key++) {
        for (let match = lower[key]!; i < ends[key]!; i++, match++) [left[i], right[i]] = [key, match];
      }
      return;
    }

    const chunk = gpu.groupCount.x - totals.length - 1 - gpu.groupId.x;
    let index = -1 - chunk;
    if (chunk >= 0) index = searchAll([0], totals.length, (_, tile) => totals[tile]! <= chunk * CHUNK)[0]!;
    const base = index > 0 ? gpu.i32(totals[index - 1]!) : 0;
    const first = chunk >= 0 ? chunk * CHUNK : base;
    const count = Math.min(gpu.i32(totals[index]!) - first, chunk >= 0 ? CHUNK : -base & (CHUNK - 1));
    if (count === 0) return;

    const tile = tileOf(lower.length, vt, index);
    const [ownEnds, ownLower] = [gpu.shared(gpu.u32, nt * vt), gpu.shared(gpu.i32, nt * vt)];
    stageTile(ownLower, from(lower), tile, 0);
    stageTile(ownEnds, from(ends), tile, 2 ** 31);
    for (let done = gpu.localIndex; done < count; done += nt * vt) {
      const ranks = gpu.unroll(vt).map((step) => gpu.u32(first - base + done + step * nt));
      const zeros = ranks.map(() => 0);
      const keys = searchAll(zeros, nt * vt - 1, (step, key) => ownEnds[key]! <= ranks[step]!);
      for (const step of gpu.unroll(vt)) {
        const [i, key] = [done + step * nt, keys[step]!];
        if (i >= count) continue;
        left[first + i] = tile.start + key;
        right[first + i] = ownLower[key]! + gpu.i32(ranks[step]! - (key > 0 ? ownEnds[key - 1]! : 0));
      }
    }
  },
});
