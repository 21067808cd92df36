import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BoundsError, f32, i32, inout, input, kernel, openDevice, output, tune } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';

let now = 0;

/** The cpu backend on a clock that only launches move: by one millisecond for each step that `nt` is from 16, and one. */
const clocked = {
  ...cpu,
  async open(info) {
    const device = await cpu.open(info);
    const [compile, launch] = [device.compile.bind(device), device.launch.bind(device)];
    const costs = new Map();
    device.compile = (lowered) => {
      const program = compile(lowered);
      costs.set(program, 1 + Math.abs(Math.log2(lowered.groupSize[0] / 16)));
      return program;
    };
    device.launch = (program, ...rest) => {
      now += costs.get(program);
      launch(program, ...rest);
    };
    return device;
  },
};

async function open(options = {}) {
  const device = await openDevice(clocked, options);
  onTestFinished(() => device.close());
  return device;
}

beforeEach(() => void vi.spyOn(performance, 'now').mockImplementation(() => now));
afterEach(() => vi.restoreAllMocks());

/** Adds `step` to each value. Its boxes can be told to go wrong. */
const defineAdd = (step = 1) =>
  kernel({
    name: 'add',
    params: { out: output(f32), values: input(f32) },
    launchBox: { default: { nt: 64, fault: 'none' } },
    uses: () => [step],
    body({ out, values }, gpu, { vt, fault }) {
      for (const k of gpu.unroll(vt)) {
        const i = gpu.globalId.x * vt + k;
        if (fault !== 'idle' && (i < out.length || fault === 'overrun')) {
          out[i] = values[i] + step + (fault === 'rounds' ? 1e-5 : 0);
        }
      }
    },
  });

const argsOn = (device, n = 100) => ({ out: device.alloc(f32, n).fill(3), values: device.alloc(f32, n).fill(2) });
const ntOf = async (device, add, config) => (await device.resources(add, argsOn(device), config)).groupSize[0];
const sizes = { nt: [4, 16, 32, 64] };

test('the fastest box is used from then on, for jobs of about that size, on that device', async () => {
  const [device, other, add] = [await open(), await open(), defineAdd()];
  const args = argsOn(device);
  const tuning = await tune(device, add, args, { items: 100 }, { space: { ...sizes, vt: [1, 3] } });
  expect(tuning).toMatchObject({ box: { nt: 16 }, milliseconds: 1, defaultMilliseconds: 3, untried: 0 });
  expect(tuning.trials.map(({ status }) => status)).toEqual(Array(8).fill('timed'));

  const before = now;
  device.launch(add, args, { items: 100 });
  expect(now - before).toBe(1);
  expect(await ntOf(device, add, { items: 150 })).toBe(16);
  expect(await ntOf(device, add, { items: 100_000 })).toBe(64);
  expect(await ntOf(other, add, { items: 100 })).toBe(64);
});

test('launches agree with what boxFor has said', async () => {
  const [device, sized, unsized] = [await open(), defineAdd(), defineAdd()];
  for (const add of [sized, unsized]) {
    const config = ({ nt }) => ({ groups: Math.ceil(100 / nt), size: 100 });
    await tune(device, add, argsOn(device), config, { space: sizes });
  }
  expect(unsized.boxFor(device.info).nt).toBe(16);
  for (const config of [{ groups: 7 }, { items: 100_000 }]) expect(await ntOf(device, unsized, config)).toBe(16);

  expect([100, 100_000].map((size) => sized.boxFor(device.info, size).nt)).toEqual([16, 64]);
  expect(await ntOf(device, sized, { groups: 7, size: 100_000 })).toBe(64);
  expect(() => device.launch(sized, argsOn(device), { groups: 7 })).toThrow('the launch needs that `size` too');
});

test('boxes that are wrong or over a limit cannot win, and leave no trace', async () => {
  const device = await open();
  // `out` holds the right answer already, which must not cover for a box that writes nothing.
  const args = argsOn(device);
  const space = [{ nt: 16, fault: 'idle' }, { nt: 16, fault: 'overrun' }, { nt: 2 ** 20 }, { nt: 32, fault: 'rounds' }];
  const { box, trials } = await tune(device, defineAdd(), args, { items: 100 }, { space });
  expect(box).toMatchObject({ nt: 32, fault: 'rounds' });
  expect(trials.filter(({ reason }) => reason).map(({ status, reason }) => `${status}: ${reason}`)).toEqual([
    expect.stringMatching(/^skipped: .*maxGroupThreads/),
    expect.stringMatching(/^wrong: .*`out\[0\]` differs/),
    expect.stringMatching(/^wrong: .*out of range/),
  ]);
  await device.synchronize();
  expect([...(await args.out.read())]).toEqual(Array(100).fill(3));

  const exact = await tune(device, defineAdd(), args, { items: 100 }, { space, tolerance: 0 });
  expect(exact.box.nt).toBe(64);
});

test("a check sees one launch's result, on buffers that overlap as the user's do", async () => {
  const device = await open();
  const bump = kernel({
    name: 'bump',
    params: { counts: inout(i32), tail: input(i32) },
    launchBox: { default: { nt: 64 } },
    body({ counts }, gpu) {
      if (gpu.globalId.x < counts.length) counts[gpu.globalId.x] += 1;
    },
  });
  const all = device.upload(i32, [9, 1, 2, 3, 4]);
  const check = async ({ tail }, { nt }) => {
    expect([...(await tail.read())]).toEqual([4, 4]);
    return nt !== 16;
  };
  const args = { counts: all.view(1, 4), tail: all.view(3) };
  const { box } = await tune(device, bump, args, { items: 3 }, { space: sizes, check });
  expect(box.nt).toBe(32);
  expect([...(await all.read())]).toEqual([9, 1, 2, 3, 4]);
});

test('the budget ends the search, and progress follows it', async () => {
  const device = await open();
  const seen = [];
  const onProgress = ({ done, total }) => {
    seen.push(`${done}/${total}`);
    now += 1000;
  };
  const options = { space: sizes, where: ({ nt }) => nt !== 4, budget: 1500, onProgress };
  const { untried } = await tune(device, defineAdd(), argsOn(device), { items: 100 }, options);
  expect([seen, untried]).toEqual([['1/3', '2/3'], 1]);
});

test.each([true, false])('a progress line is shown, and cleared, only on a terminal (%s)', async (isTTY) => {
  const device = await open();
  const written = [];
  vi.spyOn(process, 'stderr', 'get').mockReturnValue({ isTTY, write: (text) => written.push(text) });
  await tune(device, defineAdd(), argsOn(device), { items: 100 }, { space: { nt: [16] } });
  expect(written.slice(1)).toEqual(isTTY ? ['\r\x1b[Ktuning "add": 2 of 2, best 1.00 ms with nt 16', '\r\x1b[K'] : []);
});

test('a tuning outlives its device, but not a change to the kernel', async () => {
  const cache = { directory: mkdtempSync(join(tmpdir(), 'lockstep-')) };
  onTestFinished(() => rmSync(cache.directory, { recursive: true }));
  const first = await open({ cache });
  await tune(first, defineAdd(), argsOn(first), { items: 100 }, { space: sizes });
  const second = await open({ cache });
  expect([1, 2].map((step) => defineAdd(step).boxFor(second.info).nt)).toEqual([16, 64]);
  // With no word of the winner, a host can have written a grid only for the kernel's own box.
  expect(await ntOf(second, defineAdd(), { groups: 2 })).toBe(64);
  expect(await ntOf(second, defineAdd(), { items: 100 })).toBe(16);
  expect(defineAdd().boxFor((await open({ cache: false })).info).nt).toBe(64);
});

test("a failure of the kernel's own box is the caller's", async () => {
  const device = await open();
  const args = { ...argsOn(device), values: device.alloc(f32, 1) };
  await expect(tune(device, defineAdd(), args, { items: 100 }, { space: sizes })).rejects.toThrow(BoundsError);
});

test.each([
  [{}, '`space` must be like'],
  [{ space: { nt: [] } }, '`space.nt` must list'],
  [{ space: { nt: [0] } }, 'sets `nt` to 0'],
  [{ space: { rows: [1] } }, 'sets `rows`, which `default` lacks'],
  [{ space: { nt: Array(300).fill(1), vt: Array(300).fill(1) } }, 'more than 65536 boxes'],
  [{ space: sizes, budget: Number.NaN }, '`budget` must be a number'],
  [{ space: sizes, time: 1 }, '`time` is not an option'],
])('refuses the options %#', async (options, message) => {
  const device = await open();
  await expect(tune(device, defineAdd(), argsOn(device), { items: 100 }, options)).rejects.toThrow(message);
});

test('resources are those of the variant that would run, and nothing runs', async () => {
  const device = await open();
  const reverse = kernel({
    name: 'reverse',
    params: { out: output(f32) },
    groupSize: 8,
    body({ out }, gpu) {
      const tile = gpu.shared(gpu.f32, 8);
      tile[gpu.localId.x] = 1;
      gpu.barrier();
      out[gpu.localId.x] = tile[7 - gpu.localId.x];
    },
  });
  const out = device.alloc(f32, 8);
  const expected = { groupSize: [8, 1, 1], sharedBytes: 32, localBytes: 0 };
  expect(await device.resources(reverse, { out }, { groups: 1 })).toEqual(expected);
  expect(await out.read()).toEqual(new Float32Array(8));
  await expect(tune(device, reverse, { out }, { groups: 1 }, { space: sizes })).rejects.toThrow('no launch box');
});
