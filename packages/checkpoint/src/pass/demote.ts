/** Afterwards only variables carry state past a yield point, apart from registers that resuming computes again. */
import {
  type Body,
  bodiesOf,
  idOf,
  isFloat,
  mapBodies,
  mapOperands,
  operandsOf,
  type Register,
  resultsOf,
  type Statement,
  type Value,
  type Variable,
} from '@lockstep-gpu/compiler';
import type { JobBuilder } from './context.ts';

export interface Demoted {
  readonly body: Body;
  /** The registers that depend only on ids and arguments. */
  readonly recomputed: ReadonlySet<number>;
  /** By variable, the register that it stands for. */
  readonly registers: ReadonlyMap<number, Register>;
}

export function demoteRegisters(
  b: JobBuilder,
  body: Body,
  groupIds: readonly Value[],
  yields: (s: Statement) => boolean,
): Demoted {
  const recomputed = new Set(groupIds.map(idOf));
  const isRecomputed = (value: Value) => value.kind === 'constant' || recomputed.has(value.id);
  // Float arithmetic is saved instead: another backend might round it otherwise, and change a value in mid-use.
  const canRecompute = (s: Statement) =>
    s.kind === 'op'
      ? s.args.every(isRecomputed) && (s.op === 'bitcast' || ![s.result, ...s.args].some(({ type }) => isFloat(type)))
      : s.kind === 'builtin' || s.kind === 'argument';

  /** Stretches of code are numbered in order. A new one starts on entering and on leaving a statement that yields. */
  let stretch = 0;
  const definedIn = new Map<number, number>();
  const crosses = (value: Value) => !isRecomputed(value) && (definedIn.get(idOf(value)) ?? stretch) !== stretch;
  const crossing = new Set<number>();
  const survey = (statements: Body) => {
    for (const s of statements) {
      if (yields(s)) stretch++;
      for (const value of operandsOf(s)) if (crosses(value)) crossing.add(idOf(value));
      for (const { id } of resultsOf(s)) {
        definedIn.set(id, stretch);
        if (canRecompute(s)) recomputed.add(id);
      }
      bodiesOf(s).forEach(survey);
      if (yields(s)) stretch++;
    }
  };
  survey(body);

  stretch = 0;
  const variables = new Map<number, Variable>();
  const registers = new Map<number, Register>();
  const demote = (statements: Body): Body =>
    b.collect(() => {
      for (const s of statements) {
        if (yields(s)) stretch++;
        const current = mapOperands(s, (value) => (crosses(value) ? b.get(variables.get(idOf(value))!) : value));
        b.emit(mapBodies(current, demote));
        for (const result of resultsOf(s)) {
          if (!crossing.has(result.id)) continue;
          const variable = b.declare(result);
          variables.set(result.id, variable);
          registers.set(variable.id, result);
        }
        if (yields(s)) stretch++;
      }
    });
  return { body: demote(body), recomputed, registers };
}
