import { expect, test } from 'vitest';
import { Profiler } from './profiler.ts';

test('a trace keeps names as text, and gives streams of one name a track each', () => {
  const name = '"}]\n</script>';
  const backend = { time: (span) => Object.assign(span, { start: 1, end: 3 }) };
  const [first, second] = [1, 2].map(() => ({ name, backend }));
  const profiler = new Profiler();
  for (const queue of [first, second, first])
    profiler.time(queue, { kind: 'launch', name, groups: [1, 1, 1] }, () => {});
  const { traceEvents } = JSON.parse(profiler.profile('device').trace());
  expect(traceEvents.filter(({ ph }) => ph === 'X')).toMatchObject(
    [1, 2, 1].map((tid) => ({ name, tid, ts: 0, dur: 2000 })),
  );
  expect(traceEvents.filter(({ ph }) => ph === 'M').map(({ args }) => args.name)).toEqual([
    'device',
    name,
    `${name} (2)`,
  ]);
});
