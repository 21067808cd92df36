/** The library's single-pass algorithms give the same results however their groups are scheduled. */
import { Runner, selectCases, suite } from '@lockstep-gpu/conformance';
import { openDevice } from '@lockstep-gpu/core';
import { createCpu } from '@lockstep-gpu/cpu';
import { partition, scan, sum } from '@lockstep-gpu/kernels';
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

test.each(['cuda', 'webgpu'])(
  "the tiles for NVIDIA's GPUs on %s pass the sanitizer",
  { timeout: 60_000 },
  async (name) => {
    const sanitizer = createCpu({ sanitize: true, starve: 0 });
    const [info] = await sanitizer.devices();
    const device = await openDevice({
      ...sanitizer,
      devices: async () => [{ ...info, backend: name, vendor: 'nvidia' }],
    });
    const values = Int32Array.from({ length: 21_011 }, (_, i) => Math.imul(i * i, 0x9e3779b9) >> 28);
    const items = device.upload(values);
    let total = 0;
    expect(await scan(items, { inclusive: true }).read()).toEqual(values.map((value) => (total += value)));
    const parts = [...values.filter((value) => value > 2), ...values.filter((value) => value <= 2)];
    expect(await partition(items, (value) => value > 2).values.read()).toEqual(Int32Array.from(parts));
    await device.close();
  },
);
