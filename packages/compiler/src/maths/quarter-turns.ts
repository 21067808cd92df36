/** Splits an angle into whole quarter turns and a rest of at most about π/4, to full relative precision. */
import { type Format, signBit, unpack } from '../emulate/formats.ts';
import { funnelLeft, join, pick, shiftLeft } from '../emulate/words.ts';
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { isRelaxed, nearestWhole, settled } from './arithmetic.ts';
import { flipSign, forType, isBelow, like, shiftExponent } from './bits.ts';
import { HALF_PI, QUARTER_PI_BITS, SHORT_HALF_PI, TWO_OVER_PI_WORDS } from './constants.ts';

/** A limb is an unsigned integer as wide as the float. This one holds the bits of 2/π from `position` on. */
const limbAt = helper({
  uses: () => [gpu, TWO_OVER_PI_WORDS, funnelLeft, join],
  body(format: Format, position: number, limb: number) {
    const first = (position >> 5) + (limb * format.width) / 32;
    const word = (i: number) => funnelLeft(TWO_OVER_PI_WORDS[first + i + 1]!, TWO_OVER_PI_WORDS[first + i]!, position);
    return gpu.cast(format.unsigned, format.width === 64 ? join(word(1), word(0)) : word(0));
  },
});

/** The upper of two limbs after a shift left by less than their width. */
const shiftLimbs = helper({
  uses: () => [gpu, funnelLeft],
  body(lower: number, upper: number, count: number) {
    if (gpu.typeOf(upper) === gpu.u32) return funnelLeft(lower, upper, count);
    const shifted = (gpu.u64(upper) << gpu.u64(count)) | ((gpu.u64(lower) >> 1n) >> gpu.u64(63 - count));
    return gpu.cast(gpu.typeOf(upper), shifted);
  },
});

/**
 * Payne and Hanek's reduction. Of the significand times 2/π, the bits above the last two whole ones are whole turns, so
 * three limbs of 2/π are enough. No float is so near a multiple of π/2 that its rest cancels all of the upper limb.
 */
const reduceHuge = helper({
  uses: () => [
    gpu,
    QUARTER_PI_BITS,
    unpack,
    signBit,
    pick,
    shiftLeft,
    limbAt,
    shiftLimbs,
    forType,
    like,
    shiftExponent,
    flipSign,
  ],
  body(x: number) {
    const { format, exponent, significand } = unpack(x);
    const limb = (value: number | bigint | boolean) => gpu.cast(format.unsigned, value);
    const position = exponent - format.bias - format.fractionBits + 30;
    const [digits, middle] = [limb(significand), limbAt(format, position, 1)];
    const partial = digits * middle;
    const lower = partial + gpu.mulHi(digits, limbAt(format, position, 2));
    const upper = digits * limbAt(format, position, 0) + gpu.mulHi(digits, middle) + limb(lower < partial);

    // From half a quarter turn on, the rest is measured back from the next one.
    const fraction = shiftLimbs(lower, upper, 2);
    const backward = gpu.cast(format.bits, fraction) < 0;
    const turns = gpu.i32(shiftLimbs(upper, limb(0), 2)) + gpu.i32(backward);
    const flip = limb(pick(backward, -1, 0));
    const zeros = gpu.clz(fraction ^ flip);
    const leading = shiftLimbs(limb(shiftLeft(lower, 2) ^ flip), limb(fraction ^ flip), zeros);
    const radians = like(x, gpu.mulHi(leading, limb(forType(x, QUARTER_PI_BITS))));
    return { turns, rest: flipSign(shiftExponent(radians, 1 - format.width - zeros), signBit(backward)) };
  },
});

/** Up to these sizes, subtracting the parts of π/2 in turn (Cody and Waite) is accurate. */
const LIMITS = { f32: 2 ** 16, f64: 2 ** 31, relaxed: 2 ** 12 };

/** For an angle from 0. `turns` is right modulo 4. An infinite angle gives a meaningless result. */
export const quarterTurns = helper({
  uses: () => [gpu, LIMITS, HALF_PI, SHORT_HALF_PI, isRelaxed, isBelow, forType, nearestWhole, settled, reduceHuge],
  body(angle: number, features: Features) {
    const relaxed = isRelaxed(angle, features);
    if (!isBelow(angle, relaxed ? LIMITS.relaxed : forType(angle, LIMITS))) return reduceHuge(angle);
    const [count, turns] = nearestWhole(angle, 2 / Math.PI, features);
    let rest = angle;
    for (const part of relaxed ? SHORT_HALF_PI : forType(angle, HALF_PI)) {
      rest = settled(gpu.fma(count, -part, rest), features);
    }
    return { turns, rest };
  },
});
