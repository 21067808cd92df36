/** Constants as sums of floats, the largest first. */
import type { Pair } from './arithmetic.ts';
import type { PerType } from './bits.ts';

/** The high parts of these two are short enough that a product with any exponent is exact. */
export const LN_2: PerType<Pair> = {
  f32: [0.69314575, 1.4286068e-6],
  f64: [0.6931471805598903, 5.497923018708371e-14],
};
export const LOG10_2: PerType<Pair> = {
  f32: [0.30103302, -3.0243555e-6],
  f64: [0.30102999566395283, 2.8363394551044964e-14],
};

export const LOG2_E: PerType<Pair> = { f32: [Math.LOG2E, 1.925963e-8], f64: [Math.LOG2E, 2.0355273740931033e-17] };
export const LOG10_E: PerType<Pair> = { f32: [Math.LOG10E, -1.010305e-8], f64: [Math.LOG10E, 1.098319650216765e-17] };
export const TWELFTH: PerType<Pair> = { f32: [1 / 12, -2.483527e-9], f64: [1 / 12, 4.625929269271485e-18] };

export const HALF_PI = {
  f32: [Math.PI / 2, -4.371139e-8, -1.7151245e-15],
  f64: [Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33],
} as const;

/** For f32 without a true `fma`: all parts but the last have 12 bits, so their products with 12-bit counts are exact. */
export const SHORT_HALF_PI = [1.5708008, -4.4535846e-6, -8.706138e-10, 6.223372e-14] as const;

/** The binary expansion of 2/π, from a whole part of one word. It reaches far enough for the largest f64. */
// biome-ignore format: a table
export const TWO_OVER_PI_WORDS = Uint32Array.of(
  0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
  0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5,
  0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
  0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7,
  0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046,
);

/** π/4 in fixed point, with every bit a fraction bit. */
export const QUARTER_PI_BITS = { f32: 0xc90fdaa2, f64: 0xc90fdaa22168c235n } as const;
