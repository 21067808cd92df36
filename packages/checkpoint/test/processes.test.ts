import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { isRequired } from '../../../test/environment.ts';
import { resumeJob, Snapshot } from '../src/index.ts';
import { BACKENDS, open } from './backends.ts';
import { startChild } from './spawn.ts';
import { expectedMix, expectedSpin } from './workloads.ts';

const directory = mkdtempSync(join(tmpdir(), 'lockstep-'));
afterAll(() => rmSync(directory, { recursive: true }));

const present: string[] = [];
for (const [name, load] of Object.entries(BACKENDS)) {
  const hasDevice = await (await load()).devices().then(Boolean, () => false);
  if (hasDevice || isRequired(name)) present.push(name);
  else test.skip(`jobs move to and from ${name}`, () => {});
}

test(`jobs paused on each of ${present.join(', ')} finish in a new process on each`, async () => {
  const [groups, rounds, laps, steps] = [5, 300, 3, 200_000];
  await Promise.all(present.map((name) => startChild('pause', name, directory, groups, rounds, laps, steps).output()));
  const files = present.flatMap((name) => [`${directory}/${name}.mixer`, `${directory}/${name}.spinner`]);
  const { out, total } = expectedMix(groups, rounds);
  const expected = [
    { out: [...out], total: [...total] },
    { out: [...expectedSpin(laps * steps)], total: [] },
  ];
  const results = await Promise.all(present.map((name) => startChild('finish', name, ...files).output()));
  expect(results).toEqual(present.map(() => present.flatMap(() => expected)));
});

async function lapsIn(path: string): Promise<number> {
  await using device = await open('cpu');
  using job = await resumeJob(device, await Snapshot.load(path));
  await job.suspend();
  return (await job.args.reached.read())[0];
}

test('a job that is killed while it saves leaves a snapshot that only moves forward, and no litter', async () => {
  const own = mkdtempSync(join(directory, 'kills-'));
  const path = join(own, 'job');
  let laps = 0;
  for (const delay of [0, 7, 23]) {
    const { child, says, ended } = startChild('keep', 'cpu', path, 1, 2 ** 30, 100);
    await says('saved');
    await says('running');
    await sleep(50 + delay);
    child.kill('SIGKILL');
    await ended;
    const now = await lapsIn(path);
    expect(now).toBeGreaterThanOrEqual(laps);
    laps = now;
  }
  expect(laps).toBeGreaterThan(0);
  await (await Snapshot.load(path)).save(path);
  expect(readdirSync(own)).toEqual(['job']);
});

test.each(present)('SIGTERM saves a job on %s, then ends the process', async (name) => {
  const path = join(directory, `${name}.terminated`);
  const { child, says, ended } = startChild('keep', name, path, 'Infinity', 2 ** 30, 100);
  await says('running');
  child.kill('SIGTERM');
  expect(await ended).toEqual({ code: null, signal: 'SIGTERM' });
  expect(await lapsIn(path)).toBeGreaterThan(0);
});

test('a save that fails on SIGTERM is reported before the process ends', async () => {
  const own = mkdtempSync(join(directory, 'gone-'));
  const { child, says, output } = startChild('keep', 'cpu', join(own, 'job'), 'Infinity', 2 ** 30, 100);
  await says('running');
  rmSync(own, { recursive: true });
  child.kill('SIGTERM');
  await expect(output()).rejects.toThrow('ENOENT');
});
