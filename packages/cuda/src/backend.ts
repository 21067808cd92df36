import { ArgumentError, type Backend } from '@lockstep-gpu/core';
import { openNativeDevice } from '@lockstep-gpu/native';
import { loadCudaAddon } from './addon.ts';
import { findDevices } from './devices.ts';
import { explainWith } from './errors.ts';
import { bestFirst } from './native.ts';
import { emitPtx } from './ptx/emit.ts';
import { dynamicSharedBytes } from './ptx/memory.ts';
import { tensorMapsOf } from './ptx/tensor-copies.ts';
import { offlineTarget } from './target.ts';

/** NVIDIA GPUs from sm_50 on, through the driver alone. */
export const cuda: Backend = {
  name: 'cuda',

  async devices() {
    return findDevices(loadCudaAddon()).map(({ info }) => info);
  },

  async open(info) {
    const addon = loadCudaAddon();
    const found = findDevices(addon)[info.index];
    if (!found) throw new ArgumentError(`cuda has no device ${info.index}. Pick one that \`devices()\` lists.`);
    return openNativeDevice(addon, found.device, info, {
      print: (kernel) => ({
        source: emitPtx(kernel, info),
        dynamicSharedBytes: dynamicSharedBytes(kernel),
        tensorMaps: tensorMapsOf(kernel),
      }),
      // No `binaryKey`: the driver has its own cache, and hands out only relocatable cubins, which take more registers.
      hasGraphs: true,
      hasPointers: true,
      bestFirst: (modules) => bestFirst(modules, info.architecture),
      explain: explainWith(addon),
    });
  },

  offlineTarget,
  emit: emitPtx,
};
