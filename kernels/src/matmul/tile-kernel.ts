/** Products large enough to reuse their operands. A group computes one tile, of one slice and one batch. */
import { i32, input, type Kernel, kernel, optional } from '@lockstep-gpu/core';
import { specialize } from '../specialize.ts';
import { tileProduct } from '../tile-product/tile-product.ts';
import {
  type Finish,
  type Operands,
  operandParams,
  productOf,
  quotient,
  resultOf,
  resultParams,
  sumTypeFor,
} from './result.ts';
import type { TileBox } from './tilings.ts';

/** Groups go down this many rows of tiles before they go across, so that those running together share operands. */
const BAND = 8;

export const tileKernel = specialize((_, operands: Operands, finish: Finish, box: TileBox): Kernel => {
  const { adds, epilogue } = finish;
  return kernel({
    name: 'matmul',
    params: {
      ...resultParams(finish, sumTypeFor(operands.type)),
      ...operandParams(operands.type),
      $isSparse: optional(input(i32)),
    },
    launchBox: { default: box },
    checked: epilogue !== undefined,
    uses: () => [operands, adds, epilogue, BAND, quotient, productOf, resultOf, tileProduct],
    body(args, gpu, { rows, columns, precision, stages, tuning }) {
      // Screened operands get two launches, of which one has nothing to do.
      if (args.$isSparse && (args.$isSparse[0] !== 0) === (precision === 'split')) return;
      const { x, y: slice, z: batch } = gpu.groupId;
      const tilesInBand = BAND * Math.ceil(args.$n / columns);
      const band = quotient(x, tilesInBand);
      const place = x - band * tilesInBand;
      const height = Math.min(BAND, Math.ceil(args.$m / rows) - band * BAND);
      const tileColumn = quotient(place, height);
      const tileRow = band * BAND + place - tileColumn * height;
      const { load, store } = resultOf(args, { adds, epilogue }, batch, slice);
      const { a, b, m, n, k, batches, sliceLength } = productOf(args, operands);
      tileProduct(
        {
          a,
          b,
          m,
          n,
          k,
          batches,
          sliceLength,
          rows,
          columns,
          precision,
          stages,
          tuning,
          tileRow,
          tileColumn,
          batch,
          slice,
        },
        store,
        load,
      );
    },
  }) as Kernel;
});
