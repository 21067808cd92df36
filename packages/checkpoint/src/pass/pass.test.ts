import { specializableWords } from '@lockstep-gpu/compiler';
import { emitKernel, i32, inout, kernel, openDevice } from '@lockstep-gpu/core';
import { cpu, sanitizer } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { afterAll, expect, test } from 'vitest';
import { expectedMix, mixer, mixerArgs, readMix } from '../../test/workloads.ts';
import { kernelOf } from '../job-kernel.ts';
import { stepOf } from '../step.ts';
import { launchWithStops } from '../testing.ts';

const [device, watched] = await Promise.all([openDevice(cpu), openDevice(sanitizer)]);
afterAll(() => Promise.all([device.close(), watched.close()]));

const EVERY_POINT = { everyPoint: 600, atRandom: 0, random: () => 0 };
const define = (body, options = {}) =>
  kernel({ name: 'k', params: { out: inout(i32), n: i32 }, groupSize: 4, body, ...options });
const programOf = (defined) =>
  stepOf(device, { kernel: defined, args: { out: device.alloc(i32, 4), n: 9 }, config: { groups: 1 } }).program;

test('stopping at every point, under the sanitizer, changes nothing', async () => {
  const args = mixerArgs(watched, 4, 4);
  expect(await launchWithStops(watched, mixer, args, { groups: 4 }, EVERY_POINT)).toBe(true);
  expect(await readMix(args)).toEqual(expectedMix(4, 4));
});

test("the size of a job's grid gives it no variants", () => {
  const copier = define(({ out }, gpu) => gpu.store4(out, 4 * gpu.globalId.x, [1, 2, 3, 4]));
  expect(specializableWords(programOf(copier).ir)).toEqual([]);
});

test.each([cuda, opencl])('on $name, no atomic reads the stop word where threads could drift', (backend) => {
  const job = kernelOf(
    programOf(
      define(({ out, n }) => {
        for (let i = 0; i < n; i++) out[0] += i;
      }),
    ),
  );
  const codeFor = (architecture) => emitKernel(job, backend, { target: backend.offlineTarget(architecture) });
  expect(codeFor('sm_80')).toContain('ld.global.L1::no_allocate');
  expect(codeFor('sm_80')).toMatch(/red\.\S*global\.max/);
  expect(codeFor('sm_80')).not.toMatch(/atom\.\S*max|atomic_max/);
  expect(codeFor('sm_80')).not.toContain('.version 7.0');
  expect(codeFor('sm_60')).not.toContain('no_allocate');
});

/** Bodies with no barrier also run as plain JavaScript. */
const ALONE = {
  'counters that fall, include their bound, or end at the edge of their type'({ out, n }, gpu) {
    let sum = gpu.globalId.x;
    for (let i = n; i >= 0; i -= 2) sum += i;
    for (let i = n; i > -n; i--) sum ^= i;
    for (let i = 2147483647 - n; i < 2147483647; i++) sum += i & 3;
    for (let i = -2147483648 + n; i > -2147483648; i--) sum += i & 5;
    for (let i = 0; i <= n; i += 3) sum += i;
    out[gpu.globalId.x] = sum;
  },
  'labelled exits and a return from nested loops'({ out, n }, gpu) {
    const t = gpu.globalId.x;
    rows: for (let i = 0; i < n; i++) {
      for (let j = 0; j < n; j++) {
        out[t] += j;
        if (j === t) continue rows;
        if (i * j > 20 + t) break rows;
        if (i + j === t + 3) return;
      }
    }
    out[t] += 1000;
  },
  'loops in both branches, after a value that only one of them needs'({ out, n }, gpu) {
    const t = gpu.globalId.x;
    const kept = out[t] + t;
    let x = t + 1;
    if (t & 1) for (let i = 0; i < n && x < 200; i++) x = 2 * x + kept;
    else while (x !== 1) x = x & 1 ? 3 * x + 1 : x >> 1;
    out[t] = x;
  },
};

test.each(Object.entries(ALONE))('%s', async (_, body) => {
  const expected = new Int32Array(12);
  for (const x of expected.keys()) body({ out: expected, n: 9 }, { globalId: { x } });
  const out = device.alloc(i32, 12);
  expect(await launchWithStops(device, define(body), { out, n: 9 }, { groups: 3 }, EVERY_POINT)).toBe(true);
  expect(await out.read()).toEqual(expected);
});

test('a bound that a loop computes stays uniform for the barriers after it', async () => {
  const defined = define(({ out, n }, gpu) => {
    let rounds = 0;
    for (let m = n; m > 0; m >>= 1) rounds++;
    for (let round = 0; round < rounds; round++) {
      for (let i = 0; i < gpu.localId.x * n; i++) out[gpu.globalId.x] += 1;
      gpu.barrier();
      if (round === n - 7) return;
    }
  });
  const out = watched.alloc(i32, 4);
  expect(await launchWithStops(watched, defined, { out, n: 9 }, { groups: 1 }, EVERY_POINT)).toBe(true);
  expect(await out.read()).toEqual(Int32Array.of(0, 27, 54, 81));
});

test.each([0, 3, 4, 11])('a tile loop of %i passes is unrolled, and stops between any two', async (n) => {
  const defined = define(({ out, n }, gpu) => {
    let sum = 0;
    for (let i = 3 * n; i > 0; i -= 3) {
      sum += i;
      gpu.barrier();
    }
    for (let i = 1; i <= n; i++) {
      sum += i;
      gpu.barrier();
    }
    out[gpu.localId.x] = sum;
  });
  for (const random of [0.3, 0.36, 0.42]) {
    const out = device.alloc(i32, 4);
    await launchWithStops(
      device,
      defined,
      { out, n },
      { groups: 1 },
      { everyPoint: 1, atRandom: 4, random: () => random },
    );
    expect(await out.read()).toEqual(new Int32Array(4).fill(2 * n * (n + 1)));
  }
});

test('a tiny loop is unrolled without running past its bound, even at the edge of its type', async () => {
  const body = ({ out, n }, gpu) => {
    let sum = gpu.globalId.x;
    for (let i = -2147483648; i <= -2147483648 + n; i++) sum = (sum * 3 + (i & 7)) & 0xffff;
    for (let i = 2147483647; i > 2147483647 - n; i -= 2) sum = (sum * 5 + (i & 7)) & 0xffff;
    out[gpu.globalId.x] = sum;
  };
  const defined = define(body);
  for (const n of [0, 30, 31, 32, 63, 64, 5000]) {
    const [out, expected] = [device.alloc(i32, 4), new Int32Array(4)];
    for (const x of expected.keys()) body({ out: expected, n }, { globalId: { x } });
    await launchWithStops(
      device,
      defined,
      { out, n },
      { groups: 1 },
      { everyPoint: 0, atRandom: 2, random: () => 0.6 },
    );
    expect(await out.read()).toEqual(expected);
  }
});

test('light loops are unrolled with their other exits, and so are short ones', async () => {
  const body = ({ out, n }, gpu) => {
    const t = gpu.globalId.x;
    let [x, i] = [t, 0];
    for (; i < n && (x & 127) !== 77 + t; i++) x = (x * 5 + 1) & 0xffff;
    for (; !(x > 65_000 || i >= 2 * n); i++) x = (x * 5 + 3) & 0xffff;
    for (let j = n; j >= 0; j -= 3) {
      x = (x * 5 + j) & 0xffff;
      if (x % 64 === t) break;
    }
    for (let j = 100; j > t; j--) x = (x * 3 + j) & 0xffff;
    out[t] = x + i * 65536;
  };
  const defined = define(body);
  for (const n of [0, 7, 8, 9, 50, 1000]) {
    const [out, expected] = [device.alloc(i32, 4), new Int32Array(4)];
    for (let x = 0; x < 4; x++) body({ out: expected, n }, { globalId: { x } });
    await launchWithStops(
      device,
      defined,
      { out, n },
      { groups: 1 },
      { everyPoint: 0, atRandom: 4, random: () => 0.5 },
    );
    expect(await out.read()).toEqual(expected);
  }
});

test('only live values are saved, and nothing that ids and arguments give', () => {
  const lean = define(({ out, n }, gpu) => {
    let x = out[0];
    for (let i = 0; i < n; i++) x = x * x + 1;
    out[gpu.localId.x] = x;
  });
  const cluttered = define(({ out, n }, gpu) => {
    const place = (gpu.globalId.x * n) & 3;
    let x = out[0] * out[1] + out[2];
    for (let i = 0; i < n; i++) {
      const square = x * x;
      x = square + place;
    }
    out[place] = x;
  });
  // Two point numbers, the groups left, the group's id, x and i.
  expect([lean, cluttered].map((defined) => programOf(defined).frameWords / 4)).toEqual([6, 6]);
});

test('groups that wait on one another, and those with only short loops, never stop inside', () => {
  const looping = ({ out, n }) => {
    for (let i = 0; i < n; i++) out[i & 3] += i;
  };
  const short = ({ out, n }) => {
    for (let i = 0; i < Math.min(n, 100); i++) out[i & 3] += i;
  };
  const kernels = [define(looping), define(looping, { groupsWait: true }), define(short)];
  expect(kernels.map((defined) => programOf(defined).frameWords > 0)).toEqual([true, false, false]);
});
