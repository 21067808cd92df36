import {
  contains,
  type IrKernel,
  lower,
  type ReportTable,
  type Specialization,
  threadsIn,
} from '@lockstep-gpu/compiler';
import type { BackendDevice, KernelResources, Target } from './backend.ts';
import { padded } from './byte-range.ts';
import { cacheOf } from './cache/device-cache.ts';
import { inKernel } from './describe.ts';
import { LimitError } from './errors.ts';

/** One variant of a kernel, compiled for one device. */
export interface Program {
  readonly handle: unknown;
  readonly reports: ReportTable | undefined;
  /** As far as they can be told without the driver. */
  readonly resources: KernelResources;
}

/** This looks at the lowered kernel, since lowering adds memories of its own and turns others into registers. */
function checkedResources(kernel: IrKernel, reports: boolean, { features, limits }: Target): KernelResources {
  const { name, memories, groupSize, body } = kernel;
  const { matrixStagingBytes } = features;
  const isStaged = matrixStagingBytes && contains(body, ({ kind }) => kind === 'mma');
  const used = { buffer: 0, shared: isStaged ? matrixStagingBytes * threadsIn(groupSize) : 0, local: 0 };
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
  return { groupSize, sharedBytes: used.shared, localBytes: used.local };
}

export function compile(backend: BackendDevice, target: Target, ir: IrKernel, specialization: Specialization): Program {
  const cache = cacheOf(target);
  const { kernel, reports } = cache ? cache.lower(ir, specialization) : lower(ir, target.features, specialization);
  const resources = checkedResources(kernel, reports !== undefined, target);
  return { handle: backend.compile(kernel, cache?.binaries), reports, resources };
}
