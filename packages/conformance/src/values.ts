/** Test data for every type: edge values, random values and poison. */
import type { DataType, ScalarName, ValueOf } from '@lockstep-gpu/compiler';
import type { Buffer } from '@lockstep-gpu/core';
import { isFloat, largestFinite, narrow, rangeOf, type Scalar, smallestNormal, ulpAt, widthOf } from './numbers.ts';
import type { Random } from './random.ts';

export function times<T>(count: number, make: (index: number) => T): T[] {
  const values = new Array<T>(Math.floor(count));
  for (let index = 0; index < values.length; index++) values[index] = make(index);
  return values;
}

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

export const volumeOf = (shape: readonly number[]): number => shape.reduce((total, length) => total * length, 1);

const distinct = (values: readonly Scalar[]) =>
  values.filter((value, index) => values.findIndex((other) => Object.is(value, other)) === index);

/** The values at which operations on a type change their behaviour. */
export function edgesOf(type: ScalarName): Scalar[] {
  if (!isFloat(type)) {
    const [min, max] = rangeOf(type);
    const small = [0, 1, -1, 2, 3, -2, 7, -7, 10, 31, 32, 33, 63, 64, 255, 256, 65535, 65536, 2 ** 24 + 1];
    const words = [2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1, 2 ** 32, -(2 ** 31), 2n ** 53n + 1n, 0x5555555555555555n];
    // Rounding these to f64 and then to f32 gives another result than rounding them once.
    const twiceRounded = [2n ** 60n + 2n ** 36n + 1n, 2n ** 63n + 2n ** 39n + 1n];
    const edges = [...small, ...words, ...twiceRounded, min, min + 1n, max, max - 1n, max / 2n + 1n];
    return distinct(edges.map((value) => narrow(type, value)));
  }
  const [ulp, least] = [ulpAt(type, 1), smallestNormal(type)];
  const rounding = [0.5, 0.5 - ulp / 4, 1.5, 2.5, 1 + ulp, 1 / ulp - 0.5, 1 / ulp + 1];
  const integers = [2 ** 31 - 0.5, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64];
  const extremes = [least * ulp, least * (1 - ulp), least, largestFinite(type), Number.POSITIVE_INFINITY];
  const magnitudes = [0, 1, 3, 0.1, ...rounding, ...integers, ...extremes];
  return distinct([...magnitudes.flatMap((value) => [value, -value]), Number.NaN].map((value) => narrow(type, value)));
}

/** Integers of every bit length, and floats of moderate size. */
export function randomScalar(type: ScalarName, random: Random): Scalar {
  if (isFloat(type)) return narrow(type, random.between(-1, 1) * 2 ** random.integer(-6, 6));
  const bits = BigInt.asIntN(widthOf(type), random.u64());
  return narrow(type, random.integer(0, 1) ? bits : bits >> BigInt(random.integer(0, widthOf(type) - 1)));
}

/** A value of any type, built from its scalars. */
export function valueFrom<T extends DataType>(type: T, scalar: (type: ScalarName) => Scalar): ValueOf<T> {
  if (type.kind === 'scalar') return scalar(type.name) as ValueOf<T>;
  const fields = Object.entries<DataType>(type.fields).map(([name, field]) => [name, valueFrom(field, scalar)]);
  return Object.fromEntries(fields);
}

export const randomValues = <T extends DataType>(type: T, count: number, random: Random): ValueOf<T>[] =>
  times(count, () => valueFrom(type, (name) => randomScalar(name, random)));

/** What outputs hold before a launch, so that an element left unwritten cannot pass for a result. */
export const poisonOf = <T extends DataType>(type: T): ValueOf<T> =>
  valueFrom(type, (name) => narrow(name, isFloat(name) ? -54321.123 : 0x5ac3_a55a_6b3c_d2e1n));

/** Reads whole elements: vectors come back as records, not as a flat list of components. */
export async function elementsOf(buffer: Buffer): Promise<ArrayLike<unknown>> {
  const values: ArrayLike<unknown> = await buffer.read();
  if (buffer.type.kind !== 'vector') return values;
  let next = 0;
  return times(buffer.length, () => valueFrom(buffer.type, () => values[next++] as Scalar));
}
