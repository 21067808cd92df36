import { BackendUnavailableError } from '@lockstep-gpu/core';

export const NO_ADAPTER_ADVICE =
  "On Linux, install the Vulkan loader (libvulkan1) and the GPU's Vulkan driver; with no GPU, set VK_ICD_FILENAMES to SwiftShader's manifest.";

/** Held for the life of the process: Dawn aborts if this is collected while a device is in use. */
let instance: Promise<GPU> | undefined;

export function loadGpu(): Promise<GPU> {
  instance ??= import('webgpu').then(
    // Dawn would round timestamps to 65 µs, as a browser must.
    ({ create }) => create(['disable-dawn-features=timestamp_quantization']),
    (cause: Error) => {
      const message = `Dawn (the "webgpu" package) did not load: ${cause.message}. On Linux it needs glibc 2.34 or later.`;
      throw new BackendUnavailableError(message, { cause });
    },
  );
  return instance;
}

const open = new Set<GPUDevice>();

/** `exit` unloads the Vulkan driver under its own threads, which crash if they still have work. This waits for them. */
export function destroyAtExit(device: GPUDevice): void {
  if (!process.listeners('exit').includes(destroyAll)) process.on('exit', destroyAll);
  open.add(device);
  void device.lost.then(() => open.delete(device));
}

function destroyAll(): void {
  for (const device of open) device.destroy();
}
