/** Recognises loops that step a counter towards a fixed bound, even if they have other exits too. */
import {
  type Builder,
  type If,
  idOf,
  type Labelled,
  type Op,
  type Register,
  resultsOf,
  type Statement,
  type Value,
  type Variable,
  visit,
} from '@lockstep-gpu/compiler';

export interface CountedLoop {
  readonly variable: Variable;
  /** The counter at the start of a pass. */
  readonly counter: Register;
  readonly step: number;
  readonly bound: Value;
  /** Whether the loop also runs with the counter equal to the bound. */
  readonly inclusive: boolean;
  /** The exit, which nothing with an effect precedes. */
  readonly exit: If;
  /** The operations from the exit's condition down to the comparison with the bound. */
  readonly path: readonly Op[];
}

const MAX_STEP = 2 ** 16;

const isExitOf = (s: Statement, label: number): s is If =>
  s.kind === 'if' && !s.alternate.length && s.consequent[0]?.kind === 'break' && s.consequent[0].label === label;

export function recognizeCounted({ label, body }: Labelled): CountedLoop | undefined {
  const definitions = new Map(body.flatMap((s) => resultsOf(s).map(({ id }) => [id, s])));
  const writes = new Map<number, Statement[]>();
  visit(body, (s) => {
    if (s.kind === 'set' || s.kind === 'declare') writes.set(s.variable.id, [...(writes.get(s.variable.id) ?? []), s]);
  });

  const stepOf = (variable: Variable, counter: Value): number => {
    const [write, another] = writes.get(variable.id) ?? [];
    if (another || write?.kind !== 'set' || !body.includes(write)) return 0;
    const update = definitions.get(idOf(write.value));
    if (update?.kind !== 'op' || (update.op !== 'add' && update.op !== 'sub')) return 0;
    const [from, amount] = update.args;
    if (idOf(from) !== idOf(counter) || amount?.kind !== 'constant') return 0;
    return (update.op === 'add' ? Number(amount.value) : -Number(amount.value)) | 0;
  };

  /** Looks for a comparison that makes `condition` equal `leaves` once the counter has gone far enough. */
  const search = (exit: If, condition: Value, leaves: boolean, above: readonly Op[]): CountedLoop | undefined => {
    const test = definitions.get(idOf(condition));
    if (test?.kind !== 'op') return undefined;
    const path = [...above, test];
    const [a, b] = test.args as [Value, Value];
    if (test.op === 'not') return search(exit, a, !leaves, path);
    if (test.op === (leaves ? 'or' : 'and')) return search(exit, a, leaves, path) ?? search(exit, b, leaves, path);
    if ((test.op !== 'lt' && test.op !== 'le') || (a.type !== 'i32' && a.type !== 'u32')) return undefined;

    const isLeft = definitions.has(idOf(a));
    const [read, bound] = [definitions.get(idOf(isLeft ? a : b)), isLeft ? b : a];
    if (read?.kind !== 'get' || definitions.has(idOf(bound))) return undefined;
    const step = stepOf(read.variable, read.result);
    if (step === 0 || Math.abs(step) > MAX_STEP || step > 0 === (isLeft === leaves)) return undefined;
    const inclusive = (test.op === 'lt') === leaves;
    return { variable: read.variable, counter: read.result, step, bound, inclusive, exit, path };
  };

  for (const s of body) {
    if (s.kind === 'get' || s.kind === 'op') continue;
    if (!isExitOf(s, label)) break;
    const counted = search(s, s.condition, true, []);
    if (counted) return counted;
  }
  return undefined;
}

/** The exit's condition, with `compared` in place of the comparison with the bound. */
export const conditionWith = (b: Builder, { path }: CountedLoop, compared: Value): Value =>
  path
    .slice(0, -1)
    .reduceRight(
      (inner, { op, args }, i) => b.op(op, ...args.map((arg) => (idOf(arg) === path[i + 1]!.result.id ? inner : arg))),
      compared,
    );
