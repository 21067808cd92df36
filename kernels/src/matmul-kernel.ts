/**
 * A register-tiled matrix product. A group computes a `rows`×`columns` tile of C, and each thread a `tm`×`tn` part of
 * it. The operands pass through shared memory in slices of `depth`, double-buffered, so that one barrier a slice is
 * enough and the next slice's loads are in flight during the arithmetic.
 */
import {
  gpu,
  helper,
  i32,
  input,
  type KernelArray,
  kernel,
  type LaunchBox,
  output,
  type ReadonlyKernelArray,
  type ScalarType,
} from '@lockstep-gpu/core';

export interface Tiling {
  /** `rows / tm * columns / tn`, a multiple of 32. */
  readonly nt: number;
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
  readonly tm: number;
  readonly tn: number;
  /** Steps of a slice that are unrolled together. */
  readonly unroll: number;
}

/** Rows of a staged slice are this much longer than the tile, which spreads transposing stores over the banks. */
const PADDING = 4;

/**
 * Moves slices of one operand into shared memory, as `depth` rows of `width`. The operand is `extent`×`k` if `alongK`,
 * else `k`×`extent`, and the tile covers `width` of its extent from `start` on.
 */
const stager = helper({
  uses: () => [gpu, PADDING],
  body(
    matrix: ReadonlyKernelArray<number>,
    alongK: boolean,
    extent: number,
    k: number,
    start: number,
    width: number,
    { nt, depth }: Tiling,
  ) {
    const pitch = width + PADDING;
    const staged = gpu.shared(gpu.typeOf(matrix), 2 * depth * pitch);
    const quadsPerLine = (alongK ? depth : width) / 4;
    const places = gpu.unroll((width * depth) / 4 / nt).map((step) => {
      const quad = step * nt + gpu.localId.x;
      const [line, along] = [Math.floor(quad / quadsPerLine), (quad % quadsPerLine) * 4];
      return alongK ? { across: line, deep: along } : { across: along, deep: line };
    });
    // Lines past the edge repeat the last one: they feed only results that are never stored.
    const indexOf = (across: number, deep: number) =>
      alongK ? Math.min(start + across, extent - 1) * k + deep : deep * extent + start + across;

    return {
      /** Whether a slice that ends within `k` can be read without looking at each element's place. */
      isRegular: alongK || extent - start >= width,
      fetch: (k0: number) => places.map(({ across, deep }) => gpu.load4(matrix, indexOf(across, k0 + deep))),
      fetchEdge: (k0: number) =>
        places.map(({ across, deep }) =>
          gpu.unroll(4).map((lane) => {
            const inside = alongK ? deep + lane < k - k0 : deep < k - k0 && across + lane < extent - start;
            return inside ? matrix[indexOf(across, k0 + deep) + lane]! : 0;
          }),
        ),
      stage(half: number, quads: number[][]) {
        places.forEach(({ across, deep }, step) => {
          const to = (half * depth + deep) * pitch + across;
          if (alongK) for (const lane of gpu.unroll(4)) staged[to + lane * pitch] = quads[step]![lane]!;
          else gpu.store4(staged, to, quads[step]!);
        });
      },
      at: (half: number, deep: number, across: number) => staged[(half * depth + deep) * pitch + across]!,
      quadAt: (half: number, deep: number, across: number) => gpu.load4(staged, (half * depth + deep) * pitch + across),
    };
  },
});

type Stager = ReturnType<typeof stager>;

/**
 * A thread's `count` places along one side of the tile. They come in runs of 16 bytes, spread out so that neighbouring
 * threads read neighbouring runs, free of bank conflicts.
 */
const spread = helper({
  uses: () => [gpu],
  body(thread: number, count: number, width: number, elementSize: number) {
    const run = Math.min(count, 16 / elementSize);
    const places = gpu
      .unroll(count)
      .map((i) => Math.floor(i / run) * ((width * run) / count) + thread * run + (i % run));
    const read = (operand: Stager, half: number, deep: number) => {
      if (run < 4) return places.map((place) => operand.at(half, deep, place));
      const quads = gpu.unroll(0, count, 4).map((i) => operand.quadAt(half, deep, places[i]!));
      return places.map((_, i) => quads[i >> 2]![i & 3]!);
    };
    return { run, places, read };
  },
});

/** Stores one row of a thread's results, in quads where the tile lies wholly inside. */
const storeRow = helper({
  uses: () => [gpu],
  body(c: KernelArray<number>, rowStart: number, columnsLeft: number, places: number[], run: number, sums: number[]) {
    for (const j of gpu.unroll(0, places.length, run)) {
      if (run === 4 && columnsLeft - places[j]! >= 4) gpu.store4(c, rowStart + places[j]!, sums.slice(j, j + 4));
      else
        for (const lane of gpu.unroll(j, j + run))
          if (places[lane]! < columnsLeft) c[rowStart + places[lane]!] = sums[lane]!;
    }
  },
});

export const matmulKernel = (type: ScalarType<'f32'>, transposeB: boolean, launchBox: LaunchBox<Tiling>) =>
  kernel({
    name: 'matmul',
    params: { c: output(type), a: input(type), b: input(type), m: i32, n: i32, k: i32 },
    launchBox,
    checked: false,
    uses: () => [type, transposeB, stager, spread, storeRow],
    body({ c, a, b, m, n, k }, gpu, box) {
      const { rows, columns, depth, tm, tn, unroll } = box;
      const tilesAcross = Math.ceil(n / columns);
      const tileRow = Math.floor(gpu.groupId.x / tilesAcross);
      const [top, left] = [tileRow * rows, (gpu.groupId.x - tileRow * tilesAcross) * columns];
      const fromA = stager(a, true, m, k, top, rows, box);
      const fromB = stager(b, transposeB, n, k, left, columns, box);

      // 32 consecutive threads form a 4×8 patch, whose reads of a slice are mostly broadcasts.
      const patch = gpu.localId.x >> 5;
      const patchesAcross = columns / tn / 8;
      const down = spread(Math.floor(patch / patchesAcross) * 4 + ((gpu.localId.x >> 3) & 3), tm, rows, type.size);
      const across = spread((patch % patchesAcross) * 8 + (gpu.localId.x & 7), tn, columns, type.size);
      const sums = gpu.unroll(tm).map(() => gpu.unroll(tn).map(() => gpu.cast(type, 0)));

      const accumulate = (half: number, deep: number) => {
        const [column, row] = [down.read(fromA, half, deep), across.read(fromB, half, deep)];
        for (const i of gpu.unroll(tm)) {
          for (const j of gpu.unroll(tn)) sums[i]![j] = gpu.fma(column[i]!, row[j]!, sums[i]![j]!);
        }
      };
      const fetch = (operand: Stager, k0: number) =>
        operand.isRegular && k - k0 >= depth ? operand.fetch(k0) : operand.fetchEdge(k0);

      fromA.stage(0, fetch(fromA, 0));
      fromB.stage(0, fetch(fromB, 0));
      const slices = Math.ceil(k / depth);
      for (let slice = 0; slice < slices; slice++) {
        gpu.barrier();
        const half = slice & 1;
        // The last round fetches its own slice again, which is cheaper than branching around the loads.
        const next = Math.min(slice + 1, slices - 1) * depth;
        const [nextA, nextB] = [fetch(fromA, next), fetch(fromB, next)];
        if (unroll === depth) for (const deep of gpu.unroll(depth)) accumulate(half, deep);
        else
          for (let deep = 0; deep < depth; deep += unroll)
            for (const i of gpu.unroll(unroll)) accumulate(half, deep + i);
        fromA.stage(half ^ 1, nextA);
        fromB.stage(half ^ 1, nextB);
      }

      for (const i of gpu.unroll(tm)) {
        const row = down.places[i]!;
        if (row < m - top) storeRow(c, (top + row) * n + left, n - left, across.places, across.run, sums[i]!);
      }
    },
  });
