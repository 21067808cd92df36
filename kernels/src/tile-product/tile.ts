import type { KernelArray, ReadonlyKernelArray } from '@lockstep-gpu/core';

/** A batch of row-major matrices in a buffer. Offsets and strides count elements. */
export interface TileMatrix {
  readonly data: ReadonlyKernelArray<number> | KernelArray<number>;
  readonly offset: number;
  /** From one stored row to the next. */
  readonly stride: number;
  readonly batchStride: number;
  /** Whether the buffer holds the transpose. Known at compile time. */
  readonly transposed: boolean;
}

/** One tile of the product of an `m` by `k` matrix and a `k` by `n` one. The whole group must agree on every field. */
export interface Tile {
  /** The tile's size, known at compile time. */
  readonly rows: number;
  readonly columns: number;
  /** For f32 operands: plain arithmetic, three tf32 products that are as accurate, or one that keeps 11 bits. */
  readonly precision: 'plain' | 'split' | 'tf32';
  /** How many steps of k a tile engine keeps in shared memory. */
  readonly stages: number;
  /** For the portable form. */
  readonly tuning?: object | undefined;
  readonly a: TileMatrix;
  readonly b: TileMatrix;
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly batches: number;
  /** k is cut into slices of this length, and the sums are over one of them. */
  readonly sliceLength: number;
  /** The tile starts at row `tileRow * rows` and column `tileColumn * columns`. */
  readonly tileRow: number;
  readonly tileColumn: number;
  readonly batch: number;
  readonly slice: number;
}

/** Takes the sums for `values.length` columns from `column` on, which may reach past the last. */
export type Visit<P = unknown> = (row: number, column: number, values: readonly number[], prepared: P) => void;

/** Loads what a visit will need. The thread prepares several runs, some of them twice, before it visits any of those. */
export type Prepare<P> = (row: number, column: number, length: number) => P;
