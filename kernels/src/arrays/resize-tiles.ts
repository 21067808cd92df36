/** Resizes all three axes in one launch. A group blends the old rows under each of its new ones, then blends along them. */
import { type Buffer, type Dim3, input, kernel, output, type ScalarType, u32 } from '@lockstep-gpu/core';
import { generic, specialize, widened } from '../specialize.ts';
import { AXIS, type Axes, type Axis, edgeOf, isLongAxis, tapsOf } from './resize-cover.ts';
import { type FloatType, powerOfTwoFrom } from './shapes.ts';

const GROUP_SIZE = 128;

interface Tiling {
  readonly taps: Dim3;
  /** A group makes `high` rows of `wide` cells, from `span` old cells in a row. */
  readonly wide: number;
  readonly high: number;
  readonly span: number;
  /** Neighbouring cells that a thread stores at once. */
  readonly stored: 1 | 2;
  /** From one new row's list of old ones to the next. */
  readonly pitch: number;
  /** Old rows are read four neighbours at a time. */
  readonly isInQuads: boolean;
  readonly isLong: boolean;
}

const resizeKernel = specialize((_, from: FloatType, to: FloatType, tiling: Tiling) => {
  const real = widened(from) as ScalarType<'f32'>;
  return kernel({
    name: 'resize',
    params: {
      out: output(to as ScalarType<'f32'>),
      field: input(from as ScalarType<'f32'>),
      rows: u32,
      x: AXIS,
      y: AXIS,
      z: AXIS,
    },
    // Left to itself, the assembler saves registers by keeping too few loads in flight.
    launchBox: { default: { nt: GROUP_SIZE, occ: 8 } },
    checked: false,
    uses: () => [real, tiling, edgeOf, tapsOf],
    body({ out, field, rows, x, y, z }, gpu, { nt }) {
      const { taps, wide, high, span, stored, isInQuads, isLong, pitch } = tiling;
      const thread = gpu.localId.x;
      const [left, top] = [gpu.u32(gpu.groupId.x * wide), gpu.u32(gpu.groupId.y * high)];
      const tapsAt = (axis: Axis, most: number, cell: number) => tapsOf(real, axis, most, edgeOf(axis, cell, isLong));
      /** The thread's turns at `count` tasks. Turns past the end repeat the last task. */
      const turnsAt = (count: number) =>
        gpu
          .unroll(0, count, nt)
          .map((start) => (start + nt > count ? Math.min(start + thread, count - 1) : start + thread));

      // Which old rows lie under each new one, and the share of each.
      const under = taps[1] * taps[2];
      const [starts, shares] = [gpu.shared(gpu.i32, high * pitch), gpu.shared(real, high * pitch)];
      for (let row = thread; row < high; row += nt) {
        const line = Math.min(top + gpu.u32(row), rows - 1);
        const layer = Math.floor(line / y.newCells);
        const alongY = tapsAt(y, taps[1], line - layer * y.newCells);
        tapsAt(z, taps[2], layer).forEach((plane, k) => {
          alongY.forEach(({ place, share }, j) => {
            const entry = row * pitch + k * taps[1] + j;
            starts[entry] = (plane.place * y.oldCells + place) * x.oldCells;
            shares[entry] = plane.share * share;
          });
        });
      }
      gpu.barrier();

      const blended = gpu.shared(real, high * span);
      const run = Math.min(span, 4);
      const runs = span / run;
      const origin = edgeOf(x, left, isLong).first & (isInQuads ? -4 : -1);
      const tasks = turnsAt(high * runs).map((task) => {
        const row = Math.floor(task / runs);
        const places = gpu.unroll(run).map((i) => (isInQuads ? (task % runs) * 4 + i : (task % runs) + i * runs));
        // Past the end of a row, a thread reads the end again.
        const columnOf = (place: number) => origin + Math.min(place, x.oldCells - origin - (isInQuads ? 4 : 1));
        const sums = places.map(() => gpu.cast(real, -0));
        for (const tap of gpu.unroll(under)) {
          const start = starts[row * pitch + tap]!;
          const values = isInQuads
            ? gpu.load4(field, (start + columnOf(places[0]!)) & -4)
            : places.map((place) => field[start + columnOf(place)]!);
          for (const i of gpu.unroll(run)) sums[i] = gpu.fma(shares[row * pitch + tap]!, values[i]!, sums[i]!);
        }
        return { row, places, sums };
      });
      tasks.forEach(({ row, places, sums }, turn) => {
        if (turn * nt + thread >= high * runs) return;
        if (isInQuads) gpu.store4(blended, row * span + places[0]!, sums);
        else for (const i of gpu.unroll(run)) blended[row * span + places[i]!] = sums[i]!;
      });
      gpu.barrier();

      const lanes = wide / stored;
      const column = left + gpu.u32(thread % lanes) * stored;
      if (column >= x.newCells) return;
      const alongX = gpu.unroll(stored).map((k) => tapsAt(x, taps[0], column + k));
      for (const first of gpu.unroll(0, high, nt / lanes)) {
        const row = first + Math.floor(thread / lanes);
        if (row >= high || top + gpu.u32(row) >= rows) return;
        const cells = alongX.map((list) =>
          list.reduce(
            (sum, { place, share }) => gpu.fma(share, blended[row * span + place - origin]!, sum),
            gpu.cast(real, -0),
          ),
        );
        const i = (top + gpu.u32(row)) * x.newCells + column;
        if (stored === 2) gpu.store2(out, i & -2, cells);
        else out[i] = cells[0]!;
      }
    },
  });
});

/** What a group takes at most: old cells in a row, bytes of shared memory, and for each thread, loads and results. */
const MOST = { span: 256, bytes: 8192, loads: 160, results: 32 } as const;

/** The most old cells in a row that a group's `wide` new ones cover, counted from a multiple of `unit`. */
function spanOf({ oldCells, oldSpan, newSpan }: Axis, wide: number, unit: number): number {
  const cells = (wide * newSpan) / oldSpan;
  const span = Math.min(cells % unit === 0 ? cells : Math.ceil(cells) + unit, oldCells);
  // Rounded up, so that ratios which are close share a kernel.
  return span <= 8 ? powerOfTwoFrom(span) : Math.ceil(span / 16) * 16;
}

function tilingFor(axes: Axes, rows: number, size: number, stored: 1 | 2): Tiling {
  const [x, y, z] = axes;
  const isInQuads = x.oldCells % 4 === 0;
  const spanFor = (wide: number) => spanOf(x, wide, isInQuads ? 4 : 1);
  let wide = Math.min(powerOfTwoFrom(x.newCells), GROUP_SIZE);
  while (spanFor(wide) > MOST.span) wide /= 2;
  const [span, under] = [spanFor(wide), y.taps * z.taps];
  // A long list that many threads read is aligned, so that they can take four entries at a time.
  const pitch = under > 4 && span > 16 ? 4 * Math.ceil(under / 4) : under;
  const most = Math.min(
    MOST.bytes / (size * span + (size + 4) * pitch),
    (MOST.loads * GROUP_SIZE) / (span * under),
    (MOST.results * GROUP_SIZE) / wide,
  );
  const high = Math.min(most < 4 ? Math.max(Math.floor(most), 1) : 4 * Math.floor(most / 4), powerOfTwoFrom(rows));
  return { taps: [x.taps, y.taps, z.taps], wide, high, span, stored, pitch, isInQuads, isLong: axes.some(isLongAxis) };
}

export function resizeInTiles(field: Buffer<FloatType>, axes: Axes, out: Buffer<FloatType>): void {
  const [x, y, z] = axes;
  const rows = out.length / x.newCells;
  // Without narrow storage, each f16 that is stored by itself costs two atomics.
  const inPairs = out.type.size < 4 && !out.device.info.features.narrowStorage && x.newCells % 2 === 0;
  const tiling = tilingFor(axes, rows, widened(field.type).size, inPairs ? 2 : 1);
  field.device.launch(
    resizeKernel(field.type, out.type, tiling),
    { out: generic(out), field: generic(field), rows, x, y, z },
    { groups: [Math.ceil(x.newCells / tiling.wide), Math.ceil(rows / tiling.high), 1] },
  );
}
