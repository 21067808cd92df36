/** Maps, reductions, scans, selections, sorts and segments. */
import { type Buffer, type DataType, i32, output, u32 } from '@lockstep-gpu/core';
import * as k from '@lockstep-gpu/kernels';
import type { DeviceData } from './data.ts';
import type { Numbers } from './loops.ts';
import { argsort, join, merge } from './plain.ts';
import type { Plain, Rows } from './row.ts';

const copyOf = <T extends DataType>(buffer: Buffer<T>) =>
  buffer.device.alloc(buffer.type, buffer.length, { overwritten: true }).copyFrom(buffer);

/** Sorts a copy of the keys in place, with a copy of the values. */
function sortPairs(sort: typeof k.sort, { words, a }: DeviceData) {
  const values = copyOf(a);
  return [values, sort(copyOf(words), { values })];
}

/** The first result is the one that is checked. */
const valuesFirst = ({ values, ...others }: { values: Buffer }) => ({ values, ...others });

function sortInto(out: Numbers, keys: ArrayLike<number>): void {
  out.set(keys);
  out.sort();
}

const runs: Plain = ({ sorted, select }, out) => select(out, sorted, (i) => i === 0 || sorted[i] !== sorted[i - 1]);

const partition: Plain = ({ a, select }, out) => {
  const { rest } = select(out, a, (i) => a[i]! > 0.5);
  select(rest, a, (i) => a[i]! <= 0.5);
};

const histogram =
  (shift: number, name: 'bytes' | 'words'): Plain =>
  ({ [name]: items, n, fold }, out) => {
    out.fill(0);
    fold(0, n, 0, (_, i) => out[items[i]! >>> shift]!++);
  };

const sortedSearch: Plain =
  ({ sorted, others, n }) =>
  (i, last) => {
    let bound = last;
    while (bound < n && others[bound]! < sorted[i]!) bound++;
    return bound;
  };

const bulkRemove: Plain = ({ a, starts }, out) => {
  for (let i = 0, gone = 0; i < a.length; i++) {
    if (i === starts[gone]) gone++;
    else out[i - gone] = a[i]!;
  }
};

const bulkInsert: Plain = ({ indices, starts }, out) => {
  for (let i = 0, added = 0; i < indices.length; i++) {
    if (i === starts[added]) out[i + added++] = i;
    out[i + added] = indices[i]!;
  }
};

const reduceByKey: Plain = ({ sorted, a, n }, out) => {
  out.fill(0);
  for (let i = 0, run = -1; i < n; i++) out[i === 0 || sorted[i] !== sorted[i - 1] ? ++run : run]! += a[i]!;
};

const createWork: Plain = ({ offsets, n }, out) => {
  for (let i = 0, segment = 0; i < n; i++) if (i === offsets[segment]) out[segment++] = i;
};

const scatter: Plain = ({ shorts, indices, n }, out) => {
  for (let i = 0; i < n; i++) out[indices[i]!] = shorts[i]!;
};

const segmentedSort: Plain = ({ words, offsets, segments }, out) => {
  out.set(words);
  for (let segment = 0; segment < segments; segment++) out.subarray(offsets[segment], offsets[segment + 1]).sort();
};

function storeRanks({ device, offsets, n }: DeviceData) {
  const ranks = device.alloc(i32, n, { overwritten: true });
  k.loadBalanceTransform(
    offsets,
    n,
    (i, _, rank, { ranks }) => {
      ranks[i] = rank;
    },
    {
      params: { ranks: output(i32) },
      args: { ranks },
    },
  );
  return ranks;
}

const copying: Plain = ({ a, offsets, starts, bySegment }, out) =>
  bySegment(out, offsets, (i, s) => a[starts[s]! + i - offsets[s]!]!);

// biome-ignore format: a table
export const PRIMITIVES: Rows = {
  'map u8×f32': [(d) => k.map([d.a, d.bytes], (x, y) => x * y + 1), ({ a, bytes }) => (i) => a[i]! * bytes[i]! + 1],
  'gather f32': [(d) => k.gather(d.a, d.indices), ({ a, indices }) => (i) => a[indices[i]!]!],
  'scatter i16': [(d) => k.scatter(d.shorts, d.indices), scatter],
  'bulkRemove f32': [(d) => k.bulkRemove(d.a, d.starts), bulkRemove],
  'bulkInsert i32': [(d) => k.bulkInsert(d.indices, d.starts, d.starts), bulkInsert],

  'sum f32': [(d) => k.sum(d.a), ({ a, n, fold }) => fold(0, n, 0, (sum, i) => sum + a[i]!)],
  'sum f64': [(d) => k.sum(d.doubles), ({ doubles, n, fold }) => fold(0, n, 0, (sum, i) => sum + doubles[i]!)],
  'dot f32': [(d) => k.dot(d.a, d.b), ({ a, b, n, fold }) => fold(0, n, 0, (sum, i) => sum + a[i]! * b[i]!)],
  'min i16': [(d) => k.min(d.shorts), ({ shorts, n, fold }) => fold(0, n, 2 ** 15, (m, i) => Math.min(m, shorts[i]!))],
  'max f32': [(d) => k.max(d.a), ({ a, n, fold }) => fold(0, n, 0, (most, i) => Math.max(most, a[i]!))],
  'argmin f32': [(d) => k.argmin(d.a), ({ a, n, fold }) => fold(0, n, 0, (at, i) => (a[i]! < a[at]! ? i : at))],
  'argmax u8': [(d) => k.argmax(d.bytes), ({ bytes, n, fold }) => fold(0, n, 0, (j, i) => (bytes[i]! > bytes[j]! ? i : j))],
  'reduce in order i32': [(d) => k.reduce(d.indices, { operator: (x, y) => x ^ y, identity: 0 }),
    ({ indices, n, fold }) => fold(0, n, 0, (bits, i) => bits ^ indices[i]!)],
  'mapReduce u8': [(d) => k.mapReduce(d.bytes, (x) => x, { type: u32 }),
    ({ bytes, n, fold }) => fold(0, n, 0, (sum, i) => (sum + bytes[i]!) | 0)],
  'scan i32': [(d) => k.scan(d.indices, { inclusive: true }), ({ indices }) => (i, sum) => (sum + indices[i]!) | 0],
  'scan u8': [(d) => k.scan(d.bytes, { inclusive: true }), ({ bytes }) => (i, sum) => (sum + bytes[i]!) & 255],

  'compact f32': [(d) => k.compact(d.a, (x) => x > 0.5), ({ a, select }, out) => select(out, a, (i) => a[i]! > 0.5)],
  'partition f32': [(d) => k.partition(d.a, (x) => x > 0.5), partition],
  'unique u32': [(d) => k.unique(d.sorted), runs],
  'runLengthEncode u32': [(d) => k.runLengthEncode(d.sorted), runs],
  'histogram 256 bins u8': [(d) => k.histogram(d.bytes, { bins: 256 }), histogram(0, 'bytes')],
  'histogram 65,536 bins u32': [(d) => k.histogram(d.words, { bins: 65536, binOf: (x) => x >>> 16 }), histogram(16, 'words')],
  'histogram 2^20 bins u32': [(d) => k.histogram(d.words, { bins: 2 ** 20, binOf: (x) => x >>> 12 }), histogram(12, 'words')],

  // A sort's floor is the copy that it works on, and a pass for each byte of its keys.
  'sort f32': [(d) => k.sort(copyOf(d.a)), ({ a }, out) => sortInto(out, a), { bytes: 40 }],
  'sort i16': [(d) => k.sort(copyOf(d.shorts)), ({ shorts }, out) => sortInto(out, shorts), { bytes: 12 }],
  'sort u32 pairs': [(d) => sortPairs(k.sort, d), ({ words, a }, _, order = argsort(words)) => (i) => a[order[i]!]!, { bytes: 80 }],
  'argsort u32': [(d) => k.argsort(d.words), ({ words }, out) => out.set(argsort(words)), { bytes: 60 }],
  'mergeSort u32': [(d) => k.mergeSort(copyOf(d.words)), ({ words }, out) => sortInto(out, words), { bytes: 40 }],
  'merge u32': [(d) => k.merge(d.sorted, d.others), (h, out) => merge(out, h.sorted, h.others)],
  'mergePairs u32': [(d) => k.mergePairs({ keys: d.sorted, values: d.sorted }, { keys: d.others, values: d.others }),
    (h, out) => [merge(out, h.sorted, h.others), merge(out, h.sorted, h.others)], { bytes: 32 }],
  'sortedSearch u32': [(d) => k.sortedSearch(d.sorted, d.others), sortedSearch],
  'innerJoin u32': [(d) => k.innerJoin(d.sorted, d.others), (h, out) => join(out, h.sorted, h.others)],

  'segmentedReduce f32': [(d) => k.segmentedReduce(d.a, d.offsets),
    ({ a, offsets, fold }) => (s) => fold(offsets[s]!, offsets[s + 1]!, 0, (sum, i) => sum + a[i]!)],
  'segmentedScan f32': [(d) => k.segmentedScan(d.a, d.offsets, { inclusive: true }),
    ({ a, offsets, bySegment }, out) => bySegment(out, offsets, (i, _, sum) => sum + a[i]!)],
  'segmentedSort u32': [(d) => k.segmentedSort(copyOf(d.words), d.offsets), segmentedSort, { bytes: 16 }],
  'reduceByKey f32': [(d) => valuesFirst(k.reduceByKey(d.sorted, d.a)), reduceByKey],
  'spmv f32': [(d) => k.spmv({ offsets: d.offsets, columns: d.indices, values: d.a }, d.b),
    ({ a, b, indices, offsets, fold }) => (s) => fold(offsets[s]!, offsets[s + 1]!, 0, (sum, i) => sum + a[i]! * b[indices[i]!]!)],
  'loadBalanceSearch': [(d) => k.loadBalanceSearch(d.offsets, d.n), ({ offsets }) => (i, s) => (i === offsets[s + 1] ? s + 1 : s)],
  'loadBalanceTransform': [storeRanks, ({ offsets, bySegment }, out) => bySegment(out, offsets, (i, s) => i - offsets[s]!)],
  'createWork': [(d) => k.createWork(d.offsets, d.n, (i, _, rank) => ({ count: rank === 0 ? 1 : 0, value: i })),
    createWork, { bytes: 8 }],
  'intervalExpand i32': [(d) => k.intervalExpand(d.starts, d.offsets, d.n), ({ starts, offsets, bySegment }, out) => bySegment(out, offsets, (_, s) => starts[s]!)],
  'intervalGather f32': [(d) => k.intervalGather(d.a, d.offsets, d.n, { from: d.starts }), copying],
  'intervalScatter f32': [(d) => k.intervalScatter(d.a, d.offsets, { to: d.starts, out: d.device.alloc(d.a.type, d.n) }), copying],
  'intervalMove f32': [(d) => k.intervalMove(d.a, d.offsets, d.n, { from: d.starts, to: d.starts, out: d.device.alloc(d.a.type, d.n) }), copying],
};
