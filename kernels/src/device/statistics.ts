/** The common reductions. Each gives a buffer of one element. */
import { type Buffer, helper, i32, type ScalarType, struct, u32 } from '@lockstep-gpu/core';
import type { Monoid, Operator } from '../group/scan.ts';
import { checkOperands, checkShape, type OutputOption, outOf } from '../operands.ts';
import { widened } from '../specialize.ts';
import { bindMapping, itself } from './lambda.ts';
import { product } from './map.ts';
import { runReduction } from './reduce.ts';

/** The least and the greatest value of a type. */
export function limitsOf({ name, size }: ScalarType): [least: number | bigint, greatest: number | bigint] {
  if (name.startsWith('f')) return [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  const count = 1n << BigInt(8 * size);
  const least = name.startsWith('u') ? 0n : -count / 2n;
  return size === 8 ? [least, least + count - 1n] : [Number(least), Number(least + count - 1n)];
}

function reduceScalars<T extends ScalarType>(
  call: string,
  items: Buffer<T>,
  out: Buffer<T> | undefined,
  operator?: Operator<number>,
  limit?: 0 | 1,
): Buffer<T> {
  checkOperands(call, { items }, out);
  const { type } = items;
  const identity = limit === undefined ? undefined : limitsOf(type)[limit];
  const monoid = { type: widened(type), operator, identity } as Monoid<unknown>;
  return runReduction(call, bindMapping(call, items, itself), { monoid, commutative: true, finish: itself, type }, out);
}

const lesser = (a: number, b: number) => Math.min(a, b);
const greater = (a: number, b: number) => Math.max(a, b);

/** Integers wrap. f16 is summed in f32, and rounded once. */
export const sum = <T extends ScalarType>(items: Buffer<T>, options: OutputOption<T> = {}): Buffer<T> =>
  reduceScalars('sum', items, outOf('sum', options));

/** NaN if any element is; the type's greatest value if there are none. */
export const min = <T extends ScalarType>(items: Buffer<T>, options: OutputOption<T> = {}): Buffer<T> =>
  reduceScalars('min', items, outOf('min', options), lesser, 1);

/** NaN if any element is; the type's least value if there are none. */
export const max = <T extends ScalarType>(items: Buffer<T>, options: OutputOption<T> = {}): Buffer<T> =>
  reduceScalars('max', items, outOf('max', options), greater, 0);

/** The sum of `a[i] * b[i]`. */
export function dot<T extends ScalarType>(a: Buffer<T>, b: Buffer<T>, options: OutputOption<T> = {}): Buffer<T> {
  const out = outOf('dot', options);
  checkOperands('dot', { a, b }, out);
  checkShape('dot', 'b', b, [a.length]);
  const reduction = { monoid: { type: widened(a.type) }, commutative: true, finish: itself, type: a.type };
  return runReduction('dot', bindMapping('dot', [a, b], product), reduction, out);
}

interface Candidate {
  readonly value: number;
  readonly index: number;
}

/** It loses every tie, and is -1 as an i32. */
const NO_INDEX = 2 ** 32 - 1;

const candidate = (value: number, index: number): Candidate => ({ value, index });
const indexOf = ({ index }: Candidate) => index | 0;

const choosing = (beats: (a: number, b: number) => boolean) =>
  helper({
    uses: () => [beats],
    body(a: Candidate, b: Candidate): Candidate {
      const [aIsNaN, bIsNaN] = [Number.isNaN(a.value), Number.isNaN(b.value)];
      const ties = aIsNaN || bIsNaN ? aIsNaN === bIsNaN : a.value === b.value;
      return (ties ? a.index < b.index : aIsNaN || (!bIsNaN && beats(a.value, b.value))) ? a : b;
    },
  });
const CHOICES = { argmin: choosing((a, b) => a < b), argmax: choosing((a, b) => a > b) };

type Index = typeof i32;

function findExtreme(call: keyof typeof CHOICES, items: Buffer<ScalarType>, out: Buffer<Index> | undefined) {
  checkOperands(call, { items }, undefined);
  const monoid = {
    type: struct({ value: widened(items.type), index: u32 }),
    operator: CHOICES[call],
    identity: { value: limitsOf(items.type)[call === 'argmin' ? 1 : 0], index: NO_INDEX },
  } as Monoid<unknown>;
  const reduction = { monoid, commutative: true, finish: indexOf, type: i32 };
  return runReduction(call, bindMapping(call, items, candidate), reduction, out);
}

/** The index of the first least element, or of the first NaN; -1 if there are no elements. */
export const argmin = (items: Buffer<ScalarType>, options: OutputOption<Index> = {}): Buffer<Index> =>
  findExtreme('argmin', items, outOf('argmin', options));

/** The index of the first greatest element, or of the first NaN; -1 if there are no elements. */
export const argmax = (items: Buffer<ScalarType>, options: OutputOption<Index> = {}): Buffer<Index> =>
  findExtreme('argmax', items, outOf('argmax', options));
