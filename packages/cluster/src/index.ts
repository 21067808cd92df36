/**
 * Jobs and sweeps on other machines.
 * @module cluster
 */
export { type Cluster, connect, type SubmitOptions, type SubmitSequenceOptions } from './client.ts';
export { ClusterError, JobError, MalformedJobError, StoreError } from './errors.ts';
export type { JobStatus, RemoteJob, Sweep, SweepStatus, WaitOptions } from './handles.ts';
export type { HostArguments, Results, Zeros } from './host.ts';
export type { WorkerInfo } from './ledger.ts';
export type { ClusterOptions } from './link.ts';
export type { JobState } from './records.ts';
export type { S3Options } from './store/open.ts';
export { startWorker, type Worker, type WorkerOptions } from './worker.ts';
