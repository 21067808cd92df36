/** Joins the values of run-time alternatives: the arms of `?:`, the returns of a function, the items of an array. */

import { constant } from '../ir/scalars.ts';
import type { Statement, Value, ValueType } from '../ir/types.ts';
import { frozenAggregate, noteCopy } from './copies.ts';
import {
  floatTypeOf,
  isBig,
  isFractional,
  isUntyped,
  materialize,
  meetIntegers,
  naturalType,
  toNumeric,
  toValue,
  wholeness,
} from './numbers.ts';
import type { Reading } from './reading.ts';
import {
  describe,
  identical,
  isBoolean,
  isData,
  itemsOf,
  type Numeric,
  sameShape,
  scalar,
  type Term,
} from './terms.ts';
import { mayBeUnset, unsetOf } from './unset.ts';
import { makeAggregate } from './variables.ts';

/** How a run-time choice among alternatives is made. */
export interface Choice {
  /** Runs `read` where alternative `i` is at hand. */
  within<T>(i: number, read: () => T): T;
  /** The chosen one of `values`, which were made `within` their alternatives. */
  pick(type: ValueType, values: readonly Value[]): Value;
  /** Objects born before this may have other names. */
  readonly birth: number;
}

function mergeNumbers(cx: Reading, choice: Choice, terms: readonly Term[]): Term {
  const numbers = terms.map((term, i) =>
    term.kind === 'mixed' ? scalar(term.value) : choice.within(i, () => toNumeric(cx, term)),
  );
  const pick = (type: ValueType) =>
    choice.pick(
      type,
      numbers.map((number, i) => choice.within(i, () => toValue(cx, number, type))),
    );
  const inherited = terms.find((term) => term.kind === 'mixed')?.refusal;
  const isFloatAlone = (number: Numeric) =>
    numbers.every(isUntyped) ? naturalType(number) === 'f32' : isFractional(number);
  if (numbers.some(isFloatAlone) && !numbers.some(isBig)) {
    if (inherited) cx.defer(inherited);
    const whole = numbers.reduce((least, number) => Math.min(least, wholeness(number)), Number.POSITIVE_INFINITY);
    const type = floatTypeOf(numbers);
    if (!type) return { kind: 'flexible', f32: pick('f32'), f64: pick('f64'), whole };
    // Minifiers turn two stores into one store of a choice, which must not round what the stores would not.
    const rounds =
      type === 'f32' &&
      numbers.some((number) => number.kind !== 'scalar' || number.value.type !== 'f32' || number.exact);
    return { kind: 'scalar', value: pick(type), whole, exact: rounds ? pick('f64') : undefined };
  }
  const { type, misfit } = meetIntegers(cx, numbers);
  const refusal = inherited ?? misfit;
  if (refusal)
    return {
      kind: 'mixed',
      value: pick(type),
      refusal,
      exact: inherited || numbers.some(isBig) ? undefined : pick('f64'),
    };
  const signed = numbers.some((n) =>
    n.kind === 'known' ? n.value < 0 : n.kind === 'scalar' && n.origin === 'signedConstants',
  );
  const untyped = numbers.every(isUntyped) && (type === 'i32' || type === 'i64');
  return {
    kind: 'scalar',
    value: pick(type),
    origin: untyped ? (signed ? 'signedConstants' : 'constants') : undefined,
  };
}

/** Whether the term holds no run-time value that was made inside an alternative. */
function outlives(choice: Choice, term: Term): boolean {
  if (term.kind === 'aggregate' || term.kind === 'closure') return (term.birth ?? -1) < choice.birth;
  return term.kind === 'known' || !(isData(term) || term.kind === 'text');
}

/** An object that one alternative holds twice comes out of the choice as two copies. */
function noteRepeats(cx: Reading, choice: Choice, term: Term, seen: Set<Term>): void {
  if (term.kind !== 'aggregate' || term.frozen || term.birth < choice.birth) return;
  if (seen.has(term)) noteCopy(cx, term);
  else for (const field of itemsOf(term)) noteRepeats(cx, choice, field, seen.add(term));
}

export function merge(cx: Reading, choice: Choice, terms: readonly Term[]): Term {
  for (const [i, term] of terms.entries()) choice.within(i, () => noteRepeats(cx, choice, term, new Set()));
  return mergeTerms(cx, choice, terms);
}

function mergeTerms(cx: Reading, choice: Choice, terms: readonly Term[]): Term {
  const first = terms[0]!;
  if (outlives(choice, first) && terms.every((term) => identical(term, first))) return first;
  const merged = mergeContents(cx, choice, terms);
  if (merged.kind === 'unusable' || !terms.some(mayBeUnset)) return merged;
  return { ...merged, unset: choice.pick('i32', terms.map(unsetOf)) } as Term;
}

function mergeContents(cx: Reading, choice: Choice, terms: readonly Term[]): Term {
  const first = terms[0]!;
  if (terms.every(isBoolean)) {
    return scalar(
      choice.pick(
        'bool',
        terms.map((term) => materialize(cx, term)),
      ),
    );
  }
  if (terms.every((term) => isData(term) || term.kind === 'quotient')) return mergeNumbers(cx, choice, terms);
  if (first.kind === 'aggregate' && terms.every((term) => sameShape(first, term))) {
    const fresh = terms.every((term) => term.birth >= choice.birth && !term.frozen);
    const entries = [...first.fields.keys()].map((key) => {
      const fields = terms.map((term, i) => choice.within(i, () => term.fields.get(key)!.read()));
      return [key, mergeTerms(cx, choice, fields)] as const;
    });
    if (fresh) return makeAggregate(cx, merge, first.isArray, entries);
    for (const term of terms) noteCopy(cx, term);
    return frozenAggregate(cx, 'copied', first.isArray, entries);
  }
  const unusable = terms.find((term) => term.kind === 'unusable');
  const other = terms.find((term) => describe(term) !== describe(first));
  const choices = other
    ? `${describe(first)} or ${describe(other)}, depending on`
    : `${describe(first)} that depends on`;
  const problem = `is ${choices} a run-time condition`;
  const fix = 'Make every path give a number, or objects of one shape; branch around arrays and functions with `if`.';
  return unusable ?? { kind: 'unusable', refusal: cx.refuse(problem, fix) };
}

export interface Arm {
  /** Statements appended here run when the arm is taken. */
  readonly body: Statement[];
  readonly term: Term;
}

/** Merges the arms of the branching code that starts at `body[start]` of the current block, through variables. */
export function mergeArms(cx: Reading, start: number, birth: number, arms: readonly Arm[]): Term {
  const { builder } = cx;
  const declarations: Statement[] = [];
  const within = <T>(i: number, read: () => T) => builder.within(arms[i]!.body, read);
  const pick = (type: ValueType, values: readonly Value[]) => {
    const variable = builder.within(declarations, () => builder.declare(constant(type, 0)));
    for (const [i, value] of values.entries()) within(i, () => builder.set(variable, value));
    return builder.get(variable);
  };
  const result = merge(
    cx,
    { within, pick, birth },
    arms.map((arm) => arm.term),
  );
  builder.body.splice(start, 0, ...declarations);
  return result;
}

/** `condition ? consequent() : alternate()`, evaluating only the side that is taken. */
export function choose(cx: Reading, condition: Value | boolean, consequent: () => Term, alternate: () => Term): Term {
  if (typeof condition === 'boolean') return condition ? consequent() : alternate();
  const { span, builder } = cx;
  const [start, birth] = [builder.body.length, builder.nextId];
  const [first, second] = [consequent, alternate].map((read) => {
    let term!: Term;
    const body = cx.nested(() => {
      term = read();
    });
    return { body, term };
  });
  cx.moveTo(span);
  cx.emitIf(condition, first!.body, second!.body);
  return mergeArms(cx, start, birth, [first!, second!]);
}
