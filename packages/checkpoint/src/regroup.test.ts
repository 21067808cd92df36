import { i32, inout, kernel, openDevice } from '@lockstep-gpu/core';
import { sanitizer } from '@lockstep-gpu/cpu';
import { expect, test } from 'vitest';
import { Execution } from './execution.ts';
import { movesFor } from './regroup.ts';
import { stepOf } from './step.ts';

test('the last frames fill the first gaps', () => {
  expect(movesFor([1, 2, 5, 9])).toEqual([9, 0, 5, 3]);
  expect(movesFor([0, 1])).toEqual([]);
});

test('a group that is moved to a retired slot carries on there', async () => {
  const counter = kernel({
    name: 'counter',
    params: { out: inout(i32), steps: i32 },
    groupSize: 2,
    body({ out, steps }, gpu) {
      let sum = gpu.localId.x;
      for (let i = 0; i < steps * (1 + 9 * gpu.groupId.x); i++) sum += i;
      out[gpu.globalId.x] += sum;
    },
  });
  await using device = await openDevice(sanitizer);
  const out = device.alloc(i32, 4);
  const step = stepOf(device, { kernel: counter, args: { out, steps: 100 }, config: { groups: 2 } });
  const execution = new Execution(device, [step], { repeat: 1 });
  const holders = new Set<string>();
  for (let epoch = 1; ; epoch++) {
    execution.enqueue(0, { epoch, budget: 200 });
    const status = await execution.status();
    if (status.turn === 1) break;
    holders.add(status.slots.subarray(0, 2).join());
    execution.regroup(status);
  }
  expect([...holders]).toEqual(['1,1', '2,1', '1,2']);
  expect(await out.read()).toEqual(Int32Array.of(4950, 4951, 499_500, 499_501));
});
