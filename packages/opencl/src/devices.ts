/** Asks every platform for its devices, and reads what each can do. */
import { BackendUnavailableError, type DeviceInfo } from '@lockstep-gpu/core';
import { discover } from '@lockstep-gpu/native';
import type { Addon, DeviceHandle, Handle } from './addon.ts';
import { explain } from './errors.ts';
import { type DeviceFacts, targetOf } from './target.ts';

const PLATFORM_NAME = 0x0902;
const Query = {
  type: 0x1000,
  maxWorkGroupSize: 0x1004,
  maxWorkItemSizes: 0x1005,
  maxMemAllocSize: 0x1010,
  maxParameterSize: 0x1017,
  memBaseAddrAlign: 0x1019,
  singleFpConfig: 0x101b,
  globalMemSize: 0x101f,
  localMemSize: 0x1023,
  endianLittle: 0x1026,
  available: 0x1027,
  compilerAvailable: 0x1028,
  name: 0x102b,
  vendor: 0x102c,
  driverVersion: 0x102d,
  profile: 0x102e,
  version: 0x102f,
  extensions: 0x1030,
  doubleFpConfig: 0x1032,
  computeCapabilityMajorNv: 0x4000,
  computeCapabilityMinorNv: 0x4001,
} as const;

const DeviceType = { cpu: 2, gpu: 4, custom: 16 } as const;
/** The CL_FP_ bits INF_NAN, ROUND_TO_NEAREST and CORRECTLY_ROUNDED_DIVIDE_SQRT. */
const EXACT_F32 = 2 | 4 | 128;
const TYPE_ORDER = ['gpu', 'other', 'cpu'];
const VENDORS = [
  ['nvidia', /nvidia/i],
  ['amd', /amd|advanced micro/i],
  ['intel', /intel/i],
  ['apple', /apple/i],
] as const;
const INSTALL = "Install your GPU vendor's OpenCL driver, or PoCL to run on the CPU.";

export interface FoundDevice {
  readonly info: DeviceInfo;
  readonly handle: DeviceHandle;
  /** What must divide the offset of a sub-buffer, in bytes. */
  readonly viewAlignment: number;
  /** What the device may yet prove to be, under a driver that is not known to give it a tile engine. */
  readonly unproven?: DeviceInfo | undefined;
}

/** The release of NVIDIA's driver whose undocumented ways the tile engine rests on. A later one has to prove them. */
const KNOWN_RELEASE = 580;

const textOf = (bytes: Buffer) => bytes.toString().replaceAll('\0', '').trim();
/** An unanswered query reads as 0. */
const numberOf = (bytes: Buffer) => bytes.reduceRight((value, byte) => value * 256 + byte, 0);

/** The device, or why Lockstep cannot use it. */
function inspect(addon: Addon, platform: Handle, device: Handle): FoundDevice | string {
  const text = (name: number) => textOf(addon.deviceInfo(device, name));
  const number = (name: number) => numberOf(addon.deviceInfo(device, name));
  const name = text(Query.name);
  const version = text(Query.version);
  const type = number(Query.type);
  if (/^OpenCL 1\.[01]\b/.test(version)) return `${name} has ${version}, and Lockstep needs 1.2`;
  if (!number(Query.available)) return `${name} is not available`;
  if (!number(Query.compilerAvailable) || type & DeviceType.custom) return `${name} has no OpenCL C compiler`;
  if (!number(Query.endianLittle)) return `${name} is big-endian`;

  const extensions = text(Query.extensions).split(/\s+/);
  const platformName = textOf(addon.platformInfo(platform, PLATFORM_NAME));
  const stated = text(Query.vendor);
  const maker = VENDORS.find(([, pattern]) => pattern.test(stated))?.[0] ?? stated.toLowerCase();
  // `nvidia` promises inline PTX, which other platforms' drivers for the same GPU refuse.
  const vendor = maker === 'nvidia' && !/nvidia/i.test(platformName) ? `nvidia (${platformName.toLowerCase()})` : maker;
  const sizes = addon.deviceInfo(device, Query.maxWorkItemSizes);
  const sizeBytes = addon.deviceInfo(device, Query.maxWorkGroupSize).length;
  const size = (axis: number) => numberOf(sizes.subarray(axis * sizeBytes, (axis + 1) * sizeBytes));
  const exactF32 = (number(Query.singleFpConfig) & EXACT_F32) === EXACT_F32;
  const facts: DeviceFacts = {
    vendor,
    architecture: extensions.includes('cl_nv_device_attribute_query')
      ? `sm_${number(Query.computeCapabilityMajorNv)}${number(Query.computeCapabilityMinorNv)}`
      : undefined,
    f64: number(Query.doubleFpConfig) !== 0,
    i64: text(Query.profile) === 'FULL_PROFILE' || extensions.includes('cles_khr_int64'),
    exactF32,
    maxBufferBytes: number(Query.maxMemAllocSize),
    maxParameterBytes: number(Query.maxParameterSize),
    maxGroupThreads: number(Query.maxWorkGroupSize),
    maxGroupSize: [size(0), size(1), size(2)],
    maxSharedBytes: number(Query.localMemSize),
  };
  // Some drivers print their warnings, which say nothing to someone who did not write the code.
  const buildOptions = `-cl-std=CL1.2 -w${exactF32 ? ' -cl-fp32-correctly-rounded-divide-sqrt' : ''}`;
  const infoOf = (isHopperUnlocked: boolean): DeviceInfo => ({
    ...targetOf({ ...facts, isHopperUnlocked }),
    index: 0,
    name,
    type: type & DeviceType.gpu ? 'gpu' : type & DeviceType.cpu ? 'cpu' : 'other',
    driver: `${platformName} ${text(Query.driverVersion)}, ${version.split(' ', 2).join(' ')}`,
    memoryBytes: number(Query.globalMemSize),
  });
  const isHopper = vendor === 'nvidia' && facts.architecture === 'sm_90';
  const release = Number.parseInt(text(Query.driverVersion), 10);
  return {
    handle: { platform, device, buildOptions },
    viewAlignment: number(Query.memBaseAddrAlign) / 8,
    info: infoOf(isHopper && release === KNOWN_RELEASE),
    unproven: isHopper && release > KNOWN_RELEASE ? infoOf(true) : undefined,
  };
}

/** GPUs first, and otherwise in the drivers' order. One broken platform does not hide the others. */
export function findDevices(addon: Addon): FoundDevice[] {
  const inspected = discover(() => addon.platforms(), explain, INSTALL).flatMap((platform) => {
    try {
      return addon.devices(platform).map((device) => inspect(addon, platform, device));
    } catch {
      return [`${textOf(addon.platformInfo(platform, PLATFORM_NAME))} lists no device`];
    }
  });
  const usable = inspected.filter((device) => typeof device !== 'string');
  if (usable.length === 0) {
    throw new BackendUnavailableError(`${inspected.join('; ') || 'OpenCL lists no device'}. ${INSTALL}`);
  }
  return usable
    .sort((a, b) => TYPE_ORDER.indexOf(a.info.type) - TYPE_ORDER.indexOf(b.info.type))
    .map((found, index) => ({
      ...found,
      info: { ...found.info, index },
      unproven: found.unproven && { ...found.unproven, index },
    }));
}
