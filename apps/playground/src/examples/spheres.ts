// A long render: a path tracer that adds a sample to every
// pixel in each pass. Pause it, and take its snapshot to Node.
import {
  f32, gpu, helper, i32, inout, kernel, output, u8, type Vec3, vec2, vec4,
} from '@lockstep-gpu/core';

export const size = { x: 960, y: 640 };
export const passes = 50_000; // with no GPU, try 50

const rgb = (x: number, y: number, z: number) => ({ x, y, z });

const BALLS = [
  { x: 0, z: 0, radius: 1, colour: rgb(0.92, 0.92, 0.95), rough: 0 },
  { x: -1.85, z: 0.6, radius: 0.7, colour: rgb(0.85, 0.16, 0.08), rough: 1 },
  { x: 1.75, z: 0.8, radius: 0.6, colour: rgb(0.95, 0.68, 0.28), rough: 0.2 },
  { x: -0.7, z: 1.9, radius: 0.3, colour: rgb(0.05, 0.45, 0.5), rough: 1 },
  { x: 0.65, z: 2.2, radius: 0.22, colour: rgb(0.9, 0.9, 0.9), rough: 1 },
];

const firstHit = helper({
  uses: () => [gpu, BALLS, rgb],
  body(from: Vec3, ray: Vec3) {
    // The floor, unless a ball is nearer.
    let distance = ray.y < 0 ? -from.y / ray.y : 1e9;
    let surface = {
      normal: gpu.vec3(0, 1, 0),
      colour: rgb(0.6, 0.6, 0.62),
      rough: 1,
    };
    for (const { x, z, radius, colour, rough } of BALLS) {
      const offset = gpu.sub(from, gpu.vec3(x, radius, z));
      const along = gpu.dot(offset, ray);
      const depth = along ** 2 - gpu.dot(offset, offset) + radius ** 2;
      const t = -along - Math.sqrt(Math.max(depth, 0));
      if (depth > 0 && t > 0.001 && t < distance) {
        const normal = gpu.normalize(gpu.add(offset, gpu.mul(ray, t)));
        distance = t;
        surface = { normal, colour, rough };
      }
    }
    return { distance, ...surface };
  },
});

const sky = helper({
  uses: () => [gpu, rgb],
  body(ray: Vec3) {
    const sun = gpu.dot(ray, rgb(-0.66, 0.62, 0.42)) > 0.92 ? 8 : 0;
    const haze = 1 - Math.abs(ray.y);
    return rgb(
      0.1 + 0.6 * haze + sun,
      0.25 + 0.5 * haze + 0.85 * sun,
      0.6 + 0.25 * haze + 0.6 * sun,
    );
  },
});

export default kernel({
  name: 'spheres',
  params: {
    pixels: output(vec4(u8)),
    size: vec2(i32),
    sums: inout(vec4(f32)), // light so far; w counts the samples
  },
  uses: () => [firstHit, sky, rgb],
  body({ pixels, size, sums }, gpu) {
    const { x, y } = gpu.globalId;
    const i = y * size.x + x;
    const sum = sums[i]!;
    const dice = (draw: number) =>
      gpu.philox([i, draw, 0, 0], [gpu.u32(sum.w), 0])
        .map((n) => gpu.f32(n) / 2 ** 32);

    const [dx, dy] = dice(0);
    const u = (x + dx! - 0.5 * size.x) / size.y;
    const v = (y + dy! - 0.5 * size.y) / size.y;
    let from = gpu.vec3(0, 2, 7.5);
    let ray = gpu.normalize(gpu.vec3(u, -v - 0.33, -1.75));
    let filter = rgb(1, 1, 1);
    let light = rgb(0, 0, 0);

    for (let bounce = 1; bounce <= 8; bounce++) {
      const { distance, normal, colour, rough } = firstHit(from, ray);
      if (distance > 1e4) {
        light = gpu.mul(filter, sky(ray));
        break;
      }
      const [height, turn] = dice(bounce);
      const up = 2 * height! - 1;
      const out = Math.sqrt(1 - up * up);
      const angle = 2 * Math.PI * turn!;
      const anywhere = gpu.vec3(
        out * gpu.fast.cos(angle),
        up,
        out * gpu.fast.sin(angle),
      );
      const scattered = gpu.add(normal, gpu.mul(anywhere, 0.999));
      const mirrored = gpu.sub(ray, gpu.mul(normal, 2 * gpu.dot(ray, normal)));
      from = gpu.add(from, gpu.mul(ray, distance));
      ray = gpu.normalize(
        gpu.add(gpu.mul(scattered, rough), gpu.mul(mirrored, 1 - rough)),
      );
      filter = gpu.mul(filter, colour);
    }

    const total = gpu.add(sum, gpu.vec4(light.x, light.y, light.z, 1));
    const expose = (amount: number) =>
      gpu.u8(255 * Math.sqrt(1 - Math.exp((-1.5 * amount) / total.w)));
    sums[i] = total;
    pixels[i] = gpu.vec4(
      expose(total.x),
      expose(total.y),
      expose(total.z),
      255,
    );
  },
});
