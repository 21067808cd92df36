/** The urgent work: a block of sound to filter, which arrives at a steady rate whatever the device is doing. */
import { type Device, f32, input, kernel, output } from '@lockstep-gpu/core';

export const PERIOD_MILLISECONDS = 20;
const BLOCK = 1024;
const TAPS = 64;

const smooth = kernel({
  name: 'smooth',
  params: { out: output(f32), sound: input(f32) },
  uses: () => [TAPS],
  body({ out, sound }, gpu) {
    let sum = 0;
    for (let tap = 0; tap < TAPS; tap++) sum += sound[gpu.globalId.x + tap]!;
    out[gpu.globalId.x] = sum / TAPS;
  },
});

/** Gives a function that times requests, from launch to result, for as long as some other work lasts. */
export async function openUrgentWork(device: Device) {
  const stream = device.createStream({ priority: 'high' });
  const sound = device.upload(Float32Array.from({ length: BLOCK + TAPS }, Math.random));
  const out = device.alloc(f32, BLOCK);
  const request = async () => {
    const start = performance.now();
    device.launch(smooth, { out, sound }, { threads: BLOCK, stream });
    await stream.run(() => out.read());
    return performance.now() - start;
  };
  // The first launch includes compiling.
  await request();

  return async (otherWork: Promise<unknown>): Promise<number[]> => {
    const latencies = [request()];
    const timer = setInterval(() => latencies.push(request()), PERIOD_MILLISECONDS);
    await otherWork.finally(() => clearInterval(timer));
    return Promise.all(latencies);
  };
}
