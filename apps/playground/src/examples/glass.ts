// The 256 threads of a group each place one pane in
// shared memory. After a barrier, all of them see all.
import { i32, kernel, output, u8, vec2, vec4 } from '@lockstep-gpu/core';

export const size = { x: 960, y: 640 };

const SEED = 7;

export default kernel({
  name: 'glass',
  params: { pixels: output(vec4(u8)), size: vec2(i32) },
  groupSize: [16, 16],
  uses: () => [SEED],
  body({ pixels, size }, gpu) {
    const paneX = gpu.shared(gpu.f32, 256);
    const paneY = gpu.shared(gpu.f32, 256);
    const mine = gpu.localIndex;
    paneX[mine] = 1.5 * gpu.random(SEED, mine, 0);
    paneY[mine] = gpu.random(SEED, mine, 1);
    gpu.barrier();

    const { x, y } = gpu.globalId;
    const here = gpu.div(gpu.vec2(x + 0.5, y + 0.5), size.y);
    const toPane = (i: number) => gpu.sub(gpu.vec2(paneX[i]!, paneY[i]!), here);
    const squared = (i: number) => gpu.dot(toPane(i), toPane(i));

    let nearest = 0;
    for (let i = 1; i < 256; i++) {
      if (squared(i) < squared(nearest)) nearest = i;
    }

    // The distance to the closest border, where the lead runs.
    let border = 1;
    for (let i = 0; i < 256; i++) {
      if (i === nearest) continue;
      const apart = gpu.length(gpu.sub(toPane(i), toPane(nearest)));
      border = Math.min(border, (squared(i) - squared(nearest)) / (2 * apart));
    }

    const hue =
      2.4 * paneX[nearest]! + paneY[nearest]! + gpu.random(SEED, nearest, 2);
    const lead = gpu.clamp((border - 0.002) * size.y, 0, 1);
    const light = lead * Math.min(0.7 + 12 * border, 1);
    const tint = (phase: number) =>
      gpu.u8(16 + light * (135 + 100 * Math.cos(hue + phase)));

    // A kernel with a barrier runs whole groups, past the edges too.
    if (x < size.x && y < size.y) {
      pixels[y * size.x + x] = gpu.vec4(tint(2.3), tint(3.6), tint(5), 255);
    }
  },
});
