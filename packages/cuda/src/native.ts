import type { NativeModule } from '@lockstep-gpu/core';
import { loadCudaAddon } from './addon.ts';

const LANGUAGE_ORDER = ['cubin', 'fatbin', 'ptx', 'cuda'];

const smOf = (name = '') => Number(/_(\d+)/.exec(name)?.[1] ?? 0);

/**
 * The order in which to offer modules to the driver, which has the last word: what needs the least compiling, and
 * among that the newest. Code for a later architecture comes last, so that the error can say why it was refused.
 */
export function bestFirst(modules: readonly NativeModule[], architecture: string | undefined): NativeModule[] {
  const isTooNew = ({ target }: NativeModule) => Number(smOf(target) > smOf(architecture));
  return modules.toSorted(
    (a, b) =>
      isTooNew(a) - isTooNew(b) ||
      LANGUAGE_ORDER.indexOf(a.language) - LANGUAGE_ORDER.indexOf(b.language) ||
      smOf(b.target) - smOf(a.target) ||
      // `sm_90a` has more than `sm_90`.
      b.target.length - a.target.length,
  );
}

/**
 * Compiles CUDA C++ through NVRTC, off the event loop and with no device. A `compute_75` gives only PTX, and an
 * `sm_90` a cubin too. Rejects with the compiler's log.
 */
export async function compileCuda(
  source: string,
  architecture: string,
  options: readonly string[] = [],
): Promise<{ readonly ptx: string; readonly cubin: Uint8Array }> {
  return loadCudaAddon().compileCuda(source, architecture, options);
}
