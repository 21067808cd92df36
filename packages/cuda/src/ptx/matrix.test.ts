import { emitKernel, f16, f32, f64, i32, inout, input, kernel, output } from '@lockstep-gpu/core';
import { expect, test } from 'vitest';
import { cuda } from '../backend.ts';

/** The matrix and copy instructions of a product whose tile is copied from, and loaded at, multiples of `unit`. */
function instructions({ format = 'f16', architecture = 'sm_90', unit = 8, access = input }) {
  const type = { f16, tf32: f32, f64 }[format];
  const product = kernel({
    name: 'product',
    params: { out: output(format === 'f64' ? f64 : f32), source: access(type), start: i32 },
    groupSize: 32,
    uses: () => [format, type, unit],
    body({ out, source, start }, gpu) {
      const tile = gpu.shared(type, 1024);
      const offset = ((start >> 8) & 15) * unit;
      gpu.copyAsync(tile, gpu.lane * 8, source, offset, 16 / type.size, start > 0);
      gpu.commitCopies();
      gpu.waitCopies();
      gpu.barrier();
      const shape = { format, rows: 16, columns: 16 };
      const left = gpu.matrix.load({ role: 'left', ...shape }, tile, { offset, stride: 16 });
      const right = gpu.matrix.load({ role: 'right', ...shape }, tile, { offset, stride: 16 });
      const sum = gpu.matrix.multiplyAdd(left, right, gpu.matrix.create({ role: 'sum', ...shape }));
      gpu.matrix.store(sum, out, { stride: 16 });
    },
  });
  const counts = {};
  const ptx = emitKernel(product, cuda, { target: cuda.offlineTarget(architecture) });
  for (const [name] of ptx.matchAll(/m16n8k\d+|m8n8k4|ldmatrix|\.trans|cp\.async\.c[ag]\b|shfl/g)) {
    counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}

test.each([
  [{}, { 'cp.async.cg': 1, ldmatrix: 2, '.trans': 1, m16n8k16: 2 }],
  [{ format: 'tf32' }, { 'cp.async.cg': 1, ldmatrix: 2, m16n8k8: 4 }],
  [{ format: 'f64' }, { 'cp.async.cg': 1, m16n8k16: 2 }],
  [
    { format: 'f64', architecture: 'sm_80' },
    { 'cp.async.cg': 1, m8n8k4: 16 },
  ],
  [{ unit: 2 }, { 'cp.async.ca': 4, shfl: expect.any(Number), m16n8k16: 2 }],
  [{ access: inout }, { ldmatrix: 2, '.trans': 1, m16n8k16: 2 }],
  [{ architecture: 'sm_75' }, { shfl: expect.any(Number) }],
])('%o takes %o', (options, expected) => {
  expect(instructions(options)).toEqual(expected);
});
