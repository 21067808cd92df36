/** Runs cases on one backend, sharing them out between child processes and replacing those that fail. */
import type { Case, Result, RunOptions } from '@lockstep-gpu/conformance';
import type { SuiteSource } from './cases.ts';
import { Child } from './child.ts';
import type { BackendSource } from './service.ts';
import { messageOf } from './terminal.ts';

export interface PoolOptions extends RunOptions {
  readonly suite: SuiteSource;
  readonly jobs: number;
  readonly timeoutSeconds: number;
  onResult(result: Result): void;
}

/** Loading modules and a driver is slow on a busy machine, however short the limit for a case. */
export const OPEN_SECONDS = 120;

function batchesOf(cases: readonly Case[]): string[][] {
  const batches = new Map<string, string[]>();
  for (const { address, batch = address } of cases) {
    if (!batches.has(batch)) batches.set(batch, []);
    batches.get(batch)!.push(address);
  }
  return [...batches.values()];
}

/** Gives a result for every case, in order. Rejects only if the backend does not open at all. */
export async function runInChildren(source: BackendSource, cases: readonly Case[], options: PoolOptions) {
  const { suite, jobs, onResult, ...runOptions } = options;
  const start = async () => {
    const child = new Child();
    try {
      return { child, names: await child.call(OPEN_SECONDS, 'open', source, suite, runOptions) };
    } catch (error) {
      child.stop();
      throw error;
    }
  };
  const { child: first, names } = await start();
  const queue = batchesOf(cases);
  const results = new Map<string, Result>();
  const record = (result: Result) => {
    results.set(result.case, result);
    onResult(result);
  };
  const failure = (address: string, reason: string): Result => ({ case: address, ...names, status: 'fail', reason });
  let whyStopped = '';

  const work = async (opened?: Child) => {
    let child = opened;
    while (queue.length > 0) {
      try {
        child ??= (await start()).child;
      } catch (error) {
        whyStopped = messageOf(error);
        return;
      }
      const batch = queue.shift() ?? [];
      while (child && batch.length > 0) {
        const address = batch.shift()!;
        const { result, lostDevice } = await child
          .call(options.timeoutSeconds, 'run', address)
          .catch((error) => ({ result: failure(address, messageOf(error)), lostDevice: true }));
        record(result);
        if (!lostDevice) continue;
        child.stop();
        child = undefined;
      }
      if (batch.length > 0) queue.unshift(batch);
    }
    child?.stop();
  };
  await Promise.all(Array.from({ length: Math.min(jobs, queue.length) }, (_, job) => work(job ? undefined : first)));
  for (const address of queue.flat()) record(failure(address, `not run, as the device did not reopen: ${whyStopped}`));
  return cases.map(({ address }) => results.get(address)!);
}
