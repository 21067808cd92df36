import type { ByteRange } from './backend.ts';
import { endOf } from './byte-range.ts';

interface Span {
  readonly start: number;
  readonly end: number;
  readonly error: Error;
}

/** The place of the first span for which `test` holds, given that it holds for all that follow. */
function search(spans: readonly Span[], test: (span: Span) => boolean): number {
  let low = 0;
  for (let high = spans.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (test(spans[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function touchedBy(spans: readonly Span[], range: ByteRange): [first: number, end: number] {
  return [search(spans, (span) => span.end > range.byteOffset), search(spans, (span) => span.start >= endOf(range))];
}

/** The bytes that come from failed work, each with the failure. */
export class Poison {
  /** For each allocation, disjoint spans in order. */
  readonly #spans = new Map<unknown, Span[]>();

  get isEmpty(): boolean {
    return this.#spans.size === 0;
  }

  /** The failure behind the first poisoned byte of a range. */
  errorIn(range: ByteRange): Error | undefined {
    const spans = this.#spans.get(range.allocation);
    const span = spans?.[search(spans, ({ end }) => end > range.byteOffset)];
    return span && range.byteLength > 0 && span.start < endOf(range) ? span.error : undefined;
  }

  /** Poisons a range, or with no error makes it good. */
  set(range: ByteRange, error: Error | undefined): void {
    if (range.byteLength === 0 || (!error && !this.#spans.has(range.allocation))) return;
    const spans = this.#spans.get(range.allocation) ?? [];
    const start = range.byteOffset;
    const end = endOf(range);
    const [first, last] = touchedBy(spans, range);
    const replacements = error ? [{ start, end, error }] : [];
    if (first < last) {
      if (spans[first]!.start < start) replacements.unshift({ ...spans[first]!, end: start });
      if (spans[last - 1]!.end > end) replacements.push({ ...spans[last - 1]!, start: end });
    }
    spans.splice(first, last - first, ...replacements);
    if (spans.length > 0) this.#spans.set(range.allocation, spans);
    else this.forget(range.allocation);
  }

  /** Makes each byte of `target` as good or as bad as its counterpart in `source`. */
  copy(target: ByteRange, source: ByteRange): void {
    const spans = this.#spans.get(source.allocation) ?? [];
    const copied = spans.slice(...touchedBy(spans, source));
    this.set(target, undefined);
    for (const span of copied) {
      const start = Math.max(span.start, source.byteOffset);
      const byteOffset = target.byteOffset + start - source.byteOffset;
      const byteLength = Math.min(span.end, endOf(source)) - start;
      this.set({ allocation: target.allocation, byteOffset, byteLength }, span.error);
    }
  }

  forget(allocation: unknown): void {
    this.#spans.delete(allocation);
  }
}
