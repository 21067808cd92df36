/** Feeds tile products from the tensor copy engine. The addon encodes its maps of the operands at each launch. */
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
import { depthOf, type Surroundings, skipUnless, type TensorMap, type Writer } from '@lockstep-gpu/native';

export const TENSOR_MAP_BYTES = 128;

/** The driver's numbers for element types. It rounds tf32 as it copies, where the tensor cores would truncate. */
const DATA_TYPES = { f16: 6, split: 7, tf32: 11 } as const;

/** Those of A and B, for each tile product in turn. The kernel takes them as its parameter `tensor_maps`. */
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

/** For the tile product at this place among the kernel's. `mayBeWritten`: threads may have stored to its operands. */
export const tensorCopier =
  (w: Writer, s: TileProduct, place: number, mayBeWritten: boolean): Surroundings['createCopier'] =>
  (panels, batch, thread) => {
    const isLeader = w.compute('pred', 'setp.eq.u32', thread, 0);
    const first = w.compute('b64', 'cvta.param.u64', w.compute('b64', 'mov.u64', 'tensor_maps'));
    const maps = [0, 1].map((i) => w.compute('b64', 'add.u64', first, (2 * place + i) * TENSOR_MAP_BYTES));
    for (const map of maps) w.emit(`@${isLeader} prefetch.tensormap`, `[${map}]`);
    w.emit(mayBeWritten ? 'fence.proxy.async' : 'fence.proxy.async.shared::cta');

    const request = (stage: string, barrier: string, k: string) => {
      w.emit('mbarrier.arrive.expect_tx.shared::cta.b64', '_', `[${barrier}]`, (s.rows + s.columns) * TILE_STEP_BYTES);
      for (const [i, { width, start, isAlongK, offset }] of panels.entries()) {
        for (let done = 0; done < width; done += isAlongK ? width : depthOf(s)) {
          const across = w.compute('b32', 'add.s32', start, done);
          w.emit(
            'cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes',
            `[${stage}+${offset + done * TILE_STEP_BYTES}]`,
            `[${maps[i]}, {${(isAlongK ? [k, across, batch] : [across, k, batch]).join(', ')}}]`,
            `[${barrier}]`,
          );
        }
      }
    };
    return { isByThreads: false, request: (...step) => skipUnless(w, isLeader, () => request(...step)) };
  };
