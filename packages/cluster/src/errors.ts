import { LockstepError } from '@lockstep-gpu/core';

/** Redis cannot be reached, is unsafe or refused a command, or it has no such job. */
export class ClusterError extends LockstepError {
  override name = 'ClusterError';
}

/** The folder or bucket cannot be read or written. That is no job's fault. */
export class StoreError extends ClusterError {
  override name = 'StoreError';
}

/** What is stored of a job is missing, damaged or invalid. */
export class MalformedJobError extends ClusterError {
  override name = 'MalformedJobError';
}

/** A job ended with no result. */
export class JobError extends LockstepError {
  override name = 'JobError';
  readonly state: 'failed' | 'cancelled';

  constructor(job: string, state: 'failed' | 'cancelled', reason = '') {
    super(state === 'failed' ? `${job} failed: ${reason}` : `${job} was cancelled`);
    this.state = state;
  }
}

export const describeError = (error: unknown): string =>
  error instanceof Error ? `${error.name}: ${error.message}` : String(error);

/** Clients' errors can carry the request that caused them, so only their text is ever passed on, through this. */
export function messageWithout(secrets: readonly string[], error: unknown): string {
  const { message, code, cause } = Object(error);
  const text = [message || code, cause?.code ?? cause?.message].filter(Boolean).join(': ');
  return secrets.filter(Boolean).reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
}
