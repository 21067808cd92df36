/** The tile product on any device: one pipelined loop over the depth, in one of two forms. */
import { gpu, helper } from '@lockstep-gpu/core';
import { fragmentForm } from './portable-fragments.ts';
import { plainForm } from './portable-plain.ts';
import { type Layout, sideFrom, sidesOf } from './portable-side.ts';
import { recomputeIfNotFinite } from './split.ts';
import type { Tile, Visit } from './tile.ts';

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

export const portableTileProduct = helper({
  uses: () => [gpu, partOf, sidesOf, sideFrom, plainForm, fragmentForm, recomputeIfNotFinite],
  body(tile: Tile, visit: Visit): void {
    const { rows, columns, precision, sliceLength } = tile;
    const [top, left] = [tile.tileRow * rows, tile.tileColumn * columns];
    const [wholeA, wholeB] = sidesOf(tile, tile.batch);
    const a = sideFrom(wholeA, top, tile.slice * sliceLength, sliceLength);
    const b = sideFrom(wholeB, left, tile.slice * sliceLength, sliceLength);

    const type = gpu.typeOf(a.data);
    const format = type === gpu.f64 ? 'f64' : type === gpu.f16 ? 'f16' : precision === 'plain' ? 'f32' : 'tf32';
    const tuning: PortableTuning = tile.tuning ?? {};
    const isPlain = tuning.isPlain || !gpu.matrix.isNative(format);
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
    for (const stage of gpu.unroll(stages - 1)) form.fetch(stage)();
    let [filled, free] = [0, stages - 1];
    // Fetches past the end read nothing, which is cheaper than branching around them.
    for (let rest = a.depth; rest > 0; rest -= depth) {
      form.wait(stages - 2);
      gpu.barrier();
      const land = form.fetch(free);
      form.accumulate(filled);
      land();
      [filled, free] = [filled === stages - 1 ? 0 : filled + 1, filled];
    }
    form.wait(0);

    const results = form.results();
    if (isSplit) recomputeIfNotFinite(a, b, results);
    const { run, sums } = results;
    results.rows.forEach((row, i) => {
      if (row >= a.width) return;
      for (const j of gpu.unroll(0, results.columns.length, run)) {
        const column = results.columns[j]!;
        if (column < b.width) visit(top + row, left + column, sums[i]!.slice(j, j + run));
      }
    });
  },
});
