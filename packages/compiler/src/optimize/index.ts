import type { IrKernel } from '../ir/types.ts';
import { narrowBarriers } from './barriers.ts';
import { eliminateDeadCode } from './dead-code.ts';
import { hoistInvariants } from './hoist.ts';
import { convertIfs } from './if-convert.ts';
import { inlineSmallCalls } from './inline.ts';
import { promoteLocals } from './promote.ts';
import { reassociate } from './reassociate.ts';
import { simplify } from './simplify.ts';
import { removeTailJumps } from './tail-jumps.ts';
import { unrollLoops } from './unroll.ts';

export { foldAddresses } from './addresses.ts';
export { analyzeAlignment } from './alignment.ts';
export { eliminateDeadCode } from './dead-code.ts';
export { inlineCalls } from './inline.ts';
export { analyzeRanges } from './ranges.ts';

/** Each round may expose work for the next; few kernels need more than three. */
const MOST_ROUNDS = 6;

const clean = (kernel: IrKernel, boundVariables: boolean) => eliminateDeadCode(simplify(kernel, boundVariables));

/** A pass that finds nothing to do returns the kernel that it was given, which then needs no cleaning. */
function apply(kernel: IrKernel, pass: (kernel: IrKernel) => IrKernel): IrKernel {
  const next = pass(kernel);
  return next === kernel ? kernel : clean(next, false);
}

const restructure = (kernel: IrKernel) => convertIfs(removeTailJumps(promoteLocals(unrollLoops(kernel))), false);

/**
 * Gives a faster kernel with the same results. It trusts the buffers' `aliasGroup`s, so specialise first. It keeps
 * what lowering guarantees, except for the guards of division and shifts, which must be added afterwards.
 */
export function optimize(input: IrKernel): IrKernel {
  let kernel = clean(inlineSmallCalls(input), false);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const next = restructure(kernel);
    if (next === kernel && round > 0) break;
    kernel = clean(next, true);
  }
  // These two blur the conditions and sums that range analysis reads, so they come after it.
  kernel = apply(kernel, (current) => convertIfs(current, true));
  kernel = apply(kernel, (current) => hoistInvariants(reassociate(current)));
  return narrowBarriers(kernel);
}
