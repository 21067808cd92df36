/** The constant buffers that libraries keep on a device, such as tables of twiddles. */
import type { Buffer } from './api.ts';

const MOST_BUFFERS = 256;
/** Or twice the largest buffer, so that one call's tables never push each other out. */
const MOST_BYTES = 2 ** 28;

export class BufferCache {
  /** The one that has gone unused for longest comes first. */
  readonly #buffers = new Map<string, Buffer>();

  get(key: string): Buffer | undefined {
    const buffer = this.#buffers.get(key);
    if (buffer && this.#buffers.delete(key)) this.#buffers.set(key, buffer);
    return buffer;
  }

  add(key: string, buffer: Buffer): void {
    const buffers = this.#buffers.set(key, buffer);
    for (const [oldestKey, oldest] of buffers) {
      const sizes = Array.from(buffers.values(), ({ byteLength }) => byteLength);
      const total = sizes.reduce((sum, size) => sum + size);
      if (buffers.size <= MOST_BUFFERS && total <= Math.max(MOST_BYTES, 2 * Math.max(...sizes))) return;
      buffers.delete(oldestKey);
      oldest.dispose();
    }
  }

  clear(): void {
    for (const buffer of this.#buffers.values()) buffer.dispose();
    this.#buffers.clear();
  }
}
