/** Shared and local arrays, as runs of words that a group clears, saves and restores. */
import {
  type Address,
  type IrKernel,
  isAccess,
  laneCountOf,
  type ScratchMemory,
  sizeOf,
  threadsIn,
  type Value,
  visit,
} from '@lockstep-gpu/compiler';
import { countedLoop, int, uint } from '@lockstep-gpu/compiler/passes';
import type { JobBuilder } from './context.ts';

export interface WordArray {
  /** Its elements are the pieces in which it is moved. */
  readonly memory: ScratchMemory;
  /** Words in a piece: as many as the kernel itself moves at once, so that WGSL keeps the array's layout. */
  readonly lanes: number;
}

export function wordArraysOf(kernel: IrKernel): WordArray[] {
  const widest = new Map<number, number>();
  visit(kernel.body, (s) => {
    if (!isAccess(s) || s.kind === 'atomic' || sizeOf(s.type) < 4) return;
    const words = (sizeOf(s.type) / 4) * laneCountOf(s);
    widest.set(s.address.memory, Math.max(widest.get(s.address.memory) ?? 1, Math.min(words, 4)));
  });
  return kernel.memories.flatMap((memory) => {
    if (memory.space !== 'shared' && memory.space !== 'local') return [];
    const lanes = widest.get(memory.id) ?? 1;
    const length = Math.ceil((memory.length * memory.elementSize) / (4 * lanes));
    return { memory: { ...memory, elementSize: 4 * lanes, length }, lanes };
  });
}

/** Visits each piece once: the group shares out a shared array, and each thread takes all of its own local one. */
export function forEachPiece(
  b: JobBuilder,
  kernel: IrKernel,
  { memory }: WordArray,
  build: (piece: Address) => void,
): void {
  const [first, step] = memory.space === 'shared' ? [b.thread(), threadsIn(kernel.groupSize)] : [int(0), 1];
  const visitPiece = (index: Value) => build({ memory: memory.id, index, stride: memory.elementSize, offset: 0 });
  if (memory.length > step) countedLoop(b, first, memory.length, step, visitPiece);
  else b.if(b.op('lt', first, int(memory.length)), () => visitPiece(first));
}

export function clearShared(b: JobBuilder, kernel: IrKernel, arrays: readonly WordArray[]): void {
  for (const array of arrays) {
    forEachPiece(b, kernel, array, (piece) => b.store(piece, 'u32', Array(array.lanes).fill(uint(0))));
  }
  b.barrier();
}
