import type { Backend, BackendDevice, DeviceInfo, Limits } from '@lockstep-gpu/core';

export interface Changes {
  /** What the device claims to be. The backend itself still sees the truth. */
  info?(info: DeviceInfo): DeviceInfo;
  /** Methods to stand in front of the device's own. */
  device?(device: BackendDevice, info: DeviceInfo): Partial<BackendDevice>;
}

/** A backend that differs from `backend` in a few ways: to reach a limit cheaply, or to watch what core asks of it. */
export function wrapBackend(backend: Backend, changes: Changes): Backend {
  return {
    name: backend.name,
    offlineTarget: (architecture) => backend.offlineTarget(architecture),
    emit: (kernel, target) => backend.emit(kernel, target),
    devices: async () => (await backend.devices()).map((info) => changes.info?.(info) ?? info),
    async open({ index }) {
      const info = (await backend.devices())[index]!;
      const device = await backend.open(info);
      const overrides = changes.device?.(device, info) ?? {};
      return new Proxy(device, {
        get(_, member) {
          const value = Reflect.get(Object.hasOwn(overrides, member) ? overrides : device, member);
          return typeof value === 'function' ? value.bind(device) : value;
        },
      });
    },
  };
}

/** The same devices, claiming other limits. */
export const withLimits = (backend: Backend, limits: Partial<Limits>): Backend =>
  wrapBackend(backend, { info: (info) => ({ ...info, limits: { ...info.limits, ...limits } }) });
