/**
 * f32 products from three tf32 products (Ootomo and Yokota, 2022). Each operand is cut into a high and a low part, and
 * the product of the two low parts is left out. Matrix instructions truncate as they add, so they may sum only a short
 * stretch of the depth, from zero; plain arithmetic adds up the stretches.
 */
import { gpu, helper } from '@lockstep-gpu/core';
import { indexIn, type Results, type Side } from './portable-side.ts';

/** Takes the sum of a stretch back to the scale of the operands. */
export const UNSCALE = 2 ** -26;

/**
 * Both parts are 2^13 times too large, or the low part of a tiny number would fall below tf32's range. Adding 2^26 x
 * and taking it away again rounds 2^13 x to 11 bits. From 2^102 on the parts are not finite.
 */
export const splitTf32 = helper({
  uses: () => [gpu],
  body(x: number): { high: number; low: number } {
    const high = gpu.fma(x, -(2 ** 26), x * (2 ** 26 + 2 ** 13));
    return { high, low: gpu.fma(x, 2 ** 13, -high) };
  },
});

/** Infinities, NaN and huge numbers all leave a split product not finite. Such a thread starts again in plain f32. */
export const recomputeIfNotFinite = helper({
  uses: () => [gpu, indexIn],
  body(a: Side, b: Side, { rows, columns, sums }: Results): void {
    const zeroOrNaN = sums.reduce(
      (probe, row) => row.reduce((probe, sum) => gpu.fma(sum, 0, probe), probe),
      gpu.f32(0),
    );
    if (zeroOrNaN === 0) return;
    const at = (side: Side, across: number, deep: number) =>
      side.data[indexIn(side, Math.min(across, side.width - 1), deep)]!;
    for (const row of sums) for (const j of gpu.unroll(row.length)) row[j] = 0;
    for (let deep = 0; deep < a.depth; deep++) {
      const right = columns.map((column) => at(b, column, deep));
      sums.forEach((row, i) => {
        const left = at(a, rows[i]!, deep);
        for (const j of gpu.unroll(row.length)) row[j] = gpu.fma(left, right[j]!, row[j]!);
      });
    }
  },
});
