import type { Body, IrKernel } from '../ir/types.ts';
import { bodiesOf } from '../ir/walk.ts';
import { bodiesIn } from './values.ts';

/** Which loops assign which variables, in space that does not grow with their nesting. */
export class Assignments {
  /** Assignments are numbered in order, so those in one loop form an interval. */
  private readonly byVariable = new Map<number, number[]>();
  private readonly byLoop = new Map<number, readonly [start: number, end: number]>();

  constructor(kernel: IrKernel) {
    let count = 0;
    const walk = (body: Body) => {
      for (const s of body) {
        const start = count;
        if (s.kind === 'declare') this.byVariable.set(s.variable.id, [count++]);
        else if (s.kind === 'set') this.byVariable.get(s.variable.id)!.push(count++);
        else if (s.kind !== 'op') bodiesOf(s).forEach(walk);
        if (s.kind === 'loop') this.byLoop.set(s.label, [start, count]);
      }
    };
    bodiesIn(kernel).forEach(walk);
  }

  get hasLoops(): boolean {
    return this.byLoop.size > 0;
  }

  /** The number of statements in the loop that declare or set the variable. */
  countIn(loop: number, variable: number): number {
    const numbers = this.byVariable.get(variable)!;
    const [start, end] = this.byLoop.get(loop)!;
    return countBelow(numbers, end) - countBelow(numbers, start);
  }
}

function countBelow(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
