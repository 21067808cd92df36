import { f32, i32, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { expect, test } from 'vitest';
import * as library from './index.ts';

const { compact, histogram, innerJoin, max, merge, mergeSort, mul, partition, reduce, reduceByKey } = library;
const { scan, segmentedSort, sort, sortedSearch, unique } = library;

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

const [difference, NOT_A_DIFFERENCE] = [(a, b) => a - b, 'write (a, b) => a < b, not a - b'];
const [silent, NEEDS_RETURN] = [() => {}, 'it needs `return`'];

test.each([
  [(x) => sort(x, (a, b) => b - a), 'must be { values, descending }, not a function'],
  [(x) => sort(x, { reverse: true }), 'sort(): `reverse` is not an option. The options are values, descending.'],
  [(x) => mergeSort(x, (a, b) => a > b), 'must be { values, less }'],
  [(x) => reduce(x, (a, b) => a * b), 'must be { operator,'],
  [(x) => scan(x, { exclusive: false }), '`exclusive` is not an option'],
  [(x) => max(x, x), 'max(): the options must be { out }, not a buffer of f32'],
  [(x) => mul(x, x, x), 'mul(): the options must be { out }, not a buffer'],
  [(x) => sort(x, { descending: 'false' }), "sort(): `descending` is 'false', not a boolean"],
  [(x) => scan(x, { inclusive: 1 }), 'scan(): `inclusive` is 1, not a boolean'],
  [(x) => reduce(x, { commutative: 'no' }), "reduce(): `commutative` is 'no', not a boolean"],
  [(x) => mergeSort(x, { less: difference }), NOT_A_DIFFERENCE],
  [(x) => segmentedSort(x, x.device.upload(i32, [0, 3]), { less: difference }), NOT_A_DIFFERENCE],
  [(x) => library.map(x, silent, { out: x }), 'needs a number'],
  [(x) => merge(x, x, { less: difference }), NOT_A_DIFFERENCE],
  [(x) => sortedSearch(x, x, { less: difference, bound: 'upper' }), NOT_A_DIFFERENCE],
  [(x) => compact(x, silent, { out: x }), NEEDS_RETURN],
  [(x) => partition(x, silent), NEEDS_RETURN],
  [(x) => unique(x, { equals: silent }), NEEDS_RETURN],
  [(x) => reduceByKey(x, x, { equals: silent }), NEEDS_RETURN],
  [(x) => histogram(x, { bins: 4, binOf: silent }), NEEDS_RETURN],
])('%s is refused, and changes nothing', async (call, message) => {
  await using device = await openDevice(cpu);
  const x = device.upload(f32, [3, 1, 2]);
  expect(() => call(x)).toThrow(message);
  expect([...(await x.read())]).toEqual([3, 1, 2]);
});

test('innerJoin rejects a comparator that subtracts, and changes nothing', async () => {
  await using device = await openDevice(cpu);
  const x = device.upload(f32, [3, 1, 2]);
  await expect(innerJoin(x, x, { less: difference })).rejects.toThrow(NOT_A_DIFFERENCE);
  expect([...(await x.read())]).toEqual([3, 1, 2]);
});
