/** One worker's turn at one job. Each change that it makes to the ledger is fenced: it counts only if none came later. */
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Job,
  joinSnapshot,
  type Layout,
  layoutOf,
  resumeJob,
  type Snapshot,
  SnapshotError,
  splitSnapshot,
} from '@lockstep-gpu/checkpoint';
import { ArgumentError, type Device, DeviceLostError, LaunchError } from '@lockstep-gpu/core';
import pRetry from 'p-retry';
import { ClusterError, describeError, MalformedJobError, StoreError } from './errors.ts';
import { readPieces } from './host.ts';
import type { Ledger, SweepRecord } from './ledger.ts';
import { afterDeath, failed, hasEnded, type JobRecord, refused, released } from './records.ts';
import { attemptOf, chunksOf, cut, type Manifest, newAttemptName, type Shelf, START } from './shelf.ts';

export interface Station {
  readonly id: string;
  readonly device: Device;
  readonly ledger: Ledger;
  readonly saveEvery: number;
  readonly maxJobBytes: number;
  /** Asks for the job to be saved and handed back. */
  readonly stopping: AbortSignal;
  onDeviceLost(error: Error): void;
}

export interface Assignment {
  readonly sweep: SweepRecord;
  readonly index: number;
  readonly shelf: Shelf;
  /** As this attempt claimed it. */
  readonly record: JobRecord;
  log(line: string): void;
}

type Change = (record: JobRecord) => JobRecord;

interface Loaded {
  readonly manifest: Manifest;
  readonly layout: Layout;
  readonly snapshot: Snapshot;
}

/** How often progress is reported, and so how soon a cancelled or superseded attempt stops. */
const BEAT_MILLISECONDS = 250;
/** A result is worth holding on to through an outage of the store. */
const RESULT_RETRIES = { retries: Number.POSITIVE_INFINITY, maxTimeout: 10_000, maxRetryTime: 600_000 };

const isMalformed = (error: unknown) => error instanceof MalformedJobError || error instanceof SnapshotError;
const isOutage = (error: unknown) => error instanceof ClusterError && !isMalformed(error);

export class Attempt {
  readonly #station: Station;
  readonly #assignment: Assignment;
  readonly #ended = new AbortController();
  /** Aborted once the job is no longer this attempt's. */
  readonly #lost = new AbortController();
  /** The name of each save that it has begun starts with this. */
  readonly #name: string;
  #saves = 0;
  #job: Job | undefined;
  #record: JobRecord | undefined;

  constructor(station: Station, assignment: Assignment) {
    this.#station = station;
    this.#assignment = assignment;
    this.#name = newAttemptName(assignment.record.attempt);
    this.#record = assignment.record;
  }

  /** Gives the job's record as it is afterwards. Rejects only if Redis or the store is at fault. */
  async run(): Promise<JobRecord | undefined> {
    const beating = this.#beat();
    const [work] = await Promise.allSettled([this.#work()]);
    const loss = await this.#free();
    this.#ended.abort();
    await beating;
    if (loss) this.#station.onDeviceLost(loss);
    const isDropped = this.#lost.signal.aborted;
    if (isDropped) this.#assignment.log('dropped, as it was cancelled or given to another worker');
    await this.#change(work.status === 'fulfilled' ? work.value : this.#outcomeOf(loss ?? work.reason));
    await this.#prune();
    if (work.status === 'rejected' && isOutage(work.reason) && !isDropped) throw work.reason;
    return this.#record;
  }

  async #work(): Promise<Change> {
    const { device, saveEvery, stopping } = this.#station;
    const { manifest, layout, snapshot } = await this.#loadLatest();
    if (stopping.aborted) return released;
    const job = await resumeJob(device, snapshot, { signal: this.#lost.signal });
    this.#job = job;

    const over = new AbortController();
    const wake = () => over.abort();
    job.done.then(wake, wake);
    stopping.addEventListener('abort', wake, { signal: over.signal });
    for (;;) {
      if (!stopping.aborted) await sleep(saveEvery, undefined, { signal: over.signal }).catch(() => {});
      const isLast = stopping.aborted;
      const paused = await job.pause();
      if (!paused) break;
      if (!isLast) job.resume();
      // Without this save the job can still finish, or start again from the one before.
      await this.#save(paused, manifest, job.progress).catch((error) =>
        this.#assignment.log(`not saved: ${describeError(error)}`),
      );
      if (isLast) return released;
    }
    await job.done;
    const save = await this.#storeResult(job, manifest, layout);
    return (record) => ({ ...record, state: 'done', progress: 1, save });
  }

  #outcomeOf(error: unknown): Change {
    if (isOutage(error)) return released;
    const reason = describeError(error);
    if (error instanceof DeviceLostError) {
      return (record) => afterDeath(record, this.#assignment.sweep.maxDeaths, `lost its device (${reason})`);
    }
    // Any other error, such as a limit or a driver's, may be this device's alone.
    const isJobsFault = isMalformed(error) || error instanceof LaunchError || error instanceof ArgumentError;
    return (record) => (isJobsFault ? failed(record, reason) : refused(record, this.#station.id, reason));
  }

  async #loadLatest(): Promise<Loaded> {
    const { record, shelf, log } = this.#assignment;
    if (record.save !== undefined) {
      try {
        const loaded = await this.#load(record.save);
        log('resumed from its snapshot');
        return loaded;
      } catch (error) {
        if (!isMalformed(error)) throw error;
        log(`its snapshot is of no use: ${describeError(error)}`);
      }
    }
    try {
      return await this.#load(START);
    } catch (error) {
      if (!isMalformed(error) || (await shelf.exists())) throw error;
      throw new Error("the job is not in this worker's store; give clients and workers the same one");
    }
  }

  async #load(save: string): Promise<Loaded> {
    const { shelf, index } = this.#assignment;
    const { device, maxJobBytes } = this.#station;
    const manifest = await shelf.getManifest(index, save);
    const outline = await shelf.getOutline(index, save, manifest);
    const layout = layoutOf(outline);
    const bytes = chunksOf(manifest).reduce((sum, chunk) => sum + chunk.bytes, 0);
    if (bytes > maxJobBytes) throw new RangeError(`the job has ${bytes} bytes, over this worker's ${maxJobBytes}`);
    const { maxBufferBytes } = device.info.limits;
    for (const { type, length } of layout.buffers) {
      if (type.size * length <= maxBufferBytes) continue;
      throw new RangeError(`a buffer has ${type.size * length} bytes, over the device's ${maxBufferBytes}`);
    }
    const [frames, ...buffers] = await shelf.getLists(index, save, [manifest.frames, ...manifest.buffers]);
    return { manifest, layout, snapshot: joinSnapshot({ ...outline, frames: Buffer.concat(frames!), buffers }) };
  }

  async #save(snapshot: Snapshot, from: Manifest, progress: number): Promise<void> {
    const { shelf, index } = this.#assignment;
    const save = `${this.#name}-${this.#saves++}`;
    const parts = splitSnapshot(snapshot);
    try {
      const lists = [[Buffer.from(parts.programs)], cut(parts.frames), ...parts.buffers];
      await shelf.putSave(index, save, lists, ([programs, frames, ...buffers]) => ({
        ...from,
        header: parts.header,
        programs: programs!,
        frames: frames!,
        buffers,
      }));
      await this.#change((latest) => ({ ...latest, save, progress, deathsSinceSave: 0, isLastRound: false }));
    } finally {
      await this.#prune();
    }
  }

  async #storeResult(job: Job, from: Manifest, { outputs }: Layout): Promise<string> {
    const { shelf, index, log } = this.#assignment;
    const written = new Set(outputs.flatMap((launch) => Object.values(launch).map(({ buffer }) => buffer)));
    const lists = await Promise.all(job.buffers.map((buffer, i) => (written.has(i) ? readPieces(buffer) : [])));
    const save = `${this.#name}-result`;
    const store = () => shelf.putSave(index, save, lists, (buffers) => ({ ...from, frames: [], buffers }));
    await pRetry(store, {
      ...RESULT_RETRIES,
      onFailedAttempt: ({ error }) => log(`its result is not stored yet: ${describeError(error)}`),
      shouldRetry: ({ error }) =>
        error instanceof StoreError && !this.#station.stopping.aborted && !this.#lost.signal.aborted,
    });
    return save;
  }

  async #beat(): Promise<void> {
    const { signal } = this.#ended;
    while (await sleep(BEAT_MILLISECONDS, true, { signal }).catch(() => false)) {
      // Redis may refuse writes for a while, which need not stop the work.
      await this.#change((record) => ({ ...record, progress: this.#job?.progress ?? record.progress })).catch(() => {});
    }
  }

  async #change(change: Change): Promise<void> {
    const { sweep, index, record: claim } = this.#assignment;
    const isMine = (record: JobRecord) =>
      record.state === 'running' && record.attempt === claim.attempt && record.token === claim.token;
    this.#record = await this.#station.ledger.job(sweep.uuid, index, (old) => (isMine(old) ? change(old) : old));
    if (!this.#record || !isMine(this.#record)) this.#lost.abort();
  }

  /** Whatever this leaves goes with the sweep. */
  async #prune(): Promise<void> {
    const { shelf, sweep, index, record: claim, log } = this.#assignment;
    try {
      const record = await this.#station.ledger.job(sweep.uuid, index);
      if (!record) return await shelf.remove();
      // Once another attempt has the job, its number may be no higher: Redis can lose its last second.
      const isOvertaken = !hasEnded(record) && record.token !== claim.token;
      const isOld = (save: string) => (isOvertaken ? save.startsWith(this.#name) : attemptOf(save) <= claim.attempt);
      await shelf.prune(index, (save) => save !== record.save && isOld(save));
    } catch (error) {
      log(`old snapshots were not removed: ${describeError(error)}`);
    }
  }

  /** Gives the error if the device has been lost. */
  async #free(): Promise<Error | undefined> {
    this.#job?.cancel();
    await this.#job?.done.catch(() => {});
    for (const buffer of this.#job?.buffers ?? []) buffer.dispose();
    // This also takes the job's own failure off the device, which the next must not inherit.
    const failure = await this.#station.device.synchronize().catch((error) => error);
    return failure instanceof DeviceLostError ? failure : undefined;
  }
}
