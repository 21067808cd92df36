/** Arithmetic in every rounding mode. The exact result's side follows from the rounding error, which floats hold exactly. */
import { type Builder, bitWidth, constant, type FloatType, type Value } from '@lockstep-gpu/compiler';
import { type Rounding, type Side, sideOf, stepBits } from '../../shared/rounding.ts';
import { recast, withConstant } from './types.ts';

export function step(b: Builder, rounded: Value, side: Side, mode: Rounding): Value {
  const width = bitWidth(rounded.type);
  return recast(b, stepBits(b, recast(b, rounded, `u${width}`), width, side, mode), rounded.type);
}

/** Knuth's two-sum: the rounded sum, and what it lost. */
function twoSum(b: Builder, x: Value, y: Value): [sum: Value, error: Value] {
  const sum = b.op('add', x, y);
  const yPart = b.op('sub', sum, x);
  return [sum, b.op('add', b.op('sub', x, b.op('sub', sum, yPart)), b.op('sub', y, yPart))];
}

export type RoundedOp = 'add' | 'mul' | 'fma' | 'div' | 'sqrt';

/** A number with the sign of the exact result less `rounded`. All are f64, and none of the work may underflow. */
function excess(b: Builder, op: RoundedOp, [x, y, z]: readonly Value[], rounded: Value): Value {
  const minus = b.op('neg', rounded);
  if (op === 'mul') return b.op('fma', x!, y!, minus);
  if (op === 'sqrt') return b.op('fma', minus, rounded, x!);
  if (op === 'div') {
    const rest = b.op('fma', minus, y!, x!);
    return b.op('select', withConstant(b)('lt', y!, 0), b.op('neg', rest), rest);
  }
  // The error of a fused multiply-add, after Boldo and Muller (2011).
  const product = op === 'fma' ? b.op('mul', x!, y!) : x!;
  const [addend, lost] = op === 'fma' ? twoSum(b, z!, b.op('fma', x!, y!, b.op('neg', product))) : [y!];
  const [sum, error] = twoSum(b, product, addend);
  const rest = b.op('add', b.op('add', sum, minus), error);
  return lost ? b.op('add', rest, lost) : rest;
}

export function rounded(b: Builder, op: RoundedOp, args: readonly Value[], mode: Rounding): Value {
  if (mode === 'rn') return b.op(op, ...args);
  // Mirroring gives an exact zero the minus sign that rounding down calls for.
  if (mode === 'rm' && (op === 'add' || op === 'fma')) {
    const mirrored = args.map((arg, n) => (op === 'fma' && n === 1 ? arg : b.op('neg', arg)));
    return b.op('neg', rounded(b, op, mirrored, 'rp'));
  }
  const k = withConstant(b);
  const type = args[0]!.type as FloatType;
  const wide = args.map((arg) => b.convert(arg, 'f64'));
  const near = b.convert(b.op(op, ...wide), type);
  const back = b.convert(near, 'f64');
  const isBounded = (value: Value) => k('lt', b.op('abs', value), Number.POSITIVE_INFINITY);
  const isOrdinary = [...wide.map(isBounded), ...(op === 'div' ? [k('ne', wide[1]!, 0)] : [])];
  const overflowed = isOrdinary.reduce((all, each) => b.op('and', all, each), b.op('not', isBounded(back)));
  const error = b.op('select', overflowed, b.op('neg', back), excess(b, op, wide, back));
  return step(b, near, sideOf(b, error, constant('f64', 0)), mode);
}

/** The f32 that a 16-bit float stands for. */
export const fromHalf = (b: Builder, bits: Value, type: string): Value =>
  type === 'f16' ? b.op('fromHalf', recast(b, bits, 'i32')) : b.bitcast(withConstant(b)('shl', bits, 16), 'f32');

/** An inexact result as its neighbour with an odd last bit, which can then be rounded to fewer bits with no error. */
function toOdd(b: Builder, near: Value, side: Side): Value {
  const bits = recast(b, step(b, near, side, 'rz'), `u${bitWidth(near.type)}`);
  const [isInexact] = b.toWords(b.op('or', side.isAbove, side.isBelow));
  return recast(b, b.op('or', bits, b.convert(isInexact!, bits.type)), near.type);
}

/** `x * y + z` for 16-bit floats, as an f64 that is fit to be rounded to one. */
export function fusedHalves(b: Builder, args: readonly Value[]): Value {
  const [x, y, z] = args.map((arg) => b.convert(arg, 'f64')) as [Value, Value, Value];
  const [sum, error] = twoSum(b, b.op('mul', x, y), z);
  return toOdd(b, sum, sideOf(b, error, constant('f64', 0)));
}

function nearestBf16(b: Builder, x: Value): Value {
  const k = withConstant(b);
  const near = b.convert(x, 'f32');
  const bits = b.bitcast(x.type === 'f64' ? toOdd(b, near, sideOf(b, x, b.convert(near, 'f64'))) : x, 'u32');
  return k('shr', b.op('add', k('add', bits, 0x7fff), k('and', k('shr', bits, 16), 1)), 16);
}

/** The bits of an f32 or f64 as a 16-bit float. */
export function toHalf(b: Builder, x: Value, type: string, mode: Rounding): Value {
  const near = type === 'f16' ? b.convert(b.op('toHalf', x), 'u32') : nearestBf16(b, x);
  const bits = stepBits(b, near, 16, sideOf(b, x, b.convert(fromHalf(b, near, type), x.type)), mode);
  return b.op('select', b.op('isNaN', x), constant('u32', 0x7fff), bits);
}
