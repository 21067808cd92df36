/**
 * What the queue remembers of each command until it is known to have worked. Failures surface late, so they are traced
 * by replaying these in order; while nothing fails, an entry costs one array element and is never looked at again.
 */
import type { ReportTable } from '@lockstep-gpu/compiler';
import type { ByteRange } from './backend.ts';
import type { Poison } from './poison.ts';

/** The memory that a launch depends on and changes. Repeated launches share one. No range is empty. */
export interface LaunchEntry {
  readonly kind: 'launch';
  readonly kernel: string;
  readonly reads: readonly ByteRange[];
  readonly writes: readonly ByteRange[];
  /** The outputs that the kernel never reads, which a successful launch makes good. */
  readonly replaces: readonly ByteRange[];
  /** Present if the launch takes a slot in the report buffer. */
  readonly reports: ReportTable | undefined;
}

export interface ReadEntry {
  readonly kind: 'read';
  readonly source: ByteRange;
  /** Set by `replay` if the bytes that were read are not to be trusted. */
  error?: Error | undefined;
}

export type JournalEntry =
  | LaunchEntry
  | ReadEntry
  | { readonly kind: 'overwrite'; readonly target: ByteRange }
  | { readonly kind: 'copy'; readonly target: ByteRange; readonly source: ByteRange }
  | { readonly kind: 'free'; readonly allocation: unknown }
  /** A transfer of the report buffer itself. */
  | { readonly kind: 'report' };

/** Applies one command to `poison`. `failure` is the command's own, if it had one. */
export function replay(poison: Poison, entry: JournalEntry, failure: Error | undefined): void {
  switch (entry.kind) {
    case 'launch': {
      // Bad input may well be why a launch failed, so the earlier failure is the one to pass on.
      let error: Error | undefined;
      for (const range of entry.reads) error ??= poison.errorIn(range);
      error ??= failure;
      for (const range of error ? entry.writes : entry.replaces) poison.set(range, error);
      break;
    }
    case 'read':
      entry.error = poison.errorIn(entry.source) ?? failure;
      break;
    case 'overwrite':
      poison.set(entry.target, failure);
      break;
    case 'copy':
      if (failure) poison.set(entry.target, failure);
      else poison.copy(entry.target, entry.source);
      break;
    case 'free':
      poison.forget(entry.allocation);
      break;
  }
}
