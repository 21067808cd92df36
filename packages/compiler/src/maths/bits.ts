/**
 * Tests, signs and scaling by powers of two, done on a float's bits. That is cheap where f64 is emulated or slow, and
 * right where the driver assumes that there are no NaNs, infinities or signed zeros.
 */
import { fromTop, topOfPower, unpack } from '../emulate/formats.ts';
import { shiftLeft } from '../emulate/words.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';

export interface PerType<T> {
  readonly f32: T;
  readonly f64: T;
}

export const forType = helper({
  uses: () => [gpu],
  body: <T extends PerType<unknown>>(model: number, table: T): T['f32' | 'f64'] =>
    gpu.typeOf(model) === gpu.f64 ? table.f64 : table.f32,
});

export const like = helper({
  uses: () => [gpu],
  body: (model: number, value: number) => gpu.cast(gpu.typeOf(model), value),
});

/** Whether |x| < limit, for a limit of at most 21 significant bits. False for NaN. */
export const isBelow = helper({
  uses: () => [unpack, like],
  body: (x: number, limit: number) => (unpack(x).top & 0x7fffffff) < unpack(like(x, limit)).top,
});

/** Negates x if the top bit of the word is set. */
export const flipSign = helper({
  uses: () => [gpu, unpack, fromTop],
  body(x: number, word: number) {
    const { format, bits } = unpack(x);
    return gpu.bitcast(format.float, bits ^ fromTop(format, word & (1 << 31)));
  },
});

/** For a magnitude whose own sign bit is clear. */
export const withSignOf = helper({
  uses: () => [unpack, flipSign],
  body: (model: number, magnitude: number) => flipSign(magnitude, unpack(model).top),
});

/** `x * 2^power`, where both x and the result are normal. */
export const shiftExponent = helper({
  uses: () => [gpu, unpack, fromTop],
  body(x: number, power: number) {
    const { format, bits } = unpack(x);
    return gpu.bitcast(format.float, bits + fromTop(format, power << format.topFractionBits));
  },
});

export const powerOfTwo = helper({
  uses: () => [gpu, unpack, fromTop, topOfPower],
  body(model: number, power: number) {
    const { format } = unpack(model);
    return gpu.bitcast(format.float, fromTop(format, topOfPower(format, power)));
  },
});

/** `x * 2^power` for a positive normal x and any power, rounded once. */
export const scale = helper({
  uses: () => [unpack, shiftExponent],
  body(x: number, power: number) {
    const { format, exponent } = unpack(x);
    if (exponent + power > 2 * format.bias) return Number.POSITIVE_INFINITY;
    if (exponent + power > 0) return shiftExponent(x, power);
    return shiftExponent(x, Math.max(power + 64, 1 - exponent)) * 2 ** -64;
  },
});

/** The power of two that leaves a factor from √½ to √2 of a positive normal x. */
export const nearestPower = helper({
  uses: () => [unpack, like],
  body(x: number) {
    const { format, top } = unpack(x);
    return (top - unpack(like(x, Math.SQRT1_2)).top) >> format.topFractionBits;
  },
});

/** A finite |x| other than 0 as `factor * 2^power`, with a factor from √½ to √2. */
export const decompose = helper({
  uses: () => [gpu, unpack, shiftLeft, nearestPower, shiftExponent],
  body(x: number) {
    const { format, magnitude } = unpack(x);
    const shift = Math.max(gpu.clz(magnitude) - (format.width - 1 - format.fractionBits), 0);
    const normal = gpu.bitcast(format.float, shiftLeft(magnitude, shift));
    const power = nearestPower(normal);
    return { factor: shiftExponent(normal, -power), power: power - shift };
  },
});
