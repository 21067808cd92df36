import { type Benchmark, matmulBenchmark } from '@lockstep-gpu/benchmarks';
import type { Dim3 } from '@lockstep-gpu/core';

const cube = (side: number): Dim3 => [side, side, side];

export const MATMUL: readonly Benchmark[] = [
  ...(['f64', 'f32', 'f16'] as const).flatMap((kind) => [
    matmulBenchmark(kind, cube(4096), true),
    matmulBenchmark(kind, cube(4096), false),
    matmulBenchmark(kind, cube(1000), true),
    matmulBenchmark(kind, cube(512), true),
    matmulBenchmark(kind, [8192, 64, 8192], true),
    matmulBenchmark(kind, [1001, 999, 1003], false),
  ]),
  matmulBenchmark('tf32', cube(4096), true),
  matmulBenchmark('f32', [8192, 8192, 64], true),
  matmulBenchmark('f16', cube(4096), true, { isFused: true }),
  matmulBenchmark('f32', cube(8), false, { batches: 500_000 }),
  matmulBenchmark('f32', [16384, 1, 8192], false),
  matmulBenchmark('f32', [1, 8192, 8192], false),
];
