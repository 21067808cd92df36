// Every thread follows a point around a Clifford attractor,
// and counts its visits to each pixel with an atomic add.
import {
  i32, inout, kernel, output, u8, u32, vec2, vec4,
} from '@lockstep-gpu/core';

export const size = { x: 960, y: 640 };
export const passes = 6;

const shape = { a: -1.4, b: 1.6, c: 1, d: 0.7 };

export default kernel({
  name: 'attractor',
  params: {
    pixels: output(vec4(u8)),
    size: vec2(i32),
    // Any other buffer has one element for each pixel. It
    // starts as zeros, and lasts from one pass to the next.
    visits: inout(u32),
    pass: inout(i32),
  },
  uses: () => [shape],
  body({ pixels, size, visits, pass }, gpu) {
    const { a, b, c, d } = shape;
    const { sin, cos } = gpu.fast;
    const i = gpu.globalId.y * size.x + gpu.globalId.x;
    const seed = pass[i]!++;
    let x = gpu.random(seed, i, 0);
    let y = gpu.random(seed, i, 1);

    for (let step = 0; step < 24; step++) {
      [x, y] = [sin(a * y) + c * cos(a * x), sin(b * x) + d * cos(b * y)];
      const column = gpu.i32(0.5 * size.x + 0.31 * size.y * (x - 0.25));
      const row = gpu.i32(size.y * (0.5 - 0.31 * (y - 0.15)));
      const isInside =
        column >= 0 && column < size.x && row >= 0 && row < size.y;
      if (step >= 10 && isInside)
        gpu.atomicAdd(visits, row * size.x + column, 1);
    }

    const density = gpu.f32(gpu.atomicLoad(visits, i)) / (seed + 1);
    const glow = (gain: number) =>
      gpu.u8(255 - 245 * Math.exp(-gain * density));
    pixels[i] = gpu.vec4(glow(0.012), glow(0.024), glow(0.05), 255);
  },
});
