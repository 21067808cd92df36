import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printOperation, TEMPORARIES } from './emit/operations.ts';
import * as runtime from './runtime.ts';

const generated = (type) =>
  new Function(
    ...Object.keys(runtime),
    `return (a, b, c) => { ${TEMPORARIES} return ${printOperation('fma', ['a', 'b', 'c'], type, type)}; }`,
  )(...Object.values(runtime));

/** x * 2^1074, which is whole. */
function scaled(x) {
  let doublings = 0;
  for (; !Number.isInteger(x); doublings++) x *= 2;
  return BigInt(x) << BigInt(1074 - doublings);
}

function reference(a, b, c, digits, leastExponent) {
  if (![a, b].every((x) => x !== 0 && Number.isFinite(x))) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const exact = scaled(a) * scaled(b) + (scaled(c) << 1074n);
  const magnitude = exact < 0n ? -exact : exact;
  const exponent = Math.max(magnitude.toString(2).length - digits - 2148, leastExponent);
  const unit = 1n << BigInt(exponent + 2148);
  const [units, twiceRest] = [magnitude / unit, (magnitude % unit) * 2n];
  const up = twiceRest > unit || (twiceRest === unit && units % 2n === 1n);
  const power =
    exponent < 0
      ? 1 / Number(1n << BigInt(-exponent >> 1)) / Number(1n << BigInt((1 - exponent) >> 1))
      : Number(1n << BigInt(exponent));
  return (exact < 0n ? -1 : 1) * Number(up ? units + 1n : units) * power;
}

test.each([
  ['f32', fc.float(), Math.fround, 24, -149],
  ['f64', fc.double(), (x) => x, 53, -1074],
])('fma on %s rounds once', (type, any, round, digits, leastExponent) => {
  const fma = generated(type);
  // Sums of a few powers of two land on and beside the halfway points where rounding twice shows.
  const term = fc.tuple(
    fc.constantFrom(-1, 0, 1),
    fc.constantFrom(1, 2, digits >> 1, (digits + 1) >> 1, digits - 2, digits - 1),
  );
  const sparse = fc
    .tuple(
      fc.array(term, { maxLength: 2 }),
      fc.constantFrom(-1, 1),
      fc.constantFrom(0, 0, 1, -1, digits, -digits, -2 * digits, leastExponent >> 1),
    )
    .map(([terms, sign, scale]) => round(sign * terms.reduce((sum, [s, e]) => sum + s * 2 ** -e, 1) * 2 ** scale));
  const operands = fc.oneof(
    fc.tuple(any, any, any),
    fc.tuple(sparse, sparse, sparse),
    fc.tuple(any, any).map(([a, b]) => [a, b, round(-a * b)]),
  );
  let roundingTwiceDiffers = 0;
  for (const [a, b, c] of fc.sample(operands, { seed: 1, numRuns: 30_000 })) {
    const expected = round(reference(a, b, c, digits, leastExponent));
    if (!Object.is(fma(a, b, c), expected)) expect(fma(a, b, c), `${a} * ${b} + ${c}`).toBe(expected);
    if (!Object.is(round(a * b + c), expected)) roundingTwiceDiffers++;
  }
  expect(roundingTwiceDiffers).toBeGreaterThan(10);
});
