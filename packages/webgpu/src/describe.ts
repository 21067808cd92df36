/** Turns what an adapter says about itself into Lockstep's terms. */
import type { Features } from '@lockstep-gpu/compiler';
import type { DeviceInfo, Limits, Target } from '@lockstep-gpu/core';
import { MATRIX_CONFIG, MATRIX_FEATURE, MATRIX_FEATURES } from './wgsl/matrix.ts';
import { NATIVE_OPS } from './wgsl/ops.ts';

/** The least compute capability of each NVIDIA generation. Data-centre parts are known by name: Dawn lacks some. */
const NVIDIA_ARCHITECTURES: readonly (readonly [pattern: RegExp, architecture: string])[] = [
  [/\bg?b[123]00\b/, 'sm_100'],
  [/hopper|\bg?h(100|200|800|20)\b/, 'sm_90'],
  [/\ba(100|800|30)\b/, 'sm_80'],
  [/blackwell/, 'sm_120'],
  [/lovelace/, 'sm_89'],
  [/ampere/, 'sm_86'],
  [/turing/, 'sm_75'],
  [/volta/, 'sm_70'],
  [/pascal/, 'sm_60'],
  [/maxwell/, 'sm_50'],
  [/kepler/, 'sm_30'],
];

/** What every WebGPU device offers. */
const DEFAULT_LIMITS = {
  maxBufferSize: 2 ** 28,
  maxStorageBufferBindingSize: 2 ** 27,
  maxStorageBuffersPerShaderStage: 8,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupsPerDimension: 65535,
  maxComputeWorkgroupStorageSize: 16384,
};

function limitsFrom(limits: Readonly<typeof DEFAULT_LIMITS>): Limits {
  // Shaders count bytes in 32 bits, and allocations come in multiples of 16.
  const bytes = Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, 2 ** 32 - 1);
  const groups = limits.maxComputeWorkgroupsPerDimension;
  return {
    maxBufferBytes: bytes - (bytes % 16),
    maxBuffers: Math.min(limits.maxStorageBuffersPerShaderStage, 32),
    maxGroupThreads: limits.maxComputeInvocationsPerWorkgroup,
    maxGroupSize: [limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY, limits.maxComputeWorkgroupSizeZ],
    maxGroupCount: [groups, groups, groups],
    maxSharedBytes: limits.maxComputeWorkgroupStorageSize,
    maxLocalBytes: 8192,
  };
}

const featuresWith = (subgroupSize: number, isNvidia = false): Features => ({
  f64: false,
  i64: false,
  narrowStorage: false,
  floatAtomicAdd: false,
  subgroupSize,
  ieeeF32: false,
  zeroedSharedMemory: true,
  calls: true,
  // WGSL lets a driver flush a subnormal f16 that it unpacks, which NVIDIA's hardware does not do.
  nativeOps: isNvidia ? [...NATIVE_OPS, 'fromHalf.i32'] : NATIVE_OPS,
});

/** An adapter, or a device with its adapter's info. */
type Described = Pick<GPUAdapter, 'features' | 'limits' | 'info'>;

/** Where the driver picks a size for each shader, a kernel could not know it at compile time. */
function fixedSubgroupSize({ features, info: { subgroupMinSize, subgroupMaxSize } }: Described): number {
  const size = subgroupMinSize === subgroupMaxSize ? (subgroupMinSize ?? 0) : 0;
  return features.has('subgroups') && size <= 32 ? size : 0;
}

function hasMatrices(adapter: Described): boolean {
  const { subgroupMatrixConfigs = [] } = adapter.info as { subgroupMatrixConfigs?: Iterable<Record<string, unknown>> };
  return (
    fixedSubgroupSize(adapter) === 32 &&
    adapter.features.has(MATRIX_FEATURE) &&
    adapter.features.has('shader-f16') &&
    [...subgroupMatrixConfigs].some((config) => Object.entries(MATRIX_CONFIG).every(([key, is]) => config[key] === is))
  );
}

/** Dawn gives names as `nvidia-h100-80gb-hbm3`; browsers may give only the vendor and the generation, or a PCI id. */
function readableName({ vendor, architecture, device, description }: GPUAdapterInfo): string {
  const slug = device && !device.startsWith('0x') ? device : undefined;
  if (!slug && description) return description;
  const words = (slug ?? `${vendor}-${architecture}`).split('-').filter(Boolean);
  const capitalised = words.map((word) =>
    /\d|^(nvidia|.{1,3})$/.test(word) ? word.toUpperCase() : word[0]!.toUpperCase() + word.slice(1),
  );
  return capitalised.join(' ') || 'WebGPU device';
}

export function describeAdapter(adapter: Described, index: number): DeviceInfo {
  const { info } = adapter;
  const vendor = info.vendor.toLowerCase() || 'unknown';
  const name = readableName(info);
  const clues = `${info.architecture} ${name}`.toLowerCase();
  return {
    backend: 'webgpu',
    vendor,
    architecture: vendor === 'nvidia' ? NVIDIA_ARCHITECTURES.find(([pattern]) => pattern.test(clues))?.[1] : undefined,
    features: {
      ...featuresWith(fixedSubgroupSize(adapter), vendor === 'nvidia'),
      ...(hasMatrices(adapter) && MATRIX_FEATURES),
    },
    limits: limitsFrom(adapter.limits),
    index,
    name,
    type: info.isFallbackAdapter || /swiftshader|llvmpipe|software/.test(clues) ? 'cpu' : 'gpu',
    driver: info.description || 'WebGPU',
  };
}

/** The least that WebGPU guarantees; or, given an `sm_` architecture, that with NVIDIA's subgroups. */
export function offlineTarget(architecture?: string): Target {
  const nvidia = architecture?.startsWith('sm_');
  return {
    backend: 'webgpu',
    vendor: nvidia ? 'nvidia' : 'unknown',
    architecture,
    features: featuresWith(nvidia ? 32 : 0, nvidia),
    limits: limitsFrom(DEFAULT_LIMITS),
  };
}
