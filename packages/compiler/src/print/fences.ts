import type { Body, IrKernel, Statement } from '../ir/types.ts';
import { contains } from '../ir/walk.ts';

/**
 * A shuffle or ballot orders its subgroup's atomics on shared memory. For targets whose own instructions do not, this
 * gives the ids of the results of those that need a fence first: all that such an atomic may reach with none between.
 */
export function findFencedResults(kernel: IrKernel): Set<number> {
  const shared = new Set(kernel.memories.filter(({ space }) => space === 'shared').map(({ id }) => id));
  const isSharedAtomic = (s: Statement) => s.kind === 'atomic' && shared.has(s.address.memory);
  const fenced = new Set<number>();

  /** Takes and returns whether there may be an atomic that nothing has ordered yet. */
  const walk = (body: Body, pending: boolean): boolean => {
    for (const s of body) {
      if (s.kind === 'shuffle' || s.kind === 'ballot' || s.kind === 'barrier') {
        if (pending && s.kind !== 'barrier') fenced.add(s.result.id);
        pending = false;
      } else if (s.kind === 'if') {
        pending = [walk(s.consequent, pending), walk(s.alternate, pending)].includes(true);
      } else if (s.kind === 'block' || s.kind === 'loop') {
        // It may be left at any point, and a loop may come round from any point.
        const throughout: boolean = pending || contains(s.body, isSharedAtomic);
        walk(s.body, s.kind === 'loop' ? throughout : pending);
        pending = throughout;
      } else pending ||= isSharedAtomic(s);
    }
    return pending;
  };
  walk(kernel.body, false);
  return fenced;
}
