import { BackendUnavailableError } from '@lockstep-gpu/core';

export const NO_ADAPTER_ADVICE = 'Check that hardware acceleration is on and that the browser supports this GPU.';

export async function loadGpu(): Promise<GPU> {
  const gpu = globalThis.navigator?.gpu;
  if (gpu) return gpu;
  throw new BackendUnavailableError(
    'navigator.gpu is missing. Use a browser with WebGPU, and serve the page over HTTPS or from localhost.',
  );
}

/** A browser tears its devices down itself. */
export function destroyAtExit(_device: GPUDevice): void {}

export const waitForGpu = (work: Promise<void>): Promise<void> => work;
