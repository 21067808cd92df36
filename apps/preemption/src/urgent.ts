/** The urgent work: a video frame to blur, which arrives at a steady rate whatever the device is doing. */
import { type Device, f32, i32, input, kernel, output } from '@lockstep-gpu/core';

export const PERIOD_MILLISECONDS = 20;
const WINDOW = 16;

const blur = kernel({
  name: 'blur',
  params: { out: output(f32), frame: input(f32), width: i32 },
  uses: () => [WINDOW],
  body({ out, frame, width }, gpu) {
    const { x, y } = gpu.globalId;
    let sum = 0;
    for (let row = y; row < y + WINDOW; row++) {
      for (let column = 0; column < WINDOW; column++) sum += frame[row * (width + WINDOW) + x + column]!;
    }
    out[y * width + x] = sum / WINDOW ** 2;
  },
});

/** Gives a function that times requests, from launch to end, for as long as some other work lasts. */
export async function openUrgentWork(device: Device) {
  const [width, height] = device.info.type === 'gpu' ? [1920, 1080] : [32, 18];
  const stream = device.createStream({ priority: 'high' });
  const frame = device.upload(new Float32Array((width + WINDOW) * (height + WINDOW)).map(Math.random));
  const out = device.alloc(f32, width * height);
  const request = async () => {
    const start = performance.now();
    device.launch(blur, { out, frame, width }, { threads: [width, height], stream });
    await stream.synchronize();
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
