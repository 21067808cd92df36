/**
 * Tests a batch of conditions at one instruction each. If the failure path used the very compares that the test does,
 * ptxas would compute each twice and spill predicates. So indices into one array are tested through their maximum, and
 * the failure path compares them afresh.
 */
import type { Builder } from '../ir/builder.ts';
import type { IrKernel, Value } from '../ir/types.ts';
import { isAccess, visit } from '../ir/walk.ts';
import { Definitions, keyOf } from '../optimize/values.ts';

export class Conjunctions {
  private readonly definitions: Definitions;
  private readonly guards = new Set<unknown>();

  constructor(kernel: IrKernel) {
    this.definitions = Definitions.of(kernel);
    visit(kernel.body, (s) => isAccess(s) && s.guard && this.guards.add(keyOf(s.guard)));
  }

  /** The operands of an unsigned `index < limit` that no access needs as its guard. */
  private compared(condition: Value): readonly Value[] | undefined {
    const args = this.definitions.match(condition, 'lt');
    return args?.[0]?.type === 'u32' && !this.guards.has(keyOf(condition)) ? args : undefined;
  }

  all(b: Builder, conditions: readonly Value[]): Value {
    const terms: Value[] = [];
    const greatest = new Map<unknown, [index: Value, limit: Value]>();
    for (const condition of conditions) {
      const [index, limit] = this.compared(condition) ?? [];
      if (!index || !limit) terms.push(condition);
      else {
        const [earlier] = greatest.get(keyOf(limit)) ?? [];
        greatest.set(keyOf(limit), [earlier ? b.op('max', earlier, index) : index, limit]);
      }
    }
    for (const args of greatest.values()) terms.push(b.op('lt', ...args));
    return terms.reduce((both, next) => b.op('and', both, next));
  }

  /** One of the conditions, for the failure path. */
  again(b: Builder, condition: Value): Value {
    const args = this.compared(condition);
    return args ? b.op('lt', ...args) : condition;
  }
}
