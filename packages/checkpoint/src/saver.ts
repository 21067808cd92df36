/** Keeps a file up to date with a job: at intervals, and when the process is asked to end. */
import { requireNode } from './node.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

/** Where and how often a job saves itself. */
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
  /** The milliseconds for which the job has run. */
  worked(): number;
  suspend(): Promise<void>;
  fail(error: unknown): void;
}

const DEFAULT_INTERVAL = 60_000;
/** A save starts early by this many times the slowest so far, and by at least this long. */
const ALLOWANCE = { factor: 4, least: 1000 };
const LONGEST_TIMER = 2 ** 31 - 1;
/** The job keeps this many slices short of its interval: two may be under way, and one may run long. */
const SLICES_IN_RESERVE = 3;
const LEAST_SLICES = 10;

/** The longest slice with which a job can keep to its interval. */
export const longestSliceFor = (save: SaveOptions | undefined): number =>
  save ? (save.every ?? DEFAULT_INTERVAL) / LEAST_SLICES : Number.POSITIVE_INFINITY;

const savedOnSigterm = new Set<Saver>();

/** A listener takes away the signal's usual effect, so this restores it, unless the program has listeners of its own. */
async function onSigterm(): Promise<void> {
  const hasOtherListeners = process.listenerCount('SIGTERM') > 1;
  const savers = [...savedOnSigterm];
  await Promise.all(savers.map((saver) => saver.saveForExit()));
  if (hasOtherListeners) return;
  // Whoever awaits a job whose save failed must hear of it first.
  await new Promise(setImmediate);
  process.off('SIGTERM', onSigterm);
  process.kill(process.pid, 'SIGTERM');
}

export class Saver {
  readonly #job: Saveable;
  readonly #options: SaveOptions;
  readonly #every: number;
  readonly #reserve: number;
  #timer: NodeJS.Timeout | undefined;
  #saving: Promise<void> = Promise.resolve();
  /** The periodic save that is under way. */
  #round: Promise<void> | undefined;
  #slowest: number | undefined;
  /** The work that the file holds. */
  #savedWork: number | undefined;
  #isClosed = false;

  constructor(job: Saveable, options: SaveOptions, sliceMilliseconds: number) {
    this.#job = job;
    this.#every = options.every ?? DEFAULT_INTERVAL;
    this.#reserve = SLICES_IN_RESERVE * sliceMilliseconds;
    // The process may change its directory meanwhile.
    this.#options = { ...options, path: requireNode('path').resolve(options.path) };
    this.#schedule(performance.now());
    if (options.onSigterm === false) return;
    if (savedOnSigterm.size === 0) process.prependListener('SIGTERM', onSigterm);
    savedOnSigterm.add(this);
  }

  /** Whether one more slice could take the job further ahead of its file than the interval. */
  get isBehind(): boolean {
    return this.#job.worked() - (this.#savedWork ?? 0) + this.#reserve > this.#every;
  }

  /** Resolves when the save under way, or else a new one, is over. */
  catchUp(): Promise<void> {
    const round = async () => {
      clearTimeout(this.#timer);
      const start = performance.now();
      await (this.#job.worked() === this.#savedWork ? undefined : this.#save());
      this.#slowest = Math.max(this.#slowest ?? 0, performance.now() - start);
      this.#round = undefined;
      this.#schedule(start);
    };
    this.#round ??= round();
    return this.#round;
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
   * The file holds the job as of `lastStart`, and the job waits if the next save is not over `every` after that. Half of
   * `every` is the most that saves can be allowed, as each also ages the state that it holds.
   */
  #schedule(lastStart: number): void {
    const every = this.#every;
    if (this.#isClosed || every === Number.POSITIVE_INFINITY) return;
    const wanted = Math.max(ALLOWANCE.factor * (this.#slowest ?? every), ALLOWANCE.least) + this.#reserve;
    const wait = lastStart + every - Math.min(wanted, every / 2) - performance.now();
    this.#timer = setTimeout(() => this.catchUp(), Math.min(Math.max(wait, 0), LONGEST_TIMER)).unref();
  }

  /** One at a time, so that an older snapshot never replaces a newer. A job that cannot be saved fails. */
  #save(): Promise<void> {
    const { path, onSave } = this.#options;
    const save = async () => {
      const worked = this.#job.worked();
      const snapshot = await this.#job.snapshot();
      if (!snapshot) return;
      await snapshot.save(path);
      this.#savedWork = worked;
      onSave?.(snapshot);
    };
    this.#saving = this.#saving.then(save).catch((error) => this.#job.fail(error));
    return this.#saving;
  }
}
