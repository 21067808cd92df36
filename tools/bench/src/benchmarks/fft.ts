import { type Benchmark, transformBenchmark } from '@lockstep-gpu/benchmarks';
import { f32, f64 } from '@lockstep-gpu/core';

export const FFT: readonly Benchmark[] = [
  transformBenchmark('fft', f32, [1024], 65536),
  transformBenchmark('fft', f32, [4096, 4096]),
  transformBenchmark('fft', f32, [256, 256, 256]),
  transformBenchmark('fft', f32, [2 ** 24]),
  transformBenchmark('fft', f32, [1000], 16384),
  transformBenchmark('fft', f32, [1009], 16384),
  transformBenchmark('fft', f32, [256, 256]),
  transformBenchmark('rfft', f32, [4096, 4096]),
  transformBenchmark('fft', f64, [1024], 4096),
];
