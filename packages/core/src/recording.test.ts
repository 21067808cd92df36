import { expect, test } from 'vitest';
import { mockKernel, Outcome, openMock } from '../test/mock-backend.ts';
import { ArgumentError, DriverError, f32, output, u32, vec2 } from './index.ts';

const ONE = { threads: 1 };
const produce = mockKernel({ out: output(u32) });
const sized = mockKernel({}, { fixedParams: ['outcome'] });
const { device, driver } = await openMock();
const out = device.alloc(u32, 1);
const stream = device.createStream();

test('a recording keeps its memory, and reuses that of its temporaries', () => {
  const before = device.memory.usedBytes;
  const recording = device.record(() => {
    for (let i = 0; i < 10; i++)
      device.scope(() => device.launch(produce, { outcome: 0, out: device.alloc(u32, 1) }, ONE));
  });
  expect(driver.launches).toEqual([]);
  expect(device.memory.usedBytes).toBe(before + 256);
  recording.dispose();
  expect(device.memory.usedBytes).toBe(before);
  expect(() => recording.replay()).toThrow('disposed');
});

test('a replay that throws poisons what its later steps were to write', async () => {
  const later = device.alloc(u32, 1);
  const recording = device.record({ outcome: u32 }, ({ outcome }) => {
    device.launch(produce, { outcome, out }, ONE);
    device.launch(produce, { outcome: 0, out: later }, ONE);
  });
  expect(() => recording.replay({ outcome: Outcome.throw })).toThrow(DriverError);
  await expect(later.read()).rejects.toThrow('refused');
  recording.replay({ outcome: 0 });
  await Promise.all([out.read(), later.read()]);
});

test('each replay zeroes a new buffer that no step uses, even where a temporary was', async () => {
  let unused = [];
  const recording = device.record(() => {
    device.upload(u32, [7]).dispose();
    unused = [device.alloc(u32, 1), device.alloc(u32, 1)];
  });
  unused[1].write([3]);
  recording.replay();
  expect(await Promise.all(unused.map(async (buffer) => (await buffer.read())[0]))).toEqual([0, 0]);
});

test('a launch that failed while recording poisons its outputs in each replay', async () => {
  const target = device.upload(u32, [1]);
  const recording = device.record(() => {
    driver.throwNext.compile = new DriverError('no room');
    expect(() => device.launch(mockKernel({ target: output(u32) }), { outcome: 0, target }, ONE)).toThrow('no room');
  });
  await target.read();
  recording.replay();
  await expect(target.read()).rejects.toThrow('no room');
});

test('a recording lets go of the graphs of streams that have ended', async () => {
  const { device, driver } = await openMock();
  const { createQueue } = driver;
  let graphs = 0;
  const createGraph = () => {
    graphs++;
    return { launch() {}, free: () => graphs-- };
  };
  driver.createQueue = (priority) => Object.assign(createQueue.call(driver, priority), { createGraph });
  const target = device.alloc(u32, 1);
  const recording = device.record(() => [1, 2, 3, 4].map(() => target.fill(0)));
  for (let i = 0; i < 5; i++) {
    const stream = device.createStream();
    recording.replay({}, { stream });
    stream.dispose();
  }
  expect(graphs).toBe(1);
});

test('a replay whose graph cannot be built poisons its outputs', async () => {
  const { device, driver } = await openMock();
  driver.createGraph = () => {
    throw new DriverError('no graph');
  };
  const target = device.upload(u32, [1]);
  const recording = device.record(() => [1, 2, 3, 4].map(() => target.fill(0)));
  expect(() => recording.replay()).toThrow('no graph');
  await expect(target.read()).rejects.toThrow('no graph');
});

test('a listener that ends the batch does not let another stream overtake the launch', async () => {
  const { device } = await openMock();
  const target = device.alloc(u32, 1);
  device.onLaunch((queue) => queue.signal());
  device.launch(produce, { outcome: Outcome.failLate, out: target }, { ...ONE, stream: device.createStream() });
  await expect(target.read()).rejects.toThrow('faulted');
});

test.each([
  [() => device.record({ v: u32 }, ({ v }) => device.launch(sized, { outcome: v }, ONE)), 'cannot be a variable'],
  [() => device.scope(async () => {}), 'must not be async'],
  [() => device.record(3), 'takes a function'],
  [() => device.record({ v: vec2(f32) }, () => {}), 'scalar types'],
  [() => device.record(async () => {}), 'must not be async'],
  [() => device.record(() => device.record(() => {})), 'cannot be recorded'],
  [() => device.record(() => stream.mark()), 'cannot be recorded'],
  [() => device.record(() => device.synchronize()), 'cannot be recorded'],
  [() => device.record({ v: f32 }, ({ v }) => device.launch(produce, { outcome: v, out }, ONE)), 'variable of f32'],
  [() => device.record({ v: u32 }, ({ v }) => v + 1), 'no value until replay'],
  [() => device.record({ v: u32 }, () => {}).replay({}), '`v` is missing'],
  [() => device.record({ v: u32 }, () => {}).replay({ v: 0.5 }), 'must be an integer'],
  [() => device.createStream({ priority: 1 }), 'priority'],
  [() => device.launch(produce, { outcome: 0, out }, { ...ONE, stream: 1 }), 'createStream'],
  [() => stream.wait({}), 'takes an event'],
  [() => out.writeNow([1]), 'live'],
  [() => device.wrap(u32, 16n, 1), 'does not share memory'],
])('refuses %s', (call, message) => {
  expect(call).toThrow(ArgumentError);
  expect(call).toThrow(message);
});
