/**
 * Checks that take too long for the test suite.
 *   kills BACKEND [COUNT] [LANES]   kills a job that saves itself, at random moments
 *   relay BACKENDS [STEPS]          hands one long-running group from backend to backend, a process each
 */
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Snapshot } from '../src/index.ts';
import { startChild } from './spawn.ts';
import { expectedSpin } from './workloads.ts';

const INTERVAL = 100;
const LAPS = 1000;
const directory = mkdtempSync(`${tmpdir()}/lockstep-`);

async function kills(backend: string, count = '200', lanes = '1') {
  const steps = 1_000_000;
  const ages: number[] = [];
  let left = Number(count);
  const expected = { out: [...expectedSpin(LAPS * steps)] };
  const lane = async (path: string) => {
    while (left-- > 0) {
      const { child, says, ended, output } = startChild('keep', backend, path, INTERVAL, LAPS, steps);
      await says('saved').catch(output);
      await sleep(Math.random() * 2 * INTERVAL);
      child.kill('SIGKILL');
      const killedAt = Date.now();
      const { signal } = await ended;
      if (signal) {
        await Snapshot.load(path);
        ages.push(killedAt - statSync(path).mtimeMs);
      } else {
        // It finished first, so the kill is still owed.
        assert.deepEqual((await output()).at(-1), expected);
        rmSync(path, { force: true });
        left++;
      }
    }
    const messages = await startChild('keep', backend, path, 'Infinity', LAPS, steps).output();
    assert.deepEqual(messages.at(-1), expected);
  };
  await Promise.all(Array.from({ length: Number(lanes) }, (_, i) => lane(`${directory}/${i}`)));
  const oldest = Math.max(...ages).toFixed(0);
  const late = ages.filter((age) => age > INTERVAL).length;
  console.log(
    `${ages.length} kills: every file opened, and at worst was ${oldest} ms old; ${late} were older than ${INTERVAL} ms`,
  );
}

async function relay(backends: string, total = '4e9') {
  const steps = Number(total) / LAPS;
  const legs = backends.split(',');
  for (const [i, backend] of legs.entries()) {
    const { child, says, ended, output } = startChild('keep', backend, `${directory}/job`, 'Infinity', LAPS, steps);
    await says('running');
    const start = performance.now();
    if (i === legs.length - 1) assert.deepEqual((await output()).at(-1), { out: [...expectedSpin(LAPS * steps)] });
    else {
      await sleep(1000);
      child.kill('SIGTERM');
      if (!(await ended).signal) await output().then(() => assert.fail(`it finished on ${backend}; give more steps`));
    }
    console.log(`${backend}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  }
  console.log('the result is exact');
}

const [check, ...args] = process.argv.slice(2);
await { kills, relay }[check](...args).finally(() => rmSync(directory, { recursive: true }));
