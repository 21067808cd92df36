/** Ranges of variables, and so of loop counters: guess from the first value, widen where a loop outgrows the guess. */
import { isConstant } from '../ir/scalars.ts';
import type { Body, Declare, IrKernel, SetVariable, Value } from '../ir/types.ts';
import { Facts } from './facts.ts';
import { isWithin, type Range, rangeOfType, union } from './intervals.ts';
import { bodiesIn, endsInJump, isWord } from './values.ts';

export interface VariableFacts {
  /** Holds every value it is given. */
  range: Range;
  /** It never rises above the value it was declared with. */
  descending: boolean;
}

/** After this many walks, nothing is guessed. */
const MOST_GUESSES = 5;

class RangeWalk {
  readonly facts: Facts;
  readonly variables = new Map<number, VariableFacts>();
  /** False once a guess has proved too narrow, which voids everything that this walk found. */
  sound = true;
  /** Undefined to guess nothing. */
  private readonly guesses: Map<number, Range> | undefined;
  private readonly lastRead = new Map<number, Value>();
  private readonly readFrom = new Map<number, number>();
  private loopDepth = 0;

  constructor(kernel: IrKernel, guesses: Map<number, Range> | undefined) {
    this.facts = new Facts(kernel.groupSize);
    this.guesses = guesses;
    for (const body of bodiesIn(kernel)) this.walk(body);
  }

  private walk(body: Body, condition?: Value, truth = true): void {
    const { facts } = this;
    const mark = facts.scopes.mark();
    if (condition) facts.assume(condition, truth);
    for (const s of body) {
      if (s.kind === 'if') {
        this.walk(s.consequent, s.condition, true);
        if (s.alternate.length) this.walk(s.alternate, s.condition, false);
        if (endsInJump(s.consequent)) facts.assume(s.condition, false);
        else if (endsInJump(s.alternate)) facts.assume(s.condition, true);
      } else if (s.kind === 'block') this.walk(s.body);
      else if (s.kind === 'loop') {
        this.loopDepth++;
        this.walk(s.body);
        this.loopDepth--;
      } else if (!('variable' in s)) facts.define(s);
      else if (!isWord(s.variable.type)) continue;
      else if (s.kind !== 'get') this.assign(s);
      else {
        facts.defineRange(s.result, this.guesses?.get(s.variable.id) ?? rangeOfType(s.variable.type));
        this.lastRead.set(s.variable.id, s.result);
        this.readFrom.set(s.result.id, s.variable.id);
      }
    }
    facts.scopes.rewind(mark);
  }

  private assign({ variable: { id, type }, value }: Declare | SetVariable): void {
    const range = this.facts.rangeOf(value, 1);
    const read = this.lastRead.get(id);
    const known = this.variables.get(id);
    if (!known) this.variables.set(id, { range, descending: true });
    else {
      known.range = union(known.range, range);
      known.descending &&= !!read && this.facts.slack(value, read) >= 0;
    }

    if (!this.guesses) return;
    const guess = this.guesses.get(id) ?? range;
    if (!read || !this.loopDepth) {
      this.guesses.set(id, union(guess, range));
      return;
    }
    // A value that is not a step from the variable's own may pass through many others, at one walk for each.
    const isStep = (operand: Value) => !isConstant(operand) && this.readFrom.get(operand.id) === id;
    const whole = rangeOfType(type);
    const definition = this.facts.definitions.get(value);
    const isClamped = (definition?.op === 'min' || definition?.op === 'max') && definition.args.some(isConstant);
    const needed = isConstant(value) || isClamped || definition?.args.some(isStep) ? range : whole;
    if (isWithin(needed, guess)) return;
    this.guesses.set(id, [needed[0] < guess[0] ? whole[0] : guess[0], needed[1] > guess[1] ? whole[1] : guess[1]]);
    this.sound = false;
  }
}

function settle(kernel: IrKernel): RangeWalk {
  const guesses = new Map<number, Range>();
  for (let i = 0; i < MOST_GUESSES; i++) {
    const walk = new RangeWalk(kernel, guesses);
    if (walk.sound) return walk;
  }
  return new RangeWalk(kernel, undefined);
}

export const analyzeVariables = (kernel: IrKernel): ReadonlyMap<number, VariableFacts> => settle(kernel).variables;

/** Bounds on each 32-bit integer that hold wherever it is visible. */
export function analyzeRanges(kernel: IrKernel): (value: Value) => Range {
  const { facts } = settle(kernel);
  return (value) => facts.rangeOf(value);
}
