/** Identities of wrapping integers. Constants end up outermost and on the right, where other passes look for them. */
import { bitWidth, constant, isConstant, isSigned } from '../../ir/scalars.ts';
import type { Value } from '../../ir/types.ts';
import { trailingZeros } from '../alignment.ts';
import { isSame, isWord, numberOf } from '../values.ts';
import type { Rule, Rules, Site } from './rule.ts';

/** The n for which `value` is the constant 2^n. */
function exponentOf(value: Value): number | undefined {
  if (!isConstant(value)) return undefined;
  const integer = BigInt(value.value);
  return integer > 0n && !(integer & (integer - 1n)) ? integer.toString(2).length - 1 : undefined;
}

const isAllOnes = (value: Value) => isConstant(value) && value.value === constant(value.type, -1).value;

/** `(x op c) op d` is `x op (c op d)`. */
const mergeConstants: Rule = ({ op, a, b, facts, build }) => {
  const inner = isConstant(b) && facts.definitions.match(a, op);
  return inner && isConstant(inner[1]!) ? build.op(op, inner[0]!, build.op(op, inner[1], b)) : undefined;
};

/** `(x + c) / d` is `x / d + c / d` when d divides c, which lets the copies of an unrolled loop share `x / d`. */
function splitMultiple({ op, a, b, facts, build }: Site, divisor: number): Value | undefined {
  const [x, addend] = facts.definitions.matchConstant(a, 'add') ?? [];
  if (!x || addend! % divisor !== 0 || !facts.neverWraps(a)) return undefined;
  if (op !== 'shr' && !(facts.isNonNegative(x) && facts.isNonNegative(a))) return undefined;
  const rest = build.op(op, x, b);
  return op === 'rem' ? rest : build.op('add', rest, constant(a.type, addend! / divisor));
}

/** `(x * k) / d` is `x * (k / d)` when d divides k. */
function cancelFactor({ a, facts, build }: Site, divisor: number): Value | undefined {
  const shift = facts.definitions.matchConstant(a, 'shl');
  const [x, factor] = shift ? [shift[0], 2 ** shift[1]] : (facts.definitions.matchConstant(a, 'mul') ?? []);
  if (!x || factor! % divisor !== 0 || !facts.neverWraps(a)) return undefined;
  return build.op('mul', x, constant(a.type, factor! / divisor));
}

const isProperFraction = ({ a, b, facts }: Site) => isWord(a.type) && facts.isNonNegative(a) && facts.slack(a, b) > 0;

const shift: Rule = (site) => {
  const { op, type, a, b, facts, build } = site;
  if (numberOf(a) === 0) return a;
  const count = numberOf(b);
  if (count === undefined) return undefined;
  const width = bitWidth(type);
  if (count >= width) return build.op(op, a, constant('u32', count % width));
  if (count === 0) return a;
  const [x, earlier] = facts.definitions.matchConstant(a, op) ?? [];
  if (x && earlier! + count < width) return build.op(op, x, constant('u32', earlier! + count));
  return op === 'shr' ? (splitMultiple(site, 2 ** count) ?? cancelFactor(site, 2 ** count)) : undefined;
};

const extreme: Rule = (site) => {
  const { op, type, a, b, facts } = site;
  if (isSame(a, b)) return a;
  if (isWord(type) && facts.slack(a, b) >= 0) return op === 'min' ? a : b;
  if (isWord(type) && facts.slack(b, a) >= 0) return op === 'min' ? b : a;
  return mergeConstants(site);
};

const involution: Rule = ({ op, a, facts }) => facts.definitions.match(a, op)?.[0];

export const INTEGER_RULES: Rules = {
  add(site) {
    const { a, b, facts, build } = site;
    if (isConstant(b)) return numberOf(b) === 0 ? a : mergeConstants(site);
    for (const [x, y] of [[a, b] as const, [b, a] as const]) {
      const negated = facts.definitions.match(y, 'neg');
      if (negated) return build.op('sub', x, negated[0]!);
      const difference = facts.definitions.match(y, 'sub');
      if (difference && isSame(difference[1]!, x)) return difference[0];
    }
    return undefined;
  },
  sub({ type, a, b, facts, build }) {
    if (isSame(a, b)) return constant(type, 0);
    if (numberOf(a) === 0) return build.op('neg', b);
    if (numberOf(b) === 0) return a;
    // An unsigned addition of the negation would always wrap, and so hide the range.
    if (isConstant(b) && isSigned(type)) return build.op('add', a, build.op('neg', b));
    const sum = facts.definitions.match(a, 'add');
    if (sum && isSame(sum[0]!, b)) return sum[1];
    if (sum && isSame(sum[1]!, b)) return sum[0];
    const negated = facts.definitions.match(b, 'neg');
    return negated && build.op('add', a, negated[0]!);
  },
  mul(site) {
    const { type, a, b, build } = site;
    if (!isConstant(b)) return undefined;
    if (numberOf(b) === 0) return b;
    if (numberOf(b) === 1) return a;
    if (isAllOnes(b)) return build.op('neg', a);
    // Drivers do this for 32 bits; 64 bits may be emulated.
    const exponent = isWord(type) ? undefined : exponentOf(b);
    return exponent ? build.op('shl', a, constant('u32', exponent)) : mergeConstants(site);
  },
  div(site) {
    const { type, a, b, facts, build } = site;
    const divisor = numberOf(b);
    if (divisor === 0 || divisor === 1 || numberOf(a) === 0) return a;
    if (divisor === -1) return build.op('neg', a);
    if (isProperFraction(site)) return constant(type, 0);
    const exponent = exponentOf(b);
    if (exponent && (facts.isNonNegative(a) || facts.zerosOf(a) >= exponent)) {
      return build.op('shr', a, constant('u32', exponent));
    }
    return divisor && divisor > 0 ? (splitMultiple(site, divisor) ?? cancelFactor(site, divisor)) : undefined;
  },
  rem(site) {
    const { type, a, b, facts, build } = site;
    const divisor = numberOf(b);
    if (divisor === 0 || divisor === 1 || divisor === -1) return constant(type, 0);
    if (isProperFraction(site)) return a;
    const exponent = exponentOf(b);
    if (exponent && (facts.isNonNegative(a) || facts.zerosOf(a) >= exponent)) {
      return build.op('and', a, build.op('sub', b, constant(type, 1)));
    }
    return divisor && divisor > 0 ? splitMultiple(site, divisor) : undefined;
  },
  neg: involution,
  not: involution,
  abs: ({ a, facts }) => (facts.isNonNegative(a) ? a : undefined),
  min: extreme,
  max: extreme,
  and(site) {
    const { type, a, b, facts, build } = site;
    if (isSame(a, b) || isAllOnes(b)) return a;
    const mask = numberOf(b);
    if (mask === undefined) return undefined;
    const isClear = (value: Value) => mask >= 0 && mask < 2 ** facts.zerosOf(value);
    if (isClear(a)) return constant(type, 0);
    if (isWord(type)) {
      const [min, max] = facts.rangeOf(a, 1);
      const keptBits = trailingZeros(~(mask | (2 ** facts.zerosOf(a) - 1)));
      if (min >= 0 && max < 2 ** keptBits) return a;
    }
    const terms = facts.definitions.match(a, 'add') ?? facts.definitions.match(a, 'or');
    const dropped = terms?.findIndex(isClear) ?? -1;
    return dropped < 0 ? mergeConstants(site) : build.op('and', terms![1 - dropped]!, b);
  },
  or(site) {
    const { a, b } = site;
    if (isSame(a, b) || numberOf(b) === 0) return a;
    return isAllOnes(b) ? b : mergeConstants(site);
  },
  xor(site) {
    const { type, a, b } = site;
    if (isSame(a, b)) return constant(type, 0);
    return numberOf(b) === 0 ? a : mergeConstants(site);
  },
  shl: shift,
  shr: shift,
};
