/** Core with a backend that runs kernels. Its failure paths are tested against a mock, beside its code. */
import {
  BoundsError,
  f16,
  f32,
  f64,
  i32,
  i64,
  inout,
  input,
  KernelError,
  kernel,
  LaunchError,
  openDevice,
  optional,
  output,
  struct,
  u8,
  u16,
  u32,
  vec3,
} from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { afterAll, describe, expect, test } from 'vitest';

const lines: string[] = [];
const device = await openDevice(cpu, { onLog: (line) => lines.push(line) });
afterAll(() => device.close());

const shift = kernel({
  name: 'shift',
  params: { out: output(i32), source: input(i32), by: i32 },
  body({ out, source, by }, gpu) {
    const i = gpu.globalId.x;
    out[i] = source[i + by];
  },
});

describe('fill', () => {
  const wide = struct({ a: f64, b: u8, c: i64 });
  test.each([
    [u8, 7],
    [u16, 0x0102],
    [f16, 1.5],
    [f32, -0],
    [i64, -2n],
    [vec3(u8), { x: 1, y: 2, z: 3 }],
    [vec3(f32), { x: 1, y: 2, z: 3 }],
    [wide, { a: 0.1, b: 2, c: 3n }],
  ])('sets a view and nothing around it (%#)', async (type, value) => {
    const element = [...(await device.upload(type, [value]).readBytes())];
    for (const [start, end] of [
      [0, 1],
      [1, 3],
      [0, 64],
      [3, 20],
      [5, 1499],
    ]) {
      const buffer = device.alloc(type, 1500);
      buffer.view(start, end).fill(value);
      const expected = Array.from({ length: 1500 }, (_, i) =>
        element.map((byte) => (i >= start && i < end ? byte : 0)),
      );
      expect(Buffer.compare(await buffer.readBytes(), Uint8Array.from(expected.flat()))).toBe(0);
    }
  });
});

test('every kind of argument arrives intact, and an optional buffer may be left out', async () => {
  const echo = kernel({
    name: 'echo',
    params: { out: output(f64), extra: optional(input(f32)), byte: u8, big: i64, half: f16, v: vec3(f64) },
    body({ out, extra, byte, big, half, v }, gpu) {
      out[0] = byte;
      out[1] = gpu.f64(big);
      out[2] = half;
      out[3] = v.z;
      out[4] = extra ? extra[0] : -1;
    },
  });
  const args = { out: device.alloc(f64, 5), byte: 255, big: -(2n ** 40n), half: 2049, v: { x: 0, y: 0, z: 0.1 } };
  device.launch(echo, args, { threads: 1 });
  expect([...(await args.out.read())]).toEqual([255, -(2 ** 40), 2048, 0.1, -1]);
  device.launch(echo, { ...args, extra: device.upload(f32, [9]) }, { threads: 1 });
  expect([...(await args.out.read(4))]).toEqual([9]);
});

test.each([
  [{ threads: 1000 }, 1000],
  [{ threads: [33, 9, 3] }, 33 * 9 * 3],
  [{ groups: 70001, groupSize: 2 }, 140002],
  [{ threads: [3, 70001, 2], groupSize: [2, 1, 1] }, 3 * 70001 * 2],
])('%j runs each thread once, on a device with small grid caps', async (config, count) => {
  const [info] = await cpu.devices();
  const limits = { ...info.limits, maxGroupCount: [65535, 65535, 1] };
  await using capped = await openDevice({ ...cpu, devices: async () => [{ ...info, limits }] });
  const mark = kernel({
    name: 'mark',
    params: { marks: inout(u32), width: i32, height: i32 },
    body({ marks, width, height }, { globalId }) {
      marks[(globalId.z * height + globalId.y) * width + globalId.x] += 1;
    },
  });
  const [width, height = 1] = [config.threads ?? count].flat();
  const marks = capped.alloc(u32, count);
  capped.launch(mark, { marks, width, height }, config);
  expect((await marks.read()).every((value) => value === 1)).toBe(true);
});

test('a kernel sees its launch box, and { items } sizes the grid from it', async () => {
  const report = kernel({
    name: 'report',
    params: { out: output(i32) },
    launchBox: { default: { nt: 64, own: 5 }, cpu: { nt: 8, vt: 3 } },
    body({ out }, gpu, { vt0, own }) {
      if (gpu.globalId.x === 0) gpu.store4(out, 0, [gpu.groupSize.x, gpu.groupCount.x, vt0, own]);
    },
  });
  const out = device.alloc(i32, 5);
  device.launch(report, { out: out.view(1) }, { items: 49 });
  expect([...(await out.read())]).toEqual([0, 8, 3, 3, 5]);
});

test('an index out of range rejects the output and what is derived from it, until overwritten', async () => {
  const source = device.upload(i32, [1, 2, 3]);
  const [out, derived] = [device.alloc(i32, 3), device.alloc(i32, 3)];
  device.launch(shift, { out, source, by: 1 }, { threads: 3 });
  device.launch(shift, { out: derived, source: out, by: 0 }, { threads: 3 });
  const early = out.read().catch((error) => error);
  device.launch(shift, { out, source, by: 0 }, { threads: 3 });

  expect([...(await out.read())]).toEqual([1, 2, 3]);
  const error = await early;
  expect(error).toBeInstanceOf(BoundsError);
  for (const part of ['"shift"', /source.*3|3.*source/, 'out[i] = source[i + by]']) expect(error.message).toMatch(part);
  await expect(derived.read()).rejects.toBe(error);
  await expect(device.synchronize()).rejects.toBe(error);
});

test('each launch keeps its own failure, however many are in flight', async () => {
  const picky = kernel({
    name: 'picky',
    params: { out: output(i32), n: i32 },
    body({ n }, gpu) {
      gpu.assert(n % 2500 !== 1, n, n + 1, n + 2, n + 3, n + 4);
    },
  });
  const out = device.alloc(i32, 10000);
  const [source, other] = [device.alloc(i32, 1), device.alloc(i32, 1)];
  for (let n = 0; n < out.length; n++) {
    device.launch(picky, { out: out.view(n, n + 1), n }, { threads: 1 });
    device.launch(shift, { out: other, source, by: 0 }, { threads: 1 });
  }
  for (let n = 1; n < out.length; n += 2500) {
    await expect(out.read(n, n + 1)).rejects.toThrow([0, 1, 2, 3, 4].map((i) => n + i).join(' '));
    await out.read(n + 1, Math.min(n + 2500, out.length));
  }
  await expect(device.synchronize()).rejects.toThrow(LaunchError);
});

test('log lines arrive once, in order, at the next wait', async () => {
  const speak = kernel({ name: 'speak', params: { n: i32 }, body: ({ n }, gpu) => gpu.log('n is', n) });
  for (const n of [1, 2]) device.launch(speak, { n }, { threads: 1 });
  expect(lines).toEqual([]);
  await device.synchronize();
  device.launch(speak, { n: 3 }, { threads: 1 });
  await device.synchronize();
  expect(lines).toEqual(['n is 1', 'n is 2', 'n is 3']);
});

test('a kernel that is refused throws at its first launch, and its outputs reject', async () => {
  const refused = kernel({
    name: 'refused',
    params: { out: output(i32) },
    body({ out }, gpu) {
      out[0] = gpu.globalId.x / out.length;
    },
  });
  const out = device.alloc(i32, 1);
  expect(() => device.launch(refused, { out }, { threads: 1 })).toThrow(KernelError);
  await expect(out.read()).rejects.toThrow('"refused"');
});

test('a kernel that is refused leaves the data that it was to change in place', async () => {
  const refused = kernel({
    name: 'refused',
    params: { state: inout(i32), out: output(i32), source: input(i32) },
    body({ state, out, source }) {
      state[0] = out[0] = source[0] / 2;
    },
  });
  const [state, both] = [device.upload(i32, [5]), device.upload(i32, [7])];
  expect(() => device.launch(refused, { state, out: both, source: both }, { threads: 1 })).toThrow(KernelError);
  expect([...(await state.read()), ...(await both.read())]).toEqual([5, 7]);
});
