/** A kernel's 32-bit integers and conditions as expressions of its arguments, ids and loop counters. */
import { OPS, type OpName } from '../../ir/ops.ts';
import type { Axis, ValueType } from '../../ir/types.ts';

/** A comparison of two integers that is known to hold. */
export interface Fact {
  readonly op: 'lt' | 'le' | 'eq' | 'ne';
  readonly left: Term;
  readonly right: Term;
}

/** One of the values that a variable may have where control flow joins, and what holds if it does. */
export interface Arm {
  readonly value: Term;
  readonly facts: readonly Fact[];
}

/** How a loop's counter moves: from `first` where `entry` holds, to `next` where `repeat` holds. */
export interface Induction {
  readonly first: Term;
  readonly entry: readonly Fact[];
  readonly next: Term;
  readonly repeat: readonly Fact[];
  readonly step: Term;
  readonly limit: Term;
  readonly isRising: boolean;
}

type Shape =
  | { readonly kind: 'constant'; readonly value: number }
  | { readonly kind: 'word'; readonly word: number }
  | { readonly kind: 'localId' | 'groupId'; readonly axis: Axis }
  | { readonly kind: 'op'; readonly op: OpName; readonly args: readonly Term[] }
  | { readonly kind: 'choice'; readonly arms: readonly Arm[] }
  /** Anything else. A variable at the start of a loop's pass gains an induction if it turns out to be the counter. */
  | { readonly kind: 'unknown'; induction?: Induction };

export type Term = Shape & {
  readonly id: number;
  readonly type: ValueType;
  readonly depth: number;
  /** The greatest id of an unknown in it, which tells whether a loop can change it. */
  readonly newestUnknown: number;
  /** Whether the launch's words alone decide it. */
  readonly isFixed: boolean;
};

/** Deeper expressions count as unknown, which bounds every recursion over terms. */
const MAX_DEPTH = 64;
const MAX_STEPS = 200_000;
const NEUTRAL: Partial<Record<OpName, number>> = { add: 0, sub: 0, mul: 1, or: 0, shl: 0, shr: 0 };

export class OutOfSteps extends Error {}

const isInteger = (type: ValueType): boolean => type === 'i32' || type === 'u32';
export const isTracked = (type: ValueType): boolean => isInteger(type) || type === 'bool';
const is = (term: Term | undefined, value: number | undefined) => term?.kind === 'constant' && term.value === value;

/** Makes terms, equal expressions being one object, and keeps count of the work that the analysis does. */
export class Terms {
  nextId = 0;
  readonly #known = new Map<string, Term>();
  #steps = 0;

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw new OutOfSteps();
  }

  constant(type: ValueType, value: number): Term {
    return this.#share(`${type} ${value}`, type, { kind: 'constant', value });
  }

  word(type: ValueType, word: number): Term {
    return this.#share(`${type} word ${word}`, type, { kind: 'word', word });
  }

  id(kind: 'localId' | 'groupId', axis: Axis): Term {
    return this.#share(`${kind} ${axis}`, 'i32', { kind, axis });
  }

  unknown(type: ValueType): Term {
    return this.#make(type, { kind: 'unknown' }, []);
  }

  op(op: OpName, type: ValueType, operands: readonly Term[]): Term {
    const { commutative } = OPS[op];
    const args = commutative ? operands.toSorted((a, b) => a.id - b.id) : operands;
    const neutral = NEUTRAL[op];
    if (is(args[1], neutral)) return args[0]!;
    if (commutative && is(args[0], neutral)) return args[1]!;
    return this.#share(`${type} ${op} ${args[0]!.id} ${args[1]?.id}`, type, { kind: 'op', op, args }, args);
  }

  choice(arms: readonly Arm[]): Term {
    const { value } = arms[0]!;
    return arms.every((arm) => arm.value === value) ? value : this.#choice(arms);
  }

  /** What follows from a condition being true, or false. */
  factsOf(condition: Term, truth: boolean): Fact[] {
    this.spend(1);
    if (condition.kind === 'choice') {
      const arms = condition.arms.filter(({ value }) => !is(value, Number(!truth)));
      const ways = arms.map(({ value, facts }) => [...facts, ...this.factsOf(value, truth)]);
      if (ways.length < 2) return ways[0] ?? [];
      // Which way holds is not known, but one must: a choice between ways that are all impossible has no value.
      const value = this.constant('i32', 0);
      return [{ op: 'eq', left: this.#choice(ways.map((facts) => ({ value, facts }))), right: value }];
    }
    if (condition.kind !== 'op') return [];
    const { op, args } = condition;
    const [left, right] = args as [Term, Term];
    if (op === 'not') return this.factsOf(left, !truth);
    if (op === (truth ? 'and' : 'or')) return args.flatMap((arg) => this.factsOf(arg, truth));
    if (!isInteger(left.type) || (op !== 'lt' && op !== 'le' && op !== 'eq' && op !== 'ne')) return [];
    const opposite = ({ lt: 'le', le: 'lt', eq: 'ne', ne: 'eq' } as const)[op];
    return [truth ? { op, left, right } : { op: opposite, left: right, right: left }];
  }

  #choice(arms: readonly Arm[]): Term {
    const parts = arms.flatMap((arm) => [arm.value, ...arm.facts.flatMap(({ left, right }) => [left, right])]);
    this.spend(parts.length);
    return this.#make(arms[0]!.value.type, { kind: 'choice', arms }, parts);
  }

  #share(key: string, type: ValueType, shape: Shape, parts: readonly Term[] = []): Term {
    const term = this.#known.get(key) ?? this.#make(type, shape, parts);
    this.#known.set(key, term);
    return term;
  }

  #make(type: ValueType, shape: Shape, parts: readonly Term[]): Term {
    const id = this.nextId++;
    let depth = 0;
    let newestUnknown = shape.kind === 'unknown' ? id : -1;
    let isFixed = shape.kind !== 'unknown' && !('axis' in shape);
    for (const part of parts) {
      depth = Math.max(depth, part.depth + 1);
      newestUnknown = Math.max(newestUnknown, part.newestUnknown);
      isFixed &&= part.isFixed;
    }
    return depth > MAX_DEPTH ? this.unknown(type) : Object.assign(shape, { id, type, depth, newestUnknown, isFixed });
  }
}
