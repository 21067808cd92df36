import type { Device } from './api.ts';
import type { Backend, DeviceInfo } from './backend.ts';
import { configureCache } from './cache/device-cache.ts';
import type { CacheOptions } from './cache/store.ts';
import { describe, isCount, isRecord, messageOf } from './describe.ts';
import { OpenDevice } from './device.ts';
import { ArgumentError, BackendUnavailableError } from './errors.ts';
import { checkOptions, OPTION_RULES, type OptionRules } from './options.ts';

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

const RULES: OptionRules<keyof DeviceOptions> = {
  device: ['an index or part of a name', (value) => typeof value === 'string' || isCount(value)],
  onLog: OPTION_RULES.function,
  debug: OPTION_RULES.flag,
  cache: ['a boolean or { directory, maxBytes }', (value) => typeof value === 'boolean' || isRecord(value)],
};
const CACHE_RULES: OptionRules<keyof CacheOptions> = {
  directory: ['a path', (value) => typeof value === 'string' && value !== ''],
  maxBytes: ['an integer of 0 or more', isCount],
};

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
  if (candidates.length === 0 || !candidates.every(isBackend)) {
    const given = candidates.length === 0 ? 'an empty list' : describe(candidates.find((value) => !isBackend(value)));
    throw new ArgumentError(`openDevice() takes backends, such as \`cuda\` from @lockstep-gpu/cuda, not ${given}`);
  }
  checkOptions('openDevice', options, RULES);
  if (typeof options.cache === 'object') checkOptions('openDevice', options.cache, CACHE_RULES, 'cache.');
  const { device: wanted = 0, debug = false, onLog = (line) => console.log(line) } = options;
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
