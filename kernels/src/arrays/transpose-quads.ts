/**
 * Transposes 8- and 16-bit elements, which are too slow one at a time. Both matrices are cut into aligned quads wherever
 * their rows start, and only the reads of the stage between them take single elements.
 */
import { type Buffer, i32, input, kernel, output, type ScalarType } from '@lockstep-gpu/core';
import { generic, specialize } from '../specialize.ts';
import { powerOfTwoFrom } from './shapes.ts';

const GROUP_SIZE = 256;

/**
 * Up to this many rows or columns, a tile takes them all, and is one run in the matrix whose rows are that short. Rows of
 * the result that end within a quad gain from that for longer.
 */
const THIN = { any: 32, raggedRows: 256 };

interface Tiling {
  /** The thin side, if there is one. A tile spans it. */
  readonly thin: 'rows' | 'columns' | undefined;
  /** The rows and columns that are a group's own. */
  readonly high: number;
  readonly wide: number;
  /** Its quads start up to three elements off those, so it may stage more: this many rows, of this many quads. */
  readonly lines: number;
  readonly quads: number;
}

const quadKernel = specialize((_, type: ScalarType, { thin, high, wide, lines, quads }: Tiling) => {
  // Four rows fill an odd number of quads, so that threads which are four rows apart meet different banks.
  const block = 4 * ((thin === 'columns' ? wide : 4 * quads) | 1);
  const [slots, slotsInBlock] = thin === 'columns' ? [(lines * wide) / 4, wide] : [lines * quads, 4 * quads];
  return kernel({
    name: 'transpose',
    params: {
      out: output(type as ScalarType<'f32'>),
      matrix: input(type as ScalarType<'f32'>),
      rows: i32,
      columns: i32,
    },
    launchBox: { default: { nt: GROUP_SIZE } },
    checked: false,
    uses: () => [thin, high, wide, quads, block, slots, slotsInBlock],
    body({ out, matrix, rows, columns }, gpu, { nt }) {
      const thread = gpu.localId.x;
      const stageOf = (slot: number) => 4 * slot + Math.floor(slot / slotsInBlock) * (block - 4 * slotsInBlock);
      const stage = gpu.shared(gpu.typeOf(matrix), stageOf(slots - 1) + 4);
      const tilesDown = Math.ceil(rows / high);
      const across = Math.floor(gpu.groupId.x / tilesDown);
      const [top, left] = [(gpu.groupId.x - across * tilesDown) * high, across * wide];
      const [height, width] = [rows - top, Math.min(columns - left, wide)];

      // Past an edge a thread reads the edge again, which keeps its loads free of branches.
      const wholeQuads = matrix.length >> 2;
      const loads = gpu.unroll(0, slots, nt).map((first) => {
        const slot = first + thread;
        const [line, along] = thin === 'columns' ? [0, slot] : [Math.floor(slot / quads), slot % quads];
        const quad = (((top + Math.min(line, height - 1)) * columns + left) >> 2) + along;
        return { slot, quad, values: gpu.load4(matrix, 4 * Math.min(quad, wholeQuads - 1)) };
      });
      for (const { slot, values } of loads) if (slot < slots) gpu.store4(stage, stageOf(slot), values);
      // The matrix may end within a quad.
      if (loads[loads.length - 1]!.quad >= wholeQuads) {
        for (const { slot, quad } of loads) {
          const last = (k: number) => matrix[Math.min(4 * wholeQuads + k, matrix.length - 1)]!;
          if (slot < slots && quad === wholeQuads) gpu.store4(stage, stageOf(slot), gpu.unroll(4).map(last));
        }
      }
      gpu.barrier();

      const placeOf = (row: number, column: number) =>
        (row >> 2) * block +
        column +
        (thin === 'columns' ? (row & 3) * wide : (row & 3) * 4 * quads + ((row * columns) & 3));
      /** Writes a quad of the result, or the `room` elements of it that its run has. */
      const write = (i: number, places: readonly number[], offset: number, room: number) => {
        const at = (k: number) => stage[places[k]! + offset]!;
        if (room >= 4) gpu.store4(out, i & -4, gpu.unroll(4).map(at));
        else for (const k of gpu.unroll(3)) if (k < room) out[i + k] = at(k);
      };
      if (thin === 'rows') {
        // A step is a whole number of columns, so a thread keeps its four rows.
        const step = 4 * Math.floor(nt / rows);
        if (4 * thread >= step * rows) return;
        const places = gpu.unroll(4).map((k) => placeOf((4 * thread + k) % rows, Math.floor((4 * thread + k) / rows)));
        for (let i = 4 * thread, offset = 0; i < width * rows; i += step * rows, offset += step) {
          write(left * rows + i, places, offset, width * rows - i);
        }
        return;
      }

      // A thread's columns are a multiple of four apart, so they all reach an aligned quad after the same `lead`.
      const lanes = thin ? Math.floor(nt / wide) : 2 ** Math.ceil(Math.log2(high / 4));
      const [first, lane] = [Math.floor(thread / lanes), thread % lanes];
      const lead = -(first * rows) & 3;
      const row = lead + 4 * lane;
      const places = gpu.unroll(4).map((k) => placeOf(row + k, first));
      if (thin) {
        const end = first < wide ? Math.min(height - row, high - 4 * lane) : 0;
        for (let down = 0, offset = 0; down < end; down += 4 * lanes, offset += lanes * block) {
          write(first * rows + top + row + down, places, offset, height - row - down);
        }
      } else if (4 * lane < high) {
        for (let offset = 0; offset < width - first; offset += nt / lanes) {
          write((left + first + offset) * rows + top + row, places, offset, height - row);
        }
      }
      if (top > 0 || lane >= lead) return;
      for (let column = first; column < width; column += thin ? wide : nt / lanes) {
        out[(left + column) * rows + lane] = stage[placeOf(lane, column)]!;
      }
    },
  });
});

function tilingFor({ device, type }: Buffer, rows: number, columns: number): Tiling {
  const { backend, limits } = device.info;
  const room = (limits.maxSharedBytes >= 2 ** 15 ? 2 ** 14 : 2 ** 13) / (4 * type.size);
  const [spareRows, spareColumns] = [rows % 4 ? 4 : 0, columns % 4 ? 4 : 0];
  if (rows <= THIN.any || (spareRows && rows <= THIN.raggedRows && columns > THIN.any)) {
    // Rounded up, so that heights which are close share a kernel.
    const lines = rows <= 8 ? rows : 8 * Math.ceil(rows / 8);
    const quads = room / powerOfTwoFrom(lines);
    return { thin: 'rows', high: lines, wide: 4 * quads - spareColumns, lines, quads };
  }
  if (columns <= THIN.any) {
    const lines = (4 * room) / powerOfTwoFrom(columns);
    return { thin: 'columns', high: lines - spareRows, wide: columns, lines, quads: 0 };
  }
  // Where the result's rows start within a sector, longer runs have fewer ragged ends. WebGPU measures slower with them.
  const tallest = columns + spareColumns <= 64 ? room / 16 : spareRows && backend !== 'webgpu' ? 256 : 128;
  const lines = Math.min(powerOfTwoFrom(rows + spareRows), tallest);
  const quads = room / lines;
  return { thin: undefined, high: lines - spareRows, wide: 4 * quads - spareColumns, lines, quads };
}

/** The matrix has at least two rows and two columns. */
export function transposeInQuads(matrix: Buffer<ScalarType>, rows: number, columns: number, out: Buffer<ScalarType>) {
  const tiling = tilingFor(matrix, rows, columns);
  matrix.device.launch(
    quadKernel(matrix.type, tiling),
    { out: generic(out), matrix: generic(matrix), rows, columns },
    { groups: Math.ceil(rows / tiling.high) * Math.ceil(columns / tiling.wide) },
  );
}
