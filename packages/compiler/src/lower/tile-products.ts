/** Decides which launches may hand their tile products to the device's engine. The rest run the portable code. */
import { constant, isConstant } from '../ir/scalars.ts';
import { TILE_STEP_BYTES, tileElementBytes, tileExtentOf } from '../ir/tile-product.ts';
import type { BufferMemory, IrKernel, LaunchCount, TileOperand, TileProduct } from '../ir/types.ts';
import { rewrite, visit } from '../ir/walk.ts';

/** What the engine asks of every address and stride. */
const ALIGNMENT = 16;

type WordsTest = (words: Uint32Array) => boolean;

/** The kernel's tile product statements, in order. */
export function tileProductsOf(kernel: IrKernel): TileProduct[] {
  const found: TileProduct[] = [];
  visit(kernel.body, (s) => s.kind === 'tileProduct' && found.push(s));
  return found;
}

const bufferOf = ({ memories }: IrKernel, { memory }: TileOperand) =>
  memories.find(({ id }) => id === memory) as BufferMemory;

const read = (words: Uint32Array, count: LaunchCount) =>
  typeof count === 'number' ? count : Math.imul(words[count.word]!, count.factor);

function operandTest(kernel: IrKernel, s: TileProduct, operand: TileOperand, across: LaunchCount): WordsTest {
  const extent = tileExtentOf(s, operand, across);
  const { lengthWord, elementSize } = bufferOf(kernel, operand);
  return (words) => {
    const inner = read(words, extent.inner);
    const outer = read(words, extent.outer);
    const batches = read(words, s.batches);
    const offset = read(words, operand.offset);
    const stride = read(words, operand.stride);
    const batchStride = read(words, operand.batchStride);
    return (
      Math.min(inner, outer, batches) > 0 &&
      Math.min(offset, stride - inner, batchStride) >= 0 &&
      (offset | stride | batchStride) % (ALIGNMENT / elementSize) === 0 &&
      offset + (batches - 1) * batchStride + (outer - 1) * stride + inner <= words[lengthWord!]!
    );
  };
}

/**
 * Whether a launch with these words may have `Specialization.tileEngine`: every matrix is aligned and lies inside its
 * buffer, and slices of k end where a step does. Undefined if the kernel has no tile product.
 */
export function tileEngineTestOf(kernel: IrKernel): WordsTest | undefined {
  const tests = tileProductsOf(kernel).flatMap((s): WordsTest[] => [
    operandTest(kernel, s, s.a, s.m),
    operandTest(kernel, s, s.b, s.n),
    (words) => {
      const length = read(words, s.sliceLength);
      return length >= read(words, s.k) || (length > 0 && (length * tileElementBytes(s)) % TILE_STEP_BYTES === 0);
    },
  ]);
  return tests.length > 0 ? (words) => tests.every((test) => test(words)) : undefined;
}

/** Makes each tile product's result a constant, and keeps only those that the engine will run. Specialise first. */
export function resolveTileProducts(kernel: IrKernel, hasEngine: boolean): IrKernel {
  if (tileProductsOf(kernel).length === 0) return kernel;
  return rewrite(kernel, (s, b) => {
    // The code that is not chosen goes at once, to spare the passes ahead of the optimiser.
    if (s.kind === 'if' && isConstant(s.condition)) {
      b.emit({ kind: 'block', label: b.id(), body: s.condition.value ? s.consequent : s.alternate });
      return [];
    }
    if (s.kind !== 'tileProduct') return undefined;
    const runs = hasEngine && [s.a, s.b].every((operand) => bufferOf(kernel, operand).align === ALIGNMENT);
    if (runs) b.emit(s);
    return [constant('bool', runs)];
  });
}
