import { constant, type Value, type Variable } from '@lockstep-gpu/compiler';
import { broadcast, int } from '@lockstep-gpu/compiler/passes';
import type { JobBuilder } from './context.ts';

/** Counts work against the budget, and decides when to stop: for each thread alone, or for the group as one. */
export class Meter {
  readonly #b: JobBuilder;
  readonly #isForGroup: boolean;
  readonly #fuel: Variable;
  /** The fuel at which to look next. */
  readonly #due: Variable;

  /** Emits its declarations. */
  constructor(b: JobBuilder, owner: 'thread' | 'group') {
    this.#b = b;
    this.#isForGroup = owner === 'group';
    this.#fuel = b.declare(b.job('budget'));
    this.#due = b.declare(this.#nextDue());
  }

  get variables(): Variable[] {
    return [this.#fuel, this.#due];
  }

  charge(work: Value): void {
    const b = this.#b;
    b.set(this.#fuel, b.op('sub', b.get(this.#fuel), work));
  }

  /** Passes until the next look. It ignores `due`, so that the threads of a subgroup end their strips together. */
  passesInStrip(cost: number): Value {
    const b = this.#b;
    const work = b.op('max', b.op('min', b.get(this.#fuel), b.job('period')), int(cost));
    return b.op('div', b.bitcast(work, 'u32'), constant('u32', cost));
  }

  isDue(): Value {
    const b = this.#b;
    return b.op('le', b.get(this.#fuel), b.get(this.#due));
  }

  /** Whether to stop. */
  look(): Value {
    const b = this.#b;
    const isSpent = b.op('le', b.get(this.#fuel), int(0));
    const looker = this.#isForGroup ? b.isFirstThread() : undefined;
    const isAsked = b.isAskedToStop(looker);
    const isNews = b.op('and', isSpent, b.op('not', isAsked));
    b.askOthersToStop(looker ? b.op('and', looker, isNews) : isNews);
    b.set(this.#due, this.#nextDue());
    return b.op('or', isSpent, looker ? broadcast(b, isAsked) : isAsked);
  }

  #nextDue(): Value {
    const b = this.#b;
    return b.op('max', b.op('sub', b.get(this.#fuel), b.job('period')), int(0));
  }
}
