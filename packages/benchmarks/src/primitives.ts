/** Reduce, scan and sort on random words, and the means to check such work on the device. */
import { type Buffer, type Device, inout, input, kernel, output, u32 } from '@lockstep-gpu/core';
import { scan, sort, sum } from '@lockstep-gpu/kernels';
import { randomBelow, type Workload } from './benchmark.ts';

export type Words = Buffer<typeof u32>;

const randomizeWords = kernel({
  name: 'randomizeWords',
  params: { out: output(u32), seed: u32, draws: u32 },
  body({ out, seed, draws }, gpu) {
    let word = gpu.u32(-1);
    for (let draw = 0; draw < draws; draw++) word &= gpu.randomU32(seed, gpu.globalId.x, draw);
    out[gpu.globalId.x] = word;
  },
});

/** Each word is the AND of `draws` random ones, so more draws give less entropy. */
export function randomWords(device: Device, length: number, draws = 1): Words {
  const out = device.alloc(u32, length);
  device.launch(randomizeWords, { out, seed: randomBelow(2 ** 32), draws }, { threads: length });
  return out;
}

/** A kernel that adds up a function of every index with plain atomics, so that checks do not rest on the library. */
export function tally(term: (i: number, a: ArrayLike<number>, b: ArrayLike<number>, c: ArrayLike<number>) => number) {
  const adder = kernel({
    name: 'tally',
    params: { totals: inout(u32), a: input(u32), b: input(u32), c: input(u32) },
    uses: () => [term],
    body({ totals, a, b, c }, gpu) {
      gpu.atomicAdd(totals, gpu.globalId.x % totals.length, term(gpu.globalId.x, a, b, c));
    },
  });
  return async (a: Words, b = a, c = a) => {
    const totals = a.device.alloc(u32, 2 ** 16);
    a.device.launch(adder, { totals, a, b, c }, { threads: a.length });
    return (await totals.read()).reduce((total, part) => (total + part) >>> 0);
  };
}

export const total = tally((i, a) => a[i]!);
export const checksum = tally((i, keys, values) => (keys[i]! >>> 7) * values[i]! + keys[i]!);
const wrongSteps = tally((i, a, sums) => (sums[i] !== (i > 0 ? sums[i - 1]! + a[i - 1]! : 0) ? 1 : 0));
export const inversions = tally((i, keys) => (i > 0 && keys[i - 1]! > keys[i]! ? 1 : 0));

export async function expectEqual(what: string, actual: unknown, expected: unknown): Promise<void> {
  const [got, wanted] = await Promise.all([actual, expected]);
  if (got !== wanted) throw new Error(`${what} is ${got}, not ${wanted}`);
}

const first = async (buffer: Words) => (await buffer.read())[0];

export function summing(device: Device, length: number): Workload {
  const [items, out] = [randomWords(device, length), randomWords(device, 1)];
  return { run: () => sum(items, { out }), check: () => expectEqual('the sum', first(out), total(items)) };
}

export function scanning(device: Device, length: number): Workload {
  const [items, out] = [randomWords(device, length), randomWords(device, length)];
  return {
    run: () => scan(items, { out }),
    check: () => expectEqual('the number of wrong sums', wrongSteps(items, out), 0),
  };
}

export const sorting = (draws: number, hasValues: boolean) => (device: Device, length: number) => {
  const [original, keys] = [randomWords(device, length, draws), device.alloc(u32, length)];
  const values = hasValues ? randomWords(device, length) : undefined;
  const reset = () => keys.copyFrom(original);
  return {
    reset,
    run: () => sort(keys, { values }),
    async check() {
      const before = checksum(reset(), values);
      await expectEqual('the checksum', checksum(sort(keys, { values }), values), before);
      await expectEqual('the number of inversions', inversions(keys), 0);
    },
  };
};
