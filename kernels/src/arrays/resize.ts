/** Resampling by area: each new cell is the mean of the old ones that it covers, weighted by how much of each. */

import { type BodyParams, type Buffer, type Dim3, gpu, helper, input, type ScalarType, u32 } from '@lockstep-gpu/core';
import { stacked, volumeOf } from '../extents.ts';
import { checkShape, refuse } from '../operands.ts';
import { OVERWRITTEN, produce, withTemporaries } from '../results.ts';
import { specialize, widened } from '../specialize.ts';
import { runRowReduction } from './reduce-lines.ts';
import { AXIS, type Axes, type Axis, coverOf, isLongAxis, resizeInTiles } from './resize-tiles.ts';
import { checkField, checkFloats, checkTriple, type FieldOptions, type FloatType } from './shapes.ts';

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function axisOf(oldCells: number, newCells: number): Axis {
  const unit = gcd(oldCells, newCells);
  const [oldSpan, newSpan] = [newCells / unit, oldCells / unit];
  return { oldCells, newCells, oldSpan, newSpan, taps: Math.ceil((oldSpan - 1 + newSpan) / oldSpan) };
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

/** Up to this many old cells in a new one, one launch blends them all. */
const MOST_TAPS = 64;

/** While the taps are too many, one axis goes by itself, as a reduction. That is fastest across rows. */
function resizeInPasses(field: Buffer<FloatType>, axes: Axes, out: Buffer<FloatType>): void {
  const taps: Dim3 = [axes[0].taps, axes[1].taps, axes[2].taps];
  if (volumeOf(taps) <= MOST_TAPS) {
    resizeInTiles(field, axes, out);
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
  checkField('resize', field, options, 'size');
  checkFloats('resize', { field }, undefined);
  const { shape, size, components = 1, out } = options;
  checkTriple('resize', 'size', size);
  checkShape('resize', 'out', out, stacked(size, components));
  const length = volumeOf(size) * components;
  if (length > 0 && field.length === 0) throw refuse('resize', `a field of ${shape.join('×')} has no cells to average`);
  return produce(field, length, out, [field], (result) => {
    // Components are more layers: no new cell covers two of them.
    const [depth, newDepth] = [shape[2] * components, size[2] * components];
    if (length > 0)
      resizeInPasses(field, [axisOf(shape[0], size[0]), axisOf(shape[1], size[1]), axisOf(depth, newDepth)], result);
  });
}
