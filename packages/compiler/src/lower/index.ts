import type { Features, Specialization } from '../features.ts';
import type { IrKernel } from '../ir/types.ts';
import { contains, isCollective } from '../ir/walk.ts';
import type { ReportTable } from './report-buffer.ts';
import { specialize } from './specialize.ts';

export * from './report-buffer.ts';
export { genericSpecialization, specializableWords } from './specialize.ts';

export interface Lowered {
  readonly kernel: IrKernel;
  /** Present when the kernel can fail or log. Its last buffer is then the report buffer. */
  readonly reports?: ReportTable;
}

/** Whether the kernel has a barrier or a subgroup operation, and so runs whole groups only. */
export const hasCollectives = (kernel: IrKernel): boolean => contains(kernel.body, isCollective);

export function lower(kernel: IrKernel, _features: Features, specialization: Specialization): Lowered {
  return { kernel: specialize(kernel, specialization) };
}
