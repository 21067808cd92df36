import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type Device, openDevice } from '@lockstep-gpu/core';
import { SingleBar } from 'cli-progress';
import { Option, program } from 'commander';
import { BACKEND_NAMES, BACKENDS } from './backends.ts';
import { pictureField, plotMeans, rowsOf } from './pictures.ts';
import { type Problem, readProblem, shippedProblem } from './problem.ts';
import { initialState, isFinished, type Progress, type State, simulate } from './simulation.ts';
import { readState, writeState } from './state-file.ts';

const STANDARD_PROBLEM_4 = shippedProblem('standard-problem-4');
const [TABLE, PLOT, FIELD] = ['table.csv', 'plot.svg', 'field.svg'] as const;

/** What a kill or a power cut can cost. */
const SAVE_EVERY_MS = 30_000;

async function savedOrNew(problem: Problem, stateFile: string): Promise<State> {
  if (!existsSync(stateFile)) {
    const other = [TABLE, PLOT, FIELD].map((name) => join(dirname(stateFile), name)).find(existsSync);
    if (other) throw new Error(`${other} is not of a saved run. Pick another --out, or add --restart to replace it.`);
    return initialState(problem);
  }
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

const report = ({ phase, steps, updates, seconds }: Progress): string =>
  `${phase}: ${steps} steps in ${seconds.toFixed(3)} s, ${(updates / seconds).toExponential(2)} cell updates a second`;

/** Runs until the end or a signal, and saves the state on the way and then. */
async function run(device: Device, from: State, stateFile: string): Promise<State> {
  const { cells, tensor } = from.problem;
  console.log(`Preparing ${cells.join('×')} cells, ${tensor} tensor, on ${device.info.backend}: ${device.info.name}`);
  const stop = new AbortController();
  const bar = new SingleBar({ format: '{phase} {bar} {percentage}% | step {steps}', clearOnComplete: true });
  const phases = new Map<string, Progress>();
  let [state, savedAt, hasBegun] = [from, performance.now(), false];
  try {
    for await (const progress of simulate(device, from)) {
      const { phase, fraction, steps } = progress;
      if (!hasBegun) {
        // Not sooner: a listener would have to wait for the tensor, and until now there was nothing to save.
        for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
        console.log('Ctrl-C stops and saves the run.');
        bar.start(1, fraction, { phase, steps });
        hasBegun = true;
      }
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
  for (const progress of phases.values()) console.log(report(progress));
  return state;
}

async function writeResults(device: Device, state: State, folder: string): Promise<void> {
  const rows = rowsOf(state);
  const lines = rows.map((row) => `${Object.values(row).map((value) => Number(value.toPrecision(8)))}\n`);
  await writeFile(join(folder, TABLE), `t,mx,my,mz\n${lines.join('')}`);
  await writeFile(join(folder, PLOT), plotMeans(state));
  await writeFile(join(folder, FIELD), await pictureField(device, state));

  const shown = rows.filter((_, i) => i % Math.ceil((rows.length - 1) / 10) === 0 || i === rows.length - 1);
  const columns = (values: string[]) => values.map((value) => value.padStart(10)).join('');
  if (shown.length > 0) console.log(columns(['t (ns)', '<mx>', '<my>', '<mz>']));
  for (const { t, mx, my, mz } of shown) console.log(columns([t * 1e9, mx, my, mz].map((value) => value.toFixed(5))));
  console.log(`Wrote ${TABLE}, ${PLOT} and ${FIELD} in ${folder}`);
}

program
  .name('micromagnetics')
  .argument('[problem]', 'a JSON file (default: µMAG standard problem 4)')
  .addOption(new Option('-b, --backend <name>', 'the first with a device by default').choices(BACKEND_NAMES))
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

await program.parseAsync().catch((error: Error) => program.error(error.message));
