/** Resampling by area: each new cell is the mean of the old ones that it covers, weighted by how much of each. */

import type { Buffer, Dim3 } from '@lockstep-gpu/core';
import { stacked, volumeOf } from '../extents.ts';
import { checkShape, refuse } from '../operands.ts';
import { OVERWRITTEN, produce, withTemporaries } from '../results.ts';
import { widened } from '../specialize.ts';
import { resizeAxis } from './resize-axis.ts';
import { resizeCells } from './resize-cells.ts';
import type { Axes, Axis } from './resize-cover.ts';
import { resizeInTiles } from './resize-tiles.ts';
import { checkField, checkFloats, checkTriple, type FieldOptions, type FloatType } from './shapes.ts';

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function axisOf(oldCells: number, newCells: number): Axis {
  const unit = gcd(oldCells, newCells);
  const [oldSpan, newSpan] = [newCells / unit, oldCells / unit];
  return { oldCells, newCells, oldSpan, newSpan, taps: Math.ceil((oldSpan - 1 + newSpan) / oldSpan) };
}

/** The most old cells that a thread gathers for a new one, in all and from one row. */
const GATHERED = { taps: 32, inRow: 8 };
/** The most old rows that a tile blends into a new one, and old cells along it. */
const MOST_TILE_TAPS = 64;
/** Tiles work out the taps of each row and of each column once, which pays from this many of the other. */
const LEAST_TILE = { rows: 8, columns: 16 };

/** What resizes all three axes in one launch, unless their taps are too many. */
function singlePassFor([x, y, z]: Axes) {
  const hasFewRows = y.newCells * z.newCells < LEAST_TILE.rows;
  const isNarrow = Math.max(x.oldCells, x.newCells) < LEAST_TILE.columns;
  const canGather = x.taps <= GATHERED.inRow && x.taps * y.taps * z.taps <= GATHERED.taps;
  if (canGather && (hasFewRows || isNarrow)) return resizeCells;
  const canTile = y.taps * z.taps <= MOST_TILE_TAPS && x.taps <= (hasFewRows ? GATHERED.inRow : MOST_TILE_TAPS);
  return canTile ? resizeInTiles : undefined;
}

/** While the taps are too many, one axis goes by itself, as a reduction. That is fastest across rows. */
function resizeInPasses(field: Buffer<FloatType>, given: Axes, out: Buffer<FloatType>): void {
  // An axis of a single cell may as well be the outermost.
  const isSingle = ({ oldCells, newCells }: Axis) => Number(oldCells * newCells === 1);
  const axes = given.toSorted((a, b) => isSingle(a) - isSingle(b)) as unknown as Axes;
  const singlePass = singlePassFor(axes);
  if (singlePass) {
    singlePass(field, axes, out);
    return;
  }
  const taps = axes.map((axis) => axis.taps);
  const chosen = taps.findLastIndex((count) => count >= Math.min(Math.max(...taps), 8));
  const axis = axes[chosen]!;
  const stride = axes.slice(0, chosen).reduce((cells, { oldCells }) => cells * oldCells, 1);
  const rest = axes.with(chosen, axisOf(axis.newCells, axis.newCells)) as unknown as Axes;
  const isLast = rest.every(({ oldCells, newCells }) => oldCells === newCells);
  const type = widened(field.type) as FloatType;
  withTemporaries((temporary) => {
    const length = (field.length / axis.oldCells) * axis.newCells;
    const thinned = isLast ? out : temporary(field.device.alloc(type, length, OVERWRITTEN));
    resizeAxis(field, axis, stride, thinned);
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
