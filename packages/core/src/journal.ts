/**
 * What the queue remembers of each command until it is known to have worked. Failures surface late, so they are traced
 * by replaying these in order; while nothing fails, an entry costs one array element and is never looked at again.
 */
import type { BufferAccess, ReportTable } from '@lockstep-gpu/compiler';
import type { ByteRange } from './backend.ts';
import type { Poison } from './poison.ts';

export interface BufferEffect {
  readonly access: BufferAccess;
  /** Whether the kernel loads from it, whatever it is declared as. */
  readonly isRead: boolean;
}

/** Repeated launches share one. */
export interface LaunchEntry {
  readonly kind: 'launch';
  readonly kernel: string;
  /** The buffers that were passed, and what the kernel does to each. */
  readonly ranges: readonly ByteRange[];
  readonly effects: readonly BufferEffect[];
  /** Present if the launch takes a slot in the report buffer. */
  readonly reports: ReportTable | undefined;
  /** The stack of the call, in debug mode. */
  readonly origin?: string | undefined;
}

/** Commands that the backend runs as one. */
export interface GraphEntry {
  readonly kind: 'graph';
  readonly entries: readonly JournalEntry[];
}

export interface ReadEntry {
  readonly kind: 'read';
  readonly source: ByteRange;
  /** Set by `replay` if the bytes that were read are not to be trusted. */
  error?: Error | undefined;
}

export type JournalEntry =
  | LaunchEntry
  | GraphEntry
  | ReadEntry
  | { readonly kind: 'overwrite'; readonly target: ByteRange }
  | { readonly kind: 'copy'; readonly target: ByteRange; readonly source: ByteRange }
  | { readonly kind: 'free'; readonly allocation: unknown }
  /** A transfer of the report buffer itself. */
  | { readonly kind: 'report' };

function replayLaunch(poison: Poison, { ranges, effects }: LaunchEntry, failure: Error | undefined): void {
  // Bad input may well be why a launch failed, so the earlier failure is the one to pass on.
  let error: Error | undefined;
  for (const [i, range] of ranges.entries()) if (effects[i]!.isRead) error ??= poison.errorIn(range);
  error ??= failure;
  for (const [i, range] of ranges.entries()) {
    const { access, isRead } = effects[i]!;
    if (error ? access !== 'input' : access === 'output' && !isRead) poison.set(range, error);
  }
}

/** Applies one command to `poison`. `failure` is the command's own, if it had one. */
export function replay(poison: Poison, entry: JournalEntry, failure: Error | undefined): void {
  switch (entry.kind) {
    case 'launch':
      replayLaunch(poison, entry, failure);
      break;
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
