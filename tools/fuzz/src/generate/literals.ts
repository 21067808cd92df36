import { rangeOf } from '@lockstep-gpu/conformance/numbers';
import { wrap } from '../evaluate/integer-operations.ts';
import { floatFromBits, roundTo } from '../evaluate/rounding.ts';
import { isFloat, type Literal, type StoredType, type Type, widthOf } from '../program.ts';
import type { Random } from './random.ts';

const SPECIAL = [0, 0.5, 1, 1.5, 2.5, Number.NaN, Number.POSITIVE_INFINITY];
/** Where formats and conversions change their behaviour. */
const EDGE_EXPONENTS = [-1074, -1022, -149, -126, -25, -24, -14, -1, 0, 7, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, 128];

function randomFloat(random: Random, type: 'f16' | 'f32' | 'f64'): number {
  const epsilon = type === 'f64' ? 2 ** -53 : 2 ** -24;
  const magnitude = random.oneOf(
    [10, () => random.integer(1, 64) / 4],
    [8, () => random.fraction() * 2 ** random.integer(-2, 4)],
    [2, () => random.fraction() * 2 ** random.integer(-30, 40)],
    [1.5, () => random.pick(SPECIAL)],
    [1.5, () => 2 ** random.pick(EDGE_EXPONENTS) * (1 + random.pick([-1, 0, 2]) * epsilon)],
    [0.5, () => floatFromBits(type === 'f64' ? type : 'f32', random.bits64())],
  );
  return roundTo(type, random.chance(0.3) ? -magnitude : magnitude);
}

export function randomLiteral(random: Random, type: Type | StoredType): Literal {
  if (type === 'bool') return random.chance(0.5);
  if (isFloat(type)) return randomFloat(random, type);
  const power = () => 1n << BigInt(random.integer(1, widthOf(type) - 1));
  const value = random.oneOf(
    [5, () => BigInt(random.integer(0, 9))],
    [2, () => BigInt(random.integer(-40, 70))],
    [2, () => power() + BigInt(random.pick([-1, -1, 0, 0, 1]))],
    [0.5, () => -power()],
    [1, () => random.pick([...rangeOf(type), -1n]) + BigInt(random.pick([-1, 0, 0, 0, 1]))],
    [1.5, () => random.bits64()],
  );
  return wrap(type, value);
}
