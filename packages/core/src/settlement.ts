/** What the queues of one device share, and how a finished batch of commands becomes poison and errors. */
import type { CommandFailure, Ticket } from './backend.ts';
import { inKernel, messageOf } from './describe.ts';
import { DeviceLostError, LaunchError, OutOfMemoryError } from './errors.ts';
import { type JournalEntry, replay } from './journal.ts';
import { Poison } from './poison.ts';
import type { Harvest } from './report-ring.ts';

/** The failure as reads will give it, possibly far from the launch, so it has to name the kernel. */
export function failureOf(entry: JournalEntry, error: unknown): Error {
  const isClear = entry.kind !== 'launch' || error instanceof LaunchError || error instanceof OutOfMemoryError;
  if (isClear && error instanceof Error) return error;
  const context = entry.kind === 'launch' ? `${inKernel(entry.kernel)}: the launch failed` : 'a transfer failed';
  return new LaunchError(`${context}: ${messageOf(error)}`, { cause: error });
}

export class Health {
  readonly poison = new Poison();
  readonly onLog: (line: string) => void;
  readonly onLackOfMemory: () => void;
  lost: DeviceLostError | undefined;
  isClosed = false;

  constructor(onLog: (line: string) => void, onLackOfMemory: () => void) {
    this.onLog = onLog;
    this.onLackOfMemory = onLackOfMemory;
  }

  get isGone(): boolean {
    return this.isClosed || this.lost !== undefined;
  }

  assertUsable(): void {
    if (this.isClosed) throw new DeviceLostError('the device was closed, and its buffers with it; open another');
    if (this.lost) throw this.lost;
  }

  noteLoss(error: unknown): unknown {
    return error instanceof DeviceLostError ? this.lose(error) : error;
  }

  /** For any failure after which there is no telling which commands worked. */
  lose(cause: unknown): DeviceLostError {
    this.lost ??=
      cause instanceof DeviceLostError
        ? cause
        : new DeviceLostError(`the device can no longer report on its work: ${messageOf(cause)}`, { cause });
    return this.lost;
  }
}

/** The commands between two waits. Each one's ticket is `firstTicket` plus its place. */
export interface Batch {
  readonly entries: readonly JournalEntry[];
  readonly firstTicket: Ticket;
  readonly harvest: Harvest | undefined;
}

/** One queue's failures, from when they are known until their batch is settled. */
export class Ledger {
  readonly #health: Health;
  /** Those that a call threw are not for `synchronize`. */
  readonly #failures = new Map<Ticket, { error: unknown; thrown: boolean }>();
  #unreported: Error | undefined;

  constructor(health: Health) {
    this.#health = health;
  }

  noteThrown(ticket: Ticket, error: unknown): void {
    this.#failures.set(ticket, { error, thrown: true });
  }

  noteUnreported(error: Error | undefined): void {
    this.#unreported ??= error;
  }

  takeUnreported(): Error | undefined {
    const failure = this.#unreported;
    this.#unreported = undefined;
    return failure;
  }

  /** Throws the first failure since the previous call. */
  readonly report = (): void => {
    const failure = this.takeUnreported();
    if (failure) throw failure;
  };

  settle({ entries, firstTicket, harvest }: Batch, failures: readonly CommandFailure[]): void {
    const health = this.#health;
    for (const { ticket, error } of failures) {
      if (!this.#failures.has(ticket)) this.#failures.set(ticket, { error, thrown: false });
    }
    if (failures.some(({ error }) => error instanceof OutOfMemoryError)) health.onLackOfMemory();
    if (this.#failures.size === 0 && health.poison.isEmpty && (!harvest || harvest.isEmpty)) return;

    for (let i = 0; i < entries.length; i++) {
      const command = entries[i]!;
      const known = this.#failures.get(firstTicket + i);
      if (known) this.#failures.delete(firstTicket + i);
      if (known && command.kind === 'report') throw health.lose(known.error);

      for (const entry of command.kind === 'graph' ? command.entries : [command]) {
        const reported = entry.kind === 'launch' && entry.reports ? harvest!.next(entry.reports) : undefined;
        const failure = known ? failureOf(entry, known.error) : reported;
        if (failure && entry.kind === 'launch' && entry.origin) failure.stack = `${failure}\n${entry.origin}`;
        if (!known?.thrown && entry.kind !== 'read') this.noteUnreported(failure);
        replay(health.poison, entry, failure);
      }
    }
    for (const line of harvest?.logLines() ?? []) health.onLog(line);
  }
}
