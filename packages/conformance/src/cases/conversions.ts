/** Conversions from every scalar type to every other, and bit casts. */
import { type Features, SCALAR_TYPES, type ScalarName } from '@lockstep-gpu/compiler';
import type { Case } from '../case.ts';
import { anything } from '../expect.ts';
import { fromBits, isBig, isFloat, narrow, type Scalar, saturate, toBits, widthOf } from '../numbers.ts';
import type { Random } from '../random.ts';
import { edgesOf, randomScalar, times } from '../values.ts';
import { boundedBy } from './floats.ts';
import { type Operation, operationCases } from './operations.ts';

type Run = Operation<Scalar>['run'];
const WIDE = ['i32', 'u32', 'f32', 'i64', 'u64', 'f64'] as const;
type Wide = (typeof WIDE)[number];

const CONVERT: Record<ScalarName, Run> = {
  i8: (a, _b, _c, gpu) => gpu.i8(a),
  u8: (a, _b, _c, gpu) => gpu.u8(a),
  i16: (a, _b, _c, gpu) => gpu.i16(a),
  u16: (a, _b, _c, gpu) => gpu.u16(a),
  f16: (a, _b, _c, gpu) => gpu.f16(a),
  i32: (a, _b, _c, gpu) => gpu.i32(a),
  u32: (a, _b, _c, gpu) => gpu.u32(a),
  f32: (a, _b, _c, gpu) => gpu.f32(a),
  i64: (a, _b, _c, gpu) => gpu.i64(a),
  u64: (a, _b, _c, gpu) => gpu.u64(a),
  f64: (a, _b, _c, gpu) => gpu.f64(a),
};

const BITCAST: Record<Wide, Run> = {
  i32: (a, _b, _c, gpu) => gpu.bitcast(gpu.i32, a),
  u32: (a, _b, _c, gpu) => gpu.bitcast(gpu.u32, a),
  f32: (a, _b, _c, gpu) => gpu.bitcast(gpu.f32, a),
  i64: (a, _b, _c, gpu) => gpu.bitcast(gpu.i64, a),
  u64: (a, _b, _c, gpu) => gpu.bitcast(gpu.u64, a),
  f64: (a, _b, _c, gpu) => gpu.bitcast(gpu.f64, a),
};

function converted(from: ScalarName, to: ScalarName, value: Scalar, features: Features): unknown {
  if (!isFloat(to)) return isFloat(from) ? saturate(to, value as number) : narrow(to, value);
  const nearest = narrow(to, value) as number;
  if (to !== 'f32') return nearest;
  return boundedBy(nearest === Number(value) ? 'select' : 'convert', to, nearest, features);
}

/** The result is stored as the type it has in a kernel, so that no store does the conversion's work for it. */
const held = (type: ScalarName): ScalarName => (widthOf(type) >= 32 ? type : isFloat(type) ? 'f32' : 'i32');

function bitcast(from: Wide, to: Wide): Operation<Scalar> {
  const expect = (a: Scalar, _b: Scalar, _c: Scalar, features: Features) => {
    const value = fromBits(to, toBits(from, a));
    // A NaN's bits are not promised.
    if (Number.isNaN(a)) return anything;
    return to === 'f32' ? boundedBy('bitcast', to, value as number, features) : value;
  };
  return { arity: 1, result: to, run: BITCAST[to], expect };
}

function operations(from: Wide): Record<string, Operation<Scalar>> {
  const conversion = (to: ScalarName, run: Run): Operation<Scalar> => ({
    arity: 1,
    result: held(to),
    run,
    expect: (a, _b, _c, features) => converted(from, to, a, features),
  });
  const table: Record<string, Operation<Scalar>> = {};
  for (const to of Object.keys(SCALAR_TYPES) as ScalarName[]) table[`to.${to}`] = conversion(to, CONVERT[to]);
  for (const to of WIDE) if (to !== from && widthOf(to) === widthOf(from)) table[`bitcast.${to}`] = bitcast(from, to);
  if (isBig(from)) {
    const wrapped = (a: Scalar) => BigInt.asIntN(37, a as bigint) + BigInt.asIntN(64, BigInt.asUintN(11, a as bigint));
    return {
      ...table,
      Number: conversion('f64', (a) => Number(a)),
      asIntN: { arity: 1, result: 'i64', run: wrapped, expect: wrapped },
    };
  }
  if (!isFloat(from)) table.BigInt = conversion('i64', (a) => BigInt(a));

  table.fround = conversion('f32', (a) => Math.fround(a as number));
  table.f16round = conversion('f16', (a) => (Math as Math & { f16round(x: Scalar): number }).f16round(a));
  table.wrap = { arity: 1, result: 'i32', run: (a) => (a as number) | 0, expect: (a) => (a as number) | 0 };
  table.wrapUnsigned = { arity: 1, result: 'u32', run: (a) => (a as number) >>> 0, expect: (a) => (a as number) >>> 0 };
  table.fromBoolean = {
    arity: 1,
    result: 'f32',
    run: (a, _b, _c, gpu) => gpu.f32(a > 1) + gpu.i32(a > 2),
    expect: (a) => Number(a > 1) + Number(a > 2),
  };
  return table;
}

/** The edges of every type, since a conversion changes its behaviour at those of its target. */
function rowsOf(from: Wide, random: Random): Scalar[][] {
  const types = (Object.keys(SCALAR_TYPES) as ScalarName[]).filter((type) => isFloat(from) || !isFloat(type));
  const halfTies = [
    2049,
    2051,
    65519,
    65520,
    ...(isFloat(from) ? [2 ** -25, 2 ** -25 + 2 ** -70, 2049 + 2 ** -30] : []),
  ];
  const scaled = isFloat(from) ? times(300, () => random.between(-1, 1) * 2 ** random.integer(-30, 90)) : [];
  const values = [...types.flatMap(edgesOf), ...halfTies, ...scaled, ...times(300, () => randomScalar(from, random))];
  return values.map((value) => [narrow(from, value)]);
}

export const conversionCases: Case[] = WIDE.flatMap((from) =>
  operationCases('conversions', from, operations(from), (random) => rowsOf(from, random)),
);
