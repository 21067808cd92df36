/**
 * The demagnetising tensor as mumax3 approximates it (Vansteenkiste and others, 2014): the field of a cell's surface
 * charges, by the midpoint rule. It is less exact than Newell's, and is here so that results can be compared with mumax3's.
 */
import type { Dim3 } from '@lockstep-gpu/core';
import type { Rule, Tensor } from './newell.ts';
import { volumeOf } from './problem.ts';

/** Points are spaced by about the gap between the two cells over this. */
const FINENESS = 6;

const midpoints = (count: number) => Array.from({ length: count }, (_, k) => (k + 0.5) / count - 0.5);

/** Along the magnetisation: from the two charged faces to `count` points in the other cell. */
const fromFaces = (count: number): Rule =>
  midpoints(count).flatMap((at) => [1, -1].map((sign) => ({ at: at - sign / 2, weight: sign / count })));

/** Across it: from twice as many points on a face. The offsets repeat, and each is listed once. */
const acrossFaces = (count: number): Rule =>
  midpoints(4 * count).flatMap((place, k) => {
    const pairs = Math.ceil(Math.min(k, 4 * count - 1 - k) / 2);
    return pairs > 0 ? [{ at: 2 * place, weight: pairs / (2 * count * count) }] : [];
  });

export function midpointTensor(cellSize: Dim3): Tensor {
  const rules = new Map<number, readonly [along: Rule, across: Rule]>();
  const rulesFor = (count: number) =>
    rules.get(count) ?? rules.set(count, [fromFaces(count), acrossFaces(count)]).get(count)!;
  return (...offset) => {
    const gap = Math.hypot(...offset.map((cells, axis) => Math.max(Math.abs(cells) - 1, 0) * cellSize[axis]!));
    const counts = cellSize.map((side) => Math.round(Math.max((FINENESS * side) / (gap || Math.min(...cellSize)), 1)));
    const [fromX, fromY, fromZ] = cellSize.map((side, source) => {
      const [xs, ys, zs] = counts.map((count, axis) => rulesFor(count)[axis === source ? 0 : 1]);
      const charge = volumeOf(cellSize) / side / (4 * Math.PI);
      const column = { x: 0, y: 0, z: 0 };
      for (const a of xs!) {
        for (const b of ys!) {
          for (const c of zs!) {
            const x = (offset[0] + a.at) * cellSize[0];
            const y = (offset[1] + b.at) * cellSize[1];
            const z = (offset[2] + c.at) * cellSize[2];
            const square = x * x + y * y + z * z;
            const factor = (charge * a.weight * b.weight * c.weight) / (square * Math.sqrt(square));
            column.x -= factor * x;
            column.y -= factor * y;
            column.z -= factor * z;
          }
        }
      }
      return column;
    });
    return [fromX!.x, fromY!.y, fromZ!.z, fromX!.y, fromX!.z, fromY!.z];
  };
}
