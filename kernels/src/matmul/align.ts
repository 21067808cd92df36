/** Matrix instructions are fed in chunks of 16 bytes. An operand whose lines are not aligned to those can be copied. */
import { type Buffer, i32, input, kernel, output } from '@lockstep-gpu/core';
import { OVERWRITTEN, type Register } from '../operands.ts';
import { specialize } from '../specialize.ts';
import { type Storage, storageOf } from './problem.ts';
import type { Float } from './result.ts';

const CHUNK_BYTES = 16;

export const isAligned = ({ stride, batchStride }: Storage, { size }: Float): boolean =>
  (stride | batchStride) % (CHUNK_BYTES / size) === 0;

const alignKernel = specialize((_, type: Float) =>
  kernel({
    name: 'matmulAlign',
    params: {
      out: output(type),
      matrix: input(type),
      lines: i32,
      length: i32,
      stride: i32,
      batchStride: i32,
      quads: i32,
    },
    checked: false,
    body({ out, matrix, lines, length, stride, batchStride, quads }, gpu) {
      const { x, y: batch } = gpu.globalId;
      const line = Math.floor(x / quads);
      const along = (x - line * quads) * 4;
      const from = batch * batchStride + line * stride + along;
      const quad = gpu.unroll(4).map((i) => (i < length - along ? matrix[from + i]! : 0));
      gpu.store4(out, (batch * lines * quads + x) * 4, quad);
    },
  }),
);

/** Lines that start on a multiple of this many bytes are the quickest to read. */
const LINE_BYTES = 32;

/** The operand itself if it is aligned, or if the device could not hold its copy. */
export function aligned(
  matrix: Buffer<Float>,
  storage: Storage,
  batches: number,
  temporary: Register,
): [Buffer<Float>, Storage] {
  const { device, type } = matrix;
  if (isAligned(storage, type)) return [matrix, storage];
  const { lines, length, stride, batchStride } = storage;
  const unit = LINE_BYTES / type.size;
  const [copies, padded] = [batchStride === 0 ? 1 : batches, Math.ceil(length / unit) * unit];
  const elements = copies * lines * padded;
  if (elements >= Math.min(2 ** 31, device.info.limits.maxBufferBytes / type.size)) return [matrix, storage];
  const out = temporary(device.alloc(type, elements, OVERWRITTEN));
  const args = { out, matrix, lines, length, stride, batchStride, quads: padded / 4 };
  device.launch(alignKernel(type), args, { threads: [(lines * padded) / 4, copies], groupSize: 256 });
  return [out, storageOf(lines, length, copies, padded)];
}
