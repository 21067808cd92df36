/** Checks a call's options against its buffers, and fills in what it leaves out. */
import type { Buffer } from '@lockstep-gpu/core';
import { checkCounts, refuse } from '../operands.ts';
import type { Float, Operands } from './result.ts';

/** How a batch of matrices lies in its buffer. */
export interface Storage {
  readonly batches: number;
  readonly lines: number;
  readonly length: number;
  readonly stride: number;
  /** 0 if there is one batch, or no element. */
  readonly batchStride: number;
  /** The elements from the first to the last. */
  readonly span: number;
}

export interface Problem {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly batches: number;
  readonly a: Storage;
  readonly b: Storage;
  readonly c: Storage;
  readonly operands: Operands;
}

export interface ShapeOptions {
  /** The result is m×n, A is m×k, and B is k×n. */
  readonly m: number;
  readonly n: number;
  readonly k: number;
  /** `a` holds a k×m matrix, whose transpose is A. */
  readonly transposeA?: boolean | undefined;
  /** `b` holds an n×k matrix, whose transpose is B. */
  readonly transposeB?: boolean | undefined;
  /** The elements from one stored row to the next; by default, the row's length. */
  readonly lda?: number | undefined;
  readonly ldb?: number | undefined;
  readonly ldc?: number | undefined;
  /** How many products; 1 by default. */
  readonly batches?: number | undefined;
  /** The elements from one matrix to the next; by default they follow one another. 0 repeats one operand. */
  readonly batchStrideA?: number | undefined;
  readonly batchStrideB?: number | undefined;
  readonly batchStrideC?: number | undefined;
}

const NAMES = {
  a: { buffer: 'a', stride: 'lda', batchStride: 'batchStrideA' },
  b: { buffer: 'b', stride: 'ldb', batchStride: 'batchStrideB' },
  c: { buffer: 'out', stride: 'ldc', batchStride: 'batchStrideC' },
} as const;

export function storageOf(
  lines: number,
  length: number,
  batches: number,
  stride = length,
  batchStride = lines * stride,
): Storage {
  const span = batches * lines * length === 0 ? 0 : (batches - 1) * batchStride + (lines - 1) * stride + length;
  return { batches, lines, length, stride, batchStride: batches > 1 && span > 0 ? batchStride : 0, span };
}

/** A packed matrix must fill its buffer, since any other length is a mistake. One with stated strides must fit. */
function checkedStorage(
  names: (typeof NAMES)[keyof typeof NAMES],
  buffer: Buffer | undefined,
  lines: number,
  length: number,
  options: ShapeOptions,
): Storage {
  const { batches = 1, [names.stride]: stride, [names.batchStride]: batchStride } = options;
  if (stride !== undefined) checkCounts('matmul', { [names.stride]: stride });
  if (batchStride !== undefined) checkCounts('matmul', { [names.batchStride]: batchStride });
  if (stride !== undefined && stride < length) {
    const cause = `\`${names.stride}\` is ${stride}, but \`${names.buffer}\` holds ${lines}×${length}`;
    throw refuse('matmul', `${cause}, so its rows would overlap. Give at least ${length}.`);
  }
  const storage = storageOf(lines, length, batches, stride, batchStride);
  const isPacked = stride === undefined && batchStride === undefined;
  const { span } = storage;
  if (buffer ? (isPacked ? buffer.length === span : buffer.length >= span) : span < 2 ** 31) return storage;

  const shape = [
    batches === 1 ? `${lines}×${length}` : `${batches} batches of ${lines}×${length}`,
    stride === undefined ? '' : `, ${names.stride} ${stride}`,
    batchStride === undefined ? '' : `, ${names.batchStride} ${batchStride}`,
  ].join('');
  const needs = `its shape (${shape}) needs ${isPacked ? '' : 'at least '}${span}`;
  if (!buffer) throw refuse('matmul', `the result is too large: ${needs} elements, and a buffer holds 2147483647`);
  const fix = `Correct the shape, or pass a view of ${buffer.length > span ? 'that length' : 'a longer buffer'}.`;
  throw refuse('matmul', `\`${names.buffer}\` has ${buffer.length} elements, but ${needs}. ${fix}`);
}

/** Results may follow one another, or lie side by side in the same rows. */
function checkApart({ batches, lines, length, stride, batchStride, span }: Storage): void {
  const one = (lines - 1) * stride + length;
  const isSideBySide = batchStride >= length && (batches - 1) * batchStride + length <= stride;
  if (span === 0 || batches === 1 || batchStride >= one || isSideBySide) return;
  const cause = `\`batchStrideC\` is ${batchStride}, so results of ${lines}×${length} with ldc ${stride} may overlap`;
  throw refuse('matmul', `${cause}. Give at least ${one}.`);
}

export function problemOf(a: Buffer<Float>, b: Buffer, out: Buffer | undefined, options: ShapeOptions): Problem {
  const { m, n, k, batches = 1, transposeA = false, transposeB = false } = options;
  checkCounts('matmul', { m, n, k, batches });
  const left = checkedStorage(NAMES.a, a, transposeA ? k : m, transposeA ? m : k, options);
  const right = checkedStorage(NAMES.b, b, transposeB ? n : k, transposeB ? k : n, options);
  const c = checkedStorage(NAMES.c, out, m, n, options);
  checkApart(c);
  // A packed column is a line too, and the stride of a single line means nothing. Then vectors are read in quads.
  const isLineA = m === 1 && (!transposeA || left.stride === 1);
  const isLineB = n === 1 && (transposeB || right.stride === 1);
  return {
    m,
    n,
    k,
    batches,
    a: isLineA ? { ...left, lines: 1, length: k, stride: 0 } : left,
    b: isLineB ? { ...right, lines: 1, length: k, stride: 0 } : right,
    c,
    operands: { type: a.type, transposeA: transposeA && !isLineA, transposeB: transposeB || isLineB },
  };
}
