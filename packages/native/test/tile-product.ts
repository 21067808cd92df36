import { emitKernel, f16, f32, i32, input, kernel, output } from '@lockstep-gpu/core';

/** The code that a backend prints for a tile of 128 rows, on a device with a tile engine. */
export function emitTileProduct(backend, precision: string, transposeA: boolean, transposeB: boolean, columns: number) {
  const type = precision === 'f16' ? f16 : f32;
  const product = kernel({
    name: 'product',
    params: { out: output(f32), a: input(type), b: input(type), size: i32 },
    groupSize: 256,
    uses: () => [precision, transposeA, transposeB, columns],
    body({ out, a, b, size }, gpu) {
      const matrix = (data, transposed) => ({ data, transposed, offset: 0, stride: size, batchStride: 0 });
      const engine = gpu.engineProduct({
        ...{ rows: 128, columns, precision, stages: 4, a: matrix(a, transposeA), b: matrix(b, transposeB) },
        ...{ m: size, n: size, k: size, batches: 1, sliceLength: size },
        ...{ tileRow: gpu.groupId.x, tileColumn: gpu.groupId.y, batch: 0, slice: 0 },
      });
      if (engine.isDone) out[gpu.globalId.x] = engine.sums[gpu.localId.x];
    },
  });
  const target = backend.offlineTarget('sm_90');
  return emitKernel(product, backend, { target: { ...target, features: { ...target.features, tileEngine: true } } });
}
