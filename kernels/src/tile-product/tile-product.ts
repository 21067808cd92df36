import { gpu, helper } from '@lockstep-gpu/core';
import { visitSums } from './engine.ts';
import { portableTileProduct } from './portable.ts';
import type { Prepare, Tile, TileMatrix, Visit } from './tile.ts';

type WithDefaults<T, Needed extends keyof T> = Pick<T, Needed> & {
  readonly [Key in Exclude<keyof T, Needed>]?: T[Key] | undefined;
};

/** An operand of `tileProduct`. */
export type ProductMatrix = WithDefaults<TileMatrix, 'data' | 'stride'>;

/** The tile that `tileProduct` computes. */
export interface ProductTile
  extends WithDefaults<Omit<Tile, 'a' | 'b'>, 'rows' | 'columns' | 'm' | 'n' | 'k' | 'tileRow' | 'tileColumn'> {
  readonly a: ProductMatrix;
  readonly b: ProductMatrix;
}

const completeMatrix = ({ data, stride, offset = 0, batchStride = 0, transposed = false }: ProductMatrix) => ({
  data,
  stride,
  offset,
  batchStride,
  transposed,
});

/**
 * The whole group computes one tile of A·B. Then `visit` gets each run of sums that starts inside the product, in one
 * thread and in no stated order. It may hold no barrier.
 */
export const tileProduct = helper({
  uses: () => [gpu, completeMatrix, visitSums, portableTileProduct],
  body<P = undefined>(described: ProductTile, visit: Visit<P>, prepare: Prepare<P> = () => undefined as P): void {
    const { precision = 'plain', stages = 4, batches = 1, batch = 0, sliceLength = described.k, slice = 0 } = described;
    const [a, b] = [completeMatrix(described.a), completeMatrix(described.b)];
    const { rows, columns, tuning, m, n, k, tileRow, tileColumn } = described;
    const tile: Tile = {
      rows,
      columns,
      precision,
      stages,
      tuning,
      a,
      b,
      m,
      n,
      k,
      batches,
      sliceLength,
      tileRow,
      tileColumn,
      batch,
      slice,
    };
    const engine = gpu.engineProduct(tile);
    if (engine?.isDone) visitSums(tile, engine.sums, engine.stride, visit, prepare);
    else portableTileProduct(tile, visit, prepare);
  },
});
