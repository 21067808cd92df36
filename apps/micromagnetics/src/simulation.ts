/** A whole run: relaxation if the problem asks for it, then the motion in the applied field. */
import type { Device, Recording } from '@lockstep-gpu/core';
import { type Clock, EVALUATIONS, startDynamics } from './dynamics.ts';
import { Magnet } from './magnet.ts';
import { type Problem, volumeOf } from './problem.ts';
import { type Descent, startRelaxation } from './relaxation.ts';

/** All that is needed to carry on, on any device. */
export interface State {
  readonly problem: Problem;
  /** Every x, then every y, then every z. */
  readonly m: Float32Array;
  /** ⟨m⟩ as x, y and z, for each row so far. */
  readonly table: Float32Array;
  readonly descent?: Descent | undefined;
  readonly clock?: Clock | undefined;
}

export function initialState(problem: Problem): State {
  const [count, length] = [volumeOf(problem.cells), Math.hypot(...problem.initial)];
  const m = new Float32Array(3 * count);
  for (const [c, value] of problem.initial.entries()) m.fill(value / length, c * count, (c + 1) * count);
  return { problem, m, table: new Float32Array() };
}

export const isFinished = ({ problem, table }: State): boolean => table.length === 3 * (problem.samples + 1);

export interface Progress {
  readonly phase: 'relaxing' | 'running';
  readonly fraction: number;
  /** Steps taken in this phase since the call, the cells' torques in them, and the seconds that they took. */
  readonly steps: number;
  readonly updates: number;
  readonly seconds: number;
  /** Reads the run as it stands. */
  state(): Promise<State>;
}

/** Long enough to hide the wait after each batch, and short enough to stop promptly. */
const BATCH_SECONDS = 0.05;

/** Queues steps in batches. How many there are in each has no effect on the results. */
async function* batches<R extends { stepsLeft: number }>({ step, read }: { step: Recording; read(): Promise<R> }) {
  let reading = await read();
  let [seconds, size] = [0, 1];
  yield { ...reading, seconds };
  while (reading.stepsLeft > 0) {
    const [start, count] = [performance.now(), Math.min(size, reading.stepsLeft)];
    for (let i = 0; i < count; i++) step.replay();
    reading = await read();
    const took = (performance.now() - start) / 1000;
    seconds += took;
    size = Math.ceil(count * Math.min(BATCH_SECONDS / took, 8));
    yield { ...reading, seconds };
  }
}

function meanOf(m: Float32Array): Float32Array {
  const count = m.length / 3;
  return new Float32Array(3).map((_, c) => m.subarray(c * count, (c + 1) * count).reduce((a, b) => a + b) / count);
}

/** Carries a run on from `from`, and reports after each batch of steps. Its buffers last as long as the device. */
export async function* simulate(device: Device, from: State): AsyncGenerator<Progress> {
  const { problem } = from;
  const cellCount = volumeOf(problem.cells);
  const magnet = new Magnet(device, problem, from.m);
  if (problem.relax && !from.clock) {
    const relaxation = startRelaxation(magnet, from.descent);
    for await (const { descent, fraction, seconds } of batches(relaxation)) {
      const state = async () => ({ ...from, m: await magnet.m.read(), descent });
      const steps = descent.steps - (from.descent?.steps ?? 0);
      yield { phase: 'relaxing', fraction, steps, updates: steps * cellCount, seconds, state };
    }
    for (const held of [relaxation.step, ...relaxation.buffers]) held.dispose();
  }
  const dynamics = startDynamics(magnet, from.clock, from.clock ? from.table : meanOf(await magnet.m.read()));
  for await (const { clock, fraction, seconds } of batches(dynamics)) {
    const state = async () => ({
      problem,
      m: await magnet.m.read(),
      table: await dynamics.table.read(0, clock.row),
      clock,
    });
    const steps = clock.steps - (from.clock?.steps ?? 0);
    yield { phase: 'running', fraction, steps, updates: EVALUATIONS * steps * cellCount, seconds, state };
  }
}
