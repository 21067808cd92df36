import {
  type BufferMemory,
  type BufferParam,
  hasCollectives,
  type IrKernel,
  isAccess,
  type LaunchProof,
  laneCountOf,
  launchProofOf,
  specializableWords,
  tileEngineTestOf,
  visit,
} from '@lockstep-gpu/compiler';
import { ALIGNMENT } from './byte-range.ts';
import type { BufferEffect } from './journal.ts';
import type { Kernel, KernelShape } from './kernel.ts';

/** Each of these words doubles the number of variants that a kernel can have. */
const MAX_SPECIALIZED_WORDS = 8;

/** How a kernel uses one of its buffers. */
export interface BufferUse extends BufferEffect {
  /** The alignment that any buffer of its type has. */
  readonly leastAlign: number;
  /** The alignment that is worth a variant of its own: more than the least only if the buffer has wide accesses. */
  readonly bestAlign: number;
}

/** A kernel's IR for one shape, and what launching it needs to know. */
export interface Translation {
  readonly ir: IrKernel;
  readonly hasCollectives: boolean;
  /** For each buffer that is present, in order. */
  readonly buffers: readonly BufferUse[];
  /** The argument words that are worth a variant for multiples of four. */
  readonly specializedWords: readonly number[];
  /** Whether a launch's words let a tile engine take its tile products, if it has any. */
  readonly suitsTileEngine: ((words: Uint32Array) => boolean) | undefined;
  /** What a launch can test to do without bounds checks, if anything. */
  proof(exactThreads: boolean): LaunchProof | undefined;
}

export const bufferParamsOf = (kernel: Kernel): [name: string, param: BufferParam][] =>
  Object.entries(kernel.params).filter((entry): entry is [string, BufferParam] => entry[1].kind === 'buffer');

export function translate(kernel: Kernel, shape: KernelShape): Translation {
  const ir = kernel.translate(shape);

  const read = new Set<number>();
  const wide = new Set<number>();
  visit(ir.body, (s) => {
    if (s.kind === 'tileProduct') for (const uses of [read, wide]) uses.add(s.a.memory).add(s.b.memory);
    if (!isAccess(s)) return;
    if (s.kind === 'load' || (s.kind === 'atomic' && s.op !== 'store')) read.add(s.address.memory);
    if (laneCountOf(s) > 1) wide.add(s.address.memory);
  });
  const present = bufferParamsOf(kernel).filter(([name]) => !shape.absent.includes(name));
  const memories = ir.memories.filter((memory): memory is BufferMemory => memory.space === 'buffer');
  const buffers = present.map(([, { access, type, align = type.align }], i) => {
    const { id } = memories[i]!;
    return { access, isRead: read.has(id), leastAlign: align, bestAlign: wide.has(id) ? ALIGNMENT : align };
  });
  const specializedWords = specializableWords(ir).slice(0, MAX_SPECIALIZED_WORDS);
  const proofs: (LaunchProof | false)[] = [];
  const proof = (exactThreads: boolean) => {
    const i = exactThreads ? 1 : 0;
    proofs[i] ??= launchProofOf(ir, exactThreads) ?? false;
    return proofs[i] || undefined;
  };
  return {
    ir,
    hasCollectives: hasCollectives(ir),
    buffers,
    specializedWords,
    suitsTileEngine: tileEngineTestOf(ir),
    proof,
  };
}
