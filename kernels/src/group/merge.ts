/** Merging and sorting in shared memory. Thread t works on the `vt` places from `t * vt`; an odd `vt` avoids bank conflicts. */
import { type DataType, gpu, helper, type KernelArray, type ValueOf } from '@lockstep-gpu/core';
import { mergePath } from './merge-path.ts';

/** Whether `a` goes strictly before `b`. */
export type Less<K> = (a: K, b: K) => boolean;

/** `less(a, b)`. The `a - b` of `Array.prototype.sort` would pass for true both ways round, so it is refused. */
export const precedes = helper({
  uses: () => [gpu],
  body: <K>(less: Less<K>, a: K, b: K): boolean =>
    gpu.expectType(less(a, b), ['boolean'], '`less` must return true or false: write (a, b) => a < b, not a - b.'),
});

/** Shared memory for `vt` items a thread, and one more, since a merge reads one item ahead. */
export const mergeTile = helper({
  uses: () => [gpu],
  body<T extends DataType>(type: T, vt: number): KernelArray<ValueOf<T>> {
    const length = gpu.groupSize.x * vt;
    const tile = gpu.shared(type, length + 1);
    if (gpu.localIndex === 0) tile[length] = gpu.cast(type, 0);
    return tile;
  },
});

/** Two sorted runs that lie side by side in a tile. */
export interface MergeRuns {
  readonly start: number;
  readonly middle: number;
  readonly end: number;
  /** If known, a power of two of threads that could hold one of the runs. */
  readonly threads?: number;
}

/** Takes a thread's `i`th output, and the place in the tile that it came from. */
export type Emit<K> = (i: number, key: K, source: number) => void;

/**
 * Merges `vt` keys from the places `a` and `b` of the two runs on, the first run winning ties, and returns where the
 * first run then stands. Outputs past the end of both runs are arbitrary.
 */
export const serialMerge = helper({
  uses: () => [gpu, precedes],
  body<K>(tile: KernelArray<K>, runs: MergeRuns, a: number, b: number, vt: number, less: Less<K>, emit: Emit<K>) {
    let aKey = tile[a]!;
    let bKey = tile[b]!;
    for (const i of gpu.unroll(vt)) {
      const takeB = b < runs.end && (a >= runs.middle || precedes(less, bKey, aKey));
      const source = takeB ? b : a;
      emit(i, takeB ? bKey : aKey, source);
      const next = tile[source + 1]!;
      if (takeB) b++;
      else a++;
      aKey = takeB ? aKey : next;
      bKey = takeB ? next : bKey;
    }
    return a;
  },
});

/**
 * Each thread emits what belongs in its places once its `runs` of a filled `mergeTile` are merged. It ends with a
 * barrier, after which the tile may be overwritten. If every thread gets true, each key was emitted exactly once; sorted
 * runs and a strict weak order ensure that.
 */
export const groupMerge = helper({
  uses: () => [gpu, precedes, mergePath, serialMerge],
  body<K>(tile: KernelArray<K>, runs: MergeRuns, vt: number, less: Less<K>, emit: Emit<K>): boolean {
    const { start, middle, end, threads = 2 ** (31 - Math.clz32(gpu.groupSize.x - 1 || 1)) } = runs;
    const place = gpu.localIndex * vt;
    const beginnings = gpu.shared(gpu.i32, gpu.groupSize.x);
    let reached = gpu.i32(0);
    if (place < end) {
      const bFirst = (a: number, b: number) => precedes(less, tile[middle + b]!, tile[start + a]!);
      const taken = mergePath({ aCount: middle - start, bCount: end - middle, bFirst }, place - start, vt, threads);
      beginnings[gpu.localIndex] = start + taken;
      reached = serialMerge(tile, runs, start + taken, middle + place - start - taken, vt, less, emit);
    }
    gpu.barrier();
    return place + vt >= end || reached === beginnings[gpu.localIndex + 1];
  },
});

/** Keys, and the values that move with them if there are any: a thread's own, or tiles of them. */
export interface Pairs<Keys, Values> {
  readonly keys: Keys;
  readonly values?: Values | undefined;
}

/** A stable sorting network on the first `count` of a thread's pairs, which stay in registers. */
export const threadSort = helper({
  uses: () => [gpu],
  body<K, V>({ keys, values }: Pairs<K[], V[]>, count: number, less: Less<K>): void {
    const swapIf = <T>(swap: boolean, items: T[], i: number) => {
      const [low, high] = [items[i - 1]!, items[i]!];
      [items[i - 1], items[i]] = [swap ? high : low, swap ? low : high];
    };
    // In the order of an insertion sort, so that one test of `count` serves all of an item's exchanges.
    for (const newest of gpu.unroll(1, keys.length)) {
      if (newest >= count) continue;
      for (const i of gpu.unroll(newest, 0, -1)) {
        const swap = less(keys[i]!, keys[i - 1]!);
        swapIf(swap, keys, i);
        if (values) swapIf(swap, values, i);
      }
    }
  },
});

/** The consecutive threads that sort one sequence between them. */
export interface Team {
  /** This thread's place among them. */
  readonly rank: number;
  /** The length of the sequence, which fills the threads in order. */
  readonly count: number;
  /** The most threads in any team: the same for the whole group. */
  readonly widest: number;
}

/**
 * A stable merge sort of the pairs that the threads hold, through `tiles` from `mergeTile`. Several teams may sort side
 * by side. The tiles must be free when it starts, and are when it ends. Returns what `groupMerge` does.
 */
export const groupSort = helper({
  uses: () => [gpu, groupMerge, threadSort],
  body<K, V>(own: Pairs<K[], V[]>, tiles: Pairs<KernelArray<K>, KernelArray<V>>, team: Team, less: Less<K>): boolean {
    const { rank, count, widest } = team;
    const vt = own.keys.length;
    const place = gpu.localIndex * vt;
    const limit = place - rank * vt + count;
    if (place + 1 < limit) threadSort(own, limit - place, less);

    let consistent = true;
    for (let width = 1; width < widest; width *= 2) {
      for (const i of gpu.unroll(vt)) {
        tiles.keys[place + i] = own.keys[i]!;
        if (own.values) tiles.values![place + i] = own.values[i]!;
      }
      gpu.barrier();
      const start = place - (rank & (2 * width - 1)) * vt;
      const middle = start + width * vt;
      // A run without a partner stays in its threads' registers.
      const end = middle < limit ? Math.min(middle + width * vt, limit) : start;
      const merged = groupMerge(tiles.keys, { start, middle, end, threads: width }, vt, less, (i, key, source) => {
        own.keys[i] = key;
        if (own.values) own.values[i] = tiles.values![source]!;
      });
      consistent &&= merged;
    }
    return consistent;
  },
});
