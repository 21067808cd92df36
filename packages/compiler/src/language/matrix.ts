/** The types of `gpu.matrix`: small matrices that the 32 threads of a subgroup hold and multiply together. */
import type { MatrixFormat } from '../ir/types.ts';
import type { KernelArray, ReadonlyKernelArray } from './params.ts';

/** A matrix's place in `left × right + sum`. */
export type FragmentRole = 'left' | 'right' | 'sum';

/**
 * Known at compile time. A left or sum fragment has a multiple of 16 rows, and a right or sum fragment a multiple of 8
 * columns. The depth, which left and right share, is a multiple of 16 for f16 and of 8 otherwise.
 */
export interface FragmentType<Role extends FragmentRole = FragmentRole> {
  readonly role: Role;
  /** A sum holds f64 for `'f64'`, and f32 for the others. */
  readonly format: MatrixFormat;
  readonly rows: number;
  readonly columns: number;
}

declare const ROLE: unique symbol;

/** A matrix in the registers of a subgroup. It never changes: operations give new ones. */
export interface Fragment<Role extends FragmentRole = FragmentRole> {
  readonly [ROLE]: Role;
}

/** Where a matrix lies in an array. Its rows are contiguous, or its columns if `columnMajor`, a compile-time value. */
export type MatrixLayout = { readonly columnMajor?: boolean } & (
  | {
      /** The index of the first element; 0 by default. */
      readonly offset?: number;
      /** The elements from one row to the next, or from one column to the next. */
      readonly stride: number;
    }
  | {
      /** For swizzled tiles. It is asked only where each run of 16 bytes starts; the rest of the run follows. */
      readonly index: (row: number, column: number) => number;
    }
);

/** One of the elements of a fragment that a thread holds. */
export interface FragmentElement {
  readonly value: number;
  readonly row: number;
  readonly column: number;
}

/** `gpu.matrix`: small matrices that lie in the registers of a subgroup. */
export interface MatrixOperations {
  /** Whether the device has matrix instructions for the format. Known at compile time. */
  isNative(format: MatrixFormat): boolean;
  /** Zeros, or what `element` gives for each element that the thread holds. `i` counts those at compile time. */
  create<Role extends FragmentRole>(
    type: FragmentType<Role>,
    element?: (row: number, column: number, i: number) => number,
  ): Fragment<Role>;
  /** From a buffer or a shared array. The subgroup's threads must agree on the layout. */
  load<Role extends FragmentRole>(
    type: FragmentType<Role>,
    array: ReadonlyKernelArray<number>,
    layout: MatrixLayout,
  ): Fragment<Role>;
  /** Writes a fragment to a buffer or a shared array, converting as assignment does. */
  store(fragment: Fragment, array: KernelArray<number>, layout: MatrixLayout): void;
  /** `left × right + sum`. The whole group must reach it. */
  multiplyAdd(left: Fragment<'left'>, right: Fragment<'right'>, sum: Fragment<'sum'>): Fragment<'sum'>;
  /** Adds two fragments of one type, element by element, rounding to nearest. */
  add<Role extends FragmentRole>(a: Fragment<Role>, b: Fragment<Role>): Fragment<Role>;
  /** A new fragment, with each element changed. */
  map<Role extends FragmentRole>(
    fragment: Fragment<Role>,
    change: (value: number, row: number, column: number, i: number) => number,
  ): Fragment<Role>;
  /** The elements that the thread holds. In a sum, those at `2n` and `2n + 1` are neighbours in a row. */
  elements(fragment: Fragment): FragmentElement[];
}
