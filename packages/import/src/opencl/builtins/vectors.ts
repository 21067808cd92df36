/** The built-ins that work across lanes. */
import type { Value } from '@lockstep-gpu/compiler';
import { constant } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { selectLanes } from '../lift/choices.ts';
import { type Context, type Operand, single, valuesOf } from '../lift/context.ts';
import { convert, convertLane, narrow, truthOf } from '../lift/conversions.ts';
import { binary, topBits } from '../lift/operators.ts';
import { pickCell } from '../lift/places.ts';
import { INT, isNumeric, isSameType, laneOf, lanesOf, type Numeric, TRUTH, withLanes } from '../types.ts';
import { type Builtin, builtin, family } from './builtin.ts';
import { genericType } from './library.ts';

const lanesIn = (operand: Operand) => operand.parts.map((part) => single(laneOf(operand.type as Numeric), part));

const geometric = (arity: number, compute: (cx: Context, p: Operand, q: Operand) => Operand | undefined): Builtin =>
  builtin(arity, (cx, args) => {
    const type = genericType(args);
    if (!type || laneOf(type).class !== 'float' || lanesOf(type) > 4) return undefined;
    const [p, q] = args.map(({ type: from, parts }) => convert(cx, { type: from, parts }, type));
    return compute(cx, p!, q!);
  });

function dot(cx: Context, p: Operand, q: Operand): Operand {
  const products = lanesIn(p).map((lane, i) => binary(cx, '*', lane, lanesIn(q)[i]!));
  return { ...products.reduce((sum, product) => binary(cx, '+', sum, product)), isProduct: false };
}

function length(cx: Context, p: Operand): Operand {
  const lane = laneOf(p.type as Numeric);
  if (p.parts.length === 1) return single(lane, cx.b.op('abs', valuesOf(p)[0]!));
  return single(lane, narrow(cx.b, cx.b.op('sqrt', valuesOf(dot(cx, p, p))[0]!), lane));
}

function normalize(cx: Context, p: Operand): Operand {
  const norm = length(cx, p);
  return selectLanes(cx, [truthOf(cx, norm)], binary(cx, '/', p, norm), p);
}

function cross(cx: Context, p: Operand, q: Operand): Operand | undefined {
  const [a, b] = [lanesIn(p), lanesIn(q)];
  if (a.length < 3) return undefined;
  const minor = (i: number, j: number) =>
    binary(cx, '-', binary(cx, '*', a[i]!, b[j]!), binary(cx, '*', a[j]!, b[i]!)).parts[0]!;
  const zero = constant(laneOf(p.type as Numeric).register, 0);
  return { type: p.type, parts: [minor(1, 2), minor(2, 0), minor(0, 1), zero].slice(0, a.length) };
}

const GEOMETRY = {
  length: geometric(1, length),
  distance: geometric(2, (cx, p, q) => length(cx, binary(cx, '-', p, q))),
  normalize: geometric(1, normalize),
};

const reduction = (op: 'and' | 'or') =>
  builtin(1, (cx, [x]) =>
    single(
      TRUTH,
      topBits(cx, x!).reduce((all, bit) => cx.b.op(op, all, bit)),
    ),
  );

function shuffle(cx: Context, args: readonly Operand[]): Operand | undefined {
  const [sources, mask] = [args.slice(0, -1), args.at(-1)!];
  const [from, by] = [sources[0]!.type, mask.type];
  if (from.kind !== 'vector' || by.kind !== 'vector' || by.lane.class === 'float' || from.lanes === 3) return undefined;
  if (!sources.every(({ type }) => isSameType(type, from))) return undefined;
  const cells = sources.flatMap(({ parts }) => parts.map((part) => ({ get: () => part })));
  cx.spend(cells.length * by.lanes);
  const pick = (index: Value) =>
    pickCell(cx, cells, cx.b.op('and', convertLane(cx.b, index, by.lane, INT), int(cells.length - 1))).get();
  return { type: withLanes(from.lane, by.lanes), parts: valuesOf(mask).map(pick) };
}

export const VECTORS = family({
  ...GEOMETRY,
  ...Object.fromEntries(Object.entries(GEOMETRY).map(([name, each]) => [`fast_${name}`, each])),
  dot: geometric(2, dot),
  cross: geometric(2, cross),
  any: reduction('or'),
  all: reduction('and'),
  shuffle: builtin(2, shuffle),
  shuffle2: builtin(3, shuffle),
  select: builtin(3, (cx, [no, yes, test]) => {
    const generic = genericType([no!, yes!]);
    if (!generic || !isNumeric(test!.type) || (generic.kind === 'vector' && generic.lanes !== lanesOf(test!.type)))
      return undefined;
    const type = withLanes(laneOf(generic), lanesOf(test!.type));
    const conditions = type.kind === 'vector' ? topBits(cx, test!) : [truthOf(cx, test!)];
    return selectLanes(cx, conditions, convert(cx, yes!, type), convert(cx, no!, type));
  }),
});
