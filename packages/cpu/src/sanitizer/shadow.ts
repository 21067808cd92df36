import { allocate } from '../memory.ts';

export const AccessKind = { write: 0, atomicWrite: 1, read: 2, atomicRead: 3 } as const;
export type AccessKind = (typeof AccessKind)[keyof typeof AccessKind];

/** For each kind, the kinds that it races with. */
const RIVALS: readonly (readonly AccessKind[])[] = [
  [AccessKind.write, AccessKind.atomicWrite, AccessKind.read, AccessKind.atomicRead],
  [AccessKind.write, AccessKind.read],
  [AccessKind.write, AccessKind.atomicWrite],
  [AccessKind.write],
];

export interface Visit {
  readonly group: number;
  readonly thread: number;
  readonly site: number;
}

const PAGE_BITS = 10;
const PAGE_CELLS = 1 << PAGE_BITS;
const THREAD_BITS = 10;
const THREAD_MASK = (1 << THREAD_BITS) - 1;
/** A record is the group plus 1 (0 when empty), the epoch, and the site and thread. */
const RECORD = 3;
const CELL = 2 * RECORD;

/**
 * Who has touched each cell of a memory. Two accesses are ordered if one thread made both, or one group in different
 * epochs (stretches between barriers). So two records for each kind of access are enough to know whether any earlier
 * one is unordered with a new one: they name two groups if there have been two, else two threads of the latest epoch.
 */
export class Shadow {
  /** Bytes per cell: no access covers part of one. */
  readonly cellBytes: number;
  /** By kind, then by page; a page exists once it has been touched. */
  readonly #pages: (Int32Array | undefined)[][];

  constructor(byteLength: number, cellBytes: number) {
    this.cellBytes = cellBytes;
    this.#pages = RIVALS.map(() => new Array(Math.ceil(byteLength / cellBytes / PAGE_CELLS)).fill(undefined));
  }

  clear(): void {
    for (const pages of this.#pages) for (const page of pages) page?.fill(0);
  }

  /** Records an access, or returns an earlier one that it races with. */
  touch(cell: number, kind: AccessKind, group: number, epoch: number, thread: number, site: number): Visit | undefined {
    const pageNumber = cell >>> PAGE_BITS;
    const first = (cell & (PAGE_CELLS - 1)) * CELL;
    const second = first + RECORD;
    const owner = group + 1;

    const rivals = RIVALS[kind]!;
    for (let i = 0; i < rivals.length; i++) {
      const page = this.#pages[rivals[i]!]![pageNumber];
      for (let at = first; page && at <= second && page[at]; at += RECORD) {
        const who = page[at + 2]!;
        if (page[at] !== owner || (page[at + 1] === epoch && (who & THREAD_MASK) !== thread)) {
          return { group: page[at]! - 1, thread: who & THREAD_MASK, site: who >>> THREAD_BITS };
        }
      }
    }

    const page = this.#pages[kind]![pageNumber] ?? this.#addPage(kind, pageNumber);
    let at = first;
    if (page[first] && page[first] !== owner) at = second;
    else if (page[first] && page[first + 1] === epoch && (page[first + 2]! & THREAD_MASK) !== thread) {
      if (page[second] && page[second] !== owner) return undefined;
      at = second;
    }
    page[at] = owner;
    page[at + 1] = epoch;
    page[at + 2] = (site << THREAD_BITS) | thread;
    return undefined;
  }

  #addPage(kind: AccessKind, pageNumber: number): Int32Array {
    const page = new Int32Array(allocate(PAGE_CELLS * CELL * Int32Array.BYTES_PER_ELEMENT, 'the sanitizer'));
    this.#pages[kind]![pageNumber] = page;
    return page;
  }
}
