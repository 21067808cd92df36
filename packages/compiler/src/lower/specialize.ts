import type { Specialization } from '../features.ts';
import { LaunchHeader } from '../ir/arguments.ts';
import { sizeOf } from '../ir/scalars.ts';
import type { BufferMemory, IrKernel, Statement } from '../ir/types.ts';
import { isAccess, operandsOf, resultsOf, rewrite, visit } from '../ir/walk.ts';
import { analyzeAlignment } from '../optimize/index.ts';

const buffersOf = (kernel: IrKernel) => kernel.memories.filter((m): m is BufferMemory => m.space === 'buffer');

/** Whole groups on a direct grid, and nothing known about the arguments beyond what the kernel itself states. */
export function genericSpecialization(kernel: IrKernel): Specialization {
  const buffers = buffersOf(kernel).map(({ align, aliasGroup }) => ({ align, aliasGroup }));
  return { exactThreads: false, grid: 'direct', buffers, multiplesOfFour: [] };
}

/**
 * The argument words worth listing in `multiplesOfFour`, in order: those that the index of a wide access is computed
 * from. Listing any other would compile the same code twice.
 */
export function specializableWords(kernel: IrKernel): number[] {
  const definitions = new Map<number, Statement[]>();
  const pending: number[] = [];
  visit(kernel.body, (s) => {
    const defined = s.kind === 'declare' || s.kind === 'set' ? [s.variable] : resultsOf(s);
    for (const { id } of defined) (definitions.get(id) ?? definitions.set(id, []).get(id)!).push(s);
    if (!isAccess(s) || s.kind === 'atomic') return;
    const bytes = sizeOf(s.type) * (s.kind === 'load' ? s.results : s.values).length;
    const { index, stride } = s.address;
    if (bytes > sizeOf(s.type) && stride % Math.min(bytes, 16) && index.kind === 'register') pending.push(index.id);
  });

  const words = new Set<number>();
  const seen = new Set(pending);
  const alignmentOf = analyzeAlignment(kernel);
  for (const id of seen) {
    for (const s of definitions.get(id) ?? []) {
      // Such as `stride * 16`, which is aligned whatever `stride` is.
      if (s.kind === 'op' && alignmentOf(s.result) >= 16) continue;
      if (s.kind === 'argument' && s.result.type !== 'f32' && s.word >= LaunchHeader.words) words.add(s.word);
      else if (s.kind === 'get') seen.add(s.variable.id);
      else if (s.kind === 'op' || s.kind === 'declare' || s.kind === 'set') {
        for (const value of operandsOf(s)) if (value.kind === 'register' && value.type !== 'bool') seen.add(value.id);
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
