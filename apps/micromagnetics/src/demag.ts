/** The demagnetising field: the magnetisation convolved with the tensor, by FFT on a grid padded so that nothing wraps. */
import {
  type BodyParams,
  type Buffer,
  type Device,
  type Dim3,
  f32,
  i32,
  input,
  kernel,
  optional,
  output,
  type Vec2,
  vec2,
  vec3,
  vec4,
} from '@lockstep-gpu/core';
import { convolve, map, rfft } from '@lockstep-gpu/kernels';
import { midpointTensor } from './midpoint.ts';
import { newellTensor } from './newell.ts';
import { cellSizeOf, eachAxis, MU0, type Problem, volumeOf } from './problem.ts';

/** Every x, then every y, then every z. */
export type Field = Buffer<typeof f32>;

export const vectorOf = ([x, y, z]: Dim3) => ({ x, y, z });

const hasSmallFactors = (n: number): boolean =>
  n === 1 || [2, 3, 5, 7].some((p) => n % p === 0 && hasSmallFactors(n / p));

/** Twice the cells, or the next length that transforms fast. */
function paddedLength(cells: number): number {
  let half = cells;
  while (!hasSmallFactors(half)) half++;
  return cells === 1 ? 1 : 2 * half;
}

/** The field in tesla that a unit m makes at each offset that is not negative: one volume for each component. */
function tensorOctant(problem: Problem, components: number): Float32Array[] {
  const [nx, ny, nz] = problem.cells;
  const tensorAt = (problem.tensor === 'mumax3' ? midpointTensor : newellTensor)(cellSizeOf(problem));
  const octant = Array.from({ length: components }, () => new Float32Array(nx * ny * nz));
  for (let cell = 0; cell < nx * ny * nz; cell++) {
    const tensor = tensorAt(cell % nx, Math.floor(cell / nx) % ny, Math.floor(cell / nx / ny));
    for (let c = 0; c < components; c++) octant[c]![cell] = -MU0 * problem.saturation * tensor[c]!;
  }
  return octant;
}

/** The sign that each component takes when an offset is reversed along x, y or z. */
const PARITIES: readonly Dim3[] = [
  [1, 1, 1],
  [1, 1, 1],
  [1, 1, 1],
  [-1, -1, 1],
  [-1, 1, -1],
  [1, -1, -1],
];

/** Negative offsets lie at the far end of each padded axis. */
const mirror = kernel({
  name: 'mirror',
  params: { out: output(f32), octant: input(f32), cells: vec3(i32), padded: vec3(i32), parity: vec3(f32) },
  body({ out, octant, cells, padded, parity }, gpu) {
    const place = gpu.globalId;
    const [x, y, z] = (['x', 'y', 'z'] as const).map((axis) => {
      const offset = Math.min(place[axis], padded[axis] - place[axis]);
      return { offset, sign: offset >= cells[axis] ? 0 : offset < place[axis] ? parity[axis] : 1 };
    });
    const sign = x!.sign * y!.sign * z!.sign;
    const value = sign === 0 ? 0 : sign * octant[(z!.offset * cells.y + y!.offset) * cells.x + x!.offset]!;
    out[(place.z * padded.y + place.y) * padded.x + place.x] = value;
  },
});

/** The tensor's spectrum is real, by its symmetry. `main` is xx, yy, zz and xy; one layer has no xz and yz. */
const SPECTRUM = { main: input(vec4(f32)), acrossLayers: optional(input(vec2(f32))) };

function timesTensor([mx, my, mz]: Vec2[], index: number, { main, acrossLayers }: BodyParams<typeof SPECTRUM>): Vec2[] {
  const { x: xx, y: yy, z: zz, w: xy } = main[index]!;
  const { x: xz, y: yz } = acrossLayers ? acrossLayers[index]! : { x: 0, y: 0 };
  const row = (a: number, b: number, c: number) => ({
    x: a * mx!.x + b * my!.x + c * mz!.x,
    y: a * mx!.y + b * my!.y + c * mz!.y,
  });
  return [row(xx, xy, xz), row(xy, yy, yz), row(xz, yz, zz)];
}

/** Makes the function that writes the field of a unit magnetisation, in tesla. */
export function prepareDemag(device: Device, problem: Problem): (m: Field, out: Field) => void {
  const { cells } = problem;
  const shape = eachAxis((axis) => paddedLength(cells[axis]));
  const args = device.scope(() => {
    const mirrored = device.alloc(f32, volumeOf(shape));
    const [xx, yy, zz, xy, xz, yz] = tensorOctant(problem, cells[2] > 1 ? 6 : 4).map((values, c) => {
      const layout = { cells: vectorOf(cells), padded: vectorOf(shape), parity: vectorOf(PARITIES[c]!) };
      device.launch(mirror, { out: mirrored, octant: device.upload(values), ...layout }, { threads: shape });
      return rfft(mirrored, { shape });
    });
    return {
      main: map([xx!, yy!, zz!, xy!], (a, b, c, d) => ({ x: a.x, y: b.x, z: c.x, w: d.x }), { type: vec4(f32) }),
      acrossLayers: xz && map([xz, yz!], (a, b) => ({ x: a.x, y: b.x })),
    };
  });
  return (m, out) => convolve(m, timesTensor, { shape, size: cells, channels: 3, params: SPECTRUM, args, out });
}
