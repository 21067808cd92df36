import { f32, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { expect, test } from 'vitest';
import { max, mergeSort, mul, reduce, scan, sort } from './index.ts';

test.each([
  [(x) => sort(x, (a, b) => b - a), 'not an object with any of values, descending'],
  [(x) => sort(x, { reverse: true }), 'sort(): `reverse` is not an option. The options are values, descending.'],
  [(x) => mergeSort(x, (a, b) => a > b), 'not an object with any of values, less'],
  [(x) => reduce(x, (a, b) => a * b), 'not an object with any of operator'],
  [(x) => scan(x, { exclusive: false }), '`exclusive` is not an option'],
  [(x) => max(x, x), 'max(): a buffer is in the place of the options'],
  [(x) => mul(x, x, x), 'mul(): a buffer is in the place of the options, { out }'],
])('%s is refused, and changes nothing', async (call, message) => {
  await using device = await openDevice(cpu);
  const x = device.upload(f32, [3, 1, 2]);
  expect(() => call(x)).toThrow(message);
  expect([...(await x.read())]).toEqual([3, 1, 2]);
});
