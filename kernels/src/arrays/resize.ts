/** Resampling by area: each new cell is the mean of the old ones that it covers, weighted by how much of each. */
import {
  type BodyParams,
  type Buffer,
  type Dim3,
  gpu,
  helper,
  i32,
  input,
  kernel,
  output,
  type ScalarType,
  struct,
  u32,
} from '@lockstep-gpu/core';
import { checkShape, generic, OVERWRITTEN, produce, refuse, withTemporaries } from '../operands.ts';
import { specialize, widened } from '../specialize.ts';
import { runRowReduction } from './reduce-lines.ts';
import {
  checkField,
  checkFloats,
  checkTriple,
  type FieldOptions,
  type FloatType,
  powerOfTwoFrom,
  volumeOf,
  withComponents,
} from './shapes.ts';

/** Along an axis, an old cell is `oldSpan` units long and a new one `newSpan`; a new one meets up to `taps` old ones. */
const AXIS = struct({ oldCells: i32, newCells: u32, oldSpan: u32, newSpan: u32, taps: u32 });
type Axis = BodyParams<{ axis: typeof AXIS }>['axis'];

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function axisOf(oldCells: number, newCells: number): Axis {
  const unit = gcd(oldCells, newCells);
  const [oldSpan, newSpan] = [newCells / unit, oldCells / unit];
  return { oldCells, newCells, oldSpan, newSpan, taps: Math.ceil((oldSpan - 1 + newSpan) / oldSpan) };
}

/**
 * The `count` old cells from `first` on that a new cell covers, and the share of each in it. `isLong` says that
 * positions in units may pass 32 bits.
 */
const coverOf = helper({
  uses: () => [gpu],
  body(type: ScalarType, { oldSpan, newSpan, taps }: Axis, cell: number, isLong: boolean) {
    const first = isLong
      ? gpu.u32((gpu.u64(cell) * gpu.u64(newSpan)) / gpu.u64(oldSpan))
      : Math.floor((cell * newSpan) / oldSpan);
    const start = cell * newSpan - first * oldSpan;
    const end = start + newSpan;
    const perUnit = 1 / (gpu.cast(type, newSpan) as number);
    return {
      first: gpu.i32(first),
      count: gpu.i32((taps - 1) * oldSpan < end ? taps : taps - 1),
      share(tap: number) {
        const from = gpu.u32(tap) * oldSpan;
        return (Math.min(from + oldSpan, end) - Math.max(from, start)) * perUnit;
      },
    };
  },
});

const GROUP_SIZE = 128;

interface Tiling {
  readonly taps: Dim3;
  /** A thread makes `across` by `down` cells, which share the work of finding what they cover. */
  readonly across: number;
  readonly down: number;
  readonly isLong: boolean;
}

const resizeKernel = specialize((_, from: FloatType, to: FloatType, { taps, across, down, isLong }: Tiling) => {
  const real = widened(from) as ScalarType;
  return kernel({
    name: 'resize',
    params: {
      out: output(to as ScalarType<'f32'>),
      field: input(from as ScalarType<'f32'>),
      rows: u32,
      teamBits: u32,
      x: AXIS,
      y: AXIS,
      z: AXIS,
    },
    launchBox: { default: { nt: GROUP_SIZE } },
    checked: false,
    uses: () => [real, taps, across, down, isLong, coverOf],
    body({ out, field, rows, teamBits, x, y, z }, gpu, { nt }) {
      const thread = gpu.u32(gpu.localId.x);
      const left = ((gpu.u32(gpu.groupId.x) * across) << teamBits) + (thread & ((1 << teamBits) - 1));
      const top = gpu.groupId.y * down * (nt >> teamBits) + (thread >> teamBits);
      /** Makes the function that takes the mean over a cell along one axis. The cell may fall short of its last tap. */
      const meanAlong = (axis: Axis, most: number, cell: number) => {
        const { first, count, share } = coverOf(real, axis, cell, isLong);
        return (at: (place: number) => number) => {
          if (most === 1) return at(first);
          const sum = gpu
            .unroll(1, most - 1)
            .reduce((sum, k) => gpu.fma(share(k), at(first + k), sum), share(0) * at(first));
          const all = gpu.fma(share(most - 1), at(first + count - 1), sum);
          return count === most ? all : sum;
        };
      };

      const columns = gpu.unroll(across).map((k) => gpu.u32(left + (k << teamBits)));
      const lines = gpu.unroll(down).map((k) => gpu.u32(top + k * (nt >> teamBits)));
      const alongXs = columns.map((column) => meanAlong(x, taps[0], Math.min(column, x.newCells - 1)));
      const means = lines.map((line) => {
        const row = Math.min(line, rows - 1);
        const layer = Math.floor(row / y.newCells);
        const [alongY, alongZ] = [meanAlong(y, taps[1], row - layer * y.newCells), meanAlong(z, taps[2], layer)];
        return alongXs.map((alongX) =>
          alongZ((k) => alongY((j) => alongX((i) => field[(k * y.oldCells + j) * x.oldCells + i]!))),
        );
      });
      lines.forEach((line, j) => {
        columns.forEach((column, i) => {
          if (line < rows && column < x.newCells) out[line * x.newCells + column] = means[j]![i]!;
        });
      });
    },
  });
});

type Axes = readonly [Axis, Axis, Axis];

const isLongAxis = ({ newCells, newSpan }: Axis) => newCells * newSpan >= 2 ** 32;
const tapsOf = ([x, y, z]: Axes): Dim3 => [x.taps, y.taps, z.taps];

/** Taps that a thread reads for all its cells. */
const THREAD_TAPS = 128;

function resizeAtOnce(field: Buffer<FloatType>, axes: Axes, out: Buffer<FloatType>): void {
  const [[x, y, z], taps] = [axes, tapsOf(axes)];
  const rows = out.length / x.newCells;
  const cells = THREAD_TAPS / powerOfTwoFrom(Math.max(volumeOf(taps), 8));
  const across = Math.min(cells, 4, powerOfTwoFrom(Math.ceil(x.newCells / 32)));
  const down = Math.min(cells / across, 8, powerOfTwoFrom(rows));
  const team = Math.min(powerOfTwoFrom(Math.ceil(x.newCells / across)), 32);
  field.device.launch(
    resizeKernel(field.type, out.type, { taps, across, down, isLong: axes.some(isLongAxis) }),
    { out: generic(out), field: generic(field), rows, teamBits: Math.log2(team), x, y, z },
    { groups: [Math.ceil(x.newCells / (team * across)), Math.ceil((rows * team) / (GROUP_SIZE * down)), 1] },
  );
}

/** A matrix with a row for each new cell, of the weighted old cells that it covers along one axis. */
const weightedTaps = specialize((_, type: FloatType, isStrided: boolean, isLong: boolean) => {
  const real = widened(type) as ScalarType;
  const params = { field: input(type as ScalarType<'f32'>), axis: AXIS, stride: u32 };
  const rowOf = helper({
    uses: () => [gpu, real, isStrided, isLong, coverOf],
    body({ field, axis, stride }: BodyParams<typeof params>, row: number) {
      const step = isStrided ? stride : 1;
      const line = Math.floor(gpu.u32(row) / step);
      const outer = Math.floor(line / axis.newCells);
      const { first, count, share } = coverOf(real, axis, line - outer * axis.newCells, isLong);
      const start = (gpu.i32(outer) * axis.oldCells + first - gpu.i32(line)) * gpu.i32(step) + row;
      return { length: count, at: (tap: number) => share(tap) * field[start + tap * gpu.i32(step)]! };
    },
  });
  return { params, rowOf };
});

/** Up to this many old cells in a new one, one thread reads them all. */
const MOST_TAPS = 64;

/** While the taps are too many, one axis goes by itself, as a reduction. That is fastest across rows. */
function resizeInPasses(field: Buffer<FloatType>, axes: Axes, out: Buffer<FloatType>): void {
  const taps = tapsOf(axes);
  if (volumeOf(taps) <= MOST_TAPS) {
    resizeAtOnce(field, axes, out);
    return;
  }
  const chosen = taps.findLastIndex((count) => count >= Math.min(Math.max(...taps), 8));
  const axis = axes[chosen]!;
  const stride = axes.slice(0, chosen).reduce((cells, { oldCells }) => cells * oldCells, 1);
  const rest = axes.with(chosen, axisOf(axis.newCells, axis.newCells)) as unknown as Axes;
  const isLast = rest.every(({ oldCells, newCells }) => oldCells === newCells);
  const type = widened(field.type) as FloatType;
  withTemporaries((temporary) => {
    const length = (field.length / axis.oldCells) * axis.newCells;
    const thinned = isLast ? out : temporary(field.device.alloc(type, length, OVERWRITTEN));
    const rows = weightedTaps(field.type, stride > 1, isLongAxis(axis));
    runRowReduction({ rows, args: { field, axis, stride }, isStrided: stride > 1 }, axis.taps, { type }, thinned);
    if (!isLast) resizeInPasses(thinned, rest, out);
  });
}

/** For `resize`. */
export interface ResizeOptions<T extends FloatType> extends FieldOptions<T> {
  /** The size of the result. */
  readonly size: Dim3;
}

/** The same volume on a coarser or finer grid. The field's mean stays as it was. */
export function resize<T extends FloatType>(field: Buffer<T>, options: ResizeOptions<T>): Buffer<T> {
  checkField('resize', field, options);
  checkFloats('resize', { field }, undefined);
  const { shape, size, components = 1, out } = options;
  checkTriple('resize', 'size', size);
  checkShape('resize', 'out', out, withComponents(size, components));
  const length = volumeOf(size) * components;
  if (length > 0 && field.length === 0) throw refuse('resize', `a field of ${shape.join('×')} has no cells to average`);
  return produce(field, length, out, [field], (result) => {
    // Components are more layers: no new cell covers two of them.
    const [depth, newDepth] = [shape[2] * components, size[2] * components];
    if (length > 0)
      resizeInPasses(field, [axisOf(shape[0], size[0]), axisOf(shape[1], size[1]), axisOf(depth, newDepth)], result);
  });
}
