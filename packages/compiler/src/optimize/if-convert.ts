/** Turns small `if`s into selects and guarded accesses, so that loads issue together and conditions become values. */
import { Builder } from '../ir/builder.ts';
import { OPS } from '../ir/ops.ts';
import type { Body, If, IrKernel, Op, Statement, Value, Variable } from '../ir/types.ts';
import { mapBodies, mapOperands } from '../ir/walk.ts';
import { canSpeculate, isLongDivision, mapKernelBodies } from './values.ts';

/** About what a divergent branch costs, in instructions. */
const BUDGET = 16;
const NEVER = Number.POSITIVE_INFINITY;

function costOfOp({ op, args }: Op): number {
  if (OPS[op].ulp || op === 'fmod') return NEVER;
  const isSlow = op === 'div' || op === 'rem' || op === 'sqrt';
  return (isSlow ? 6 : 1) * (args[0]!.type === 'f64' ? 2 : 1);
}

class IfConverter extends Builder {
  changed = false;
  private readonly replacements = new Map<number, Value>();
  private readonly kernel: IrKernel;
  private readonly withAccesses: boolean;

  constructor(kernel: IrKernel, withAccesses: boolean) {
    super(kernel.nextId);
    this.kernel = kernel;
    this.withAccesses = withAccesses;
  }

  readonly convertBody = (body: Body): Body =>
    this.collect(() => {
      for (const original of body) {
        const s = mapBodies(original, this.convertBody);
        // Threads that skip the kernel's last `if` are finished, and a branch lets them go.
        const withAccesses = this.withAccesses && original !== this.kernel.body.at(-1);
        if (s.kind === 'if' && this.isCheap(s, withAccesses)) this.flatten(s);
        else this.body.push(s);
      }
    });

  private costOf(s: Statement, withAccesses: boolean): number {
    switch (s.kind) {
      case 'op':
        return canSpeculate(s) && !isLongDivision(s) ? costOfOp(s) : NEVER;
      case 'builtin':
      case 'argument':
      case 'get':
      case 'declare':
        return 0.25;
      case 'set':
        return 1;
      case 'load':
        return withAccesses && !s.uniform ? 2 : NEVER;
      case 'store':
      case 'check':
        return withAccesses ? 2 : NEVER;
      default:
        return NEVER;
    }
  }

  private isCheap({ consequent, alternate }: If, withAccesses: boolean): boolean {
    let cost = 0;
    const fits = (s: Statement) => {
      cost += this.costOf(s, withAccesses);
      return cost <= BUDGET;
    };
    return consequent.every(fits) && alternate.every(fits);
  }

  private flatten({ condition, consequent, alternate, at }: If): void {
    this.changed = true;
    this.at = at;
    const yes = this.predicate(consequent, condition);
    const no = this.predicate(alternate, this.op('not', condition));
    for (const [id, { variable }] of new Map([...yes, ...no])) {
      const valueIn = (writes: typeof yes) => writes.get(id)?.value ?? this.get(variable);
      this.set(variable, this.op('select', condition, valueIn(yes), valueIn(no)));
    }
  }

  /** Emits a branch to run everywhere but take effect only under `condition`; returns the writes that it holds back. */
  private predicate(body: Body, condition: Value) {
    const writes = new Map<number, { variable: Variable; value: Value }>();
    const declared: number[] = [];
    const current = (value: Value) => (value.kind === 'register' && this.replacements.get(value.id)) || value;
    for (const original of body) {
      const s = mapOperands(original, current);
      if (s.kind === 'declare') declared.push(s.variable.id);
      if (s.kind === 'declare' || s.kind === 'set') writes.set(s.variable.id, s);
      else if (s.kind === 'get' && writes.has(s.variable.id)) {
        this.replacements.set(s.result.id, writes.get(s.variable.id)!.value);
      } else if (s.kind === 'load' || s.kind === 'store') {
        this.emit({ ...s, guard: s.guard ? this.op('and', condition, s.guard) : condition });
      } else if (s.kind === 'check') {
        this.emit({ ...s, condition: this.op('or', this.op('not', condition), s.condition) });
      } else this.emit(s);
    }
    for (const id of declared) writes.delete(id);
    return writes;
  }
}

export function convertIfs(kernel: IrKernel, withAccesses: boolean): IrKernel {
  const converter = new IfConverter(kernel, withAccesses);
  const converted = mapKernelBodies(kernel, converter.convertBody);
  return converter.changed ? { ...converted, nextId: converter.nextId } : kernel;
}
