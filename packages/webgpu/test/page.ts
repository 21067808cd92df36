import { f32, input, kernel, openDevice, output } from '@lockstep-gpu/core';
import { webgpu } from '../src/index.ts';

const square = (x: number) => x * x;

const energy = kernel({
  name: 'energy',
  params: { out: output(f32), speed: input(f32), mass: f32 },
  uses: () => [square],
  body({ out, speed, mass }, gpu) {
    const i = gpu.globalId.x;
    out[i] = 0.5 * mass * square(speed[i]!);
  },
});

export async function run() {
  const device = await openDevice(webgpu);
  const args = { out: device.alloc(f32, 3), speed: device.upload(Float32Array.of(1, 2, 3)), mass: 2 };
  device.launch(energy, args, { threads: 3 });
  const values = [...(await args.out.read())];
  device.launch(energy, args, { threads: 4 });
  const failure = await args.out.read().catch((error: Error) => error.name);
  await device.close();
  return { values, failure };
}
