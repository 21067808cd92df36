import type { Body, IrKernel, Statement } from '../ir/types.ts';
import { contains, mapBodies } from '../ir/walk.ts';

/**
 * Turns each `return` in a block or loop into a `break` out of the whole body. To WGSL, threads that part ways in a
 * construct with a `return` in it never meet again, even if the whole group decides on the `return` together.
 */
export function breakInsteadOfReturning(kernel: IrKernel): IrKernel {
  const label = kernel.nextId;
  const convert = (body: Body, isNested: boolean): Body =>
    body.map((s): Statement => {
      if (s.kind === 'return' && isNested) return { kind: 'break', label, at: s.at };
      return mapBodies(s, (nested) => convert(nested, isNested || s.kind !== 'if'));
    });
  const body = convert(kernel.body, false);
  if (!contains(body, (s) => s.kind === 'break' && s.label === label)) return kernel;
  return { ...kernel, body: [{ kind: 'block', label, body }], nextId: label + 1 };
}
