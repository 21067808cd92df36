import { type Dim3, f32, f64 } from '@lockstep-gpu/core';
import { crop, matmul, mul } from '@lockstep-gpu/kernels';
import { type Benchmark, checkSamples, elementOf, type Float, poisoned, randomBuffer } from '../benchmark.ts';

export const copyCeiling: Benchmark = {
  name: 'copy 1 GiB',
  bytes: 2 ** 31,
  prepare(device) {
    const [source, out] = [randomBuffer(device, f32, 2 ** 28), poisoned(device, f32, 2 ** 28)];
    return { run: () => out.copyFrom(source), check: () => checkSamples(out, (i) => elementOf(source, i)) };
  },
};

type Mul = typeof mul<Float>;
type Crop = typeof crop<Float>;

export const mulBenchmark = (name: string, length: number, multiply: Mul = mul): Benchmark => ({
  name,
  bytes: 12 * length,
  prepare(device) {
    const [a, b, out] = [
      randomBuffer(device, f32, length),
      randomBuffer(device, f32, length),
      poisoned(device, f32, length),
    ];
    return {
      run: () => multiply(a, b, { out }),
      check: () => checkSamples(out, async (i) => Math.fround((await elementOf(a, i)) * (await elementOf(b, i)))),
    };
  },
});

export const cropBenchmark = (name: string, shape: Dim3, size: Dim3, copyBox: Crop = crop): Benchmark => ({
  name,
  bytes: 8 * size[0] * size[1] * size[2],
  prepare(device) {
    const offset = [3, 5, 2] as const;
    const src = randomBuffer(device, f32, shape[0] * shape[1] * shape[2]);
    const out = poisoned(device, f32, size[0] * size[1] * size[2]);
    const sourceOf = (i: number) => {
      const [x, y, z] = [i % size[0], Math.floor(i / size[0]) % size[1], Math.floor(i / size[0] / size[1])];
      return ((z + offset[2]) * shape[1] + y + offset[1]) * shape[0] + x + offset[0];
    };
    return {
      run: () => copyBox(src, { shape, offset, size, out }),
      check: () => checkSamples(out, (i) => elementOf(src, sourceOf(i))),
    };
  },
});

export const matmulBenchmark = (
  type: Float,
  [m, n, k]: Dim3,
  transposeB: boolean,
  multiply = matmul<Float>,
): Benchmark => ({
  name: `matmul ${type.name} A·B${transposeB ? 'ᵀ' : ''} ${m === n && n === k ? `${m}³` : `${m}×${n}×${k}`}`,
  flops: 2 * m * n * k,
  prepare(device) {
    const [a, b, out] = [
      randomBuffer(device, type, m * k),
      randomBuffer(device, type, n * k),
      poisoned(device, type, m * n),
    ];
    return {
      run: () => multiply(a, b, { m, n, k, transposeB, out }),
      async check() {
        const [left, right] = await Promise.all([a.read(), b.read()]);
        const dot = async (index: number) => {
          const [row, column] = [Math.floor(index / n), index % n];
          let sum = 0;
          for (let i = 0; i < k; i++) sum += left[row * k + i]! * right[transposeB ? column * k + i : i * n + column]!;
          return sum;
        };
        await checkSamples(out, dot, k * (type === f32 ? 1e-7 : 1e-15));
      },
    };
  },
});

export const LIBRARY: readonly Benchmark[] = [
  mulBenchmark('mul 2^28', 2 ** 28),
  mulBenchmark('mul 30,000,001', 30_000_001),
  cropBenchmark('crop 1000×1000×250', [1024, 1024, 256], [1000, 1000, 250]),
  cropBenchmark('crop 37×1001×999', [45, 1010, 1003], [37, 1001, 999]),
  matmulBenchmark(f32, [4096, 4096, 4096], false),
  matmulBenchmark(f32, [4096, 4096, 4096], true),
  matmulBenchmark(f32, [1001, 999, 1003], true),
  matmulBenchmark(f32, [512, 512, 512], true),
  matmulBenchmark(f64, [4096, 4096, 4096], true),
  matmulBenchmark(f64, [1001, 999, 1003], false),
];
