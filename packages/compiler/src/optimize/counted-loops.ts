/** Recognises loops that step one counter towards a limit. */
import { foldOp, operandType } from '../ir/ops.ts';
import { isConstant } from '../ir/scalars.ts';
import type { Body, IrKernel, Labelled, Literal, Op, Value } from '../ir/types.ts';
import { bodiesOf } from '../ir/walk.ts';
import { Assignments } from './assignments.ts';
import { bodiesIn, type Definitions } from './values.ts';

export interface CountedLoop {
  /** The register that holds the counter at the start of each pass. */
  readonly counter: number;
  readonly first: Value;
  readonly next: Value;
  /** The position in the loop's body of the `if` that leaves it, and that `if`'s condition. */
  readonly exit: number;
  readonly done: Value;
}

/** How many operations may lie between a counter and its next value or the exit's condition. */
const EXPRESSION_DEPTH = 4;

/** By label. */
export function findCountedLoops(kernel: IrKernel, definitions: Definitions): Map<number, CountedLoop> {
  const assignments = new Assignments(kernel);
  const counted = new Map<number, CountedLoop>();
  const latest = new Map<number, { readonly value: Value; readonly body: Body }>();

  const leavesOf = (value: Value, depth: number): number[] => {
    if (isConstant(value)) return [];
    const definition = depth > 0 && definitions.get(value);
    return definition ? definition.args.flatMap((arg) => leavesOf(arg, depth - 1)) : [value.id];
  };

  const recognise = ({ label, body }: Labelled, outer: Body): CountedLoop | undefined => {
    const reads = new Map<number, number>();
    const steps = new Map<number, Value>();
    for (const s of body) {
      if (s.kind === 'get' && !steps.has(s.variable.id)) reads.set(s.result.id, s.variable.id);
      else if (s.kind === 'set' && assignments.countIn(label, s.variable.id) === 1) steps.set(s.variable.id, s.value);
    }
    for (const [exit, s] of body.entries()) {
      if (s.kind !== 'if' || s.alternate.length) continue;
      if (s.consequent[0]?.kind !== 'break' || s.consequent[0].label !== label) continue;
      for (const counter of leavesOf(s.condition, EXPRESSION_DEPTH)) {
        const variable = reads.get(counter) ?? -1;
        const [entry, next] = [latest.get(variable), steps.get(variable)];
        if (next && entry?.body === outer) return { counter, first: entry.value, next, exit, done: s.condition };
      }
    }
    return undefined;
  };

  const walk = (body: Body) => {
    for (const s of body) {
      if (s.kind === 'declare' || s.kind === 'set') latest.set(s.variable.id, { value: s.value, body });
      const loop = s.kind === 'loop' && recognise(s, body);
      if (loop) counted.set(s.label, loop);
      bodiesOf(s).forEach(walk);
    }
  };
  if (assignments.hasLoops) bodiesIn(kernel).forEach(walk);
  return counted;
}

/** How often the loop passes its exit, if that is a constant up to `limit`. */
export function countTrips(loop: CountedLoop, definitions: Definitions, limit: number): number | undefined {
  let counter = isConstant(loop.first) ? loop.first.value : undefined;
  const fold = ({ op, args, result }: Op, depth: number) => {
    const literals = args.map((arg) => evaluate(arg, depth - 1));
    if (!literals.every((literal) => literal !== undefined)) return undefined;
    return foldOp(op, literals, operandType(op, args), result.type);
  };
  const evaluate = (value: Value, depth: number): Literal | undefined => {
    if (isConstant(value)) return value.value;
    if (value.id === loop.counter) return counter;
    const definition = depth > 0 && definitions.get(value);
    return definition ? fold(definition, depth) : undefined;
  };
  for (let trips = 0; trips <= limit; trips++) {
    const done = evaluate(loop.done, EXPRESSION_DEPTH);
    if (done !== false) return done ? trips : undefined;
    counter = evaluate(loop.next, EXPRESSION_DEPTH);
  }
  return undefined;
}
