import { constant, type IrKernel, type Register, type Value, type Variable, visit } from '@lockstep-gpu/compiler';
import { analyzeAlignment, analyzeRanges } from '@lockstep-gpu/compiler/passes';
import type { JobBuilder } from './context.ts';

/**
 * The optimiser knows nothing of a value that comes back from memory, and would give up wide accesses and folded
 * addresses in the hot loop for it. The function that this returns restates what was known, changing no real value.
 */
export function factRestorer(
  b: JobBuilder,
  kernel: IrKernel,
  registers: ReadonlyMap<number, Register>,
): (variable: Variable, restored: Value) => Value {
  const [rangeOf, alignmentOf] = [analyzeRanges(kernel), analyzeAlignment(kernel)];
  const reads = new Map([...registers].map(([id, register]) => [id, [register]]));
  visit(kernel.body, (s) => {
    if (s.kind === 'get') reads.get(s.variable.id)?.push(s.result) ?? reads.set(s.variable.id, [s.result]);
  });

  return ({ id, type }, restored) => {
    const values = reads.get(id);
    if (!values || (type !== 'i32' && type !== 'u32')) return restored;
    const alignment = Math.min(16, ...values.map(alignmentOf));
    const least = Math.min(...values.map((value) => rangeOf(value)[0]));
    const most = Math.max(...values.map((value) => rangeOf(value)[1]));
    if (least > most) return restored;
    const aligned = b.op('and', restored, constant(type, -alignment));
    const raised = b.op('max', aligned, constant(type, Math.floor(least / alignment) * alignment));
    return b.op('min', raised, constant(type, Math.floor(most / alignment) * alignment));
  };
}
