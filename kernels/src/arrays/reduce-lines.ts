/** Reducing each row or each column of a matrix. */
import { type Buffer, i32, type ScalarType } from '@lockstep-gpu/core';
import { map } from '../device/map.ts';
import { monoidOf } from '../device/operator.ts';
import type { ReduceOptions } from '../device/reduce.ts';
import { segmentedReduce } from '../device/segmented-reduce.ts';
import type { Monoid } from '../group/scan.ts';
import { checkShape } from '../operands.ts';
import { produce, withTemporaries } from '../results.ts';
import { runColumnReduction, runRowReduction } from './reduce-passes.ts';
import { checkMatrix, type MatrixOptions } from './shapes.ts';
import { transpose } from './transpose.ts';

/** For `reduceRows` and `reduceColumns`. */
export interface LineReduceOptions<T extends ScalarType> extends MatrixOptions<T>, ReduceOptions<T> {}

const rowStart = (_: number, row: number, { columns }: { columns: number }) => row * columns;

function reduceLines<T extends ScalarType>(call: string, matrix: Buffer<T>, options: LineReduceOptions<T>): Buffer<T> {
  checkMatrix(call, matrix, options, 'operator', 'identity', 'commutative');
  const { rows, columns, operator, identity, commutative = !operator, out } = options;
  const monoid = monoidOf(call, matrix.type, options) as Monoid<number>;
  const isRows = call === 'reduceRows';
  const [lines, length] = isRows ? [rows, columns] : [columns, rows];
  checkShape(call, 'out', out, [lines]);
  if (commutative) {
    const run = isRows ? runRowReduction : runColumnReduction;
    return produce(matrix, lines, out, [matrix], (result) => run(matrix, length, monoid, result));
  }
  // Teams take a line's elements out of order, so any other operator goes the way of segments.
  return withTemporaries((temporary) => {
    const offsets = temporary(matrix.device.alloc(i32, lines + 1));
    map(offsets, rowStart, { params: { columns: i32 }, args: { columns: length }, out: offsets });
    const items = isRows ? matrix : temporary(transpose(matrix, { rows, columns }));
    return segmentedReduce(items, offsets, { operator, identity, out });
  });
}

/** One total for each row; sums by default. */
export const reduceRows = <T extends ScalarType>(matrix: Buffer<T>, options: LineReduceOptions<T>): Buffer<T> =>
  reduceLines('reduceRows', matrix, options);

/** One total for each column; sums by default. */
export const reduceColumns = <T extends ScalarType>(matrix: Buffer<T>, options: LineReduceOptions<T>): Buffer<T> =>
  reduceLines('reduceColumns', matrix, options);
