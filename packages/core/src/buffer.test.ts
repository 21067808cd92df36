import { expect, test } from 'vitest';
import { mockBackend, openMock } from '../test/mock-backend.ts';
import {
  ArgumentError,
  Buffer,
  f16,
  f32,
  f64,
  i64,
  LimitError,
  openDevice,
  struct,
  u8,
  u16,
  vec2,
  vec3,
} from './index.ts';

const { device } = await openMock();

test('a new buffer is zeroed, and may be empty', async () => {
  const buffer = device.alloc(u16, 5);
  expect(buffer).toBeInstanceOf(Buffer);
  expect(buffer).toMatchObject({ type: u16, length: 5, byteLength: 10 });
  expect(await buffer.read()).toEqual(new Uint16Array(5));
  const empty = device.upload(new Float32Array(0));
  expect(await empty.fill(1).write([]).copyFrom(buffer.device.alloc(f32, 0)).read()).toEqual(new Float32Array(0));
});

test.each([Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array])(
  'part of a %o goes up and comes back',
  async (Type) => expect(await device.upload(Type.of(1, 2, 3, 4).subarray(1)).read()).toEqual(Type.of(2, 3, 4)),
);

test('f16 rounds on the way up and reads as f32', async () => {
  const buffer = device.upload(f16, [1, 2049, -0.5, 1e6]);
  expect(await buffer.read()).toEqual(Float32Array.of(1, 2048, -0.5, Infinity));
  expect(await buffer.view(0, 1).readBytes()).toEqual(Uint8Array.of(0, 0x3c));
  expect(await buffer.readInto(new Float32Array(2), 1)).toEqual(Float32Array.of(2048, -0.5));
});

test('vectors go up flat or as objects, and come back flat', async () => {
  const flat = Float32Array.of(1, 2, 3, 4);
  const objects = [1, 3].map((x) => ({ x, y: x + 1 }));
  for (const values of [flat, [...flat], objects]) expect(await device.upload(vec2(f32), values).read()).toEqual(flat);
});

test('structs have the layout of C', async () => {
  const type = struct({ tag: u8, id: i64, at: vec2(f16) });
  const values = [7, 8].map((tag) => ({ tag, id: -2n, at: { x: 1, y: 2 } }));
  const buffer = device.upload(type, values);
  expect(await buffer.read()).toEqual(values);
  const bytes = new DataView((await buffer.readBytes()).buffer, 24);
  expect([bytes.getUint8(0), bytes.getBigInt64(8, true), bytes.getUint16(18, true)]).toEqual([8, -2n, 0x4000]);
});

test('views share memory, and nest', async () => {
  const whole = device.upload(u8, [0, 1, 2, 3, 4, 5]);
  const inner = whole.view(1).view(1, 4);
  inner.write([9], 1);
  expect(await whole.read(2, 5)).toEqual(Uint8Array.of(2, 9, 4));
  const others = [whole, whole.view(4), whole.view(5), whole.view(3, 3), device.alloc(u8, 6)];
  expect(others.map((other) => inner.overlaps(other))).toEqual([true, true, false, false, false]);
});

test.each([0, 1, 2, 3, 4])('a copy within one buffer, from 2 to %i, acts like copyWithin', async (to) => {
  const values = Uint16Array.of(0, 1, 2, 3, 4, 5, 6, 7);
  const buffer = device.upload(values);
  const { usedBytes } = device.memory;
  buffer.view(to, to + 4).copyFrom(buffer.view(2, 6));
  expect(await buffer.read()).toEqual(values.copyWithin(to, 2, 6));
  expect(device.memory.usedBytes).toBe(usedBytes);
});

test('disposing a buffer ends its views, but disposing a view frees nothing', async () => {
  const { usedBytes } = device.memory;
  const whole = device.alloc(f32, 4);
  const [first, second] = [whole.view(0, 2), whole.view(2)];
  first.dispose();
  await expect(first.read()).rejects.toThrow('read(): the buffer was disposed');
  const started = second.read();
  {
    using _ = whole;
  }
  whole.dispose();
  expect(await started).toEqual(new Float32Array(2));
  expect(() => second.fill(0)).toThrow('disposed');
  expect(device.memory.usedBytes).toBe(usedBytes);
});

const four = device.alloc(f32, 4);
test.each([
  [() => device.alloc('f32', 1), 'takes a type first'],
  [() => device.alloc(f32, 1.5), 'not 1.5'],
  [() => device.upload([1, 2]), 'upload(f32, [1, 2])'],
  [() => device.upload(f32, new Float64Array(1)), 'f32 is held in Float32Array, not a Float64Array'],
  [() => device.upload(u8, [1, 256]), 'values[1] must be an integer from 0 to 255 (u8), not 256'],
  [() => device.upload(i64, [1]), 'must be a bigint'],
  [() => device.upload(vec3(f32), [1, 2]), 'a multiple of 3 values, not 2'],
  [() => device.upload(struct({ a: f32 }), [{ b: 1 }]), 'values[0].a must be a number (f32), not undefined'],
  [() => four.view(3, 2), 'from 3 to 2'],
  [() => four.read(0, 5), "from 0 to 5 is not within the buffer's 4 elements"],
  [() => four.write([1, 2], 3), 'from 3 to 5'],
  [() => four.readInto(new Float32Array(5)), 'from 0 to 5'],
  [() => four.readInto(new Int32Array(4)), 'not an Int32Array'],
  [() => four.fill('1'), 'not the string "1"'],
  [() => four.copyFrom(four.view(1)), 'the source has 3 elements and the target 4'],
  [() => four.copyFrom(device.alloc(f64, 4)), 'must be a buffer of f32, not one of f64'],
])('refuses %s', async (call, message) => {
  const error = await Promise.resolve()
    .then(call)
    .catch((error) => error);
  expect(error).toBeInstanceOf(ArgumentError);
  expect(error.message).toContain(message);
});

test('an array of more than 4 GiB moves in pieces', async () => {
  const backend = mockBackend();
  const [info] = await backend.devices();
  const limits = { ...info.limits, maxBufferBytes: 2 ** 33 };
  const large = await openDevice({ ...backend, devices: async () => [{ ...info, limits }] });
  const pieces = [];
  const note = (range, bytes) => pieces.push([range.byteOffset, bytes.byteOffset, bytes.length]);
  Object.assign(backend.driver, { allocate: () => ({}), write: note, read: note });

  // Its pages are never touched, so it takes no memory.
  const values = new Float64Array(2 ** 29 + 1);
  await large.upload(values).readInto(values);
  const expected = [0, 1, 2, 3, 4].map((i) => [i * 2 ** 30, i * 2 ** 30, i < 4 ? 2 ** 30 : 8]);
  expect(pieces).toEqual([...expected, ...expected]);
});

test('a buffer over the limit names both sizes', () => {
  expect(() => device.alloc(f32, 2 ** 18 + 1)).toThrow(LimitError);
  expect(() => device.alloc(f32, 2 ** 18 + 1)).toThrow("is 1048580, over the device's maxBufferBytes of 1048576");
});
