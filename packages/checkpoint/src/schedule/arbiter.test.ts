import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Arbiter } from './arbiter.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function ask(arbiter: Arbiter) {
  const job = { grant: undefined, preempt: vi.fn() };
  arbiter.request(job.preempt).granted.then((grant) => {
    job.grant = grant;
  });
  return job;
}

test('jobs take turns in order, and urgent work preempts the holder', async () => {
  const arbiter = new Arbiter();
  const [a, b] = [ask(arbiter), ask(arbiter)];
  await vi.advanceTimersByTimeAsync(0);
  expect([a.grant.isContested(), b.grant]).toEqual([true, undefined]);
  const end = arbiter.beginUrgent();
  expect(a.preempt).toHaveBeenCalled();
  a.grant.release();
  await vi.advanceTimersByTimeAsync(50);
  expect(b.grant).toBeUndefined();
  end();
  await vi.advanceTimersByTimeAsync(0);
  expect(b.grant.isRelief).toBe(false);
});

test('under endless urgent work every job gets relief, less often the more processes want it', async () => {
  const arbiter = new Arbiter();
  arbiter.hearOfOthers(true, 3);
  const [a, b] = [ask(arbiter), ask(arbiter)];
  await vi.advanceTimersByTimeAsync(599);
  expect(a.grant).toBeUndefined();
  await vi.advanceTimersByTimeAsync(1);
  arbiter.beginUrgent();
  expect([a.grant.isRelief, a.preempt.mock.calls, b.grant]).toEqual([true, [], undefined]);
  a.grant.release();
  await vi.advanceTimersByTimeAsync(601);
  expect(b.grant.isRelief).toBe(true);
});
