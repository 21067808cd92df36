import { threadsIn } from '../features.ts';
import { constant, registerType, sizeOf } from '../ir/scalars.ts';
import type { IrKernel, ScratchMemory, Value } from '../ir/types.ts';
import { countedLoop, int, withPrologue } from './emit.ts';
import { tileProductsOf } from './tile-products.ts';

/** Starts the kernel by having the whole group clear its shared arrays. */
export function zeroSharedMemory(kernel: IrKernel): IrKernel {
  const overwritten = tileProductsOf(kernel).map(({ sums }) => sums);
  const arrays = kernel.memories.filter(
    (m): m is ScratchMemory => m.space === 'shared' && !m.unchecked && !overwritten.includes(m.id),
  );
  if (arrays.length === 0) return kernel;
  const threads = threadsIn(kernel.groupSize);
  return withPrologue(kernel, (b) => {
    const thread = b.localIndex(kernel.groupSize);
    for (const { id, length, elementSize } of arrays) {
      const bytes = length * elementSize;
      const stride = [16, 8, 4, 2, 1].find((size) => bytes % size === 0)!;
      const type = stride >= 4 ? 'u32' : stride === 2 ? 'u16' : 'u8';
      const zeros = Array.from({ length: stride / sizeOf(type) }, () => constant(registerType(type), 0));
      const clear = (index: Value, guard?: Value) =>
        b.store({ memory: id, index, stride, offset: 0 }, type, zeros, guard);
      const count = bytes / stride;
      if (count > threads) countedLoop(b, thread, count, threads, clear);
      else clear(thread, b.op('lt', thread, int(count)));
    }
    b.emit({ kind: 'barrier', scope: 'shared' });
  })[0];
}
