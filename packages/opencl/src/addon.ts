import { loadAddon, type QueueAddon } from '@lockstep-gpu/native';

/** A platform or a device. */
export type Handle = { readonly opaque: unique symbol };

export interface DeviceHandle {
  readonly platform: Handle;
  readonly device: Handle;
  readonly buildOptions: string;
}

export interface Addon extends QueueAddon<DeviceHandle> {
  platforms(): Handle[];
  devices(platform: Handle): Handle[];
  /** The bytes of the answer: none if the driver does not know the name. */
  platformInfo(platform: Handle, name: number): Buffer;
  deviceInfo(device: Handle, name: number): Buffer;
}

export const loadOpenCLAddon = (): Addon => loadAddon('opencl', import.meta.url);
