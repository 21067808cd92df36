import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers';
import type { Description, NativeQueue, NativeReport } from './addon.ts';

/** A sleeping event loop takes longer to wake than a small kernel runs, so it is kept turning for this long. */
const POLL_MILLISECONDS = 0.1;
/** An urgent write may end a running kernel within this time. */
const SOON_MILLISECONDS = 0.5;
/** One turn of the event loop takes a good part of that time too, so the first look lingers. */
const FIRST_POLL_MICROSECONDS = 20;
/** Other callbacks get a turn after this many bytes have been copied. */
const BYTES_PER_TURN = 1 << 20;

interface Expected {
  readonly into?: Uint8Array;
  readonly settle?: (reports: readonly NativeReport[] | null) => void;
  readonly describe?: (description: Description) => void;
  next?: Expected;
}

/** Collects a queue's replies, in order, without holding up the event loop. */
export class Replies {
  readonly #queue: NativeQueue;
  #first: Expected | undefined;
  #last: Expected | undefined;
  #polling = false;
  #pollUntil = 0;
  #patience = 0;

  constructor(queue: NativeQueue) {
    this.#queue = queue;
  }

  expect(reply: Expected): void {
    const last = this.#last;
    this.#last = reply;
    if (last) {
      last.next = reply;
      return;
    }
    this.#first = reply;
    this.#pollUntil = performance.now() + POLL_MILLISECONDS;
    this.#patience = FIRST_POLL_MICROSECONDS;
    this.#pollSoon();
  }

  /** For when a reply is about to come, however long it has been waited for. */
  expectSoon(): void {
    if (!this.#first) return;
    this.#pollUntil = performance.now() + SOON_MILLISECONDS;
    this.#pollSoon();
  }

  /** Blocks until every reply has been taken. */
  drain(): void {
    while (this.#first) this.collect(1e6);
  }

  /** Takes the replies that are ready, and arranges to be called again for the rest. */
  collect(patienceMicroseconds = 0): void {
    const before = this.#first;
    for (let bytes = 0; this.#first && bytes < BYTES_PER_TURN; ) {
      const { into, settle, describe, next } = this.#first;
      const reports = this.#queue.takeReply(into, patienceMicroseconds);
      if (reports === undefined) break;
      this.#first = next;
      if (!next) this.#last = undefined;
      bytes += into?.length ?? 0;
      if (reports && 'figures' in reports) describe?.(reports);
      else settle?.(reports);
    }
    if (!this.#first) return;
    const now = performance.now();
    if (this.#first !== before) this.#pollUntil = now + POLL_MILLISECONDS;
    if (now < this.#pollUntil) this.#pollSoon();
    else this.#queue.wakeOnReply();
  }

  #pollSoon(): void {
    if (this.#polling) return;
    this.#polling = true;
    setImmediate(this.#poll);
  }

  readonly #poll = () => {
    const patience = this.#patience;
    this.#polling = false;
    this.#patience = 0;
    this.collect(patience);
  };
}
