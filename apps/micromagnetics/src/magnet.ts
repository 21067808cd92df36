/** The magnet on the device, and what relaxation and time stepping share. */
import {
  type BodyParams,
  type Buffer,
  type Device,
  type Dim3,
  f32,
  gpu,
  helper,
  i32,
  input,
  type KernelArray,
  output,
  type ReadonlyKernelArray,
  type Vec3,
  type Vec4,
  vec3,
  vec4,
} from '@lockstep-gpu/core';
import { reduce } from '@lockstep-gpu/kernels';
import { type Field, prepareDemag, vectorOf } from './demag.ts';
import { cellSizeOf, eachAxis, MU0, type Problem, volumeOf } from './problem.ts';

/** The thread's cell, and how it reads and writes its vector in a field, or in the `nth` of several end to end. */
export const ownCell = helper({
  uses: () => [gpu],
  body(cells: Vec3) {
    const count = cells.x * cells.y * cells.z;
    const indexOf = ({ x, y, z }: Vec3) => (z * cells.y + y) * cells.x + x;
    const index = indexOf(gpu.globalId);
    const vectorAt = (field: ReadonlyKernelArray<number>, i: number) =>
      gpu.vec3(field[i]!, field[i + count]!, field[i + 2 * count]!);
    return {
      index,
      get: (field: ReadonlyKernelArray<number>, nth = 0) => vectorAt(field, 3 * nth * count + index),
      /** At a surface the neighbour is the cell itself, which leaves the magnetisation free there. */
      neighbour(field: ReadonlyKernelArray<number>, axis: keyof Vec3, side: number) {
        const place = gpu.clamp(gpu.globalId[axis] + side, 0, cells[axis] - 1);
        return vectorAt(field, indexOf({ ...gpu.globalId, [axis]: place }));
      },
      set(field: KernelArray<number>, { x, y, z }: Vec3, nth = 0) {
        const i = 3 * nth * count + index;
        [field[i], field[i + count], field[i + 2 * count]] = [x, y, z];
      },
    };
  },
});

/** The parameters of a kernel that takes the torque on `trial`. */
export const TORQUE_PARAMS = {
  trial: input(f32),
  demag: input(f32),
  cells: vec3(i32),
  stiffness: vec3(f32),
  applied: vec3(f32),
};

/** Four numbers from each cell, for `total`. */
export const TERMS = output(vec4(f32));

/** `turn` is m × B in the thread's cell, and `pull` is the part of B across m, along which damping moves it. */
export const torques = helper({
  uses: () => [gpu, ownCell],
  body({ trial, demag, cells, stiffness, applied }: BodyParams<typeof TORQUE_PARAMS>) {
    const cell = ownCell(cells);
    const m = cell.get(trial);
    let field = gpu.add(cell.get(demag), applied);
    for (const axis of ['x', 'y', 'z'] as const) {
      const [before, after] = [-1, 1].map((side) => gpu.sub(cell.neighbour(trial, axis, side), m));
      field = gpu.add(field, gpu.mul(gpu.add(before!, after!), stiffness[axis]));
    }
    const turn = gpu.cross(m, field);
    return { cell, m, turn, pull: gpu.cross(turn, m) };
  },
});

const sumsAndMax = (a: Vec4, b: Vec4) => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z, w: Math.max(a.w, b.w) });

export class Magnet {
  readonly device: Device;
  readonly problem: Problem;
  /** The unit magnetisation. */
  readonly m: Field;
  readonly terms: Buffer<typeof TERMS.type>;
  readonly cells: Vec3;
  readonly everyCell: { threads: Dim3 };
  /** A bound in tesla on the field that the magnet makes in itself, which sets the pace of its fastest mode. */
  readonly strongestField: number;
  readonly #stiffness: Vec3;
  readonly #demag: Field;
  readonly #convolve: (m: Field, out: Field) => void;

  constructor(device: Device, problem: Problem, m: Float32Array) {
    const { cells, exchange, saturation } = problem;
    const stiffness = eachAxis((axis) =>
      cells[axis] > 1 ? (2 * exchange) / saturation / cellSizeOf(problem)[axis] ** 2 : 0,
    );
    this.device = device;
    this.problem = problem;
    this.m = device.upload(m);
    this.terms = device.alloc(TERMS.type, volumeOf(cells));
    this.cells = vectorOf(cells);
    this.everyCell = { threads: cells };
    this.strongestField = MU0 * saturation + 4 * (stiffness[0] + stiffness[1] + stiffness[2]);
    this.#stiffness = vectorOf(stiffness);
    this.#demag = this.newField();
    this.#convolve = prepareDemag(device, problem);
  }

  newField(count = 1): Field {
    return this.device.alloc(f32, count * this.m.length);
  }

  /** Enqueues the demagnetising field of `trial`, and gives the arguments for `TORQUE_PARAMS`. */
  fieldsOf(trial: Field, applied: Dim3) {
    this.#convolve(trial, this.#demag);
    return { trial, demag: this.#demag, cells: this.cells, stiffness: this.#stiffness, applied: vectorOf(applied) };
  }

  /** Over all cells, the sums of the first three terms and the greatest of the last. */
  total() {
    return reduce(this.terms, { operator: sumsAndMax, identity: { x: 0, y: 0, z: 0, w: 0 }, commutative: true });
  }
}
