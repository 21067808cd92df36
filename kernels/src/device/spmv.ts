/** A segmented reduction whose terms are a row's values times their elements of the vector. */
import {
  type BodyParams,
  type Buffer,
  type DataType,
  gpu,
  helper,
  i32,
  input,
  type ScalarType,
  u32,
} from '@lockstep-gpu/core';
import type { Source } from '../group/tile.ts';
import { checkBuffers, checkOperands, checkShape, checkType, type OutputOption, outOf } from '../operands.ts';
import { produce } from '../results.ts';
import { specialize } from '../specialize.ts';
import type { Indices } from './map.ts';
import { monoidOf } from './operator.ts';
import { checkSegmented, launchReduction, reductionKernels } from './segment-totals.ts';

const spmvKernels = specialize((_, type: ScalarType, columnType: DataType, offsetType: DataType) => {
  const number = input(type as ScalarType<'f32'>);
  const params = { values: number, columns: input(columnType as typeof i32), x: number };
  const source = helper({
    uses: () => [gpu],
    body: ({ values, columns, x }: BodyParams<typeof params>): Source<number> => ({
      one: (i) => values[i]! * x[columns[i]!]!,
      four(i) {
        const places = gpu.load4(columns, i);
        return gpu.load4(values, i).map((value, lane) => value * x[places[lane]!]!);
      },
    }),
  });
  return reductionKernels(
    { name: 'spmv', params, checked: true, isCostly: true, source },
    type,
    monoidOf('spmv', type, {}),
    offsetType,
  );
});

/** A sparse matrix in compressed rows. */
export interface CsrMatrix<T extends ScalarType> {
  /** Where each row starts in `columns` and `values`, and then their length. */
  readonly offsets: Indices;
  readonly columns: Indices;
  readonly values: Buffer<T>;
}

/** The product of a sparse matrix and a vector. A column that `x` lacks fails the launch. */
export function spmv<T extends ScalarType>(
  matrix: CsrMatrix<T>,
  x: Buffer<T>,
  options: OutputOption<T> = {},
): Buffer<T> {
  const out = outOf('spmv', options);
  const { offsets, columns, values } = (matrix ?? {}) as CsrMatrix<T>;
  checkBuffers('spmv', { values, columns: columns ?? null, x: x ?? null });
  checkOperands('spmv', { values, x }, out);
  checkType('spmv', 'columns', columns, i32, u32);
  checkShape('spmv', 'columns', columns, [values.length]);
  const launch = checkSegmented('spmv', values, offsets, out);
  checkShape('spmv', 'out', out, [launch.segments]);
  const kernels = spmvKernels(values.type, columns.type, offsets.type);
  return produce(values, launch.segments, out, [offsets, columns, values, x], (out) =>
    launchReduction(kernels, launch, { values, columns, x }, { out }),
  );
}
