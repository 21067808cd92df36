/** Runs one kernel, then one sort. Prints the milliseconds that it spends on anything but opening the driver. */
import { performance } from 'node:perf_hooks';
import type { Backend } from '@lockstep-gpu/core';

const name = process.argv[2]!;
const start = performance.now();
const [{ f32, input, kernel, openDevice, output }, { [name]: exported }] = await Promise.all([
  import('@lockstep-gpu/core'),
  import(`@lockstep-gpu/${name}`),
]);
const backend: Backend = exported;
const energy = kernel({
  name: 'energy',
  params: { out: output(f32), speed: input(f32), mass: f32 },
  body({ out, speed, mass }, gpu) {
    const i = gpu.globalId.x;
    out[i] = 0.5 * mass * speed[i]! ** 2;
  },
});
const loading = performance.now() - start;

await backend.devices();
// The driver makes its context on another thread, so the time that this one is busy is Lockstep's.
const before = performance.eventLoopUtilization();
const device = await openDevice(backend);
const opening = performance.eventLoopUtilization(before).active;

const opened = performance.now();
const out = device.alloc(f32, 3);
device.launch(energy, { out, speed: device.upload(Float32Array.of(1, 2, 3)), mass: 2 }, { threads: 3 });
const result = await out.read();
const running = performance.now() - opened;
if (String(result) !== '1,4,9') throw new Error(`the kernel gave ${result}`);

const keys = Uint32Array.from({ length: 100_000 }, () => Math.random() * 2 ** 32);
const ran = performance.now();
const { sort } = await import('@lockstep-gpu/kernels');
const sorted = await sort(device.upload(keys)).read();
const sorting = performance.now() - ran;
await device.close();
if (String(sorted) !== String(keys.sort())) throw new Error('the sort gave a wrong order');
console.log(JSON.stringify({ loading, opening, running, sorting }));
