/** The other process of the tests that need one. It prints lines of JSON. */
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { resumeJob, Snapshot, startJob } from '../src/index.ts';
import { open } from './backends.ts';
import { lapsOf, mixer, mixerArgs, spinner, spinnerArgs } from './workloads.ts';

const [command, backend, ...rest] = process.argv.slice(2);
const device = await open(backend);
const say = (message: object) => console.log(JSON.stringify(message));

/** Pauses after the first slice that leaves a group stopped in mid-flight. */
async function pauseInside(start) {
  let pause = () => {};
  const job = start({ sliceMilliseconds: 0.05, onProgress: () => pause() });
  for (;;) {
    const snapshot = await new Promise<Snapshot>((resolve) => {
      pause = () => resolve(job.pause());
    });
    if (snapshot.stateBytes > 0) return snapshot;
    job.resume();
  }
}

const commands = {
  async pause(directory, groups, rounds, laps, steps) {
    const args = mixerArgs(device, Number(groups), Number(rounds));
    const mixing = await pauseInside((options) => startJob(device, mixer, args, { groups: Number(groups) }, options));
    await mixing.save(`${directory}/${backend}.mixer`);
    const spin = spinnerArgs(device, Number(laps), Number(steps));
    const spinning = await pauseInside((options) => startJob(device, spinner, spin, { groups: 1 }, options));
    await spinning.save(`${directory}/${backend}.spinner`);
  },

  async finish(...files) {
    for (const file of files) {
      const job = await resumeJob(device, await Snapshot.load(file));
      await job.done;
      say({ out: [...(await job.args.out.read())], total: [...((await job.args.total?.read()) ?? [])] });
    }
  },

  /** Carries on from the file if there is one, and keeps it up to date. */
  async keep(path, every, laps, steps) {
    const save = { path, every: Number(every), onSave: () => say({ saved: true }) };
    const report = async () => {
      const at = Date.now();
      say({ running: device.info.name, at, laps: lapsOf(await job.args.reached.read()) });
    };
    const options = { save, onProgress: () => report().catch(() => {}) };
    const job = existsSync(path)
      ? await resumeJob(device, await Snapshot.load(path), options)
      : startJob(device, spinner, spinnerArgs(device, Number(laps), Number(steps)), { groups: 1 }, options);
    say({ started: Date.now() });
    await job.done;
    say({ out: [...(await job.args.out.read())] });
  },

  async urgent() {
    startJob(device, spinner, spinnerArgs(device, 2 ** 30, 2 ** 30), { groups: 1 }, { priority: 'urgent' });
    await sleep(100);
    say({ running: true });
    await sleep(60_000);
  },
};

await commands[command](...rest);
await device.close();
