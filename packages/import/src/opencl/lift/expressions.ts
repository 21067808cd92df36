/** Lifts expressions, finding their types on the way. */
import { constant, isConstant, type Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import type { Pointer } from '../../shared/pointers.ts';
import { callBuiltin } from '../builtins/index.ts';
import { quote } from '../syntax/tokens.ts';
import type { Definition, Expression, Node } from '../syntax/tree.ts';
import {
  CHAR,
  findField,
  INT,
  isIntegral,
  isSameType,
  pointerTo,
  promoted,
  qualify,
  sizeOf,
  type Type,
  type Vector,
} from '../types.ts';
import { conditional, logical } from './choices.ts';
import { type Context, NOTHING, type Operand, type Place, single, valuesOf } from './context.ts';
import { convert, convertLane, described, scalarAs } from './conversions.ts';
import { binary, movePointer, unary } from './operators.ts';
import { inMemory, lanesAt, partAt, pickCell, put, read, requireWritable, temporary } from './places.ts';
import { constantTable, declare, placeOfVariable } from './variables.ts';

function swizzle({ lanes }: Vector, name: string): number[] | undefined {
  const half = Array.from({ length: Math.ceil(lanes / 2) }, (_, i) => i);
  if (name === 'lo' || name === 'hi') return half.map((i) => (name === 'lo' ? i : i + half.length));
  if (name === 'even' || name === 'odd') return half.map((i) => 2 * i + (name === 'odd' ? 1 : 0));
  const letters = ['xyzw', 'rgba'].find((set) => [...name].every((letter) => set.includes(letter)));
  const digits = /^s[\da-f]+$/i.test(name) ? [...name.slice(1)].map((digit) => Number.parseInt(digit, 16)) : [];
  const picked = letters ? [...name].map((letter) => letters.indexOf(letter)) : digits;
  return [1, 2, 3, 4, 8, 16].includes(picked.length) && picked.every((lane) => lane < lanes) ? picked : undefined;
}

function member(cx: Context, base: Place, name: string): Place {
  const { type } = base;
  const field = type.kind === 'struct' && findField(type, name);
  if (field) {
    const isInUnion = type.layout.overlaps && 'cells' in base;
    return partAt(cx, isInUnion ? inMemory(cx, base) : base, field.offset, field.type);
  }
  const lanes = type.kind === 'vector' && swizzle(type, name);
  if (!lanes) throw cx.refuse(`${described(type)} has no member ${quote(name)}`);
  return lanesAt(cx, base, type.lane, lanes);
}

function pointee(cx: Context, { type, parts }: Operand): Place {
  if (type.kind !== 'pointer') throw cx.refuse(`expected a pointer or an array, not ${described(type)}`);
  return { type: type.to, pointer: parts[0] as Pointer };
}

function element(cx: Context, e: Node<'index'>): Place {
  const base = place(cx, e.base);
  const { type } = base;
  if (type.kind !== 'array' && type.kind !== 'vector') {
    const [first, second] = [read(cx, base), cx.value(e.index)];
    const [pointer, index] = second.type.kind === 'pointer' ? [second, first] : [first, second];
    const target = inMemory(cx, pointee(cx, pointer));
    return { ...target, pointer: movePointer(cx, target.pointer, target.type, index) };
  }
  const index = cx.value(e.index);
  const item = qualify(type.kind === 'array' ? type.element : type.lane, type);
  if ('cells' in base && isIntegral(index.type)) {
    const position = scalarAs(cx, index, INT);
    const length = type.kind === 'array' ? type.length! : type.lanes;
    const known = isConstant(position) ? (position.value as number) : undefined;
    if (known !== undefined && known >= 0 && known < length) return partAt(cx, base, known * sizeOf(item), item);
    if (type.kind === 'vector') return { type: item, cells: [pickCell(cx, base.cells, position)] };
  }
  const whole = inMemory(cx, base);
  return { ...whole, type: item, pointer: movePointer(cx, whole.pointer, item, index) };
}

/** Undefined for an expression that names no object. */
function object(cx: Context, e: Expression): Place | undefined {
  switch (e.kind) {
    case 'variable':
      return placeOfVariable(cx, e.variable);
    case 'compound':
      return declare(cx, e.variable);
    case 'member':
      return member(cx, place(cx, e.base), e.name);
    case 'index':
      return element(cx, e);
    case 'string': {
      const type: Type = qualify({ kind: 'array', element: CHAR, length: e.bytes.length }, { space: 'constant' });
      cx.spend(e.bytes.length);
      return { type, pointer: constantTable(cx, 'string', type, e.bytes) };
    }
    default:
      return e.kind === 'unary' && e.op === '*' ? pointee(cx, cx.value(e.operand)) : undefined;
  }
}

export const place = (cx: Context, e: Expression): Place =>
  cx.located(e.at, () => object(cx, e) ?? temporary(computed(cx, e)));

/** The access gets the position of the object, which is what a bounds error should show. */
function update(cx: Context, target: Expression, compute: (old: () => Operand) => Operand): Operand {
  const destination = place(cx, target);
  cx.located(target.at, () => requireWritable(cx, destination));
  const { type, parts } = convert(
    cx,
    compute(() => cx.located(target.at, () => read(cx, destination))),
    destination.type,
  );
  cx.located(target.at, () => put(cx, destination, parts));
  return { type, parts };
}

function vectorLiteral(cx: Context, { type, items, isPadded }: Node<'vector'>): Operand {
  const operands = items.map((item) => cx.value(item));
  if (operands.length === 1 && !isPadded) return convert(cx, operands[0]!, type);
  const parts: Value[] = operands.flatMap((operand) => {
    const from = operand.type;
    if (from.kind !== 'vector') return scalarAs(cx, operand, type.lane);
    return valuesOf(operand).map((value) => convertLane(cx.b, value, from.lane, type.lane));
  });
  while (isPadded && parts.length < type.lanes) parts.push(constant(type.lane.register, 0));
  if (parts.length !== type.lanes)
    throw cx.refuse(`${described(type)} has ${type.lanes} lanes, but is given ${parts.length}`);
  return { type, parts };
}

/** Among `overloadable` functions: the one whose parameters are nearest to the arguments' types. */
function resolve(cx: Context, overloads: readonly Definition[], args: readonly Operand[]): Definition {
  const distance = (to: Type, { type: from }: Operand): number => {
    if (to.kind === 'pointer' && from.kind === 'pointer') {
      return (isSameType(to, from) ? 0 : 4) + ((to.to.space ?? 'private') === (from.to.space ?? 'private') ? 0 : 100);
    }
    if (isSameType(to, from)) return 0;
    return from.kind !== 'scalar' ? 100 : isSameType(to, promoted(from)) ? 1 : to.kind === 'scalar' ? 2 : 4;
  };
  const total = ({ params }: Definition) => params.reduce((sum, { type }, i) => sum + distance(type, args[i]!), 0);
  const [best, second] = overloads
    .filter(({ params }) => params.length === args.length)
    .sort((a, b) => total(a) - total(b));
  const { name, params } = overloads[0]!;
  if (!best) throw cx.refuse(`${quote(name)} takes ${params.length} arguments, not ${args.length}`);
  if (second && total(second) === total(best)) throw cx.refuse(`this call of ${quote(name)} is ambiguous`);
  return best;
}

function call(cx: Context, e: Node<'call'>): Operand {
  if (e.overloads.length === 0) return callBuiltin(cx, e);
  const args = e.args.map((arg) => cx.value(arg));
  return cx.walker.inline(cx, resolve(cx, e.overloads, args), args);
}

function computed(cx: Context, e: Expression): Operand {
  switch (e.kind) {
    case 'literal':
      return single(e.type, e.value);
    case 'unary': {
      if (e.op !== '&') return unary(cx, e.op, cx.value(e.operand));
      const target = place(cx, e.operand);
      if ('cells' in target && cx.groupSize) throw cx.refuse('this has no address');
      return single(pointerTo(target.type), inMemory(cx, target).pointer);
    }
    case 'step': {
      let before!: Operand;
      const after = update(cx, e.operand, (old) => {
        before = old();
        return binary(cx, e.op, before, single(INT, int(1)));
      });
      return e.isPrefix ? after : before;
    }
    case 'assign': {
      const right = cx.value(e.right);
      return update(cx, e.left, (old) => (e.op ? binary(cx, e.op, old(), right, e.mayContract) : right));
    }
    case 'binary': {
      if (e.op === '&&' || e.op === '||') return logical(cx, e);
      const [left, right] = [cx.value(e.left), cx.value(e.right)];
      return e.op === ',' ? right : binary(cx, e.op, left, right, e.mayContract);
    }
    case 'choice':
      return conditional(cx, e);
    case 'cast':
      return convert(cx, cx.value(e.operand), e.type, true);
    case 'vector':
      return vectorLiteral(cx, e);
    case 'call':
      return call(cx, e);
    case 'statements': {
      const last = e.body.at(-1);
      for (const statement of last?.kind === 'expression' ? e.body.slice(0, -1) : e.body) cx.walker.run(cx, statement);
      return last?.kind === 'expression' ? cx.value(last.value) : NOTHING;
    }
    default:
      throw cx.refuse(`${(e as Node<'unsupported'>).construct} is not supported`);
  }
}

export const value = (cx: Context, e: Expression): Operand =>
  cx.located(e.at, () => {
    const found = object(cx, e);
    return found ? read(cx, found) : computed(cx, e);
  });
