/** Things that go wrong around a device. Run as `scenarios.ts <backend> <scenario>…`; prints each name that passes. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { DeviceLostError, i32, inout, kernel, LockstepError, OutOfMemoryError, openDevice } from '@lockstep-gpu/core';

const [name, ...names] = isMainThread ? process.argv.slice(2) : workerData;
const backend = (await import(`@lockstep-gpu/${name}`))[name];

const count = kernel({
  name: 'count',
  params: { data: inout(i32), rounds: i32 },
  body({ data, rounds }, gpu) {
    let state = 1;
    for (let i = 0; i < rounds; i++) state = state * 1664525 + 1013904223;
    data[gpu.globalId.x] += state === 0 ? 2 : 1;
  },
});

const stray = kernel({
  name: 'stray',
  params: { data: inout(i32), at: i32 },
  checked: false,
  body({ data, at }) {
    data[at] = 1;
  },
});

const LARGE = 5 << 20;

/** A device with a few milliseconds of work in flight on each of two streams. */
async function openBusy(launches = 4) {
  const device = await openDevice(backend);
  const streams = [device.defaultStream, device.createStream()];
  const buffers = streams.map((stream) => {
    const data = device.alloc(i32, LARGE);
    for (let i = 0; i < launches; i++) device.launch(count, { data, rounds: 50_000 }, { threads: 4, stream });
    return data;
  });
  return { device, streams, buffers, data: buffers[0] };
}

const detach = (array) => structuredClone(array.buffer, { transfer: [array.buffer] });

function startWorker(scenario: string) {
  const source = `import('tsx/esm/api').then((tsx) => (tsx.register(), import(${JSON.stringify(import.meta.url)})))`;
  return new Worker(source, { eval: true, workerData: [name, scenario] });
}

const scenarios = {
  async outOfMemory() {
    const device = await openDevice(backend);
    const kept = device.upload(i32, [5]);
    const length = Math.floor(Math.min(device.info.limits.maxBufferBytes, 2 ** 32) / 4);
    const held = [];
    await assert.rejects(async () => {
      while (held.length < 1000) {
        held.push(device.alloc(i32, length, { overwritten: true }));
        device.launch(count, { data: held.at(-1), rounds: 0 }, { threads: 1 });
        await device.synchronize();
      }
    }, OutOfMemoryError);
    for (const buffer of held) buffer.dispose();
    // Of another size, so that only the driver can supply it.
    const after = device.alloc(i32, length >> 4);
    assert.deepEqual([...(await after.read(0, 2)), ...(await kept.read())], [0, 0, 5]);
    await device.close();
  },

  async lostDevice() {
    const { device, streams, buffers, data } = await openBusy();
    if (name === 'cuda') device.launch(stray, { data, at: 2 ** 31 - 1 }, { threads: 1 });
    streams[1].wait(streams[0].mark());
    const pending = [
      ...buffers.map((buffer, i) => streams[i].run(() => buffer.read())),
      data.writeFrom(device.allocPinned(i32, 4)),
      streams[1].mark().done,
      device.synchronize(),
    ];
    if (name === 'webgpu') device.handle.destroy();
    for (const { reason } of await Promise.allSettled(pending)) assert.ok(reason instanceof DeviceLostError, reason);
    assert.throws(() => device.alloc(i32, 1), DeviceLostError);
    data.dispose();
    streams[1].dispose();
    await device.close();
  },

  async disposeInFlight() {
    const { device, streams, buffers, data } = await openBusy();
    const recording = device.record(() => {
      for (let i = 0; i < 5; i++) device.launch(count, { data, rounds: 1 }, { threads: 4 });
    });
    recording.replay({}, { stream: streams[1] });
    const reads = buffers.map((buffer) => buffer.read(3, 5));
    for (const each of [...buffers, streams[1], recording]) each.dispose();
    device.trim();
    const fresh = device.alloc(i32, LARGE);
    const results = await Promise.all([...reads, fresh.read(3, 5)]);
    assert.deepEqual(results.map(String), ['9,0', '4,0', '0,0']);
    await device.close();
  },

  async closeInFlight() {
    const { device, streams, buffers } = await openBusy();
    const pinned = device.allocPinned(i32, LARGE);
    const reads = [buffers[0].read(), streams[1].run(() => buffers[1].readInto(pinned))];
    await Promise.all([device.close(), device.close()]);
    for (const values of await Promise.all(reads)) assert.equal(String(values.subarray(3, 5)), '4,0');
    await assert.rejects(buffers[0].read(), DeviceLostError);
  },

  async hostArrays() {
    const { device, data } = await openBusy();
    const ends = async () => String([...(await data.read(0, 1)), ...(await data.read(LARGE - 1))]);
    const changed = new Int32Array(LARGE).fill(1);
    data.write(changed);
    changed.fill(2);
    assert.equal(await ends(), '1,1');
    data.write(changed);
    detach(changed);
    assert.equal(await ends(), '2,2');

    const shared = new Int32Array(new SharedArrayBuffer(LARGE * 4)).fill(3);
    data.write(shared);
    await data.readInto(shared.fill(0));
    assert.equal(String([shared[0], shared.at(-1)]), '3,3');

    const resizable = new ArrayBuffer(LARGE * 4, { maxByteLength: LARGE * 4 });
    for (const [target, spoil] of [
      [new Int32Array(LARGE), detach],
      [new Int32Array(resizable), () => resizable.resize(16)],
    ]) {
      const reading = data.readInto(target);
      spoil(target);
      globalThis.gc();
      await assert.rejects(reading, LockstepError);
    }
    // A pinned array may refuse to be detached; either way its memory outlasts the transfer.
    const pinned = device.allocPinned(i32, LARGE).fill(4);
    const writing = data.writeFrom(pinned);
    await (async () => detach(pinned))().catch(() => {});
    globalThis.gc();
    await writing;
    assert.equal(await ends(), '4,4');
    await device.synchronize();
    await device.close();
  },

  async forgottenBuffers() {
    const device = await openDevice(backend);
    const view = device.upload(i32, [1, 2]).view(1);
    for (let i = 0; i < 20; i++) device.alloc(i32, 1000).fill(0);
    (() => device.record(() => device.alloc(i32, 1000).fill(0)))();
    for (let turn = 0; turn < 100 && device.memory.usedBytes > 256; turn++) {
      globalThis.gc();
      await setTimeout(1);
    }
    assert.equal(device.memory.usedBytes, 256);
    assert.equal(device.memory.reclaimedBuffers, 21);
    assert.equal(String(await view.read()), '2');
    await device.close();
  },

  async compute() {
    const { device, buffers } = await openBusy();
    for (const buffer of buffers) assert.equal(String(await buffer.read(3, 5)), '4,0');
    await device.close();
    parentPort?.postMessage('computed');
  },

  async workers() {
    const ends = [startWorker('compute'), startWorker('compute')].map((worker) =>
      Promise.all([once(worker, 'message'), once(worker, 'exit')]),
    );
    await scenarios.compute();
    assert.equal(String(await Promise.all(ends)), 'computed,0,computed,0');
  },

  /** The process must then end by itself, with nothing closed. */
  async leaveOpen() {
    const { device } = await openBusy();
    await device.synchronize();
    await openBusy();
  },

  async exitInFlight() {
    const { data, streams } = await openBusy(5000);
    streams[1].run(() => data.read());
    await setTimeout(10);
    process.exit(7);
  },
};

for (const scenario of names) {
  await scenarios[scenario]();
  if (isMainThread) console.log(scenario);
}
