/** The host's side of the report buffer, in which running kernels record failures and log lines. */
import { decodeFailure, decodeLog, decodeLogHeader, ReportLayout, type ReportTable } from '@lockstep-gpu/compiler';
import type { ByteRange } from './backend.ts';
import { subrange } from './byte-range.ts';
import { BoundsError, LaunchError } from './errors.ts';

const { slotCount, slotWords, logHeader, logHeaderWords, logRecords, logRecordWords, logCapacity } = ReportLayout;

export const REPORT_BYTES = ReportLayout.words * 4;

/** The most slots that one claim may take. */
export const MAX_RUN_SLOTS = 1024;
const SLAB_WORDS = 4096;

export interface ReportTransfers {
  read(source: ByteRange, into: ArrayBufferView): void;
  clear(target: ByteRange): void;
}

/** What a run of launches reported, once the downloads have finished. */
export class Harvest {
  readonly #firstSlot: number;
  readonly #slots: Uint32Array | undefined;
  readonly #log: Uint32Array | undefined;
  /** The tables that `next` has been given, by slot counted from the first. */
  readonly #tables: ReportTable[] = [];

  constructor(firstSlot: number, slots: Uint32Array | undefined, log: Uint32Array | undefined) {
    this.#firstSlot = firstSlot;
    this.#slots = slots;
    this.#log = log;
  }

  get isEmpty(): boolean {
    const slots = this.#slots ?? [];
    for (let at = 0; at < slots.length; at += slotWords) if (slots[at]) return false;
    return !this.#log;
  }

  /** Moves on to the run's next launch, and gives its failure if it had one. */
  next(table: ReportTable): LaunchError | undefined {
    const at = this.#tables.length * slotWords;
    for (let i = 0; i < table.slots; i++) this.#tables.push(table);
    if (!this.#slots?.[at]) return undefined;
    const { reason, message, location } = decodeFailure(table, this.#slots.subarray(at))!;
    return reason === 'bounds' ? new BoundsError(message, { location }) : new LaunchError(message, { location });
  }

  /** For after the last `next`. */
  logLines(): string[] {
    if (!this.#log) return [];
    const { records, dropped } = decodeLogHeader(this.#log);
    const words = this.#log.subarray(logRecords - logHeader).subarray(0, records * logRecordWords);
    const lines = decodeLog(words, (slot) => this.#tables[slot - this.#firstSlot]).map(({ text }) => text);
    if (dropped) lines.push(`[${dropped} more log lines were dropped: ${logCapacity} fit between two waits]`);
    return lines;
  }
}

/** Hands out slots in order. They are cleared only when the ring wraps, so a wait costs one small download. */
export class ReportRing {
  readonly range: ByteRange;
  readonly #transfers: ReportTransfers;
  #firstUnharvested = 0;
  #next = 0;
  #mayHaveFailed = false;
  #mayHaveLogged = false;
  #slab = new ArrayBuffer(SLAB_WORDS * 4);
  #carved = 0;

  constructor(range: ByteRange, transfers: ReportTransfers) {
    this.range = range;
    this.#transfers = transfers;
    transfers.clear(range);
  }

  /** A full ring must be harvested before the next `claim`. */
  get isFull(): boolean {
    return this.#next > slotCount - MAX_RUN_SLOTS;
  }

  claim(table: ReportTable): number {
    this.#mayHaveFailed ||= table.canFail;
    this.#mayHaveLogged ||= table.canLog;
    const slot = this.#next;
    this.#next += table.slots;
    return slot;
  }

  /** Slots for launches that report elsewhere and do not log, to be overwritten with a copy of their own. */
  claimRun(byteLength: number): ByteRange {
    const run = this.#words(this.#next * slotWords, byteLength / 4);
    this.#mayHaveFailed = true;
    this.#next += byteLength / 4 / slotWords;
    return run;
  }

  /** Enqueues the download of one launch's slots, which the next harvest still includes. */
  peek(slot: number, table: ReportTable): Harvest {
    return new Harvest(slot, this.#download(slot * slotWords, table.slots * slotWords), undefined);
  }

  /** Enqueues the download of whatever the launches since the last harvest can have written. */
  harvest(): Harvest | undefined {
    const first = this.#firstUnharvested;
    const count = this.#next - first;
    if (count === 0) return undefined;
    const slots = this.#mayHaveFailed ? this.#download(first * slotWords, count * slotWords) : undefined;
    const log = this.#mayHaveLogged ? this.#download(logHeader, ReportLayout.words - logHeader) : undefined;
    if (log) this.#transfers.clear(this.#words(logHeader, logHeaderWords));
    if (this.isFull) {
      this.#transfers.clear(this.#words(0, slotCount * slotWords));
      this.#next = 0;
    }
    this.#firstUnharvested = this.#next;
    this.#mayHaveFailed = this.#mayHaveLogged = false;
    return new Harvest(first, slots, log);
  }

  #words(first: number, count: number): ByteRange {
    return subrange(this.range, first * 4, count * 4);
  }

  /** An array with memory of its own takes a good part of a small kernel's round trip to make. */
  #carve(count: number): Uint32Array {
    if (count > SLAB_WORDS) return new Uint32Array(count);
    if (this.#carved + count > SLAB_WORDS) [this.#slab, this.#carved] = [new ArrayBuffer(SLAB_WORDS * 4), 0];
    this.#carved += count;
    return new Uint32Array(this.#slab, (this.#carved - count) * 4, count);
  }

  #download(first: number, count: number): Uint32Array {
    const words = this.#carve(count);
    this.#transfers.read(this.#words(first, count), words);
    return words;
  }
}
