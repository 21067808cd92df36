import { expect, test } from 'vitest';
import { matches, withinUlps } from './expect.ts';
import { fusedMultiplyAdd, narrow, roundScaled, saturate } from './numbers.ts';
import { Random } from './random.ts';

test('rounding agrees with the engine wherever the engine rounds once', () => {
  const random = new Random(1, 'rounding');
  for (let i = 0; i < 5000; i++) {
    const [whole, exponent] = [random.u64() >> 11n, random.integer(-220, 90)];
    expect(roundScaled('f32', whole, exponent)).toBe(Math.fround(Number(whole) * 2 ** exponent));
    const long = random.u64();
    expect(narrow('f64', long)).toBe(Number(long));
  }
});

test('rounding happens once', () => {
  expect(narrow('f32', 2n ** 60n + 2n ** 36n + 1n)).toBe(2 ** 60 + 2 ** 37);
  expect([2049, 2051, 65519, 65520, 2 ** -25, -(2 ** -24)].map((x) => narrow('f16', x))).toEqual([
    2048,
    2052,
    65504,
    Infinity,
    0,
    -(2 ** -24),
  ]);
  expect(fusedMultiplyAdd('f64', 1 + 2 ** -30, 1 + 2 ** -30, -1 - 2 ** -29)).toBe(2 ** -60);
  expect(fusedMultiplyAdd('f64', Number.MAX_VALUE, 2, -Number.MAX_VALUE)).toBe(Number.MAX_VALUE);
  expect(fusedMultiplyAdd('f64', -Number.MIN_VALUE, 0.25, 0)).toBe(-0);
});

test('saturation clamps, and takes NaN to 0', () => {
  expect([-1e30, -1.9, Number.NaN, 1e30].map((x) => saturate('i8', x))).toEqual([-128, -1, 0, 127]);
  expect(saturate('u64', 2 ** 64)).toBe(2n ** 64n - 1n);
});

test('a bound in ULPs accepts no more than it says', () => {
  const accepted = (ulps) => [0, 1, 2, 3].filter((n) => matches(1 + n * 2 ** -23, withinUlps('f32', 1, ulps)));
  expect([accepted(0), accepted(2.5)]).toEqual([[0], [0, 1, 2]]);
  expect(matches(Number.NaN, withinUlps('f32', 1, 4))).toBe(false);
  expect(matches(0, withinUlps('f32', -0, 0))).toBe(false);
  expect(matches(0, withinUlps('f32', 2 ** -127, 0))).toBe(true);
  expect(matches(0, withinUlps('f64', 2 ** -1023, 0))).toBe(false);
});
