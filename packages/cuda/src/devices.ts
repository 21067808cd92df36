import { BackendUnavailableError, type DeviceInfo } from '@lockstep-gpu/core';
import { discover } from '@lockstep-gpu/native';
import type { Addon, DriverDevice } from './addon.ts';
import { OLDEST_SM } from './architectures.ts';
import { explainWith } from './errors.ts';
import { targetOf } from './target.ts';

const Attribute = {
  sharedPerGroup: 8,
  multiprocessors: 16,
  threadsPerMultiprocessor: 39,
  computeCapabilityMajor: 75,
  computeCapabilityMinor: 76,
  sharedPerGroupOptIn: 97,
} as const;

/** Half of what a thread can address, which leaves room for spills. */
const MAX_LOCAL_BYTES = 2 ** 18;
const INSTALL = 'The cuda backend needs an NVIDIA GPU and its driver, version 450 or later; it needs no toolkit.';

export interface FoundDevice {
  readonly info: DeviceInfo;
  readonly device: DriverDevice;
}

/** The device, or why Lockstep cannot use it. */
function inspect(addon: Addon, device: DriverDevice): FoundDevice | string {
  const { name, memoryBytes, driverVersion } = device;
  const attribute = (key: keyof typeof Attribute) => addon.attribute(device.handle, Attribute[key]);
  const sm = attribute('computeCapabilityMajor') * 10 + attribute('computeCapabilityMinor');
  if (sm < OLDEST_SM) return `${name} is sm_${sm}, and Lockstep needs sm_${OLDEST_SM}`;

  // The driver reserves local memory for every thread that could be resident; allow that a quarter of the device.
  const residentThreads = attribute('multiprocessors') * attribute('threadsPerMultiprocessor');
  const target = targetOf(
    `sm_${sm}`,
    {
      maxBufferBytes: memoryBytes - (memoryBytes % 16),
      maxSharedBytes: Math.max(attribute('sharedPerGroup'), attribute('sharedPerGroupOptIn')),
      maxLocalBytes: Math.min(2 ** Math.floor(Math.log2(memoryBytes / 4 / residentThreads)), MAX_LOCAL_BYTES),
    },
    driverVersion,
  );
  const driver = `CUDA ${Math.floor(driverVersion / 1000)}.${(driverVersion % 1000) / 10}`;
  return { device, info: { ...target, index: 0, name, type: 'gpu', driver, memoryBytes } };
}

/** In the driver's order, which puts the fastest first. */
export function findDevices(addon: Addon): FoundDevice[] {
  const inspected = discover(
    () => addon.devices().map((device) => inspect(addon, device)),
    explainWith(addon),
    INSTALL,
  );
  const usable = inspected.filter((device) => typeof device !== 'string');
  if (usable.length === 0)
    throw new BackendUnavailableError(`${inspected.join('; ') || 'CUDA lists no device'}. ${INSTALL}`);
  return usable.map(({ info, device }, index) => ({ device, info: { ...info, index } }));
}
