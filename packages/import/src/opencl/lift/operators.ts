/** C's operators on numbers, vectors and pointers. */
import { constant, isConstant, type OpName, type Value } from '@lockstep-gpu/compiler';
import { int, uint } from '@lockstep-gpu/compiler/passes';
import { advance, comparePointers, NULL_POINTER, type Pointer, pointerDifference } from '../../shared/pointers.ts';
import {
  BOOL,
  commonType,
  integerOf,
  isComplete,
  isIntegral,
  isNumeric,
  isSameType,
  LONG,
  laneOf,
  lanesOf,
  type Numeric,
  promoted,
  type Scalar,
  sizeOf,
  TRUTH,
  type Type,
  UINT,
  withLanes,
} from '../types.ts';
import { type Context, type Operand, single, valuesOf } from './context.ts';
import { convert, convertLane, described, narrow, scalarAs, truthOf } from './conversions.ts';

const ARITHMETIC: Readonly<Record<string, OpName>> = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div' };
const INTEGER_ONLY: Readonly<Record<string, OpName>> = {
  '%': 'rem',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shl',
  '>>': 'shr',
};
const COMPARISONS: Readonly<Record<string, readonly [op: 'eq' | 'ne' | 'lt' | 'le', isSwapped?: true]>> = {
  '==': ['eq'],
  '!=': ['ne'],
  '<': ['lt'],
  '<=': ['le'],
  '>': ['lt', true],
  '>=': ['le', true],
};

/** The type that both operands are converted to, if there is one. A scalar takes the type of a vector that it meets. */
export function sharedType(a: Type, b: Type): Numeric | undefined {
  if (a.kind === 'scalar' && b.kind === 'scalar') return commonType(a, b);
  const [scalar, vector] = a.kind === 'scalar' ? [a, b] : [b, a];
  const losesFraction = scalar.kind === 'scalar' && scalar.class === 'float' && vector.kind === 'vector';
  if (losesFraction && vector.lane.class !== 'float') return undefined;
  if (a.kind === 'vector' && (b.kind === 'scalar' || isSameType(a, b))) return withLanes(a.lane, a.lanes);
  return a.kind === 'scalar' && b.kind === 'vector' ? withLanes(b.lane, b.lanes) : undefined;
}

/** The result of a test: 1 or 0 for a scalar, and -1 or 0 in each lane of a vector. */
export function testResult(cx: Context, tested: Type, truths: readonly Value[]): Operand {
  if (tested.kind !== 'vector') return single(TRUTH, truths[0]!);
  const lane = integerOf(tested.lane.size, 'signed');
  const [yes, no] = [constant(lane.register, -1), constant(lane.register, 0)];
  return { type: withLanes(lane, tested.lanes), parts: truths.map((truth) => cx.b.op('select', truth, yes, no)) };
}

/** Whether the top bit of each lane of an integer is set. */
export function topBits(cx: Context, operand: Operand): Value[] {
  const { type } = operand;
  if (!isNumeric(type) || laneOf(type).class === 'float') throw cx.refuse(`expected integers, not ${described(type)}`);
  const signed = integerOf(laneOf(type).size, 'signed');
  return valuesOf(operand).map((value) =>
    cx.b.op('lt', convertLane(cx.b, value, laneOf(type), signed), constant(signed.register, 0)),
  );
}

/** The i32 that a 64-bit integer was widened from. */
function widenedFrom(cx: Context, value: Value): Value | undefined {
  if (isConstant(value)) {
    const signed = BigInt.asIntN(64, BigInt(value.value));
    return BigInt.asIntN(32, signed) === signed ? int(Number(signed)) : undefined;
  }
  const definition = cx.b.definitionOf(value);
  return definition?.op === 'convert' && definition.args[0]!.type === 'i32' ? definition.args[0] : undefined;
}

/** Ids are `size_t`, but comparing or dividing them needs only 32 bits, which are far cheaper. */
function inThirtyTwoBits(cx: Context, op: OpName, lane: Scalar, x: Value, y: Value): Value | undefined {
  const { b } = cx;
  if (lane.size < 8 || lane.class === 'float') return undefined;
  const [p, q] = [widenedFrom(cx, x), op === 'shr' ? y : widenedFrom(cx, y)];
  if (!p || !q) return undefined;
  const isCount = (value: Value) => (isConstant(value) ? Number(value.value) >= 0 : cx.counts.has(value));
  const areCounts = isCount(p) && isCount(q);
  if (op === 'eq' || op === 'ne' || op === 'lt' || op === 'le') {
    const type = lane.class === 'signed' || areCounts ? 'i32' : 'u32';
    return b.op(op, b.convert(p, type), b.convert(q, type));
  }
  const shrinks =
    op === 'div' || op === 'rem' || op === 'and' || (op === 'shr' && isConstant(q) && Number(q.value) < 32);
  if (!shrinks || !areCounts) return undefined;
  const result = b.op(op, p, q);
  cx.counts.add(result);
  return b.convert(result, lane.register);
}

const apply = (cx: Context, op: OpName, lane: Scalar, x: Value, y: Value): Value =>
  inThirtyTwoBits(cx, op, lane, x, y) ?? cx.b.op(op, x, y);

/** `x + y` or `x - y` with one rounding, where one of them is a product. Like Clang, it prefers the left. */
function fused(cx: Context, op: OpName, [x, y]: readonly Value[], areProducts: readonly (boolean | undefined)[]) {
  const { b } = cx;
  for (const side of [0, 1]) {
    let definition = areProducts[side] ? b.definitionOf(side ? y! : x!) : undefined;
    const isNegated = definition?.op === 'neg';
    if (isNegated) definition = b.definitionOf(definition!.args[0]!);
    if (definition?.op !== 'mul') continue;
    const negate = (value: Value, really: boolean) => (really ? b.op('neg', value) : value);
    const [p, q] = definition.args as [Value, Value];
    const addend = side ? x! : negate(y!, op === 'sub');
    return b.op('fma', negate(p, isNegated !== (side === 1 && op === 'sub')), q, addend);
  }
  return undefined;
}

function shift(cx: Context, op: OpName, left: Operand, right: Operand): Operand | undefined {
  const { b } = cx;
  const [from, by] = [left.type, right.type];
  if (!isNumeric(from) || !isNumeric(by) || laneOf(from).class === 'float' || laneOf(by).class === 'float')
    return undefined;
  if (by.kind === 'vector' && by.lanes !== lanesOf(from)) return undefined;
  const type = from.kind === 'vector' ? withLanes(from.lane, from.lanes) : promoted(from);
  const lane = laneOf(type);
  const parts = valuesOf(convert(cx, left, type)).map((value, i) => {
    const count = convertLane(b, valuesOf(right)[by.kind === 'vector' ? i : 0]!, laneOf(by), UINT);
    return narrow(
      b,
      apply(cx, op, lane, value, lane.size < 4 ? b.op('and', count, uint(lane.size * 8 - 1)) : count),
      lane,
    );
  });
  return { type, parts };
}

/** `pointer + sign * count`, in elements. */
export function movePointer(cx: Context, pointer: Pointer, element: Type, count: Operand, sign = 1): Pointer {
  if (!isIntegral(count.type)) throw cx.refuse(`an index must be an integer, not ${described(count.type)}`);
  if (element.kind !== 'void' && !isComplete(element))
    throw cx.refuse(`the size of ${described(element)} is not known`);
  return advance(cx.b, pointer, scalarAs(cx, count, promoted(count.type)), sign * sizeOf(element), cx.checked);
}

function onPointers(cx: Context, op: string, left: Operand, right: Operand): Operand | undefined {
  const [own, other] = left.type.kind === 'pointer' ? [left, right] : [right, left];
  const { type } = own;
  if (type.kind !== 'pointer') return undefined;
  const pointer = own.parts[0] as Pointer;
  const [comparison, isSwapped] = COMPARISONS[op] ?? [];
  if (comparison) {
    const [p, q] = [left, right].map((operand) => convert(cx, operand, type).parts[0]) as [Pointer, Pointer];
    if ((p === NULL_POINTER || q === NULL_POINTER) && (comparison === 'eq' || comparison === 'ne')) {
      const isNull = cx.space.isNull(p === NULL_POINTER ? q : p);
      return single(TRUTH, comparison === 'eq' ? isNull : cx.b.op('not', isNull));
    }
    return single(TRUTH, comparePointers(cx.b, comparison, isSwapped ? q : p, isSwapped ? p : q));
  }
  if (other.type.kind === 'pointer') {
    if (op !== '-' || sizeOf(type.to) === 0) return undefined;
    return single(LONG, pointerDifference(cx.b, pointer, other.parts[0] as Pointer, sizeOf(type.to)));
  }
  if (op !== '+' && !(op === '-' && own === left)) return undefined;
  return single(type, movePointer(cx, pointer, type.to, other, op === '-' ? -1 : 1));
}

function onNumbers(
  cx: Context,
  symbol: string,
  left: Operand,
  right: Operand,
  mayContract: boolean,
): Operand | undefined {
  const { b } = cx;
  const [comparison, isSwapped] = COMPARISONS[symbol] ?? [];
  const op = comparison ?? ARITHMETIC[symbol] ?? INTEGER_ONLY[symbol];
  if (op === 'shl' || op === 'shr') return shift(cx, op, left, right);
  const type = sharedType(left.type, right.type);
  if (!type || (laneOf(type).class === 'float' && INTEGER_ONLY[symbol])) return undefined;
  const lane = laneOf(type);
  const operands = [convert(cx, left, type), convert(cx, right, type)];
  const pairs = valuesOf(operands[0]!).map((x, i): [Value, Value] => [x, valuesOf(operands[1]!)[i]!]);
  if (!op) {
    const truths = pairs.map((pair) =>
      b.op(symbol === '&&' ? 'and' : 'or', ...pair.map((x) => convertLane(b, x, lane, BOOL))),
    );
    return testResult(cx, type, truths);
  }
  if (comparison)
    return testResult(
      cx,
      type,
      pairs.map(([x, y]) => (isSwapped ? apply(cx, op, lane, y, x) : apply(cx, op, lane, x, y))),
    );

  const mayFuse = mayContract && lane.class === 'float' && (op === 'add' || op === 'sub');
  const areProducts = operands.map(({ isProduct }) => mayFuse && isProduct);
  const parts = pairs.map((pair) => narrow(b, fused(cx, op, pair, areProducts) ?? apply(cx, op, lane, ...pair), lane));
  return { type, parts, isProduct: op === 'mul' };
}

/** `&&` and `||` come here for vectors only, which evaluate both sides. */
export function binary(cx: Context, op: string, left: Operand, right: Operand, mayContract = true): Operand {
  cx.spend(left.parts.length);
  const result = onPointers(cx, op, left, right) ?? onNumbers(cx, op, left, right, mayContract);
  if (!result) throw cx.refuse(`\`${op}\` cannot take ${described(left.type)} and ${described(right.type)}`);
  return result;
}

/** `+`, `-`, `~` and `!`. */
export function unary(cx: Context, op: string, operand: Operand): Operand {
  const { b } = cx;
  const from = operand.type;
  if (op === '!') {
    if (from.kind !== 'vector') return single(TRUTH, b.op('not', truthOf(cx, operand)));
    return testResult(
      cx,
      from,
      valuesOf(operand).map((value) => b.op('eq', value, constant(value.type, 0))),
    );
  }
  if (!isNumeric(from) || (op === '~' && laneOf(from).class === 'float'))
    throw cx.refuse(`\`${op}\` cannot take ${described(from)}`);
  const converted = convert(cx, operand, from.kind === 'scalar' ? promoted(from) : from);
  if (op === '+') return converted;
  const lane = laneOf(converted.type as Numeric);
  return {
    ...converted,
    parts: valuesOf(converted).map((value) => narrow(b, b.op(op === '-' ? 'neg' : 'not', value), lane)),
  };
}
