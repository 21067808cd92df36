/** A program as a kernel that a device can launch. */
import { type IrKernel, layOutArguments, type Params, resultsOf, rewrite } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { defineKernel, inout, type Kernel, struct, u32 } from '@lockstep-gpu/core';
import { JOB_WORDS } from './protocol.ts';
import type { Program } from './step.ts';

/** The parameters that follow the kernel's own. */
export const STATE = '(job state)';
export const JOB = '(job)';

const jobType = struct(Object.fromEntries(JOB_WORDS.map((name) => [name, u32])));

export const paramsOf = ({ params }: Pick<Program, 'params'>): Params => ({
  ...params,
  [STATE]: inout(u32),
  [JOB]: jobType,
});

/**
 * Withdraws every promise that valid IR can make and break: each access is checked against the real length of its
 * memory, and nothing is assumed of arguments or lanes.
 */
function distrust(ir: IrKernel, params: Params, present: readonly string[]): IrKernel {
  const { firstWord } = layOutArguments(params);
  const names = present.values();
  const memories = ir.memories.map(({ unchecked: _, ...memory }) =>
    memory.space === 'buffer' ? { ...memory, lengthWord: firstWord.get(names.next().value!) } : memory,
  );
  return rewrite({ ...ir, memories, checked: true }, (s, b) => {
    if (s.kind === 'argument') b.emit({ kind: s.kind, word: s.word, result: s.result });
    else if (s.kind === 'shuffle') b.emit({ ...s, lane: b.op('and', s.lane, int(ir.subgroupSize - 1)) });
    else if (s.kind === 'load') b.emit({ ...s, inBounds: undefined, uniform: undefined });
    else if (s.kind === 'store' || s.kind === 'atomic') b.emit({ ...s, inBounds: undefined });
    else return undefined;
    return resultsOf(s);
  });
}

const kernels = new WeakMap<Program, Kernel>();

export function kernelOf(program: Program): Kernel {
  const known = kernels.get(program);
  if (known) return known;
  const { ir, isTrusted } = program;
  const params = paramsOf(program);
  const buffers = Object.keys(params).filter((name) => params[name]!.kind === 'buffer');
  const kernel = defineKernel({
    name: ir.name,
    params,
    groupSize: ir.groupSize,
    translate({ absent }) {
      const present = buffers.filter((name) => !absent.includes(name));
      return isTrusted ? ir : distrust(ir, params, present);
    },
  });
  kernels.set(program, kernel);
  return kernel;
}
