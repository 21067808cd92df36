import type { Buffer } from '@lockstep-gpu/core';
import type { Execution } from './execution.ts';
import { JobDevice } from './job-device.ts';
import { longestSliceFor, type SaveOptions, Saver } from './saver.ts';
import { type Arbiter, hardwareOf, RELIEF_MILLISECONDS } from './schedule/arbiter.ts';
import { sharedArbiterOf } from './schedule/client.ts';
import { Slicer, usualSliceOf } from './slicer.ts';
import { capture } from './snapshot/contents.ts';
import { type Snapshot, snapshotOf } from './snapshot/snapshot.ts';

/** For `startJob`, `startSequence` and `resumeJob`. */
export interface JobOptions {
  /** A background job, the default, gives way to urgent jobs and to ordinary launches on its device. */
  readonly priority?: 'background' | 'urgent' | undefined;
  /** Cancels the job. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each slice, with `job.progress`. */
  readonly onProgress?: ((progress: number) => void) | undefined;
  /** Keeps a snapshot of the job in a file. */
  readonly save?: SaveOptions | undefined;
  /** How long one launch may hold the device: by default 10, or where it can be told to stop sooner 200 (50 with `onProgress`). */
  readonly sliceMilliseconds?: number | undefined;
}

/** Whether a job is under way, or how it ended. */
export type JobState = 'running' | 'paused' | 'done' | 'failed' | 'cancelled';

/** Work that can be stopped in mid-kernel. Until it is done, its outputs are partial and its inputs must not change. */
export class Job<Args = Readonly<Record<string, unknown>>> {
  /** Rejects if a launch fails, a save fails, or the job is cancelled. It stays pending while the job is paused. */
  readonly done: Promise<void>;
  /** What `resumeJob` allocated, for the caller to dispose. The arguments are these or, where they overlap, views of them. */
  readonly buffers: readonly Buffer[];
  readonly #execution: Execution;
  readonly #slicer: Slicer;
  readonly #arbiter: Arbiter;
  readonly #options: JobOptions;
  readonly #saver: Saver | undefined;
  #state: JobState = 'paused';
  #settle!: (outcome: Promise<void>) => void;
  /** Resolves when the latest spell of running is over, and the device is free of the job. Never rejects. */
  #spell: Promise<void> = Promise.resolve();
  #withdraw: (() => void) | undefined;

  /** Use `startJob`, `startSequence` or `resumeJob`. */
  constructor(execution: Execution, turn: number, options: JobOptions, buffers: readonly Buffer[]) {
    const { sliceMilliseconds, onProgress, save, signal } = options;
    this.done = new Promise((resolve) => {
      this.#settle = resolve;
    });
    // Whoever cancels a job need not wait for it.
    this.done.catch(() => {});
    this.buffers = buffers;
    this.#execution = execution;
    const wanted = sliceMilliseconds ?? usualSliceOf(execution.device, onProgress !== undefined);
    const slice = Math.min(wanted, longestSliceFor(save));
    this.#slicer = new Slicer(execution, turn, slice, () => onProgress?.(this.progress));
    this.#arbiter = sharedArbiterOf(hardwareOf(execution.device.info));
    this.#options = options;
    const saveable = {
      snapshot: () => this.#snapshot(),
      worked: () => this.#slicer.worked,
      suspend: () => this.suspend(),
      fail: (error: unknown) => this.#end('failed', error),
    };
    this.#saver = save && new Saver(saveable, save, slice);
    signal?.addEventListener('abort', this.#onAbort);
    if (signal?.aborted) this.#onAbort();
    this.resume();
  }

  get state(): JobState {
    return this.#state;
  }

  /** The share of the job's groups that have finished, from 0 to 1, as of the latest slice. */
  get progress(): number {
    return this.#execution.progressAt(this.#slicer.status);
  }

  /** The arguments of its first launch. */
  get args(): Args {
    return this.#execution.steps[0]!.args as Args;
  }

  /** The arguments of each launch of a sequence. */
  get launches(): readonly { readonly args: Readonly<Record<string, unknown>> }[] {
    return this.#execution.steps.map(({ args }) => ({ args }));
  }

  /** Stops the job where it is, and copies nothing. Resolves once the device is free of it. */
  async suspend(): Promise<void> {
    if (this.#state === 'running') this.#state = 'paused';
    this.#interrupt();
    await this.#spell;
    if (this.#state === 'failed' || this.#state === 'cancelled') await this.done;
  }

  /** Suspends the job and takes a snapshot of it; undefined if it had finished. */
  async pause(): Promise<Snapshot | undefined> {
    await this.suspend();
    const snapshot = await this.#snapshot();
    if (!snapshot && this.#hasEnded) await this.done;
    return snapshot;
  }

  /** Carries on in place after `suspend` or `pause`. Does nothing to a job that is not paused. */
  resume(): this {
    if (this.#state !== 'paused') return this;
    this.#state = 'running';
    this.#spell = this.#spell.then(() => this.#run()).catch((error) => this.#end('failed', error));
    return this;
  }

  /** Ends the job and frees its state, leaving its outputs partial. `done` rejects with `reason`. */
  cancel(reason: unknown = new DOMException('the job was cancelled', 'AbortError')): void {
    this.#end('cancelled', reason);
  }

  /** Cancels it, for `using`. */
  [Symbol.dispose](): void {
    this.cancel();
  }

  get #hasEnded(): boolean {
    return this.#state !== 'running' && this.#state !== 'paused';
  }

  readonly #onAbort = () => this.cancel(this.#options.signal!.reason);

  #interrupt(): void {
    this.#withdraw?.();
    this.#slicer.interrupt();
  }

  async #snapshot(): Promise<Snapshot | undefined> {
    if (this.#hasEnded) return undefined;
    this.#slicer.interrupt();
    return snapshotOf(await JobDevice.of(this.#execution.device).own(() => capture(this.#execution)));
  }

  async #run(): Promise<void> {
    const isUrgent = this.#options.priority === 'urgent';
    const arbiter = this.#arbiter;
    const leave = isUrgent ? arbiter.beginUrgent() : JobDevice.of(this.#execution.device).watch(arbiter);
    try {
      while (this.#state === 'running' && !this.#slicer.isComplete) {
        if (this.#saver?.isBehind) await this.#waitFor(this.#saver);
        else await (isUrgent ? this.#slicer.run(() => !this.#saver?.isBehind) : this.#runInBackground());
      }
    } finally {
      leave();
    }
    if (this.#slicer.isComplete) this.#end('done');
  }

  #waitFor(saver: Saver): Promise<void> {
    return new Promise((resolve) => {
      this.#withdraw = resolve;
      void saver.catchUp().then(resolve);
    });
  }

  async #runInBackground(): Promise<void> {
    let isPreempted = false;
    const { granted, withdraw } = this.#arbiter.request(() => {
      isPreempted = true;
      this.#slicer.giveWay();
    });
    this.#withdraw = withdraw;
    const grant = await granted;
    try {
      if (!grant || isPreempted || this.#state !== 'running') return;
      await (grant.isRelief
        ? this.#slicer.runBriefly(RELIEF_MILLISECONDS)
        : this.#slicer.run(() => !grant.isContested() && !this.#saver?.isBehind, grant.isContested()));
    } finally {
      grant?.release();
    }
  }

  #end(state: 'done' | 'failed' | 'cancelled', reason?: unknown): void {
    if (this.#hasEnded) return;
    this.#state = state;
    this.#interrupt();
    this.#options.signal?.removeEventListener('abort', this.#onAbort);
    const finish = async () => {
      await Promise.all([this.#spell, this.#saver?.close()]);
      if (state === 'failed') this.#execution.spreadFailure();
      this.#execution.dispose();
      if (state !== 'done') throw reason;
    };
    this.#settle(finish());
  }
}
