/**
 * Arithmetic that keeps its accuracy on every device. Each piece is one or two plain operations under IEEE 754, and
 * takes a few more where f32 is relaxed.
 */
import { unpack } from '../emulate/formats.ts';
import { pick } from '../emulate/words.ts';
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { forType, like } from './bits.ts';
import type { Coefficients } from './coefficients.ts';

/** The unevaluated sum of two floats, the second far smaller. */
export type Pair = readonly [high: number, low: number];

export const isRelaxed = helper({
  uses: () => [gpu],
  body: (x: number, features: Features) => !features.ieeeF32 && gpu.typeOf(x) === gpu.f32,
});

/**
 * The same number, but the driver cannot reassociate or fuse across it. A mere bitcast and back would be folded away;
 * this minimum cannot be, since it changes the payload of some NaNs.
 */
export const settled = helper({
  uses: () => [gpu, isRelaxed],
  body: (x: number, features: Features) =>
    isRelaxed(x, features) ? gpu.bitcast(gpu.f32, Math.min(gpu.bitcast(gpu.u32, x), 0xffc00000)) : x,
});

/** An f32 as its leading 12 bits and the rest, so that products of the halves are exact, fused or not. */
const halves = helper({
  uses: () => [gpu, settled],
  body(x: number, features: Features): Pair {
    const head = gpu.bitcast(gpu.f32, gpu.bitcast(gpu.i32, x) & ~0xfff);
    return [head, settled(settled(x, features) - head, features)];
  },
});

/** `a * b + c` where the two nearly cancel, so that the product must not be rounded first. */
export const residual = helper({
  uses: () => [gpu, isRelaxed, settled, halves],
  body(a: number, b: number, c: number, features: Features) {
    if (!isRelaxed(a, features)) return gpu.fma(a, b, c);
    const [aHead, aRest] = halves(a, features);
    const [bHead, bRest] = halves(b, features);
    const leading = settled(gpu.fma(aHead, bHead, settled(c, features)), features);
    return gpu.fma(aRest, b, settled(gpu.fma(aHead, bRest, leading), features));
  },
});

export const productPair = helper({
  uses: () => [settled, residual],
  body(a: number, b: number, features: Features): Pair {
    const product = settled(a * b, features);
    return [product, residual(a, b, -product, features)];
  },
});

/** Dekker's exact sum, for settled operands of which the first is the larger, or zero. */
export const sumPair = helper({
  uses: () => [settled],
  body(a: number, b: number, features: Features): Pair {
    const sum = settled(a + b, features);
    return [sum, settled(b - settled(sum - a, features), features)];
  },
});

/** `a / b`, for a divisor of moderate size. A relaxed division is off by 2.5 ULP, so it gives only half the bits. */
export const quotient = helper({
  uses: () => [gpu, isRelaxed, settled, halves],
  body(a: number, b: number, features: Features) {
    if (!isRelaxed(b, features)) return a / b;
    const inverse = 1 / b;
    const [head] = halves(a * inverse, features);
    const [bHead, bRest] = halves(b, features);
    const leading = settled(gpu.fma(-head, bHead, settled(a, features)), features);
    return gpu.fma(gpu.fma(-head, bRest, leading), inverse, head);
  },
});

/** The square root of a finite x, refined in the same way. */
export const root = helper({
  uses: () => [gpu, unpack, pick, isRelaxed, settled, halves],
  body(x: number, features: Features) {
    const estimate = Math.sqrt(x);
    if (!isRelaxed(x, features)) return estimate;
    const [head] = halves(estimate, features);
    const refined = head + gpu.fma(-head, head, settled(x, features)) / (estimate + head);
    return pick(unpack(x).zero, x, refined);
  },
});

/** The whole number nearest to `a * b`, as a float and as an i32. Adding a number whose ULP is 1 does the rounding. */
export const nearestWhole = helper({
  uses: () => [gpu, unpack, like, settled],
  body(a: number, b: number, features: Features) {
    const { format } = unpack(a);
    const shifter = like(a, 1.5 * 2 ** format.fractionBits);
    const shifted = settled(gpu.fma(a, b, shifter), features);
    const integer = gpu.i32(unpack(shifted).bits) - gpu.i32(unpack(shifter).bits);
    return [settled(shifted - shifter, features), integer] as const;
  },
});

/** Horner's rule. Drivers inline each emulated f64 operation, so there it is a loop with one copy of `fma`. */
export const polynomial = helper({
  uses: () => [gpu, forType],
  body(x: number, table: Coefficients, features: Features) {
    const coefficients = forType(x, table);
    const degree = coefficients.length - 1;
    let sum = coefficients[degree]!;
    if (gpu.typeOf(x) === gpu.f64 && !features.f64) {
      for (let i = degree - 1; i >= 0; i--) sum = gpu.fma(sum, x, coefficients[i]!);
    } else {
      for (const i of gpu.unroll(degree)) sum = gpu.fma(sum, x, coefficients[degree - 1 - i]!);
    }
    return sum;
  },
});

/** `x + x³ P(x²)`. */
export const oddSeries = helper({
  uses: () => [gpu, polynomial],
  body(x: number, table: Coefficients, features: Features) {
    const square = x * x;
    return gpu.fma(x * square, polynomial(square, table, features), x);
  },
});
