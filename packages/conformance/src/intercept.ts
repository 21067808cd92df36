import type { Device } from '@lockstep-gpu/core';

/**
 * Puts `launch` in place of the device's own, which it may still call, until the function that this returns is called.
 * Buffers know their device, and library calls launch through it, so it is the device itself that must change.
 */
export function interceptLaunches(device: Device, launch: Device['launch']): () => void {
  const outer = device.launch;
  const interceptor: Device['launch'] = (kernel, args, config) => {
    device.launch = outer;
    try {
      launch(kernel, args, config);
    } finally {
      device.launch = interceptor;
    }
  };
  device.launch = interceptor;
  return () => {
    device.launch = outer;
  };
}
