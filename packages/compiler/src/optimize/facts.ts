/**
 * What is known about integers and conditions at one point of a forward walk: ranges, alignments, and relations such as
 * `i < length`. Every question looks a bounded way up the definitions, so it takes constant time.
 */
import { isConstant, isInteger } from '../ir/scalars.ts';
import type { Dim3, Op, Register, Statement, Value } from '../ir/types.ts';
import { trailingZeros, zerosIn, zerosOfOp } from './alignment.ts';
import { exactRange, intersection, isWithin, type Range, rangeOfType, shifted, UNBOUNDED, union } from './intervals.ts';
import { Scopes } from './scopes.ts';
import { Definitions, isSame, isWord, keyOf, numberOf } from './values.ts';

/** Some value is at most `value - gap`, as true integers. */
interface Bound {
  readonly value: Value;
  readonly gap: number;
  readonly older?: Bound;
}

const LOOK_BACK = 3;
const CONDITION_DEPTH = 6;
const SEARCH_STEPS = 16;

function pairKey(a: Value, b: Value): string {
  const [first, second] = [`${keyOf(a)}`, `${keyOf(b)}`];
  return first < second ? `${first} ${second}` : `${second} ${first}`;
}

export class Facts {
  readonly scopes = new Scopes();
  readonly definitions = new Definitions();
  private readonly zeros = new Map<number, number>();
  readonly zerosOf = zerosIn(this.zeros);
  private readonly ranges = new Map<number, Range | undefined>();
  private readonly upperBounds = new Map<number, Bound | undefined>();
  private readonly unequal = new Map<string, true | undefined>();
  private readonly guards = new Map<number, Value>();
  private readonly groupSize: Dim3;

  constructor(groupSize: Dim3) {
    this.groupSize = groupSize;
  }

  /** Learns what a statement says about its results. That outlives the block; conditions do not. */
  define(s: Statement): void {
    if (s.kind === 'op') {
      this.definitions.add(s);
      if (isInteger(s.result.type)) this.zeros.set(s.result.id, zerosOfOp(s, this.zerosOf));
      if (isWord(s.result.type)) this.defineRange(s.result, this.rangeOfOp(s, 1));
      if (isWord(s.result.type) && s.op === 'sub') this.defineDifference(s);
    } else if (s.kind === 'builtin') {
      const size = this.groupSize[s.axis];
      this.defineRange(s.result, [0, (s.name === 'localId' ? size : Math.floor(2 ** 31 / size)) - 1]);
    } else if (s.kind === 'argument' && isWord(s.result.type)) {
      this.zeros.set(s.result.id, trailingZeros(s.multipleOf ?? 1));
      if (s.nonNegative) this.defineRange(s.result, [0, rangeOfType(s.result.type)[1]]);
    } else if (s.kind === 'load') {
      for (const result of s.results) {
        this.defineRange(result, rangeOfType(s.type));
        if (s.guard) this.guards.set(result.id, s.guard);
      }
    }
  }

  defineRange(register: Register, range: Range): void {
    if (range !== rangeOfType(register.type)) this.ranges.set(register.id, this.aligned(register, range));
  }

  /** With a `depth`, it also uses what has been learnt about the operands since the value was defined. */
  rangeOf(value: Value, depth = 0): Range {
    if (isConstant(value)) {
      return rangeOfType(value.type) === UNBOUNDED ? UNBOUNDED : [Number(value.value), Number(value.value)];
    }
    const known = this.ranges.get(value.id) ?? rangeOfType(value.type);
    const definition = depth > 0 && isWord(value.type) && this.definitions.get(value);
    return definition ? intersection(known, this.rangeOfOp(definition, depth - 1)) : known;
  }

  /** A condition without which the value, a guarded load's, is zero. */
  guardOf(value: Value): Value | undefined {
    return isConstant(value) ? undefined : this.guards.get(value.id);
  }

  isNonNegative(value: Value): boolean {
    return value.type === 'u64' || this.rangeOf(value, LOOK_BACK)[0] >= 0;
  }

  /** Whether the operation that defines a 32-bit value gives its true result. */
  neverWraps(value: Value): boolean {
    const definition = isWord(value.type) && this.definitions.get(value);
    return !!definition && isWithin(this.exactRangeOf(definition, 1), rangeOfType(value.type));
  }

  /** The largest k for which `a + k <= b` is known, as true integers; both are 32-bit. */
  slack(a: Value, b: Value): number {
    const least = this.rangeOf(b, LOOK_BACK)[0];
    let best = least - this.rangeOf(a, LOOK_BACK)[1];
    if (isConstant(a) || isConstant(b)) return best;
    const targets = this.equivalents(b);
    const queue: Bound[] = [{ value: a, gap: 0 }];
    for (let i = 0; i < queue.length && i < SEARCH_STEPS; i++) {
      const { value, gap } = queue[i]!;
      for (const target of targets) if (isSame(target.value, value)) best = Math.max(best, gap - target.gap);
      for (const next of this.boundsAbove(value)) queue.push({ value: next.value, gap: gap + next.gap });
    }
    return best;
  }

  /** The truth of a condition, if it is known here. */
  decide(condition: Value, depth = LOOK_BACK): boolean | undefined {
    const [min, max] = this.rangeOf(condition);
    if (min === max) return min === 1;
    const definition = depth > 0 && this.definitions.get(condition);
    if (!definition) return undefined;
    const { op, args } = definition;
    if (op !== 'not' && op !== 'and' && op !== 'or') return this.compare(op, args[0]!, args[1]!);
    const first = this.decide(args[0]!, depth - 1);
    if (op === 'not') return first === undefined ? undefined : !first;
    const decisive = op === 'or';
    if (first === decisive) return decisive;
    const second = this.decide(args[1]!, depth - 1);
    return second === decisive || second === first ? second : undefined;
  }

  /** The truth of `condition` wherever `premise` is `truth`. */
  decideGiven(premise: Value, truth: boolean, condition: Value): boolean | undefined {
    const mark = this.scopes.mark();
    this.assume(premise, truth);
    const answer = this.decide(condition);
    this.scopes.rewind(mark);
    return answer;
  }

  /** The result of a comparison of 32-bit integers, if it is known here. */
  compare(op: Op['op'], a: Value, b: Value): boolean | undefined {
    if (!isWord(a.type)) return undefined;
    if (op === 'lt' || op === 'le') {
      const gap = op === 'lt' ? 1 : 0;
      return this.slack(a, b) >= gap ? true : this.slack(b, a) >= 1 - gap ? false : undefined;
    }
    if (op !== 'eq' && op !== 'ne') return undefined;
    const [above, below] = [this.slack(a, b), this.slack(b, a)];
    if (above > 0 || below > 0 || this.unequal.get(pairKey(a, b))) return op === 'ne';
    return above === 0 && below === 0 ? op === 'eq' : undefined;
  }

  /** Takes a condition as settled for the rest of the current scope. */
  assume(condition: Value, truth: boolean, depth = CONDITION_DEPTH): void {
    if (isConstant(condition)) return;
    this.scopes.set(this.ranges, condition.id, truth ? [1, 1] : [0, 0]);
    const definition = depth > 0 && this.definitions.get(condition);
    if (!definition) return;
    const { op } = definition;
    const [a, b] = definition.args as [Value, Value];
    if (op === 'not') this.assume(a, !truth, depth - 1);
    else if (op === (truth ? 'and' : 'or')) {
      this.assume(a, truth, depth - 1);
      this.assume(b, truth, depth - 1);
    } else if (!isWord(a.type)) return;
    else if (op === 'lt' || op === 'le') {
      if (truth) this.assumeBelow(a, b, op === 'lt' ? 1 : 0);
      else this.assumeBelow(b, a, op === 'lt' ? 0 : 1);
    } else if (op === (truth ? 'eq' : 'ne')) {
      this.assumeBelow(a, b, 0);
      this.assumeBelow(b, a, 0);
    } else if (op === 'eq' || op === 'ne') {
      this.scopes.set(this.unequal, pairKey(a, b), true);
      if (this.slack(a, b) === 0) this.assumeBelow(a, b, 1);
      else if (this.slack(b, a) === 0) this.assumeBelow(b, a, 1);
    }
  }

  /** Takes `a + gap <= b` as settled for the rest of the current scope. */
  assumeBelow(a: Value, b: Value, gap: number): void {
    this.narrow(a, [Number.NEGATIVE_INFINITY, this.rangeOf(b, LOOK_BACK)[1] - gap]);
    this.narrow(b, [this.rangeOf(a, LOOK_BACK)[0] + gap, Number.POSITIVE_INFINITY]);
    const base = this.equivalents(a).at(-1)!;
    if (isConstant(base.value) || isConstant(b)) return;
    const older = this.upperBounds.get(base.value.id);
    this.scopes.set(this.upperBounds, base.value.id, { value: b, gap: gap - base.gap, older });
  }

  private aligned(value: Value, range: Range): Range {
    const step = 2 ** this.zerosOf(value);
    return step > 1
      ? intersection(range, [Math.ceil(range[0] / step) * step, Math.floor(range[1] / step) * step])
      : range;
  }

  private narrow(value: Value, bounds: Range, depth = LOOK_BACK): void {
    if (isConstant(value)) return;
    const range = this.aligned(value, intersection(this.rangeOf(value), bounds));
    this.scopes.set(this.ranges, value.id, range);
    // These steps are one to one even when they wrap, so a source range that fits its type is the only one possible.
    const source = depth > 0 && this.offsetSource(value);
    const sourceRange = source && shifted(range, source.gap);
    if (sourceRange && isWithin(sourceRange, rangeOfType(source.value.type))) {
      this.narrow(source.value, sourceRange, depth - 1);
    }
  }

  /** The x and gap for which `value` is `x - gap` modulo 2^32. */
  private offsetSource(value: Value): Bound | undefined {
    const definition = this.definitions.get(value);
    const source = definition?.args[0];
    if (!source || !isWord(source.type)) return undefined;
    if (definition.op === 'convert' || definition.op === 'bitcast') return { value: source, gap: 0 };
    const addend = definition.op === 'add' ? numberOf(definition.args[1]) : undefined;
    return addend === undefined ? undefined : { value: source, gap: -addend };
  }

  /** The value itself, then those it differs from by a known constant: each is exactly `value + gap`. */
  private equivalents(value: Value): Bound[] {
    const chain: Bound[] = [{ value, gap: 0 }];
    while (chain.length <= LOOK_BACK) {
      const last = chain.at(-1)!;
      const source = this.offsetSource(last.value);
      if (!source || !this.neverWraps(last.value)) break;
      chain.push({ value: source.value, gap: last.gap + source.gap });
    }
    return chain;
  }

  private boundsAbove(value: Value): Bound[] {
    const bounds: Bound[] = [];
    if (isConstant(value)) return bounds;
    for (let bound = this.upperBounds.get(value.id); bound && bounds.length < 4; bound = bound.older)
      bounds.push(bound);
    const definition = this.definitions.get(value);
    if (!definition) return bounds;
    const { op } = definition;
    const [a, b] = definition.args as [Value, Value];
    const source = this.offsetSource(value);
    const least = (operand: Value) => this.rangeOf(operand)[0];
    if (source) {
      if (this.neverWraps(value)) bounds.push(source);
    } else if (op === 'sub') {
      if (this.neverWraps(value)) bounds.push({ value: a, gap: least(b) });
    } else if (op === 'min' || op === 'and') {
      for (const operand of [a, b]) if (op === 'min' || least(operand) >= 0) bounds.push({ value: operand, gap: 0 });
    } else if (op === 'rem') {
      if (least(b) >= 0) bounds.push({ value: b, gap: Math.min(least(b), 1) });
    } else if (op === 'shr' || op === 'div') {
      if (least(a) >= 0) bounds.push({ value: a, gap: 0 });
    } else if (op === 'max' && isConstant(b)) {
      bounds.push({ value: a, gap: Math.min(least(a) - least(b), 0) });
    }
    return bounds;
  }

  private exactRangeOf({ op, args }: Op, depth: number): Range {
    const [a, b, c] = args as [Value, Value | undefined, Value];
    if (op === 'select') return union(this.rangeOf(b!, depth), this.rangeOf(c, depth));
    if (op === 'clz' || op === 'ctz' || op === 'popcount') return [0, isWord(a.type) ? 32 : 64];
    if (op === 'toHalf') return rangeOfType('u16');
    return isWord(a.type) ? exactRange(op, this.rangeOf(a, depth), b ? this.rangeOf(b, depth) : UNBOUNDED) : UNBOUNDED;
  }

  private rangeOfOp(op: Op, depth: number): Range {
    const range = this.exactRangeOf(op, depth);
    const whole = rangeOfType(op.result.type);
    return isWithin(range, whole) ? range : whole;
  }

  /** Sharpens the range of a difference with what is known of its operands' order, as in `length - 1 - i`. */
  private defineDifference(op: Op): void {
    const [a, b] = op.args as [Value, Value];
    const [min, max] = this.exactRangeOf(op, 1);
    const range: Range = [Math.max(min, this.slack(b, a)), max];
    if (isWithin(range, rangeOfType(op.result.type))) this.defineRange(op.result, range);
  }
}
