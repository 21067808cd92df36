/**
 * Gathers checks into runs of adjacent statements, each of which becomes one branch. Drivers do not move loads across
 * branches, so a branch per access would leave a thread with one load in flight at a time.
 *
 * In straight-line code, a check moves to the start together with the arithmetic it needs. One that waits for a load
 * moves to the end instead, and meanwhile its access relies on its guard. Checks never change their order.
 */
import { Builder } from '../ir/builder.ts';
import { OPS } from '../ir/ops.ts';
import { isFloat } from '../ir/scalars.ts';
import type { Body, Check, If, IrKernel, Statement, Value } from '../ir/types.ts';
import { isAccess, isCollective, mapBodies, operandsOf, resultsOf, visit } from '../ir/walk.ts';

/** Every check in a batch keeps its index in a register until the branch. */
const MAX_BATCH = 32;
/** What is lifted out of an `if` also runs in the threads that skip it. */
const MAX_LIFTED_CHECKS = 2;
const MAX_LIFTED_STATEMENTS = 24;

const isPure = ({ kind }: Statement) => kind === 'op' || kind === 'builtin' || kind === 'argument' || kind === 'get';

/** Whether it is cheap, and defined for any operands. */
const canSpeculate = (s: Statement) =>
  s.kind === 'op' ? !OPS[s.op].optional && !(s.op === 'convert' && isFloat(s.args[0]!.type)) : isPure(s);

/** Whether a check may move across it. */
function isStraight(s: Statement): boolean {
  if (s.kind === 'if') return s.consequent.every(isStraight) && s.alternate.every(isStraight);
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

/**
 * Takes the leading checks out of short branches such as `x > 0 ? a[i - 1] : 0`, so that they join the checks around
 * them and the branch can become a predicated load. Returns the statements that replace the `if`.
 */
function liftChecks(b: Builder, s: If): Body {
  return b.collect(() => {
    const lift = (branch: Body, isTakenIf: boolean): Body => {
      const end = branch.findLastIndex(({ kind }) => kind === 'check') + 1;
      if (end === 0 || end > MAX_LIFTED_STATEMENTS) return branch;
      const [head, rest] = [branch.slice(0, end), branch.slice(end)];
      const others = head.filter(({ kind }) => kind !== 'check');
      if (end - others.length > MAX_LIFTED_CHECKS || !others.every(canSpeculate) || !rest.every(isStraight))
        return branch;
      const skipped = isTakenIf ? b.op('not', s.condition) : s.condition;
      for (const lifted of head) {
        b.emit(lifted.kind === 'check' ? { ...lifted, condition: b.op('or', skipped, lifted.condition) } : lifted);
      }
      return rest;
    };
    b.emit({ ...s, consequent: lift(s.consequent, true), alternate: lift(s.alternate, false) });
  });
}

/** If `failureEndsThread`, the guards that an earlier batch has tested are dropped. */
export function batchChecks(kernel: IrKernel, failureEndsThread: boolean): IrKernel {
  const b = new Builder(kernel.nextId);
  const passed = new Set<number>();

  function batch(body: Body): Body {
    const pieces: Body[] = [];
    const passedHere: number[] = [];
    let stretch = new Stretch();

    const pass = ({ condition }: Check) => {
      if (!failureEndsThread || condition.kind !== 'register' || passed.has(condition.id)) return;
      passed.add(condition.id);
      passedHere.push(condition.id);
    };
    const finishStretch = () => {
      pieces.push(stretch.ordered());
      stretch.late.forEach(pass);
      stretch = new Stretch();
    };
    const place = (s: Statement, isGuarded: boolean) => {
      if (s.kind === 'check') {
        if (stretch.early.length + stretch.late.length === MAX_BATCH) finishStretch();
        if (stretch.hoist(s)) pass(s);
        else if (isGuarded) stretch.late.push(s);
        else {
          finishStretch();
          place(s, false);
        }
      } else if (isStraight(s)) {
        const isTested = isAccess(s) && s.guard?.kind === 'register' && passed.has(s.guard.id);
        stretch.add(isTested ? { ...s, guard: undefined } : s);
      } else {
        finishStretch();
        pieces.push([s]);
      }
    };

    for (const original of body) {
      const s = mapBodies(original, batch);
      if (s.kind === 'if') for (const piece of liftChecks(b, s)) place(piece, false);
      else place(s, s.kind === 'check' && s.reason === 'bounds');
    }
    finishStretch();
    for (const id of passedHere) passed.delete(id);
    return pieces.flat();
  }

  const body = batch(kernel.body);
  return { ...kernel, body, nextId: b.nextId };
}
