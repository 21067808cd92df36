/**
 * The IR rounds to nearest only. For the other modes, the side on which the exact result lies is found, and the nearest
 * result is then moved by one step if need be.
 */
import { type Builder, constant, type Value } from '@lockstep-gpu/compiler';

/** To nearest, and towards zero, minus infinity and plus infinity. */
export const ROUNDINGS = ['rn', 'rz', 'rm', 'rp'] as const;
export type Rounding = (typeof ROUNDINGS)[number];

export function integerRange(bits: number, isSigned: boolean): [min: bigint, max: bigint] {
  const count = 1n << BigInt(bits);
  return isSigned ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** Where the exact result lies, seen from a neighbouring float. */
export interface Side {
  readonly isAbove: Value;
  readonly isBelow: Value;
}

export const sideOf = (b: Builder, exact: Value, rounded: Value): Side => ({
  isAbove: b.op('lt', rounded, exact),
  isBelow: b.op('lt', exact, rounded),
});

/** The nearest float may lie past `max`, the greatest integer of the type, and so not convert back. */
export function sideOfInteger(b: Builder, exact: Value, rounded: Value, max: bigint): Side {
  const { isAbove, isBelow } = sideOf(b, exact, b.opAs(exact.type, 'saturate', rounded));
  return { isAbove, isBelow: b.op('or', isBelow, b.op('le', constant(rounded.type, max + 1n), rounded)) };
}

/** Steps the unsigned `bits` of a float of `width` bits. */
export function stepBits(b: Builder, bits: Value, width: number, side: Side, mode: Rounding): Value {
  if (mode === 'rn') return bits;
  const [zero, one, sign] = [0n, 1n, 1n << BigInt(width - 1)].map((n) => constant(bits.type, n));
  const isNegative = b.op('ne', b.op('and', bits, sign!), zero!);
  const must =
    mode === 'rz'
      ? b.op('select', isNegative, side.isAbove, side.isBelow)
      : mode === 'rp'
        ? side.isAbove
        : side.isBelow;
  const shrinks = mode === 'rz' ? constant('bool', true) : mode === 'rp' ? isNegative : b.op('not', isNegative);
  return b.op('select', must, b.op('select', shrinks, b.op('sub', bits, one!), b.op('add', bits, one!)), bits);
}
