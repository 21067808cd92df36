/**
 * Checks that take too long for the test suite.
 *   kills BACKEND [COUNT] [LANES] [EVERY]   kills a job that saves itself, at random moments
 *   relay BACKENDS [STEPS]                  hands one long-running group from backend to backend, a process each
 */
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Snapshot } from '../src/index.ts';
import { longestSliceFor } from '../src/saver.ts';
import { contentsOf } from '../src/snapshot/snapshot.ts';
import { startChild } from './spawn.ts';
import { expectedSpin, lapsOf } from './workloads.ts';

const LAPS = 1000;
const directory = mkdtempSync(`${tmpdir()}/lockstep-`);

/** How far the job in the file had come. */
async function lapsIn(path: string): Promise<number> {
  const { steps, buffers } = contentsOf(await Snapshot.load(path));
  return lapsOf(new Int32Array(buffers[steps[0].args.reached.buffer].pieces[0].buffer));
}

const resultOf = (messages) => messages.find((message) => message.out)?.out;

async function kills(backend: string, count = '200', lanes = '1', interval = '500') {
  const [every, steps] = [Number(interval), 500_000];
  const expected = [...expectedSpin(LAPS * steps)];
  const slice = longestSliceFor({ path: directory, every });
  const losses: number[] = [];
  const ages: number[] = [];
  let left = Number(count);
  const lane = async (path: string) => {
    let before = 0;
    while (left > 0) {
      left--;
      const { child, says, ended, messages, output } = startChild('keep', backend, path, every, LAPS, steps);
      await says('started');
      await sleep(Math.random() * 2 * every);
      child.kill('SIGKILL');
      const killedAt = Date.now();
      if (!(await ended).signal || resultOf(messages)) {
        // It finished first, so the kill is still owed.
        assert.deepEqual(resultOf(messages) ?? (await output()), expected);
        rmSync(path, { force: true });
        before = 0;
        left++;
        continue;
      }
      const kept = existsSync(path) ? await lapsIn(path) : 0;
      assert.ok(kept >= before, `the file went back from lap ${before} to lap ${kept}`);
      before = kept;
      // The job was last seen short of what the file holds at this time, so no earlier work is lost.
      const short = messages.findLast(({ laps }) => laps < kept);
      // Until a slice before its first report, the driver was compiling and there was no work to lose.
      const begunAt = (messages.find(({ running }) => running)?.at ?? killedAt) - slice;
      const since = short?.at ?? begunAt;
      const times = [since, ...messages.map(({ at }) => at).filter((at) => at > since), killedAt];
      // In a longer silence than this, the job was waiting for a save or the process for a core.
      const work = times.slice(1).map((at, i) => Math.min(at - times[i], 2 * slice));
      losses.push(work.reduce((a, b) => a + b));
      ages.push(killedAt - since);
    }
    assert.deepEqual(resultOf(await startChild('keep', backend, path, 'Infinity', LAPS, steps).output()), expected);
  };
  await Promise.all(Array.from({ length: Number(lanes) }, (_, i) => lane(`${directory}/${i}`)));
  losses.sort((a, b) => a - b);
  const [median, worst] = [losses[losses.length >> 1], losses.at(-1)];
  console.log(`${losses.length} kills: every file opened, and every result is exact`);
  console.log(`work lost: ${median} ms at the median and ${worst} ms at worst, with an interval of ${every} ms`);
  console.log(`by the wall clock, the file was at most ${Math.max(...ages)} ms old`);
  assert.ok(worst <= every, `${losses.filter((loss) => loss > every).length} kills lost more than one interval`);
}

/** The default takes one group of a 2 GHz GPU ten seconds, at four cycles a step. */
async function relay(backends: string, total = '5e9') {
  const [path, steps] = [`${directory}/job`, Number(total) / LAPS];
  const legs = backends.split(',');
  let before = 0;
  for (const [i, backend] of legs.entries()) {
    const { child, says, ended, messages, output } = startChild('keep', backend, path, 'Infinity', LAPS, steps);
    await says('running');
    const start = performance.now();
    let laps = LAPS;
    if (i === legs.length - 1) assert.deepEqual(resultOf(await output()), [...expectedSpin(LAPS * steps)]);
    else {
      await sleep(1000);
      child.kill('SIGTERM');
      if (!(await ended).signal) await output().then(() => assert.fail(`it finished on ${backend}; give more steps`));
      laps = await lapsIn(path);
      assert.ok(laps > before && laps < LAPS, `${backend} went from lap ${before} to lap ${laps}`);
      assert.ok((await Snapshot.load(path)).stateBytes > 0, `${backend} did not stop inside the group`);
    }
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    const { running } = messages.find((message) => message.running);
    console.log(`${backend} (${running}): laps ${before} to ${laps} of ${LAPS} in ${seconds} s`);
    before = laps;
  }
  console.log('the result is exact');
}

const [check, ...args] = process.argv.slice(2);
await { kills, relay }[check](...args).finally(() => rmSync(directory, { recursive: true }));
