import type { Device } from './api.ts';
import type { Backend, DeviceInfo } from './backend.ts';
import { configureCache } from './cache/device-cache.ts';
import type { CacheOptions } from './cache/store.ts';
import { describe, isCount, messageOf } from './describe.ts';
import { OpenDevice } from './device.ts';
import { ArgumentError, BackendUnavailableError } from './errors.ts';

/** For `openDevice`. */
export interface DeviceOptions {
  /** A place in the backend's list of devices, or part of a name in any case. By default the backend's best. */
  readonly device?: number | string | undefined;
  /** Receives each line that a kernel logs. By default `console.log`. */
  readonly onLog?: ((line: string) => void) | undefined;
  /** Makes each launch wait, and throw its own failure. Where waiting cannot block, failures get the launch's stack. */
  readonly debug?: boolean | undefined;
  /** The disk cache of compiled kernels and tunings, in Node. On by default, unless `LOCKSTEP_CACHE` is `off`. */
  readonly cache?: boolean | CacheOptions | undefined;
}

/** Whether the value has what `openDevice` needs of a backend. */
export function isBackend(value: unknown): value is Backend {
  const { name, devices, open } = Object(value) as Partial<Backend>;
  return typeof name === 'string' && typeof devices === 'function' && typeof open === 'function';
}

function choose(devices: readonly DeviceInfo[], wanted: number | string): DeviceInfo {
  const chosen =
    typeof wanted === 'number'
      ? devices[wanted]
      : devices.find(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()));
  if (chosen) return chosen;
  const listed = devices.map(({ name }, index) => `${index} (${name})`).join(', ') || 'none';
  throw new BackendUnavailableError(`no device matches ${JSON.stringify(wanted)}; it has ${listed}`);
}

/** Opens a device of the first backend that has one. Otherwise rejects with every backend's reason. */
export async function openDevice(backends: Backend | readonly Backend[], options: DeviceOptions = {}): Promise<Device> {
  const candidates = [backends].flat();
  const { device: wanted = 0, debug = false, onLog = (line) => console.log(line) } = options;
  if (candidates.length === 0 || !candidates.every(isBackend)) {
    const given = candidates.length === 0 ? 'an empty list' : describe(candidates.find((value) => !isBackend(value)));
    throw new ArgumentError(`openDevice() takes backends, such as \`cuda\` from @lockstep-gpu/cuda, not ${given}`);
  }
  if (typeof wanted !== 'string' && !isCount(wanted)) {
    throw new ArgumentError(`openDevice(): \`device\` must be an index or part of a name, not ${describe(wanted)}`);
  }
  if (typeof debug !== 'boolean') {
    throw new ArgumentError(`openDevice(): \`debug\` must be true or false, not ${describe(debug)}`);
  }
  if (typeof onLog !== 'function') {
    throw new ArgumentError(`openDevice(): \`onLog\` must be a function, not ${describe(onLog)}`);
  }

  const withCache = configureCache(options.cache);

  const errors: unknown[] = [];
  for (const backend of candidates) {
    try {
      const info = choose(await backend.devices(), wanted);
      return new OpenDevice(withCache(info), await backend.open(info), { onLog, debug });
    } catch (error) {
      errors.push(error);
    }
  }
  const reasons = errors.map(
    (error, i) => `\n  ${candidates[i]!.name}: ${messageOf(error).replaceAll('\n', '\n    ')}`,
  );
  throw new BackendUnavailableError(`no device could be opened${reasons.join('')}`, {
    cause: new AggregateError(errors),
  });
}
