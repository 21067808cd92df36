/** Straight-line programs on intervals, which a launch runs on its argument words. */
import type { OpName } from '../../ir/ops.ts';
import type { ValueType } from '../../ir/types.ts';
import { exactRange, type Range, rangeOfType, UNBOUNDED } from '../../optimize/intervals.ts';

/** The number of an interval. An empty one, [∞, -∞], belongs to code that no thread reaches. */
export type Slot = number;

export type IntervalOp = OpName | 'gt' | 'ge' | 'hull' | 'when' | 'floorDiv';

interface Instruction {
  readonly op: IntervalOp;
  readonly into: Slot;
  readonly a: Slot;
  readonly b: Slot;
  /** The range of the result's type. A result that leaves it has wrapped, and may be anything in it. */
  readonly least: number;
  readonly most: number;
}

/** Unless `reached` is empty, `value` must lie between the start of `least` and the end of `most`. */
export interface Obligation {
  readonly reached: Slot;
  readonly value: Slot;
  readonly least: Slot;
  readonly most: Slot;
}

interface Input {
  readonly word: number;
  readonly isSigned: boolean;
  readonly into: Slot;
}

type Bounds = { [slot: number]: number };

/**
 * A comparison gives the part of `a` that can stand in that relation to some of `b`. `when` gives `a` unless `b` is
 * empty. `floorDiv` takes a positive constant. The commonest arithmetic is written out, as `exactRange` allocates.
 */
function execute({ op, into, a, b, least, most }: Instruction, lows: Bounds, highs: Bounds): void {
  let low = lows[a]!;
  let high = highs[a]!;
  const bLow = lows[b]!;
  const bHigh = highs[b]!;
  if (op === 'hull') {
    low = Math.min(low, bLow);
    high = Math.max(high, bHigh);
  } else if (low > high || bLow > bHigh) {
    low = 1;
    high = 0;
  } else if (op === 'add') {
    low += bLow;
    high += bHigh;
  } else if (op === 'sub') {
    low -= bHigh;
    high -= bLow;
  } else if (op === 'mul' && low >= 0 && bLow >= 0) {
    low *= bLow;
    high *= bHigh;
  } else if (op === 'lt') high = Math.min(high, bHigh - 1);
  else if (op === 'le') high = Math.min(high, bHigh);
  else if (op === 'gt') low = Math.max(low, bLow + 1);
  else if (op === 'ge') low = Math.max(low, bLow);
  else if (op === 'eq') {
    low = Math.max(low, bLow);
    high = Math.min(high, bHigh);
  } else if (op === 'ne') {
    if (bLow === bHigh && low === bLow) low++;
    if (bLow === bHigh && high === bLow) high--;
  } else if (op === 'floorDiv') {
    low = Math.floor(low / bLow);
    high = Math.floor(high / bLow);
  } else if (op !== 'when') {
    const range = exactRange(op as OpName, [low, high], [bLow, bHigh]);
    low = range[0];
    high = range[1];
  }
  const isEmpty = low > high;
  const wraps = !(low >= least && high <= most);
  lows[into] = isEmpty ? Number.POSITIVE_INFINITY : wraps ? least : low;
  highs[into] = isEmpty ? Number.NEGATIVE_INFINITY : wraps ? most : high;
}

const isMet = ({ reached, value, least, most }: Obligation, lows: Bounds, highs: Bounds): boolean =>
  (lows[value]! >= lows[least]! && highs[value]! <= highs[most]!) || lows[reached]! > highs[reached]!;

/** Builds a program. It shares equal instructions, and runs at once those that need no argument. */
export class IntervalProgram {
  readonly #lows: number[] = [];
  readonly #highs: number[] = [];
  readonly #isConstant: boolean[] = [];
  readonly #known = new Map<string, Slot>();
  readonly #inputs: Input[] = [];
  readonly #instructions: Instruction[] = [];
  readonly #obligations = new Map<string, Obligation>();

  constant(low: number, high = low): Slot {
    return this.#slot(`${low} ${high}`, true, (into) => {
      this.#lows[into] = low;
      this.#highs[into] = high;
    });
  }

  word(word: number, type: ValueType): Slot {
    return this.#slot(`${type} ${word}`, false, (into) => this.#inputs.push({ word, isSigned: type === 'i32', into }));
  }

  /** Without a type, the result is exact. */
  op(op: IntervalOp, a: Slot, b: Slot, type?: ValueType): Slot {
    const isConstant = this.#isConstant[a]! && this.#isConstant[b]!;
    const isAlways = this.#isConstant[b] && this.#lows[b]! <= this.#highs[b]!;
    if (a === b ? op === 'eq' || op === 'when' || op === 'hull' : op === 'when' && isAlways) return a;
    return this.#slot(`${op} ${a} ${b} ${type}`, isConstant, (into) => {
      const [least, most]: Range = type ? rangeOfType(type) : UNBOUNDED;
      const instruction = { op, into, a, b, least, most };
      if (isConstant) execute(instruction, this.#lows, this.#highs);
      else this.#instructions.push(instruction);
    });
  }

  /** Whether the obligation is met by every launch or, if reached, by none; undefined if that depends on the launch. */
  verdict(obligation: Obligation): boolean | undefined {
    const { value, least, most } = obligation;
    if (![value, least, most].every((slot) => this.#isConstant[slot])) return undefined;
    return isMet({ ...obligation, reached: value }, this.#lows, this.#highs);
  }

  require(obligation: Obligation): void {
    const { reached, value, least, most } = obligation;
    if (!this.verdict(obligation)) this.#obligations.set(`${reached} ${value} ${least} ${most}`, obligation);
  }

  /** A test of all the obligations, or undefined if it would take more than `maxSteps`. It remembers its last answer. */
  finish(maxSteps: number): ((words: Uint32Array) => boolean) | undefined {
    const obligations = [...this.#obligations.values()];
    const live = new Set(obligations.flatMap((obligation) => Object.values(obligation)));
    for (const { into, a, b } of this.#instructions.toReversed()) if (live.has(into)) live.add(a).add(b);
    const instructions = this.#instructions.filter(({ into }) => live.has(into));
    if (instructions.length + obligations.length > maxSteps) return undefined;
    const inputs = this.#inputs.filter(({ into }) => live.has(into));
    return evaluator(inputs, instructions, obligations, Float64Array.from(this.#lows), Float64Array.from(this.#highs));
  }

  #slot(key: string, isConstant: boolean, define: (into: Slot) => unknown): Slot {
    let slot = this.#known.get(key);
    if (slot === undefined) {
      slot = this.#isConstant.push(isConstant) - 1;
      this.#lows[slot] = this.#highs[slot] = Number.NaN;
      this.#known.set(key, slot);
      define(slot);
    }
    return slot;
  }
}

function evaluator(
  inputs: readonly Input[],
  instructions: readonly Instruction[],
  obligations: readonly Obligation[],
  lows: Float64Array,
  highs: Float64Array,
): (words: Uint32Array) => boolean {
  let holds: boolean | undefined;
  return (words) => {
    for (const { word, isSigned, into } of inputs) {
      const value = isSigned ? words[word]! | 0 : words[word]!;
      if (lows[into] === value) continue;
      lows[into] = highs[into] = value;
      holds = undefined;
    }
    if (holds !== undefined) return holds;
    for (const instruction of instructions) execute(instruction, lows, highs);
    holds = true;
    for (const obligation of obligations) holds &&= isMet(obligation, lows, highs);
    return holds;
  };
}
