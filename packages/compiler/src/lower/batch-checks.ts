/**
 * Gathers checks into runs of adjacent statements, each of which becomes one branch. Drivers do not move loads across
 * branches, so a branch per access would leave a thread with one load in flight at a time.
 *
 * In straight-line code, a check moves to the start together with the arithmetic it needs. One that waits for a load
 * moves to the end instead, and meanwhile its access relies on its guard. Checks never change their order.
 */
import type { Body, Check, IrKernel, Statement, Value } from '../ir/types.ts';
import { isAccess, isCollective, mapBodies, operandsOf, resultsOf, visit } from '../ir/walk.ts';
import { Facts } from '../optimize/facts.ts';

/** Every check in a batch keeps its index in a register until the branch. */
const MAX_BATCH = 32;

const isPure = ({ kind }: Statement) => kind === 'op' || kind === 'builtin' || kind === 'argument' || kind === 'get';

/** Whether a check may move across it. */
function isStraight(s: Statement): boolean {
  if (s.kind === 'if') return s.consequent.every(isStraight) && s.alternate.every(isStraight);
  // A failed check ends no thread of a kernel with collectives, and these two touch no memory.
  if (s.kind === 'mma' || s.kind === 'spread') return true;
  return !isCollective(s) && !['check', 'log', 'block', 'loop', 'break', 'return'].includes(s.kind);
}

/** A stretch of straight-line code. */
class Stretch {
  readonly early: Check[] = [];
  readonly late: Check[] = [];
  private readonly statements: Statement[] = [];
  private readonly hoisted = new Set<Statement>();
  /** The registers defined so far: with the defining statement if it could run at the start, else undefined. */
  private readonly definitions = new Map<number, Statement | undefined>();
  private readonly assigned = new Set<number>();

  private canMove(s: Statement): boolean {
    const isReady = (value: Value) =>
      value.kind === 'constant' || !this.definitions.has(value.id) || this.definitions.get(value.id);
    return s.kind === 'get' ? !this.assigned.has(s.variable.id) : operandsOf(s).every(isReady);
  }

  add(s: Statement): void {
    const movable = isPure(s) && this.canMove(s);
    for (const { id } of resultsOf(s)) this.definitions.set(id, movable ? s : undefined);
    visit([s], (inner) => {
      if (inner.kind === 'declare' || inner.kind === 'set') this.assigned.add(inner.variable.id);
    });
    this.statements.push(s);
  }

  /** Moves the check to the start, if it can go there. */
  hoist(check: Check): boolean {
    if (this.late.length > 0 || !this.canMove(check)) return false;
    const needed = [...operandsOf(check)];
    for (const value of needed) {
      const definition = value.kind === 'register' && this.definitions.get(value.id);
      if (!definition || this.hoisted.has(definition)) continue;
      this.hoisted.add(definition);
      needed.push(...operandsOf(definition));
    }
    this.early.push(check);
    return true;
  }

  ordered(): Statement[] {
    const first = this.statements.filter((s) => this.hoisted.has(s));
    return [...first, ...this.early, ...this.statements.filter((s) => !this.hoisted.has(s)), ...this.late];
  }
}

/** The checks that a thread which is still running has passed. */
class Passed {
  private readonly facts: Facts;
  /** By condition: true, or a value that holds if the condition does not. */
  private readonly unless = new Map<number, Value | true | undefined>();

  constructor(kernel: IrKernel) {
    this.facts = new Facts(kernel.groupSize);
    visit(kernel.body, (s) => this.facts.define(s));
  }

  scoped<T>(run: () => T): T {
    const mark = this.facts.scopes.mark();
    const result = run();
    this.facts.scopes.rewind(mark);
    return result;
  }

  add({ condition }: Check): void {
    const record = (value: Value, unless: Value | true) => {
      if (value.kind === 'register' && this.unless.get(value.id) !== true) {
        this.facts.scopes.set(this.unless, value.id, unless);
      }
    };
    record(condition, true);
    const either = this.facts.definitions.match(condition, 'or');
    for (const [i, side] of either?.entries() ?? []) record(side, either![1 - i]!);
  }

  /** What is left to test of a guard. An access under a condition is checked by `!c || ok` and guarded by `c && ok`. */
  remainderOf(guard: Value): Value | undefined {
    const unless = (value: Value) => value.kind === 'register' && this.unless.get(value.id);
    if (unless(guard) === true) return undefined;
    const both = this.facts.definitions.match(guard, 'and');
    const implies = (premise: Value, conclusion: Value) => {
      const excuse = unless(conclusion);
      return excuse === true || (excuse && this.facts.decideGiven(premise, true, excuse) === false);
    };
    return both?.find((side, i) => implies(side, both[1 - i]!)) ?? guard;
  }
}

/** If `failureEndsThread`, or in the loops that a failed thread abandons, guards skip what an earlier batch has tested. */
export function batchChecks(kernel: IrKernel, failureEndsThread: boolean, abandonable: ReadonlySet<number>): IrKernel {
  const passed = new Passed(kernel);

  function batch(body: Body, failureLeaves: boolean): Body {
    const pass = (check: Check) => failureLeaves && passed.add(check);
    const pieces: Body[] = [];
    let stretch = new Stretch();
    const finishStretch = () => {
      pieces.push(stretch.ordered());
      stretch.late.forEach(pass);
      stretch = new Stretch();
    };
    const place = (check: Check) => {
      if (stretch.early.length + stretch.late.length === MAX_BATCH) finishStretch();
      if (stretch.hoist(check)) pass(check);
      else if (check.reason === 'bounds') stretch.late.push(check);
      else {
        // What follows an assertion may rely on it, and has no guard.
        finishStretch();
        place(check);
      }
    };

    for (const original of body) {
      const leaves = failureLeaves || (original.kind === 'loop' && abandonable.has(original.label));
      const s = mapBodies(original, (nested) => passed.scoped(() => batch(nested, leaves)));
      if (s.kind === 'check') place(s);
      else if (isStraight(s)) stretch.add(isAccess(s) && s.guard ? { ...s, guard: passed.remainderOf(s.guard) } : s);
      else {
        finishStretch();
        pieces.push([s]);
      }
    }
    finishStretch();
    return pieces.flat();
  }

  return { ...kernel, body: batch(kernel.body, failureEndsThread) };
}
