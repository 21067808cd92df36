/**
 * Separates the code that a group runs together from the regions that its threads run on their own. A thread may stop
 * anywhere in a region, and the group votes after it, so the whole group must reach each region's end. Exits that only
 * some threads take would jump over the vote: they become a flag, which skips the code up to their target.
 */
import {
  type Body,
  type Break,
  contains,
  type IrKernel,
  isCollective,
  mapBodies,
  type Statement,
  visit,
} from '@lockstep-gpu/compiler';
import { findDependences, int, neededUniform } from '@lockstep-gpu/compiler/passes';
import type { JobBuilder } from './context.ts';

export interface Regions {
  readonly body: Body;
  /** The labels of the blocks that are regions. Only code that yields is given one. */
  readonly labels: ReadonlySet<number>;
  /** The registers that decide which threads reach a collective. */
  readonly uniform: ReadonlySet<number>;
}

/** The `break`s that leave the statements. */
export function exitsOf(statements: Body): Set<Break> {
  const inner = new Set<number>();
  const exits = new Set<Break>();
  visit(statements, (s) => {
    if (s.kind === 'block' || s.kind === 'loop') inner.add(s.label);
    else if (s.kind === 'break' && !inner.has(s.label)) exits.add(s);
  });
  return exits;
}

export function replaceExits(statements: Body, build: (exit: Break) => Body): Body {
  const exits = exitsOf(statements);
  const replace = (body: Body): Body =>
    body.flatMap((s) => (s.kind === 'break' && exits.has(s) ? build(s) : mapBodies(s, replace)));
  return replace(statements);
}

export function findRegions(b: JobBuilder, kernel: IrKernel, yields: (s: Statement) => boolean): Regions {
  const graph = findDependences(kernel);
  const needed = neededUniform(graph);
  const neededStatements = new Set([...needed.keys()].map(({ statement }) => statement));
  const uniform = new Set([...graph.values].flatMap(([id, value]) => (needed.has(value) ? id : [])));
  const uniformVariables = new Set([...neededStatements].map((s) => s?.kind === 'get' && s.variable.id));

  const needsGroup = (s: Statement) =>
    isCollective(s) ||
    ((s.kind === 'if' || s.kind === 'break') && neededStatements.has(s)) ||
    (s.kind === 'loop' && needed.has(graph.loops.get(s.label)!));
  const setsUniform = (s: Statement) => s.kind === 'set' && uniformVariables.has(s.variable.id);
  const isRunTogether = (s: Statement) =>
    contains([s], needsGroup) || (s.kind === 'block' && contains([s], setsUniform));
  const partsWays = (s: Statement) => [...exitsOf([s])].some((exit) => !neededStatements.has(exit));

  const labels = new Set<number>();
  const prologue: Statement[] = [];
  /** The label that the thread is on its way out of, plus one; 0 if none. */
  const leaving = b.within(prologue, () => b.declare(int(0)));

  /** Adds the labels that the statements exit to `targets`. */
  const emitRegion = (statements: Body, targets: Set<number>) =>
    b.labelled('block', (label) => {
      if (statements.some(yields)) labels.add(label);
      const defer = (exit: Break) => {
        targets.add(exit.label);
        b.set(leaving, int(exit.label + 1));
        b.break(label);
      };
      b.emitAll(replaceExits(statements, (exit) => b.collect(() => defer(exit))));
    });

  const separate = (body: Body, targets: Set<number>): Body =>
    b.collect(() => {
      for (const [i, s] of body.entries()) {
        if (!yields(s) && !partsWays(s)) b.emit(s);
        else if (isRunTogether(s)) {
          const pending = emitTogether(s);
          if (pending.size === 0) continue;
          for (const label of pending) targets.add(label);
          const rest = () => b.if(b.op('eq', b.get(leaving), int(0)), () => b.emitAll(body.slice(i + 1)));
          return emitRegion(b.collect(rest), targets);
        } else if (partsWays(s)) return emitRegion(body.slice(i), targets);
        else emitRegion([s], targets);
      }
    });

  /** Returns the labels that some threads are still on their way out of. */
  const emitTogether = (s: Statement): Set<number> => {
    const pending = new Set<number>();
    const separated = mapBodies(s, (nested) => separate(nested, pending));
    // No collective depends on those exits, so a loop that holds one never repeats.
    b.emit(separated.kind === 'loop' && pending.size > 0 ? { ...separated, kind: 'block' } : separated);
    if ('label' in s && pending.delete(s.label)) {
      const target = b.get(leaving);
      b.set(leaving, b.op('select', b.op('eq', target, int(s.label + 1)), int(0), target));
    }
    return pending;
  };

  return { body: [...prologue, ...separate(kernel.body, new Set())], labels, uniform };
}
