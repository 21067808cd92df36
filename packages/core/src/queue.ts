/** A backend's queue, with the journal that turns its late failures into rejected reads. */
import { type Dim3, LaunchHeader } from '@lockstep-gpu/compiler';
import type { BackendDevice, ByteRange, CommandFailure, Ticket } from './backend.ts';
import { padded, subrange } from './byte-range.ts';
import { inKernel, messageOf } from './describe.ts';
import { DeviceLostError, LaunchError, OutOfMemoryError } from './errors.ts';
import { type JournalEntry, type LaunchEntry, type ReadEntry, replay } from './journal.ts';
import { Poison } from './poison.ts';
import { type Harvest, REPORT_BYTES, ReportRing } from './report-ring.ts';

/** A program with its buffers, ready to launch any number of times. */
export interface Dispatch extends LaunchEntry {
  readonly program: unknown;
  readonly buffers: readonly ByteRange[];
}

/** The journal is settled in the background when it reaches this length. */
const BATCH_LIMIT = 16384;
const PIECE_BYTES = 2 ** 30;
const REPORT_ENTRY = { kind: 'report' } as const;

/** Hands a transfer over in pieces, because an array of bytes cannot span a typed array of more than 4 GiB. */
function inPieces(
  range: ByteRange,
  host: ArrayBufferView,
  transfer: (range: ByteRange, bytes: Uint8Array) => void,
): void {
  for (let done = 0; done < range.byteLength; done += PIECE_BYTES) {
    const length = Math.min(PIECE_BYTES, range.byteLength - done);
    transfer(subrange(range, done, length), new Uint8Array(host.buffer, host.byteOffset + done, length));
  }
}

/** The failure as reads will give it, possibly far from the launch, so it has to name the kernel. */
function failureOf(entry: JournalEntry, error: unknown): Error {
  const isClear = entry.kind !== 'launch' || error instanceof LaunchError || error instanceof OutOfMemoryError;
  if (isClear && error instanceof Error) return error;
  const context = entry.kind === 'launch' ? `${inKernel(entry.kernel)}: the launch failed` : 'a transfer failed';
  return new LaunchError(`${context}: ${messageOf(error)}`, { cause: error });
}

export class Queue {
  readonly #backend: BackendDevice;
  readonly #onLog: (line: string) => void;
  readonly #poison = new Poison();
  /** The commands since the last wait. Each one's ticket is `#firstTicket` plus its place. */
  #journal: JournalEntry[] = [];
  #firstTicket: Ticket = 0;
  /** Failures of commands that have not been replayed yet. Those that a call threw are not for `synchronize`. */
  readonly #failures = new Map<Ticket, { error: unknown; thrown: boolean }>();
  #unreported: Error | undefined;
  #ring: ReportRing | undefined;
  #lost: DeviceLostError | undefined;
  #closing: Promise<void> | undefined;

  constructor(backend: BackendDevice, onLog: (line: string) => void) {
    this.#backend = backend;
    this.#onLog = onLog;
  }

  assertUsable(): void {
    if (this.#closing) throw new DeviceLostError('the device was closed, and its buffers with it; open another');
    if (this.#lost) throw this.#lost;
  }

  /** Memory with any contents. The range covers its padding too. */
  allocate(byteLength: number): ByteRange {
    const size = padded(Math.max(byteLength, 1));
    try {
      return { allocation: this.#backend.allocate(size), byteOffset: 0, byteLength: size };
    } catch (error) {
      throw this.#noteLoss(error);
    }
  }

  /** Does nothing once the device is gone, as its memory went with it. */
  free({ allocation }: ByteRange): void {
    if (this.#closing || this.#lost) return;
    this.#enqueue({ kind: 'free', allocation }, () => this.#backend.free(allocation));
  }

  write(target: ByteRange, from: ArrayBufferView): void {
    if (target.byteLength === 0) return;
    this.#enqueue({ kind: 'overwrite', target }, (ticket) =>
      inPieces(target, from, (piece, bytes) => this.#backend.write(piece, bytes, ticket)),
    );
  }

  clear(target: ByteRange): void {
    if (target.byteLength === 0) return;
    this.#enqueue({ kind: 'overwrite', target }, (ticket) => this.#backend.clear(target, ticket));
  }

  copy(target: ByteRange, source: ByteRange): void {
    if (target.byteLength === 0) return;
    this.#enqueue({ kind: 'copy', target, source }, (ticket) => this.#backend.copy(target, source, ticket));
  }

  async read(source: ByteRange, into: ArrayBufferView): Promise<void> {
    const entry: ReadEntry = { kind: 'read', source };
    this.#download(entry, source, into);
    await this.#wait();
    if (entry.error) throw entry.error;
  }

  /** The last buffer of every launch that reports. It is allocated on first use. */
  reportBuffer(): ByteRange {
    this.#ring ??= new ReportRing(this.allocate(REPORT_BYTES), {
      read: (source, into) => this.#download(REPORT_ENTRY, source, into),
      clear: (target) => this.#submit(REPORT_ENTRY, (ticket) => this.#backend.clear(target, ticket)),
    });
    return this.#ring.range;
  }

  /** `#enqueue` written out, so that a launch allocates nothing. */
  launch(dispatch: Dispatch, words: Uint32Array, groups: Dim3): void {
    if (dispatch.reports) words[LaunchHeader.reportSlot] = this.#ring!.claim(dispatch.reports);
    const ticket = this.#record(dispatch);
    try {
      this.#backend.launch(dispatch.program, dispatch.buffers, words, groups, ticket);
    } catch (error) {
      throw this.#noteThrown(ticket, error);
    } finally {
      this.#settleIfDue();
    }
  }

  /** Poisons what a command was to write, when the caller could not get it as far as the backend. */
  abandon(entry: JournalEntry, error: unknown): void {
    this.#noteThrown(this.#record(entry), error);
    this.#settleIfDue();
  }

  synchronize(): Promise<void> {
    return this.#wait(() => {
      const failure = this.#unreported;
      this.#unreported = undefined;
      if (failure) throw failure;
    });
  }

  close(): Promise<void> {
    // The last wait prints what kernels have logged.
    this.#closing ??= this.#wait()
      .catch(() => {})
      .then(() => this.#backend.close());
    return this.#closing;
  }

  #record(entry: JournalEntry): Ticket {
    return this.#firstTicket + this.#journal.push(entry) - 1;
  }

  #submit(entry: JournalEntry, command: (ticket: Ticket) => void): void {
    const ticket = this.#record(entry);
    try {
      command(ticket);
    } catch (error) {
      throw this.#noteThrown(ticket, error);
    }
  }

  #enqueue(entry: JournalEntry, command: (ticket: Ticket) => void): void {
    this.#submit(entry, command);
    this.#settleIfDue();
  }

  #download(entry: JournalEntry, source: ByteRange, into: ArrayBufferView): void {
    this.#submit(entry, (ticket) => inPieces(source, into, (piece, bytes) => this.#backend.read(piece, bytes, ticket)));
  }

  #settleIfDue(): void {
    if (this.#journal.length < BATCH_LIMIT && !this.#ring?.isFull) return;
    this.#wait().catch((error) => {
      this.#unreported ??= error;
    });
  }

  #noteThrown(ticket: Ticket, error: unknown): unknown {
    this.#failures.set(ticket, { error, thrown: true });
    return this.#journal.at(-1) === REPORT_ENTRY ? this.#lose(error) : this.#noteLoss(error);
  }

  #noteLoss(error: unknown): unknown {
    return error instanceof DeviceLostError ? this.#lose(error) : error;
  }

  /** For any failure after which there is no telling which commands worked. */
  #lose(cause: unknown): DeviceLostError {
    this.#lost ??=
      cause instanceof DeviceLostError
        ? cause
        : new DeviceLostError(`the device can no longer report on its work: ${messageOf(cause)}`, { cause });
    return this.#lost;
  }

  /** Waits for the commands so far and settles them. `then` runs before any later command is settled. */
  async #wait(then?: () => void): Promise<void> {
    this.assertUsable();
    const harvest = this.#ring?.harvest();
    const entries = this.#journal;
    const firstTicket = this.#firstTicket;
    this.#journal = [];
    this.#firstTicket += entries.length;

    let failures: readonly CommandFailure[];
    try {
      failures = await this.#backend.finish();
    } catch (error) {
      throw this.#lose(error);
    }
    if (this.#lost) throw this.#lost;
    for (const { ticket, error } of failures) {
      if (!this.#failures.has(ticket)) this.#failures.set(ticket, { error, thrown: false });
    }
    const allIsWell = this.#failures.size === 0 && this.#poison.isEmpty && (!harvest || harvest.isEmpty);
    if (!allIsWell) this.#settle(entries, firstTicket, harvest);
    then?.();
  }

  #settle(entries: readonly JournalEntry[], firstTicket: Ticket, harvest: Harvest | undefined): void {
    for (let i = 0; i < entries.length; i++) {
      const entry = entries[i]!;
      const known = this.#failures.get(firstTicket + i);
      if (known) this.#failures.delete(firstTicket + i);
      if (known && entry.kind === 'report') throw this.#lose(known.error);

      const reported = entry.kind === 'launch' && entry.reports ? harvest!.next(entry.reports) : undefined;
      const failure = known ? failureOf(entry, known.error) : reported;
      if (!known?.thrown && entry.kind !== 'read') this.#unreported ??= failure;
      replay(this.#poison, entry, failure);
    }
    for (const line of harvest?.logLines() ?? []) this.#onLog(line);
  }
}
