import { BackendUnavailableError, DriverError, OutOfMemoryError } from '@lockstep-gpu/core';
import type { NativeFailure } from './addon.ts';
import type { NativeProgram } from './commands.ts';

const launching = (program?: NativeProgram) => (program ? `in kernel ${JSON.stringify(program.name)}: ` : '');

/** `status` is the driver's name for the failure's code. */
export function driverError({ call, log }: NativeFailure, status: string, program?: NativeProgram): DriverError {
  return new DriverError(`${launching(program)}${call} failed with ${status}${log && `\n${log.trim()}`}`);
}

export function outOfMemory({ call, amount }: NativeFailure, status: string, program?: NativeProgram): Error {
  return new OutOfMemoryError(
    `${launching(program)}the device has no room for ${amount ? `${amount} bytes` : call} (${status}). ` +
      'Dispose of buffers that are no longer needed.',
  );
}

/** Runs an addon's search for devices. If it throws, the backend is unavailable for that reason, with this fix. */
export function discover<T>(search: () => T, explain: (failure: NativeFailure) => Error, fix: string): T {
  try {
    return search();
  } catch (error) {
    const { failure } = error as { failure?: NativeFailure };
    const cause = failure ? explain(failure) : (error as Error);
    throw new BackendUnavailableError(`${cause.message}. ${fix}`, { cause });
  }
}
