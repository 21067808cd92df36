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

/** Changes an element of a product before it is stored. */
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

/** Of two counts. Unsigned division takes half the instructions. */
export const quotient = helper({
  uses: () => [gpu],
  body: (a: number, b: number): number => gpu.i32(Math.floor(gpu.u32(a) / gpu.u32(b))),
});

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

/**
 * The way out for runs of one row's sums. A run starts inside the result, and may stick out. When the depth is cut into
 * slices, each has its own copy of all the batches.
 */
export const resultOf = helper({
  uses: () => [gpu],
  body(args: ResultArguments, { adds, epilogue }: Pick<Finish, 'adds' | 'epilogue'>, batch: number, slice: number) {
    const out = gpu.unchecked(args.$out);
    const origin = (slice * args.$batches + batch) * args.$batchStrideC;
    // Lanes that stick out stand in the last column, where the epilogue may index safely.
    const columnOf = (column: number, lane: number) =>
      lane === 0 ? column : column + Math.min(lane, args.$n - column - 1);
    const load = (row: number, column: number, length: number): number[] =>
      gpu.unroll(adds ? length : 0).map((lane) => out[origin + row * args.$ldc + columnOf(column, lane)]!);
    const store = (
      row: number,
      column: number,
      sums: readonly number[],
      old = load(row, column, sums.length),
    ): void => {
      const values = sums.map((sum, lane) => {
        const value = adds ? gpu.fma(args.$alpha, sum, args.$beta * old[lane]!) : args.$alpha * sum;
        return epilogue ? epilogue(value, { row, column: columnOf(column, lane), batch }, args as never) : value;
      });
      const [index, room] = [origin + row * args.$ldc + column, args.$n - column];
      if (values.length === 2 && room >= 2) gpu.store2(out, index, values);
      else if (values.length >= 4 && room >= values.length) {
        for (const i of gpu.unroll(0, values.length, 4)) gpu.store4(out, index + i, values.slice(i, i + 4));
      } else {
        out[index] = values[0]!;
        for (const i of gpu.unroll(1, values.length - 1)) if (i < room) out[index + i] = values[i]!;
      }
    };
    return { load, store };
  },
});
