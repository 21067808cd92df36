/**
 * A thread that runs out of fuel in a loop leaves its segment, and later finds its way back by the loop's number. The
 * code stays structured: while `resume` is set, whatever comes before that loop is skipped. A generator would do the same
 * for less effort, but V8 boxes the floats that a generator's loops carry.
 */
import {
  type Body,
  bodiesOf,
  operandsOf,
  type Register,
  resultsOf,
  type Statement,
  visit,
} from '@lockstep-gpu/compiler';

/** Loops are numbered from 1, each before those in it. */
interface Loops {
  readonly first: number;
  readonly last: number;
}

export class Resumption {
  /** Registers that skipped code defines and other code reads, so that they must be saved. */
  readonly carried = new Map<number, Register>();
  readonly #loops = new Map<Statement, Loops>();
  #count = 0;

  constructor(body: Body) {
    const reads = new Map<number, number>();
    countReads(body, reads, 1);
    this.#search(body, reads);
  }

  get hasLoops(): boolean {
    return this.#count > 0;
  }

  loopsIn(statement: Statement): Loops | undefined {
    return this.#loops.get(statement);
  }

  #search(body: Body, reads: Map<number, number>): void {
    let start = 0;
    for (const [i, statement] of body.entries()) {
      const first = this.#count + 1;
      if (statement.kind === 'loop') this.#count++;
      for (const nested of bodiesOf(statement)) this.#search(nested, reads);
      if (this.#count < first) continue;
      this.#loops.set(statement, { first, last: this.#count });
      const skipped = body.slice(start, i);
      countReads(skipped, reads, -1);
      for (const result of skipped.flatMap(resultsOf)) if (reads.get(result.id)) this.carried.set(result.id, result);
      countReads(skipped, reads, 1);
      start = i + 1;
    }
  }
}

function countReads(body: Body, reads: Map<number, number>, step: number): void {
  visit(body, (statement) => {
    for (const value of operandsOf(statement)) {
      if (value.kind === 'register') reads.set(value.id, (reads.get(value.id) ?? 0) + step);
    }
  });
}
