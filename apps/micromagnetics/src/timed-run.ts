/** A child of bench.ts. It prepares a problem, says so, and runs it when told to. */
import { once } from 'node:events';
import { openDevice } from '@lockstep-gpu/core';
import { BACKENDS } from './backends.ts';
import { readProblem, shippedProblem } from './problem.ts';
import { initialState, type Progress, simulate } from './simulation.ts';

export interface Timing extends Pick<Progress, 'updates' | 'seconds'> {
  /** ⟨m⟩ as x, y and z, for each row. */
  readonly table: readonly number[];
}

const [backend, problem, mostSeconds] = process.argv.slice(2);
const device = await openDevice(BACKENDS.filter(({ name }) => name === backend));
for await (const progress of simulate(device, initialState(await readProblem(shippedProblem(problem!))))) {
  const { phase, fraction, steps, updates, seconds } = progress;
  if (phase !== 'running') continue;
  if (steps === 0) {
    process.send!('ready');
    await once(process, 'message');
  } else if (fraction === 1 || seconds > Number(mostSeconds)) {
    process.send!({ updates, seconds, table: [...(await progress.state()).table] } satisfies Timing);
    break;
  }
}
await device.close();
