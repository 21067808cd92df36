/** The tile product on any device: one pipelined loop over the depth, in one of two forms. */
import { gpu, helper } from '@lockstep-gpu/core';
import { fragmentForm } from './portable-fragments.ts';
import { plainForm } from './portable-plain.ts';
import { type Layout, sideFrom, sidesOf } from './portable-side.ts';
import { recomputeIfNotFinite } from './split.ts';
import type { Prepare, Tile, Visit } from './tile.ts';

export interface PortableTuning {
  /** Of one stage: a power of two, from 8 on, and from 16 on for matrix instructions on f16 and f32. */
  readonly depth?: number;
  /** For matrix instructions. Plain arithmetic has two. */
  readonly stages?: number;
  /** Steps of plain arithmetic that are unrolled together; a whole stage by default. */
  readonly unroll?: number;
  /** Leaves matrix instructions unused. */
  readonly isPlain?: boolean;
}

/** Parts are as square as can be. Else they are wide for plain arithmetic, and tall for fragments. */
const partOf = helper({
  uses: () => [gpu],
  body(rows: number, columns: number, isWide: boolean): Layout['part'] {
    const area = (rows * columns * 32) / gpu.groupSize.x;
    const side = 2 ** (isWide ? Math.ceil(Math.log2(area) / 2) : Math.floor(Math.log2(area) / 2));
    const width = Math.min(Math.max(side, area / rows), columns);
    const [index, across] = [gpu.localId.x >> 5, columns / width];
    return {
      top: Math.floor(index / across) * (area / width),
      left: (index % across) * width,
      rows: area / width,
      columns: width,
    };
  },
});

/** Fails the launch, and gives false, if the tile breaks a rule. All of this is known at compile time. */
const checkTile = helper({
  uses: () => [gpu],
  body({ rows, columns, precision, a, b }: Tile): boolean {
    const { x: nt, y, z } = gpu.groupSize;
    const isUnfit = (size: number, least: number) => size < least || (size & (size - 1)) !== 0;
    const fits = !(isUnfit(rows, 16) || isUnfit(columns, 16) || isUnfit(nt, 32) || rows * columns < 4 * nt);
    const rule = 'Give powers of two: sides from 16, threads from 32, and 4 or more results a thread.';
    gpu.assert(fits, 'a tile of', rows, 'by', columns, 'does not suit a group of', nt, 'threads.', rule);
    gpu.assert(y * z === 1, "a tile product's group must have one axis");
    const type = gpu.typeOf(a.data);
    const areAlike = type === gpu.typeOf(b.data) && (type === gpu.f16 || type === gpu.f32 || type === gpu.f64);
    gpu.assert(areAlike, "a tile's operands must both be f16, both f32 or both f64");
    const isKnown = precision === 'plain' || precision === 'split' || precision === 'tf32';
    gpu.assert(isKnown, "a tile's precision must be 'plain', 'split' or 'tf32'");
    return fits && y * z === 1 && areAlike && isKnown;
  },
});

export const portableTileProduct = helper({
  uses: () => [gpu, checkTile, partOf, sidesOf, sideFrom, plainForm, fragmentForm, recomputeIfNotFinite],
  body<P>(tile: Tile, visit: Visit<P>, prepare: Prepare<P>): void {
    const { rows, columns, precision, sliceLength } = tile;
    const nt = gpu.groupSize.x;
    if (!checkTile(tile)) return;
    const [top, left] = [tile.tileRow * rows, tile.tileColumn * columns];
    const [wholeA, wholeB] = sidesOf(tile, tile.batch);
    // An empty operand has no last line to repeat past its edge.
    const length = Math.min(tile.m, tile.n) > 0 ? sliceLength : 0;
    const a = sideFrom(wholeA, top, tile.slice * sliceLength, length);
    const b = sideFrom(wholeB, left, tile.slice * sliceLength, length);

    const type = gpu.typeOf(a.data);
    const format = type === gpu.f64 ? 'f64' : type === gpu.f16 ? 'f16' : precision === 'plain' ? 'f32' : 'tf32';
    const tuning: PortableTuning = tile.tuning ?? {};
    // The group copies at least one whole line at a time.
    const isTooWide = Math.max(rows, columns) * type.size > 16 * nt;
    const isPlain = tuning.isPlain || isTooWide || !gpu.matrix.isNative(format);
    const isSplit = !isPlain && format === 'tf32' && precision === 'split';
    const depth = tuning.depth ?? (isPlain ? 8 : 64 / type.size);
    const stages = isPlain ? 2 : (tuning.stages ?? 2);
    const layout = {
      rows,
      columns,
      depth,
      stages,
      unroll: tuning.unroll ?? depth,
      part: partOf(rows, columns, isPlain),
    };
    const form = isPlain ? plainForm(a, b, layout) : fragmentForm(a, b, layout, format, isSplit);

    // The group may have come from another tile.
    gpu.barrier();
    for (const stage of gpu.unroll(stages - 1)) form.fetch(stage);
    // Makes the next stage usable, and refills one that all have read. Fetches past the end read nothing.
    const turn = (free: number) => {
      const next = stages === 2 ? free ^ 1 : free === stages - 1 ? 0 : free + 1;
      form.land(next);
      gpu.barrier();
      form.fetch(free);
      return next;
    };
    let stage = turn(stages - 1);
    form.start();
    for (let rest = a.depth; rest > 0; rest -= depth) {
      form.accumulate(stage, () => {
        stage = turn(stage);
        return stage;
      });
    }
    if (!isPlain) gpu.waitCopies();

    const results = form.results();
    if (isSplit) recomputeIfNotFinite(a, b, results);
    const { run, sums } = results;
    const starts = gpu.unroll(0, results.columns.length, run).map((j) => results.columns[j]!);
    results.rows.forEach((row, i) => {
      if (row >= a.width || starts[0]! >= b.width) return;
      const prepared = starts.map((start) => prepare(top + row, left + (start < b.width ? start : starts[0]!), run));
      starts.forEach((start, j) => {
        if (start < b.width) visit(top + row, left + start, sums[i]!.slice(j * run, (j + 1) * run), prepared[j]!);
      });
    });
  },
});
