/** Logic, shifts and bit fields. PTX clamps shift counts, where the IR masks them. */
import { bitWidth, constant, isConstant, isSigned, type Value } from '@lockstep-gpu/compiler';
import { int, uint } from '@lockstep-gpu/compiler/passes';
import { gcd, isPointer, unitOf } from '../../shared/pointers.ts';
import { bitsOf } from '../flow/program.ts';
import type { Lift, Lifts, Site } from './site.ts';
import { BITS, extend, INTEGERS, pack, WORDS } from './types.ts';

const WIDE_BITS = ['b32', 'b64'];
const WIDE_INTEGERS = [...WORDS, 'u64', 's64'];

function shifted({ b, k }: Site, op: 'shl' | 'shr', value: Value, count: Value): Value {
  const width = bitWidth(value.type);
  if (op === 'shr' && isSigned(value.type)) return b.op(op, value, k('min', count, width - 1));
  const fits = k('lt', count, width);
  const zero = constant(value.type, 0);
  if (isConstant(fits)) return fits.value ? b.op(op, value, count) : zero;
  return b.op('select', fits, b.op(op, value, count), zero);
}

const lowBits = (i: Site, type: Value['type'], count: Value) =>
  i.b.op('not', shifted(i, 'shl', constant(type, -1), count));
const unsigned = (type: string) => `u${bitsOf(type)}`;

/** On a pointer these change the offset alone, since every memory counts as starting at an aligned address. */
const logic =
  (op: 'and' | 'or' | 'xor'): Lift =>
  (i) => {
    const { b, m } = i;
    const type = i.required('pred', ...BITS, ...INTEGERS);
    const [x, y] = [i.hold(1, type), i.hold(2, type)];
    const [pointer, other] = isPointer(y) ? [y, x] : [x, y];
    if (isPointer(pointer) && !isPointer(other)) {
      const mask = b.convert(other, `i${bitWidth(other.type)}`);
      const offset = b.op(op, m.memories.offsetOf(pointer, `i${bitWidth(other.type)}`), mask);
      const number = isConstant(mask) ? Number(mask.value) : Number.NaN;
      if (op === 'and' && number >= 0 && number < 2 ** 16) return i.write(offset, type);
      if (op === 'and' ? number < 0 && number > -(2 ** 16) : bitWidth(mask.type) === 32 || Math.abs(number) < 2 ** 16) {
        const ownZeros = Math.log2(gcd(unitOf(pointer), 16));
        const maskZeros = m.plan.zerosOf(i.operand(pointer === x ? 2 : 1));
        const zeros = op === 'and' ? Math.max(ownZeros, maskZeros) : Math.min(ownZeros, maskZeros);
        return i.write(m.memories.moved(m.memories.startOf(pointer), offset, 1, zeros), type);
      }
    }
    i.write(b.op(op, m.asNumber(x, type), m.asNumber(y, type)), type);
  };

const counting =
  (op: 'popcount' | 'clz'): Lift =>
  (i) =>
    i.write(i.b.op(op, i.read(1, i.required(...WIDE_BITS))), 'u32');

/** For each mode of `prmt`, the selectors that its four choices stand for. */
const PERMUTATIONS = {
  f4e: [0x3210, 0x4321, 0x5432, 0x6543],
  b4e: [0x5670, 0x6701, 0x7012, 0x0123],
  rc8: [0x0000, 0x1111, 0x2222, 0x3333],
  ecl: [0x3210, 0x3211, 0x3222, 0x3333],
  ecr: [0x0000, 0x1110, 0x2210, 0x3210],
  rc16: [0x1010, 0x3232, 0x1010, 0x3232],
};

const permute: Lift = (i) => {
  const { b, k } = i;
  i.required('b32');
  const [low, high, control] = [1, 2, 3].map((n) => i.read(n, 'u32')) as [Value, Value, Value];
  const choose = (condition: Value, x: () => Value, y: () => Value) =>
    isConstant(condition) ? (condition.value ? x() : y()) : b.op('select', condition, x(), y());
  const mode = i.option(...(Object.keys(PERMUTATIONS) as (keyof typeof PERMUTATIONS)[]));
  const selectors = mode
    ? PERMUTATIONS[mode]
        .map(uint)
        .reduce((rest: Value, each, n) => b.op('select', k('eq', k('and', control, 3), n), each, rest))
    : control;
  const bytes = [0, 4, 8, 12].map((at) => {
    const selector = k('shr', selectors, at);
    const has = (bit: number) => k('ne', k('and', selector, bit), 0);
    const word = choose(
      has(4),
      () => high,
      () => low,
    );
    const byte = b.op('shr', word, k('shl', k('and', selector, 3), 3));
    return choose(
      has(8),
      () => k('shr', extend(b, byte, 8, true), 8),
      () => byte,
    );
  });
  i.write(pack(b, bytes, 8), 'b32');
};

/** Splits the truth table on one input after another. */
function lookUpTable(i: Site, table: number, inputs: readonly Value[]): Value {
  const { b } = i;
  const [input, ...rest] = inputs;
  if (!input) return int(table ? -1 : 0);
  const half = 2 ** rest.length;
  const [whenClear, whenSet] = [table % 2 ** half, table >> half];
  const base = lookUpTable(i, whenClear, rest);
  if (whenClear === whenSet) return base;
  return b.op('xor', b.op('and', input, lookUpTable(i, whenClear ^ whenSet, rest)), base);
}

export const BIT_LIFTS: Lifts = {
  and: logic('and'),
  or: logic('or'),
  xor: logic('xor'),
  popc: counting('popcount'),
  clz: counting('clz'),
  prmt: permute,
  not(i) {
    const type = i.required('pred', ...BITS);
    i.write(i.b.op('not', i.read(1, type)), type);
  },
  cnot(i) {
    const type = i.required(...BITS);
    const x = i.read(1, unsigned(type));
    i.write(i.b.op('select', i.k('eq', x, 0), constant(x.type, 1), constant(x.type, 0)), type);
  },
  brev(i) {
    const type = i.required(...WIDE_BITS);
    i.write(i.b.op('reverseBits', i.read(1, type)), type);
  },
  shl(i) {
    const type = i.required(...BITS);
    i.write(shifted(i, 'shl', i.read(1, type), i.read(2, 'u32')), type);
  },
  shr(i) {
    const type = i.required(...BITS, ...INTEGERS);
    i.write(shifted(i, 'shr', i.read(1, type[0] === 's' ? type : unsigned(type)), i.read(2, 'u32')), type);
  },
  shf(i) {
    const { b, k } = i;
    i.required('b32');
    const [low, high, amount] = [1, 2, 3].map((n) => i.read(n, 'u32')) as [Value, Value, Value];
    const count = i.required('clamp', 'wrap') === 'wrap' ? k('and', amount, 31) : k('min', amount, 32);
    const rest = b.op('sub', uint(32), count);
    const [left, right] = i.required('l', 'r') === 'l' ? [count, rest] : [rest, count];
    i.write(b.op('or', shifted(i, 'shl', high, left), shifted(i, 'shr', low, right)), 'b32');
  },
  bfind(i) {
    const { b, k } = i;
    const x = i.read(1, i.required(...WIDE_INTEGERS));
    const top = bitWidth(x.type) - 1;
    const zeros = b.op('clz', isSigned(x.type) ? b.op('xor', x, k('shr', x, top)) : x);
    i.write(
      i.option('shiftamt') ? b.op('select', k('le', zeros, top), zeros, int(-1)) : b.op('sub', int(top), zeros),
      'u32',
    );
  },
  bfe(i) {
    const { b, k } = i;
    const type = i.required(...WIDE_INTEGERS);
    const [start, length] = [2, 3].map((n) => k('and', i.read(n, 'u32'), 255)) as [Value, Value];
    const field = shifted(i, 'shr', i.read(1, type), start);
    if (type[0] === 'u') return i.write(b.op('and', field, lowBits(i, field.type, length)), type);
    const spare = b.op('sub', uint(bitsOf(type)), k('min', length, bitsOf(type)));
    i.write(shifted(i, 'shr', shifted(i, 'shl', field, spare), spare), type);
  },
  bfi(i) {
    const { b, k } = i;
    const type = i.required(...WIDE_BITS);
    const [field, base] = [i.read(1, type), i.read(2, type)];
    const [start, length] = [3, 4].map((n) => k('and', i.read(n, 'u32'), 255)) as [Value, Value];
    const mask = shifted(i, 'shl', lowBits(i, base.type, length), start);
    i.write(b.op('or', b.op('and', b.op('shl', field, start), mask), b.op('and', base, b.op('not', mask))), type);
  },
  bmsk(i) {
    i.required('b32');
    const wraps = i.required('clamp', 'wrap') === 'wrap';
    const [start, length] = [1, 2].map((n) => (wraps ? i.k('and', i.read(n, 'u32'), 31) : i.read(n, 'u32')));
    i.write(shifted(i, 'shl', lowBits(i, 'u32', length!), start!), 'b32');
  },
  szext(i) {
    const type = i.required(...WORDS);
    const amount = i.read(2, 'u32');
    const length = i.required('clamp', 'wrap') === 'wrap' ? i.k('and', amount, 31) : i.k('min', amount, 32);
    const spare = i.b.op('sub', uint(32), length);
    i.write(shifted(i, 'shr', shifted(i, 'shl', i.read(1, type), spare), spare), type);
  },
  lop3(i) {
    i.required('b32');
    const table = i.read(4, 'u32');
    if (!isConstant(table)) throw i.unsupported('its table must be a constant');
    i.write(
      lookUpTable(
        i,
        Number(table.value) & 255,
        [1, 2, 3].map((n) => i.read(n, 'b32')),
      ),
      'b32',
    );
  },
};
