/** Turns a transform into passes, an axis at a time. Nothing here touches a device. */
import { volumeOf } from '../extents.ts';
import {
  type Axis,
  axisPasses,
  costOf,
  type Direction,
  foldedPasses,
  isSmooth,
  type Pass,
  type Storage,
  tangledPasses,
} from './axis.ts';
import type { Float, Rows } from './pass.ts';
import { type Budget, choosePlaneTilings } from './tiling.ts';

export interface Problem {
  readonly type: Float;
  readonly direction: Direction;
  readonly isReal: boolean;
  readonly shape: readonly number[];
  /** The extent of the data in space, within `shape`. */
  readonly size: readonly number[];
  readonly batch: number;
  readonly channels: number;
  readonly scale: number;
}

/** The extent of the spectrum, of which real data needs only half. */
export const spectrumShape = (shape: readonly number[], isReal: boolean): number[] =>
  shape.map((length, i) => (isReal && i === 0 ? Math.floor(length / 2) + 1 : length));

/** Aligns rows to 128 bytes, or to less where that would waste over a sixteenth. Narrow ones stay as they are. */
function pitched(width: number, complexBytes: number): Rows | undefined {
  const alignment = Math.min(128 / complexBytes, 2 ** Math.floor(Math.log2(width / 16)));
  return width > 128 ? { width, pitch: Math.ceil(width / alignment) * alignment } : undefined;
}

export function planPasses(problem: Problem, budget: Budget): Pass[] {
  const { type, direction, isReal, batch, channels } = problem;
  // A last axis of length 1 does a convolution's product where no other can, or copies where there is nothing to do.
  const shape = [...problem.shape, 1];
  const size = [...problem.size, 1];
  const spectrum = spectrumShape(shape, isReal);

  let order = [...shape.keys()].filter((i) => shape[i]! > 1 || (isReal && i === 0));
  const last = order.at(-1);
  const canFilter = last !== undefined && !(isReal && last === 0) && isSmooth(shape[last]!, budget);
  if (last === undefined || (direction === 'convolve' && !canFilter)) order.push(shape.length - 1);

  const isPlain = (i: number) => size[i] === shape[i] && shape[i]! > 1 && isSmooth(shape[i]!, budget);
  const isPlainPlane = isPlain(0) && isPlain(1);
  const mayJoin = isPlainPlane && !isReal && (direction !== 'convolve' || order.length > 2);
  const planes = mayJoin ? choosePlaneTilings(budget, shape[0]!, shape[1]!) : undefined;
  if (planes) order = order.slice(1);

  const axisOf = (i: number, way: Direction, rows?: Rows): Axis => {
    const isHalved = isReal && i === 0;
    const space: Storage = { format: isHalved ? 'real' : 'complex', count: size[i]! };
    const frequency: Storage = { format: 'complex', count: spectrum[i]! };
    const inverted: Storage = isHalved
      ? { format: 'half', count: shape[i]! }
      : { ...frequency, rows: direction === 'inverse' && i === last ? rows : undefined };
    return {
      type,
      length: shape[i]!,
      inner: volumeOf(spectrum.slice(0, i).map((extent, axis) => (axis === 0 && rows ? rows.pitch : extent))),
      outer: volumeOf(size.slice(i + 1)) * batch * channels,
      source: way === 'inverse' ? inverted : space,
      target: way === 'forward' ? frequency : space,
      direction: way,
      channels: way === 'convolve' ? channels : 1,
      filterRows: way === 'convolve' ? rows : undefined,
      scale: way === direction && i === order.at(-1) ? problem.scale : 1,
      planes: i === 1 ? planes : undefined,
    };
  };
  // A half spectrum that only temporaries hold may have any pitch.
  const isInternal = direction !== 'forward' && order.length > 1;
  const isPaired = isReal && tangledPasses(budget, axisOf(0, 'forward')) !== undefined;
  const rows = isPaired && isInternal ? pitched(spectrum[0]!, budget.complexBytes) : undefined;

  const passesAlong = (way: Direction, i: number) =>
    isPaired && i === 0 ? tangledPasses(budget, axisOf(i, way), rows)! : axisPasses(budget, axisOf(i, way, rows));

  if (direction === 'convolve') {
    const outward = order.slice(0, -1);
    return [
      ...outward.flatMap((i) => passesAlong('forward', i)),
      ...passesAlong('convolve', order.at(-1)!),
      ...outward.toReversed().flatMap((i) => passesAlong('inverse', i)),
    ];
  }

  let byAxis = order.map((i) => passesAlong(direction, i));
  if (isPlainPlane && !planes && !budget.isSmall && !(isReal && direction === 'inverse')) {
    const folds = [2, 4].map((radix) => foldedPasses(budget, axisOf(0, direction), axisOf(1, direction), radix));
    const unfolded = byAxis.slice(0, 2).flat();
    const cheapest = folds.reduce<Pass[]>(
      (best, fold) => (fold && costOf(fold) < costOf(best) ? fold : best),
      unfolded,
    );
    byAxis = [cheapest, ...byAxis.slice(2)];
  }
  return (direction === 'forward' ? byAxis : byAxis.reverse()).flat();
}
