/** `cvt`, `cvta` and `mov`. */
import { bitWidth, constant, type OpName, type Value } from '@lockstep-gpu/compiler';
import { isPointer } from '../../shared/pointers.ts';
import { integerRange, ROUNDINGS, sideOf, sideOfInteger } from '../../shared/rounding.ts';
import { bitsOf, isFloatType } from '../flow/program.ts';
import { flushed, readFloats, rectified, saturated } from './floats.ts';
import { step, toHalf } from './rounding.ts';
import type { Lifts, Site } from './site.ts';
import { FLOATS, HALVES, INTEGERS, PACKED_HALVES, pack, STORED, unpack, valueTypeOf } from './types.ts';

const CONVERTED = ['u8', 's8', ...INTEGERS, ...FLOATS, ...HALVES];
const TO_WHOLE: Readonly<Record<string, OpName>> = { rni: 'roundEven', rzi: 'trunc', rmi: 'floor', rpi: 'ceil' };

const rangeOf = (type: string) => integerRange(bitsOf(type), type[0] === 's');

/** `x` has the type `from`. */
export function clamped({ k }: Site, x: Value, from: string, to: string): Value {
  const [[least, most], [min, max]] = [rangeOf(from), rangeOf(to)];
  const raised = least < min ? k('max', x, min) : x;
  return most > max ? k('min', raised, max) : raised;
}

function betweenIntegers(i: Site, to: string, from: string): void {
  const held = i.hold(1, from);
  const saturates = i.option('sat');
  if (isPointer(held) && bitsOf(to) >= 32 && !saturates) i.write(held, to);
  else {
    const x = i.m.asNumber(held, from);
    i.write(i.b.convert(saturates ? clamped(i, x, from, to) : x, valueTypeOf(to)), to);
  }
}

function floatToInteger(i: Site, to: string, from: string): void {
  const { b } = i;
  const [x] = readFloats(i, 1, from, i.option('ftz') !== undefined) as [Value];
  const op = TO_WHOLE[i.required(...Object.keys(TO_WHOLE))]!;
  i.option('sat');
  const type = valueTypeOf(to);
  let result = clamped(i, b.opAs(type, 'saturate', op === 'trunc' ? x : b.op(op, x)), to[0]! + bitWidth(type), to);
  if (from === 'f64' || bitsOf(to) === 64) {
    result = b.op('select', b.op('isNaN', x), constant(type, 1n << BigInt(bitsOf(to) - 1)), result);
  }
  i.write(result, to);
}

function toFloat(i: Site, to: string, from: string): void {
  const { b } = i;
  const element = to.replace('x2', '');
  const mode = i.option(...ROUNDINGS) ?? 'rn';
  const toWhole = TO_WHOLE[i.option(...Object.keys(TO_WHOLE)) ?? ''];
  const flushes = i.option('ftz') !== undefined;
  const clamp = i.option('sat', 'relu');
  const isHalf = HALVES.includes(element);
  const type = isHalf ? (bitsOf(from) > 16 ? 'f64' : 'f32') : valueTypeOf(to);

  const source = (index: number): Value => {
    if (isFloatType(from)) return readFloats(i, index, from, flushes && from === 'f32')[0]!;
    const x = i.read(index, from);
    const near = b.convert(x, type);
    return mode === 'rn' ? near : step(b, near, sideOfInteger(b, x, near, rangeOf(from)[1]), mode);
  };
  const results = (PACKED_HALVES.includes(to) ? [2, 1] : [1]).map((index) => {
    let x = source(index);
    if (toWhole) x = b.op(toWhole, x);
    if (clamp) x = (clamp === 'sat' ? saturated : rectified)(i, x);
    if (isHalf) return toHalf(b, x, element, mode);
    const near = b.convert(x, type);
    if (x.type !== 'f64' || type !== 'f32') return near;
    const result = mode === 'rn' ? near : step(b, near, sideOf(b, x, b.convert(near, 'f64')), mode);
    return flushes ? flushed(i, result, to) : result;
  });
  i.write(isHalf ? pack(b, results, 16) : results[0]!, to);
}

export const CONVERSION_LIFTS: Lifts = {
  cvt(i) {
    const to = i.required(...CONVERTED, ...PACKED_HALVES);
    const from = i.required(...CONVERTED);
    (isFloatType(to) ? toFloat : isFloatType(from) ? floatToInteger : betweenIntegers)(i, to, from);
  },

  /** A pointer knows its space. A shared address that has become a number must survive being cut to 32 bits. */
  cvta(i) {
    const { b, m } = i;
    const isLeavingGeneric = i.option('to');
    const isShared = i.required('global', 'local', 'const', 'param', 'shared', 'shared::cta').startsWith('shared');
    const type = i.required('u32', 'u64');
    const held = i.hold(1, type);
    if (isPointer(held) || !isShared || type === 'u32') return i.write(held, type);
    i.write(isLeavingGeneric ? b.convert(m.memories.narrowed(held), 'i64') : m.memories.widened(held), type);
  },

  mov(i) {
    const { b, m } = i;
    const type = i.required('pred', ...STORED);
    const [target, source] = [i.operand(0), i.operand(1)];
    const vector = [target, source].find((operand) => operand.kind === 'vector');
    if (vector?.kind !== 'vector') return i.write(m.hold(source, type), type);
    const { items } = vector;
    const bits = bitsOf(type) / items.length;
    if (bits !== 8 && bits !== 16 && bits !== 32) throw i.unsupported(`it cannot be split into ${items.length}`);
    if (vector === source)
      return i.write(
        pack(
          b,
          items.map((item) => m.read(item, `b${bits}`)),
          bits,
        ),
        type,
      );
    for (const [n, part] of unpack(b, i.read(1, type), items.length, bits).entries())
      m.write(items[n]!, part, `b${bits}`);
  },
};
