/** The IEEE 754 formats, and floats taken apart. Integer work is safe from a driver that takes liberties with floats. */
import { helper } from '../frontend/capture.ts';
import { f32, f64, i32, i64, type ScalarType, u32, u64 } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';
import { high, low, pick, shiftLeft, withSticky } from './words.ts';

export interface Layout {
  readonly fractionBits: number;
  /** The fraction bits in the top word. */
  readonly topFractionBits: number;
  readonly bias: number;
}

/** Generic routines are typed as for f32, although the bits of an f64 are 64-bit integers. */
export interface Format extends Layout {
  readonly width: number;
  readonly float: ScalarType<'f32'>;
  readonly bits: ScalarType<'i32'>;
  readonly unsigned: ScalarType<'u32'>;
}

export const F16: Layout = { fractionBits: 10, topFractionBits: 10, bias: 15 };
export const F32: Format = {
  width: 32,
  fractionBits: 23,
  topFractionBits: 23,
  bias: 127,
  float: f32,
  bits: i32,
  unsigned: u32,
};
export const F64 = {
  width: 64,
  fractionBits: 52,
  topFractionBits: 20,
  bias: 1023,
  float: f64,
  bits: i64,
  unsigned: u64,
} as unknown as Format;

/** The top word of 2^power. One power past the largest gives that of infinity. */
export const topOfPower = ({ bias, topFractionBits }: Layout, power: number) => (bias + power) << topFractionBits;

export const infinityTop = helper({
  uses: () => [topOfPower],
  body: (layout: Layout) => topOfPower(layout, layout.bias + 1),
});

export const nanTop = helper({
  uses: () => [infinityTop],
  body: (layout: Layout) => infinityTop(layout) | (1 << (layout.topFractionBits - 1)),
});

/** The bits that have this i32 as their top word, and zeros below. */
export const fromTop = helper({
  uses: () => [gpu, shiftLeft],
  body: (format: Format, top: number) => shiftLeft(gpu.cast(format.bits, top), format.width - 32),
});

export const signBit = helper({ uses: () => [pick], body: (negative: boolean) => pick(negative, 1 << 31, 0) });

/** A finite magnitude is `significand * 2^(exponent - bias - fractionBits)`. What a caller ignores costs nothing. */
export const unpack = helper({
  uses: () => [gpu, F32, F64, low, high, pick, withSticky, fromTop, infinityTop],
  body(x: number) {
    const format = gpu.typeOf(x) === gpu.f64 ? F64 : F32;
    const bits = gpu.bitcast(format.bits, x);
    const top = format.width === 64 ? gpu.i32(high(bits)) : bits;
    const magnitudeTop = top & 0x7fffffff;
    const field = magnitudeTop >> format.topFractionBits;
    const size = format.width === 64 ? withSticky(magnitudeTop, low(bits)) : magnitudeTop;
    const fraction = bits & ~fromTop(format, -1 << format.topFractionBits);
    return {
      format,
      bits,
      top,
      negative: top < 0,
      magnitude: bits & ~fromTop(format, 1 << 31),
      /** An i32 that compares with `topOfPower` as the magnitude does with that power. */
      size,
      exponent: Math.max(field, 1),
      significand: fraction | fromTop(format, pick(field === 0, 0, 1 << format.topFractionBits)),
      zero: size === 0,
      /** Infinite or NaN. */
      special: magnitudeTop >= infinityTop(format),
      nan: size > infinityTop(format),
    };
  },
});

export type Unpacked = ReturnType<typeof unpack>;
