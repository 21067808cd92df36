import type { Device } from './api.ts';
import type { Block } from './pool.ts';
import type { Runtime } from './runtime.ts';

/** A hold on a block, shared by a buffer and its views. It ends when the buffer is disposed, or all are collected. */
export class Memory {
  readonly device: Device;
  readonly runtime: Runtime;
  readonly block: Block;
  readonly isLive: boolean;
  freed = false;

  constructor(device: Device, runtime: Runtime, block: Block, isLive: boolean) {
    this.device = device;
    this.runtime = runtime;
    this.block = block;
    this.isLive = isLive;
    runtime.forgotten.register(this, block, this);
  }

  free(): void {
    this.freed = true;
    this.runtime.forgotten.unregister(this);
    this.runtime.release(this.block);
  }
}
