import { ReportLayout } from '@lockstep-gpu/compiler';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mockKernel, Outcome, openMock } from '../test/mock-backend.ts';
import {
  BoundsError,
  DeviceLostError,
  DriverError,
  inout,
  input,
  LaunchError,
  OutOfMemoryError,
  output,
  u32,
} from './index.ts';

const ONE = { threads: 1 };
const produce = mockKernel({ out: output(u32) });
const map = mockKernel({ out: output(u32), from: input(u32) });
const update = mockKernel({ out: inout(u32), from: input(u32) });

test('reads reject exactly where a model of each element says so, whatever the streams', async () => {
  const LENGTH = 12;
  const place = fc.record({ buffer: fc.nat(2), start: fc.nat(LENGTH) });
  const step = fc.record({
    action: fc.constantFrom('map', 'update', 'copy', 'write', 'fill', 'clear', 'read', 'read', 'wait', 'renew'),
    outcome: fc.constantFrom(0, 0, 0, Outcome.report, Outcome.failLate, Outcome.throw),
    stream: fc.nat(2),
    to: place,
    from: place,
    length: fc.nat(LENGTH),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 60, size: 'max' }), async (steps) => {
    const { device, driver } = await openMock();
    const buffers = [0, 1, 2].map(() => device.alloc(u32, LENGTH));
    const streams = [device.defaultStream, device.createStream(), device.createStream({ priority: 'high' })];
    const model = buffers.map(() => new Array(LENGTH).fill(false));
    const [expected, actual] = [[], []];
    const probe = (buffer, start, end) => {
      expected.push(model[buffer].slice(start, end).includes(true) ? 'rejected' : 'fulfilled');
      actual.push(Promise.allSettled([buffers[buffer].read(start, end)]).then(([{ status }]) => status));
    };

    const take = ({ action, outcome, to, from, ...step }) => {
      const length = Math.min(step.length, LENGTH - to.start, LENGTH - from.start);
      const [out, source] = [to, from].map(({ buffer, start }) => buffers[buffer].view(start, start + length));
      const [outBad, sourceBad] = [to, from].map(({ buffer, start }) => model[buffer].slice(start, start + length));
      const become = (bad) => model[to.buffer].splice(to.start, length, ...outBad.map((_, i) => bad[i] ?? bad));
      if (action === 'map' || action === 'update') {
        const launch = () => device.launch(action === 'map' ? map : update, { outcome, out, from: source }, ONE);
        if (outcome === Outcome.throw) expect(launch).toThrow(DriverError);
        else launch();
        become(outcome !== 0 || sourceBad.includes(true) || (action === 'update' && outBad.includes(true)));
      } else if (action === 'copy') {
        out.copyFrom(source);
        become(sourceBad);
      } else if (action === 'write') {
        const fails = outcome === Outcome.failLate && length > 0;
        if (fails) driver.failNext.write = new DriverError('faulted');
        out.write(new Uint32Array(length));
        become(fails);
      } else if (action === 'fill' || action === 'clear') {
        out.fill(action === 'fill' ? 7 : 0);
        become(false);
      } else if (action === 'renew') {
        buffers[to.buffer].dispose();
        buffers[to.buffer] = device.alloc(u32, LENGTH);
        model[to.buffer].fill(false);
      } else if (action === 'read') probe(to.buffer, to.start, to.start + length);
    };
    for (const step of steps) {
      const stream = streams[step.stream];
      if (step.action === 'wait') await stream.synchronize().catch(() => {});
      else stream.run(() => take(step));
    }
    for (const buffer of buffers.keys()) for (let i = 0; i < LENGTH; i++) probe(buffer, i, i + 1);
    expect(await Promise.all(actual)).toEqual(expected);
  });
  await fc.assert(property, { seed: 2, numRuns: 200 });
});

test('derived results reject with the first cause, and synchronize reports it once', async () => {
  const { device } = await openMock();
  const [first, second] = [device.alloc(u32, 1), device.alloc(u32, 1)];
  device.launch(produce, { outcome: Outcome.report, out: first }, ONE);
  device.launch(map, { outcome: Outcome.failLate, out: second, from: first }, ONE);
  await expect(second.read()).rejects.toThrow(new BoundsError('in kernel "mock": told to fail'));
  await expect(device.synchronize()).rejects.toThrow(BoundsError);
  await device.synchronize();
  await expect(first.readBytes()).rejects.toThrow(BoundsError);
});

test('a launch of no threads does not make its output good', async () => {
  const { device } = await openMock();
  const out = device.alloc(u32, 1);
  device.launch(produce, { outcome: Outcome.failLate, out }, ONE);
  device.launch(produce, { outcome: 0, out }, { threads: 0 });
  await expect(out.read()).rejects.toThrow('in kernel "mock": the launch failed: faulted');
});

test('a launch that does not compile throws, poisons its outputs, and can be tried again', async () => {
  const { device, driver } = await openMock();
  const out = device.alloc(u32, 1);
  driver.throwNext.compile = new DriverError('no compiler');
  expect(() => device.launch(produce, { outcome: 0, out }, ONE)).toThrow(DriverError);
  await expect(out.read()).rejects.toThrow(LaunchError);
  await device.synchronize();
  device.launch(produce, { outcome: 0, out }, ONE);
  await out.read();
});

test('a failed download rejects that read alone', async () => {
  const { device, driver } = await openMock();
  const buffer = device.alloc(u32, 1);
  driver.failNext.read = new DriverError('faulted');
  await expect(buffer.read()).rejects.toThrow(DriverError);
  await buffer.read();
  await device.synchronize();
});

test('running out of memory leaks nothing and leaves no stale bytes', async () => {
  const { device, driver } = await openMock();
  const buffer = device.alloc(u32, 4);
  driver.throwNext.write = new OutOfMemoryError('full');
  expect(() => device.upload(u32, [1])).toThrow(OutOfMemoryError);
  device.trim();
  expect(driver.live).toBe(1);
  driver.throwNext.allocate = new OutOfMemoryError('full');
  expect(() => buffer.view(1).copyFrom(buffer.view(0, 3))).toThrow(OutOfMemoryError);
  await expect(buffer.read(3)).rejects.toThrow(OutOfMemoryError);
  await buffer.read(0, 1);
});

test('one failure is found among launches that wrap the report ring with no wait', async () => {
  const { device } = await openMock();
  const outs = Array.from({ length: ReportLayout.slotCount * 2 + 5 }, () => device.alloc(u32, 1));
  const failing = ReportLayout.slotCount + 3;
  for (const [i, out] of outs.entries())
    device.launch(produce, { outcome: i === failing ? Outcome.report : 0, out }, ONE);
  const results = await Promise.allSettled(outs.map((out) => out.read()));
  expect(results.flatMap(({ status }, i) => (status === 'rejected' ? [i] : []))).toEqual([failing]);
});

test('launches that cannot fail download nothing', async () => {
  const { device, driver } = await openMock();
  const out = device.alloc(u32, 3);
  device.launch(produce, { outcome: 0, out }, ONE);
  await device.synchronize();
  driver.downloads = [];
  device.launch(mockKernel({ out: output(u32) }, { canFail: false }), { outcome: 0, out }, ONE);
  await out.read();
  expect(driver.downloads).toEqual([12]);
});

test.each([
  ['closed', ({ device }) => device.close()],
  [
    'unplugged',
    ({ device, driver }) => {
      driver.throwNext.finish = new DeviceLostError('unplugged');
      return expect(device.synchronize()).rejects.toThrow('unplugged');
    },
  ],
  [
    'can no longer report',
    ({ device, driver }, out) => {
      device.launch(produce, { outcome: 0, out }, ONE);
      driver.failNext.read = new DriverError('faulted');
      return expect(device.synchronize()).rejects.toThrow(DeviceLostError);
    },
  ],
])('every call fails on a device that is gone: %s', async (message, end) => {
  const mock = await openMock();
  const { device } = mock;
  const out = device.alloc(u32, 1);
  await end(mock, out);
  const calls = [
    () => out.read(),
    () => out.write([1]),
    () => out.fill(1),
    () => device.alloc(u32, 1),
    () => device.launch(produce, { outcome: 0, out }, ONE),
    () => device.synchronize(),
  ];
  for (const call of calls) {
    const error = await Promise.resolve()
      .then(call)
      .catch((error) => error);
    expect(error).toBeInstanceOf(DeviceLostError);
    expect(error.message).toContain(message);
  }
  out.dispose();
  await device.close();
  expect(mock.driver.closed).toBe(true);
});

test('a read started before close still finishes', async () => {
  const { device } = await openMock();
  const [values] = await Promise.all([device.upload(u32, [5]).read(), device.close()]);
  expect(values).toEqual(Uint32Array.of(5));
});
