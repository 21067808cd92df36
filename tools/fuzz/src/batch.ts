/** Consecutive seeds of one family: generating them, running them as one kernel, and explaining what fails. */
import { subgroupSizeFor } from '@lockstep-gpu/compiler';
import type { Bench, Problem } from './bench.ts';
import { evaluate, Fault, Undecided } from './evaluate/evaluate.ts';
import { Meaningless } from './evaluate/memory.ts';
import { type Real, sharpnessOf } from './evaluate/reals.ts';
import { FAMILY_SIZE, familyOf, makeFamily } from './generate/family.ts';
import { fuse, generate, type Trial } from './generate/generate.ts';
import { printCase } from './print.ts';
import type { Program } from './program.ts';
import { shrink } from './shrink.ts';
import type { Statistics } from './statistics.ts';

export interface Batch {
  readonly seed: number;
  readonly count: number;
}

/** `count` is 1, unless the kernels fail only when they are compiled together. */
export interface Failure extends Batch, Problem {
  /** The kernel and its launch. */
  readonly source?: string;
}

export function splitIntoBatches({ seed, count }: Batch, most: number): Batch[] {
  const batches: Batch[] = [];
  for (let next = seed; next < seed + count; next += batches.at(-1)!.count) {
    batches.push({ seed: next, count: Math.min(most, seed + count - next, FAMILY_SIZE - (next % FAMILY_SIZE)) });
  }
  return batches;
}

function prepare({ info: { features } }: Bench, { seed, count }: Batch) {
  const family = makeFamily(familyOf(seed));
  const { setup } = family;
  const machine = { ieeeF32: features.ieeeF32, subgroupSize: subgroupSizeFor(features, setup.groupSize) };
  return { setup, machine, trials: Array.from({ length: count }, (_, i) => generate(seed + i, family, machine)) };
}

function countChecks({ counts }: Statistics, { expected }: Trial): void {
  counts.kernels++;
  if (expected instanceof Fault) {
    counts.faults++;
    return;
  }
  counts.logLines += expected.logs.length;
  for (const cells of expected.allocations.values()) {
    for (const cell of cells.written) {
      const value = cells.values[cell] as bigint | Real;
      counts[
        typeof value === 'bigint' ? 'integers' : sharpnessOf(cells.typeAt(cell) === 'f64' ? 'f64' : 'f32', value)
      ]++;
    }
  }
}

function runTogether(bench: Bench, trials: readonly Trial[]) {
  const launches = trials.map(({ expected }, which) => ({ which, expected }));
  return bench.run(trials[0]!.program.setup, fuse(trials.map(({ program }) => program)), launches);
}

export async function runBatch(bench: Bench, batch: Batch): Promise<Failure[]> {
  const { trials } = bench.timed('generating', () => prepare(bench, batch));
  for (const trial of trials) countChecks(bench.statistics, trial);
  const problems = await runTogether(bench, trials);
  const failures: Failure[] = [];
  for (const [i, trial] of trials.entries()) {
    const [alone] = problems[i] && batch.count > 1 ? await runTogether(bench, [trial]) : [problems[i]];
    if (alone) failures.push({ seed: batch.seed + i, count: 1, ...alone });
  }
  const together = problems.find(Boolean);
  return failures.length === 0 && together ? [{ ...batch, ...together }] : failures;
}

/** The failure with its source, as small as `seconds` allow. */
export async function explain(bench: Bench, failure: Failure, seconds: number): Promise<Failure> {
  const { setup, machine, trials } = prepare(bench, failure);
  const body = fuse(trials.map(({ program }) => program));
  let { detail } = failure;
  const stillFails = async (program: Program) => {
    const expected = evaluate(program, machine);
    if (expected instanceof Undecided || expected instanceof Meaningless) return false;
    // The evaluator stops at a fault, and so cannot tell that an edited loop after it still ends.
    if (expected instanceof Fault && !(trials[program.which]!.expected instanceof Fault)) return false;
    const [problem] = await bench.run(program.setup, program.body, [{ which: program.which, expected }]);
    if (problem?.kind === failure.kind) detail = problem.detail;
    return problem?.kind === failure.kind;
  };
  for (const which of trials.keys()) {
    if (!(await stillFails({ setup, body, which }))) continue;
    const source = printCase(await shrink({ setup, body, which }, stillFails, seconds));
    return { ...failure, detail, source };
  }
  return { ...failure, detail: `${detail}\nIt did not fail again.` };
}

export const sourcesOf = (bench: Bench, batch: Batch): string[] =>
  prepare(bench, batch).trials.map(({ program }) => printCase(program));
