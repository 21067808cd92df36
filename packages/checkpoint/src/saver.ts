/** Keeps a file up to date with a job: at intervals, and when the process is asked to end. */
import type { Snapshot } from './snapshot/snapshot.ts';

export interface SaveOptions {
  readonly path: string;
  /** Milliseconds from the start of one save to that of the next; a minute by default. `Infinity` saves only on SIGTERM. */
  readonly every?: number | undefined;
  /** Whether SIGTERM pauses and saves the job before the process ends. True by default. */
  readonly onSigterm?: boolean | undefined;
  /** Called once each save is on the disk. */
  readonly onSave?: ((snapshot: Snapshot) => void) | undefined;
}

export interface Saveable {
  /** A snapshot from which the job carries on; undefined once it has ended. */
  snapshot(): Promise<Snapshot | undefined>;
  suspend(): Promise<void>;
  fail(error: unknown): void;
}

const DEFAULT_INTERVAL = 60_000;
const LONGEST_TIMER = 2 ** 31 - 1;

const savedOnSigterm = new Set<Saver>();

/** A listener takes away the signal's usual effect, so this restores it, unless the program has listeners of its own. */
async function onSigterm(): Promise<void> {
  const hasOtherListeners = process.listenerCount('SIGTERM') > 1;
  const savers = [...savedOnSigterm];
  await Promise.all(savers.map((saver) => saver.saveForExit()));
  if (hasOtherListeners) return;
  process.off('SIGTERM', onSigterm);
  process.kill(process.pid, 'SIGTERM');
}

export class Saver {
  readonly #job: Saveable;
  readonly #options: SaveOptions;
  #timer: NodeJS.Timeout | undefined;
  #saving: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(job: Saveable, options: SaveOptions) {
    this.#job = job;
    this.#options = options;
    this.#schedule(performance.now());
    if (options.onSigterm === false) return;
    if (savedOnSigterm.size === 0) process.prependListener('SIGTERM', onSigterm);
    savedOnSigterm.add(this);
  }

  async saveForExit(): Promise<void> {
    await this.#job.suspend().catch(() => {});
    await this.#save();
  }

  /** Resolves once no save is under way. */
  close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    if (savedOnSigterm.delete(this) && savedOnSigterm.size === 0) process.off('SIGTERM', onSigterm);
    return this.#saving;
  }

  #schedule(lastStart: number): void {
    const { every = DEFAULT_INTERVAL } = this.#options;
    if (this.#isClosed || every > LONGEST_TIMER) return;
    const save = async () => {
      const start = performance.now();
      await this.#save();
      this.#schedule(start);
    };
    this.#timer = setTimeout(save, Math.max(lastStart + every - performance.now(), 0)).unref();
  }

  /** One at a time, so that an older snapshot never replaces a newer. A job that cannot be saved fails. */
  #save(): Promise<void> {
    const { path, onSave } = this.#options;
    const save = async () => {
      const snapshot = await this.#job.snapshot();
      if (!snapshot) return;
      await snapshot.save(path);
      onSave?.(snapshot);
    };
    this.#saving = this.#saving.then(save).catch((error) => this.#job.fail(error));
    return this.#saving;
  }
}
