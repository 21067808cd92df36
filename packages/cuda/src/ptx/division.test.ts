import { Builder, constant, INTEGER_RANGE } from '@lockstep-gpu/compiler';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quotientBy } from './division.ts';

test.each(Object.entries(INTEGER_RANGE))('division of %s by a constant is exact', (type, [min, max]) => {
  const fits = (x: bigint) => x >= min && x <= max;
  const any = fc.bigInt({ min, max });
  const nearPower = fc
    .tuple(fc.bigInt(1n, 64n), fc.bigInt(-1n, 1n), fc.constantFrom(1n, -1n))
    .map(([power, step, sign]) => sign * (2n ** power + step));
  const divisors = fc.oneof(any, nearPower, fc.bigInt(-1000n, 1000n)).filter((d) => fits(d) && d * d >= 4n);
  const property = fc.property(divisors, any, (divisor, random) => {
    // An inexact reciprocal first goes wrong beside the multiples that are furthest from zero.
    const multiples = [min, max, random, 0n].map((x) => x - (x % divisor));
    for (const dividend of [min, max, random, ...multiples.flatMap((x) => [x - 1n, x, x + 1n])].filter(fits)) {
      const folded = quotientBy(new Builder(), constant(type, dividend), divisor);
      expect(BigInt(folded.value)).toBe(dividend / divisor);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
