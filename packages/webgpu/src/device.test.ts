import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { DeviceLostError, DriverError, OutOfMemoryError } from '@lockstep-gpu/core';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadGpu } from '#gpu';
import { FROM_SOURCE } from '../../../test/environment.ts';
import { info } from '../test/adapter.ts';
import { SMALL_WRITE_BYTES } from './batcher.ts';
import { WebGpuDevice } from './device.ts';

async function open() {
  const raw = await (await (await loadGpu()).requestAdapter()).requestDevice();
  const device = new WebGpuDevice(raw, info.vendor);
  onTestFinished(() => device.close());
  return { raw, device };
}

const range = (allocation, byteOffset, byteLength) => ({ allocation, byteOffset, byteLength });
const pattern = (length, seed) => new Uint8Array(length).map((_, i) => i * 31 + (i >> 12) + seed);

describe.skipIf(!info)('a WebGPU device (needs an adapter)', () => {
  test('orders writes, clears, copies and reads at any byte offset', async () => {
    const { device } = await open();
    const SIZE = 48;
    const place = fc.tuple(fc.nat(1), fc.nat(SIZE - 1));
    const command = fc.tuple(fc.constantFrom('write', 'clear', 'copy', 'read'), place, place, fc.nat(SIZE));
    const matchesModel = fc.asyncProperty(fc.array(command, { maxLength: 200, size: 'max' }), async (commands) => {
      const allocations = [device.allocate(SIZE), device.allocate(SIZE)];
      const model = allocations.map(() => new Uint8Array(SIZE));
      const [got, wanted] = [[], []];
      for (const allocation of allocations) device.clear(range(allocation, 0, SIZE), 0);
      for (const [ticket, [kind, [to, at], [from, start], spread]] of commands.entries()) {
        const length = 1 + (spread % (SIZE - Math.max(at, start)));
        const target = range(allocations[to], at, length);
        if (kind === 'write') {
          const bytes = pattern(length + 1, ticket).subarray(1);
          model[to].set(bytes, at);
          device.write(target, bytes, ticket);
          bytes.fill(0);
        } else if (kind === 'clear') {
          model[to].fill(0, at, at + length);
          device.clear(target, ticket);
        } else if (kind === 'read') {
          wanted.push(model[to].slice(at, at + length));
          got.push(new Uint8Array(length));
          device.read(target, got.at(-1), ticket);
        } else if (to !== from || Math.abs(at - start) >= length) {
          model[to].set(model[from].subarray(start, start + length), at);
          device.copy(target, range(allocations[from], start, length), ticket);
        }
      }
      for (const allocation of allocations) device.free(allocation);
      expect(await device.finish()).toEqual([]);
      expect(got).toEqual(wanted);
    });
    await fc.assert(matchesModel, { seed: 1, numRuns: 25 });
  });

  test('a batch that is nearly full of writes has room for the odd ends of the last', async () => {
    const { device } = await open();
    const length = SMALL_WRITE_BYTES;
    const allocation = device.allocate(length + 16);
    const got = new Uint8Array(length);
    device.clear(range(allocation, 0, 4), 0);
    for (let i = 0; i < 15; i++) device.write(range(allocation, 0, length), got, 1);
    device.write(range(allocation, 1, length), pattern(length, 1), 2);
    device.read(range(allocation, 1, length), got, 3);
    expect(await device.finish()).toEqual([]);
    expect(Buffer.compare(got, pattern(length, 1))).toBe(0);
  });

  test('moves more than one chunk, from shared memory, at an odd offset', async () => {
    const { device } = await open();
    const length = 2 ** 25 + 6;
    const bytes = new Uint8Array(new SharedArrayBuffer(length));
    bytes.set(pattern(length, 1));
    const target = range(device.allocate(2 ** 25 + 16), 3, length);
    const got = new Uint8Array(length);
    device.write(target, bytes, 1);
    device.read(target, got, 2);
    expect(await device.finish()).toEqual([]);
    expect(Buffer.compare(got, bytes)).toBe(0);
  });

  test.each([
    ['another buffer', 32],
    ['another buffer', 4],
    ['the same buffer', 32],
  ])('copies a large range into %s, from byte %i', async (where, from) => {
    const { device } = await open();
    const length = 2 ** 20 + 16;
    const size = 2 * length + 80;
    const source = device.allocate(size);
    const target = where === 'the same buffer' ? source : device.allocate(size);
    const [expected, got] = [pattern(size, 1), new Uint8Array(size)];
    for (const allocation of [source, target]) device.write(range(allocation, 0, size), expected, 1);
    device.copy(range(target, length + 64, length), range(source, from, length), 2);
    device.read(range(target, 0, size), got, 3);
    expect(await device.finish()).toEqual([]);
    expect(Buffer.compare(got, expected.copyWithin(length + 64, from, from + length))).toBe(0);
  });

  test('fails the commands on an allocation that found no memory, and no others', async () => {
    const { raw, device } = await open();
    const good = range(device.allocate(16), 0, 16);

    // The size makes the buffer invalid; the scopes then tell of it as a full device would.
    const scopes = [];
    const { pushErrorScope, popErrorScope } = raw;
    raw.pushErrorScope = (filter) => scopes.push(filter) && pushErrorScope.call(raw, filter);
    raw.popErrorScope = async () => {
      const filter = scopes.pop();
      const error = await popErrorScope.call(raw);
      return filter === 'out-of-memory' ? { message: 'full' } : error;
    };
    const bad = range(device.allocate(raw.limits.maxBufferSize + 16), 0, 16);
    Object.assign(raw, { pushErrorScope, popErrorScope });

    const got = new Uint8Array(16);
    device.write(good, pattern(16, 1), 1);
    device.copy(bad, good, 2);
    device.read(good, got, 3);
    device.read(bad, new Uint8Array(16), 4);
    const failed = (ticket) => ({ ticket, error: expect.any(OutOfMemoryError) });
    expect((await device.finish()).toSorted((a, b) => a.ticket - b.ticket)).toEqual([failed(2), failed(4)]);
    expect(got).toEqual(pattern(16, 1));
    device.clear(bad, 5);
    expect(await device.finish()).toEqual([failed(5)]);
  });

  test('fails a launch of a kernel that the driver refuses, and carries on', async () => {
    const { device } = await open();
    const oversized = {
      name: 'wide',
      groupSize: [4096, 1, 1],
      argumentWords: 8,
      memories: [],
      functions: [],
      body: [],
    };
    const target = range(device.allocate(16), 0, 16);
    const got = new Uint8Array(16);
    device.write(target, pattern(16, 1), 1);
    device.launch(device.compile({ ...oversized, nextId: 0 }), [], new Uint32Array(8), [1, 1, 1], 2);
    device.read(target, got, 3);
    const failures = await device.finish();
    expect(failures).toEqual([{ ticket: 2, error: expect.any(DriverError) }]);
    expect(failures[0].error.message).toMatch(/kernel "wide".*4096/s);
    expect(got).toEqual(pattern(16, 1));
  });

  test('rejects every wait once the device is lost', async () => {
    const { raw, device } = await open();
    device.read(range(device.allocate(16), 0, 16), new Uint8Array(16), 1);
    raw.destroy();
    await expect(device.finish()).rejects.toThrow(DeviceLostError);
    await expect(device.finish()).rejects.toThrow(DeviceLostError);
    expect(() => device.allocate(16)).toThrow(DeviceLostError);
  });

  test('lets a process exit without closing it', async () => {
    const script = `
      const { webgpu } = await import(${JSON.stringify(new URL('./index.ts', import.meta.url))});
      const device = await webgpu.open((await webgpu.devices())[0]);
      const range = { allocation: device.allocate(16), byteOffset: 0, byteLength: 16 };
      device.clear(range, 1);
      await device.finish();
      device.clear(range, 2);
      console.log('done');`;
    const flags = [...FROM_SOURCE, '--input-type=module', '--eval', script];
    expect((await promisify(execFile)(process.execPath, flags, { timeout: 60_000 })).stdout).toBe('done\n');
  });
});
