import { constant } from '../ir/scalars.ts';
import type { IrKernel } from '../ir/types.ts';
import { isAccess, resultsOf, rewrite } from '../ir/walk.ts';

/** Puts each guarded access under an `if`, for languages with no predicated instructions. */
export function expandGuards(kernel: IrKernel): IrKernel {
  return rewrite(kernel, (statement, builder) => {
    if (!isAccess(statement) || !statement.guard) return undefined;
    const results = resultsOf(statement);
    const variables = results.map(({ type }) => builder.declare(constant(type, 0)));
    builder.if(statement.guard, () => {
      builder.emit({ ...statement, guard: undefined });
      for (const [i, variable] of variables.entries()) builder.set(variable, results[i]!);
    });
    return variables.map((variable) => builder.get(variable));
  });
}
