import { ArgumentError, type Backend, BackendUnavailableError, type DeviceInfo } from '@lockstep-gpu/core';
import { destroyAtExit, loadGpu, NO_ADAPTER_ADVICE } from '#gpu';
import { describeAdapter, offlineTarget } from './describe.ts';
import { WebGpuDevice } from './device.ts';
import { emitWgsl } from './wgsl/emit.ts';
import { MATRIX_FEATURE } from './wgsl/matrix.ts';

/** WebGPU cannot list adapters, only answer these two requests. An adapter yields one device, so none is kept. */
async function findAdapters(): Promise<{ adapter: GPUAdapter; info: DeviceInfo }[]> {
  const gpu = await loadGpu();
  const found: { adapter: GPUAdapter; info: DeviceInfo }[] = [];
  for (const powerPreference of ['high-performance', 'low-power'] as const) {
    const adapter = await gpu.requestAdapter({ powerPreference });
    if (!adapter) continue;
    const info = describeAdapter(adapter, found.length);
    if (info.name !== found[0]?.info.name) found.push({ adapter, info });
  }
  if (found.length === 0) throw new BackendUnavailableError(`WebGPU found no adapter. ${NO_ADAPTER_ADVICE}`);
  return found;
}

async function open({ index, name, features }: DeviceInfo): Promise<WebGpuDevice> {
  const { adapter, info } = (await findAdapters())[index] ?? {};
  if (!adapter || info?.name !== name) {
    throw new BackendUnavailableError(`WebGPU no longer offers ${name}. List the devices again.`);
  }
  const requiredLimits: Record<string, number> = {};
  for (const limit in adapter.limits) requiredLimits[limit] = Reflect.get(adapter.limits, limit);
  const requiredFeatures: GPUFeatureName[] = features.subgroupSize ? ['subgroups'] : [];
  for (const feature of ['timestamp-query', 'shader-f16', MATRIX_FEATURE] as const) {
    if (adapter.features.has(feature)) requiredFeatures.push(feature);
  }
  const device = await adapter.requestDevice({ requiredLimits, requiredFeatures }).catch((cause: Error) => {
    throw new BackendUnavailableError(`WebGPU could not open ${name}: ${cause.message}`, { cause });
  });
  destroyAtExit(device);
  return new WebGpuDevice(device, info.vendor);
}

/** The browser's WebGPU, or Dawn in Node. */
export const webgpu: Backend = {
  name: 'webgpu',
  devices: async () => (await findAdapters()).map(({ info }) => info),
  open,
  offlineTarget,
  emit: (kernel, { vendor }) => emitWgsl(kernel, vendor).code,
};

/** A WebGPU interface, if the program declares it: TypeScript 5 does not, and later ones clash with @webgpu/types. */
export type WebGpuObject<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer T }> ? T : object;

/**
 * A backend whose one device is a `GPUDevice` that the caller opened, and goes on owning. In Node only its `adapter`
 * lists its subgroup matrices, so those are used only if that is given.
 */
export function webgpuOn(device: WebGpuObject<'GPUDevice'>, adapter?: WebGpuObject<'GPUAdapter'>): Backend {
  if (!device?.adapterInfo) throw new ArgumentError('webgpuOn() takes a GPUDevice');
  const { features, limits, adapterInfo } = device;
  const info = describeAdapter({ features, limits, info: adapter?.info ?? adapterInfo }, 0);
  return { ...webgpu, devices: async () => [info], open: async () => new WebGpuDevice(device, info.vendor, true) };
}
