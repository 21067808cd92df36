import { type Dialect, driverError, outOfMemory } from '@lockstep-gpu/native';
import type { Addon } from './addon.ts';

const OUT_OF_MEMORY = 2;
const STUB_LIBRARY = 34;
const UNSUPPORTED_PTX_VERSION = 222;
/** After one of these, the driver refuses every call that the process makes on the device. */
const STICKY = [214, 700, 702, 710, 714, 715, 716, 717, 718, 719];

function hintFor(code: number): string {
  if (STICKY.includes(code)) return ', from which CUDA recovers only in a new process';
  if (code === STUB_LIBRARY) return ": the libcuda that loaded is the toolkit's stub";
  return code === UNSUPPORTED_PTX_VERSION ? ': the driver is too old for this kernel; update it' : '';
}

export const explainWith =
  (addon: Pick<Addon, 'statusName'>): Dialect['explain'] =>
  (failure, program) => {
    const status = addon.statusName(failure.code) ?? `CUDA error ${failure.code}`;
    if (failure.code === OUT_OF_MEMORY) return outOfMemory(failure, status, program);
    return driverError(failure, status + hintFor(failure.code), program);
  };
