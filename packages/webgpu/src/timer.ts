/** Device timestamps. WebGPU takes them only around a pass, so each one is an empty pass. */
import type { TimeSpan } from '@lockstep-gpu/core';
import { BATCH_COMMANDS, type Batcher } from './batcher.ts';
import type { Readback } from './readback.ts';
import { Usage } from './resources.ts';

const BATCH_STAMPS = 2 * BATCH_COMMANDS;

export class Timer {
  readonly #batcher: Batcher;
  readonly #readback: Readback;
  readonly #querySet: GPUQuerySet;
  readonly #resolved: GPUBuffer;
  /** For each stamp of the open batch, what to do with its time. */
  #receivers: ((milliseconds: number) => void)[] = [];
  /** A double cannot hold the nanoseconds since 1970, which some drivers count. */
  #origin: bigint | undefined;

  constructor(device: GPUDevice, batcher: Batcher, readback: Readback) {
    this.#batcher = batcher;
    this.#readback = readback;
    this.#querySet = device.createQuerySet({ type: 'timestamp', count: BATCH_STAMPS });
    this.#resolved = device.createBuffer({ size: BATCH_STAMPS * 8, usage: Usage.queryResolve | Usage.copySource });
  }

  time(span: TimeSpan, enqueue: () => void): void {
    let hasBegun = false;
    // The command may have to start a new batch, and the wait for that is not its own.
    this.#batcher.onBegin = () => {
      if (!hasBegun) this.#stamp((milliseconds) => (span.start = milliseconds));
      hasBegun = true;
    };
    try {
      enqueue();
    } finally {
      this.#batcher.onBegin = undefined;
    }
    if (hasBegun && this.#batcher.isOpen) this.#stamp((milliseconds) => (span.end = milliseconds));
  }

  #stamp(receive: (milliseconds: number) => void): void {
    if (this.#receivers.length === 0) this.#batcher.beforeSubmit(() => this.#collect());
    const timestampWrites = { querySet: this.#querySet, endOfPassWriteIndex: this.#receivers.push(receive) - 1 };
    this.#batcher.encoder().beginComputePass({ timestampWrites }).end();
  }

  #collect(): void {
    const receivers = this.#receivers;
    const times = new BigInt64Array(receivers.length);
    this.#receivers = [];
    this.#batcher.encoder().resolveQuerySet(this.#querySet, 0, times.length, this.#resolved, 0);
    this.#readback.read(this.#resolved, 0, new Uint8Array(times.buffer), () => {
      this.#origin ??= times[0]!;
      for (const [i, receive] of receivers.entries()) receive(Number(times[i]! - this.#origin) / 1e6);
    });
  }
}
