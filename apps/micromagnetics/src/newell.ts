/** The demagnetising tensor in f64: Newell's closed form, and the dipole field where that cancels. */
import type { Dim3 } from '@lockstep-gpu/core';
import { eachAxis, volumeOf } from './problem.ts';

/**
 * The tensor N between two equal cuboid cells at an offset, as xx, yy, zz, xy, xz and yz: a uniform M in one gives a mean
 * H = -N·M in the other. The next call may reuse the array.
 */
export type Tensor = (i: number, j: number, k: number) => ArrayLike<number>;

/** A term whose factor is 0 vanishes, even where its function has no value. */
const term = (factor: number, value: number) => (factor === 0 ? 0 : factor * value);

/** Newell, Williams and Dunlop's f (1993), for the diagonal. */
function f(x: number, y: number, z: number): number {
  const r = Math.hypot(x, y, z);
  return (
    term((y / 2) * (z * z - x * x), Math.asinh(y / Math.hypot(x, z))) +
    term((z / 2) * (y * y - x * x), Math.asinh(z / Math.hypot(x, y))) -
    term(x * y * z, Math.atan((y * z) / (x * r))) +
    ((2 * x * x - y * y - z * z) * r) / 6
  );
}

/** Their g, for the rest. */
function g(x: number, y: number, z: number): number {
  const r = Math.hypot(x, y, z);
  return (
    term(x * y * z, Math.asinh(z / Math.hypot(x, y))) +
    term((y / 6) * (3 * z * z - y * y), Math.asinh(x / Math.hypot(y, z))) +
    term((x / 6) * (3 * z * z - x * x), Math.asinh(y / Math.hypot(x, z))) -
    term(z ** 3 / 6, Math.atan((x * y) / (z * r))) -
    term((z * y * y) / 2, Math.atan((x * z) / (y * r))) -
    term((z * x * x) / 2, Math.atan((y * z) / (x * r))) -
    (x * y * r) / 3
  );
}

/** Points along an axis, as offsets in cells, and their weights. */
export type Rule = readonly { readonly at: number; readonly weight: number }[];

const threePoints = (at: number, weight: number, middle: number): Rule => [
  { at: -at, weight },
  { at: 0, weight: middle },
  { at, weight },
];

const SECOND_DIFFERENCE = threePoints(1, -1, 2);

// Gauss rules for the offset between random points of two cells, exact to degrees 5 and 3.
const FINE = threePoints(Math.sqrt(2 / 5), 5 / 24, 7 / 12);
const COARSE = [-1, 1].map((side) => ({ at: side / Math.sqrt(6), weight: 1 / 2 }));

type Accumulate = (sums: Float64Array, weight: number, x: number, y: number, z: number) => void;

const addNewell: Accumulate = (sums, weight, x, y, z) => {
  const values = [f(x, y, z), f(y, x, z), f(z, y, x), g(x, y, z), g(x, z, y), g(y, z, x)];
  for (const [k, value] of values.entries()) sums[k]! += weight * value;
};

const addDipole: Accumulate = (sums, weight, x, y, z) => {
  const square = x * x + y * y + z * z;
  const factor = weight / (square * square * Math.sqrt(square));
  sums[0]! += factor * (square - 3 * x * x);
  sums[1]! += factor * (square - 3 * y * y);
  sums[2]! += factor * (square - 3 * z * z);
  sums[3]! -= factor * 3 * x * y;
  sums[4]! -= factor * 3 * x * z;
  sums[5]! -= factor * 3 * y * z;
};

/** In lengths of a cell's longest side. From here on the coarse rule is as good as f32. */
const DISTANT = 64;

export function newellTensor(cellSize: Dim3): Tensor {
  const sides = eachAxis((axis) => cellSize[axis] / Math.max(...cellSize));
  const [dx, dy, dz] = sides;
  const volume = volumeOf(sides);
  // Newell's differences cancel, to a relative error of about 1e-16 r^6 / volume^2. The fine rule's is r^-6.
  const near = Math.max((1e16 * volume ** 2) ** (1 / 12), 2);
  const sums = new Float64Array(6);
  return (i, j, k) => {
    const distance = Math.sqrt((i * dx) ** 2 + (j * dy) ** 2 + (k * dz) ** 2);
    const isNear = distance < near;
    const rule = isNear ? SECOND_DIFFERENCE : distance < DISTANT ? FINE : COARSE;
    const factor = (isNear ? 1 / volume : volume) / (4 * Math.PI);
    sums.fill(0);
    for (const x of rule) {
      for (const y of rule) {
        for (const z of rule) {
          const weight = factor * x.weight * y.weight * z.weight;
          (isNear ? addNewell : addDipole)(sums, weight, (i + x.at) * dx, (j + y.at) * dy, (k + z.at) * dz);
        }
      }
    }
    return sums;
  };
}
