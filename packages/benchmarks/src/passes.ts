/** Work that passes over f32 buffers once, so that memory bounds it. */
import { type Buffer, f32 } from '@lockstep-gpu/core';
import { mul, type OutputOption } from '@lockstep-gpu/kernels';
import { type Benchmark, checkSamples, elementOf, type Float, poisoned, randomBuffer } from './benchmark.ts';

type Floats = Buffer<Float>;

export interface Pass {
  /** The lengths of the inputs, and of the result. */
  readonly inputs: readonly number[];
  readonly length: number;
  /** Elements read and written, if not all of them. */
  readonly moved?: number;
  run(out: Floats, ...inputs: Floats[]): unknown;
  expected(index: number, ...inputs: Floats[]): Promise<number>;
  readonly tolerance?: number;
}

export const sumOf = (values: Iterable<number>) => [...values].reduce((sum, value) => sum + value, 0);

export const pass = (name: string, { inputs, length, moved, run, expected, tolerance }: Pass): Benchmark => ({
  name,
  bytes: 4 * (moved ?? sumOf(inputs) + length),
  prepare(device) {
    const [out, buffers] = [poisoned(device, f32, length), inputs.map((size) => randomBuffer(device, f32, size))];
    return {
      run: () => run(out, ...buffers),
      check: () => checkSamples(out, (i) => expected(i, ...buffers), tolerance),
    };
  },
});

export const copyBenchmark = (name: string, length: number): Benchmark =>
  pass(name, {
    inputs: [length],
    length,
    run: (out, source) => out.copyFrom(source),
    expected: (i, source) => elementOf(source, i),
  });

type Multiply = (a: Floats, b: Floats, options: OutputOption<Float>) => unknown;

export const mulBenchmark = (name: string, length: number, multiply: Multiply = mul): Benchmark =>
  pass(name, {
    inputs: [length, length],
    length,
    run: (out, a, b) => multiply(a, b, { out }),
    expected: async (i, a, b) => Math.fround((await elementOf(a, i)) * (await elementOf(b, i))),
  });
