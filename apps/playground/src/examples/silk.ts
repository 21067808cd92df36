// Edit this kernel, and the picture follows.
// One thread runs for each pixel.
import { i32, kernel, output, u8, vec2, vec4 } from '@lockstep-gpu/core';

export const size = { x: 960, y: 640 };

const FOLDS = 7;
const wave = (t: number) => 0.5 + 0.5 * Math.cos(t);

export default kernel({
  name: 'silk',
  params: { pixels: output(vec4(u8)), size: vec2(i32) },
  uses: () => [FOLDS, wave], // what the body takes from outside
  body({ pixels, size }, gpu) {
    const { x, y } = gpu.globalId;
    let u = (2.6 * x) / size.y;
    let v = (2.6 * y) / size.y;

    // Each fold bends the plane more finely than the last.
    for (let fold = 1; fold <= FOLDS; fold++) {
      u += (0.7 / fold) * gpu.fast.sin(2.2 * fold * v + 0.8);
      v += (0.6 / fold) * gpu.fast.cos(1.4 * fold * u + 2.1);
    }

    const sheen = 0.62 + 0.38 * wave(5 * (u + v)) ** 2;
    const dye = (phase: number) =>
      gpu.u8(255 * sheen * (0.1 + 0.9 * wave(u + v + phase)));
    const colour = gpu.vec4(dye(0), dye(0.9), dye(1.9), 255);
    pixels[y * size.x + x] = colour;
  },
});
