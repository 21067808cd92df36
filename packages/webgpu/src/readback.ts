/** Reads go through buffers that the host can map, which are pooled because creating one costs more than filling it. */
import type { ByteRange } from '@lockstep-gpu/core';
import type { Batcher } from './batcher.ts';
import { type Allocation, MAP_READ, Usage } from './resources.ts';

const LEAST_BYTES = 2 ** 12;
const CHUNK_BYTES = 2 ** 25;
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

  /** Records the read in the command that is open. */
  read({ allocation, byteOffset, byteLength }: ByteRange<Allocation>, into: Uint8Array): void {
    const end = byteOffset + byteLength;
    for (let start = byteOffset - (byteOffset % 4); start < end; start += CHUNK_BYTES) {
      const wanted = Math.min(CHUNK_BYTES, end - start);
      const copied = Math.ceil(wanted / 4) * 4;
      const size = Math.max(LEAST_BYTES, 2 ** Math.ceil(Math.log2(copied)));
      const skipped = Math.max(0, byteOffset - start);
      const staging = this.#take(size);
      this.#batcher.encoder().copyBufferToBuffer(allocation.buffer, start, staging, 0, copied);
      this.#batcher.afterSubmit(async () => {
        await staging.mapAsync(MAP_READ, 0, copied);
        // An array that was detached meanwhile has no room, and nobody left to look at it.
        if (into.length) {
          into.set(
            new Uint8Array(staging.getMappedRange(0, copied), skipped, wanted - skipped),
            start + skipped - byteOffset,
          );
        }
        staging.unmap();
        this.#giveBack(staging, size);
      });
    }
  }

  #take(size: number): GPUBuffer {
    const pooled = this.#idle.get(size)?.pop();
    if (pooled) this.#idleBytes -= size;
    return pooled ?? this.#device.createBuffer({ size, usage: Usage.mapRead | Usage.copyTarget });
  }

  #giveBack(staging: GPUBuffer, size: number): void {
    if (this.#idleBytes + size > POOL_BYTES) {
      staging.destroy();
      return;
    }
    this.#idleBytes += size;
    (this.#idle.get(size) ?? this.#idle.set(size, []).get(size)!).push(staging);
  }
}
