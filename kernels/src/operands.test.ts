import { f32, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { expect, test } from 'vitest';
import * as library from './index.ts';

const { max, mergeSort, mul, reduce, scan, sort } = library;

// Whatever is exported and is not a piece for a user's own kernel counts as a call.
const pieces = Object.values(
  import.meta.glob(['./{group,tile-product}/*.ts', '!**/*.test.ts'], { eager: true }),
).flatMap(Object.values);
const calls = Object.entries(library).filter(([, value]) => !pieces.includes(value));

test('the calls are told apart from the pieces', () => {
  expect(calls.map(([name]) => name)).toEqual(expect.arrayContaining(['crop', 'fft', 'matmul', 'sort']));
});

test.each(calls)('%s refuses a misspelt option', async (name, call) => {
  // Options are checked first, so the one object can stand in every place.
  const misspelt = Array(6).fill({ otu: undefined });
  await expect(async () => call(...misspelt)).rejects.toThrow(`${name}(): \`otu\` is not an option`);
});

test.each([
  [(x) => sort(x, (a, b) => b - a), 'must be { values, descending }, not a function'],
  [(x) => sort(x, { reverse: true }), 'sort(): `reverse` is not an option. The options are values, descending.'],
  [(x) => mergeSort(x, (a, b) => a > b), 'must be { values, less }'],
  [(x) => reduce(x, (a, b) => a * b), 'must be { operator,'],
  [(x) => scan(x, { exclusive: false }), '`exclusive` is not an option'],
  [(x) => max(x, x), 'max(): the options must be { out }, not a buffer of f32'],
  [(x) => mul(x, x, x), 'mul(): the options must be { out }, not a buffer'],
])('%s is refused, and changes nothing', async (call, message) => {
  await using device = await openDevice(cpu);
  const x = device.upload(f32, [3, 1, 2]);
  expect(() => call(x)).toThrow(message);
  expect([...(await x.read())]).toEqual([3, 1, 2]);
});
