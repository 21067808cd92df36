import {
  type Buffer,
  type DataType,
  gpu,
  helper,
  i32,
  inout,
  type KernelArray,
  kernel,
  optional,
} from '@lockstep-gpu/core';
import { groupSort, type Less, mergeTile, type Team } from '../group/merge.ts';
import { from, into, loadStriped, storeStriped } from '../group/tile.ts';
import { checkBuffers, checkOptionNames, checkShape, refuse } from '../operands.ts';
import { OVERWRITTEN, type Register, withTemporaries } from '../results.ts';
import { specialize } from '../specialize.ts';
import { BROKEN_ORDER, type ComparatorOption, comparatorOf, mergeBoxes } from './comparator.ts';
import { passesFor, passKernels, runPasses, type Sorted } from './merge-passes.ts';
import { tileSize } from './stretches.ts';

export const sortParams = (key: DataType, value: DataType | undefined) => ({
  keys: inout(key),
  values: optional(inout(value ?? key)),
  spareKeys: optional(inout(key)),
  spareValues: optional(inout(value ?? key)),
});

type SortArrays = { readonly [name in 'values' | 'spareKeys' | 'spareValues']?: KernelArray<unknown> | undefined } & {
  readonly keys: KernelArray<unknown>;
};

interface Batch {
  /** The elements that the group sorts. */
  readonly start: number;
  readonly count: number;
  /** Where among them this thread's team's sequence starts. */
  readonly offset: number;
  readonly team: Team;
  readonly toSpare: boolean;
}

/** Sorts the sequences of a batch, in place or into the spare buffers. */
export const sortBatch = helper({
  uses: () => [gpu, mergeTile, from, into, loadStriped, groupSort, storeStriped, BROKEN_ORDER],
  body({ keys, values, spareKeys, spareValues }: SortArrays, batch: Batch, vt: number, less: Less<unknown>): void {
    const { start, count, offset, team } = batch;
    const nt = gpu.groupSize.x;
    const columns = values ? [keys, values] : [keys];
    const spares = [spareKeys, spareValues];
    const place = offset + team.rank * vt;
    const held = team.count - team.rank * vt;

    const tiles = columns.map((column) => {
      const type = gpu.typeOf(column);
      const tile: KernelArray<unknown> = mergeTile(type, vt);
      const items = loadStriped<unknown>(from(column), { start, count, vt }, gpu.cast(type, 0));
      for (const step of gpu.unroll(vt)) tile[step * nt + gpu.localIndex] = items[step];
      return tile;
    });
    gpu.barrier();
    const own = tiles.map((tile) => gpu.unroll(vt).map((i) => tile[place + i]));
    gpu.barrier();

    const consistent = groupSort(
      { keys: own[0]!, values: values && own[1] },
      { keys: tiles[0]!, values: values && tiles[1] },
      team,
      less,
    );
    gpu.assert(consistent, BROKEN_ORDER);

    for (const c of gpu.unroll(columns.length)) {
      for (const i of gpu.unroll(vt)) if (i < held) tiles[c]![place + i] = own[c]![i];
    }
    gpu.barrier();
    for (const c of gpu.unroll(columns.length)) {
      const items = gpu.unroll(vt).map((step) => tiles[c]![step * nt + gpu.localIndex]);
      if (spares[c] && batch.toSpare) storeStriped(into(spares[c]!), { start, count, vt }, items);
      else storeStriped(into(columns[c]!), { start, count, vt }, items);
    }
  },
});

const runSortKernel = specialize((checked, key: DataType, value: DataType | undefined, less: Less<unknown>) =>
  kernel({
    name: 'sortRuns',
    params: { ...sortParams(key, value), run: i32 },
    launchBox: mergeBoxes(key, value, { nt: 512 }),
    checked,
    uses: () => [less, sortBatch],
    body(args, gpu, { vt }) {
      const start = gpu.groupId.x * args.run;
      const count = Math.min(args.run, args.keys.length - start);
      const team = { rank: gpu.localIndex, count, widest: Math.ceil(count / vt) };
      sortBatch(args, { start, count, offset: 0, team, toSpare: true }, vt, less);
    },
  }),
);

/** For `mergeSort` and `segmentedSort`. */
export interface MergeSortOptions<K extends DataType> extends ComparatorOption<K> {
  /** As many as the keys, of any type. Each moves with its key. */
  readonly values?: Buffer | undefined;
}

export function checkSorted(call: string, { keys, values }: Sorted): void {
  checkBuffers(call, { keys, values });
  checkShape(call, 'values', values, [keys.length]);
  if (values?.overlaps(keys)) throw refuse(call, '`values` and `keys` overlap');
}

const allocLike = ({ device, type, length }: Buffer) => device.alloc(type, length, OVERWRITTEN);

/** Calls `sort` with buffers like those of `home`. */
export function withSpare({ keys, values }: Sorted, sort: (spare: Sorted, temporary: Register) => void): void {
  withTemporaries((temporary) =>
    sort({ keys: temporary(allocLike(keys)), values: values && temporary(allocLike(values)) }, temporary),
  );
}

/** A stable sort, in place, by any comparator. Returns `keys`. */
export function mergeSort<K extends DataType>(keys: Buffer<K>, options: MergeSortOptions<K> = {}): Buffer<K> {
  checkOptionNames('mergeSort', options, ['values', 'less']);
  const home = { keys, values: options.values };
  checkSorted('mergeSort', home);
  const { device, type, length } = keys;
  const less = comparatorOf('mergeSort', type, options);
  const sorter = runSortKernel(type, home.values?.type, less);
  const longestRun = tileSize(sorter, device);
  if (length <= longestRun) {
    device.launch(sorter, { run: longestRun, ...home }, { groups: Math.min(length, 1) });
    return keys;
  }

  const kernels = passKernels(type, home.values?.type, less);
  const piece = Math.min(tileSize(kernels.worker, device), longestRun);
  const run = piece * 2 ** Math.floor(Math.log2(longestRun / piece));
  const groups = Math.ceil(length / run);
  const count = passesFor(groups);
  withSpare(home, (spare) => {
    const target = count % 2 === 1 ? spare : undefined;
    const args = { keys, values: home.values, spareKeys: target?.keys, spareValues: target?.values, run };
    device.launch(sorter, args, { groups });
    runPasses(kernels, home, spare, { count, piece, pieces: Math.ceil(length / piece) });
  });
  return keys;
}
