/** The background work: a quaternion Julia set, ray-marched with soft shadows, many samples to a pixel. */
import { type Device, i32, kernel, output, u8, type Vec3, vec2, vec4 } from '@lockstep-gpu/core';

export const julia = kernel({
  name: 'julia',
  params: { pixels: output(vec4(u8)), size: vec2(i32), samples: i32 },
  body({ pixels, size, samples }, gpu) {
    const distanceFrom = (point: Vec3) => {
      let z = gpu.vec4(point.x, point.y, point.z, 0);
      let slope = gpu.f32(1);
      for (let i = 0; i < 12 && gpu.dot(z, z) < 256; i++) {
        slope *= 4 * gpu.dot(z, z);
        const real = 2 * z.x * z.x - gpu.dot(z, z);
        z = gpu.vec4(real - 0.45, 2 * z.x * z.y + 0.45, 2 * z.x * z.z + 0.18, 2 * z.x * z.w + 0.31);
      }
      return 0.25 * gpu.fast.sqrt(gpu.dot(z, z) / slope) * gpu.fast.log(gpu.dot(z, z));
    };
    /** How far the ray gets: `FAR` or more if it hits nothing. */
    const FAR = 5;
    const march = (from: Vec3, direction: Vec3) => {
      let reach = gpu.f32(0.01);
      for (let step = 0; step < 200 && reach < FAR; step++) {
        const gap = distanceFrom(gpu.add(from, gpu.mul(direction, reach)));
        if (gap < 0.001) break;
        reach += Math.min(gap, 0.3);
      }
      return reach;
    };

    const { x, y } = gpu.globalId;
    const pixel = y * size.x + x;
    const eye = gpu.vec3(0, 0, gpu.f32(-2.9));
    let light = gpu.f32(0);
    for (let sample = 0; sample < samples; sample++) {
      const jitter = (draw: number) => gpu.random(sample, pixel, draw) - 0.5;
      const ray = gpu.normalize(gpu.vec3(x + jitter(0) - 0.5 * size.x, 0.5 * size.y - y + jitter(1), 1.5 * size.y));
      const reach = march(eye, ray);
      if (reach >= FAR) light += 0.04;
      else {
        // One ray toward a random part of a wide lamp: its shadows soften as the samples add up.
        const lamp = gpu.normalize(gpu.vec3(0.6 + 3 * jitter(2), 0.8 + 3 * jitter(3), -1 + jitter(4)));
        if (march(gpu.add(eye, gpu.mul(ray, reach)), lamp) >= FAR) light += 1;
      }
    }
    const tone = (curve: number) => gpu.u8(255 * (light / samples) ** curve);
    pixels[pixel] = gpu.vec4(tone(0.9), tone(0.8), tone(0.6), 255);
  },
});

/** A picture with as many samples as take this device about `seconds`. */
export async function planRender(device: Device, seconds: number) {
  const [width, height] = device.info.type === 'gpu' ? [1280, 720] : [96, 54];
  const args = { pixels: device.alloc(vec4(u8), width * height), size: { x: width, y: height }, samples: 1 };
  const config = { threads: [width, height] } as const;
  const secondsFor = async (samples: number) => {
    const start = performance.now();
    device.launch(julia, { ...args, samples }, config);
    await device.synchronize();
    return (performance.now() - start) / 1000;
  };
  // The first launch includes compiling.
  await secondsFor(1);
  for (let samples = 1; ; samples *= 2) {
    const taken = await secondsFor(samples);
    if (taken > seconds / 20) return { args: { ...args, samples: Math.ceil((samples * seconds) / taken) }, config };
  }
}
