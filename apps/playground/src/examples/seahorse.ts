// A spiral at the edge of the Mandelbrot set. Threads
// leave the loop at different times.
import { i32, kernel, output, u8, vec2, vec4 } from '@lockstep-gpu/core';

export const size = { x: 960, y: 640 };

const view = { x: -0.7453, y: 0.1127, height: 0.006 };
const LIMIT = 1000;

export default kernel({
  name: 'seahorse',
  params: { pixels: output(vec4(u8)), size: vec2(i32) },
  uses: () => [view, LIMIT],
  body({ pixels, size }, gpu) {
    const { x, y } = gpu.globalId;
    const step = view.height / size.y;

    const shade = (dx: number, dy: number) => {
      const re = view.x + (x + dx - 0.5 * size.x) * step;
      const im = view.y - (y + dy - 0.5 * size.y) * step;
      let [a, b, n] = [re, im, 0];
      for (; n < LIMIT && a * a + b * b < 256; n++) {
        [a, b] = [a * a - b * b + re, 2 * a * b + im];
      }
      if (n === LIMIT) return gpu.vec3(0, 0, 0);
      // The overshoot gives a fraction of a step, and so no bands.
      const t = 2.6 * Math.log(n + 4 - Math.log2(Math.log2(a * a + b * b)));
      const tone = (phase: number) => 128 + 127 * Math.cos(t + phase);
      return gpu.vec3(tone(0.6), tone(0.1), tone(-0.5));
    };

    // Two samples for each pixel.
    const rgb = gpu.div(gpu.add(shade(0.25, 0.25), shade(0.75, 0.75)), 2);
    pixels[y * size.x + x] = gpu.vec4(
      gpu.u8(rgb.x),
      gpu.u8(rgb.y),
      gpu.u8(rgb.z),
      255,
    );
  },
});
