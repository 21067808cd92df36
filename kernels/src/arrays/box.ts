/** Crop, pad, shift and the bias calls: each copies a box from one volume to another, and fills what is around it. */

import { type Buffer, type Dim3, i32, input, kernel, output, type ScalarType, u32, vec3 } from '@lockstep-gpu/core';
import { stacked, volumeOf } from '../extents.ts';
import { copyTile, into, tileOf } from '../group/tile.ts';
import { checkShape, refuse } from '../operands.ts';
import { produce } from '../results.ts';
import { generic, specialize } from '../specialize.ts';
import {
  checkField,
  checkMatrix,
  checkScalar,
  checkTriple,
  type FieldOptions,
  type MatrixOptions,
  type Scalar,
  zeroOf,
} from './shapes.ts';

/** Threads are laid over the output as one line, so that a box of any shape keeps every lane busy. */
const boxKernel = specialize((_, type: ScalarType, fills: boolean, isStacked: boolean, isColumn: boolean) =>
  kernel({
    name: 'copyBox',
    params: {
      out: output(type as ScalarType<'f32'>),
      src: input(type as ScalarType<'f32'>),
      width: u32,
      height: u32,
      depth: u32,
      // The place in `src` of the first cell of `out`, and how much further it lies after each row, plane and component.
      first: i32,
      rowGap: i32,
      planeGap: i32,
      volumeGap: i32,
      // The box in `out`.
      corner: vec3(u32),
      extent: vec3(u32),
      fill: type as ScalarType<'f32'>,
    },
    launchBox: { default: { nt: 128, vt: 8 } },
    checked: false,
    uses: () => [fills, isStacked, isColumn, copyTile, into, tileOf],
    body(args, gpu, { vt }) {
      const { out, src, width, height, depth, first, rowGap, planeGap, volumeGap, corner, extent, fill } = args;
      const locate = (i: number) => {
        const row = Math.floor(gpu.u32(i) / width);
        const plane = Math.floor(row / height);
        const component = isStacked ? Math.floor(plane / depth) : 0;
        const from = first + i + gpu.i32(row) * rowGap + gpu.i32(plane) * planeGap + gpu.i32(component) * volumeGap;
        return { x: gpu.u32(i) - row * width, y: row - plane * height, z: plane - component * depth, from };
      };
      type Cell = ReturnType<typeof locate>;
      /** The same index, as if it lay in the next row. */
      const rowAfter = ({ x, y, z, from }: Cell): Cell => {
        const endsPlane = y + 1 === height;
        const endsVolume = isStacked && endsPlane && z + 1 === depth;
        return {
          x: x - width,
          y: endsPlane ? 0 : y + 1,
          z: endsVolume ? 0 : endsPlane ? z + 1 : z,
          from: from + rowGap + (endsPlane ? planeGap : 0) + (endsVolume ? volumeGap : 0),
        };
      };
      /** `along` counts from the box's edge, and is past any extent in a row that misses the box. */
      const inBox = ({ x, y, z, from }: Cell) => ({
        along: y - corner.y < extent.y && z - corner.z < extent.z ? x - corner.x : 2 ** 31,
        from,
      });
      const read = ({ along, from }: ReturnType<typeof inBox>, k = 0) =>
        !fills || along + k < extent.x ? src[from + k]! : fill;
      // One set of divisions serves four elements, which lie in at most two rows unless each is a row.
      const four = (i: number) => {
        let cell = locate(i);
        if (isColumn) {
          return gpu.unroll(4).map((k) => {
            if (k > 0) cell = rowAfter(cell);
            return read(inBox(cell), k);
          });
        }
        const [own, next, room] = [inBox(cell), inBox(rowAfter(cell)), width - cell.x];
        return gpu.unroll(4).map((k) => read(k === 0 || k < room ? own : next, k));
      };
      copyTile(into(out), { one: (i) => read(inBox(locate(i))), four }, tileOf(out.length, vt));
    },
  }),
);

interface FillOption<T extends ScalarType> {
  /** The value of the cells that the input does not reach; 0 by default. */
  readonly fill?: Scalar<T> | undefined;
}

interface BoxCopy<T extends ScalarType> extends FieldOptions<T>, FillOption<T> {
  readonly size: Dim3;
  /** Where the result's first cell lies in the input, which may be outside it. */
  readonly origin: Dim3;
  /** Cells of the result before this corner are filled, even where the input has them. */
  readonly from?: Dim3;
}

const eachAxis = (make: (axis: 0 | 1 | 2) => number): Dim3 => [make(0), make(1), make(2)];
const vectorOf = ([x, y, z]: Dim3) => ({ x, y, z });

function copyBox<T extends ScalarType>(call: string, src: Buffer<T>, copy: BoxCopy<T>): Buffer<T> {
  const { shape, size, origin, from, components = 1, out, fill = zeroOf(src.type) } = copy;
  checkScalar(call, 'fill', fill, src.type);
  const corner = eachAxis((axis) => Math.max(-origin[axis], from?.[axis] ?? 0));
  const extent = eachAxis((axis) => Math.max(Math.min(size[axis], shape[axis] - origin[axis]) - corner[axis], 0));
  const outCells = volumeOf(size);
  // Where every plane stays in its place, components are just more planes.
  const isStacked = components > 1 && (origin[2] !== 0 || size[2] !== shape[2]);
  const copier = boxKernel(src.type, volumeOf(extent) < outCells, isStacked, size[0] === 1);
  return produce(src, outCells * components, out, [src], (result) => {
    // These wrap as the kernel's sums do, which come out right wherever they are used.
    const first = (Math.imul(Math.imul(origin[2], shape[1]) + origin[1], shape[0]) + origin[0]) | 0;
    const args = {
      out: generic(result),
      src: generic(src),
      width: size[0],
      height: size[1],
      depth: size[2],
      first,
      rowGap: shape[0] - size[0],
      planeGap: Math.imul(shape[1] - size[1], shape[0]),
      volumeGap: Math.imul(Math.imul(shape[2] - size[2], shape[1]), shape[0]),
      corner: vectorOf(corner),
      extent: vectorOf([extent[0], extent[1], isStacked ? extent[2] : extent[2] * components]),
      fill: fill as number,
    };
    src.device.launch(copier, args, { items: result.length });
  });
}

/** For `crop`. */
export interface CropOptions<T extends ScalarType> extends FieldOptions<T> {
  /** The size of the result. */
  readonly size: Dim3;
  /** Where the smaller volume starts in the larger; [0, 0, 0] by default. */
  readonly offset?: Dim3 | undefined;
}

/** For `pad`. */
export interface PadOptions<T extends ScalarType> extends CropOptions<T>, FillOption<T> {}

/** Checks a crop or a pad, and gives its offset. */
function checkNesting(call: 'crop' | 'pad', field: Buffer, options: CropOptions<ScalarType>): Dim3 {
  checkField(call, field, options, 'size', 'offset', ...(call === 'pad' ? ['fill'] : []));
  const { shape, size, offset = [0, 0, 0], components, out } = options;
  checkTriple(call, 'size', size);
  checkTriple(call, 'offset', offset);
  const [inner, outer] = call === 'crop' ? [size, shape] : [shape, size];
  if (outer.some((extent, axis) => offset[axis]! + inner[axis]! > extent)) {
    throw refuse(call, `a box of ${inner.join('×')} at [${offset.join(', ')}] does not fit in ${outer.join('×')}`);
  }
  checkShape(call, 'out', out, stacked(size, components));
  return offset;
}

/** Copies a box out of a volume. */
export function crop<T extends ScalarType>(field: Buffer<T>, options: CropOptions<T>): Buffer<T> {
  return copyBox('crop', field, { ...options, origin: checkNesting('crop', field, options) });
}

/** Copies a volume into a larger one. */
export function pad<T extends ScalarType>(field: Buffer<T>, options: PadOptions<T>): Buffer<T> {
  const offset = checkNesting('pad', field, options);
  return copyBox('pad', field, { ...options, origin: eachAxis((axis) => -offset[axis]) });
}

/** For `shift`. */
export interface ShiftOptions<T extends ScalarType> extends FieldOptions<T>, FillOption<T> {
  /** How many cells the contents move along each axis, either way. */
  readonly by: Dim3;
}

/** Moves a volume's contents. What passes an edge is lost. */
export function shift<T extends ScalarType>(field: Buffer<T>, options: ShiftOptions<T>): Buffer<T> {
  checkField('shift', field, options, 'by', 'fill');
  const { shape, by, components, out } = options;
  if (by?.length !== 3 || !by.every(Number.isInteger)) throw refuse('shift', '`by` must be [x, y, z], in whole cells');
  checkShape('shift', 'out', out, stacked(shape, components));
  const origin = eachAxis((axis) => Math.min(Math.max(-by[axis], -shape[axis]), shape[axis]));
  return copyBox('shift', field, { ...options, size: shape, origin });
}

/** For `addBias`, `removeBias` and `zeroBias`. */
export interface BiasOptions<T extends ScalarType> extends MatrixOptions<T> {
  /** Whether the bias is the first column, which is the default, or the first row. */
  readonly bias?: 'column' | 'row' | undefined;
}

/** Takes `removed` bias lines off a matrix, and puts `added` lines of `fill` in their place. */
function replaceBias<T extends ScalarType>(
  call: string,
  matrix: Buffer<T>,
  options: BiasOptions<T>,
  { removed, added, fill }: { removed: number; added: number; fill: 0 | 1 },
): Buffer<T> {
  checkMatrix(call, matrix, options, 'bias');
  const { rows, columns, bias = 'column', out } = options;
  if (bias !== 'column' && bias !== 'row') throw refuse(call, `\`bias\` is ${String(bias)}, not 'column' or 'row'`);
  const lines = (count: number): Dim3 => (bias === 'column' ? [count, 0, 0] : [0, count, 0]);
  const [shape, origin]: [Dim3, Dim3] = [[columns, rows, 1], lines(removed - added)];
  if (shape[bias === 'column' ? 0 : 1] < removed) throw refuse(call, `a ${rows}×${columns} matrix has no ${bias}`);
  const size = eachAxis((axis) => shape[axis] - origin[axis]);
  checkShape(call, 'out', out, [size[1], size[0]]);
  const typed = (typeof zeroOf(matrix.type) === 'bigint' ? BigInt(fill) : fill) as Scalar<T>;
  return copyBox(call, matrix, { shape, size, origin, from: lines(added), fill: typed, out });
}

/** The matrix with a column of ones before it, or a row of ones above it. */
export const addBias = <T extends ScalarType>(matrix: Buffer<T>, options: BiasOptions<T>): Buffer<T> =>
  replaceBias('addBias', matrix, options, { removed: 0, added: 1, fill: 1 });

/** The matrix without its first column or row. */
export const removeBias = <T extends ScalarType>(matrix: Buffer<T>, options: BiasOptions<T>): Buffer<T> =>
  replaceBias('removeBias', matrix, options, { removed: 1, added: 0, fill: 0 });

/** The matrix with zeros in its first column or row, as for regularisation. */
export const zeroBias = <T extends ScalarType>(matrix: Buffer<T>, options: BiasOptions<T>): Buffer<T> =>
  replaceBias('zeroBias', matrix, options, { removed: 1, added: 1, fill: 0 });
