/** Stands for any typed array of numbers. */
export type Numbers = Float64Array;

const LOOPS = {
  /** Sets every `out[i]` to `at(i, last)`, where `last` is what `at` gave before, and at first 0. */
  each(out: Numbers, at: (i: number, last: number) => number): void {
    for (let i = 0, last = 0; i < out.length; i++) out[i] = last = at(i, last);
  },
  /** The same, by segments. `last` starts afresh in each. */
  bySegment(out: Numbers, offsets: Int32Array, at: (i: number, segment: number, last: number) => number): void {
    for (let segment = 0; segment + 1 < offsets.length; segment++) {
      for (let i = offsets[segment]!, last = 0; i < offsets[segment + 1]!; i++) out[i] = last = at(i, segment, last);
    }
  },
  /** Carries `value` through `step`, for each `i` from `start` up to `end`. */
  fold(start: number, end: number, value: number, step: (value: number, i: number) => number): number {
    let carried = value;
    for (let i = start; i < end; i++) carried = step(carried, i);
    return carried;
  },
  /** Puts the items that `keep` holds for at the start of `out`, and returns the rest of it. */
  select(out: Numbers, items: ArrayLike<number>, keep: (i: number) => boolean): { rest: Numbers } {
    let count = 0;
    for (let i = 0; i < items.length; i++) if (keep(i)) out[count++] = items[i]!;
    return { rest: out.subarray(count) };
  },
};

export type Loops = typeof LOOPS;

let copies = 0;

/** V8 specialises a loop for the arrays and functions that it has met, so a copy is as fast as one that is written out. */
export const ownLoops = (): Loops => new Function(`return { ${Object.values(LOOPS).join()} }; // ${copies++}`)();
