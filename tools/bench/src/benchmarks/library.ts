import { type Dim3, f32, f64 } from '@lockstep-gpu/core';
import { matmul } from '@lockstep-gpu/kernels';
import { type Benchmark, checkSamples, type Float, poisoned, randomBuffer } from '../benchmark.ts';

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
  matmulBenchmark(f32, [4096, 4096, 4096], false),
  matmulBenchmark(f32, [4096, 4096, 4096], true),
  matmulBenchmark(f32, [1001, 999, 1003], true),
  matmulBenchmark(f32, [512, 512, 512], true),
  matmulBenchmark(f64, [4096, 4096, 4096], true),
  matmulBenchmark(f64, [1001, 999, 1003], false),
];
