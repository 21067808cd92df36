/** Complex arithmetic, and the transform of a few values in one thread's registers. */
import { gpu, helper, type Vec2 } from '@lockstep-gpu/core';

export type Complex = Vec2;

export const plus = (a: Complex, b: Complex): Complex => ({ x: a.x + b.x, y: a.y + b.y });
export const minus = (a: Complex, b: Complex): Complex => ({ x: a.x - b.x, y: a.y - b.y });
export const conjugate = (a: Complex): Complex => ({ x: a.x, y: -a.y });

export const times = helper({
  uses: () => [gpu],
  body: (a: Complex, b: Complex): Complex => ({
    x: gpu.fma(a.x, b.x, -(a.y * b.y)),
    y: gpu.fma(a.x, b.y, a.y * b.x),
  }),
});

/** `exp(-2πi k / n)`, on the host or at compile time. Only the angle from the nearest axis is rounded. */
export function rootOfUnity(k: number, n: number): Complex {
  const quarters = Math.round((4 * k) / n);
  const angle = ((Math.PI / 2) * (4 * k - quarters * n)) / n;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  if (quarters % 2 === 0) return quarters % 4 === 0 ? { x: cos, y: -sin } : { x: -cos, y: sin };
  return quarters % 4 === 1 ? { x: -sin, y: -cos } : { x: sin, y: cos };
}

/** `a` times a constant root of unity. Quarter turns are free, and eighths cost half. */
const turned = helper({
  uses: () => [rootOfUnity, times],
  body(a: Complex, k: number, n: number): Complex {
    if (k === 0) return a;
    if (4 * k === n) return { x: a.y, y: -a.x };
    if (8 * k === n) return { x: (a.x + a.y) * Math.SQRT1_2, y: (a.y - a.x) * Math.SQRT1_2 };
    if (8 * k === 3 * n) return { x: (a.y - a.x) * Math.SQRT1_2, y: (a.x + a.y) * -Math.SQRT1_2 };
    return times(a, rootOfUnity(k, n));
  },
});

/** Outputs `k` and `n - k` differ only in the sign of their sine terms, which halves the work. */
const oddButterfly = helper({
  uses: () => [gpu, plus, minus, rootOfUnity],
  body(values: Complex[]): Complex[] {
    const n = values.length;
    const half = gpu.unroll(1, (n + 1) / 2);
    const roots = gpu.unroll(n).map((k) => rootOfUnity(k, n));
    const sums = half.map((j) => plus(values[j]!, values[n - j]!));
    const differences = half.map((j) => minus(values[j]!, values[n - j]!));
    const addScaled = (total: Complex, a: Complex, by: number) => ({
      x: gpu.fma(a.x, by, total.x),
      y: gpu.fma(a.y, by, total.y),
    });
    const cosines = half.map((k) =>
      half.reduce((total, j) => addScaled(total, sums[j - 1]!, roots[(j * k) % n]!.x), values[0]!),
    );
    const sines = half.map((k) =>
      half.slice(1).reduce((total, j) => addScaled(total, differences[j - 1]!, roots[(j * k) % n]!.y), {
        x: differences[0]!.x * roots[k]!.y,
        y: differences[0]!.y * roots[k]!.y,
      }),
    );
    return [
      sums.reduce((total, sum) => plus(total, sum), values[0]!),
      ...cosines.map((c, i) => ({ x: c.x - sines[i]!.y, y: c.y + sines[i]!.x })),
      ...half.map((j) => {
        const [c, s] = [cosines[half.length - j]!, sines[half.length - j]!];
        return { x: c.x + s.y, y: c.y - s.x };
      }),
    ];
  },
});

/** The forward transform of up to 48 values, in natural order. */
export const butterfly = helper({
  uses: () => [gpu, plus, minus, turned, oddButterfly],
  body(all: Complex[]): Complex[] {
    function transform(values: Complex[]): Complex[] {
      const n = values.length;
      if (n === 1) return values;
      if (n === 2) return [plus(values[0]!, values[1]!), minus(values[0]!, values[1]!)];
      if (n === 4) {
        const [a, b] = [plus(values[0]!, values[2]!), minus(values[0]!, values[2]!)];
        const [c, d] = [plus(values[1]!, values[3]!), turned(minus(values[1]!, values[3]!), 1, 4)];
        return [plus(a, c), plus(b, d), minus(a, c), minus(b, d)];
      }
      const rows = n % 4 === 0 ? 4 : n % 2 === 0 ? 2 : n % 3 === 0 ? 3 : n % 5 === 0 ? 5 : n;
      if (rows === n) return oddButterfly(values);
      const columns = n / rows;
      const down = gpu.unroll(columns).map((c) => transform(gpu.unroll(c, n, columns).map((i) => values[i]!)));
      const across = gpu.unroll(rows).map((r) => transform(down.map((column, c) => turned(column[r]!, r * c, n))));
      return gpu.unroll(n).map((k) => across[k % rows]![Math.floor(k / rows)]!);
    }
    return transform(all);
  },
});
