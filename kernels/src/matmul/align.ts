/** Matrix instructions are fed in chunks of 16 bytes. An operand whose lines are not aligned to those can be copied. */
import { type DeviceInfo, i32, input, kernel, output } from '@lockstep-gpu/core';
import { specialize } from '../specialize.ts';
import { type Storage, storageOf } from './problem.ts';
import type { Float } from './result.ts';

const CHUNK_BYTES = 16;

export const isAligned = ({ stride, batchStride }: Storage, { size }: Float): boolean =>
  (stride | batchStride) % (CHUNK_BYTES / size) === 0;

export const alignKernel = specialize((_, type: Float) =>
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

/** That of the copy. It is the operand's own if that is aligned, or if the device could not hold a copy. */
export function alignedStorage({ limits }: DeviceInfo, storage: Storage, type: Float): Storage {
  const { lines, length, batches, batchStride } = storage;
  const unit = LINE_BYTES / type.size;
  const copy = storageOf(lines, length, batchStride === 0 ? 1 : batches, Math.ceil(length / unit) * unit);
  const fits = copy.span + unit < Math.min(2 ** 31, limits.maxBufferBytes / type.size);
  return fits && !isAligned(storage, type) ? copy : storage;
}
