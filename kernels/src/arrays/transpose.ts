import { type Buffer, type Device, i32, input, kernel, output, type ScalarType } from '@lockstep-gpu/core';
import { checkShape } from '../operands.ts';
import { produce } from '../results.ts';
import { generic, specialize } from '../specialize.ts';
import { checkMatrix, type MatrixOptions, powerOfTwoFrom } from './shapes.ts';
import { transposeInQuads } from './transpose-quads.ts';

interface Tiling {
  /** The rows and columns of the input that one group moves: powers of two. */
  readonly high: number;
  readonly wide: number;
  /** Elements that a thread moves with one instruction. */
  readonly run: 1 | 4;
  readonly nt: number;
}

const BANKS = 32;

/** In tiles. */
const BAND = 8;

/** A tile goes through shared memory, so that both its loads and its stores run along rows. */
const transposeKernel = specialize((_, type: ScalarType, { high, wide, run, nt }: Tiling) => {
  // The stage's lines follow the tile's longer side, and are padded so that crossing them meets each bank once.
  const [lines, pitch] = [Math.min(high, wide), Math.max(high, wide) + Math.max(BANKS / Math.min(high, wide), 1)];
  const [rowStep, columnStep] = high > wide ? [1, pitch] : [pitch, 1];
  return kernel({
    name: 'transpose',
    params: {
      out: output(type as ScalarType<'f32'>),
      matrix: input(type as ScalarType<'f32'>),
      rows: i32,
      columns: i32,
    },
    launchBox: { default: { nt } },
    checked: false,
    uses: () => [BAND, high, wide, run, lines, pitch, rowStep, columnStep],
    body({ out, matrix, rows, columns }, gpu, { nt }) {
      const stage = gpu.shared(gpu.typeOf(matrix), lines * pitch);
      // Groups go down the input in bands, so that tiles which share a sector of either matrix run together.
      const tilesDown = Math.ceil(rows / high);
      const firstInBand = Math.floor(gpu.groupId.x / (tilesDown * BAND)) * BAND;
      const band = Math.min(Math.ceil(columns / wide) - firstInBand, BAND);
      const place = gpu.groupId.x - firstInBand * tilesDown;
      const [top, left] = [Math.floor(place / band) * high, (firstInBand + (place % band)) * wide];
      /** The thread's places in a tile whose lines have `length` elements. */
      const placesAlong = (length: number) => {
        const own = gpu.localId.x * run;
        return gpu.unroll(0, high * wide, nt * run).map((start) => ({
          line: Math.floor(start / length) + (own >> Math.log2(length)),
          along: (start % length) + (own & (length - 1)),
        }));
      };
      const [reads, writes] = [placesAlong(wide), placesAlong(high)];

      // Past an edge a thread reads the edge again, which keeps its loads free of branches.
      const runs = reads.map(({ line, along }) => {
        const i = Math.min(top + line, rows - 1) * columns + Math.min(left + along, columns - run);
        return run === 4 ? gpu.load4(matrix, i) : [matrix[i]!];
      });
      reads.forEach(({ line, along }, step) => {
        for (const k of gpu.unroll(run)) stage[line * rowStep + (along + k) * columnStep] = runs[step]![k]!;
      });
      gpu.barrier();
      for (const { line, along } of writes) {
        const values = gpu.unroll(run).map((k) => stage[(along + k) * rowStep + line * columnStep]!);
        if (line < columns - left && along < rows - top) {
          const i = (left + line) * rows + top + along;
          if (run === 4) gpu.store4(out, i, values);
          else out[i] = values[0]!;
        }
      }
    },
  });
});

const SECTOR_BYTES = 32;

function tilingFor({ info: { backend, limits } }: Device, type: ScalarType, rows: number, columns: number): Tiling {
  const run = type.size === 4 && rows % 4 === 0 && columns % 4 === 0 ? 4 : 1;
  // Where the result's rows start within a sector, longer runs have fewer ragged ends.
  const isRagged = (rows * type.size) % SECTOR_BYTES !== 0;
  const hasRoom = type.size === 4 && limits.maxSharedBytes >= 2 ** 15 && limits.maxGroupThreads >= 512;
  // On WebGPU small tiles measure faster, if their accesses are wide and aligned.
  const side = hasRoom && (backend !== 'webgpu' || run === 1 || isRagged) ? 64 : 32;
  // There the groups of a multiprocessor also have little shared memory between them.
  const area = backend === 'webgpu' ? Math.min(side ** 2, 2048) : side ** 2;
  const narrowest = Math.min(powerOfTwoFrom(columns), isRagged ? side / 2 : side);
  const high = Math.min(powerOfTwoFrom(rows), area / narrowest);
  return { high, wide: area / high, run, nt: area / 8 };
}

function transposeInTiles(matrix: Buffer<ScalarType>, rows: number, columns: number, out: Buffer<ScalarType>) {
  const tiling = tilingFor(matrix.device, matrix.type, rows, columns);
  matrix.device.launch(
    transposeKernel(matrix.type, tiling),
    { out: generic(out), matrix: generic(matrix), rows, columns },
    { groups: Math.ceil(rows / tiling.high) * Math.ceil(columns / tiling.wide) },
  );
}

/** The columns×rows matrix whose rows are the input's columns. */
export function transpose<T extends ScalarType>(matrix: Buffer<T>, options: MatrixOptions<T>): Buffer<T> {
  checkMatrix('transpose', matrix, options);
  const { rows, columns, out } = options;
  checkShape('transpose', 'out', out, [columns, rows]);
  if (rows <= 1 || columns <= 1) return produce(matrix, matrix.length, out, [], (result) => result.copyFrom(matrix));
  const run = matrix.type.size < 4 ? transposeInQuads : transposeInTiles;
  return produce(matrix, matrix.length, out, [matrix], (result) => run(matrix, rows, columns, result));
}
