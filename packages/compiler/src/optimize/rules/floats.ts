/** Only what IEEE 754 makes exact, signed zeros included. */
import { constant } from '../../ir/scalars.ts';
import { numberOf } from '../values.ts';
import type { Rules } from './rule.ts';

/** Both the number and its reciprocal are normal, even as f32. */
function isModeratePowerOfTwo(value: number): boolean {
  const exponent = Math.round(Math.log2(Math.abs(value)));
  return Math.abs(exponent) <= 126 && 2 ** exponent === Math.abs(value);
}

export const FLOAT_RULES: Rules = {
  add({ a, b, facts, build }) {
    if (Object.is(numberOf(b), -0)) return a;
    const negated = facts.definitions.match(b, 'neg');
    return negated && build.op('sub', a, negated[0]!);
  },
  sub({ a, b, facts, build }) {
    if (Object.is(numberOf(b), 0)) return a;
    const negated = facts.definitions.match(b, 'neg');
    return negated && build.op('add', a, negated[0]!);
  },
  mul: ({ a, b, build }) => (numberOf(b) === 1 ? a : numberOf(b) === -1 ? build.op('neg', a) : undefined),
  div({ type, a, b, build }) {
    const divisor = numberOf(b);
    return divisor && isModeratePowerOfTwo(divisor) ? build.op('mul', a, constant(type, 1 / divisor)) : undefined;
  },
  neg: ({ a, facts }) => facts.definitions.match(a, 'neg')?.[0],
  abs({ a, facts, build }) {
    const inner = facts.definitions.match(a, 'neg') ?? facts.definitions.match(a, 'abs');
    return inner && build.op('abs', inner[0]!);
  },
};
