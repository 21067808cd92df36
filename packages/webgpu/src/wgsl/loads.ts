import { constant, eliminateDeadCode, type IrKernel, idOf, type Load, type Op, rewrite } from '@lockstep-gpu/compiler';

/**
 * Turns a choice between two guarded loads back into the `if` that it came from. Left with the choice, NVIDIA's driver
 * holds a predicate for each until its loads arrive, and has only seven: it then waits before it issues any more.
 */
export function branchBetweenLoads(source: IrKernel): IrKernel {
  const inputs = new Set(source.memories.filter((m) => m.space === 'buffer' && !m.writable).map(({ id }) => id));
  const loads = new Map<number, Load>();
  const ops = new Map<number, Op>();
  /** Whether register `b` is true exactly when `a` is not. */
  const negates = (a: number, b: number) => {
    const [p, q] = [ops.get(a), ops.get(b)];
    if (q?.op === 'not') return idOf(q.args[0]) === a;
    if (!p || !q || ![`${p.op} ${q.op}`, `${q.op} ${p.op}`].includes('lt le')) return false;
    return p.args.every((arg, i) => arg.type !== 'f32' && idOf(arg) >= 0 && idOf(arg) === idOf(q.args[1 - i]));
  };
  const kernel = rewrite(source, (s, builder) => {
    if (s.kind === 'load' && s.guard && s.results.length === 1 && inputs.has(s.address.memory)) {
      loads.set(s.results[0]!.id, s);
    }
    if (s.kind !== 'op') return undefined;
    ops.set(s.result.id, s);
    const [condition, yes, no] = [idOf(s.args[0]), loads.get(idOf(s.args[1])), loads.get(idOf(s.args[2]))];
    if (s.op !== 'select' || !yes || !no || idOf(yes.guard) !== condition || !negates(condition, idOf(no.guard))) {
      return undefined;
    }
    const chosen = builder.declare(constant(s.result.type, 0));
    const take = (load: Load) => () => builder.set(chosen, builder.load(load.address, load.type, 1)[0]!);
    builder.if(s.args[0]!, take(yes), take(no));
    return [builder.get(chosen)];
  });
  return kernel.nextId === source.nextId ? source : eliminateDeadCode(kernel);
}
