/** Comparisons and selections. */
import { constant, isConstant, type Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { comparePointers, isPointer, NULL_POINTER, selectPointer } from '../../shared/pointers.ts';
import { bitsOf, isFloatType } from '../flow/program.ts';
import { ALL_FLOATS, readFloats } from './floats.ts';
import { toHalf } from './rounding.ts';
import type { Lifts, Site } from './site.ts';
import { BITS, FLOATS, type Held, INTEGERS, pack } from './types.ts';

const COMPARED = [...BITS, ...INTEGERS, ...ALL_FLOATS];
const SELECTED = [...BITS, ...INTEGERS, ...FLOATS];

/** The IR's operation for each relation, and whether it takes the operands the other way round. */
export const RELATIONS: Readonly<Record<string, readonly [op: 'eq' | 'ne' | 'lt' | 'le', isSwapped?: true]>> = {
  eq: ['eq'],
  ne: ['ne'],
  lt: ['lt'],
  le: ['le'],
  gt: ['lt', true],
  ge: ['le', true],
};
const UNSIGNED: Readonly<Record<string, string>> = { lo: 'lt', ls: 'le', hi: 'gt', hs: 'ge' };
/** The relations that hold for NaN, each with its opposite. */
const UNORDERED: Readonly<Record<string, string>> = {
  equ: 'ne',
  neu: 'eq',
  ltu: 'ge',
  leu: 'gt',
  gtu: 'le',
  geu: 'lt',
  nan: 'num',
};

const isZero = (held: Held) => !isPointer(held) && isConstant(held) && Number(held.value) === 0;

function compareFloats(i: Site, relation: string, x: Value, y: Value): Value {
  const { b } = i;
  if (UNORDERED[relation]) return b.op('not', compareFloats(i, UNORDERED[relation], x, y));
  if (relation === 'num') return b.op('not', b.op('or', b.op('isNaN', x), b.op('isNaN', y)));
  if (relation === 'ne') return b.op('or', b.op('lt', x, y), b.op('lt', y, x));
  const [op, isSwapped] = RELATIONS[relation]!;
  // This is how compilers test for NaN, and WebGPU may assume that a number equals itself.
  if (x === y && op !== 'lt') return b.op('not', b.op('isNaN', x));
  return isSwapped ? b.op(op, y, x) : b.op(op, x, y);
}

function compareIntegers(i: Site, stated: string): Value {
  const { b, m } = i;
  const relation = i.required(...Object.keys(RELATIONS), ...Object.keys(UNSIGNED));
  const type = UNSIGNED[relation] || stated === 'b16' ? `u${bitsOf(stated)}` : stated;
  const [op, isSwapped] = RELATIONS[UNSIGNED[relation] ?? relation]!;
  const [x, y] = (isSwapped ? [2, 1] : [1, 2]).map((n) => i.hold(n, type)) as [Held, Held];
  const [pointer, other] = isPointer(x) ? [x, y] : [y, x];
  if (isPointer(pointer) && isZero(other) && (op === 'eq' || op === 'ne')) {
    return op === 'eq' ? m.space.isNull(pointer) : b.op('not', m.space.isNull(pointer));
  }
  if (isPointer(x) && isPointer(y) && new Set([...x.targets, ...y.targets]).size === 1)
    return comparePointers(b, op, x, y);
  return b.op(op, m.asNumber(x, type), m.asNumber(y, type));
}

/** The outcome for each lane, and how to combine one with the third operand. */
function compare(i: Site): { outcomes: Value[]; combined(outcome: Value): Value } {
  const type = i.required(...COMPARED);
  const op = i.option('and', 'or', 'xor');
  const third = op && i.read(3, 'pred');
  const combined = (outcome: Value) => (op ? i.b.op(op, outcome, third!) : outcome);
  if (!isFloatType(type)) return { outcomes: [compareIntegers(i, type)], combined };
  const relation = i.required(...Object.keys(RELATIONS), ...Object.keys(UNORDERED), 'num');
  const flushes = i.option('ftz') !== undefined;
  const xs = readFloats(i, 1, type, flushes);
  const ys = i.operand(1) === i.operand(2) ? xs : readFloats(i, 2, type, flushes);
  return { outcomes: xs.map((x, lane) => compareFloats(i, relation, x, ys[lane]!)), combined };
}

function select(i: Site, type: string, condition: Value): void {
  const { b, m } = i;
  const [x, y] = [i.hold(1, type), i.hold(2, type)];
  if ((isPointer(x) || isPointer(y)) && [x, y].every((each) => isPointer(each) || isZero(each))) {
    i.write(selectPointer(b, condition, isPointer(x) ? x : NULL_POINTER, isPointer(y) ? y : NULL_POINTER), type);
  } else i.write(b.op('select', condition, m.asNumber(x, type), m.asNumber(y, type)), type);
}

export const COMPARISON_LIFTS: Lifts = {
  setp(i) {
    const { outcomes, combined } = compare(i);
    i.writePair(combined(outcomes[0]!), 'pred', () => combined(outcomes[1] ?? i.b.op('not', outcomes[0]!)));
  },
  set(i) {
    const { b } = i;
    const type = i.required('u16', 's16', 'u32', 's32', 'f32', 'f16', 'bf16', 'f16x2', 'bf16x2');
    const { outcomes, combined } = compare(i);
    const one = constant('f32', 1);
    const truth = type === 'f32' ? one : isFloatType(type) ? toHalf(b, one, type.replace('x2', ''), 'rn') : int(-1);
    const results = outcomes.map((outcome) => b.op('select', combined(outcome), truth, constant(truth.type, 0)));
    i.write(results.length > 1 ? pack(b, results, 16) : results[0]!, type);
  },
  selp: (i) => select(i, i.required(...SELECTED), i.read(3, 'pred')),
  slct(i) {
    const type = i.required(...SELECTED);
    const isFloat = i.required('s32', 'f32') === 'f32';
    const test = isFloat ? readFloats(i, 3, 'f32', i.option('ftz') !== undefined)[0]! : i.read(3, 's32');
    select(i, type, i.b.op('le', constant(test.type, 0), test));
  },
};
