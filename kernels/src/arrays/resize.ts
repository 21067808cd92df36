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
import { checkShape, generic, produce, refuse } from '../operands.ts';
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

/** The share of old cell `first + tap` in a new cell. `isLong` says that positions in units may pass 32 bits. */
const coverOf = helper({
  uses: () => [gpu],
  body(type: ScalarType, { oldSpan, newSpan }: Axis, cell: number, isLong: boolean) {
    const first = isLong
      ? gpu.u32((gpu.u64(cell) * gpu.u64(newSpan)) / gpu.u64(oldSpan))
      : Math.floor((cell * newSpan) / oldSpan);
    const skipped = cell * newSpan - first * oldSpan;
    const perUnit = 1 / (gpu.cast(type, newSpan) as number);
    const reached = (tap: number) => Math.min(Math.max(tap * oldSpan, skipped), skipped + newSpan);
    return { first: gpu.i32(first), share: (tap: number) => (reached(tap + 1) - reached(tap)) * perUnit };
  },
});

const paramsFor = (type: FloatType) => ({ field: input(type as ScalarType<'f32'>), x: AXIS, y: AXIS, z: AXIS });
type Resizing = BodyParams<ReturnType<typeof paramsFor>>;

/** Up to this many old cells in a new one, one thread reads them all. */
const MOST_TAPS = 64;
const GROUP_SIZE = 128;

/** A thread makes `across` by `down` cells, which share the work of finding what they cover. */
const resizeKernel = specialize((_, type: FloatType, taps: Dim3, across: number, down: number, isLong: boolean) => {
  const real = widened(type) as ScalarType;
  return kernel({
    name: 'resize',
    params: { out: output(type as ScalarType<'f32'>), rows: u32, teamBits: u32, ...paramsFor(type) },
    launchBox: { default: { nt: GROUP_SIZE } },
    checked: false,
    uses: () => [real, taps, across, down, isLong, coverOf],
    body({ out, rows, teamBits, field, x, y, z }, gpu, { nt }) {
      const thread = gpu.u32(gpu.localId.x);
      const left = ((gpu.u32(gpu.groupId.x) * across) << teamBits) + (thread & ((1 << teamBits) - 1));
      const top = gpu.groupId.y * down * (nt >> teamBits) + (thread >> teamBits);
      /** Taps that the cell does not cover have no weight, and are not read. */
      const tapsOf = (axis: Axis, count: number, cell: number) => {
        const { first, share } = coverOf(real, axis, cell, isLong);
        if (count === 1) return [{ place: first, weight: 1 }];
        return gpu.unroll(count).map((tap) => ({ place: first + tap, weight: share(tap) }));
      };
      const weigh = (list: ReturnType<typeof tapsOf>, at: (place: number) => number) =>
        list
          .map(({ place, weight }, tap) => weight * (tap === 0 || weight > 0 ? at(place) : 0))
          .reduce((a, b) => a + b);

      const columns = gpu.unroll(across).map((k) => gpu.u32(left + (k << teamBits)));
      const lines = gpu.unroll(down).map((k) => gpu.u32(top + k * (nt >> teamBits)));
      const xTaps = columns.map((column) => tapsOf(x, taps[0], Math.min(column, x.newCells - 1)));
      const means = lines.map((line) => {
        const row = Math.min(line, rows - 1);
        const layer = Math.floor(row / y.newCells);
        const [yTaps, zTaps] = [tapsOf(y, taps[1], row - layer * y.newCells), tapsOf(z, taps[2], layer)];
        return xTaps.map((own) =>
          weigh(zTaps, (k) => weigh(yTaps, (j) => weigh(own, (i) => field[(k * y.oldCells + j) * x.oldCells + i]!))),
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

/** A matrix with a row for each new cell, of the weighted old cells that it covers. */
const weightedTaps = specialize((_, type: FloatType, isLong: boolean) => {
  const real = widened(type) as ScalarType;
  const rowOf = helper({
    uses: () => [gpu, real, isLong, coverOf],
    body({ field, x, y, z }: Resizing, cell: number) {
      const split = (index: number, width: number, height: number) => {
        const row = Math.floor(gpu.u32(index) / width);
        const layer = Math.floor(row / height);
        return [gpu.u32(index) - row * width, row - layer * height, layer] as const;
      };
      const places = split(cell, x.newCells, y.newCells);
      const covers = [x, y, z].map((axis, k) => coverOf(real, axis, places[k]!, isLong));
      return (tap: number) => {
        const taps = split(tap, x.taps, y.taps);
        const weight = covers.map(({ share }, k) => share(taps[k]!)).reduce((a, b) => a * b);
        const [i, j, k] = covers.map(({ first }, k) => first + gpu.i32(taps[k]!));
        return weight * (weight > 0 ? field[(k! * y.oldCells + j!) * x.oldCells + i!]! : 0);
      };
    },
  });
  return { params: paramsFor(type), rowOf };
});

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
    if (length === 0) return;
    // Components are more layers: no new cell covers two of them.
    const [x, y] = [axisOf(shape[0], size[0]), axisOf(shape[1], size[1])];
    const z = axisOf(shape[2] * components, size[2] * components);
    const args = { field: generic(field), x, y, z };
    const isLong = [x, y, z].some(({ newCells, newSpan }) => newCells * newSpan >= 2 ** 32);
    const taps: Dim3 = [x.taps, y.taps, z.taps];
    if (volumeOf(taps) > MOST_TAPS) {
      const rows = weightedTaps(field.type, isLong);
      return runRowReduction({ rows, args }, volumeOf(taps), { type: widened(field.type) }, result);
    }
    const rows = length / size[0];
    const cells = Math.max(32 / powerOfTwoFrom(Math.max(volumeOf(taps), 2)), 1);
    const across = Math.min(cells, 4, powerOfTwoFrom(Math.ceil(size[0] / 32)));
    const down = Math.min(cells / across, 8, powerOfTwoFrom(rows));
    const team = Math.min(powerOfTwoFrom(Math.ceil(size[0] / across)), GROUP_SIZE);
    field.device.launch(
      resizeKernel(field.type, taps, across, down, isLong),
      { out: generic(result), rows, teamBits: Math.log2(team), ...args },
      { groups: [Math.ceil(size[0] / (team * across)), Math.ceil((rows * team) / (GROUP_SIZE * down)), 1] },
    );
  });
}
