/** A few telling workloads, each at a size that suits the device, so that any two devices compare by their rates. */
import { type Device, f32, inout, kernel, u32 } from '@lockstep-gpu/core';
import type { Workload } from './benchmark.ts';
import { transformBenchmark } from './fft.ts';
import { matmulBenchmark } from './matmul.ts';
import { measureChecked, timeBatch } from './measure.ts';
import { copyBenchmark, mulBenchmark } from './passes.ts';
import { expectEqual, scanning, sorting, summing } from './primitives.ts';

/** `length` is always a power of four: the number of 32-bit elements in each buffer. */
interface Scalable {
  readonly about: string;
  /** What `amount` counts, each second. */
  readonly unit: 'launches/s' | 'B/s' | 'keys/s' | 'FLOP/s';
  readonly longest?: number;
  amount(length: number): number;
  describe?(length: number): string;
  prepare(device: Device, length: number): Workload;
}

const count = kernel({
  name: 'count',
  params: { counts: inout(u32) },
  body({ counts }, gpu) {
    counts[gpu.globalId.x]! += 1;
  },
});

function launching(device: Device, threads: number): Workload {
  const counts = device.alloc(u32, threads);
  let launches = 0;
  return {
    run() {
      launches++;
      device.launch(count, { counts }, { threads });
    },
    check: async () => expectEqual('the number of launches', (await counts.read()).at(-1), launches),
  };
}

const POINTS = 1024;
const transformsIn = (length: number) => length / 2 / POINTS;
const cubeOf = (length: number) => [Math.sqrt(length), Math.sqrt(length), Math.sqrt(length)] as const;

const WORKLOADS = {
  launch: {
    about: 'tiny kernels, back to back',
    unit: 'launches/s',
    longest: 64,
    amount: () => 1,
    describe: (length) => `${length} threads`,
    prepare: launching,
  },
  copy: {
    about: 'from one buffer to another',
    unit: 'B/s',
    amount: (length) => 8 * length,
    prepare: (device, length) => copyBenchmark('copy', length).prepare(device),
  },
  elementwise: {
    about: 'a × b in f32',
    unit: 'B/s',
    amount: (length) => 12 * length,
    prepare: (device, length) => mulBenchmark('mul', length).prepare(device),
  },
  reduce: { about: 'a sum of u32', unit: 'B/s', amount: (length) => 4 * length, prepare: summing },
  scan: { about: 'prefix sums of u32', unit: 'B/s', amount: (length) => 8 * length, prepare: scanning },
  sort: { about: 'random u32 keys', unit: 'keys/s', amount: (length) => length, prepare: sorting(1, false) },
  matmul: {
    about: 'square f32 matrices',
    unit: 'FLOP/s',
    longest: 4096 ** 2,
    amount: (length) => 2 * length ** 1.5,
    describe: (length) => cubeOf(length).join('×'),
    prepare: (device, length) => matmulBenchmark('f32', cubeOf(length), false).prepare(device),
  },
  fft: {
    about: `batches of ${POINTS} complex f32 points`,
    unit: 'FLOP/s',
    amount: (length) => transformsIn(length) * 5 * POINTS * Math.log2(POINTS),
    describe: (length) => `${transformsIn(length)} transforms`,
    prepare: (device, length) => transformBenchmark('fft', f32, [POINTS], transformsIn(length)).prepare(device),
  },
} satisfies Record<string, Scalable>;

export type SurveyName = keyof typeof WORKLOADS;
export const SURVEY: Readonly<Record<SurveyName, Pick<Scalable, 'about' | 'unit'>>> = WORKLOADS;

export interface Rate {
  /** For people to read. */
  readonly size: string;
  /** Of one call. */
  readonly milliseconds: number;
  /** In the workload's unit. */
  readonly rate: number;
}

/** The last outgrows the caches. A CPU would take longer to make more random data than to run the work. */
const LENGTHS = { gpu: { first: 4 ** 9, last: 4 ** 13 }, cpu: { first: 4 ** 6, last: 4 ** 12 } };
const MOST_CALL_MS = 20;
/** The first batch compiles. The last is long enough that the wait at its end does not pass for work. */
const TRIAL_CALLS = [1, 2, 4];
/** A workload's buffers, with those of the trials before it, leave most of the memory alone. */
const MEMORY_PER_BUFFER = 16;

/** Grows the workload until a larger call would be too slow or too large. Its buffers are freed with the device. */
export async function survey(device: Device, name: SurveyName): Promise<Rate> {
  const { type, limits, memoryBytes = Number.POSITIVE_INFINITY } = device.info;
  const { first, last } = type === 'cpu' ? LENGTHS.cpu : LENGTHS.gpu;
  const { amount, prepare, describe, longest = last }: Scalable = WORKLOADS[name];
  const most = Math.min(longest, limits.maxBufferBytes / 4, memoryBytes / MEMORY_PER_BUFFER / 4);
  let length = Math.min(first, longest);
  /** Gives whether the length grew. */
  const grow = (callMs: number) => {
    const [tried, affordable] = [length, (amount(length) * MOST_CALL_MS) / callMs];
    while (4 * length <= most && amount(4 * length) <= affordable) length *= 4;
    return length > tried;
  };
  for (let measurements = 0; ; ) {
    const workload = prepare(device, length);
    workload.reset?.();
    let best = Number.POSITIVE_INFINITY;
    for (const calls of TRIAL_CALLS) best = Math.min(best, await timeBatch(device, workload.run, calls));
    if (grow(best)) continue;
    const milliseconds = await measureChecked(device, workload);
    // A trial may have run JavaScript that was not yet optimised, and so have stopped far too soon.
    if (++measurements === 1 && milliseconds < MOST_CALL_MS / 16 && grow(milliseconds)) continue;
    const size = describe?.(length) ?? `2^${Math.log2(length)} items`;
    return { size, milliseconds, rate: (1000 * amount(length)) / milliseconds };
  }
}
