import { type Buffer, type Device, kernel, output, type ScalarType, u32 } from '@lockstep-gpu/core';

export interface Workload {
  /** Enqueues the work once. */
  run(): void;
  /** Restores the input of work that is done in place. It precedes every run, and its own time is taken off. */
  reset?(): void;
  /** Throws if the result is wrong. */
  check(): Promise<void>;
}

export interface Benchmark {
  /** Also the key of its peer in peers.py. */
  readonly name: string;
  /** The least traffic through device memory, for work that memory bounds. */
  readonly bytes?: number;
  readonly flops?: number;
  /** Buffers are freed with the device, which each benchmark opens afresh. */
  prepare(device: Device): Workload;
}

export type Float = ScalarType<'f32' | 'f64'>;

const randomizers = new Map<Float, ReturnType<typeof randomizer>>();
const randomizer = (type: Float) =>
  kernel({
    name: 'randomize',
    params: { out: output(type), seed: u32 },
    body({ out, seed }, gpu) {
      const i = gpu.globalId.x;
      out[i] = gpu.random(seed, i) * 2 - 1;
    },
  });

/** Uniform from -1 to 1, fresh on every run: zeros would hide wrong indexing, and run faster than real data. */
export function randomBuffer(device: Device, type: Float, length: number): Buffer<Float> {
  if (!randomizers.has(type)) randomizers.set(type, randomizer(type));
  const out = device.alloc(type, length);
  device.launch(randomizers.get(type)!, { out, seed: randomBelow(2 ** 32) }, { threads: length });
  return out;
}

export const volumeOf = (shape: readonly number[]): number => shape.reduce((total, length) => total * length, 1);

export const randomBelow = (limit: number): number => Math.floor(Math.random() * limit);

export const poisoned = (device: Device, type: Float, length: number): Buffer<Float> =>
  device.alloc(type, length).fill(Number.NaN);

export const elementOf = async (buffer: Buffer<Float>, index: number): Promise<number> =>
  (await buffer.read(index, index + 1))[0]!;

const SAMPLES = 24;

/** Compares the first, the last and some random elements with `expected`. */
export async function checkSamples(out: Buffer<Float>, expected: (index: number) => Promise<number>, tolerance = 0) {
  const indices = [0, out.length - 1, ...Array.from({ length: SAMPLES }, () => randomBelow(out.length))];
  await Promise.all(
    indices.map(async (index) => {
      const [got, wanted] = await Promise.all([elementOf(out, index), expected(index)]);
      if (!(Math.abs(got - wanted) <= tolerance)) throw new Error(`element ${index} is ${got}, not ${wanted}`);
    }),
  );
}
