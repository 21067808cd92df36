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

/** After `afterMilliseconds` of waiting, each turn of the event loop that was shorter than a nap ends with one. */
const NAP = { afterMilliseconds: 50, milliseconds: 0.05 };
const neverWritten = new Int32Array(new SharedArrayBuffer(4));
let waits = 0;
let timer: NodeJS.Timeout | undefined;
let nextNap: NodeJS.Immediate | undefined;

function napEachTurn(awakeSince = 0): void {
  if (performance.now() - awakeSince < NAP.milliseconds) Atomics.wait(neverWritten, 0, 0, NAP.milliseconds);
  nextNap = setImmediate(napEachTurn, performance.now());
}

/**
 * While Dawn waits it turns the event loop as fast as it can, and each turn leaves garbage with a finalizer. That takes a
 * core, and several times a second stops the process for tens of milliseconds, so long waits are slowed down.
 */
export function waitForGpu(work: Promise<void>): Promise<void> {
  if (waits++ === 0) timer = setTimeout(napEachTurn, NAP.afterMilliseconds);
  return work.finally(() => {
    if (--waits > 0) return;
    clearTimeout(timer);
    clearImmediate(nextNap);
  });
}
