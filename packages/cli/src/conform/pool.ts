/** Runs cases on one backend, sharing them out between child processes and replacing those that fail. */
import type { Case, Result, RunOptions } from '@lockstep-gpu/conformance';
import type { BackendSource } from '../backends.ts';
import { Child, OPEN_SECONDS } from '../child.ts';
import { messageOf } from '../terminal.ts';
import type { SuiteSource } from './cases.ts';

export interface PoolOptions extends RunOptions {
  readonly suite: SuiteSource;
  readonly jobs: number;
  readonly timeoutSeconds: number;
  onResult(result: Result): void;
}

function batchesOf(cases: readonly Case[]): string[][] {
  const batches = new Map<string, string[]>();
  for (const { address, batch = address } of cases) {
    if (!batches.has(batch)) batches.set(batch, []);
    batches.get(batch)!.push(address);
  }
  return [...batches.values()];
}

/** Neighbouring cases mostly run the same kernels, so each process keeps to a stretch of them and compiles those once. */
function splitLongest(shares: readonly string[][][]): string[][] {
  const longest = shares.reduce((a, b) => (b.length > a.length ? b : a));
  return longest.splice(longest.length >> 1);
}

/** Reports a result for every case. Rejects only if the backend does not open at all. */
export async function runInChildren(source: BackendSource, cases: readonly Case[], options: PoolOptions) {
  const { suite, jobs, onResult: record, ...runOptions } = options;
  const start = async () => {
    const child = new Child();
    try {
      return { child, names: await child.call(OPEN_SECONDS, 'openSuite', source, suite, runOptions) };
    } catch (error) {
      child.stop();
      throw error;
    }
  };
  const { child: first, names } = await start();
  const shares = Array.from({ length: jobs }, (_, job) => (job === 0 ? batchesOf(cases) : []));
  const failure = (address: string, reason: string): Result => ({ case: address, ...names, status: 'fail', reason });
  let whyStopped = '';

  const work = async (queue: string[][], opened?: Child) => {
    let child = opened;
    while (shares.some((share) => share.length > 0)) {
      try {
        child ??= (await start()).child;
      } catch (error) {
        whyStopped = messageOf(error);
        return;
      }
      if (queue.length === 0) queue.push(...splitLongest(shares));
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
  await Promise.all(shares.slice(0, shares[0]!.length).map((share, job) => work(share, job ? undefined : first)));
  for (const address of shares.flat(2))
    record(failure(address, `not run, as the device did not reopen: ${whyStopped}`));
}
