/** Reduce, scan, compact and radix sort at several sizes. Their names are also the keys of their peers in vendor.cu. */

import {
  type Benchmark,
  expectEqual,
  randomBuffer,
  randomWords,
  scanning,
  sorting,
  summing,
  tally,
  type Workload,
} from '@lockstep-gpu/benchmarks';
import { type Device, f32 } from '@lockstep-gpu/core';
import { compact, map, mapReduce, scan } from '@lockstep-gpu/kernels';

const SIZES = {
  '2^10': 2 ** 10,
  '2^16': 2 ** 16,
  '1,000,003': 1_000_003,
  '2^20': 2 ** 20,
  '2^24': 2 ** 24,
  '2^28': 2 ** 28,
};

/** One benchmark for each size. `passes` is how many times the work must read or write four bytes an item. */
export const atEachSize = (work: string, passes: number, prepare: (device: Device, length: number) => Workload) =>
  Object.entries(SIZES).map(
    ([size, length]): Benchmark => ({
      name: `${work} ${size}`,
      bytes: 4 * passes * length,
      prepare: (device) => prepare(device, length),
    }),
  );

const misplaced = tally((i, a, places, kept) => ((a[i]! & 1) === 1 && kept[places[i]!] !== a[i] ? 1 : 0));

const fused: Benchmark = {
  name: 'sum((a·b+c)²) 2^28',
  bytes: 12 * 2 ** 28,
  prepare(device) {
    const [a, b, c] = [0, 1, 2].map(() => randomBuffer(device, f32, 2 ** 28));
    const out = device.alloc(f32, 1) as typeof a;
    return {
      run: () => mapReduce([a!, b!, c!], (a, b, c) => (a * b + c) ** 2, { out }),
      async check() {
        // Each factor has a mean square of 1/3.
        const mean = (await out!.read())[0]! / 2 ** 28;
        if (!(Math.abs(mean - 4 / 9) < 3e-4)) throw new Error(`the mean is ${mean}, not 4/9`);
      },
    };
  },
};

export const PRIMITIVES: readonly Benchmark[] = [
  ...atEachSize('sum u32', 1, summing),
  fused,
  ...atEachSize('scan u32', 2, scanning),
  ...atEachSize('compact u32', 1.5, (device, length) => {
    const [items, out] = [randomWords(device, length), randomWords(device, length)];
    return {
      run: () => compact(items, (x) => x & 1, { out }).count.dispose(),
      check: () => expectEqual('the number misplaced', misplaced(items, scan(map(items, (x) => x & 1)), out), 0),
    };
  }),
  ...atEachSize('sort u32', 9, sorting(1, false)),
  ...atEachSize('sort low-entropy u32', 9, sorting(5, false)),
  ...atEachSize('sort u32 pairs', 17, sorting(1, true)),
];
