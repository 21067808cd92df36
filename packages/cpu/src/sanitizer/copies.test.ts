import { helper, i32, input, kernel, openDevice, output } from '@lockstep-gpu/core';
import { expect, test } from 'vitest';
import { sanitizer } from '../index.ts';

/** Each of two threads starts two copies, to `tile[i]` and `tile[2 + i]`, with `between` between them and `then` after. */
async function run(between, then) {
  const device = await openDevice(sanitizer);
  const copies = kernel({
    name: 'copies',
    params: { out: output(i32), source: input(i32) },
    groupSize: 2,
    uses: () => [between, then],
    body({ out, source }, gpu) {
      const tile = gpu.shared(gpu.i32, 4);
      const i = gpu.localIndex;
      gpu.copyAsync(tile, i, source, i, 1);
      between(gpu);
      gpu.copyAsync(tile, 2 + i, source, 2 + i, 1);
      out[i] = then(gpu, tile, i);
    },
  });
  const out = device.alloc(i32, 2);
  device.launch(copies, { out, source: device.upload(Int32Array.of(1, 2, 3, 4)) }, { groups: 1 });
  const outcome = await out.read().then(
    (values) => [...values],
    (error) => error,
  );
  await device.close();
  return outcome;
}

const commit = (gpu) => gpu.commitCopies();
const waitThenRead = (pending, barrier, place) => ({ pending, barrier, place });

test.each([
  ['its own, after the wait', waitThenRead(1, false, (i) => i), [1, 2]],
  ["another's, after the wait and a barrier", waitThenRead(0, true, (i) => 3 - i), [4, 3]],
  ['a batch that the wait leaves pending', waitThenRead(1, true, (i) => 2 + i), { finding: 'unawaited' }],
  ["another's, with no barrier after the wait", waitThenRead(0, false, (i) => i ^ 1), { finding: 'race' }],
])('reading a copy: %s', async (_, { pending, barrier, place }, expected) => {
  const then = helper({
    uses: () => [pending, barrier, place],
    body(gpu, tile, i) {
      gpu.commitCopies();
      gpu.waitCopies(pending);
      if (barrier) gpu.barrier();
      return tile[place(i)];
    },
  });
  expect(await run(commit, then)).toMatchObject(expected);
});

test('a barrier before the wait does not publish a copy', async () => {
  const error = await run(commit, (gpu, tile, i) => {
    gpu.barrier();
    gpu.waitCopies();
    return i === 1 ? tile[0] : 0;
  });
  expect(error.finding).toBe('race');
});

test('a wait does not cover copies that were never committed', async () => {
  const error = await run(
    () => {},
    (gpu, tile, i) => {
      gpu.waitCopies();
      return tile[i];
    },
  );
  expect(error.message).toMatch(/reads index 0 of shared array "tile", the target of a copy[\s\S]*started the copy/);
});
