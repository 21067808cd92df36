/** A client's view of what it submitted. It polls the ledger, so it misses nothing while Redis or it is away. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Device } from '@lockstep-gpu/core';
import { z } from 'zod';
import { ClusterError, JobError } from './errors.ts';
import { unpack } from './host.ts';
import type { SweepRecord } from './ledger.ts';
import type { Link } from './link.ts';
import { hasEnded, type JobState } from './records.ts';
import { callback, checked } from './schema.ts';
import { Shelf } from './shelf.ts';

/** How far a remote job has come, and on which worker. */
export interface JobStatus {
  readonly state: JobState;
  /** The share of its groups that have finished, from 0 to 1. */
  readonly progress: number;
  /** The worker that has it, or had it last. */
  readonly worker: string | undefined;
  /** Whether a snapshot of it is in the store. */
  readonly isSaved: boolean;
  /** How many workers were lost while they ran it. */
  readonly deaths: number;
  /** By worker, why it cannot run the job. */
  readonly refusals: Readonly<Record<string, string>>;
  /** Why it failed. */
  readonly reason: string | undefined;
}

/** The number of jobs in each state, and the share of the whole that is over. */
export type SweepStatus = Readonly<Record<JobState | 'progress', number>>;

/** For following a job or a sweep until it ends. */
export interface WaitOptions<Status> {
  /** Called whenever the status has changed. */
  readonly onProgress?: ((status: Status) => void) | undefined;
  /** Ends the wait, and not the work. */
  readonly signal?: AbortSignal | undefined;
}

export interface Context {
  readonly link: Link;
  readonly host: Device;
  readonly sweep: SweepRecord;
  readonly shelf: Shelf;
}

const WaitOptions = z.strictObject({ onProgress: callback().optional(), signal: z.instanceof(AbortSignal).optional() });
const POLL_MILLISECONDS = { least: 5, most: 250, shareOfQuiet: 0.1 };

export const contextOf = (link: Link, host: Device, sweep: SweepRecord): Context => ({
  link,
  host,
  sweep,
  shelf: new Shelf(link.store, sweep.uuid),
});

function present<T>({ id }: SweepRecord, found: T | undefined): T {
  if (found) return found;
  throw new ClusterError(`${JSON.stringify(id)} is gone: it was removed, it expired, or Redis lost it`);
}

function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal!.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** Yields each new status. The longer nothing has changed, the less often it looks. */
async function* changes<Status>(call: string, read: () => Promise<Status>, options: WaitOptions<Status>) {
  checked(call, WaitOptions, options);
  const { least, most, shareOfQuiet } = POLL_MILLISECONDS;
  let [last, changedAt] = ['', 0];
  for (;;) {
    const status = await unlessAborted(read(), options.signal);
    if (JSON.stringify(status) !== last) {
      [last, changedAt] = [JSON.stringify(status), performance.now()];
      options.onProgress?.(status);
      yield status;
    }
    await sleep(Math.min(least + shareOfQuiet * (performance.now() - changedAt), most));
  }
}

/** A job that was submitted to a cluster. */
export class RemoteJob<Result = Record<string, unknown>> {
  /** Its own, or its sweep's. */
  readonly id: string;
  /** Its place in its sweep; 0 for a lone job. */
  readonly index: number;
  readonly #context: Context;

  /** Use `submit` or `attach`. */
  constructor(context: Context, index: number) {
    this.id = context.sweep.id;
    this.index = index;
    this.#context = context;
  }

  /** Its present status. */
  async status(): Promise<JobStatus> {
    const record = await this.#record();
    const { state, progress, worker, deaths, refusals, reason } = record;
    return { state, progress, worker, isSaved: !hasEnded(record) && Boolean(record.save), deaths, refusals, reason };
  }

  /** Waits for the end. Rejects with a `JobError` if the job failed or was cancelled. */
  async result(options: WaitOptions<JobStatus> = {}): Promise<Result> {
    const { host, shelf, sweep } = this.#context;
    for await (const status of changes('result()', () => this.status(), options)) if (hasEnded(status)) break;
    const { state, reason, save } = await this.#record();
    if (state === 'failed' || state === 'cancelled') {
      throw new JobError(`job ${sweep.kind === 'sweep' ? `${this.index} of ` : ''}"${this.id}"`, state, reason);
    }
    // Redis may have lost its last second.
    if (state !== 'done') return this.result(options);
    const launches = await unpack(host, shelf, this.index, String(save));
    return (sweep.kind === 'sequence' ? launches : launches[0]) as Result;
  }

  /** Does nothing to a job that has ended. */
  async cancel(): Promise<void> {
    const { link, sweep } = this.#context;
    await link.ledger.job(sweep.uuid, this.index, (record) => ({ ...record, state: 'cancelled', save: undefined }));
  }

  async #record() {
    const { link, sweep } = this.#context;
    return present(sweep, await link.ledger.job(sweep.uuid, this.index));
  }
}

/** One kernel's jobs, one for each set of arguments. */
export class Sweep<Result = Record<string, unknown>> {
  readonly id: string;
  /** In the order of submission. */
  readonly jobs: readonly RemoteJob<Result>[];
  readonly #context: Context;

  /** Use `submitSweep` or `attachSweep`. */
  constructor(context: Context) {
    this.id = context.sweep.id;
    this.jobs = Array.from({ length: context.sweep.count }, (_, index) => new RemoteJob(context, index));
    this.#context = context;
  }

  /** How many of its jobs are in each state. */
  async status(): Promise<SweepStatus> {
    const { link, sweep } = this.#context;
    const { done, failed, cancelled, isCancelled, started } = present(sweep, await link.ledger.tally(sweep.uuid));
    const left = sweep.count - done - failed - cancelled;
    if (isCancelled || left === 0) {
      return { waiting: 0, running: 0, done, failed, cancelled: cancelled + left, progress: 1 };
    }
    const running = started.filter(({ state }) => state === 'running').length;
    const over = started.reduce((sum, { progress }) => sum + progress, sweep.count - left);
    return { waiting: left - running, running, done, failed, cancelled, progress: over / sweep.count };
  }

  /** Yields every job once, as it ends in any way. */
  async *ended(options: WaitOptions<SweepStatus> = {}): AsyncGenerator<RemoteJob<Result>> {
    const { link, sweep } = this.#context;
    const left = new Set(this.jobs);
    let seen = 0;
    for await (const { waiting, running } of changes('ended()', () => this.status(), options)) {
      for (const index of await link.ledger.ended(sweep.uuid, seen)) {
        seen++;
        if (left.delete(this.jobs[index]!)) yield this.jobs[index]!;
      }
      if (waiting + running === 0) return yield* left;
    }
  }

  /** In the order of submission. It rejects as soon as one job fails or is cancelled, and the others carry on. */
  async results(options: WaitOptions<SweepStatus> = {}): Promise<Result[]> {
    const results = new Array<Result>(this.jobs.length);
    for await (const job of this.ended(options)) results[job.index] = await job.result({ signal: options.signal });
    return results;
  }

  /** Cancels the jobs that have not ended. The results so far stay. */
  cancel(): Promise<void> {
    return this.#context.link.ledger.cancel(this.#context.sweep.uuid);
  }
}
