/** `?:`, `&&` and `||`, which evaluate only what they need. */
import { constant, type Statement as IrStatement, isConstant, OPS, type Value } from '@lockstep-gpu/compiler';
import { isPointer } from '../../shared/pointers.ts';
import type { Node } from '../syntax/tree.ts';
import { isSameType, laneOf, lanesOf, type Numeric, TRUTH, type Type, VOID, withLanes } from '../types.ts';
import { type Context, type Operand, single, valuesOf } from './context.ts';
import { convert, described, truthOf } from './conversions.ts';
import { binary, sharedType, topBits } from './operators.ts';
import { blankParts, declareCells } from './places.ts';

/** An operand that has been lifted aside. */
interface Arm {
  readonly body: IrStatement[];
  operand: Operand;
}

function aside(cx: Context, lift: () => Operand): Arm {
  const body: IrStatement[] = [];
  return { body, operand: cx.nested(() => cx.b.within(body, lift)) };
}

/** Whether running it always costs less than a branch. */
const isCheap = ({ body }: Arm) =>
  body.length <= 8 &&
  body.every((s) => s.kind === 'get' || (s.kind === 'op' && !OPS[s.op].optional && !/div|rem|sqrt/.test(s.op)));

function choose(cx: Context, condition: Value, yes: Arm, no: Arm, type: Type): Operand {
  const { b } = cx;
  for (const arm of [yes, no]) arm.operand = b.within(arm.body, () => convert(cx, arm.operand, type));
  const inline = ({ body, operand }: Arm) => {
    for (const statement of body) b.emit(statement);
    return operand;
  };
  // What a pointer may name must not depend on the group size, so both of its arms always count.
  if (!yes.operand.parts.some(isPointer)) {
    if (isConstant(condition)) return { type, parts: inline(condition.value ? yes : no).parts };
    if (isCheap(yes) && isCheap(no)) return selectLanes(cx, [condition], inline(yes), inline(no));
  }
  const cells = declareCells(cx, blankParts(type));
  for (const { body, operand } of [yes, no]) {
    b.within(body, () => {
      for (const [i, cell] of cells.entries()) cell.set!(operand.parts[i]!);
    });
  }
  b.emit({ kind: 'if', condition, consequent: yes.body, alternate: no.body });
  return { type, parts: cells.map((cell) => cell.get()) };
}

/** `conditions` has one bool for each lane, or one for all. */
export function selectLanes(cx: Context, conditions: readonly Value[], yes: Operand, no: Operand): Operand {
  const pick = (value: Value, i: number) => {
    const [condition, other] = [conditions[i] ?? conditions[0]!, valuesOf(no)[i]!];
    // The optimiser learns more from a conjunction than from a select.
    if (value.type === 'bool' && isConstant(other) && !other.value) return cx.b.op('and', condition, value);
    if (value.type === 'bool' && isConstant(value) && value.value) return cx.b.op('or', condition, other);
    return cx.b.op('select', condition, value, other);
  };
  return { type: yes.type, parts: valuesOf(yes).map(pick) };
}

function resultType(cx: Context, a: Type, b: Type): Type {
  if (a.kind === 'void' || b.kind === 'void') return VOID;
  if (a.kind === 'pointer' && (b.kind !== 'pointer' || a.to.kind !== 'void')) return a;
  const type = b.kind === 'pointer' ? b : (sharedType(a, b) ?? (isSameType(a, b) ? a : undefined));
  if (!type) throw cx.refuse(`\`?:\` cannot choose between ${described(a)} and ${described(b)}`);
  return type;
}

export function conditional(cx: Context, e: Node<'choice'>): Operand {
  const test = cx.value(e.test);
  if (test.type.kind !== 'vector') {
    const condition = truthOf(cx, test);
    const [yes, no] = [aside(cx, () => cx.value(e.yes)), aside(cx, () => cx.value(e.no))];
    return choose(cx, condition, yes, no, resultType(cx, yes.operand.type, no.operand.type));
  }
  const [yes, no] = [cx.value(e.yes), cx.value(e.no)];
  const shared = sharedType(yes.type, no.type);
  if (!shared) throw cx.refuse(`a vector cannot choose between ${described(yes.type)} and ${described(no.type)}`);
  const type = withLanes(laneOf(shared as Numeric), lanesOf(test.type));
  return selectLanes(cx, topBits(cx, test), convert(cx, yes, type), convert(cx, no, type));
}

export function logical(cx: Context, e: Node<'binary' | 'assign'>): Operand {
  const left = cx.value(e.left);
  const right = aside(cx, () => cx.value(e.right));
  if (left.type.kind === 'vector' || right.operand.type.kind === 'vector') {
    for (const statement of right.body) cx.b.emit(statement);
    return binary(cx, e.op, left, right.operand);
  }
  const condition = truthOf(cx, left);
  const settled = { body: [], operand: single(TRUTH, constant('bool', e.op === '||')) };
  return e.op === '||' ? choose(cx, condition, settled, right, TRUTH) : choose(cx, condition, right, settled, TRUTH);
}
