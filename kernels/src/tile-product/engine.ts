/** The tile product on a device that has an engine for it, which leaves the sums in shared memory. */
import { gpu, helper, type KernelArray } from '@lockstep-gpu/core';
import type { Prepare, Tile, TileMatrix, Visit } from './tile.ts';

/** Runs that a thread reads before it visits the first of them. */
const RUNS_AT_ONCE = 8;

/** One sum in plain arithmetic. Columns past the last repeat it. */
const plainSum = helper({
  uses: () => [gpu],
  body({ a, b, n, k, batch, slice, sliceLength }: Tile, row: number, column: number): number {
    const at = ({ data, offset, stride, batchStride, transposed }: TileMatrix, i: number, j: number) =>
      data[gpu.i32(offset + batch * batchStride + (transposed ? j * stride + i : i * stride + j))]!;
    const first = slice * sliceLength;
    let sum = gpu.f32(0);
    for (let p = first; p - first < sliceLength && p < k && !Number.isNaN(sum); p++) {
      sum = gpu.fma(at(a, row, p), at(b, p, Math.min(column, n - 1)), sum);
    }
    return sum;
  },
});

export const visitSums = helper({
  uses: () => [gpu, RUNS_AT_ONCE, plainSum],
  body<P>(tile: Tile, sums: KernelArray<number>, stride: number, visit: Visit<P>, prepare: Prepare<P>): void {
    const { rows, columns, m, n } = tile;
    const runsInRow = columns / 4;
    const rowsAtOnce = gpu.groupSize.x / runsInRow;
    const [y, x] = [Math.floor(gpu.localId.x / runsInRow), (gpu.localId.x % runsInRow) * 4];
    const [top, column] = [tile.tileRow * rows, tile.tileColumn * columns + x];
    if (column >= n) return;

    // Infinities, NaN and huge numbers all leave a split product not finite.
    if (tile.precision === 'split') {
      for (let row = y; row < Math.min(rows, m - top); row += rowsAtOnce) {
        const run = gpu.load4(sums, row * stride + x);
        if (Number.isFinite(run[0] + run[1] + run[2] + run[3])) continue;
        for (let i = 0; i < 4; i++) sums[row * stride + x + i] = plainSum(tile, top + row, column + i);
      }
    }
    for (let start = 0; start < rows; start += RUNS_AT_ONCE * rowsAtOnce) {
      const places = gpu.unroll(RUNS_AT_ONCE).map((i) => start + y + i * rowsAtOnce);
      const runs = places.map((row) => gpu.load4(sums, row * stride + x));
      if (places[0]! >= m - top) break;
      const prepared = places.map((row) => prepare(top + (row < m - top ? row : places[0]!), column, 4));
      places.forEach((row, i) => {
        if (row < m - top) visit(top + row, column, runs[i]!, prepared[i]!);
      });
    }
  },
});
