/** Reads go through buffers that the host can map, which are pooled because creating one costs more than filling it. */
import type { Batcher } from './batcher.ts';
import { MAP_READ, Usage } from './resources.ts';

const LEAST_BYTES = 2 ** 12;
/** The largest buffer that every device allows. A large copy on the host is also twice as fast as several small ones. */
const CHUNK_BYTES = 2 ** 28;
/** Idle buffers beyond this size are kept only while large reads keep coming. */
const POOL_BYTES = 2 ** 27;
const GRACE_MILLISECONDS = 3000;

export class Readback {
  readonly #device: GPUDevice;
  readonly #batcher: Batcher;
  readonly #idle = new Map<number, GPUBuffer[]>();
  #idleBytes = 0;
  #expiry: ReturnType<typeof setTimeout> | undefined;

  constructor(device: GPUDevice, batcher: Batcher) {
    this.#device = device;
    this.#batcher = batcher;
  }

  /** Records the read in the command that is open. `then` is called as each chunk arrives. */
  read(buffer: GPUBuffer, byteOffset: number, into: Uint8Array, then?: () => void): void {
    const skipped = byteOffset % 4;
    const size = Math.ceil((skipped + into.length) / 4) * 4;
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const length = Math.min(CHUNK_BYTES, size - start);
      const staging = this.#take(length);
      this.#batcher.encoder().copyBufferToBuffer(buffer, byteOffset - skipped + start, staging, 0, length);
      this.#batcher.afterSubmit(() => this.#deliver(staging, length, into, start - skipped).then(then));
    }
  }

  /** Destroys the idle buffers. */
  empty(): void {
    clearTimeout(this.#expiry);
    this.#expiry = undefined;
    for (const staging of [...this.#idle.values()].flat()) staging.destroy();
    this.#idle.clear();
    this.#idleBytes = 0;
  }

  /** Copies what overlaps `into`, given that the first of the staged bytes belongs at `at`. */
  async #deliver(staging: GPUBuffer, size: number, into: Uint8Array, at: number): Promise<void> {
    await staging.mapAsync(MAP_READ, 0, size);
    const start = Math.max(at, 0);
    const length = Math.min(at + size, into.length) - start;
    // An array that was detached meanwhile has no room, and nobody left to look at it.
    if (length > 0) into.set(new Uint8Array(staging.getMappedRange(0, size), start - at, length), start);
    staging.unmap();
    this.#giveBack(staging);
  }

  #take(bytes: number): GPUBuffer {
    const size = Math.max(LEAST_BYTES, 2 ** Math.ceil(Math.log2(bytes)));
    const pooled = this.#idle.get(size)?.pop();
    if (pooled) this.#idleBytes -= size;
    return pooled ?? this.#device.createBuffer({ size, usage: Usage.mapRead | Usage.copyTarget });
  }

  #giveBack(staging: GPUBuffer): void {
    const { size } = staging;
    this.#idleBytes += size;
    (this.#idle.get(size) ?? this.#idle.set(size, []).get(size)!).push(staging);
    if (this.#idleBytes <= POOL_BYTES || (this.#expiry && size < POOL_BYTES)) return;
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.empty(), GRACE_MILLISECONDS);
    // In Node a timer would keep the process alive.
    Object(this.#expiry).unref?.();
  }
}
