/**
 * One of a backend's queues, with the journal that turns its late failures into rejected reads. A command that touches
 * a buffer first waits for any other queue that wrote it, and a write also for those that read it. So the device acts
 * as if it ran all commands in the order of the calls, and poison is traced in that order too.
 */
import { type Dim3, LaunchHeader } from '@lockstep-gpu/compiler';
import type { BackendDevice, BackendGraph, BackendQueue, ByteRange, CommandFailure, Ticket } from './backend.ts';
import { subrange } from './byte-range.ts';
import { inKernel } from './describe.ts';
import { ArgumentError } from './errors.ts';
import type { GraphEntry, JournalEntry, LaunchEntry, ReadEntry } from './journal.ts';
import type { Block, Debt, Pool, Use } from './pool.ts';
import type { Profiler } from './profiler.ts';
import { REPORT_BYTES, ReportRing } from './report-ring.ts';
import { failureOf, type Health, Ledger } from './settlement.ts';
import { type Dispatch, Sink, type Transfer } from './sink.ts';

/** What the queues of one device share. */
export interface QueueContext {
  readonly backend: BackendDevice;
  readonly pool: Pool;
  readonly health: Health;
  readonly isDebugging: boolean;
  readonly profiler: Profiler | undefined;
  readonly launchListeners: readonly ((queue: Queue) => void)[];
}

/** The end of one of a queue's batches, for other queues to wait for. */
export interface Signal {
  readonly queue: Queue;
  readonly batch: number;
  readonly mark: unknown;
  /** Never rejects. */
  readonly settled: Promise<void>;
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

/** A write's entry must not keep its bytes alive. */
export function entryOf(transfer: Transfer): JournalEntry {
  if (transfer.kind === 'renew') return { kind: 'free', allocation: transfer.target.allocation };
  return transfer.kind === 'copy' ? transfer : { kind: 'overwrite', target: transfer.target };
}

export class Queue extends Sink {
  readonly name: string;
  readonly backend: BackendQueue;
  settledBatches = 0;
  hasEnded = false;
  readonly #context: QueueContext;
  readonly #health: Health;
  readonly #ledger: Ledger;
  /** The open batch: its number, its commands, and the ticket of the first. */
  #batch = 0;
  #journal: JournalEntry[] = [];
  #firstTicket: Ticket = 0;
  #ring: ReportRing | undefined;
  #lastSignal: Signal | undefined;
  /** For each other queue, the last of its batches that this one has been told to wait for. */
  readonly #awaited = new WeakMap<Queue, number>();
  /** Those batches are settled before this queue's. */
  #gate: Promise<unknown> | undefined;

  constructor(name: string, backend: BackendQueue, context: QueueContext) {
    super(context.pool);
    this.name = name;
    this.backend = backend;
    this.#context = context;
    this.#health = context.health;
    this.#ledger = new Ledger(context.health);
  }

  allocate(byteLength: number, debt: Debt): Block {
    const block = this.pool.take(byteLength, this);
    block.debt = debt;
    return block;
  }

  release(block: Block): void {
    this.pool.release(block);
  }

  /** Only for the backend's own queue, since that is the one that its `free` waits for. */
  free(block: Block): void {
    const { allocation } = block.whole;
    this.order(block, true);
    this.#submit({ kind: 'free', allocation }, () => this.#context.backend.free(allocation));
  }

  transfer(transfer: Transfer): void {
    const { backend } = this;
    const { kind, target } = transfer;
    if (kind === 'renew') this.#record(entryOf(transfer));
    else {
      this.#submitTimed(entryOf(transfer), kind, target.byteLength, (ticket) => {
        if (transfer.kind === 'clear') backend.clear(target, ticket);
        else if (transfer.kind === 'copy') backend.copy(target, transfer.source, ticket);
        else if (transfer.kind === 'write') {
          inPieces(target, transfer.from, (piece, bytes) => backend.write(piece, bytes, ticket, transfer.isLent));
        }
      });
    }
  }

  read(source: ByteRange, into: ArrayBufferView): Promise<void> {
    return this.readAll([source], [into]);
  }

  /** With one wait, which on WebGPU is most of a small read. */
  async readAll(sources: readonly ByteRange[], targets: readonly ArrayBufferView[]): Promise<void> {
    const entries = sources.map((source, i) => {
      const entry: ReadEntry = { kind: 'read', source };
      this.touch(source, 'read');
      this.#submitTimed(entry, 'read', source.byteLength, (ticket) => this.#download(source, targets[i]!, ticket));
      return entry;
    });
    await this.wait();
    for (const [i, { error, source }] of entries.entries()) {
      if (error) throw error;
      if (targets[i]!.byteLength !== source.byteLength)
        throw new ArgumentError('the array was detached or shrunk while it was read into');
    }
  }

  /** A write of memory that the caller leaves alone until it has ended. */
  async lend(target: ByteRange, from: ArrayBufferView): Promise<void> {
    this.write(target, from, true);
    await this.#verify(target);
  }

  /** Waits until no queue uses the range. */
  async handOver(range: ByteRange): Promise<void> {
    if (this.touch(range, 'read')) this.order(this.pool.blockOf(range), true);
    await this.#verify(range);
  }

  /** Comes before a launch's touches, since a listener may end the batch. */
  announceLaunch(): void {
    for (const listener of this.#context.launchListeners) listener(this);
  }

  /** Comes before a launch that reports. Making room for the ring may end the batch too. */
  readyReports(): void {
    this.#ring ??= new ReportRing(this.pool.allocateApart(REPORT_BYTES), {
      read: (source, into) => this.#submit(REPORT_ENTRY, (ticket) => this.#download(source, into, ticket)),
      clear: (target) => this.#submit(REPORT_ENTRY, (ticket) => this.backend.clear(target, ticket)),
    });
  }

  launch(dispatch: Dispatch, words: Uint32Array, groups: Dim3): void {
    this.announceLaunch();
    try {
      if (dispatch.reports && !this.#ring) this.readyReports();
    } catch (error) {
      this.abandon(dispatch, error);
      throw error;
    }
    this.touchArguments(dispatch);
    this.launchTouched(dispatch, words, groups);
  }

  /** `#submit` written out, so that a launch allocates nothing. */
  launchTouched(dispatch: Dispatch, words: Uint32Array, groups: Dim3): void {
    const { program, buffers, reports } = dispatch;
    if (reports) {
      const ring = this.#ring!;
      buffers[buffers.length - 1] = ring.range;
      words[LaunchHeader.reportSlot] = ring.claim(reports);
    }
    const { profiler, isDebugging } = this.#context;
    const ticket = this.#record(dispatch);
    try {
      if (!profiler) this.backend.launch(program, buffers, words, groups, ticket);
      else this.#launchTimed(profiler, dispatch, words, groups, ticket);
      if (isDebugging) this.#checkLaunch(dispatch, words[LaunchHeader.reportSlot]!, ticket);
    } catch (error) {
      throw this.#noteThrown(ticket, error);
    } finally {
      this.settleIfDue();
    }
  }

  /** `slots` is where the graph's launches report, in order. They are copied to the ring, as if made there. */
  launchGraph(graph: BackendGraph, entry: GraphEntry, changed: readonly number[], slots: ByteRange | undefined): void {
    const target = slots && this.#ring!.claimRun(slots.byteLength);
    try {
      this.#submit(entry, (ticket) => graph.launch(changed, ticket));
      if (target) this.#submit(REPORT_ENTRY, (ticket) => this.backend.copy(target, slots!, ticket));
    } finally {
      this.settleIfDue();
    }
  }

  override abandon(what: LaunchEntry | ByteRange, error: unknown): void {
    if (!this.#health.isGone) super.abandon(what, error);
  }

  /** A launch that is never made takes no slot in the ring. */
  abandonTouched(entry: JournalEntry, error: unknown): void {
    this.#noteThrown(this.#record(entry.kind === 'launch' ? { ...entry, reports: undefined } : entry), error);
  }

  /** Writes without waiting for the other queues that use the block. They wait for this, from now on. */
  overtake(target: ByteRange, from: ArrayBufferView): void {
    this.settleIfDue();
    const use = this.#useOf(this.pool.blockOf(target));
    use.touched = use.written = this.#batch;
    this.transfer({ kind: 'write', target, from });
  }

  /** Ends the open batch. */
  signal(): Signal {
    if (this.hasEnded) return this.#lastSignal!;
    const batch = this.#batch;
    const mark = this.backend.concurrency?.signal();
    const settled = this.wait().catch((error) => this.#ledger.noteUnreported(error));
    this.#lastSignal = { queue: this, batch, mark, settled };
    return this.#lastSignal;
  }

  /** Ends the last batch. */
  end(): Signal {
    const signal = this.signal();
    this.hasEnded = true;
    return signal;
  }

  /** Makes later commands wait for the signal. */
  follow({ queue, batch, mark, settled }: Signal): void {
    if (!this.#mustWaitFor(queue, batch)) return;
    this.backend.concurrency!.wait(mark);
    this.#awaited.set(queue, batch);
    this.#gate = this.#gate ? Promise.all([this.#gate, settled]).then(() => {}) : settled;
  }

  order(block: Block, isWritten: boolean): void {
    const own = this.#useOf(block);
    if (block.uses.length > 1) this.#followOthers(block, isWritten);
    own.touched = this.#batch;
    if (isWritten) own.written = this.#batch;
  }

  synchronize(): Promise<void> {
    return this.wait(this.#ledger.report);
  }

  settleIfDue(): void {
    if (this.#journal.length < BATCH_LIMIT && !this.#ring?.isFull) return;
    this.wait().catch((error) => this.#ledger.noteUnreported(error));
  }

  /** Waits for the commands so far and settles them. `then` runs before any later command is settled. */
  async wait(then?: () => void): Promise<void> {
    const health = this.#health;
    health.assertUsable();
    if (this.hasEnded) return this.#lastSignal!.settled.then(then);
    const harvest = this.#ring?.harvest();
    const batch = { entries: this.#journal, firstTicket: this.#firstTicket, harvest };
    const gate = this.#gate;
    this.#journal = [];
    this.#firstTicket += batch.entries.length;
    this.#batch++;

    let failures: readonly CommandFailure[];
    try {
      failures = await this.backend.finish();
    } catch (error) {
      throw health.lose(error);
    }
    if (gate) await gate;
    if (health.lost) throw health.lost;
    // While later batches are waiting at this gate, those after them must too, to stay behind them.
    if (++this.settledBatches === this.#batch && this.#gate === gate) this.#gate = undefined;
    this.#ledger.settle(batch, failures);
    then?.();
  }

  /** For a queue that `createQueue` made, once it has settled. `heir` reports any failure that it has not. */
  close(heir: Queue): Promise<void> {
    heir.#ledger.noteUnreported(this.#ledger.takeUnreported());
    if (this.#ring) this.#context.backend.free(this.#ring.range.allocation);
    return this.backend.close();
  }

  protected takeDebt(block: Block): Debt | undefined {
    const { debt } = block;
    block.debt = undefined;
    return debt;
  }

  /** Waits, and rejects if a read would. */
  async #verify(source: ByteRange): Promise<void> {
    const entry: ReadEntry = { kind: 'read', source };
    this.#record(entry);
    await this.wait();
    if (entry.error) throw entry.error;
  }

  #useOf({ uses }: Block): Use {
    for (const use of uses) if (use.queue === this) return use;
    const use = { queue: this, touched: -1, written: -1 };
    uses.push(use);
    return use;
  }

  #followOthers({ uses }: Block, isWritten: boolean): void {
    for (let i = uses.length - 1; i >= 0; i--) {
      const { touched, written } = uses[i]!;
      const other = uses[i]!.queue as Queue;
      const batch = isWritten ? touched : written;
      if (this.#mustWaitFor(other, batch)) {
        const last = other.#lastSignal;
        this.follow(last && last.batch >= batch ? last : other.signal());
      } else if (other !== this && touched < other.settledBatches) uses.splice(i, 1);
    }
  }

  #mustWaitFor(other: Queue, batch: number): boolean {
    return other !== this && batch >= other.settledBatches && batch > (this.#awaited.get(other) ?? -1);
  }

  #launchTimed(profiler: Profiler, dispatch: Dispatch, words: Uint32Array, groups: Dim3, ticket: Ticket): void {
    const launch = () => this.backend.launch(dispatch.program, dispatch.buffers, words, groups, ticket);
    profiler.time(this, { kind: 'launch', name: dispatch.kernel, groups: [...groups] }, launch);
  }

  /** Throws the launch's failure if the backend can block for it. Otherwise the failure gets this call's stack. */
  #checkLaunch(dispatch: Dispatch, slot: number, ticket: Ticket): void {
    const { reports, kernel } = dispatch;
    if (!this.backend.drain) {
      const origin = new Error().stack?.replace(/^Error/, `${inKernel(kernel)}: launched`);
      this.#journal[ticket - this.#firstTicket] = { ...dispatch, origin };
      return;
    }
    const harvest = reports?.canFail ? this.#ring!.peek(slot, reports) : undefined;
    const refusal = this.backend.drain().find((failure) => failure.ticket === ticket);
    const failure = refusal ? failureOf(dispatch, refusal.error) : harvest?.next(reports!);
    if (!failure) return;
    Error.captureStackTrace?.(failure);
    throw failure;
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

  #submitTimed(entry: JournalEntry, name: string, bytes: number, command: (ticket: Ticket) => void): void {
    const { profiler } = this.#context;
    if (!profiler) this.#submit(entry, command);
    else this.#submit(entry, (ticket) => profiler.time(this, { kind: 'transfer', name, bytes }, () => command(ticket)));
  }

  #download(source: ByteRange, into: ArrayBufferView, ticket: Ticket): void {
    inPieces(source, into, (piece, bytes) => this.backend.read(piece, bytes, ticket));
  }

  #noteThrown(ticket: Ticket, error: unknown): unknown {
    this.#ledger.noteThrown(ticket, error);
    const isReport = this.#journal[ticket - this.#firstTicket] === REPORT_ENTRY;
    return isReport ? this.#health.lose(error) : this.#health.noteLoss(error);
  }
}
