/** For a device that runs one thread at a time, where sharing out items only adds work. Its boxes have one thread. */
import { gpu, helper } from '@lockstep-gpu/core';
import { complete, type Monoid } from '../group/scan.ts';
import { isValidSegment, type Segments } from '../group/segments.ts';

/** Visits every segment in order. Bad offsets fail the launch. */
export const walkSegments = helper({
  uses: () => [gpu, isValidSegment],
  body(segments: Segments, visit: (segment: number, start: number, end: number) => void): void {
    for (let segment = 0; segment < segments.count; segment++) {
      const [start, end] = [segments.offset(segment), segments.offset(segment + 1)];
      const isValid = isValidSegment(segments, segment, start, end);
      gpu.assert(isValid, segments.complaint);
      if (!isValid) break;
      visit(segment, start, end);
    }
  },
});

/** Items are combined in blocks of this many, so that a long float sum does not lose its small terms. */
const BLOCK = 1024;

/** Combines the items from `start` up to `end`. `emit` gets the total before each, and that with it. */
export const serialScan = helper({
  uses: () => [complete, BLOCK],
  body<T>(
    item: (index: number) => T,
    start: number,
    end: number,
    monoid: Monoid<T>,
    emit?: (index: number, before: T, after: T) => void,
  ): T {
    const { typed, operator, identity } = complete(monoid);
    let carry = identity;
    let total = identity;
    for (let i = start; i < end; ) {
      let running = identity;
      for (const stop = i + Math.min(end - i, BLOCK); i < stop; i++) {
        running = operator(running, typed(item(i)));
        if (!emit) continue;
        const before = total;
        total = operator(carry, running);
        emit(i, before, total);
      }
      carry = operator(carry, running);
    }
    return carry;
  },
});
