/** Prints the solver's table in docs/performance.md, and fails if standard problem 4 disagrees with mumax3. */
import { fork } from 'node:child_process';
import { on } from 'node:events';
import { extname, join } from 'node:path';
import { Argument, program } from 'commander';
import { BACKEND_NAMES } from './backends.ts';
import type { Timing } from './timed-run.ts';

/** ⟨m⟩ in mumax3's own test, and how near to it counts as agreement. */
const MUMAX3 = {
  relaxed: { mean: [0.96697, 0.12527, 0], within: 1e-3 },
  atEnd: { mean: [-0.98461, 0.12604, 0.04327], within: 5e-3 },
};
const LARGE_FILM_SECONDS = 0.3;
const TIMED_RUN = join(import.meta.dirname, `timed-run${extname(import.meta.filename)}`);

/** Compiling takes most of the time, so each run does that in a process of its own. Gives the function that times it. */
async function prepare(backend: string, problem: string, mostSeconds = Number.POSITIVE_INFINITY) {
  const child = fork(TIMED_RUN, [backend, problem, String(mostSeconds)]);
  const messages = on(child, 'message', { close: ['close'] });
  const next = async () => {
    const { done, value } = await messages.next();
    if (done) throw new Error(`${problem} failed on ${backend}`);
    return value[0];
  };
  await next();
  return (): Promise<Timing> => {
    child.send('go');
    return next();
  };
}

function distance(found: readonly number[], { mean, within }: typeof MUMAX3.relaxed): string {
  const greatest = Math.max(...mean.map((value, c) => Math.abs(found[c]! - value)));
  if (greatest <= within) return greatest.toExponential(0);
  process.exitCode = 1;
  return `${greatest.toExponential(2)}, over ${within}`;
}

const columnOf = ({ seconds, table }: Timing, film: Timing): Record<string, string> => ({
  'Standard problem 4: the time for 1 ns': `${seconds.toPrecision(2)} s`,
  'Its greatest difference from mumax3 in ⟨m⟩, relaxed': distance(table, MUMAX3.relaxed),
  'The same at 1 ns': distance(table.slice(-3), MUMAX3.atEnd),
  '2048², cell updates a second': (film.updates / film.seconds).toExponential(1).replace('+', ''),
});

program
  .name('bench:micromagnetics')
  .addArgument(new Argument('[backends...]').choices(BACKEND_NAMES).default(['cuda', 'opencl', 'webgpu']))
  .action(async (names: string[]) => {
    const prepared = await Promise.all(
      names.map((name) =>
        Promise.all([prepare(name, 'standard-problem-4'), prepare(name, 'large-film', LARGE_FILM_SECONDS)]),
      ),
    );
    const columns: Record<string, string>[] = [];
    for (const [standard, film] of prepared) columns.push(columnOf(await standard(), await film()));
    const header = ['', ...names];
    const rows = Object.keys(columns[0]!).map((label) => [label, ...columns.map((column) => column[label])]);
    for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  });

await program.parseAsync().catch((error: Error) => program.error(error.message));
