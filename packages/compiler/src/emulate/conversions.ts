/** Conversions between floats of three widths and integers. Each rounds once. */
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import type { ScalarType } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';
import { F16, F32, F64, infinityTop, type Layout, nanTop, signBit, topOfPower, unpack } from './formats.ts';
import type { RoutineTable } from './routine.ts';
import { pack } from './soft-f64.ts';
import {
  droppedRight,
  high,
  isNegative,
  isSignedType,
  isWideType,
  join,
  low,
  pick,
  shiftLeft,
  shiftRight,
  withSticky,
} from './words.ts';

type NumberType = ScalarType<'i32' | 'u32' | 'f32' | 'f64'>;

/** The f16 or f32 bits of `significand * 2^(power - 30)`. The leading bit is bit 30; the lowest may be sticky. */
const packNarrow = helper({
  uses: () => [infinityTop, withSticky, droppedRight, pick],
  body(layout: Layout, power: number, significand: number) {
    const exponent = power + layout.bias;
    const shift = Math.min(Math.max(1 - exponent, 0), 31);
    const aligned = withSticky(significand >> shift, droppedRight(significand, shift));
    const extraBits = 30 - layout.fractionBits;
    const rounded = ((aligned + ((1 << (extraBits - 1)) - 1) + ((aligned >> extraBits) & 1)) >>> extraBits) | 0;
    return pick(power > layout.bias, infinityTop(layout), (Math.max(exponent - 1, 0) << layout.fractionBits) + rounded);
  },
});

/** The magnitude of a float in a narrower layout. Subnormals need no scaling: they are too small for it anyway. */
const narrow = helper({
  uses: () => [unpack, packNarrow, nanTop, withSticky, shiftLeft, low, high, pick],
  body(layout: Layout, x: number) {
    const { format, exponent, significand, nan } = unpack(x);
    const scaled = shiftLeft(significand, format.width - 2 - format.fractionBits);
    const top = format.width === 64 ? withSticky(high(scaled), low(scaled)) : scaled;
    return pick(nan, nanTop(layout), packNarrow(layout, exponent - format.bias, top));
  },
});

/** The f16 bits of an f32's magnitude, in half the steps of `narrow`. Each float operation is exact on any driver. */
const narrowF32 = helper({
  uses: () => [gpu, F32, topOfPower],
  body(magnitude: number) {
    const size = Math.min(magnitude, topOfPower(F32, 16));
    const power = Math.max(size & 0x7f800000, topOfPower(F32, -14));
    const perUnit = gpu.bitcast(gpu.f32, topOfPower(F32, 10) - power + topOfPower(F32, 0));
    const units = gpu.roundEven(gpu.bitcast(gpu.f32, size) * perUnit);
    return ((power - topOfPower(F32, -14)) >> 13) + gpu.bitcast(gpu.i32, units + 2 ** 23) - topOfPower(F32, 23);
  },
});

const toHalf = helper({
  uses: () => [F16, unpack, narrow, narrowF32, nanTop, pick],
  body(x: number) {
    const { format, top, size, nan } = unpack(x);
    return pick(nan, nanTop(F16), (format.width === 32 ? narrowF32(size) : narrow(F16, x)) | ((top >> 16) & 0x8000));
  },
});

const fromHalf = helper({
  uses: () => [gpu, F16, F32, infinityTop, pick],
  body(bits: number) {
    const magnitude = bits & 0x7fff;
    const rebias = (F32.bias - F16.bias) << 23;
    const normal = (magnitude << 13) + pick(magnitude >= infinityTop(F16), 2 * rebias, rebias);
    const subnormal = gpu.bitcast(gpu.i32, gpu.f32(magnitude) * 2 ** -24);
    return gpu.bitcast(gpu.f32, pick(magnitude < 1 << 10, subnormal, normal) | ((bits & 0x8000) << 16));
  },
});

/** The f64 of `magnitude * 2^power`, for a u32: always exact. */
const widen = helper({
  uses: () => [gpu, F64, signBit, join, pick],
  body(negative: boolean, magnitude: number, power: number) {
    const zeros = gpu.clz(magnitude);
    const significand = magnitude << zeros;
    const field = pick(zeros === 32, 0, F64.bias + power + 30 - zeros);
    return join(significand << 21, (gpu.i32(significand >>> 11) + (field << 20)) | signBit(negative));
  },
});

const f32ToF64 = helper({
  uses: () => [gpu, F64, unpack, widen, infinityTop, join, pick],
  body(x: number) {
    const { format, negative, exponent, significand, special } = unpack(x);
    const bits = widen(negative, significand, exponent - format.bias - format.fractionBits);
    return gpu.bitcast(gpu.f64, bits | join(0, pick(special, infinityTop(F64), 0)));
  },
});

const integerToFloat = helper({
  uses: () => [gpu, F32, F64, isNegative, isWideType, widen, pack, packNarrow, signBit, withSticky, low, high, pick],
  body(x: number, type: NumberType) {
    const negative = isNegative(x);
    const magnitude = pick(negative, gpu.cast(gpu.typeOf(x), 0) - x, x);
    if (!isWideType(gpu.typeOf(x))) return gpu.bitcast(gpu.f64, widen(negative, gpu.u32(magnitude), 0));

    const zeros = gpu.clz(magnitude);
    const scaled = gpu.u64(magnitude) << gpu.u64(zeros);
    const significand = (scaled >> 1n) | (scaled & 1n);
    if (type === gpu.f64) return pack(negative, F64.bias + 63 - zeros, significand, false, false);
    const bits = packNarrow(F32, 63 - zeros, withSticky(high(significand), low(significand)));
    return gpu.bitcast(gpu.f32, pick(zeros === 64, 0, bits) | signBit(negative));
  },
});

/** The whole part, modulo the width of the type; 0 for infinities and NaN. */
const floatToInteger = helper({
  uses: () => [gpu, F64, unpack, isWideType, shiftLeft, shiftRight, pick],
  body(x: number, type: NumberType) {
    const { format, negative, exponent, significand } = unpack(x);
    const { bits, width } = isWideType(type) ? F64 : format;
    const [zero, digits] = [gpu.cast(bits, 0), gpu.cast(bits, significand)];
    const power = exponent - format.bias - format.fractionBits;
    const shifted = pick(power < 0, shiftRight(digits, -power), shiftLeft(digits, power));
    const magnitude = pick(Math.abs(power) < width, shifted, zero);
    return gpu.cast(type, pick(negative, zero - magnitude, magnitude));
  },
});

const convert = helper({
  uses: () => [gpu, F32, unpack, narrow, signBit, f32ToF64, integerToFloat, floatToInteger],
  body(x: number, _: Features, type: NumberType) {
    if (gpu.typeOf(x) !== gpu.f32 && gpu.typeOf(x) !== gpu.f64) return integerToFloat(x, type);
    if (type === gpu.f64) return f32ToF64(x);
    if (type === gpu.f32) return gpu.bitcast(gpu.f32, narrow(F32, x) | signBit(unpack(x).negative));
    return floatToInteger(x, type);
  },
});

const saturate = helper({
  uses: () => [gpu, unpack, topOfPower, isSignedType, isWideType, pick],
  body(x: number, _: Features, type: NumberType) {
    const { format, top, negative, size, nan } = unpack(x);
    const signed = isSignedType(type);
    const valueBits = (isWideType(type) ? 64 : 32) - (signed ? 1 : 0);
    const fits = (signed ? size : gpu.u32(top)) < topOfPower(format, valueBits);
    const least = signed ? (valueBits === 63 ? -(1n << 63n) : 1 << 31) : 0;
    const greatest = gpu.cast(type, ~gpu.cast(type, least));
    const limit = pick(negative, gpu.cast(type, least), greatest);
    return pick(fits || nan, gpu.cast(type, pick(fits, x, 0)), limit);
  },
});

const wrap = helper({ uses: () => [gpu, floatToInteger], body: (x: number) => floatToInteger(x, gpu.i32) });

export const CONVERSION_ROUTINES: RoutineTable = { convert, saturate, wrap, toHalf, fromHalf };
