/** A product's two operands look alike from inside: each runs along the depth, and across the result. */
import { gpu, helper, type ReadonlyKernelArray } from '@lockstep-gpu/core';
import type { Tile, TileMatrix } from './tile.ts';

/** An operand as seen from the corner of some part of the product. */
export interface Side {
  readonly data: ReadonlyKernelArray<number>;
  /** Whether neighbours in memory are neighbours in depth. Known at compile time. */
  readonly alongDepth: boolean;
  /** The index of the corner. */
  readonly origin: number;
  readonly stride: number;
  /** What is left from the corner on. */
  readonly width: number;
  readonly depth: number;
}

export interface Place {
  readonly across: number;
  readonly deep: number;
}

/** One batch of A and of B. */
export function sidesOf({ a, b, m, n, k }: Pick<Tile, 'a' | 'b' | 'm' | 'n' | 'k'>, batch: number): [Side, Side] {
  const sideOf = ({ data, offset, stride, batchStride }: TileMatrix, alongDepth: boolean, width: number) => ({
    data,
    alongDepth,
    origin: offset + batch * batchStride,
    stride,
    width,
    depth: k,
  });
  return [sideOf(a, !a.transposed, m), sideOf(b, b.transposed, n)];
}

/** The side from a further corner, and at most `depth` deep. */
export const sideFrom = (whole: Side, across: number, deep: number, depth: number): Side => ({
  data: whole.data,
  alongDepth: whole.alongDepth,
  stride: whole.stride,
  origin: whole.origin + (whole.alongDepth ? across * whole.stride + deep : deep * whole.stride + across),
  width: whole.width - across,
  depth: Math.min(whole.depth - deep, depth),
});

/** Lines past the edge repeat the last one: they feed only results that are never stored. */
export const indexIn = ({ alongDepth, origin, stride, width }: Side, across: number, deep: number): number =>
  origin + (alongDepth ? Math.min(across, width - 1) * stride + deep : deep * stride + across);

/** Four neighbours in memory for each place, with zeros past the edges. The places lie within `reach`. */
export const loadQuads = helper({
  uses: () => [gpu, indexIn],
  body(side: Side, places: readonly Place[], reach: Place): number[][] {
    const { data, alongDepth, width, depth } = side;
    if (reach.deep <= depth && (alongDepth || reach.across <= width)) {
      return places.map(({ across, deep }) => gpu.load4(data, indexIn(side, across, deep)));
    }
    return places.map(({ across, deep }) =>
      gpu.unroll(4).map((lane) => {
        const isInside = alongDepth ? lane < depth - deep : deep < depth && lane < width - across;
        return isInside ? data[indexIn(side, across, deep) + lane]! : 0;
      }),
    );
  },
});

/** The type that sums of a side's products have. */
export const sumTypeOf = helper({
  uses: () => [gpu],
  body: ({ data }: Side) => (gpu.typeOf(data) === gpu.f64 ? gpu.f64 : gpu.f32),
});

/** How a tile is shared out. Each 32 consecutive threads compute one part of it. */
export interface Layout {
  readonly rows: number;
  readonly columns: number;
  /** Of one stage. */
  readonly depth: number;
  readonly stages: number;
  /** Steps of plain arithmetic that are unrolled together. */
  readonly unroll: number;
  readonly part: { readonly top: number; readonly left: number; readonly rows: number; readonly columns: number };
}

/** A thread's results: `sums[i][j]` is at `rows[i]` and `columns[j]` of the tile. Columns come in runs of neighbours. */
export interface Results {
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  readonly run: number;
  readonly sums: number[][];
}

/** One way to fill the stages of shared memory, and to multiply what they hold. */
export interface Form {
  /** Starts loading the next stretch of the depth. */
  fetch(stage: number): void;
  /** Completes the oldest fetch, which is for this stage. */
  land(stage: number): void;
  /** Called once the first stage is ready. */
  start(): void;
  /** Multiplies what a stage holds. Once it has read all of it, it calls `turn`, which gives the next stage. */
  accumulate(stage: number, turn: () => number): void;
  results(): Results;
}
