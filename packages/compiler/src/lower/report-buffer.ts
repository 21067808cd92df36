/**
 * The report buffer: how a running kernel tells the host that it failed, or prints. Core owns one per device, zeroed,
 * and passes it as the last buffer of every launch whose lowered kernel has a `ReportTable`.
 *
 *   slots    `slotCount` x [failed, site, values…]   for launches in flight; the first thread to fail claims it
 *   header   [cursor, dropped]                       log records claimed, and those that found no room
 *   records  `logCapacity` x [slot, site, values…]
 *
 * A value takes one word, or two (low first) if it has 64 bits. A slot holds a bounds failure; a launch with a longer
 * message runs on into the next ones. To reuse slots, zero them; to empty the log, zero its header.
 */
import type { SourceLocation } from '../errors.ts';
import { formatLiteral } from '../ir/literal-text.ts';
import { bitWidth, reinterpret } from '../ir/scalars.ts';
import type { Literal, ValueType } from '../ir/types.ts';

const SLOT_COUNT = 16384;
const SLOT_WORDS = 4;
const LOG_HEADER = SLOT_COUNT * SLOT_WORDS;
const LOG_HEADER_WORDS = 4;
const LOG_CAPACITY = 8192;
const LOG_RECORD_WORDS = 32;

/** Positions and sizes, in 32-bit words. */
export const ReportLayout = {
  /** Slot n starts at word `n * slotWords`. A launch's slot is its `LaunchHeader.reportSlot`. */
  slotCount: SLOT_COUNT,
  slotWords: SLOT_WORDS,
  maxSlotsPerLaunch: 4,
  logHeader: LOG_HEADER,
  logHeaderWords: LOG_HEADER_WORDS,
  logCursor: LOG_HEADER,
  logDropped: LOG_HEADER + 1,
  /** Record n starts at word `logRecords + n * logRecordWords`. */
  logRecords: LOG_HEADER + LOG_HEADER_WORDS,
  logRecordWords: LOG_RECORD_WORDS,
  logCapacity: LOG_CAPACITY,
  /** The size of the whole buffer. */
  words: LOG_HEADER + LOG_HEADER_WORDS + LOG_CAPACITY * LOG_RECORD_WORDS,
} as const;

/** One `check` or `log` of a kernel. */
export interface ReportSite {
  readonly reason: 'bounds' | 'assertion' | 'log';
  /** The text around the values: one more entry than `types`. */
  readonly parts: readonly string[];
  readonly types: readonly ValueType[];
  /** As in a `Message`. */
  readonly formats?: readonly string[];
  /** The source line, as `excerpt` prints it. */
  readonly excerpt?: string;
  readonly location?: SourceLocation;
}

/** What the host needs to read one lowered kernel's reports, as plain data. */
export interface ReportTable {
  readonly kernel: string;
  readonly sites: readonly ReportSite[];
  readonly canFail: boolean;
  readonly canLog: boolean;
  /** The number of consecutive slots that a launch takes. */
  readonly slots: number;
}

/** A failed check or assertion, decoded from the report buffer. */
export interface ReportedFailure {
  readonly reason: 'bounds' | 'assertion';
  /** Finished: it names the kernel and the cause, and shows the source line. */
  readonly message: string;
  readonly location?: SourceLocation | undefined;
}

/** One line from `gpu.log`, with the report slot of its launch. */
export interface LogLine {
  readonly slot: number;
  readonly text: string;
}

/** Where the values start, in a slot and in a log record. The site is the word before. */
export const VALUES_START = 2;

export const wordsIn = (type: ValueType): number => bitWidth(type) / 32;

function readLiteral(type: ValueType, words: Uint32Array, at: number): Literal {
  if (type === 'bool') return words[at] !== 0;
  if (wordsIn(type) === 1) return reinterpret(words[at]!, 'u32', type);
  return reinterpret((BigInt(words[at + 1]!) << 32n) | BigInt(words[at]!), 'u64', type);
}

function fillIn({ parts, types, formats }: ReportSite, words: Uint32Array, first: number): string {
  let text = parts[0]!;
  let at = first;
  for (const [i, type] of types.entries()) {
    text += formatLiteral(readLiteral(type, words, at), type, formats?.[i]) + parts[i + 1]!;
    at += wordsIn(type);
  }
  return text;
}

/** Reads the words of a launch's slots. Undefined if the launch did not fail. */
export function decodeFailure(table: ReportTable, slot: Uint32Array): ReportedFailure | undefined {
  if (!slot[0]) return undefined;
  const site = table.sites[slot[1]!];
  const cause = site ? fillIn(site, slot, VALUES_START) : 'its report was overwritten, so something wrote out of range';
  const lines = [`in kernel ${JSON.stringify(table.kernel)}: ${cause}`, site?.excerpt];
  const reason = site?.reason === 'assertion' ? 'assertion' : 'bounds';
  return { reason, message: lines.filter(Boolean).join('\n'), location: site?.location };
}

/** Reads the words from `logHeader` on: how many records there are to download, and how many did not fit. */
export function decodeLogHeader(header: Uint32Array): { records: number; dropped: number } {
  return { records: Math.min(header[0]!, LOG_CAPACITY), dropped: header[1]! };
}

/** Reads whole records, from `logRecords` on. Those of a slot for which `tableOf` has no table are left out. */
export function decodeLog(records: Uint32Array, tableOf: (slot: number) => ReportTable | undefined): LogLine[] {
  const lines: LogLine[] = [];
  for (let at = 0; at + LOG_RECORD_WORDS <= records.length; at += LOG_RECORD_WORDS) {
    const slot = records[at]!;
    const site = tableOf(slot)?.sites[records[at + 1]!];
    if (site?.reason === 'log') lines.push({ slot, text: fillIn(site, records, at + VALUES_START) });
  }
  return lines;
}
