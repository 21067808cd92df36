/** A device allocates frames that a snapshot only names, so their size must follow from a kernel that it can run. */
import { type IrKernel, threadsIn, visit } from '@lockstep-gpu/compiler';
import { LimitError, type Limits } from '@lockstep-gpu/core';
import { POSITION } from '../pass/frame.ts';

const arrayBytesOf = ({ memories }: Pick<IrKernel, 'memories'>, space: 'shared' | 'local'): number =>
  memories.reduce((sum, memory) => sum + (memory.space === space ? memory.length * memory.elementSize : 0), 0);

/** A frame holds the arrays that the kernel reads, and at most a word from each thread for each of its stores. */
export function mostFrameWords(ir: IrKernel): number {
  const read = new Set<number>();
  let stores = 0;
  visit(ir.body, (s) => {
    if (s.kind === 'load') read.add(s.address.memory);
    if (s.kind === 'store') stores++;
  });
  const saved = { memories: ir.memories.filter(({ id }) => read.has(id)) };
  const columns = POSITION + Math.ceil(arrayBytesOf(saved, 'local') / 4) + stores;
  return Math.ceil(arrayBytesOf(saved, 'shared') / 4) + columns * threadsIn(ir.groupSize);
}

/** A launch would refuse these too, but only once the frames had been allocated. */
export function checkFrameFits(ir: IrKernel, limits: Limits): void {
  const needs = [
    ['the threads in a group', threadsIn(ir.groupSize), 'maxGroupThreads'],
    ["a group's shared memory in bytes", arrayBytesOf(ir, 'shared'), 'maxSharedBytes'],
    ["a thread's local memory in bytes", arrayBytesOf(ir, 'local'), 'maxLocalBytes'],
  ] as const;
  for (const [what, needed, limit] of needs) {
    if (needed <= limits[limit]) continue;
    throw new LimitError(`in the snapshot's kernel ${JSON.stringify(ir.name)}: ${what}`, needed, limit, limits[limit]);
  }
}
