/** Prints the solver's table in docs/performance.md, and fails if standard problem 4 disagrees with mumax3. */
import { type Backend, openDevice } from '@lockstep-gpu/core';
import { Argument, program } from 'commander';
import { BACKEND_NAMES, BACKENDS } from './backends.ts';
import { type Problem, readProblem, shippedProblem } from './problem.ts';
import { initialState, simulate } from './simulation.ts';

/** ⟨m⟩ in mumax3's own test, and how near to it counts as agreement. */
const MUMAX3 = {
  relaxed: { mean: [0.96697, 0.12527, 0], within: 1e-3 },
  atEnd: { mean: [-0.98461, 0.12604, 0.04327], within: 5e-3 },
};
const LARGE_FILM_SECONDS = 0.5;

async function run(backend: Backend, problem: Problem, mostSeconds = Number.POSITIVE_INFINITY) {
  const device = await openDevice(backend);
  try {
    for await (const progress of simulate(device, initialState(problem))) {
      if (progress.phase !== 'running') continue;
      if (progress.fraction === 1 || progress.seconds > mostSeconds)
        return { ...progress, ...(await progress.state()) };
    }
    throw new Error('the run ended before its duration');
  } finally {
    await device.close();
  }
}

function distance(found: Float32Array, { mean, within }: typeof MUMAX3.relaxed): string {
  const greatest = Math.max(...mean.map((value, c) => Math.abs(found[c]! - value)));
  if (greatest <= within) return greatest.toExponential(0);
  process.exitCode = 1;
  return `${greatest.toExponential(2)}, over ${within}`;
}

async function columnOf(backend: Backend): Promise<Record<string, string>> {
  const { seconds, table } = await run(backend, await readProblem(shippedProblem('standard-problem-4')));
  const film = await run(backend, await readProblem(shippedProblem('large-film')), LARGE_FILM_SECONDS);
  return {
    'Standard problem 4: the time for 1 ns': `${seconds.toPrecision(2)} s`,
    'Its greatest difference from mumax3 in ⟨m⟩, relaxed': distance(table, MUMAX3.relaxed),
    'The same at 1 ns': distance(table.subarray(-3), MUMAX3.atEnd),
    '2048², cell updates a second': (film.updates / film.seconds).toExponential(1).replace('+', ''),
  };
}

program
  .name('bench:micromagnetics')
  .addArgument(new Argument('[backends...]').choices(BACKEND_NAMES).default(['cuda', 'opencl', 'webgpu']))
  .action(async (names: string[]) => {
    const columns: Record<string, string>[] = [];
    for (const wanted of names) columns.push(await columnOf(BACKENDS.find(({ name }) => name === wanted)!));
    const header = ['', ...names];
    const rows = Object.keys(columns[0]!).map((label) => [label, ...columns.map((column) => column[label])]);
    for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  });

await program.parseAsync().catch((error: Error) => program.error(error.message));
