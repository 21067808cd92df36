/** Keeps a file up to date with a job: at intervals, and when the process is asked to end. */
import { requireNode } from './node.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

export interface SaveOptions {
  readonly path: string;
  /** The most work, in milliseconds, that a kill may lose; a minute by default. `Infinity` saves only on SIGTERM. */
  readonly every?: number | undefined;
  /** Whether SIGTERM pauses and saves the job before the process ends. True by default. */
  readonly onSigterm?: boolean | undefined;
  /** Called once each save is on the disk. */
  readonly onSave?: ((snapshot: Snapshot) => void) | undefined;
}

export interface Saveable {
  /** A snapshot from which the job carries on; undefined once it has ended. */
  snapshot(): Promise<Snapshot | undefined>;
  /** Changes whenever the job runs; undefined while it does. */
  restingAt(): unknown;
  suspend(): Promise<void>;
  fail(error: unknown): void;
}

const DEFAULT_INTERVAL = 60_000;
/** A save starts early by this many times the slowest so far, and by at least this long. */
const ALLOWANCE = { factor: 4, least: 1000 };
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
  #savedAt: unknown;
  #isClosed = false;

  constructor(job: Saveable, options: SaveOptions) {
    this.#job = job;
    // The process may change its directory meanwhile.
    this.#options = { ...options, path: requireNode('path').resolve(options.path) };
    this.#schedule(performance.now(), undefined);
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

  /**
   * The file holds the job as of `lastStart`, so the next save must be over, and not just begun, `every` after that.
   * Half of `every` is the most that saves can be allowed, as each also ages the state that it holds.
   */
  #schedule(lastStart: number, slowest: number | undefined): void {
    const { every = DEFAULT_INTERVAL } = this.#options;
    if (this.#isClosed || every === Number.POSITIVE_INFINITY) return;
    const allowance = Math.min(Math.max(ALLOWANCE.factor * (slowest ?? every), ALLOWANCE.least), every / 2);
    const save = async () => {
      const start = performance.now();
      const restingAt = this.#job.restingAt();
      if (restingAt === undefined || restingAt !== this.#savedAt) await this.#save();
      this.#savedAt = restingAt;
      this.#schedule(start, Math.max(slowest ?? 0, performance.now() - start));
    };
    const wait = lastStart + every - allowance - performance.now();
    this.#timer = setTimeout(save, Math.min(Math.max(wait, 0), LONGEST_TIMER)).unref();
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
