import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { mockKernel, Outcome, openMock } from '../test/mock-backend.ts';
import { ArgumentError, input, OutOfMemoryError, output, u8, u32 } from './index.ts';

const ONE = { threads: 1 };
const map = mockKernel({ out: output(u32), from: input(u32) }, { canFail: false });

test('memory is reused for sizes that are close, and counted', async () => {
  const { device, driver } = await openMock();
  for (let length = 961; length <= 1024; length++) device.alloc(u8, length).dispose();
  device.alloc(u8, 1025);
  expect(device.memory).toEqual({
    usedBytes: 1152,
    peakUsedBytes: 1152,
    pooledBytes: 1024,
    allocations: 65,
    driverAllocations: 2,
    reclaimedBuffers: 0,
  });
  device.trim();
  expect([driver.live, device.memory.pooledBytes]).toEqual([1, 0]);
});

test('a refused allocation is tried again without the idle memory', async () => {
  const { device, driver } = await openMock();
  device.alloc(u8, 5000).dispose();
  driver.throwNext.allocate = new OutOfMemoryError('full');
  device.alloc(u8, 1);
  expect(driver.live).toBe(1);
});

test('an allocation that fails late is never reused', async () => {
  const { device, driver } = await openMock();
  const doomed = device.alloc(u32, 1);
  driver.failNext.clear = new OutOfMemoryError('full');
  await expect(doomed.read()).rejects.toThrow(OutOfMemoryError);
  doomed.dispose();
  expect(driver.live).toBe(0);
});

test('temporaries as large as the buffers in use are kept for the next call', async () => {
  const { device } = await openMock();
  const megabytes = () => Array.from({ length: 300 }, () => device.alloc(u8, 2 ** 20));
  const operands = megabytes();
  for (let call = 0; call < 3; call++) for (const temporary of megabytes()) temporary.dispose();
  expect(device.memory.driverAllocations).toBe(2 * operands.length);
});

test('with nothing in use, the pool keeps at most a quarter of the device', async () => {
  const { device } = await openMock();
  const buffers = Array.from({ length: 300 }, () => device.alloc(u8, 2 ** 20));
  for (const buffer of buffers) buffer.dispose();
  expect(device.memory.pooledBytes).toBeLessThanOrEqual(2 ** 28);
});

test('only a first use that overwrites a buffer spares its zeroing', async () => {
  const { device, driver } = await openMock();
  const from = device.upload(u32, [1]);
  const clearsIn = (options, use) => {
    driver.clears = 0;
    use(device.alloc(u32, 8, options));
    return driver.clears;
  };
  const launch = (out, source = from) => device.launch(map, { outcome: 0, out, from: source }, ONE);
  const overwritten = { overwritten: true };
  expect([
    clearsIn({}, () => {}),
    clearsIn({}, (out) => out.write(new Uint32Array(8))),
    clearsIn({}, (out) => out.fill(1)),
    clearsIn(overwritten, launch),
  ]).toEqual([0, 0, 0, 0]);
  expect([
    clearsIn({}, launch),
    clearsIn(overwritten, (out) => out.write([1])),
    clearsIn(overwritten, (out) => launch(out.view(1))),
    clearsIn(overwritten, (out) => launch(out, out)),
  ]).toEqual([1, 1, 1, 1]);
});

test('poison does not pass to the next owner of the memory', async () => {
  const { device } = await openMock();
  const [from, old] = [device.alloc(u32, 1), device.alloc(u32, 8)];
  device.launch(map, { outcome: Outcome.failLate, out: old, from }, ONE);
  old.dispose();
  expect(await device.alloc(u32, 9).read()).toEqual(new Uint32Array(9));
});

test('a scope keeps only the buffers in its result, for the scope around it', async () => {
  const { device } = await openMock();
  const dropped = [];
  const { parts } = device.scope(() => {
    dropped.push(device.scope(() => device.alloc(u32, 1)).fill(0));
    return { parts: [device.upload(u32, [1, 2]).view(1)] };
  });
  expect(() => dropped[0].fill(0)).toThrow('disposed');
  expect(await parts[0].read()).toEqual(Uint32Array.of(2));
  expect(await device.scope(() => device.upload(u32, [3]).read())).toEqual(Uint32Array.of(3));
  expect(() => device.scope(() => device.alloc(u32, 1).view(2))).toThrow(ArgumentError);
  expect(device.memory.usedBytes).toBe(256);
});

test("a launch with no memory for its reports poisons its output, and does not show the pool's data", async () => {
  const { device, driver } = await openMock();
  const produce = mockKernel({ out: output(u32) });
  device.upload(u32, [7]).dispose();
  const out = device.alloc(u32, 1, { overwritten: true });
  const launch = () => {
    driver.throwNext.allocate = new OutOfMemoryError('full');
    device.launch(produce, { outcome: 0, out }, ONE);
  };
  expect(launch).toThrow(OutOfMemoryError);
  await expect(out.read()).rejects.toThrow(OutOfMemoryError);
  device.alloc(u32, 1).dispose();
  launch();
  await out.read();
});

test('an exposed buffer is not reclaimed, since its handle may be in use', async () => {
  const { device, driver } = await openMock();
  driver.interop = { handleOf: (allocation) => allocation };
  const { handle } = await device.alloc(u32, 1).expose();
  device.alloc(u32, 1);
  setFlagsFromString('--expose-gc');
  await vi.waitUntil(() => runInNewContext('gc')() ?? device.memory.reclaimedBuffers > 0, 20_000);
  expect([device.memory.reclaimedBuffers, handle.freed]).toEqual([1, false]);
});
