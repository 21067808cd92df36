import { expect, test } from 'vitest';
import { BufferCache } from './buffer-cache.ts';

const sized = (byteLength) => ({
  byteLength,
  isDisposed: false,
  dispose() {
    this.isDisposed = true;
  },
});

test('the buffer unused for longest goes once there are too many', () => {
  const cache = new BufferCache();
  const buffers = Array.from({ length: 257 }, () => sized(8));
  for (const [i, buffer] of buffers.entries()) {
    cache.add(`${i}`, buffer);
    cache.get('0');
  }
  expect(buffers.filter(({ isDisposed }) => isDisposed)).toEqual([buffers[1]]);
  expect(cache.get('1')).toBeUndefined();
});

test('bytes are bounded, but a buffer over the bound stays with its smaller companions', () => {
  const cache = new BufferCache();
  const buffers = [2 ** 27, 2 ** 27, 2 ** 26, 2 ** 30, 2 ** 29].map(sized);
  for (const [i, buffer] of buffers.entries()) cache.add(`${i}`, buffer);
  expect(buffers.map(({ isDisposed }) => isDisposed)).toEqual([true, false, false, false, false]);
  cache.clear();
  expect(buffers.every(({ isDisposed }) => isDisposed)).toBe(true);
});
