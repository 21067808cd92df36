import { f32, i32, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { afterAll, expect, test } from 'vitest';
import { withTemporaries } from '../results.ts';
import { planOf } from './plan.ts';
import { problemOf, storageOf } from './problem.ts';
import { follow, NO_PARAMS, recipeOf } from './recipe.ts';
import { screeningOf, screenKernel } from './screen.ts';

const device = await openDevice(cpu);
afterAll(() => device.close());

const [BATCHES, LINES, K, PADDING] = [2, 19, 2100, 3];

/** The padding would count as an outlier if it were read. */
async function isSparse(isAlongDepth, valueAt) {
  const [rows, length] = isAlongDepth ? [LINES, K] : [K, LINES];
  const storage = storageOf(rows, length, BATCHES, length + PADDING);
  const values = Float32Array.from({ length: storage.span }, (_, i) => {
    const [row, column] = [Math.floor(i / storage.stride) % rows, i % storage.stride];
    const batch = Math.floor(i / storage.batchStride);
    return column >= length ? 1e6 : isAlongDepth ? valueAt(batch, row, column) : valueAt(batch, column, row);
  });
  const { args, config } = screeningOf(storage, isAlongDepth);
  const $isSparse = device.alloc(i32, 1);
  device.launch(screenKernel, { $isSparse, matrix: device.upload(values), ...args }, config);
  return (await $isSparse.read())[0] === 1;
}

test.each([true, false])('one sparse line is found (lines along the depth: %s)', async (isAlongDepth) => {
  const withLastLine = (valueAt) =>
    isSparse(isAlongDepth, (batch, line, deep) => (batch === 1 && line === 18 ? valueAt(deep) : (-1) ** deep));
  expect(await withLastLine(() => 1)).toBe(false);
  expect(await withLastLine(() => 0)).toBe(false);
  expect(await withLastLine((deep) => (deep < 32 ? 1 : 0))).toBe(false);
  expect(await withLastLine((deep) => (deep < 31 ? 1 : 0))).toBe(true);
  expect(await withLastLine((deep) => (deep === K - 1 ? -1000 : 1))).toBe(true);
});

test.each([
  ['dense', 1, (i) => 1 + (i % 2)],
  ['sparse', 1, (i) => Number(i % 131 === 0)],
  ['dense', 2, (i) => 1 + (i % 2)],
  ['sparse', 2, (i) => Number(i % 131 === 0)],
])('exactly one of the two products runs: %s operands in %i slices', async (_, slices, valueAt) => {
  const [m, n, k] = [33, 32, 128];
  const a = device.upload(Float32Array.from({ length: m * k }, (_, i) => valueAt(i)));
  const [b, out] = [device.alloc(f32, k * n).fill(2), device.alloc(f32, m * n).fill(5)];
  const problem = problemOf(a, b, out, { m, n, k });
  const { box } = planOf(device.info, problem, 'plain');
  const plan = { box: { ...box, precision: 'split' }, fallback: box, slices, sliceUnits: 2 / slices };
  const finish = { type: f32, adds: true, hasGaps: false, epilogue: undefined, params: NO_PARAMS };
  const recipe = recipeOf(device.info, problem, plan, { finish, alpha: 1, beta: 3 });
  withTemporaries((temporary) => follow(recipe, a, b, out, undefined, temporary));

  const rowSum = (row) => Array.from({ length: k }, (_, deep) => valueAt(row * k + deep)).reduce((x, y) => x + y);
  expect([...(await out.read())]).toEqual(Array.from({ length: m * n }, (_, i) => 2 * rowSum(Math.floor(i / n)) + 15));
});
