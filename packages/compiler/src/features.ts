import type { OpName } from './ir/ops.ts';
import type { Dim3, MatrixFormat, ValueType } from './ir/types.ts';

/** What a device does natively. Lowering emulates the rest, so a backend may claim as little as it likes. */
export interface Features {
  readonly f64: boolean;
  /** Required for native f64. */
  readonly i64: boolean;
  /** 8- and 16-bit loads and stores. */
  readonly narrowStorage: boolean;
  /** Atomic `add` on f32. */
  readonly floatAtomicAdd: boolean;
  /** The number of consecutive threads that `shuffle` and `ballot` span: a power of two up to 32, or 0 for neither. */
  readonly subgroupSize: number;
  /**
   * f32 arithmetic is IEEE 754's, subnormals apart. When false (WebGPU) the driver may reassociate and fuse, `fma` may
   * round twice, and operations have their `relaxedUlp` bounds.
   */
  readonly ieeeF32: boolean;
  /** Shared memory starts as zeros. */
  readonly zeroedSharedMemory: boolean;
  /** Functions and `call`; without it they are inlined. */
  readonly calls: boolean;
  /** The optional operations that the backend prints, each with its operand type: `'mulHi.u32'`. */
  readonly nativeOps: readonly `${OpName}.${ValueType}`[];
  /** The formats whose `mma` the backend prints. They need subgroups of 32. */
  readonly matrixFormats?: readonly MatrixFormat[];
  /** The shared memory that its printer adds for each thread of a kernel with `mma`. */
  readonly matrixStagingBytes?: number;
  /** It prints `matrixLoad`. */
  readonly matrixLoads?: boolean;
  /** It prints `copy`. */
  readonly asyncCopies?: boolean;
  /** It prints `tileProduct`. */
  readonly tileEngine?: boolean;
}

/** What is known about one launch. Core compiles a kernel once for each distinct value that it meets. */
export interface Specialization {
  /** Threads past the header's `threadCount` must do nothing. Never set for a kernel with collective statements. */
  readonly exactThreads: boolean;
  /**
   * `direct`: the device's grid is the kernel's. Otherwise the kernel's groups (one axis of them for `line`, three for
   * `box`) are numbered in rows of the header's `foldWidth` on the device's x and y axes; spare groups do nothing.
   */
  readonly grid: 'direct' | 'line' | 'box';
  /** For each buffer memory in order: the facts that `BufferMemory` documents. */
  readonly buffers: readonly { readonly align: number; readonly aliasGroup?: number }[];
  /** Argument words that hold a multiple of 4, which may let a wide access stay wide. */
  readonly multiplesOfFour: readonly number[];
  /** The launch has passed the kernel's `tileEngineTestOf`. */
  readonly tileEngine?: boolean;
}

/** The threads in a group of this size. */
export const threadsIn = ([x, y, z]: Dim3): number => x * y * z;

/** The subgroup size that a kernel sees: the device's, or 32, halved until it divides the group. */
export function subgroupSizeFor(features: Features, groupSize: Dim3): number {
  const threads = threadsIn(groupSize);
  return Math.min(features.subgroupSize || 32, threads & -threads);
}
