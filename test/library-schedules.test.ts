/** The library's single-pass algorithms give the same results however their groups are scheduled. */
import { Runner, selectCases, suite } from '@lockstep-gpu/conformance';
import { openDevice } from '@lockstep-gpu/core';
import { createCpu } from '@lockstep-gpu/cpu';
import { scan, sum } from '@lockstep-gpu/kernels';
import { expect, test } from 'vitest';

const SCHEDULES = [
  { starve: 0, subgroupSize: 32 },
  { starve: 3, subgroupSize: 4 },
  { groupOrder: 'reverse', subgroupSize: 0 },
];
const QUICK = 'library/lookBack/,library/compact/edges,library/sort/several-tiles';

test.each(SCHEDULES)('under the sanitizer with %o', { timeout: 0 }, async (schedule) => {
  const runner = await Runner.open(createCpu({ sanitize: true, ...schedule }));
  const failures = [];
  for (const entry of selectCases(suite, process.env.LOCKSTEP_SCHEDULED_CASES ?? QUICK)) {
    const { status, reason } = await runner.run(entry);
    if (status !== 'pass') failures.push(`${entry.address}: ${reason}`);
  }
  await runner.close();
  expect(failures).toEqual([]);
});

test('float sums and scans have the same bits under every schedule', { timeout: 60_000 }, async () => {
  const values = Float32Array.from({ length: 20_011 }, (_, i) => Math.sin(i) * 1000);
  const results = [];
  for (const schedule of SCHEDULES) {
    const device = await openDevice(createCpu({ sanitize: true, ...schedule }));
    const items = device.upload(values);
    results.push([...(await scan(items).read()), ...(await sum(items).read())].join());
    await device.close();
  }
  expect(new Set(results).size).toBe(1);
});
