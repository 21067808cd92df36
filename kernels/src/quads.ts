/** Streaming through memory four elements at a time, so that each thread has several 16-byte accesses in flight. */
import { gpu, helper, type KernelArray, type StandardBox } from '@lockstep-gpu/core';

/**
 * Fills the group's tile of `out`, which has `nt * vt` elements. `quad(i)` gives the four elements from `i` on;
 * `single(i)` gives one, for the tile that the end of the buffer cuts short.
 */
export const fillTile = helper({
  uses: () => [gpu],
  body(
    out: KernelArray<number>,
    { nt, vt }: StandardBox,
    quad: (i: number) => number[],
    single: (i: number) => number,
  ) {
    const start = gpu.groupId.x * (nt * vt);
    const remaining = out.length - start;
    if (remaining >= nt * vt) {
      // Every load comes before the first store, which lets them overlap even when `out` is also an input.
      const indices = gpu.unroll(vt / 4).map((step) => start + (step * nt + gpu.localId.x) * 4);
      const quads = indices.map((i) => quad(i));
      for (const step of gpu.unroll(vt / 4)) gpu.store4(out, indices[step]!, quads[step]!);
    } else {
      for (let i = gpu.localId.x; i < remaining; i += nt) out[start + i] = single(start + i);
    }
  },
});
