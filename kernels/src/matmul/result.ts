/** What all of matmul's kernels share: their parameters, and how a sum becomes an element of the result. */
import {
  type BodyParams,
  f32,
  f64,
  gpu,
  helper,
  i32,
  inout,
  input,
  type KernelArray,
  output,
  type Params,
  type ScalarType,
} from '@lockstep-gpu/core';

export type Float = ScalarType<'f16' | 'f32' | 'f64'>;

export const sumTypeFor = (type: Float): Float => (type.name === 'f64' ? f64 : f32);

/** Where an element lies in the result. */
export interface MatrixPlace {
  readonly row: number;
  readonly column: number;
  readonly batch: number;
}

export type Epilogue<P extends Params> = (value: number, place: MatrixPlace, args: BodyParams<P>) => number;

/** All that a kernel depends on of the result. */
export interface Finish {
  readonly type: Float;
  /** Beta is not 0. */
  readonly adds: boolean;
  /** The buffer has elements that are not part of the result. */
  readonly hasGaps: boolean;
  readonly epilogue: Epilogue<Params> | undefined;
  readonly params: Params;
}

/** The library's own parameters start with `$`, which keeps them apart from the epilogue's. */
export const resultParams = ({ type, adds, hasGaps, params }: Finish, sumType: Float) => ({
  $out: (adds || hasGaps ? inout(type) : output(type)) as ReturnType<typeof inout<Float>>,
  $ldc: i32,
  $batchStrideC: i32,
  $m: i32,
  $n: i32,
  $batches: i32,
  $alpha: sumType,
  $beta: sumType,
  ...(params as object),
});

export type ResultArguments = BodyParams<ReturnType<typeof resultParams>>;

/** Slices of the depth are multiples of this. */
export const SLICE_UNIT = 64;

export const operandParams = (type: Float) => ({
  $a: input(type),
  $b: input(type),
  $lda: i32,
  $ldb: i32,
  $batchStrideA: i32,
  $batchStrideB: i32,
  $k: i32,
  $sliceUnits: i32,
});

type ProductArguments = ResultArguments & BodyParams<ReturnType<typeof operandParams>>;

/** All that a kernel depends on of the operands. */
export interface Operands {
  readonly type: Float;
  readonly transposeA: boolean;
  readonly transposeB: boolean;
}

/** The launch's product, as the tile product describes one. The host has checked that it lies within its buffers. */
export const productOf = helper({
  uses: () => [gpu, SLICE_UNIT],
  body: (args: ProductArguments, { transposeA, transposeB }: Operands) => ({
    a: {
      data: gpu.unchecked(args.$a),
      offset: 0,
      stride: args.$lda,
      batchStride: args.$batchStrideA,
      transposed: transposeA,
    },
    b: {
      data: gpu.unchecked(args.$b),
      offset: 0,
      stride: args.$ldb,
      batchStride: args.$batchStrideB,
      transposed: transposeB,
    },
    m: args.$m,
    n: args.$n,
    k: args.$k,
    batches: args.$batches,
    sliceLength: args.$sliceUnits * SLICE_UNIT,
  }),
});

const storeWhole = helper({
  uses: () => [gpu],
  body(out: KernelArray<number>, index: number, values: number[]): void {
    if (values.length === 2) gpu.store2(out, index, values);
    else for (const i of gpu.unroll(0, values.length, 4)) gpu.store4(out, index + i, values.slice(i, i + 4));
  },
});

/**
 * Gives the function that finishes and stores a run of one row's sums. The run starts inside the result, and may stick
 * out. When the depth is cut into slices, each has its own copy of all the batches.
 */
export const storer = helper({
  uses: () => [gpu, storeWhole],
  body(args: ResultArguments, { adds, epilogue }: Pick<Finish, 'adds' | 'epilogue'>, batch: number, slice: number) {
    const out = gpu.unchecked(args.$out);
    const origin = (slice * args.$batches + batch) * args.$batchStrideC;
    return (row: number, column: number, sums: readonly number[]): void => {
      const [index, room] = [origin + row * args.$ldc + column, args.$n - column];
      const values = sums.map((sum, i) => {
        // Lanes that stick out stand in the last column, where the epilogue may index safely.
        const lane = i === 0 ? 0 : Math.min(i, room - 1);
        const value = adds ? gpu.fma(args.$alpha, sum, args.$beta * out[index + lane]!) : args.$alpha * sum;
        return epilogue ? epilogue(value, { row, column: column + lane, batch }, args as never) : value;
      });
      if (values.length > 1 && room >= values.length) storeWhole(out, index, values);
      else {
        out[index] = values[0]!;
        for (const i of gpu.unroll(1, values.length - 1)) if (i < room) out[index + i] = values[i]!;
      }
    };
  },
});
