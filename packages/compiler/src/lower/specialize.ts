import type { Specialization } from '../features.ts';
import { LaunchHeader } from '../ir/arguments.ts';
import { sizeOf } from '../ir/scalars.ts';
import type { Argument, BufferMemory, IrKernel, Register, Statement, Value } from '../ir/types.ts';
import { isAccess, laneCountOf, operandsOf, resultsOf, rewrite, visit } from '../ir/walk.ts';
import { analyzeAlignment } from '../optimize/index.ts';

const buffersOf = (kernel: IrKernel) => kernel.memories.filter((m): m is BufferMemory => m.space === 'buffer');

/** Whole groups on a direct grid, and nothing known about the arguments beyond what the kernel itself states. */
export function genericSpecialization(kernel: IrKernel): Specialization {
  const buffers = buffersOf(kernel).map(({ align, aliasGroup }) => ({ align, aliasGroup }));
  return { exactThreads: false, grid: 'direct', buffers, multiplesOfFour: [] };
}

/**
 * The argument words worth listing in `multiplesOfFour`, in order: those that the index of a wide access is computed
 * from, unless they state a `multipleOf` of 1. Listing any other would compile the same code twice.
 */
export function specializableWords(kernel: IrKernel): number[] {
  const definitions = new Map<number, Statement[]>();
  const pending: Value[] = [];
  visit(kernel.body, (s) => {
    const defined = s.kind === 'declare' || s.kind === 'set' ? [s.variable] : resultsOf(s);
    for (const { id } of defined) (definitions.get(id) ?? definitions.set(id, []).get(id)!).push(s);
    if (!isAccess(s) || s.kind === 'atomic') return;
    const bytes = sizeOf(s.type) * laneCountOf(s);
    const { index, stride } = s.address;
    if (bytes > sizeOf(s.type) && stride % Math.min(bytes, 16)) pending.push(index);
  });
  if (pending.length === 0) return [];

  const isOpen = (s: Argument) => s.result.type !== 'f32' && s.word >= LaunchHeader.words && s.multipleOf !== 1;
  const alignmentOf = analyzeAlignment(kernel);
  const bestAlignmentOf = analyzeAlignment(kernel, (s) => (isOpen(s) ? Math.max(s.multipleOf ?? 4, 4) : s.multipleOf));
  // No word can help `row + 1`, and `stride * 16` needs none.
  const canGain = (value: Value): value is Register =>
    value.kind === 'register' && bestAlignmentOf(value) > 1 && alignmentOf(value) < 16;
  const words = new Set<number>();
  const seen = new Set(pending.filter(canGain).map(({ id }) => id));
  for (const id of seen) {
    for (const s of definitions.get(id) ?? []) {
      if (s.kind === 'argument' && isOpen(s)) words.add(s.word);
      else if (s.kind === 'get') seen.add(s.variable.id);
      else if (s.kind === 'op' || s.kind === 'declare' || s.kind === 'set') {
        for (const value of operandsOf(s)) if (canGain(value)) seen.add(value.id);
      }
    }
  }
  return [...words].sort((a, b) => a - b);
}

/** Writes what is known about the buffers and the arguments into the kernel. */
export function specialize(kernel: IrKernel, { buffers, multiplesOfFour }: Specialization): IrKernel {
  let next = 0;
  const memories = kernel.memories.map((memory) => {
    const facts = memory.space === 'buffer' && buffers[next++];
    return facts ? { ...memory, align: facts.align, aliasGroup: facts.aliasGroup } : memory;
  });
  if (multiplesOfFour.length === 0) return { ...kernel, memories };
  return rewrite({ ...kernel, memories }, (s, builder) => {
    if (s.kind !== 'argument' || !multiplesOfFour.includes(s.word) || (s.multipleOf ?? 1) % 4 === 0) return undefined;
    builder.emit({ ...s, multipleOf: 4 });
    return [s.result];
  });
}
