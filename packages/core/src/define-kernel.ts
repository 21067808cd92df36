import { type Params, validate } from '@lockstep-gpu/compiler';
import { type Kernel, type KernelSource, makeKernel } from './kernel.ts';

/** Makes a kernel from any source of IR, which it validates. A front end calls this; `kernel` is the one for TypeScript. */
export function defineKernel<P extends Params, B = unknown>(definition: KernelSource<P, B>): Kernel<P, B> {
  return makeKernel({
    ...definition,
    translate(shape) {
      const ir = definition.translate(shape);
      validate(ir);
      return ir;
    },
  });
}
