import { f32 } from '@lockstep-gpu/core';
import { expect, test } from 'vitest';
import { evaluate } from '../../test/opencl.ts';

const named = (cases, values) => Object.fromEntries(Object.keys(cases).map((e, i) => [e, values[i]]));

test('integer functions, conversions and reinterpretations', async () => {
  const cases = {
    'abs(INT_MIN * one) > 0': 1,
    'abs((char)-128) + abs(-3 * one) + abs((uchar)200)': 331,
    'abs_diff(INT_MAX * one, -2) >> 1': 2 ** 30,
    'add_sat((uchar)200, (uchar)(100 * one)) + sub_sat((char)-100, (char)100)': 127,
    'add_sat(INT_MAX, one) - sub_sat(1u, 2u)': 2 ** 31 - 1,
    'mad_sat(65536 * one, -65536, 5)': -(2 ** 31),
    'mad_sat((short)300, (short)100, (short)-one)': 29999,
    'hadd(INT_MAX, INT_MAX - one) - rhadd(INT_MAX, INT_MAX - one)': -1,
    'mul_hi(1u << 31, 8u * one) + mul_hi((char)-64, (char)8)': 2,
    'clz((uchar)one) + clz(1L * one) + popcount((char)-1)': 78,
    'rotate((uchar)0x81, (uchar)one) + rotate(0x80000000u, 2u)': 5,
    'upsample((char)-one, (uchar)2)': -254,
    'clamp((int2)(9, -9), -one, 4).y + mad24(3, 4, one)': 12,
    'bitselect(0xf0, 0x0f, 0x3c * one)': 0xcc,
    'select(1, 2, one) + select((int2)(10), (int2)(20), (int2)(one, -1)).x': 12,
    'any((int2)(one, -1)) + all((int2)(one, -1))': 1,
    'shuffle2((int2)(1, 2), (int2)(3, 4), (uint2)(6 * one, 0)).x': 3,
    'convert_uchar_sat(300 * one) + convert_uint_sat(-one) + convert_char_sat(-1e9f)': 127,
    'convert_int_rte(5 * half_) * 100 + convert_int_rtp(half_) * 10 + convert_int2_rtn((float2)(-half_)).y': 209,
    '(int)convert_float_rtz(16777219 * one) - (int)convert_float_rtp(16777217)': 0,
    'convert_float_rtz(INT_MAX * one) < 0x1p31f': 1,
    'convert_float_rtn(-0.1 * one) < -0.1 && convert_float_rtz(0.1) < 0.1': 1,
    'as_int(2 * half_)': 0x3f800000,
    'as_char4(0x80010203 * one).w + as_int2(as_ulong((ushort4)(1, 2, 3, 4))).y': 0x40003 - 128,
    '(vstore_half_rtp(1.0001f * one, 1, (half*)halves), halves[1])': 0x3c01,
    '(int)(vload_half(1, (half*)halves) * 1024)': 1025,
    'isnan((float2)(NAN, one)).x + isinf(-INFINITY * one) + signbit(-0.0f) + isnormal(0.0)': 1,
    'ilogb(0x1p-140f * one) + ilogb(10.0)': -137,
  };
  expect(named(cases, await evaluate(Object.keys(cases), { setup: 'ushort halves[2];' }))).toEqual(cases);
});

test('float functions', async () => {
  const cases = {
    'fmin(NAN, half_) + fmax(2.0f, NAN * one)': 2.5,
    'round(-5 * half_) + rint(5 * half_)': -1,
    'fdim(3.0f, half_) + copysign(1.0f, -half_) + sign(half_)': 2.5,
    'pow(-2.0f * one, 3.0f) + pow(1.0f * one, NAN) + pown(half_, -2) + rootn(-27.0f * one, 3)': -6,
    'exp2(10.5f * one)': 2 ** 10.5,
    'exp10(half_)': 10 ** 0.5,
    'rsqrt(half_) + native_recip(half_) + native_exp(half_)': Math.SQRT2 + 2 + Math.exp(0.5),
    'ldexp(half_, 100) / 0x1p90f': 512,
    'frexp(48.0f * one, &n) + n': 6.75,
    'fract(-1.25f * one, &whole) + whole': -1.25,
    'modf((float2)(half_, -2.5f), &pair).y + pair.y * 10': -20.5,
    'remquo(7.0f * one, 2.0f, &n) + n * 10': 39,
    'sincos(half_, &whole) / whole': Math.tan(0.5),
    'sinpi(100.25f * one) + cospi(half_)': Math.SQRT1_2,
    '(nextafter(1.0f * one, 2.0f) - 1) / FLT_EPSILON': 1,
    'erfc(3.0f * one) * 1e5f': 2.209049699858544,
    'erfc(1.0 * one)': 0.15729920705028513,
    'tgamma(6.0f * one) + tgamma(-half_)': 120 - 2 * Math.sqrt(Math.PI),
    'lgamma(half_)': Math.log(Math.PI) / 2,
    'mix(2.0f, 4.0f, half_) + step(1.0f, half_) + smoothstep(0.0f, 2.0f, half_)': 3.15625,
    'degrees(M_PI_F * half_)': 90,
    'dot((float4)(1, 2, 3, 4), (float4)(half_)) + length((float2)(3, 4 * one))': 10,
    'cross((float3)(one, 0, 0), (float3)(0, 2, 0)).z + normalize((float2)(3, 4)).x + normalize((float2)(0)).y': 2.6,
    'sqrt(4 * one) + (half)(2049 * one)': 2050,
  };
  const values = await evaluate(Object.keys(cases), { setup: 'int n; float whole; float2 pair;', type: f32 });
  const expected = Object.values(cases);
  const rounded = values.map((value, i) => (Math.abs(value / expected[i] - 1) < 1e-6 ? expected[i] : value));
  expect(named(cases, rounded)).toEqual(cases);
});
