/** The library's single-pass algorithms give the same results however their groups are scheduled. */
import { Runner, selectCases, suite } from '@lockstep-gpu/conformance';
import { i32, openDevice } from '@lockstep-gpu/core';
import { createCpu } from '@lockstep-gpu/cpu';
import { argsort, loadBalanceSearch, partition, scan, segmentedReduce, sum } from '@lockstep-gpu/kernels';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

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

describe.each(['cuda', 'webgpu'])("the tiles for NVIDIA's GPUs on %s", { timeout: 60_000 }, (name) => {
  async function openAsNvidia(options = { sanitize: true, starve: 0 }) {
    const backend = createCpu(options);
    const [info] = await backend.devices();
    const device = await openDevice({
      ...backend,
      devices: async () => [{ ...info, backend: name, vendor: 'nvidia' }],
    });
    onTestFinished(() => device.close());
    return device;
  }
  const values = Int32Array.from({ length: 21_011 }, (_, i) => Math.imul(i * i, 0x9e3779b9) >> 28);

  test('scan and partition under the sanitizer', async () => {
    const items = (await openAsNvidia()).upload(values);
    let total = 0;
    expect(await scan(items, { inclusive: true }).read()).toEqual(values.map((value) => (total += value)));
    const parts = [...values.filter((value) => value > 2), ...values.filter((value) => value <= 2)];
    expect(await partition(items, (value) => value > 2).values.read()).toEqual(Int32Array.from(parts));
  });

  test('share out segments under the sanitizer', async () => {
    const device = await openAsNvidia();
    // Too many for a group each. The short ones start and end at every place in a quad, and the last spans tiles.
    const starts = [0];
    for (let segment = 0; segment < 1500; segment++) starts.push(starts.at(-1) + (segment % 13));
    const offsets = device.upload(Int32Array.of(...starts, values.length));
    const segments = starts.map((start, segment) => [...values.subarray(start, starts[segment + 1])]);
    const totals = segments.map((items) => items.reduce((total, item) => total + item, 0));
    expect([...(await segmentedReduce(device.upload(values), offsets).read())]).toEqual(totals);
    const owners = segments.flatMap((items, segment) => items.map(() => segment));
    expect([...(await loadBalanceSearch(offsets, values.length).read())]).toEqual(owners);
  });

  // The largest tiles need 2^21 keys, so this runs without the sanitizer to stay quick.
  test('sort millions of keys', async () => {
    const keys = Uint8Array.from({ length: 2 ** 21 + 1001 }, (_, i) => Math.imul(i * i, 0x9e3779b9) >>> 24);
    const expected = Int32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b] || a - b);
    const order = await argsort((await openAsNvidia({})).upload(keys)).read();
    expect(order.findIndex((index, place) => index !== expected[place])).toBe(-1);
  });
});

test('segmentedReduce stays within its result when a failed job has left the records unwritten', async () => {
  const device = await openDevice(createCpu({ sanitize: true }));
  onTestFinished(() => device.close());
  const launch = vi.spyOn(device, 'launch').mockImplementationOnce((_, { records }) => {
    records.write(Array(records.length).fill({ segment: 2 ** 30, first: 1, last: 1 }));
  });
  const out = device.upload(new Int32Array(2000));
  segmentedReduce(device.alloc(i32, 0), device.alloc(i32, 2001), { out });
  expect(launch.mock.calls.map(([{ name }]) => name)).toEqual(['segmentedReduce', 'joinEdges']);
  expect(await out.read()).toEqual(new Int32Array(2000));
});
