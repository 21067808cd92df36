import { resolve } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Saver } from './saver.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());

/** On a simulated clock. Gives the age of the state that each save replaced. */
async function agesOf(every: number, durations: number[], worked = () => performance.now()) {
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
  const saver = new Saver({ snapshot, worked, fail: expect.unreachable }, { path: 'job', every, onSigterm: false }, 10);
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
  expect(await agesOf(60_000, [50], () => 7)).toHaveLength(1);
});

test('a job that waits whenever it is behind loses no more than its interval, however slow the disk', async () => {
  const [every, slice, durations] = [500, 50, [20, 3000, 0, 700, 700, 240]];
  const wait = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));
  let [worked, kept, saves, mostLost] = [0, 0, 0, 0];
  const snapshot = async () => {
    const held = worked;
    return { save: () => wait(durations[saves++ % durations.length]).then(() => (kept = held)) };
  };
  const job = { snapshot, worked: () => worked, fail: expect.unreachable };
  const saver = new Saver(job, { path: 'job', every, onSigterm: false }, slice);
  const run = async () => {
    while (worked < 10 * every) {
      if (saver.isBehind) await saver.catchUp();
      else await wait(slice).then(() => (worked += slice));
      mostLost = Math.max(mostLost, worked - kept);
    }
  };
  await Promise.all([run(), vi.advanceTimersByTimeAsync(100 * every)]);
  saver.close();
  expect(mostLost).toBeGreaterThan(every / 2);
  expect(mostLost).toBeLessThanOrEqual(every);
});
