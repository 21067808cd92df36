/**
 * Resizes a field whose rows are too short or too few to share their work in tiles. A thread gathers whole new cells. It
 * steps along one axis, so it divides only once, and its taps along the other two stay the same.
 */
import { type Buffer, input, kernel, output, type ScalarType, u32 } from '@lockstep-gpu/core';
import { volumeOf } from '../extents.ts';
import { generic, specialize, widened } from '../specialize.ts';
import { AXIS, type Axes, EDGE, edgeOf, isLongAxis, tapsOf } from './resize-cover.ts';
import type { FloatType } from './shapes.ts';

/** A thread takes several cells at once, until it has this many loads in flight. */
const LOADS = 16;

const cellKernel = specialize((_, from: FloatType, to: FloatType, taps: number[], along: number, isLong: boolean) => {
  const real = widened(from) as ScalarType<'f32'>;
  const batch = Math.min(Math.ceil(LOADS / volumeOf(taps)), 4);
  return kernel({
    name: 'resize',
    params: {
      out: output(to as ScalarType<'f32'>),
      field: input(from as ScalarType<'f32'>),
      x: AXIS,
      y: AXIS,
      z: AXIS,
      // The new cells from one of a thread's to the next, and how far that is in old ones.
      lanes: u32,
      step: EDGE,
    },
    // Room in registers for all of those loads.
    launchBox: { default: { nt: 128, occ: 6 } },
    checked: false,
    uses: () => [real, taps, along, isLong, batch, edgeOf, tapsOf],
    body({ out, field, x, y, z, lanes, step }, gpu) {
      const axes = [x, y, z];
      const [width, height] = [along === 0 ? lanes : x.newCells, along === 1 ? lanes : y.newCells];
      const row = Math.floor(gpu.u32(gpu.globalId.x) / width);
      const layer = Math.floor(row / height);
      const cell = [gpu.u32(gpu.globalId.x) - row * width, row - layer * height, layer];
      const oldStrides = [1, x.oldCells, x.oldCells * y.oldCells];
      const newStride = [1, x.newCells, x.newCells * y.newCells][along]!;
      const [inner, outer] = [along === 0 ? 1 : 0, along === 2 ? 1 : 2].map((k) =>
        tapsOf(real, axes[k]!, taps[k]!, edgeOf(axes[k]!, cell[k]!, isLong)).map(({ place, share }) => ({
          place: place * oldStrides[k]!,
          share,
        })),
      );
      const crossed = gpu.unroll(outer!.length * inner!.length).map((k) => {
        const [near, far] = [inner![k % inner!.length]!, outer![Math.floor(k / inner!.length)]!];
        return { place: near.place + far.place, share: near.share * far.share };
      });
      const blend = (list: { place: number; share: number }[], at: (place: number) => number) =>
        list.reduce((sum, { place, share }) => gpu.fma(share, at(place), sum), gpu.cast(real, -0));

      const axis = axes[along]!;
      let { first, start } = edgeOf(axis, cell[along]!, isLong);
      let i = (layer * y.newCells + cell[1]!) * x.newCells + cell[0]!;
      for (let own = cell[along]!; own < axis.newCells; own += batch * lanes) {
        const values = gpu.unroll(batch).map(() => {
          // Past the end a thread reads the end again, which keeps its loads free of branches.
          const value = blend(tapsOf(real, axis, taps[along]!, { first, start }), (place) => {
            const base = gpu.i32(Math.min(gpu.u32(place), gpu.u32(axis.oldCells - 1))) * oldStrides[along]!;
            return blend(crossed, (offset) => field[base + offset]!);
          });
          const carries = start + step.start >= axis.oldSpan;
          first += carries ? step.first + 1 : step.first;
          start += carries ? step.start - axis.oldSpan : step.start;
          return value;
        });
        for (const k of gpu.unroll(batch)) {
          if (k * lanes < axis.newCells - own) out[i] = values[k]!;
          i += lanes * newStride;
        }
      }
    },
  });
});

/** A thread makes up to this many cells, if that leaves enough threads. */
const MOST_STEPS = 32;
const BUSY_THREADS = 2 ** 18;
/** Neighbouring threads should make at least this many neighbouring cells. */
const LEAST_RUN = 128;

export function resizeCells(field: Buffer<FloatType>, axes: Axes, out: Buffer<FloatType>): void {
  const size = axes.map(({ newCells }) => newCells);
  const steps = Math.min(Math.ceil(out.length / BUSY_THREADS), MOST_STEPS);
  // The axis decides the order of the sums, so it does not depend on the device. An inner one keeps what is read twice close.
  const roomy = size.findIndex((cells, k) => Math.floor(cells / MOST_STEPS) * volumeOf(size.slice(0, k)) >= LEAST_RUN);
  const along = roomy >= 0 ? roomy : size.lastIndexOf(Math.max(...size));
  const { newCells, oldSpan, newSpan } = axes[along]!;
  const lanes = Math.ceil(newCells / steps);
  const units = BigInt(lanes) * BigInt(newSpan);
  const step = { first: Number(units / BigInt(oldSpan)), start: Number(units % BigInt(oldSpan)) };
  const [x, y, z] = axes;
  field.device.launch(
    cellKernel(field.type, out.type, [x.taps, y.taps, z.taps], along, axes.some(isLongAxis)),
    { out: generic(out), field: generic(field), x, y, z, lanes, step },
    { threads: (out.length / newCells) * lanes },
  );
}
