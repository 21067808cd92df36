/** Where a library call puts its result, and the temporaries that it needs on the way. */

import type { Buffer, DataType } from '@lockstep-gpu/core';

/** For a buffer that one launch writes all of, so that it need not be zeroed. */
export const OVERWRITTEN = { overwritten: true };

/**
 * Has `compute` fill `out`, or a new buffer like `like`. If `out` overlaps any of `hazards`, which are still being read
 * while the result is written, the result goes through a temporary.
 */
export function produce<T extends DataType>(
  like: Pick<Buffer<T>, 'device' | 'type'>,
  length: number,
  out: Buffer<T> | undefined,
  hazards: readonly Buffer[],
  compute: (result: Buffer<T>) => void,
): Buffer<T> {
  const direct = out && !hazards.some((input) => input.overlaps(out));
  const result = direct ? out : like.device.alloc(like.type, length, OVERWRITTEN);
  let returned = direct;
  try {
    compute(result);
    if (out && !direct) return out.copyFrom(result);
    returned = true;
    return result;
  } finally {
    if (!returned) result.dispose();
  }
}

export type Register = <B extends Buffer>(buffer: B) => B;

const addingTo =
  (list: Buffer[]): Register =>
  (buffer) => {
    list.push(buffer);
    return buffer;
  };

/** Runs `work`, then disposes the buffers that it passed through `temporary`; and if it throws, those through `result`. */
export function withTemporaries<R>(work: (temporary: Register, result: Register) => R): R {
  const [temporaries, results]: [Buffer[], Buffer[]] = [[], []];
  try {
    return work(addingTo(temporaries), addingTo(results));
  } catch (error) {
    for (const buffer of results) buffer.dispose();
    throw error;
  } finally {
    for (const buffer of temporaries) buffer.dispose();
  }
}

/** The buffer, or a temporary copy of it if writing `out` could change it. */
export const apartFrom = <B extends Buffer | undefined>(out: Buffer | undefined, buffer: B, temporary: Register): B =>
  buffer && out?.overlaps(buffer)
    ? (temporary(buffer.device.alloc(buffer.type, buffer.length, OVERWRITTEN)).copyFrom(buffer) as B)
    : buffer;
