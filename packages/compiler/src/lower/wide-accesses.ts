import type { Builder } from '../ir/builder.ts';
import { sizeOf } from '../ir/scalars.ts';
import type { Address, IrKernel, Load, Statement, Store, Value } from '../ir/types.ts';
import { contains, laneCountOf, resultsOf, rewrite } from '../ir/walk.ts';
import { analyzeAlignment } from '../optimize/index.ts';
import { int, uint } from './emit.ts';

const WIDEST_ACCESS = 16;

const isWide = (s: Statement): s is Load | Store => (s.kind === 'load' || s.kind === 'store') && laneCountOf(s) > 1;

/** The same aligned byte, with a stride and an offset of whole words. */
function inWords(b: Builder, address: Address): Address {
  const { index, stride, offset } = address;
  if (index.kind === 'constant')
    return { ...address, index: int(0), stride: 4, offset: Number(index.value) * stride + offset };
  const shift = stride % 2 ? 2 : stride % 4 ? 1 : 0;
  return { ...address, index: b.op('shr', index, uint(shift)), stride: stride * 2 ** shift };
}

/** Moves 8- or 16-bit lanes as the whole words that they fill, and gives a load's results. */
function accessAsWords(b: Builder, s: Load | Store): Value[] {
  const address = inWords(b, s.address);
  const bits = 8 * sizeOf(s.type);
  const shifts = Array.from({ length: 32 / bits }, (_, i) => i * bits);
  const mask = (value: Value) => b.op('and', value, int(2 ** bits - 1));
  const words = Array.from({ length: laneCountOf(s) / shifts.length }, (_, i) => i * shifts.length);
  if (s.kind === 'store') {
    const pack = (first: number) =>
      shifts.map((shift, i) => b.op('shl', mask(s.values[first + i]!), uint(shift))).reduce((x, y) => b.op('or', x, y));
    b.emit({ ...s, address, type: 'i32', values: words.map(pack) });
    return [];
  }
  const results = words.map(() => b.register('i32'));
  b.emit({ ...s, address, type: 'i32', results });
  const extract = (word: Value, shift: number) =>
    s.type.startsWith('u')
      ? mask(b.op('shr', word, uint(shift)))
      : b.op('shr', b.op('shl', word, uint(32 - bits - shift)), uint(32 - bits));
  return results.flatMap((word) => shifts.map((shift) => extract(word, shift)));
}

/** Gives a test of whether an address is provably a multiple of `bytes`. */
export function alignmentTest(kernel: IrKernel): (address: Address, bytes: number) => boolean {
  const alignmentOf = analyzeAlignment(kernel);
  const baseAlignment = new Map(kernel.memories.map((m) => [m.id, m.space === 'buffer' ? m.align : WIDEST_ACCESS]));
  return ({ memory, index, stride, offset }, bytes) =>
    bytes <= baseAlignment.get(memory)! &&
    (index.kind === 'constant'
      ? ((Number(index.value) % bytes) * stride + offset) % bytes === 0
      : (Math.min(alignmentOf(index), bytes) * stride) % bytes === 0 && offset % bytes === 0);
}

/** Splits each access of several lanes into the widest pieces that are provably aligned to their size. */
export function splitWideAccesses(kernel: IrKernel): IrKernel {
  if (![kernel, ...kernel.functions].some(({ body }) => contains(body, isWide))) return kernel;
  const isAligned = alignmentTest(kernel);

  return rewrite(kernel, (s, b) => {
    if (!isWide(s)) return undefined;
    const size = sizeOf(s.type);
    const results: Value[] = [];
    for (let lane = 0; lane < laneCountOf(s); ) {
      const address = { ...s.address, offset: s.address.offset + lane * size };
      const fits = (n: number) => n * size >= 4 && lane + n <= laneCountOf(s) && isAligned(address, n * size);
      const width = [16, 8, 4, 2].find(fits) ?? 1;
      const piece =
        s.kind === 'load'
          ? { ...s, address, results: s.results.slice(lane, lane + width) }
          : { ...s, address, values: s.values.slice(lane, lane + width) };
      if (size < 4 && width > 1) results.push(...accessAsWords(b, piece));
      else {
        b.emit(piece);
        results.push(...resultsOf(piece));
      }
      lane += width;
    }
    return results;
  });
}
