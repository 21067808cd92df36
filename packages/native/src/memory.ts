import type { IrKernel, ScratchMemory } from '@lockstep-gpu/compiler';

/** The bytes that an array takes, with the padding that keeps the next one aligned. */
export const paddedBytes = ({ length, elementSize }: ScratchMemory): number =>
  Math.max(1, Math.ceil((length * elementSize) / 16)) * 16;

export const scratchBytes = (kernel: IrKernel, space: ScratchMemory['space']): number =>
  kernel.memories.reduce((sum, memory) => sum + (memory.space === space ? paddedBytes(memory) : 0), 0);
