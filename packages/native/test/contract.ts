/** The `BackendDevice` contract, as tests that each native backend runs on its first device. */
import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Backend, type BackendDevice, DeviceLostError, DriverError, OutOfMemoryError } from '@lockstep-gpu/core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FROM_SOURCE, isRequired } from '../../../test/environment.ts';
import { addKernel, at, buffer, buildKernel, bytesOf, reverseKernel, slowKernel, whole, wordsWith } from './kernels.ts';

/** The backend's first device, or the reason to skip, which is an error if LOCKSTEP_REQUIRE names the backend. */
export async function firstDevice(backend: Backend) {
  try {
    return { info: (await backend.devices())[0], skipped: '' };
  } catch (error) {
    if (isRequired(backend.name)) throw error;
    return { skipped: ` (skipped: ${error.message.split('\n')[0]})` };
  }
}

export function runScenario(backend: Backend, scenario: string, env = {}) {
  const script = fileURLToPath(new URL('scenarios.ts', import.meta.url));
  const args = [...FROM_SOURCE, script, backend.name, scenario];
  const options = { timeout: 100_000, killSignal: 'SIGKILL', env: { ...process.env, ...env } };
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code) : 0, stdout: stdout.trim(), stderr }),
    );
  });
}

function pattern(length: number, seed: number) {
  const bytes = new Uint8Array(length);
  for (let i = 0; i < length; i++) bytes[i] = Math.imul(i + seed, 0x9e3779b1) >>> 24;
  return bytes;
}

export async function describeContract(backend: Backend) {
  const { info, skipped } = await firstDevice(backend);

  describe.skipIf(skipped)(`${backend.name} device${skipped}`, () => {
    let device: BackendDevice;
    let add: unknown;
    let slow: unknown;
    beforeAll(async () => {
      device = await backend.open(info);
      add = device.compile(addKernel);
      slow = device.compile(slowKernel);
    });
    afterAll(() => device.close());

    const upload = (bytes: Uint8Array) => {
      const range = whole(device.allocate(Math.ceil(bytes.length / 16) * 16), bytes.length);
      device.write(range, bytes, 0);
      return range;
    };
    const download = async (range, Type = Uint8Array) => {
      const into = new Uint8Array(range.byteLength);
      device.read(range, into, 0);
      expect(await device.finish()).toEqual([]);
      return new Type(into.buffer);
    };
    /** Some hundreds of milliseconds. */
    const keepBusy = () => {
      const steps = info.type === 'cpu' ? 4e8 : 5e7;
      device.launch(slow, [upload(new Uint8Array(16))], wordsWith(steps), [1, 1, 1], 0);
    };

    test.each([1, 5, 4099, 2 ** 20 + 3, 70 * 2 ** 20 + 1])('moves %i bytes up and down', async (length) => {
      const bytes = pattern(length + 3, length).subarray(3);
      const range = upload(bytes);
      expect(Buffer.compare(await download(range), bytes)).toBe(0);
      device.free(range.allocation);
    });

    test('writes, clears and copies at any byte', async () => {
      const expected = pattern(256, 1);
      const { allocation } = upload(expected);
      device.write(whole(allocation, 3, 201), Uint8Array.of(1, 2, 3), 0);
      expected.set([1, 2, 3], 201);
      for (const [start, end] of [
        [3, 70],
        [81, 83],
        [96, 112],
      ]) {
        device.clear(whole(allocation, end - start, start), 0);
        expected.fill(0, start, end);
      }
      device.copy(whole(allocation, 37, 9), whole(allocation, 37, 190), 0);
      expected.copyWithin(9, 190, 227);
      expect(await download(whole(allocation))).toEqual(expected);
    });

    test('gives each launch its own buffers, offsets and words', async () => {
      const [a, b] = [upload(new Uint8Array(512)), upload(new Uint8Array(512))];
      const words = wordsWith(0);
      for (let i = 0; i < 10_000; i++) {
        words[words.length - 1] = i >> 3;
        device.launch(add, [whole((i & 4 ? b : a).allocation, 256, i & 2 ? 256 : 0)], words, [1, 1, 1], i);
      }
      const expected = new Uint32Array(128).fill(1249 * 1250);
      expect([await download(a, Uint32Array), await download(b, Uint32Array)]).toEqual([expected, expected]);
    });

    test('keeps buffers apart when they take the place of freed ones', async () => {
      for (let i = 0; i < 50; i++) {
        const range = upload(bytesOf(new Uint32Array(64).fill(i)));
        device.launch(add, [range], wordsWith(1), [1, 1, 1], 0);
        const result = download(range, Uint32Array);
        device.free(range.allocation);
        expect(await result).toEqual(new Uint32Array(64).fill(i + 1));
      }
    });

    test('runs the largest group with all the shared memory that it claims', async () => {
      const words = Math.min(info.limits.maxSharedBytes, 1 << 20) / 4;
      const values = Uint32Array.from({ length: words }, (_, i) => i);
      const range = upload(bytesOf(values));
      const program = device.compile(reverseKernel(words, info.limits.maxGroupThreads));
      device.launch(program, [range], wordsWith(0), [1, 1, 1], 0);
      expect(Buffer.compare(await download(range), bytesOf(values.reverse()))).toBe(0);
    });

    test('takes its bytes at once, from shared memory too, and survives a detached target', async () => {
      keepBusy();
      const expected = pattern(60 << 20, 2);
      const source = new Uint8Array(new SharedArrayBuffer(expected.length));
      source.set(expected);
      const range = upload(source);
      source.fill(0);
      const doomed = new Uint8Array(expected.length);
      device.read(range, doomed, 0);
      const moved = structuredClone(doomed, { transfer: [doomed.buffer] });
      expect(Buffer.compare(await download(range), expected)).toBe(0);
      expect(moved.indexOf(expected[0])).toBe(-1);
      device.free(range.allocation);
    });

    test('holds neither the event loop nor the thread pool behind a running kernel', async () => {
      const range = upload(new Uint8Array(2 << 20));
      await device.finish();
      keepBusy();
      let finished = 0;
      const waits = Array.from({ length: 8 }, () => device.finish().then(() => finished++));
      device.free(device.allocate(64 << 20));
      device.write(range, new Uint8Array(2 << 20), 0);
      device.read(range, new Uint8Array(2 << 20), 0);
      const program = device.compile(addKernel);
      for (let i = 0; i < 5000; i++) device.launch(program, [range], wordsWith(1), [1, 1, 1], 0);
      await Promise.all([setTimeout(1), stat('.')]);
      expect(finished).toBe(0);
      expect(await Promise.all(waits)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
      expect((await download(range, Uint32Array))[0]).toBe(5000);
    });

    test('runs out of memory, and carries on at once after a free', async () => {
      const size = Math.min(info.limits.maxBufferBytes, Math.floor(info.memoryBytes / 128) * 16);
      for (let round = 0; round < 2; round++) {
        const held = [];
        expect(() => {
          while (held.length < 1000) held.push(device.allocate(size));
        }).toThrow(OutOfMemoryError);
        expect(held.length).toBeGreaterThan(0);
        device.clear(whole(held[0], 16), 0);
        for (const allocation of held) device.free(allocation);
      }
      expect(await device.finish()).toEqual([]);
    });

    test("reports a refused program on each of its launches, with the compiler's log", async () => {
      const range = upload(new Uint8Array(256));
      const invalid = (b, thread) => b.store(at(0, thread), 'f32', [b.op('not', b.convert(thread, 'f32'))]);
      const refused = device.compile(buildKernel([buffer(0)], invalid, { name: 'refused' }));
      const before = device.finish();
      device.launch(refused, [range], wordsWith(0), [1, 1, 1], 11);
      device.launch(add, [range], wordsWith(5), [1, 1, 1], 12);
      device.launch(refused, [range], wordsWith(0), [1, 1, 1], 13);
      const failures = await device.finish();
      expect(await before).toEqual([]);
      expect(failures.map(({ ticket }) => ticket)).toEqual([11, 13]);
      expect(failures[0].error).toBeInstanceOf(DriverError);
      expect(failures[0].error.message).toMatch(/^in kernel "refused": .*\n.*error/s);
      expect((await download(range, Uint32Array))[0]).toBe(5);
    });

    test('closes after the work in flight, and then refuses more', async () => {
      const other = await backend.open(info);
      const bytes = pattern(4 << 20, 3);
      const range = whole(other.allocate(bytes.length));
      const into = new Uint8Array(bytes.length);
      other.write(range, bytes, 0);
      other.read(range, into, 1);
      await Promise.all([other.close(), other.close()]);
      expect(Buffer.compare(into, bytes)).toBe(0);
      expect(() => other.allocate(16)).toThrow(DeviceLostError);
      await expect(other.finish()).rejects.toThrow(DeviceLostError);
    });
  });

  describe.skipIf(skipped)(`${backend.name} in a process of its own${skipped}`, () => {
    test.each([
      ['idle', 0, 'done'],
      ['workNeverAwaited', 0, 'done'],
      ['exitWhileWaiting', 7, ''],
      ['exitWhileCompiling', 7, ''],
      ['terminateWorker', 0, 'done'],
      ['workersInTurn', 0, 'done'],
    ])('ends by itself: %s', async (scenario, status, stdout) => {
      expect(await runScenario(backend, scenario)).toMatchObject({ status, stdout });
    });

    test.skipIf(process.platform === 'win32')("keeps the process's signal handlers", async () => {
      const stdout = 'RuntimeError\nSIGTERM\ndone';
      expect(await runScenario(backend, 'signals')).toMatchObject({ status: 0, stdout });
    });
  });
}
