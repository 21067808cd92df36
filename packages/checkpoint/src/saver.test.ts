import { resolve } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Saver } from './saver.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());

/** On a simulated clock. Gives the age of the state that each save replaced. */
async function agesOf(every: number, durations: number[], restingAt = () => undefined) {
  const ages: number[] = [];
  let heldAt = performance.now();
  const snapshot = async () => {
    const takenAt = performance.now();
    const save = async (path: string) => {
      expect(path).toBe(resolve('job'));
      await new Promise((done) => setTimeout(done, durations[ages.length % durations.length]));
      ages.push(performance.now() - heldAt);
      heldAt = takenAt;
    };
    return { save };
  };
  const saver = new Saver({ snapshot, restingAt, fail: expect.unreachable }, { path: 'job', every, onSigterm: false });
  await vi.advanceTimersByTimeAsync(10 * every);
  saver.close();
  return ages;
}

test.each([
  [400, [1, 200, 30]],
  [60_000, [50, 900]],
  [60_000, [3000, 11_000, 29_000]],
])('the file is never more than %d ms behind, when saves take %j', async (every, durations) => {
  const ages = await agesOf(every, durations);
  expect(ages.length).toBeGreaterThanOrEqual(10);
  expect(Math.max(...ages)).toBeLessThanOrEqual(every);
});

test('quick saves come about once an interval, and a paused job is saved once', async () => {
  expect(await agesOf(60_000, [50])).toHaveLength(10);
  expect(await agesOf(60_000, [50], () => 'here')).toHaveLength(1);
});
