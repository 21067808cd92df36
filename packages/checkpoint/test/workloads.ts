/** Kernels for the tests, each with its result in plain TypeScript. */
import { type Device, i32, inout, input, kernel, output, u32 } from '@lockstep-gpu/core';

const GROUP = 32;
const LANES = 4;

/** Barriers in a loop, shared and local arrays, divergent loops, `continue`, atomics, a shuffle and an early return. */
export const mixer = kernel({
  name: 'mixer',
  params: { out: output(i32), total: inout(i32), seeds: input(i32), rounds: i32 },
  groupSize: GROUP,
  uses: () => [GROUP, LANES],
  body({ out, total, seeds, rounds }, gpu) {
    const t = gpu.localId.x;
    const ring = gpu.shared(gpu.i32, GROUP);
    const own = gpu.local(gpu.i32, LANES);
    for (let i = 0; i < LANES; i++) own[i] = i;
    let x = seeds[gpu.globalId.x]!;
    for (let round = 0; round < rounds; round++) {
      ring[t] = ring[t]! + x;
      gpu.barrier();
      x ^= ring[(t + round + 1) % GROUP]!;
      gpu.barrier();
      if (x % 5 === 0) continue;
      let steps = x & 63;
      while (steps > 0) {
        x = x * 31 + own[x & 3]!;
        own[steps & 3] = x >> 3;
        steps -= 1 + (x & 1);
      }
      gpu.atomicAdd(total, 0, x & 7);
    }
    x += gpu.subgroupShuffleXor(x, 1);
    if (t === 7) return;
    out[gpu.globalId.x] = x;
  },
});

const seedsFor = (groups: number) =>
  Int32Array.from({ length: groups * GROUP }, (_, i) => Math.imul(i + 1, 2654435761));

export function expectedMix(groups: number, rounds: number) {
  const xs = seedsFor(groups);
  let total = 0;
  for (let first = 0; first < xs.length; first += GROUP) {
    const x = xs.subarray(first, first + GROUP);
    const ring = new Int32Array(GROUP);
    const locals = Array.from(x, () => [0, 1, 2, 3]);
    for (let round = 0; round < rounds; round++) {
      for (let t = 0; t < GROUP; t++) ring[t] += x[t];
      for (const [t, own] of locals.entries()) {
        x[t] ^= ring[(t + round + 1) % GROUP];
        if (x[t] % 5 === 0) continue;
        for (let steps = x[t] & 63; steps > 0; steps -= 1 + (x[t] & 1)) {
          x[t] = Math.imul(x[t], 31) + own[x[t] & 3];
          own[steps & 3] = x[t] >> 3;
        }
        total = (total + (x[t] & 7)) | 0;
      }
    }
  }
  return { out: xs.map((x, i) => (i % GROUP === 7 ? 0 : x + xs[i ^ 1])), total: Int32Array.of(total) };
}

export const mixerArgs = (device: Device, groups: number, rounds: number) => ({
  out: device.alloc(i32, groups * GROUP),
  total: device.alloc(i32, 1),
  seeds: device.upload(seedsFor(groups)),
  rounds,
});

export const readMix = async ({ out, total }) => ({ out: await out.read(), total: await total.read() });

/** One tight loop. Now and then each thread notes how far it has come. A constant factor would let drivers merge its steps. */
export const spinner = kernel({
  name: 'spinner',
  params: { out: inout(u32), reached: inout(i32), laps: i32, steps: i32, factor: u32 },
  groupSize: 2,
  body({ out, reached, laps, steps, factor }, gpu) {
    let x = out[gpu.globalId.x]!;
    for (let lap = 0; lap < laps; lap++) {
      for (let step = 0; step < steps; step++) x = x * factor + 1013904223;
      reached[gpu.globalId.x] = lap + 1;
    }
    out[gpu.globalId.x] = x;
  },
});

export const spinnerArgs = (device: Device, laps: number, steps: number) => ({
  out: device.upload(Uint32Array.of(1, 2)),
  reached: device.alloc(i32, 2),
  laps,
  steps,
  factor: 1664525,
});

/** A CPU runs one thread far ahead of the other, so neither alone shows the job's progress. */
export const lapsOf = ([first, second]: Int32Array) => (first + second) / 2;

/** By squaring the step, so that billions take no time. */
export function expectedSpin(steps: number): Uint32Array {
  const xs = Uint32Array.of(1, 2);
  for (let [left, a, c] = [steps, 1664525, 1013904223]; left > 0; left = Math.floor(left / 2)) {
    if (left % 2) xs.set(xs.map((x) => Math.imul(x, a) + c));
    [a, c] = [Math.imul(a, a), (Math.imul(a, c) + c) | 0];
  }
  return xs;
}
