import { type IrKernel, lower, type ReportTable, type Specialization } from '@lockstep-gpu/compiler';
import type { BackendDevice, Limits, Target } from './backend.ts';
import { padded } from './byte-range.ts';
import { inKernel } from './describe.ts';
import { LimitError } from './errors.ts';

/** One variant of a kernel, compiled for one device. */
export interface Program {
  readonly handle: unknown;
  readonly reports: ReportTable | undefined;
}

/** This looks at the lowered kernel, since lowering adds memories of its own and turns others into registers. */
function checkLimits({ name, memories }: IrKernel, reports: boolean, limits: Limits): void {
  const used = { buffer: 0, shared: 0, local: 0 };
  for (const memory of memories) {
    if (memory.space === 'buffer') used.buffer++;
    else if (memory.space !== 'constant') used[memory.space] += padded(memory.length * memory.elementSize);
  }
  const check = (what: string, requested: number, limit: 'maxBuffers' | 'maxSharedBytes' | 'maxLocalBytes') => {
    if (requested > limits[limit]) throw new LimitError(`${inKernel(name)}: ${what}`, requested, limit, limits[limit]);
  };
  check(`the number of buffers${reports ? ', with one for checks and logs,' : ''}`, used.buffer, 'maxBuffers');
  check("a group's shared memory in bytes", used.shared, 'maxSharedBytes');
  check("a thread's local memory in bytes", used.local, 'maxLocalBytes');
}

export function compile(backend: BackendDevice, target: Target, ir: IrKernel, specialization: Specialization): Program {
  const { kernel, reports } = lower(ir, target.features, specialization);
  checkLimits(kernel, reports !== undefined, target.limits);
  return { handle: backend.compile(kernel), reports };
}
