/**
 * Moving a tile between memory and a group's registers. Of the tile's `nt * vt` items, thread `t` holds
 *
 * - in striped order, items `t`, `t + nt`, `t + 2 * nt` and so on, which is how memory is read and written fastest;
 * - in blocked order, the `vt` items from `t * vt` on, which is how neighbours are combined.
 *
 * A stage is a shared array of at least `nt * vt` elements. Every helper leaves it free for the next one. Its banks do
 * not conflict if `vt` is odd, or four times an odd number, which also moves four items with each instruction.
 */
import { gpu, helper, type KernelArray, type ReadonlyKernelArray } from '@lockstep-gpu/core';

/** The stretch of a list that one group works on. */
export interface Tile {
  /** The index of its first item. */
  readonly start: number;
  /** How many items it has; the same for the whole group. */
  readonly count: number;
  /** Items per thread, known at compile time. */
  readonly vt: number;
}

/** Where items come from. `four(i)` gives the four from `i` on. */
export interface Source<T> {
  /** Gives one item. */
  one(index: number): T;
  /** Gives the four items from `index` on. */
  four(index: number): T[];
}

/** Where items go. */
export interface Sink<T> {
  /** Takes one item. */
  one(index: number, item: T): void;
  /** Takes the four items from `index` on. */
  four(index: number, items: readonly T[]): void;
}

/** Tile number `index` of a list of `length` items; by default the group's own. */
export const tileOf = helper({
  uses: () => [gpu],
  body(length: number, vt: number, index: number = gpu.groupId.x): Tile {
    const size = gpu.groupSize.x * vt;
    return { start: index * size, count: Math.min(length - index * size, size), vt };
  },
});

/** Items that a function makes from their index. */
export const computed = <T>(one: (index: number) => T): Source<T> => ({
  one,
  four: (index) => [0, 1, 2, 3].map((step) => one(index + step)),
});

/** Items that a function takes, with their index. */
export const consumed = <T>(one: (index: number, item: T) => void): Sink<T> => ({
  one,
  four(index, items) {
    for (const step of [0, 1, 2, 3]) one(index + step, items[step]!);
  },
});

/** The elements of a buffer or shared array. */
export const from = helper({
  uses: () => [gpu, computed],
  body<T>(array: ReadonlyKernelArray<T> | KernelArray<T>): Source<T> {
    const one = (index: number) => array[index] as T;
    if (gpu.typeOf(array).kind !== 'scalar') return computed(one);
    return { one, four: (index) => gpu.load4(array as never, index) as unknown[] as T[] };
  },
});

/** A sink that writes an array. */
export const into = helper({
  uses: () => [gpu, consumed],
  body<T>(array: KernelArray<T>): Sink<T> {
    const one = (index: number, item: T) => {
      array[index] = item;
    };
    if (gpu.typeOf(array).kind !== 'scalar') return consumed(one);
    return { one, four: (index, items) => gpu.store4(array as never, index, items as readonly never[]) };
  },
});

/** The thread's items in striped order, with `padding` past the end of the tile. */
export const loadStriped = helper({
  uses: () => [gpu],
  body<T>(source: Source<T>, { start, count, vt }: Tile, padding: T): T[] {
    return gpu.unroll(vt).map((step) => {
      const row = step * gpu.groupSize.x;
      return row < count - gpu.localId.x ? source.one(start + gpu.localId.x + row) : padding;
    });
  },
});

/** Writes a tile from items in striped order. */
export const storeStriped = helper({
  uses: () => [gpu],
  body<T>(sink: Sink<T>, { start, count, vt }: Tile, items: readonly T[]): void {
    for (const step of gpu.unroll(vt)) {
      const row = step * gpu.groupSize.x;
      if (row < count - gpu.localId.x) sink.one(start + gpu.localId.x + row, items[step]!);
    }
  },
});

/** The thread's quads of consecutive items, in striped order, with `padding` past the end of the tile. */
export const loadQuads = helper({
  uses: () => [gpu],
  body<T>(source: Source<T>, { start, count, vt }: Tile, padding: T): T[][] {
    const places = gpu.unroll(vt / 4).map((row) => (row * gpu.groupSize.x + gpu.localId.x) * 4);
    if (count === gpu.groupSize.x * vt) return places.map((i) => source.four(start + i));
    return places.map((i) => gpu.unroll(4).map((lane) => (i + lane < count ? source.one(start + i + lane) : padding)));
  },
});

/** Writes a tile from the thread's quads, which `quadIn` gives by row. */
export const storeQuads = helper({
  uses: () => [gpu],
  body<T>(sink: Sink<T>, { start, count, vt }: Tile, quadIn: (row: number) => readonly T[]): void {
    const store = (isWhole: boolean) => {
      for (const row of gpu.unroll(vt / 4)) {
        const [i, quad] = [(row * gpu.groupSize.x + gpu.localId.x) * 4, quadIn(row)];
        if (isWhole) sink.four(start + i, quad);
        else for (const lane of gpu.unroll(4)) if (i + lane < count) sink.one(start + i + lane, quad[lane]!);
      }
    };
    if (count === gpu.groupSize.x * vt) store(true);
    else store(false);
  },
});

/** Copies a whole tile's worth of items, with every load before the first store. No barrier. */
const copyWholeTile = helper({
  uses: () => [gpu],
  body<T>(sink: Sink<T>, to: number, source: Source<T>, start: number, vt: number): void {
    const width = vt % 4 === 0 ? 4 : 1;
    const places = gpu.unroll(vt / width).map((step) => (step * gpu.groupSize.x + gpu.localId.x) * width);
    const runs = places.map((i) => (width === 4 ? source.four(start + i) : [source.one(start + i)]));
    for (const step of gpu.unroll(vt / width)) {
      if (width === 4) sink.four(to + places[step]!, runs[step]!);
      else sink.one(to + places[step]!, runs[step]![0]!);
    }
  },
});

/** Hands a tile's items from the source to the sink, at the same indices. No barrier. */
export const copyTile = helper({
  uses: () => [gpu, copyWholeTile],
  body<T>(sink: Sink<T>, source: Source<T>, { start, count, vt }: Tile): void {
    const nt = gpu.groupSize.x;
    if (count === nt * vt) copyWholeTile(sink, start, source, start, vt);
    else for (let i = gpu.localId.x; i < count; i += nt) sink.one(start + i, source.one(start + i));
  },
});

/** The thread's `vt` consecutive elements of a stage. No barrier. */
export const readBlocked = helper({
  uses: () => [gpu, from],
  body<T>(stage: KernelArray<T>, vt: number): T[] {
    const first = gpu.localId.x * vt;
    if (vt % 4 !== 0) return gpu.unroll(vt).map((step) => stage[first + step]!);
    const quads = gpu.unroll(0, vt, 4).map((step) => from<T>(stage).four(first + step));
    return gpu.unroll(vt).map((step) => quads[step >> 2]![step & 3]!);
  },
});

export const writeBlocked = helper({
  uses: () => [gpu, into],
  body<T>(stage: KernelArray<T>, items: readonly T[]): void {
    const first = gpu.localId.x * items.length;
    if (items.length % 4 !== 0) for (const step of gpu.unroll(items.length)) stage[first + step] = items[step]!;
    else for (const step of gpu.unroll(0, items.length, 4)) into(stage).four(first + step, items.slice(step, step + 4));
  },
});

/** Fills the stage with the tile, and with `padding` past its end, then waits for the group. */
export const stageTile = helper({
  uses: () => [gpu, into, copyWholeTile, loadStriped],
  body<T>(stage: KernelArray<T>, source: Source<T>, tile: Tile, padding: T): void {
    const nt = gpu.groupSize.x;
    if (tile.count === nt * tile.vt) copyWholeTile(into(stage), 0, source, tile.start, tile.vt);
    else {
      const items = loadStriped(source, tile, gpu.cast(gpu.typeOf(stage), padding as object) as T);
      for (const step of gpu.unroll(tile.vt)) stage[step * nt + gpu.localId.x] = items[step]!;
    }
    gpu.barrier();
  },
});

/** Waits for the group, then hands the first `tile.count` elements of the stage to the sink. No barrier after. */
export const unstageTile = helper({
  uses: () => [gpu, from, copyWholeTile],
  body<T>(stage: KernelArray<T>, sink: Sink<T>, { start, count, vt }: Tile): void {
    const nt = gpu.groupSize.x;
    gpu.barrier();
    if (count === nt * vt) copyWholeTile(sink, start, from<T>(stage), 0, vt);
    else for (let i = gpu.localId.x; i < count; i += nt) sink.one(start + i, stage[i]!);
  },
});

/** The thread's items in blocked order, with `padding` past the end of the tile. */
export const loadBlocked = helper({
  uses: () => [gpu, stageTile, readBlocked],
  body<T>(stage: KernelArray<T>, source: Source<T>, tile: Tile, padding: T): T[] {
    stageTile(stage, source, tile, padding);
    const items = readBlocked(stage, tile.vt);
    gpu.barrier();
    return items;
  },
});

/** Writes a tile from items in blocked order, through the stage. */
export const storeBlocked = helper({
  uses: () => [gpu, writeBlocked, unstageTile],
  body<T>(stage: KernelArray<T>, sink: Sink<T>, tile: Tile, items: readonly T[]): void {
    writeBlocked(stage, items);
    unstageTile(stage, sink, tile);
    gpu.barrier();
  },
});

/** The thread's items in blocked order, from those in striped order. */
export const stripedToBlocked = helper({
  uses: () => [gpu, readBlocked],
  body<T>(stage: KernelArray<T>, items: readonly T[]): T[] {
    for (const step of gpu.unroll(items.length)) stage[step * gpu.groupSize.x + gpu.localId.x] = items[step]!;
    gpu.barrier();
    const blocked = readBlocked(stage, items.length);
    gpu.barrier();
    return blocked;
  },
});

/** The thread's items in striped order, from those in blocked order. */
export const blockedToStriped = helper({
  uses: () => [gpu, writeBlocked],
  body<T>(stage: KernelArray<T>, items: readonly T[]): T[] {
    writeBlocked(stage, items);
    gpu.barrier();
    const striped = gpu.unroll(items.length).map((step) => stage[step * gpu.groupSize.x + gpu.localId.x]!);
    gpu.barrier();
    return striped;
  },
});
