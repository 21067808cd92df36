import { type IrKernel, threadsIn, tileProductsOf } from '@lockstep-gpu/compiler';
import { ArgumentError, type Backend, type DeviceInfo, LimitError } from '@lockstep-gpu/core';
import { openNativeDevice, scratchBytes } from '@lockstep-gpu/native';
import { loadOpenCLAddon } from './addon.ts';
import { findDevices } from './devices.ts';
import { emitOpenCL } from './emit.ts';
import { TILE_PRODUCT_PATCHES } from './emit-tile-product.ts';
import { provenInfo } from './engine-trial.ts';
import { explain } from './errors.ts';
import { offlineTarget } from './target.ts';

/** Half of a thread's usual stack. A CPU driver puts a whole group's local arrays there, and crashes past its end. */
const MAX_CPU_GROUP_LOCAL_BYTES = 4 << 20;

function print(kernel: IrKernel, device: DeviceInfo) {
  const bytes = scratchBytes(kernel, 'local') * threadsIn(kernel.groupSize);
  if (device.type === 'cpu' && bytes > MAX_CPU_GROUP_LOCAL_BYTES) {
    const what = `the size in bytes of one group's local arrays in kernel ${JSON.stringify(kernel.name)}`;
    throw new LimitError(what, bytes, 'limit', MAX_CPU_GROUP_LOCAL_BYTES);
  }
  return { source: emitOpenCL(kernel, device), patches: tileProductsOf(kernel).length > 0 ? TILE_PRODUCT_PATCHES : [] };
}

/** Every device of every OpenCL platform of version 1.2 or later. */
export const opencl: Backend = {
  name: 'opencl',

  async devices() {
    return Promise.all(findDevices(loadOpenCLAddon()).map((found) => provenInfo(opencl, found)));
  },

  async open(info) {
    const addon = loadOpenCLAddon();
    const found = findDevices(addon)[info.index];
    if (!found) throw new ArgumentError(`opencl has no device ${info.index}. Pick one that \`devices()\` lists.`);
    // PoCL compiles a kernel a second time to give its binary, and keeps a cache of its own.
    const binaryKey = info.driver.startsWith('Portable Computing Language') ? undefined : found.handle.buildOptions;
    return openNativeDevice(addon, found.handle, info, {
      print: (kernel) => print(kernel, info),
      binaryKey,
      binding: { alignment: found.viewAlignment, allowsAliases: true, seesLengths: false },
      explain,
    });
  },

  offlineTarget,
  emit: emitOpenCL,
};
