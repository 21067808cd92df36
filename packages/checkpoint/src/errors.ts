import { LockstepError } from '@lockstep-gpu/core';

/** A snapshot was refused: it is damaged, too new, or not for the kernel that was named. */
export class SnapshotError extends LockstepError {
  override name = 'SnapshotError';
}
