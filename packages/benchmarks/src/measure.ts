import type { Device } from '@lockstep-gpu/core';
import type { Workload } from './benchmark.ts';

/** A batch has about this many calls, within these times: enough to hide the wait at its end. */
const BATCH = { calls: 40, leastMs: 10, mostMs: 40 };
const BATCHES = 5;
/** A call this short is mostly JavaScript, which V8 optimises only after thousands of runs. */
const SHORT = { ms: 0.05, warmUpCalls: 4000 };

export const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1]!;

export async function timeBatch(device: Device, run: () => void, count: number): Promise<number> {
  const start = performance.now();
  for (let i = 0; i < count; i++) run();
  await device.synchronize();
  return (performance.now() - start) / count;
}

/** Milliseconds a call: the median over batches of back-to-back calls, by the wall clock, after a warm-up. */
export async function measure(device: Device, run: () => void): Promise<number> {
  await timeBatch(device, run, 1);
  const countAfter = async (count: number) => {
    const each = await timeBatch(device, run, count);
    return Math.ceil(Math.min(Math.max(BATCH.calls * each, BATCH.leastMs), BATCH.mostMs) / each);
  };
  // A short call's first runs are mostly the wait.
  const firstCount = await countAfter(2);
  const isShort = (await timeBatch(device, run, firstCount)) < SHORT.ms;
  const count = await countAfter(isShort ? SHORT.warmUpCalls : firstCount);
  const times: number[] = [];
  for (let batch = 0; batch < BATCHES; batch++) times.push(await timeBatch(device, run, Math.max(count, 3)));
  return median(times);
}

/** Milliseconds a call, less the time to reset. Rejects if the result is wrong. */
export async function measureChecked(device: Device, { run, reset, check }: Workload): Promise<number> {
  const both = () => {
    reset?.();
    run();
  };
  const milliseconds = (await measure(device, both)) - (reset ? await measure(device, reset) : 0);
  await check();
  return milliseconds;
}
