import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Device, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { SingleBar } from 'cli-progress';
import { Option, program } from 'commander';
import { EVALUATIONS } from './dynamics.ts';
import { pictureField, plotMeans, rowsOf } from './pictures.ts';
import { type Problem, readProblem, volumeOf } from './problem.ts';
import { initialState, isFinished, type Progress, type State, simulate } from './simulation.ts';
import { readState, writeState } from './state-file.ts';

const BACKENDS = [cuda, opencl, webgpu, cpu];
const STANDARD_PROBLEM_4 = fileURLToPath(new URL('../problems/standard-problem-4.json', import.meta.url));

/** What a kill or a power cut can cost. */
const SAVE_EVERY_MS = 30_000;

async function savedOrNew(problem: Problem, stateFile: string): Promise<State> {
  if (!existsSync(stateFile)) return initialState(problem);
  const saved = await readState(stateFile);
  const changed = (Object.keys(problem) as (keyof Problem)[]).filter(
    (key) => JSON.stringify(problem[key]) !== JSON.stringify(saved.problem[key]),
  );
  if (changed.length > 0) {
    throw new Error(`${stateFile} is a run with another ${changed.join(', ')}. Pick another --out, or add --restart.`);
  }
  console.log(isFinished(saved) ? 'This run is complete. Add --restart to run it again.' : `Resuming ${stateFile}`);
  return saved;
}

function report({ phase, steps, seconds }: Progress, { cells }: Problem): string {
  const rate = ((phase === 'running' ? EVALUATIONS : 1) * steps * volumeOf(cells)) / seconds;
  return `${phase}: ${steps} steps in ${seconds.toFixed(3)} s, ${rate.toExponential(2)} cell updates a second`;
}

/** Runs until the end or a signal, and saves the state on the way and then. */
async function run(device: Device, from: State, stateFile: string): Promise<State> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  console.log(
    `${from.problem.cells.join('×')} cells, ${from.problem.tensor} tensor, on ${device.info.backend}: ${device.info.name}`,
  );
  const bar = new SingleBar({ format: '{phase} {bar} {percentage}% | step {steps}', clearOnComplete: true });
  const phases = new Map<string, Progress>();
  let [state, savedAt] = [from, performance.now()];
  bar.start(1, 0, { phase: 'preparing', steps: 0 });
  try {
    for await (const progress of simulate(device, from)) {
      const { phase, fraction, steps } = progress;
      if (steps > 0) phases.set(phase, progress);
      bar.update(fraction, { phase, steps });
      const isLast = stop.signal.aborted || (phase === 'running' && fraction === 1);
      if (isLast || performance.now() - savedAt > SAVE_EVERY_MS) {
        state = await progress.state();
        await writeState(stateFile, state);
        savedAt = performance.now();
      }
      if (isLast) break;
    }
  } finally {
    bar.stop();
  }
  for (const progress of phases.values()) console.log(report(progress, from.problem));
  return state;
}

async function writeResults(device: Device, state: State, folder: string): Promise<void> {
  const rows = rowsOf(state);
  const lines = rows.map((row) => `${Object.values(row).map((value) => Number(value.toPrecision(8)))}\n`);
  await writeFile(join(folder, 'table.csv'), `t,mx,my,mz\n${lines.join('')}`);
  await writeFile(join(folder, 'plot.svg'), plotMeans(state));
  await writeFile(join(folder, 'field.svg'), await pictureField(device, state));

  const shown = rows.filter((_, i) => i % Math.ceil((rows.length - 1) / 10) === 0 || i === rows.length - 1);
  const columns = (values: string[]) => values.map((value) => value.padStart(10)).join('');
  if (shown.length > 0) console.log(columns(['t (ns)', '<mx>', '<my>', '<mz>']));
  for (const { t, mx, my, mz } of shown) console.log(columns([t * 1e9, mx, my, mz].map((value) => value.toFixed(5))));
  console.log(`Wrote table.csv, plot.svg and field.svg in ${folder}`);
}

program
  .name('micromagnetics')
  .argument('[problem]', 'a JSON file (default: µMAG standard problem 4)')
  .addOption(
    new Option('-b, --backend <name>', 'the first with a device by default').choices(BACKENDS.map(({ name }) => name)),
  )
  .option('-o, --out <folder>', "for the results and the saved run (default: the problem's name, with .out)")
  .option('--restart', 'start again, and replace the run that is saved there')
  .action(async (file = STANDARD_PROBLEM_4, flags: { backend?: string; out?: string; restart?: true }) => {
    const problem = await readProblem(file);
    const folder = flags.out ?? `${basename(file, '.json')}.out`;
    const stateFile = join(folder, 'state.gz');
    let state = flags.restart ? initialState(problem) : await savedOrNew(problem, stateFile);
    const device = await openDevice(BACKENDS.filter(({ name }) => name === (flags.backend ?? name)));
    try {
      await mkdir(folder, { recursive: true });
      if (!isFinished(state)) state = await run(device, state, stateFile);
      await writeResults(device, state, folder);
    } finally {
      await device.close();
    }
    if (isFinished(state)) return;
    console.log('Stopped. To carry on, on any backend, run the command again without --restart.');
    process.exitCode = 130;
  });

await program.parseAsync().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
