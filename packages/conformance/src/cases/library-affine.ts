/** An operator whose order matters, for the cases of scans and reductions. */
import { struct, u32 } from '@lockstep-gpu/core';
import type { Words } from './library-sizes.ts';

/** The map x -> a * x + b. Composing them is associative but not commutative. */
export const AFFINE = struct({ a: u32, b: u32 });
export type Affine = { a: number; b: number };
export const COMPOSE = {
  operator: (left: Affine, right: Affine) => ({ a: left.a * right.a, b: left.b * right.a + right.b }),
  identity: { a: 1, b: 0 },
};
export const compose = (left: Affine, right: Affine): Affine => ({
  a: Math.imul(left.a, right.a) >>> 0,
  b: (Math.imul(left.b, right.a) + right.b) >>> 0,
});
export const affinesOf = (words: Words): Affine[] => Array.from(words, (b) => ({ a: ((b >>> 3) | 1) >>> 0, b }));

/** The totals before each item, and then that of all. */
export function runningTotals<T>(items: Iterable<T>, operator: (total: T, item: T) => T, identity: T): T[] {
  const totals = [identity];
  for (const item of items) totals.push(operator(totals.at(-1)!, item));
  return totals;
}
