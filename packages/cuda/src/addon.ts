import { loadAddon, type QueueAddon } from '@lockstep-gpu/native';

export interface DriverDevice {
  readonly handle: number;
  readonly name: string;
  readonly memoryBytes: number;
  /** 12040 for CUDA 12.4. */
  readonly driverVersion: number;
}

export interface Addon extends QueueAddon<DriverDevice> {
  /** Starts the driver, the first time. */
  devices(): DriverDevice[];
  attribute(handle: number, attribute: number): number;
  statusName(code: number): string | undefined;
  compileCuda(
    source: string,
    architecture: string,
    options: readonly string[],
  ): Promise<{ ptx: string; cubin: Uint8Array }>;
}

export const loadCudaAddon = (): Addon => loadAddon('cuda', import.meta.url);
