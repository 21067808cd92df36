import { DriverError, f16, f32, inout, kernel, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu, webgpuOn } from '@lockstep-gpu/webgpu';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { firstDevice } from '../packages/native/test/contract.ts';

const [STORAGE, COPY_SRC, COPY_DST] = [0x80, 0x4, 0x8];

const add = kernel({
  name: 'add',
  params: { data: inout(f32), amount: f32 },
  body({ data, amount }, gpu) {
    data[gpu.globalId.x] += amount;
  },
});

async function open(backend) {
  const device = await openDevice(backend);
  onTestFinished(() => device.close());
  return device;
}

const skipped = {};
for (const backend of [cuda, opencl, webgpu]) {
  const { skipped: reason } = await firstDevice(backend);
  skipped[backend.name] = reason;

  test.skipIf(reason)(`a buffer goes from cpu to ${backend.name} and back${reason}`, async () => {
    const [host, device] = [await open(cpu), await open(backend)];
    const there = await device.alloc(f16, 3).transferFrom(host.upload(f16, [0.5, 1.5, 2.5]));
    const back = await host.alloc(f16, 2).transferFrom(there.view(1));
    expect(await back.read()).toEqual(Float32Array.of(1.5, 2.5));
  });
}

describe.skipIf(skipped.webgpu)(`webgpu${skipped.webgpu}`, () => {
  test("a borrowed device and a wrapped buffer outlive Lockstep's use of them", async () => {
    const owner = await open(webgpu);
    const gpu = owner.handle;
    const foreign = gpu.createBuffer({ size: 16, usage: STORAGE | COPY_SRC | COPY_DST });
    gpu.queue.writeBuffer(foreign, 0, Float32Array.of(1, 2, 3, 4));

    const device = await open(webgpuOn(gpu));
    const [data, again] = [device.wrap(f32, foreign, 4), device.wrap(f32, foreign, 2)];
    expect(again.overlaps(data)).toBe(true);
    again.dispose();
    device.launch(add, { data, amount: 10 }, { threads: 4 });
    expect(await data.view(1).expose()).toEqual({ handle: foreign, byteOffset: 4, byteLength: 12 });
    expect(() => device.wrap(f32, foreign, 5)).toThrow('has 16 bytes');
    expect(() => device.wrap(f32, gpu.createBuffer({ size: 16, usage: STORAGE }), 1)).toThrow('COPY_SRC');
    await device.close();
    expect(await owner.wrap(f32, foreign, 4).read()).toEqual(Float32Array.of(11, 12, 13, 14));
  });

  test('a replay is one submit', async () => {
    const device = await open(webgpu);
    const data = device.alloc(f32, 1);
    const recording = device.record(() => {
      for (let i = 0; i < 600; i++) device.launch(add, { data, amount: 1 }, { threads: 1 });
    });
    recording.replay();
    await device.synchronize();
    const submit = vi.spyOn(device.handle.queue, 'submit');
    recording.replay();
    await device.synchronize();
    expect(submit).toHaveBeenCalledOnce();
    expect(await data.read()).toEqual(Float32Array.of(1200));
  });
});

describe.skipIf(skipped.cuda)(`cuda${skipped.cuda}`, () => {
  test('a pointer from one open device works on another, and one to nowhere fails alone', async () => {
    const [owner, device] = [await open(cuda), await open(cuda)];
    const original = owner.upload(f32, [1, 2]);
    const { handle } = await original.expose();
    device.launch(add, { data: device.wrap(f32, 4096n, 2), amount: 1 }, { threads: 2 });
    await expect(device.synchronize()).rejects.toMatchObject({ cause: expect.any(DriverError) });
    device.launch(add, { data: device.wrap(f32, handle, 2), amount: 1 }, { threads: 2 });
    await device.close();
    expect(await original.read()).toEqual(Float32Array.of(2, 3));
  });
});
