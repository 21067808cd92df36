/**
 * Jobs that pause in mid-kernel, and their snapshots.
 * @module checkpoint
 */
export { SnapshotError } from './errors.ts';
export type { Job, JobOptions, JobState } from './job.ts';
export type { SaveOptions } from './saver.ts';
export { type Scheduler, startScheduler } from './schedule/server.ts';
export { piecesOf } from './snapshot/contents.ts';
export type { Outline } from './snapshot/outline.ts';
export {
  joinSnapshot,
  type Layout,
  layoutOf,
  outlineJob,
  type SnapshotParts,
  splitSnapshot,
} from './snapshot/parts.ts';
export { Snapshot } from './snapshot/snapshot.ts';
export { type ResumeOptions, resumeJob, type SequenceOptions, signatureOf, startJob, startSequence } from './start.ts';
export { launchWithStops, type StopPlan } from './testing.ts';
