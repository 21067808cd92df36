/** Reads go through buffers that the host can map, which are pooled because creating one costs more than filling it. */
import type { Batcher } from './batcher.ts';
import { collectError, MAP_READ, Usage, watchForErrors } from './resources.ts';

const LEAST_BYTES = 2 ** 12;
const LARGEST_DIRECT_BYTES = 2 ** 25;
const CHUNK_BYTES = 2 ** 23;
const LANES = 3;
const POOL_BYTES = 2 ** 27;

export class Readback {
  readonly #device: GPUDevice;
  readonly #batcher: Batcher;
  readonly #idle = new Map<number, GPUBuffer[]>();
  #idleBytes = 0;

  constructor(device: GPUDevice, batcher: Batcher) {
    this.#device = device;
    this.#batcher = batcher;
  }

  /** Records the read in the command that is open. `then` is called once `into` is filled. */
  read(buffer: GPUBuffer, byteOffset: number, into: Uint8Array, then?: () => void): void {
    const skipped = byteOffset % 4;
    const size = Math.ceil((skipped + into.length) / 4) * 4;
    const encoder = this.#batcher.encoder();
    if (size <= LARGEST_DIRECT_BYTES) {
      const staging = this.#take(size);
      encoder.copyBufferToBuffer(buffer, byteOffset - skipped, staging, 0, size);
      this.#batcher.afterSubmit(() => this.#deliver(staging, size, into, -skipped).then(then));
      return;
    }
    // The device keeps a copy, so that later commands may go ahead while that passes through a few reused buffers.
    const snapshot = this.#device.createBuffer({ size, usage: Usage.copySource | Usage.copyTarget });
    encoder.copyBufferToBuffer(buffer, byteOffset - skipped, snapshot, 0, size);
    const relay = async (lane: number) => {
      for (let start = lane * CHUNK_BYTES; start < size; start += LANES * CHUNK_BYTES) {
        const length = Math.min(CHUNK_BYTES, size - start);
        this.#batcher.flush();
        watchForErrors(this.#device);
        const staging = this.#take(length);
        const copier = this.#device.createCommandEncoder();
        copier.copyBufferToBuffer(snapshot, start, staging, 0, length);
        this.#device.queue.submit([copier.finish()]);
        const refusal = collectError(this.#device, 'a read');
        const [error] = await Promise.all([refusal, this.#deliver(staging, length, into, start - skipped)]);
        if (error) throw error;
      }
    };
    this.#batcher.afterSubmit(async () => {
      // The batch that this is part of has yet to be wound up.
      await undefined;
      const outcomes = await Promise.allSettled(Array.from({ length: LANES }, (_, lane) => relay(lane)));
      snapshot.destroy();
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      then?.();
    });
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
    if (this.#idleBytes + size > POOL_BYTES) {
      staging.destroy();
      return;
    }
    this.#idleBytes += size;
    (this.#idle.get(size) ?? this.#idle.set(size, []).get(size)!).push(staging);
  }
}
