import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { BoundsError, i32, inout, input, kernel, openDevice, output } from '@lockstep-gpu/core';
import { cpu, createCpu } from '@lockstep-gpu/cpu';
import { afterAll, expect, test, vi } from 'vitest';
import { expectedMix, expectedSpin, mixer, mixerArgs, readMix, spinner, spinnerArgs } from '../test/workloads.ts';
import { resumeJob, Snapshot, splitSnapshot, startJob, startSequence } from './index.ts';

const logs: string[] = [];
const device = await openDevice(cpu, { onLog: (line) => logs.push(line) });
afterAll(() => device.close());

/** The cpu backend under another device type. Jobs on a 'gpu' get a stream of their own, and are signalled. */
function openAs(type: string) {
  const devices = async () => (await cpu.devices()).map((info) => ({ ...info, type }));
  return openDevice({ ...cpu, devices });
}

/** Starts a job with the shortest slices, and pauses it after `slices` of them. */
function pauseAfter(slices: number, start) {
  let left = slices;
  return new Promise<{ job; snapshot: Snapshot }>((resolve) => {
    const onProgress = () => --left === 0 && resolve(job.pause().then((snapshot) => ({ job, snapshot })));
    const job = start({ sliceMilliseconds: 0.01, onProgress });
  });
}

const endless = (options = {}) =>
  startJob(device, spinner, spinnerArgs(device, 2 ** 30, 2 ** 30), { groups: 1 }, options);

test('a paused job carries on both in place and from its snapshot, where subgroups are narrower', async () => {
  const args = mixerArgs(device, 3, 200);
  const { job, snapshot } = await pauseAfter(2, (options) => startJob(device, mixer, args, { groups: 3 }, options));
  expect([job.state, snapshot.stateBytes > 0]).toEqual(['paused', true]);
  await job.resume().done;
  expect(await readMix(args)).toEqual(expectedMix(3, 200));
  expect([job.state, job.progress, await job.pause()]).toEqual(['done', 1, undefined]);

  await using other = await openDevice(createCpu({ subgroupSize: 0, sanitize: true }));
  const resumed = await resumeJob(other, Snapshot.fromBytes(snapshot.toBytes()), { kernel: mixer });
  await resumed.done;
  expect(await readMix(resumed.args)).toEqual(expectedMix(3, 200));
  expect(resumed.args.rounds).toBe(200);
});

test('a job survives being snapshotted again and again', async () => {
  let { job, snapshot } = await pauseAfter(1, (options) =>
    startJob(device, spinner, spinnerArgs(device, 7, 9000), { groups: 1 }, options),
  );
  let hops = 0;
  while (snapshot) {
    job.cancel();
    const paused = Promise.resolve(snapshot.toBytes());
    job = await resumeJob(device, Snapshot.fromBytes(await paused), {
      sliceMilliseconds: 0.01,
      onProgress: () => job.suspend(),
    });
    while (job.state === 'running') await new Promise(setImmediate);
    snapshot = await job.pause();
    hops++;
  }
  expect(hops).toBeGreaterThan(3);
  expect(await job.args.out.read()).toEqual(expectedSpin(63_000));
});

test('saved state does not grow with the grid', async () => {
  const stateBytes = async (groups: number) => {
    const { job, snapshot } = await pauseAfter(1, (options) =>
      startJob(device, mixer, mixerArgs(device, groups, 999), { groups }, options),
    );
    job.cancel();
    return snapshot.stateBytes;
  };
  expect(await stateBytes(200)).toBe(await stateBytes(20));
});

const blend = kernel({
  name: 'blend',
  params: { to: output(i32), from: input(i32) },
  body({ to, from }, gpu) {
    const i = gpu.globalId.x;
    to[i] = from[i]! * 3 + from[(i + 1) % from.length]!;
  },
});

test('a repeated sequence resumes in mid-launch, with views of one buffer, and its progress only grows', async () => {
  const [n, repeat] = [30_000, 6];
  const first = Int32Array.from({ length: n }, (_, i) => i);
  const both = device.alloc(i32, 2 * n).write(first);
  const [a, b] = [both.view(0, n), both.view(n)];
  const launches = [
    { kernel: blend, args: { to: b, from: a }, config: { threads: n } },
    { kernel: blend, args: { to: a, from: both.view(n) }, config: { threads: n } },
  ];
  const { job, snapshot } = await pauseAfter(5, (options) => startSequence(device, launches, { repeat, ...options }));
  job.cancel();
  expect([snapshot.kernels, snapshot.bufferBytes]).toEqual([['blend', 'blend'], 8 * n]);
  expect(snapshot.completedLaunches).toBeLessThan(2 * repeat);

  const seen: number[] = [];
  const resumed = await resumeJob(device, Snapshot.fromBytes(snapshot.toBytes()), { onProgress: (p) => seen.push(p) });
  await resumed.done;
  let expected = first;
  for (let i = 0; i < 2 * repeat; i++) expected = expected.map((x, j, all) => Math.imul(x, 3) + all[(j + 1) % n]);
  expect(await resumed.launches[1].args.to.read()).toEqual(expected);
  expect([seen.toSorted((x, y) => x - y), seen.at(-1)]).toEqual([seen, 1]);
});

test('empty jobs finish', async () => {
  const args = { to: device.alloc(i32, 0), from: device.alloc(i32, 0) };
  await startJob(device, blend, args, { threads: 0 }).done;
  await startSequence(device, [{ kernel: blend, args, config: { threads: 9 } }], { repeat: 0 }).done;
});

test('a signal cancels a job, running or paused', async () => {
  for (const pauses of [false, true]) {
    const controller = new AbortController();
    const job = endless({ signal: controller.signal });
    if (pauses) await job.pause();
    controller.abort(new Error('enough'));
    await expect(job.done).rejects.toThrow('enough');
    await expect(job.pause()).rejects.toThrow('enough');
    expect(job.state).toBe('cancelled');
  }
  await expect(endless({ signal: AbortSignal.abort() }).done).rejects.toMatchObject({ name: 'AbortError' });
});

test('checks and logs work across stops, and a failed job has no snapshot', async () => {
  const walker = kernel({
    name: 'walker',
    params: { cells: inout(i32), steps: i32 },
    body({ cells, steps }, gpu) {
      for (let i = 0; i < steps; i++) {
        if (i % 20_000 === 0) gpu.log('at', i);
        cells[i] = i;
      }
    },
  });
  const cells = device.alloc(i32, 50_000);
  const job = startJob(device, walker, { cells, steps: 2 ** 30 }, { threads: 1 }, { sliceMilliseconds: 0.01 });
  await expect(job.done).rejects.toThrow('index 50000 is out of range for buffer "cells"');
  await expect(job.pause()).rejects.toThrow(BoundsError);
  await expect(cells.read()).rejects.toThrow(BoundsError);
  await expect(device.synchronize()).rejects.toThrow(BoundsError);
  expect(logs.map((line) => line.split(' ').at(-1))).toEqual(['0', '20000', '40000']);
});

test.each(['cpu', 'gpu'])('a failed sequence on a %s poisons the outputs of every launch', async (type) => {
  await using own = await openAs(type);
  for (const failing of [0, 3, 39]) {
    const from = own.upload(i32, [1, 2]);
    const outputs = Array.from({ length: 40 }, () => own.alloc(i32, 2));
    const launches = outputs.map((to, i) => ({
      kernel: blend,
      args: { to, from },
      config: { threads: i === failing ? 3 : 2 },
    }));
    await expect(startSequence(own, launches).done).rejects.toThrow(BoundsError);
    for (const to of outputs) await expect(to.read()).rejects.toThrow(BoundsError);
    expect([...(await from.read())]).toEqual([1, 2]);
    await expect(own.synchronize()).rejects.toThrow(BoundsError);
    await own.synchronize();
  }
});

test('a job may overwrite the output of a failed launch, even if it is paused before it has run', async () => {
  const [to, from] = [device.alloc(i32, 2), device.upload(i32, [1, 2])];
  for (const _ of ['compiles', 'is compiled']) {
    device.launch(blend, { to, from }, { threads: 3 });
    await expect(device.synchronize()).rejects.toThrow(BoundsError);
    const job = startJob(device, blend, { to, from }, { threads: 2 });
    expect(await job.pause()).toBeInstanceOf(Snapshot);
    await job.resume().done;
    expect([...(await to.read())]).toEqual([5, 7]);
  }
});

test("a cancelled job's state serves the next job, unless a launch failed", async () => {
  await using signalled = await openAs('gpu');
  const start = (from) => startJob(signalled, blend, { to: signalled.alloc(i32, 2), from }, { threads: 2 });
  const from = signalled.upload(i32, [1, 2]);
  const spoilt = signalled.alloc(i32, 2);
  signalled.launch(blend, { to: spoilt, from }, { threads: 3 });
  for (const input of [from, spoilt, from]) {
    const cancelled = start(input);
    await cancelled.pause().catch(() => {});
    cancelled.cancel();
    await cancelled.done.catch(() => {});
    const next = start(from);
    await next.done;
    expect([...(await next.args.to.read())]).toEqual([5, 7]);
  }
});

test('a snapshot holds nothing of the job whose state it took over', async () => {
  await using signalled = await openAs('gpu');
  const SECRET = 0x5ec2e7;
  const keeper = kernel({
    name: 'keeper',
    params: { kept: inout(i32), steps: i32 },
    groupSize: 32,
    body({ kept, steps }, gpu) {
      const own = gpu.local(gpu.i32, 64);
      for (let i = 0; i < steps; i++) own[i & 63] = kept[0]!;
      kept[1] = own[steps & 63]!;
    },
  });
  const framesOf = async (defined, args) => {
    const { job, snapshot } = await pauseAfter(1, (options) =>
      startJob(signalled, defined, args, { groups: 2 }, options),
    );
    job.cancel();
    await job.done.catch(() => {});
    return new Int32Array(splitSnapshot(snapshot).frames.buffer);
  };
  expect(await framesOf(keeper, { kept: signalled.upload(i32, [SECRET, 0]), steps: 1e9 })).toContain(SECRET);
  expect(await framesOf(mixer, mixerArgs(signalled, 2, 1e6))).not.toContain(SECRET);
});

test('urgent jobs and ordinary launches finish beside endless jobs, which all make progress', async () => {
  const slices = [0, 0, 0];
  const jobs = slices.map((_, i) => endless({ onProgress: () => slices[i]++ }));
  const args = spinnerArgs(device, 2, 1e6);
  await startJob(device, spinner, args, { groups: 1 }, { priority: 'urgent' }).done;
  while (slices.includes(0)) {
    device.launch(spinner, spinnerArgs(device, 1, 1000), { groups: 1 });
    await device.synchronize();
  }
  expect(await args.out.read()).toEqual(expectedSpin(2e6));
  for (const job of jobs) job.cancel();
});

test('a job that cannot be saved fails, and so does one whose device closes', async () => {
  const path = mkdtempSync(`${tmpdir()}/lockstep-`);
  expect(() => endless({ save: { path } })).toThrow('not a plain file');
  const homeless = endless({ save: { path: `${path}/job`, every: 1 } });
  rmSync(path, { recursive: true });
  await expect(homeless.done).rejects.toThrow(path);
  expect(() => endless({ save: { path: `${path}/job` } })).toThrow('ENOENT');

  const other = await openDevice(cpu);
  const job = startJob(other, spinner, spinnerArgs(other, 2 ** 30, 2 ** 30), { groups: 1 });
  await other.close();
  await expect(job.done).rejects.toThrow('closed');
});

test('a job waits for a save that is late, and can be suspended meanwhile', async () => {
  const directory = mkdtempSync(`${tmpdir()}/lockstep-`);
  let finishSave = () => {};
  const save = vi.spyOn(Snapshot.prototype, 'save');
  save.mockReturnValueOnce(new Promise((resolve) => (finishSave = resolve)));
  let slices = 0;
  const job = endless({ save: { path: `${directory}/job`, every: 20 }, onProgress: () => slices++ });
  await sleep(200);
  const held = slices;
  await sleep(50);
  expect([slices, job.state]).toEqual([held, 'running']);
  await job.suspend();
  job.resume();
  finishSave();
  await vi.waitUntil(() => slices > held, 10_000);
  job.cancel();
  await job.done.catch(() => {});
  save.mockRestore();
  rmSync(directory, { recursive: true });
});

test.each(['fails', 'is aborted', 'is paused'])(
  'a job that %s while it waits for a save does not hang',
  async (how) => {
    let settleSave = (_?: Promise<void>) => {};
    using save = vi.spyOn(Snapshot.prototype, 'save');
    save.mockReturnValue(new Promise((resolve) => (settleSave = resolve)));
    const controller = new AbortController();
    const job = endless({ save: { path: `${tmpdir()}/never-written`, every: 20 }, signal: controller.signal });
    await sleep(100);
    await vi.waitUntil(() => save.mock.calls.length > 0, 10_000);
    if (how === 'is paused') expect(await job.pause()).toBeInstanceOf(Snapshot);
    if (how === 'is aborted') controller.abort(new Error('enough'));
    settleSave(Promise.reject(new Error('the disk is full')));
    await expect(job.done).rejects.toThrow(how === 'is aborted' ? 'enough' : 'the disk is full');
  },
);

test('mistakes are refused at once', () => {
  expect(() => endless({ priority: 'high' })).toThrow("`priority` must be 'background' or 'urgent'");
  expect(() => endless({ repeat: 2 })).toThrow('`repeat` is not an option');
  expect(() => endless({ save: { path: 'job', every: 0 } })).toThrow('`save.every` must be a number above 0');
  expect(() => startJob(device, mixer, {}, { groups: 1 })).toThrow('argument `out` is missing');
  expect(() => startSequence(device, [])).toThrow('one or more');
});
