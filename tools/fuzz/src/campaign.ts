/** Shares the seeds of every backend among a fixed number of worker processes. */
import type { BackendName } from './backends.ts';
import { type Batch, type Failure, splitIntoBatches } from './batch.ts';
import { addStatistics, noStatistics, type Statistics } from './statistics.ts';
import { Worker } from './worker.ts';

export interface Plan extends Batch {
  readonly backends: readonly BackendName[];
  readonly jobs: number;
  /** The most kernels in one compilation. */
  readonly fuse: number;
  readonly checkpoint?: boolean;
  /** In seconds: until no more batches start, for one batch, and for shrinking one failure. */
  readonly timeLimit: number;
  readonly timeout: number;
  readonly shrink: number;
}

export interface Result {
  readonly backend: BackendName;
  device?: string;
  /** Why the device did not open. */
  error?: string;
  readonly statistics: Statistics;
  readonly failures: Failure[];
  /** From the start of the campaign to the backend's last batch. */
  seconds: number;
}

interface Track {
  readonly result: Result;
  readonly queue: Batch[];
  workers: number;
}

/** On each backend; the rest are listed by seed. */
const MOST_EXPLAINED = 4;

class Campaign {
  readonly tracks: Track[];
  readonly #plan: Plan;
  readonly #start = performance.now();

  constructor(plan: Plan) {
    this.#plan = plan;
    this.tracks = plan.backends.map((backend) => ({
      result: { backend, statistics: noStatistics(), failures: [], seconds: 0 },
      queue: splitIntoBatches(plan, plan.fuse),
      workers: 0,
    }));
  }

  get #seconds(): number {
    return (performance.now() - this.#start) / 1000;
  }

  /** Keeps one worker busy, each time on the backend with the most batches left for each of its workers. */
  async work(): Promise<void> {
    const backlog = ({ queue, workers }: Track) => queue.length / (workers + 1);
    while (this.#seconds < this.#plan.timeLimit) {
      const track = this.tracks.reduce((a, b) => (backlog(b) > backlog(a) ? b : a));
      if (track.queue.length <= track.workers) return;
      track.workers++;
      const worker = new Worker();
      try {
        track.result.device = await worker.call(
          this.#plan.timeout,
          'open',
          track.result.backend,
          this.#plan.checkpoint,
        );
        await this.#drain(worker, track);
      } catch (error) {
        track.result.error = (error as Error).message;
        track.queue.length = 0;
      }
      worker.stop();
      track.workers--;
    }
  }

  /** Ends early if the worker dies. */
  async #drain(worker: Worker, { result, queue }: Track): Promise<void> {
    const { timeLimit, timeout, shrink } = this.#plan;
    while (queue.length > 0 && this.#seconds < timeLimit) {
      const batch = queue.shift()!;
      const report = await worker.call(timeout, 'run', batch).catch((error: Error) => error);
      result.seconds = this.#seconds;
      if (report instanceof Error) {
        result.failures.push({ ...batch, kind: 'crash', detail: report.message });
        if (batch.count > 1) queue.unshift(...splitIntoBatches(batch, 1));
        return;
      }
      addStatistics(result.statistics, report.statistics);
      const first = result.failures.push(...report.failures) - report.failures.length;
      for (const [i, failure] of report.failures.slice(0, Math.max(0, MOST_EXPLAINED - first)).entries()) {
        const explained = await worker.call(timeout + shrink, 'explain', failure, shrink).catch(() => undefined);
        if (!explained) return;
        result.failures[first + i] = explained;
      }
    }
  }
}

/** Gives the results so far if `interrupted` comes first. */
export async function runCampaign(plan: Plan, interrupted: Promise<unknown>): Promise<Result[]> {
  const campaign = new Campaign(plan);
  await Promise.race([Promise.all(Array.from({ length: plan.jobs }, () => campaign.work())), interrupted]);
  return campaign.tracks.map(({ result }) => result);
}
