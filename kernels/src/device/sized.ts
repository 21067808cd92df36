/** For calls whose amount of work depends on the data. Each waits once, for the size of its results. */
import type { Device } from '@lockstep-gpu/core';
import { refuse } from '../operands.ts';

/** Adds counts of up to 2^31, and stays there, so that too large a total cannot wrap into a plausible one. */
export const addCounts = (a: number, b: number) => a + Math.min(b, 2 ** 31 - a);

export function checkTotal(call: string, what: string, items: number, segments: number): void {
  if (items + segments >= 2 ** 31) throw refuse(call, `there are too many ${what}: a buffer holds fewer than 2^31`);
}

/** Runs `finish` once `size` has been read. `pending` holds the buffers that live until then. */
export async function whenSized<S, R>(
  device: Device,
  pending: object,
  size: Promise<S>,
  finish: (size: S) => R,
): Promise<R> {
  try {
    const known = await size;
    return device.scope(() => finish(known));
  } finally {
    for (const buffer of Object.values(pending)) buffer.dispose();
  }
}
