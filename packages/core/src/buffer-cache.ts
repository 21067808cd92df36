/** The constant buffers that libraries keep on a device, such as tables of twiddles. */
import type { Buffer } from './api.ts';

const MOST_BUFFERS = 256;
/** Or twice the largest buffer, so that one call's tables never push each other out. */
const MOST_BYTES = 2 ** 28;

export class BufferCache {
  readonly #entries = new Map<string, { readonly buffer: Buffer; lastUse: number }>();
  #uses = 0;

  get(key: string): Buffer | undefined {
    const entry = this.#entries.get(key);
    if (entry) entry.lastUse = this.#uses++;
    return entry?.buffer;
  }

  add(key: string, buffer: Buffer): void {
    const entries = this.#entries.set(key, { buffer, lastUse: this.#uses++ });
    for (const [oldestKey, oldest] of [...entries].sort(([, a], [, b]) => a.lastUse - b.lastUse)) {
      const sizes = Array.from(entries.values(), (entry) => entry.buffer.byteLength);
      const total = sizes.reduce((sum, size) => sum + size);
      if (entries.size <= MOST_BUFFERS && total <= Math.max(MOST_BYTES, 2 * Math.max(...sizes))) return;
      entries.delete(oldestKey);
      oldest.buffer.dispose();
    }
  }

  clear(): void {
    for (const { buffer } of this.#entries.values()) buffer.dispose();
    this.#entries.clear();
  }
}
