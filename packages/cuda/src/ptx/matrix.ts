/** Prints matrix products and the loads and copies that feed them. */
import type { Copy, MatrixLoad, Mma, Value } from '@lockstep-gpu/compiler';
import type { Writer } from '@lockstep-gpu/native';
import { copyText, matrixLoadText, mmaText } from '@lockstep-gpu/native';
import type { Memories } from './memory.ts';

const registers = (w: Writer, values: readonly Value[]) => values.map((value) => w.inRegister(value));

export function printMma(w: Writer, { format, results, left, right, sum }: Mma, sm: number): void {
  // tf32 operands must be untyped bits. The assembler drops these moves.
  const factors = (values: readonly Value[]) =>
    format === 'tf32' ? values.map((value) => w.compute('b32', 'mov.b32', value)) : registers(w, values);
  const operands = {
    results: registers(w, results),
    left: factors(left),
    right: factors(right),
    sum: registers(w, sum),
  };
  for (const text of mmaText(format, sm, operands)) w.emit(text);
}

export function printMatrixLoad(w: Writer, memories: Memories, { transposed, results, source }: MatrixLoad): void {
  w.emit(matrixLoadText(transposed, registers(w, results), memories.address(source)));
}

export function printCopy(w: Writer, memories: Memories, { bytes, target, source, reads }: Copy): void {
  const bytesRead = reads && w.compute('b32', 'selp.b32', bytes, 0, w.inRegister(reads));
  w.emit(copyText(bytes, true, memories.address(target), memories.address(source), bytesRead));
}
