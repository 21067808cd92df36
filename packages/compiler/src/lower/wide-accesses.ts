import { sizeOf } from '../ir/scalars.ts';
import type { IrKernel, Load, Statement, Store } from '../ir/types.ts';
import { contains, rewrite } from '../ir/walk.ts';
import { analyzeAlignment } from '../optimize/index.ts';

const WIDEST_ACCESS = 16;

const lanesOf = (s: Load | Store) => (s.kind === 'load' ? s.results : s.values).length;
const isWide = (s: Statement): s is Load | Store => (s.kind === 'load' || s.kind === 'store') && lanesOf(s) > 1;

/** Splits each access of several lanes into the widest pieces that are provably aligned to their size. */
export function splitWideAccesses(kernel: IrKernel): IrKernel {
  if (![kernel, ...kernel.functions].some(({ body }) => contains(body, isWide))) return kernel;
  const alignmentOf = analyzeAlignment(kernel);
  const baseAlignment = new Map(kernel.memories.map((m) => [m.id, m.space === 'buffer' ? m.align : WIDEST_ACCESS]));

  return rewrite(kernel, (s, b) => {
    if (!isWide(s)) return undefined;
    const { memory, index, stride, offset } = s.address;
    const size = sizeOf(s.type);
    const isAligned = (at: number, bytes: number) =>
      bytes <= baseAlignment.get(memory)! &&
      (index.kind === 'constant'
        ? ((Number(index.value) % bytes) * stride + at) % bytes === 0
        : (Math.min(alignmentOf(index), bytes) * stride) % bytes === 0 && at % bytes === 0);

    for (let lane = 0; lane < lanesOf(s); ) {
      const at = offset + lane * size;
      const width = [4, 2].find((n) => size >= 4 && lane + n <= lanesOf(s) && isAligned(at, n * size)) ?? 1;
      const address = { ...s.address, offset: at };
      if (s.kind === 'load') b.emit({ ...s, address, results: s.results.slice(lane, lane + width) });
      else b.emit({ ...s, address, values: s.values.slice(lane, lane + width) });
      lane += width;
    }
    return s.kind === 'load' ? s.results : [];
  });
}
