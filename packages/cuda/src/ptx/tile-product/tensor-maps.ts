/** How the tensor copy engine sees the operands of a kernel's tile products. The addon encodes these at each launch. */
import {
  type IrKernel,
  type LaunchCount,
  TILE_STEP_BYTES,
  type TileOperand,
  type TileProduct,
  tileElementBytes,
  tileExtentOf,
  tileProductsOf,
} from '@lockstep-gpu/compiler';
import type { TensorMap } from '@lockstep-gpu/native';

export const TENSOR_MAP_BYTES = 128;

/** The driver's numbers for element types. It rounds tf32 as it copies, where the tensor cores would truncate. */
const DATA_TYPES = { f16: 6, split: 7, tf32: 11 } as const;

/** The elements of k in one step of the pipeline. */
export const depthOf = (s: TileProduct): number => TILE_STEP_BYTES / tileElementBytes(s);

/** Those of A and B, for each tile product in turn. */
export function tensorMapsOf(kernel: IrKernel): TensorMap[] {
  const buffers = kernel.memories.filter(({ space }) => space === 'buffer');
  return tileProductsOf(kernel).flatMap((s) => {
    const mapOf = (operand: TileOperand, across: LaunchCount, width: number): TensorMap => {
      const { inner, outer } = tileExtentOf(s, operand, across);
      return {
        buffer: buffers.findIndex(({ id }) => id === operand.memory),
        dataType: DATA_TYPES[s.operands],
        elementBytes: tileElementBytes(s),
        offset: operand.offset,
        sizes: [inner, outer, s.batches],
        strides: [operand.stride, operand.batchStride],
        box: [depthOf(s), operand.isAlongK ? width : depthOf(s), 1],
      };
    };
    return [mapOf(s.a, s.m, s.rows), mapOf(s.b, s.n, s.columns)];
  });
}
