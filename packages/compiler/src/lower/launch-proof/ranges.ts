/** Turns terms into the instructions that bound them, given what is known where they are used. */
import { LaunchHeader } from '../../ir/arguments.ts';
import type { OpName } from '../../ir/ops.ts';
import type { Dim3 } from '../../ir/types.ts';
import { rangeOfType } from '../../optimize/intervals.ts';
import type { IntervalOp, IntervalProgram, Slot } from './interval-program.ts';
import type { Fact, Induction, Term, Terms } from './terms.ts';

/** A place in the kernel, as the facts that hold there. */
export interface Place {
  /** Empty if the facts contradict each other. */
  readonly reached: Slot;
  /** For each term that a fact is about: its range before the fact, and after. */
  readonly narrowed: ReadonlyMap<Term, readonly [before: Slot, after: Slot]>;
  readonly ranges: Map<Term, Slot>;
  readonly further: Map<Fact, Place>;
}

const BOUNDED_OPS: ReadonlySet<OpName> = new Set([
  ...(['add', 'sub', 'mul', 'div', 'rem', 'neg', 'abs', 'min', 'max'] as const),
  ...(['and', 'or', 'xor', 'shl', 'shr', 'convert', 'bitcast'] as const),
]);
const MIRRORED = { lt: 'gt', le: 'ge', eq: 'eq', ne: 'ne' } as const;
/** A counter is taken to stop this far short of wrapping, so that a test such as `i + 3 < n` can bound it. */
const HEADROOM = 2 ** 16;

const placeOf = (reached: Slot, narrowed: Place['narrowed']): Place => ({
  reached,
  narrowed,
  ranges: new Map(),
  further: new Map(),
});

export class Ranges {
  readonly #program: IntervalProgram;
  readonly #terms: Terms;
  readonly #groupSize: Dim3;
  readonly #start: Place;
  readonly #isBounded = new Map<Term, boolean>();
  readonly #counters = new Map<Term, Slot>();
  /** The counters whose ranges are in use and have yet to be justified. */
  readonly #guesses: [range: Slot, induction: Induction][] = [];

  constructor(program: IntervalProgram, terms: Terms, groupSize: Dim3) {
    this.#program = program;
    this.#terms = terms;
    this.#groupSize = groupSize;
    this.#start = placeOf(program.constant(0), new Map());
  }

  /** Whether the term is free of data, so that `rangeOf` may be asked about it. */
  isBounded(term: Term): boolean {
    let isBounded = this.#isBounded.get(term);
    if (isBounded === undefined) {
      const all = (parts: readonly Term[]) => parts.every((part) => this.isBounded(part));
      if (term.kind === 'op') isBounded = BOUNDED_OPS.has(term.op) && all(term.args);
      else if (term.kind === 'choice') isBounded = all(term.arms.map(({ value }) => value));
      else if (term.kind !== 'unknown') isBounded = true;
      else isBounded = !!term.induction && all([term.induction.first, term.induction.step, term.induction.limit]);
      this.#isBounded.set(term, isBounded);
    }
    return isBounded;
  }

  placeWhere(facts: readonly Fact[], from = this.#start): Place {
    this.#terms.spend(facts.length >> 2);
    let place = from;
    for (const fact of facts) {
      const next = place.further.get(fact) ?? this.#assume(fact, place);
      place.further.set(fact, next);
      place = next;
    }
    return place;
  }

  rangeOf(term: Term, where: Place): Slot {
    const place = term.isFixed ? this.#start : where;
    let range = place.ranges.get(term);
    if (range === undefined) {
      this.#terms.spend(1);
      range = this.#compute(term, place);
      const [before, after] = place.narrowed.get(term) ?? [];
      if (after !== undefined) range = range === before ? after : this.#program.op('eq', range, after);
      place.ranges.set(term, range);
    }
    return range;
  }

  /** Completes the induction for each counter: it starts in its range, and a step from there must stay in it. */
  justifyCounters(): void {
    for (const [range, { next, repeat }] of this.#guesses) {
      const place = this.placeWhere(repeat);
      this.#program.require({ reached: place.reached, value: this.rangeOf(next, place), least: range, most: range });
    }
  }

  #compute(term: Term, place: Place): Slot {
    const program = this.#program;
    switch (term.kind) {
      case 'constant':
        return program.constant(term.value);
      case 'word':
        return program.word(term.word, term.type);
      case 'localId':
        return program.constant(0, this.#groupSize[term.axis] - 1);
      case 'groupId': {
        const count = program.word(LaunchHeader.groupCount + term.axis, 'i32');
        return program.op('lt', program.constant(0, 2 ** 31 - 1), count);
      }
      case 'op': {
        const [a, b = a] = term.args.map((arg) => this.rangeOf(arg, place));
        return program.op(term.op, a!, b!, term.type);
      }
      case 'choice': {
        const arms = term.arms.map(({ value, facts }) => {
          const taken = this.placeWhere(facts, place);
          return program.op('when', this.rangeOf(value, taken), taken.reached);
        });
        return arms.reduce((either, next) => program.op('hull', either, next));
      }
      case 'unknown':
        return this.#counters.get(term) ?? this.#guess(term, term.induction!);
    }
  }

  /** From the counter's first value nearly to the end of its type. The loop's own test then narrows it. */
  #guess(counter: Term, induction: Induction): Slot {
    const [least, most] = rangeOfType(counter.type);
    const far = this.#program.constant(induction.isRising ? most - HEADROOM : least && least + HEADROOM);
    const range = this.#program.op('hull', this.rangeOf(induction.first, this.placeWhere(induction.entry)), far);
    this.#counters.set(counter, range);
    this.#guesses.push([range, induction]);
    return range;
  }

  /** A counter that rises from 0 in constant steps, too small to wrap it, takes only their multiples. */
  #onSteps(term: Term, range: Slot): Slot {
    if (term.kind !== 'unknown') return range;
    const { first, next, step, isRising } = term.induction!;
    const isFromZero = isRising && first.kind === 'constant' && first.value === 0;
    const isSmall = step.kind === 'constant' && step.value > 1 && step.value <= HEADROOM;
    if (!isFromZero || !isSmall || next.kind !== 'op' || next.op !== 'add') return range;
    const program = this.#program;
    const size = program.constant(step.value);
    return program.op('eq', range, program.op('mul', program.op('floorDiv', range, size), size));
  }

  #assume({ op, left, right }: Fact, place: Place): Place {
    if (!this.isBounded(left) || !this.isBounded(right)) return place;
    const program = this.#program;
    this.#terms.spend(place.narrowed.size >> 2);
    const narrowed = new Map(place.narrowed);
    const narrow = (term: Term, relation: IntervalOp, other: Slot): Slot => {
      const before = this.rangeOf(term, place);
      const after = this.#onSteps(term, program.op(relation, before, other));
      if (term.isFixed) return after;
      const isRecomputed = term.kind === 'op' || term.kind === 'choice';
      narrowed.set(term, [isRecomputed ? before : this.#compute(term, place), after]);
      if (term.kind !== 'op') return after;

      // These can be undone exactly, wrapping included, so what is learnt of the result also bounds the operand.
      const [a, b] = term.args as [Term, Term];
      const undo = (operand: Term, inverse: OpName, by: Slot) =>
        narrow(operand, 'eq', program.op(inverse, after, by, operand.type));
      if (term.op === 'convert' || term.op === 'bitcast') undo(a, 'convert', after);
      else if (term.op === 'add' && a.isFixed) undo(b, 'sub', this.rangeOf(a, place));
      else if (term.op === 'add' && b.isFixed) undo(a, 'sub', this.rangeOf(b, place));
      else if (term.op === 'sub' && b.isFixed) undo(a, 'add', this.rangeOf(b, place));
      return after;
    };
    const ofLeft = narrow(left, op, this.rangeOf(right, place));
    const ofRight = narrow(right, MIRRORED[op], this.rangeOf(left, place));
    return placeOf(program.op('when', left.isFixed ? ofRight : ofLeft, place.reached), narrowed);
  }
}
