/** Runs a kernel with shared memory and atomics, and prints the driver and the result. */
import { i32, inout, input, kernel, openDevice } from '@lockstep-gpu/core';
import { opencl } from '../src/index.ts';

const mirroredDot = kernel({
  name: 'mirroredDot',
  params: { total: inout(i32), values: input(i32) },
  groupSize: 4,
  body({ total, values }, gpu) {
    const tile = gpu.shared(gpu.i32, 4);
    const i = gpu.localId.x;
    tile[i] = values[gpu.globalId.x];
    gpu.barrier();
    gpu.atomicAdd(total, 0, tile[i] * tile[3 - i]);
  },
});

const device = await openDevice(opencl);
const total = device.alloc(i32, 1);
device.launch(mirroredDot, { total, values: device.upload(Int32Array.of(1, 2, 3, 4, 5, 6, 7, 8)) }, { groups: 2 });
console.log(`${device.info.driver}: ${await total.read()}`);
await device.close();
