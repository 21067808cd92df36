import { Runner, selectCases, wrapBackend } from '@lockstep-gpu/conformance';
import { DeviceLostError, i32 } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { expect, test } from 'vitest';

const reading = { address: 'read', run: async ({ upload }) => void (await upload(i32, [1]).read()) };

/** Its first device's `finish` is `faulty`; later devices work. */
function faultyOnce(faulty) {
  let opened = 0;
  return wrapBackend(cpu, { device: () => (opened++ === 0 ? { finish: faulty } : {}) });
}

test.each([
  ['lost', () => Promise.reject(new DeviceLostError('fell off the bus')), 'fell off the bus'],
  ['hung', () => new Promise(() => {}), 'no result after 0.5 s'],
])('a %s device fails one case, and the next gets a new device', async (_, finish, reason) => {
  const runner = await Runner.open(faultyOnce(finish), { timeoutSeconds: 0.5 });
  expect(await runner.run(reading)).toMatchObject({ status: 'fail', reason: expect.stringContaining(reason) });
  expect(runner.lostDevice).toBe(true);
  expect(await runner.run(reading)).toEqual({
    case: 'read',
    backend: 'cpu',
    device: 'JavaScript',
    status: 'pass',
    reason: '',
  });
  await runner.close();
});

test('a skip keeps its reason', async () => {
  const runner = await Runner.open(cpu);
  const result = await runner.run({ address: 'a', run: ({ skip }) => skip('no such unit') });
  expect(result).toMatchObject({ status: 'skip', reason: 'no such unit' });
});

test("a case's values depend on the seed and its address only", async () => {
  const draws = async (seed, ...addresses) => {
    const runner = await Runner.open(cpu, { seed });
    let last = 0n;
    for (const address of addresses) {
      await runner.run({
        address,
        async run({ random }) {
          last = random.u64();
        },
      });
    }
    return last;
  };
  expect(await draws(1, 'a', 'b')).toBe(await draws(1, 'b'));
  expect(new Set([await draws(1, 'a'), await draws(1, 'b'), await draws(2, 'a')]).size).toBe(3);
});

test('a filter is parts of addresses, with * and commas', () => {
  const cases = ['ops/add/i32', 'ops/add/f32', 'ops/to.u8/i32', 'ops/toxu8/i32'].map((address) => ({ address }));
  const select = (filter) => selectCases(cases, filter).map(({ address }) => address);
  expect(select('add/*32')).toEqual(['ops/add/i32', 'ops/add/f32']);
  expect(select('f32,to.u8')).toEqual(['ops/add/f32', 'ops/to.u8/i32']);
  expect(select('(')).toEqual([]);
});
