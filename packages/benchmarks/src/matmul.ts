import { type Dim3, f16, f32, f64, input } from '@lockstep-gpu/core';
import { type MatmulOptions, map, matmul } from '@lockstep-gpu/kernels';
import { type Benchmark, checkSamples, elementOf, type Float, poisoned, randomBuffer } from './benchmark.ts';

/** Each is a row's label for the type, and the error that it allows for each step of k. */
const KINDS = {
  f64: { type: f64, error: 1e-15 },
  f32: { type: f32, error: 1e-7 },
  tf32: { type: f32, error: 1e-4 },
  f16: { type: f16 as unknown as Float, error: 1e-4 },
} as const;

interface Variation {
  readonly batches?: number;
  /** Adds a bias row and takes the positive part. */
  readonly isFused?: boolean;
}

/** The name is also what peers.py reads the shape from. */
export function matmulBenchmark(
  kind: keyof typeof KINDS,
  [m, n, k]: Dim3,
  transposeB: boolean,
  variation: Variation = {},
): Benchmark {
  const { batches = 1, isFused } = variation;
  const { type, error } = KINDS[kind];
  const shape = m === n && n === k ? `${m}³` : `${m}×${n}×${k}`;
  const elements = batches * (m * k + k * n + m * n);
  const flops = 2 * batches * m * n * k;
  return {
    name: `matmul ${kind} A·B${transposeB ? 'ᵀ' : ''} ${shape}${batches > 1 ? ` in ${batches} batches` : ''}${isFused ? ' + bias, ReLU' : ''}`,
    ...(flops < 16 * elements ? { bytes: elements * type.size } : { flops }),
    prepare(device) {
      const random = (length: number) =>
        kind === 'f16'
          ? map(randomBuffer(device, f32, length), (x) => x, { type })
          : randomBuffer(device, type, length);
      const [a, b, bias] = [random(batches * m * k), random(batches * n * k), random(n)];
      const out = poisoned(device, type, batches * m * n);
      const options: MatmulOptions<Float> = {
        m,
        n,
        k,
        transposeB,
        batches,
        out,
        precision: kind === 'tf32' ? kind : undefined,
      };
      const params = { bias: input(type) };
      const runFused = () =>
        matmul(a, b, {
          ...options,
          params,
          args: { bias },
          epilogue: (x, { column }, { bias }) => Math.max(x + bias[column]!, 0),
        });
      const dot = async (matrices: ArrayLike<number>, index: number) => {
        const [line, column] = [Math.floor(index / n), index % n];
        const first = Math.floor(line / m) * n * k;
        const row = await a.read(line * k, (line + 1) * k);
        let sum = 0;
        for (let i = 0; i < k; i++) sum += row[i]! * matrices[first + (transposeB ? column * k + i : i * n + column)]!;
        return isFused ? Math.max(sum + (await elementOf(bias, column)), 0) : sum;
      };
      return {
        run: isFused ? runFused : () => matmul(a, b, options),
        async check() {
          const matrices = await b.read();
          await checkSamples(out, (index) => dot(matrices, index), k * error);
        },
      };
    },
  };
}
