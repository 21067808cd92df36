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

/** The time between two sightings of a job, and the laps that it made; unknown if the second is the kill. */
type Gap = { milliseconds: number; laps: number | undefined };

const medianOf = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The work in each list of gaps. In a gap of over two slices the job may have waited for a save, or the process for a
 * core, so that counts by its laps. What came after the last sighting counts as the most that any gap held.
 */
function workIn(lists: Gap[][], slice: number): number[] {
  const seen = lists.flat().filter(({ laps }) => laps > 0);
  assert.ok(seen.length > 0, 'the job never reported any progress');
  const pace = medianOf(seen.map(({ milliseconds, laps }) => milliseconds / laps));
  const most = Math.max(...seen.map(({ milliseconds, laps }) => Math.min(milliseconds, laps * pace)));
  const work = ({ milliseconds, laps }: Gap) =>
    Math.min(milliseconds, Math.max(2 * slice, laps === undefined ? most : laps * pace));
  return lists.map((gaps) => gaps.reduce((sum, gap) => sum + work(gap), 0));
}

async function kills(backend: string, count = '200', lanes = '1', interval = '500') {
  const [every, steps] = [Number(interval), 500_000];
  const expected = [...expectedSpin(LAPS * steps)];
  const slice = longestSliceFor({ path: directory, every });
  const unsaved: Gap[][] = [];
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
      const sightings = [
        { at: messages.find(({ started }) => started).started, laps: before },
        ...messages.filter(({ running }) => running),
        { at: killedAt },
      ];
      before = kept;
      // The job was last seen short of what the file holds at this time, so no earlier work is lost.
      const short = sightings.findLastIndex(({ laps }) => laps < kept);
      const lost = sightings.slice(Math.max(short, 0));
      // Nor is the part of the next gap that led up to the file's last lap but one.
      const [from, to] = lost;
      const held = kept - 1;
      if (from.laps < held && to.laps > held) {
        lost[0] = { at: from.at + ((to.at - from.at) * (held - from.laps)) / (to.laps - from.laps), laps: held };
      }
      unsaved.push(
        lost.slice(1).map(({ at, laps }, i) => ({
          milliseconds: Math.max(at - lost[i].at, 0),
          laps: laps === undefined ? undefined : laps - lost[i].laps,
        })),
      );
      ages.push(killedAt - lost[0].at);
    }
    assert.deepEqual(resultOf(await startChild('keep', backend, path, 'Infinity', LAPS, steps).output()), expected);
  };
  await Promise.all(Array.from({ length: Number(lanes) }, (_, i) => lane(`${directory}/${i}`)));
  const losses = workIn(unsaved, slice).map(Math.round);
  const [median, worst] = [medianOf(losses), Math.max(...losses)];
  console.log(`${losses.length} kills: every file opened, and every result is exact`);
  console.log(`work lost: ${median} ms at the median and ${worst} ms at worst, with an interval of ${every} ms`);
  console.log(`by the wall clock, the file was at most ${Math.ceil(Math.max(...ages))} ms old`);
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
