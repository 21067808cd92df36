import type { Touch } from './findings.ts';
import type { Region } from './regions.ts';

/** A copy under way. `number` is that of its site. */
export interface PendingCopy extends Touch {
  readonly number: number;
}

/** The asynchronous copies that the threads of one group have started, and not yet waited for. */
export class PendingCopies {
  /** For each thread its batches, oldest first. The last is not committed yet. */
  readonly #batches = new Map<number, PendingCopy[][]>();
  /** By the first byte of each cell that a copy writes. */
  readonly #targets = new Map<Region, Map<number, PendingCopy>>();

  clear(): void {
    this.#batches.clear();
    this.#targets.clear();
  }

  /** A copy to any of the bytes from `start` up to `end`. */
  find(region: Region, start: number, end: number): PendingCopy | undefined {
    const cells = this.#targets.get(region);
    for (let byte = start; cells && byte < end; byte += region.cellBytes) if (cells.has(byte)) return cells.get(byte);
    return undefined;
  }

  start(copy: PendingCopy): void {
    const { region, bytes } = copy.site;
    const cells = this.#targets.get(region) ?? new Map<number, PendingCopy>();
    this.#targets.set(region, cells);
    for (let at = 0; at < bytes; at += region.cellBytes) cells.set(copy.byte + at, copy);
    this.#batchesOf(copy.thread).at(-1)!.push(copy);
  }

  commit(thread: number): void {
    this.#batchesOf(thread).push([]);
  }

  /** Returns the copies that are then done. */
  wait(thread: number, pending: number): PendingCopy[] {
    const batches = this.#batchesOf(thread);
    const done = batches.splice(0, batches.length - 1 - pending).flat();
    for (const { site, byte } of done) {
      for (let at = 0; at < site.bytes; at += site.region.cellBytes) this.#targets.get(site.region)!.delete(byte + at);
    }
    return done;
  }

  #batchesOf(thread: number): PendingCopy[][] {
    if (!this.#batches.has(thread)) this.#batches.set(thread, [[]]);
    return this.#batches.get(thread)!;
  }
}
