import { LockstepError } from '@lockstep-gpu/compiler';

/** A call was given a wrong, missing, disposed or other-device argument. Nothing was enqueued. */
export class ArgumentError extends LockstepError {
  override name = 'ArgumentError';
}

/** A size is over one of the device's limits. Nothing was enqueued. */
export class LimitError extends LockstepError {
  override name = 'LimitError';

  constructor(what: string, requested: number, limitName: string, limit: number) {
    super(`${what} is ${requested}, over the device's ${limitName} of ${limit}`);
  }
}

export class OutOfMemoryError extends LockstepError {
  override name = 'OutOfMemoryError';
}

/** A backend has no driver, no addon or no device. The message says which, and what to install. */
export class BackendUnavailableError extends LockstepError {
  override name = 'BackendUnavailableError';
}

/** The driver refused a call. The device still works. */
export class DriverError extends LockstepError {
  override name = 'DriverError';
}

/** The device has failed or was closed, and all its memory is gone. */
export class DeviceLostError extends LockstepError {
  override name = 'DeviceLostError';
}

/** A launch failed while it ran. Its outputs, and results derived from them, reject reads until overwritten. */
export class LaunchError extends LockstepError {
  override name = 'LaunchError';
}

/** A kernel indexed outside an array. */
export class BoundsError extends LaunchError {
  override name = 'BoundsError';
}
