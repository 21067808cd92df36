import type { Buffer, LaunchBox, LaunchBoxTable, ScalarType, Target } from '@lockstep-gpu/core';
import { matmulKernel, type Tiling } from './matmul-kernel.ts';
import {
  checkCounts,
  checkOperands,
  checkShape,
  generic,
  type OutputOption,
  perType,
  produce,
  refuse,
} from './operands.ts';

const tiling = (rows: number, columns: number, depth: number, tm: number, tn: number, occ = 0, unroll = depth) => ({
  nt: (rows / tm) * (columns / tn),
  occ,
  rows,
  columns,
  depth,
  tm,
  tn,
  unroll,
});

/** Tiles for products that fill the device, or for `small` ones, which need more groups to do so. */
function tilings(type: ScalarType, small: boolean): LaunchBox<Tiling> {
  return ({ features, limits }: Target): LaunchBoxTable<Tiling> => {
    // An emulated multiply-add is hundreds of instructions, so there is nothing to gain from repeating it in the code.
    if (type.name === 'f64' && !features.f64) return { default: tiling(16, 16, 16, 2, 2, 0, 1) };
    const modest = tiling(32, 32, 8, 4, 4);
    if (small || limits.maxGroupThreads < 256 || limits.maxSharedBytes < 34_000) return { default: modest };
    if (type.name === 'f32') return { default: tiling(64, 64, 16, 4, 4), nvidia: tiling(128, 128, 16, 8, 8, 2) };
    return { default: modest, sm_70: tiling(128, 64, 8, 8, 8, 2) };
  };
}

const kernels = perType((type) =>
  [false, true].map((transposeB) => [false, true].map((small) => matmulKernel(type, transposeB, tilings(type, small)))),
);

/** With fewer large tiles than this, a GPU's multiprocessors would stand idle. */
const FEWEST_LARGE_TILES = 64;

export interface MatmulOptions<T extends ScalarType> extends OutputOption<T> {
  /** The result is m×n, and `a` is m×k. */
  readonly m: number;
  readonly n: number;
  readonly k: number;
  /** `b` is n×k, not k×n. */
  readonly transposeB?: boolean | undefined;
}

/** The row-major product A·B or A·Bᵀ. Each element is a chain of fused multiply-adds in the order of k. */
export function matmul<T extends ScalarType<'f32' | 'f64'>>(
  a: Buffer<T>,
  b: Buffer<T>,
  options: MatmulOptions<T>,
): Buffer<T> {
  const { m, n, k, transposeB = false, out }: Partial<MatmulOptions<T>> = options ?? {};
  checkOperands('matmul', { a, b }, out);
  const { type, device } = a;
  if (type.name !== 'f32' && type.name !== 'f64') throw refuse('matmul', `\`a\` holds ${type.name}, not f32 or f64`);
  if (typeof transposeB !== 'boolean') throw refuse('matmul', `\`transposeB\` is ${String(transposeB)}, not a boolean`);
  checkCounts('matmul', { m, n, k });
  checkShape('matmul', 'a', a, [m, k]);
  checkShape('matmul', 'b', b, transposeB ? [n, k] : [k, n]);
  checkShape('matmul', 'out', out, [m, n]);

  const [large, small] = kernels(type)[Number(transposeB)]!;
  const tilesOf = (kernel: NonNullable<typeof large>) => {
    const { rows, columns } = kernel.boxFor(device.info);
    return Math.ceil(m / rows) * Math.ceil(n / columns);
  };
  const isThin = Math.min(m, n) * 2 <= large!.boxFor(device.info).rows;
  const kernel = isThin || tilesOf(large!) < FEWEST_LARGE_TILES ? small! : large!;
  return produce(a, m * n, out, [a, b], (c) =>
    device.launch(kernel, { c: generic(c), a: generic(a), b: generic(b), m, n, k }, { groups: tilesOf(kernel) }),
  );
}
