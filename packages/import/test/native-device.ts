import { BackendUnavailableError, openDevice } from '@lockstep-gpu/core';
import { afterAll } from 'vitest';
import { isRequired } from '../../../test/environment.ts';

/** A device that closes after the file's tests, or undefined if the backend is missing and not required. */
export async function deviceOrSkip(backend) {
  try {
    const device = await openDevice(backend);
    afterAll(() => device.close());
    return device;
  } catch (error) {
    if (isRequired(backend.name) || !(error instanceof BackendUnavailableError)) throw error;
    return undefined;
  }
}
