/** Between the transform of real numbers taken in pairs and their half spectrum. */
import { helper, input, kernel, output, type ScalarType, u32, vec2 } from '@lockstep-gpu/core';
import { specialize } from '../specialize.ts';
import { type Complex, conjugate, minus, plus, times } from './butterfly.ts';
import { rootFrom } from './tables.ts';

/** Twice element `k` of one spectrum, from `k` and its mirror image in the other: the same in both directions. */
export const untangle = helper({
  uses: () => [conjugate, plus, minus, times],
  body(own: Complex, mirrored: Complex, root: Complex): Complex {
    const even = plus(own, conjugate(mirrored));
    const odd = times(minus(own, conjugate(mirrored)), root);
    return { x: even.x + odd.y, y: even.y - odd.x };
  },
});

/** For lines of `pairs` that no one group holds. Each thread takes an element and its mirror image. */
export const untangleKernel = specialize((_, type: ScalarType<'f32'>) =>
  kernel({
    name: 'fftUntangle',
    params: {
      $target: output(vec2(type)),
      $source: input(vec2(type)),
      $roots: input(vec2(type)),
      $lines: u32,
      $pairs: u32,
      /** 1 to go from the half spectrum to the pairs' transform, else 0. */
      $inverse: u32,
      $scale: type,
    },
    checked: false,
    uses: () => [untangle, rootFrom],
    body({ $target, $source, $roots, $lines, $pairs, $inverse, $scale }, gpu) {
      const line = Math.floor(gpu.u32(gpu.globalId.x) / (($pairs >>> 1) + 1));
      if (line >= $lines) return;
      const k = gpu.u32(gpu.globalId.x) - line * (($pairs >>> 1) + 1);
      const isInverse = $inverse === 1;
      const [from, to] = [line * ($pairs + $inverse), line * ($pairs + 1 - $inverse)];
      const load = (place: number) => {
        const { x, y } = $source[from + place]!;
        return { x, y: !isInverse ? y : k === 0 ? 0 : -y };
      };
      const store = (place: number, { x, y }: Complex) => {
        $target[to + place] = { x: x * $scale, y: (isInverse ? -y : y) * $scale };
      };
      const [low, high] = [load(k), load(k === 0 && !isInverse ? k : $pairs - k)];
      const root = rootFrom($roots, gpu.i32(k));
      store(k, untangle(low, high, root));
      if (k > 0 || !isInverse) store($pairs - k, untangle(high, low, { x: -root.x, y: root.y }));
    },
  }),
);
