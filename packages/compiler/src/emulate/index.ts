import type { Features } from '../features.ts';
import type { IrKernel } from '../ir/types.ts';
import { linkRoutines } from './link.ts';
import { splitIntoWords } from './split.ts';

/**
 * Rewrites a kernel to use only the types and operations that a device claims. Checks and logs must be lowered first.
 * A kernel that needs nothing is returned as it is.
 */
export const emulate = (kernel: IrKernel, features: Features): IrKernel =>
  splitIntoWords(linkRoutines(kernel, features), features);
