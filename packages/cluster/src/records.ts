/** What Redis knows of a job, and the ways in which that changes. */
import { z } from 'zod';
import { Count } from './schema.ts';

export const JobRecord = z.object({
  state: z.enum(['waiting', 'running', 'done', 'failed', 'cancelled']),
  /** How often it had been delivered when it was last claimed. Only that attempt may change it. */
  attempt: Count,
  /** The claim's own mark, since a Redis that lost its last second can number two attempts alike. */
  token: z.string().optional(),
  worker: z.string().optional(),
  progress: z.number(),
  /** The name of its latest snapshot in the store, or of its result. */
  save: z.string().optional(),
  /** Workers that were lost while they ran it. */
  deaths: Count,
  deathsSinceSave: Count,
  /** By worker, why it cannot run the job. */
  refusals: z.record(z.string(), z.string()),
  /** Since when every worker has refused it. */
  strandedSince: z.number().optional(),
  /** Its refusals were forgotten once, and it has not been saved since. */
  isLastRound: z.boolean().optional(),
  reason: z.string().optional(),
});
export type JobRecord = z.infer<typeof JobRecord>;
/** Whether a remote job is waiting or running, or how it ended. */
export type JobState = JobRecord['state'];

export const UNTOUCHED: JobRecord = {
  state: 'waiting',
  attempt: 0,
  progress: 0,
  deaths: 0,
  deathsSinceSave: 0,
  refusals: {},
};

/** A job that saves between deaths is getting somewhere, and is allowed this many times as many. */
const DEATHS_WITH_SAVES = 10;
const LONGEST_REASON = 4000;

export const hasEnded = ({ state }: Pick<JobRecord, 'state'>): boolean => state !== 'waiting' && state !== 'running';

export const failed = (record: JobRecord, reason: string): JobRecord => ({
  ...record,
  state: 'failed',
  save: undefined,
  reason: reason.slice(0, LONGEST_REASON),
});

export const released = (record: JobRecord): JobRecord => ({ ...record, state: 'waiting' });

export const refused = (record: JobRecord, worker: string, reason: string): JobRecord => ({
  ...released(record),
  refusals: { ...record.refusals, [worker]: reason.slice(0, LONGEST_REASON) },
});

export function afterDeath(record: JobRecord, maxDeaths: number, cause = 'stopped answering'): JobRecord {
  const next = { ...released(record), deaths: record.deaths + 1, deathsSinceSave: record.deathsSinceSave + 1 };
  if (next.deathsSinceSave < maxDeaths && next.deaths < DEATHS_WITH_SAVES * maxDeaths) return next;
  return failed(next, `${next.deaths} workers were lost while running it; the last, ${record.worker}, ${cause}`);
}

/**
 * A job that every live worker has refused waits for `patience`, in which a larger one may restart or memory come free.
 * Then each tries once more, and it fails if all refuse again.
 */
export function afterWaiting(record: JobRecord, workers: readonly string[], now: number, patience: number): JobRecord {
  const refusals = Object.fromEntries(Object.entries(record.refusals).filter(([worker]) => workers.includes(worker)));
  if (!workers.every((worker) => Object.hasOwn(refusals, worker))) {
    return { ...record, refusals, strandedSince: undefined };
  }
  const { strandedSince = now } = record;
  if (!record.isLastRound) {
    return now - strandedSince < patience
      ? { ...record, strandedSince }
      : { ...record, refusals: {}, isLastRound: true };
  }
  const reasons = Object.entries(record.refusals).map(([worker, reason]) => `\n  ${worker}: ${reason}`);
  return failed(record, `no worker can run it${reasons.join('')}`);
}
