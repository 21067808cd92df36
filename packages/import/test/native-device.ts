import { BackendUnavailableError, openDevice } from '@lockstep-gpu/core';
import { afterAll } from 'vitest';

/** A device that closes after the file's tests, or undefined if the backend is missing and not required. */
export async function deviceOrSkip(backend) {
  try {
    const device = await openDevice(backend);
    afterAll(() => device.close());
    return device;
  } catch (error) {
    const isRequired = process.env.LOCKSTEP_REQUIRE?.split(',').includes(backend.name);
    if (isRequired || !(error instanceof BackendUnavailableError)) throw error;
    return undefined;
  }
}
