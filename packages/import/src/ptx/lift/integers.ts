/** Integer arithmetic. A sum with a pointer stays a pointer. */
import { bitWidth, constant, INTEGER_RANGE, type OpName, type Value } from '@lockstep-gpu/compiler';
import { isPointer, pointerDifference } from '../../shared/pointers.ts';
import { bitsOf, CARRY } from '../flow/program.ts';
import type { Lift, Lifts, Site } from './site.ts';
import { extend, type Held, INTEGERS, pack, unpack, valueTypeOf, WORDS } from './types.ts';

const SIGNED = ['s16', 's32', 's64'];

/** A sum or difference, with `.sat` and the carry flag. */
function combine(i: Site, op: 'add' | 'sub', x: Value, y: Value): Value {
  const { b, k, m } = i;
  if (x.type === 'i32' && i.option('sat')) {
    const [min, max] = INTEGER_RANGE.i32;
    const exact = b.op(op, b.convert(x, 'i64'), b.convert(y, 'i64'));
    return b.convert(k('min', k('max', exact, min), max), 'i32');
  }
  const plain = b.op(op, x, y);
  const carry = i.opcode.endsWith('c') ? m.read(CARRY, 'pred') : undefined;
  const result = carry ? b.op(op, plain, b.op('select', carry, constant(x.type, 1), constant(x.type, 0))) : plain;
  if (i.option('cc')) {
    const unsigned = (value: Value) => b.convert(value, `u${bitWidth(value.type)}`);
    const wrapped = (before: Value, after: Value) =>
      op === 'add' ? b.op('lt', unsigned(after), unsigned(before)) : b.op('lt', unsigned(before), unsigned(after));
    m.write(CARRY, carry ? b.op('or', wrapped(x, plain), wrapped(plain, result)) : wrapped(x, plain), 'pred');
  }
  return result;
}

/** `zeros` gives the known zero bits of each operand. */
function sum(i: Site, op: 'add' | 'sub', type: string, x: Held, y: Held, zeros: readonly [number, number]): Held {
  const { b, m } = i;
  if (!i.opcode.endsWith('c') && !i.has('cc')) {
    if (isPointer(x) && !isPointer(y)) return m.memories.moved(x, y, op === 'add' ? 1 : -1, zeros[1]);
    if (op === 'add' && isPointer(y) && !isPointer(x)) return m.memories.moved(y, x, 1, zeros[0]);
    if (op === 'sub' && isPointer(x) && isPointer(y) && new Set([...x.targets, ...y.targets]).size === 1) {
      return b.convert(pointerDifference(b, x, y, 1), valueTypeOf(type));
    }
  }
  return combine(i, op, m.asNumber(x, type), m.asNumber(y, type));
}

const zerosAt = (i: Site, index: number) => i.m.plan.zerosOf(i.operand(index));

/** Lifts the instruction if it works on pairs of 16-bit integers. */
function inPairs(i: Site, op: OpName): boolean {
  const { b } = i;
  const type = i.option('u16x2', 's16x2');
  if (!type) return false;
  const [xs, ys] = [1, 2].map((n) =>
    unpack(b, i.read(n, 'b32'), 2, 16).map((half) => extend(b, b.convert(half, 'i32'), 16, type === 's16x2')),
  );
  const rectifies = op !== 'add' && i.option('relu');
  const results = xs!.map((x, n) => b.op(op, x, ys![n]!)).map((x) => (rectifies ? i.k('max', x, 0) : x));
  i.write(pack(b, results, 16), 'b32');
  return true;
}

const additive =
  (op: 'add' | 'sub'): Lift =>
  (i) => {
    if (inPairs(i, op)) return;
    const type = i.required(...INTEGERS);
    i.write(sum(i, op, type, i.hold(1, type), i.hold(2, type), [zerosAt(i, 1), zerosAt(i, 2)]), type);
  };

function product(i: Site): { value: Value; type: string } {
  const { b, k } = i;
  const is24 = i.opcode.endsWith('24');
  const type = i.required(...(is24 ? WORDS : INTEGERS));
  const bits = is24 ? 24 : bitsOf(type);
  const part = bits === 64 || is24 ? i.required('lo', 'hi') : i.required('lo', 'hi', 'wide');
  const [x, y] = [1, 2].map((n) => extend(b, i.read(n, type), is24 ? 24 : 32, type[0] === 's')) as [Value, Value];
  const wide = () => b.op('mul', ...[x, y].map((factor) => b.convert(factor, type[0] === 's' ? 'i64' : 'u64')));
  if (part === 'lo') return { value: b.op('mul', x, y), type };
  if (part === 'wide') return { value: bits === 16 ? b.op('mul', x, y) : wide(), type: type[0]! + 2 * bits };
  if (is24) return { value: b.convert(k('shr', wide(), 16), x.type), type };
  return { value: bits === 16 ? k('shr', b.op('mul', x, y), 16) : b.op('mulHi', x, y), type };
}

const multiply: Lift = (i) => {
  const { value, type } = product(i);
  i.write(value, type);
};

const multiplyAdd: Lift = (i) => {
  const zeros = i.has('hi') ? 0 : zerosAt(i, 1) + zerosAt(i, 2);
  const { value, type } = product(i);
  i.write(sum(i, 'add', type, value, i.hold(3, type), [zeros, zerosAt(i, 3)]), type);
};

const binary =
  (op: 'div' | 'rem' | 'min' | 'max'): Lift =>
  (i) => {
    if (inPairs(i, op)) return;
    const type = i.required(...INTEGERS);
    const result = i.b.op(op, i.read(1, type), i.read(2, type));
    i.write(op[0] === 'm' && i.option('relu') ? i.k('max', result, 0) : result, type);
  };

const unary =
  (op: 'neg' | 'abs'): Lift =>
  (i) => {
    const type = i.required(...SIGNED);
    i.write(i.b.op(op, i.read(1, type)), type);
  };

/** `dp4a` and `dp2a`: `count` fields of the first operand, times bytes of the second. */
const dotProduct =
  (count: number): Lift =>
  (i) => {
    const { b } = i;
    const skipped = count === 2 && i.required('lo', 'hi') === 'hi' ? 2 : 0;
    const [xs, ys] = [32 / count, 8].map((bits, n) => {
      const type = i.required(...WORDS);
      const fields = unpack(b, i.read(n + 1, type), 32 / bits, bits);
      return fields.map((field) => extend(b, field, bits, type === 's32'));
    }) as [Value[], Value[]];
    const terms = xs.map((x, n) => b.op('mul', x, ys[n + skipped]!));
    i.write(
      terms.reduce((total, term) => b.op('add', total, term), i.read(3, 'u32')),
      'u32',
    );
  };

export const INTEGER_LIFTS: Lifts = {
  add: additive('add'),
  addc: additive('add'),
  sub: additive('sub'),
  subc: additive('sub'),
  mul: multiply,
  mul24: multiply,
  mad: multiplyAdd,
  madc: multiplyAdd,
  mad24: multiplyAdd,
  div: binary('div'),
  rem: binary('rem'),
  min: binary('min'),
  max: binary('max'),
  neg: unary('neg'),
  abs: unary('abs'),
  dp4a: dotProduct(4),
  dp2a: dotProduct(2),
  sad(i) {
    const { b } = i;
    const type = i.required(...INTEGERS);
    const [x, y] = [i.read(1, type), i.read(2, type)];
    i.write(b.op('add', i.read(3, type), b.op('sub', b.op('max', x, y), b.op('min', x, y))), type);
  },
};
