import { mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { crc32, gunzipSync } from 'node:zlib';
import {
  BoundsError,
  f16,
  f32,
  f64,
  i32,
  i64,
  inout,
  input,
  kernel,
  LimitError,
  openDevice,
  optional,
  output,
  struct,
  u8,
  vec2,
} from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { expectedMix, mixer, mixerArgs, readMix, spinner, spinnerArgs } from '../../test/workloads.ts';
import { joinSnapshot, resumeJob, Snapshot, SnapshotError, splitSnapshot, startJob } from '../index.ts';
import { portableCrc32 } from './crc32.ts';

const device = await openDevice(cpu);
afterAll(() => device.close());

/** `mixer` with 3 groups and 200 rounds, paused in its first group. Never make it anew: old files must keep opening. */
const VERSION_1 = gunzipSync(readFileSync(new URL('../../test/version-1.snapshot.gz', import.meta.url)));

async function bytesAtStart(defined, args, config): Promise<Buffer> {
  using job = startJob(device, defined, args, config);
  return Buffer.from((await job.pause()).toBytes());
}

const pausedInside = (defined, args, config) =>
  new Promise<Snapshot>((resolve) => {
    const onProgress = () => resolve(job.pause().finally(() => job.cancel()));
    const job = startJob(device, defined, args, config, { sliceMilliseconds: 0.01, onProgress });
  });

/** Follows the documented layout, and so checks it. */
function withHeader(bytes: Buffer, change, print = JSON.stringify): Buffer {
  const end = 20 + bytes.readUInt32LE(12);
  const header = JSON.parse(bytes.subarray(20, end).toString());
  change(header);
  const text = Buffer.from(print(header));
  const altered = Buffer.concat([bytes.subarray(0, 20), text, bytes.subarray(end)]);
  altered.writeUInt32LE(text.length, 12);
  altered.writeUInt32LE(crc32(text), 16);
  altered.writeUInt32LE(crc32(altered.subarray(0, -4)), altered.length - 4);
  return altered;
}

function forEachObject(value, change) {
  if (typeof value !== 'object' || !value) return;
  change(value);
  for (const part of Object.values(value)) forEachObject(part, change);
}

test('a snapshot of version 1 still resumes', async () => {
  const snapshot = Snapshot.fromBytes(VERSION_1);
  expect(snapshot.stateBytes).toBeGreaterThan(0);
  const job = await resumeJob(device, snapshot);
  await job.done;
  expect(await readMix(job.args)).toEqual(expectedMix(3, 200));
});

test('a snapshot is written as version 1 was, and opens however its JSON is laid out', () => {
  const layouts = [
    JSON.stringify,
    (header) => JSON.stringify(header, undefined, 1),
    ({ steps, ...rest }) => JSON.stringify({ ...rest, steps }),
    (header) => JSON.stringify({ ...header, more: { of: 0, steps: 1 } }),
  ];
  for (const print of layouts) {
    const opened = Snapshot.fromBytes(withHeader(VERSION_1, () => {}, print));
    expect(VERSION_1.equals(opened.toBytes())).toBe(true);
  }
});

test.each([10, 300_000])('a file of a job with %i elements holds what toBytes() gives', async (length) => {
  const args = { ...mixerArgs(device, 3, 999), out: device.alloc(i32, 1000 + length).fill(7) };
  const snapshot = await pausedInside(mixer, args, { groups: 3 });
  const directory = mkdtempSync(`${tmpdir()}/lockstep-`);
  onTestFinished(() => rmSync(directory, { recursive: true }));
  await snapshot.save(`${directory}/job`);
  const loaded = await Snapshot.load(`${directory}/job`);
  expect(loaded.stateBytes).toBeGreaterThan(0);
  for (const each of [snapshot, loaded]) expect(readFileSync(`${directory}/job`).equals(each.toBytes())).toBe(true);
});

test('every kind of argument survives, and overlapping ones still overlap', async () => {
  const Pair = struct({ $number: f16, wide: i64, at: vec2(f64) });
  const copier = kernel({
    name: 'copier',
    params: { out: output(Pair), to: inout(u8), from: input(u8), missing: optional(input(f32)), pair: Pair },
    body({ out, to, from, pair }) {
      out[0] = pair;
      to[0] = 9;
      to[2] = from[1] + from[0];
    },
  });
  const pair = { $number: -0, wide: -(2n ** 63n), at: { x: Number.NaN, y: Number.NEGATIVE_INFINITY } };
  const bytes = device.upload(Uint8Array.of(0, 1, 2, 3, 4, 5));
  const args = { out: device.alloc(Pair, 1), to: bytes.view(2, 5), from: bytes.view(1, 3), pair };
  const job = await resumeJob(device, Snapshot.fromBytes(await bytesAtStart(copier, args, { threads: 1 })), {
    kernel: copier,
  });
  await job.done;
  expect([await job.args.out.read(), job.args.pair, job.args.missing]).toEqual([[pair], pair, undefined]);
  expect(await job.args.to.read()).toEqual(Uint8Array.of(9, 3, 10));
  expect(job.buffers.map(({ length }) => length)).toEqual([1, 4]);
});

test('truncated, altered and newer snapshots are refused with the reason', () => {
  const refusal = (bytes) => expect(() => Snapshot.fromBytes(bytes));
  const size = VERSION_1.length;
  for (const length of [0, 5, 19, 20, 1000, size - 500, size - 1])
    refusal(VERSION_1.subarray(0, length)).toThrow('truncated');
  refusal(Buffer.concat([VERSION_1, Buffer.of(0)])).toThrow('1 bytes follow its end');
  for (const at of [...Array(24).keys(), 1000, size - 1500, size - 5, size - 1]) {
    refusal(VERSION_1.map((byte, i) => (i === at ? byte ^ 4 : byte))).toThrow(SnapshotError);
  }
  refusal(VERSION_1.map((byte, i) => (i === 8 ? 2 : byte))).toThrow('version 2, newer than');
  refusal(Buffer.from('{ "name": "some other file" }')).toThrow('not a Lockstep snapshot');
});

test.each([
  ['invalid IR', (h) => h.programs[0].ir.body.unshift({ kind: 'break', label: 1e6 })],
  ['not those that are passed', (h) => Object.assign(h.programs[0].ir.memories[0], { elementSize: 1 })],
  ['does not fit its parameters', (h) => h.programs[0].ir.argumentWords++],
  ["an argument's length", (h) => h.steps[0].args[0].length++],
  ['do not fit its threads', (h) => h.steps[0].groups[0]++],
  ['turn is not', (h) => Object.assign(h, { turn: 2 })],
  ['a type is unknown', (h) => Object.assign(h.buffers[0], { type: 'constructor' })],
  ['truncated', (h) => Object.assign(h.buffers[0], { length: 2 ** 31 - 1 })],
])('a well-sealed header is still refused: %s', (reason, change) => {
  expect(() => Snapshot.fromBytes(withHeader(VERSION_1, change))).toThrow(reason);
});

test('a tiny snapshot cannot claim huge frames', async () => {
  const bytes = await bytesAtStart(spinner, spinnerArgs(device, 1, 1), { groups: 1 });
  const inflate = ({ programs: [program] }) => Object.assign(program, { frameWords: 2 ** 27 });
  expect(() => Snapshot.fromBytes(withHeader(bytes, inflate))).toThrow('frameWords is not an integer from 0 to');

  const withArray = (space: string, isRead: boolean) =>
    withHeader(bytes, (header) => {
      const { ir } = inflate(header);
      const [memory, id] = [ir.nextId++, ir.nextId++];
      ir.memories.push({ id: memory, name: 'vast', space, elementSize: 4, length: 2 ** 27 });
      const address = { memory, index: { kind: 'constant', type: 'i32', value: 0 }, stride: 4, offset: 0 };
      const results = [{ kind: 'register', id, type: 'u32' }];
      if (isRead) ir.body.unshift({ kind: 'load', type: 'u32', address, results });
    });
  expect(() => Snapshot.fromBytes(withArray('local', false))).toThrow('frameWords is not an integer from 0 to');

  const justified = withArray('shared', true);
  await using other = await openDevice(cpu);
  await expect(resumeJob(other, Snapshot.fromBytes(justified))).rejects.toThrow("a group's shared memory");
  expect(other.memory.peakUsedBytes).toBe(0);
});

test('loaded IR runs bounds-checked, whatever it claims', async () => {
  const bytes = await bytesAtStart(spinner, spinnerArgs(device, 1, 1), { groups: 1 });
  const lie = (object) => object.kind === 'store' && Object.assign(object, { inBounds: true });
  const altered = withHeader(bytes, (header) => {
    header.steps[0].args[0].length = 1;
    forEachObject(header.programs[0].ir.body, lie);
    for (const memory of header.programs[0].ir.memories) memory.lengthWord &&= 11;
  });
  await using other = await openDevice(cpu);
  await expect((await resumeJob(other, Snapshot.fromBytes(altered))).done).rejects.toThrow(BoundsError);
});

test('IR that would run on a tile engine is refused', async () => {
  const tiled = kernel({
    name: 'tiled',
    params: { out: output(f32), data: input(f16) },
    groupSize: 128,
    body({ out, data }, gpu) {
      const a = { data, transposed: false, offset: 0, stride: 8, batchStride: 0 };
      const sizes = { rows: 64, columns: 64, stages: 3, m: 8, n: 8, k: 8, batches: 1, sliceLength: 8 };
      const engine = gpu.engineProduct({ ...sizes, a, b: a, tileRow: 0, tileColumn: 0, batch: 0, slice: 0 });
      if (engine.isDone) out[0] = engine.sums[0];
    },
  });
  const bytes = await bytesAtStart(tiled, { out: device.alloc(f32, 1), data: device.alloc(f16, 64) }, { groups: 1 });
  const source = tiled.translate({ groupSize: [128, 1, 1], subgroupSize: 32, occupancy: 0, box: {}, absent: [] });
  const altered = withHeader(bytes, ({ programs: [{ ir }] }) => {
    const product = source.body.find(({ kind }) => kind === 'tileProduct');
    const [sums, result] = [ir.nextId++, { ...product.result, id: ir.nextId++ }];
    ir.memories.push({ ...source.memories.find(({ id }) => id === product.sums), id: sums });
    ir.body.unshift({ ...product, sums, result });
  });
  expect(() => Snapshot.fromBytes(altered)).toThrow('has a tile product');
});

test('fragments and copies that are under way survive a snapshot', async () => {
  const product = kernel({
    name: 'product',
    params: { c: output(f32), a: input(f16) },
    groupSize: 32,
    body({ c, a }, gpu) {
      const staged = gpu.shared(gpu.f16, 2 * 256);
      const fetch = (tile: number) => {
        gpu.copyAsync(staged, 256 * (tile & 1) + 8 * gpu.lane, a, 256 * tile + 8 * gpu.lane, 8, 256 * tile < a.length);
        gpu.commitCopies();
      };
      const shape = { format: 'f16', rows: 16, columns: 16 } as const;
      const ones = gpu.matrix.create({ role: 'right', ...shape }, () => 1);
      let sum = gpu.matrix.create({ role: 'sum', ...shape });
      fetch(0);
      for (let tile = 0; 256 * tile < a.length; tile++) {
        gpu.waitCopies();
        gpu.barrier();
        fetch(tile + 1);
        const left = gpu.matrix.load({ role: 'left', ...shape }, staged, { offset: 256 * (tile & 1), stride: 16 });
        sum = gpu.matrix.multiplyAdd(left, ones, sum);
      }
      gpu.matrix.store(sum, c, { stride: 16 });
    },
  });
  const values = Array.from({ length: 256 * 400 }, (_, i) => i % 7);
  const args = { c: device.alloc(f32, 256), a: device.upload(f16, values) };
  const snapshot = await pausedInside(product, args, { groups: 1 });
  expect(snapshot.stateBytes).toBeGreaterThan(0);
  const job = await resumeJob(device, joinSnapshot(splitSnapshot(Snapshot.fromBytes(snapshot.toBytes()))));
  await job.done;
  const rows = Array(16).fill(0);
  for (const [i, value] of values.entries()) rows[(i >> 4) & 15] += value;
  expect([...(await job.args.c.read())]).toEqual(rows.flatMap((sum) => Array(16).fill(sum)));
});

test('names stay text', async () => {
  const name = '"\'`*/\n}); throw new Error("ran"); //';
  const altered = withHeader(VERSION_1, (header) => {
    for (const named of [header.programs[0].ir, ...header.programs[0].ir.memories]) named.name = name;
    header.programs[0].params[3].name = '__proto__';
  });
  const job = await resumeJob(device, Snapshot.fromBytes(altered));
  await job.done;
  expect(await readMix(job.args)).toEqual(expectedMix(3, 200));
});

test('a device that cannot hold it, or another kernel, is refused, and the file is left as it was', async () => {
  const directory = mkdtempSync(`${tmpdir()}/lockstep-`);
  const path = `${directory}/job`;
  writeFileSync(path, VERSION_1);
  const snapshot = await Snapshot.load(path);
  for (const limits of [{ maxGroupThreads: 16 }, { maxSharedBytes: 64 }, { maxBufferBytes: 256 }]) {
    const devices = async () =>
      (await cpu.devices()).map((info) => ({ ...info, limits: { ...info.limits, ...limits } }));
    await using small = await openDevice({ ...cpu, devices });
    await expect(resumeJob(small, snapshot, { save: { path, every: 1 } })).rejects.toThrow(LimitError);
    expect(small.memory.usedBytes).toBe(0);
  }
  await expect(resumeJob(device, snapshot, { kernel: spinner })).rejects.toThrow('is of kernel "mixer"');
  expect(readFileSync(path).equals(VERSION_1)).toBe(true);
  writeFileSync(path, VERSION_1.subarray(0, 99));
  await expect(Snapshot.load(path)).rejects.toThrow(`${path}: the snapshot is truncated`);
  rmSync(directory, { recursive: true });
});

test.skipIf(process.platform === 'win32')('a save goes through a link, and keeps a private file private', async () => {
  const directory = mkdtempSync(`${tmpdir()}/lockstep-`);
  const snapshot = Snapshot.fromBytes(VERSION_1);
  writeFileSync(`${directory}/old`, '', { mode: 0o600 });
  for (const name of ['old', 'new']) {
    symlinkSync(name, `${directory}/to-${name}`);
    await snapshot.save(`${directory}/to-${name}`);
    expect((await Snapshot.load(`${directory}/${name}`)).kernels).toEqual(['mixer']);
  }
  expect(statSync(`${directory}/old`).mode & 0o777).toBe(0o600);
  rmSync(directory, { recursive: true });
});

test("a browser's checksum is zlib's", () => {
  expect(portableCrc32(VERSION_1.subarray(99), portableCrc32(VERSION_1.subarray(0, 99), 0))).toBe(crc32(VERSION_1));
});
