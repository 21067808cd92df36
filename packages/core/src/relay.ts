/** Copies between devices, through the host. */
import type { ByteRange } from './backend.ts';
import { subrange } from './byte-range.ts';
import type { Memory } from './memory.ts';
import type { Queue } from './queue.ts';

export interface RelayEnd {
  readonly range: ByteRange;
  readonly memory: Memory;
  assertLive(): void;
}

const PIECE_BYTES = 2 ** 26;

/** The queue of the moment, or the main one once that stream has been disposed. */
function queueOf(call: string, { runtime }: Memory): () => Queue {
  const queue = runtime.queueFor(call);
  return () => (queue.hasEnded ? runtime.main : queue);
}

/** If it rejects, all of the target is poisoned. */
export async function relay(call: string, target: RelayEnd, source: RelayEnd): Promise<void> {
  const [reader, writer] = [queueOf(call, source.memory), queueOf(call, target.memory)];
  const { byteLength } = target.range;
  // Each of two carriers takes every other piece, so that one is read while the other is written.
  const carry = async (first: number) => {
    const bytes = new Uint8Array(Math.max(0, Math.min(PIECE_BYTES, byteLength - first)));
    for (let at = first; at < byteLength; at += 2 * PIECE_BYTES) {
      const piece = bytes.subarray(0, byteLength - at);
      await reader().read(subrange(source.range, at, piece.length), piece);
      source.assertLive();
      target.assertLive();
      writer().write(subrange(target.range, at, piece.length), piece);
    }
  };
  for (const outcome of await Promise.allSettled([carry(0), carry(PIECE_BYTES)])) {
    if (outcome.status === 'fulfilled') continue;
    if (!target.memory.freed) writer().abandon(target.range, outcome.reason);
    throw outcome.reason;
  }
}
