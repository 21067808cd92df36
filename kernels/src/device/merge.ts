import {
  type BodyParams,
  type Buffer,
  type DataType,
  gpu,
  helper,
  i32,
  input,
  type KernelArray,
  kernel,
  optional,
  output,
} from '@lockstep-gpu/core';
import { groupMerge, type Less, mergeTile, precedes } from '../group/merge.ts';
import { groupMergePath, type Stretch, type StretchItems } from '../group/merge-path.ts';
import { into, unstageTile, writeBlocked } from '../group/tile.ts';
import {
  checkBuffers,
  checkCounts,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  refuse,
} from '../operands.ts';
import { produce } from '../results.ts';
import { specialize } from '../specialize.ts';
import { type ComparatorOption, comparatorOf, mergeBoxes, UNSORTED } from './comparator.ts';
import { launchStretches, SPLITS, type StretchKernels, splitKernel, tileSize } from './stretches.ts';

/** Reads item `index` of A, or of B. */
type Reader = (isA: boolean, index: number) => unknown;

/** Fills a new `mergeTile` with the items of A, then those of B, and then repeats of the last. No barrier. */
const loadRuns = helper({
  uses: () => [gpu, mergeTile],
  body(type: DataType, read: Reader, { aFrom, aTo, bFrom, bTo }: StretchItems, vt: number): KernelArray<unknown> {
    const tile: KernelArray<unknown> = mergeTile(type, vt);
    const aCount = aTo - aFrom;
    const places = gpu.unroll(vt).map((step) => step * gpu.groupSize.x + gpu.localIndex);
    const items = places.map((place) => {
      const i = Math.min(place, aCount + (bTo - bFrom) - 1);
      return read(i < aCount, i + (i < aCount ? aFrom : bFrom - aCount));
    });
    for (const step of gpu.unroll(vt)) tile[places[step]!] = items[step];
    return tile;
  },
});

const runsOf = ({ aFrom, aTo, bFrom, bTo }: StretchItems) => ({
  start: 0,
  middle: aTo - aFrom,
  end: aTo - aFrom + (bTo - bFrom),
});

/** Keys or values: where they come from, and where they go. */
interface Column {
  readonly read: Reader;
  readonly out: KernelArray<unknown>;
}

/** Merges a stretch, which is not empty, into the outputs from `start` on. Returns what `groupMerge` does. */
export const mergeStretch = helper({
  uses: () => [gpu, loadRuns, runsOf, groupMerge, writeBlocked, unstageTile, into],
  body(columns: readonly Column[], items: StretchItems, start: number, vt: number, less: Less<unknown>): boolean {
    const types = columns.map(({ out }) => gpu.typeOf(out));
    const tiles = columns.map(({ read }, c) => loadRuns(types[c]!, read, items, vt));
    gpu.barrier();
    const runs = runsOf(items);
    const merged = types.map((type) => gpu.unroll(vt).map((): unknown => gpu.cast(type, 0)));
    const consistent = groupMerge(tiles[0]!, runs, vt, less, (i, key, source) => {
      for (const c of gpu.unroll(columns.length)) merged[c]![i] = c === 0 ? key : tiles[c]![source];
    });
    for (const c of gpu.unroll(columns.length)) {
      writeBlocked(tiles[c]!, merged[c]!);
      unstageTile(tiles[c]!, into(columns[c]!.out), { start, count: runs.end, vt });
    }
    return consistent && items.consistent;
  },
});

/** The path of two buffers. With `bWins`, B's items come first among equals. */
function pathOf(checked: boolean, type: DataType, less: Less<unknown>, bWins: boolean) {
  const params = { a: input(type), b: input(type), steps: i32 };
  const order = helper({
    uses: () => [less, precedes, bWins],
    body: (b: unknown, a: unknown) => (bWins ? !precedes(less, a, b) : precedes(less, b, a)),
  });
  const stretchOf = helper({
    uses: () => [order],
    body({ a, b, steps }: BodyParams<typeof params>, index: number): Stretch {
      const from = index * steps;
      const to = from + Math.min(steps, a.length + b.length - from);
      return { aCount: a.length, bCount: b.length, from, to, unit: steps, bFirst: (i, j) => order(b[j], a[i]) };
    },
  });
  return { params, order, stretchOf, splitter: splitKernel(params, stretchOf, checked) };
}

const mergeKernels = specialize((checked, key: DataType, value: DataType | undefined, less: Less<unknown>) => {
  const { params, stretchOf, splitter } = pathOf(checked, key, less, false);
  const values = optional(input(value ?? key));
  const worker = kernel({
    name: 'merge',
    params: {
      ...params,
      ...SPLITS,
      out: output(key),
      aValues: values,
      bValues: values,
      outValues: optional(output(value ?? key)),
    },
    launchBox: mergeBoxes(key, value, { occ: value || key.size > 4 ? 4 : 8 }),
    checked,
    uses: () => [less, stretchOf, groupMergePath, mergeStretch, UNSORTED],
    body(args, gpu, { nt, vt }) {
      const { a, b, out, aValues, bValues, outValues } = args;
      const items = groupMergePath(stretchOf(args, gpu.groupId.x), args.$splits, gpu.groupId.x);
      const keys: Column = { out, read: (isA, i) => (isA ? a[i] : b[i]) };
      const columns: Column[] = outValues
        ? [keys, { out: outValues, read: (isA, i) => (isA ? aValues![i] : bValues![i]) }]
        : [keys];
      gpu.assert(mergeStretch(columns, items, gpu.groupId.x * (nt * vt), vt, less), UNSORTED);
    },
  });
  return { splitter, worker };
});

/** For `merge`. */
export interface MergeOptions<K extends DataType> extends ComparatorOption<K>, OutputOption<K> {}

function checkMerged(call: string, names: readonly [string, string, string], a: Buffer, b: Buffer, out?: Buffer): void {
  checkBuffers(call, { [names[0]]: a, [names[1]]: b ?? null, [names[2]]: out });
  checkType(call, names[1], b, a.type);
  checkType(call, names[2], out, a.type);
  checkCounts(call, { 'the total length': a.length + b.length });
  checkShape(call, names[2], out, [a.length + b.length]);
}

function launchTwoWay(kernels: StretchKernels, a: Buffer, b: Buffer, work: object): void {
  const steps = tileSize(kernels.worker, a.device);
  launchStretches(a.device, kernels, { a, b, steps }, work, Math.ceil((a.length + b.length) / steps));
}

/** Merges two sorted buffers. Among equal keys, those of `a` come first. */
export function merge<K extends DataType>(a: Buffer<K>, b: Buffer<K>, options: MergeOptions<K> = {}): Buffer<K> {
  checkOptionNames('merge', options, ['less', 'out']);
  checkMerged('merge', ['a', 'b', 'out'], a, b, options.out);
  const kernels = mergeKernels(a.type, undefined, comparatorOf('merge', a.type, options));
  return produce(a, a.length + b.length, options.out, [a, b], (out) => launchTwoWay(kernels, a, b, { out }));
}

/** Keys, and a value for each. */
export interface KeysAndValues<K extends DataType, V extends DataType> {
  readonly keys: Buffer<K>;
  readonly values: Buffer<V>;
}

/** For `mergePairs`. */
export interface MergePairsOptions<K extends DataType, V extends DataType> extends ComparatorOption<K> {
  readonly out?: KeysAndValues<K, V> | undefined;
}

/** As `merge`, with a value moving with each key. */
export function mergePairs<K extends DataType, V extends DataType>(
  a: KeysAndValues<K, V>,
  b: KeysAndValues<K, V>,
  options: MergePairsOptions<K, V> = {},
): KeysAndValues<K, V> {
  checkOptionNames('mergePairs', options, ['less', 'out']);
  const call = 'mergePairs';
  const { out } = options;
  checkMerged(call, ['a.keys', 'b.keys', 'out.keys'], a?.keys, b?.keys, out?.keys);
  checkMerged(call, ['a.values', 'b.values', 'out.values'], a.values, b.values, out?.values);
  checkShape(call, 'a.values', a.values, [a.keys.length]);
  checkShape(call, 'b.values', b.values, [b.keys.length]);
  if (out?.keys && out.values?.overlaps(out.keys)) throw refuse(call, '`out.keys` and `out.values` overlap');
  const kernels = mergeKernels(a.keys.type, a.values.type, comparatorOf(call, a.keys.type, options));
  const length = a.keys.length + b.keys.length;
  const inputs = [a.keys, a.values, b.keys, b.values];
  let values!: Buffer<V>;
  const keys = produce(a.keys, length, out?.keys, inputs, (out) => {
    values = produce(a.values, length, options.out?.values, inputs, (outValues) =>
      launchTwoWay(kernels, a.keys, b.keys, { out, outValues, aValues: a.values, bValues: b.values }),
    );
  });
  return { keys, values };
}

const searchKernels = specialize((checked, type: DataType, less: Less<unknown>, upper: boolean) => {
  const { params, order, stretchOf, splitter } = pathOf(checked, type, less, upper);
  // Bounds within a tile are small integers, which any 32-bit key type holds exactly.
  const reusesTile = type.kind === 'scalar' && type.size === 4;
  const worker = kernel({
    name: 'sortedSearch',
    params: { ...params, ...SPLITS, out: output(i32) },
    launchBox: mergeBoxes(type, reusesTile ? undefined : i32),
    checked,
    uses: () => [type, reusesTile, order, stretchOf, groupMergePath, loadRuns, runsOf, groupMerge, UNSORTED],
    body(args, gpu, { nt, vt }) {
      const { a, b, out } = args;
      const items = groupMergePath(stretchOf(args, gpu.groupId.x), args.$splits, gpu.groupId.x);
      const tile = loadRuns(type, (isA, i) => (isA ? a[i] : b[i]), items, vt);
      gpu.barrier();

      const runs = runsOf(items);
      const sources = gpu.unroll(vt).map(() => runs.middle);
      const consistent = groupMerge(tile, runs, vt, order, (i, _, source) => {
        sources[i] = source;
      });
      gpu.assert(consistent && items.consistent, UNSORTED);

      // What comes out before a needle, less the needles, is its bound.
      const bounds = reusesTile ? (tile as KernelArray<number>) : gpu.shared(gpu.i32, nt * vt);
      for (const i of gpu.unroll(vt)) {
        if (sources[i]! < runs.middle) bounds[sources[i]!] = gpu.localIndex * vt + i - sources[i]!;
      }
      gpu.barrier();
      for (let i = gpu.localIndex; i < runs.middle; i += nt) out[items.aFrom + i] = items.bFrom + gpu.i32(bounds[i]!);
    },
  });
  return { splitter, worker };
});

/** For `sortedSearch`. */
export interface SortedSearchOptions<K extends DataType> extends ComparatorOption<K>, OutputOption<typeof i32> {
  /** Whether a needle goes before the elements that equal it, which is the default, or after them. */
  readonly bound?: 'lower' | 'upper' | undefined;
}

/** For each of the sorted `needles`, the index at which it would go into the sorted `haystack`. */
export function sortedSearch<K extends DataType>(
  needles: Buffer<K>,
  haystack: Buffer<K>,
  options: SortedSearchOptions<K> = {},
): Buffer<typeof i32> {
  checkOptionNames('sortedSearch', options, ['bound', 'less', 'out']);
  const call = 'sortedSearch';
  const { out, bound = 'lower' } = options;
  checkBuffers(call, { needles, haystack: haystack ?? null, out });
  checkType(call, 'haystack', haystack, needles.type);
  checkType(call, 'out', out, i32);
  checkShape(call, 'out', out, [needles.length]);
  checkCounts(call, { 'the total length': needles.length + haystack.length });
  if (bound !== 'lower' && bound !== 'upper')
    throw refuse(call, `\`bound\` is ${String(bound)}, not 'lower' or 'upper'`);
  const kernels = searchKernels(needles.type, comparatorOf(call, needles.type, options), bound === 'upper');
  return produce({ device: needles.device, type: i32 }, needles.length, out, [needles, haystack], (out) =>
    launchTwoWay(kernels, needles, haystack, { out }),
  );
}
