import { fusedMultiplyAdd, roundScaled } from '@lockstep-gpu/conformance/numbers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accepts, between, isLess, relaxedArithmetic } from './reals.ts';
import { roundTo } from './rounding.ts';

const { fround } = Math;
const real = (x) => between('f32', x);

test('exact rounding agrees with the machine where that rounds once', () => {
  const number = fc.double({ noNaN: true });
  const property = fc.property(number, number, (a, b) => {
    expect(fusedMultiplyAdd('f64', a, 1, b)).toBe(a + b);
    expect(fusedMultiplyAdd('f32', a, 1, -0)).toBe(fround(a));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
  expect(roundScaled('f32', 2n ** 60n + 2n ** 36n + 1n, 0)).toBe(2 ** 60 + 2 ** 37);
  expect([65519, 65520, 2049, 2 ** -25].map((x) => roundTo('f16', x))).toEqual([65504, Infinity, 2048, 0]);
});

test('relaxed arithmetic allows regrouping, and no more than it must', () => {
  const number = fc.float({ min: -1e9, max: 1e9, noNaN: true });
  const property = fc.property(number, number, number, (a, b, c) => {
    const sum = relaxedArithmetic('+', real(a), real(b));
    expect(accepts(relaxedArithmetic('+', sum, real(c)), fround(a + fround(b + c)))).toBe(true);
    expect(accepts(relaxedArithmetic('-', sum, real(a)), b)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
  expect(relaxedArithmetic('*', real(1.5), real(3))).toMatchObject({ low: 4.5, high: 4.5 });
  expect(accepts(relaxedArithmetic('/', real(1), real(3), 2.5), 0.33334)).toBe(false);
});

test('a subnormal may flush, so its comparison with zero is undecided', () => {
  expect(isLess(real(0), real(2 ** -140), false)).toBeUndefined();
  expect(isLess(real(0), real(2 ** -126), false)).toBe(true);
  expect(accepts(real(0), -0)).toBe(false);
});
