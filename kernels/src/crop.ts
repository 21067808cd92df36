import { type Buffer, type Dim3, i32, input, kernel, output, type ScalarType, u32 } from '@lockstep-gpu/core';
import { copyTile, into, tileOf } from './group/tile.ts';
import {
  checkCounts,
  checkOperands,
  checkShape,
  generic,
  type OutputOption,
  perType,
  produce,
  refuse,
} from './operands.ts';

/** Threads are laid over the output as one line, so that a box of any shape keeps every lane busy. */
const cropKernel = perType((type) =>
  kernel({
    name: 'crop',
    params: {
      out: output(type),
      src: input(type),
      width: u32,
      height: u32,
      // Where the box starts in `src`, and the elements left out after each of its rows and planes.
      first: i32,
      rowGap: i32,
      planeGap: i32,
    },
    launchBox: { default: { nt: 128, vt: 8 } },
    checked: false,
    uses: () => [copyTile, into, tileOf],
    body({ out, src, width, height, first, rowGap, planeGap }, gpu, { vt }) {
      const locate = (i: number) => {
        const row = Math.floor(gpu.u32(i) / width);
        const plane = Math.floor(row / height);
        const from = first + i + gpu.i32(row) * rowGap + gpu.i32(plane) * planeGap;
        return { x: gpu.u32(i) - row * width, y: row - plane * height, from };
      };
      // One pair of divisions serves four elements: the other three are reached by stepping.
      const four = (i: number) => {
        let { x, y, from } = locate(i);
        return gpu.unroll(4).map(() => {
          const value = src[from]!;
          const endsRow = x + 1 === width;
          const endsPlane = endsRow && y + 1 === height;
          from += 1 + (endsRow ? rowGap : 0) + (endsPlane ? planeGap : 0);
          x = endsRow ? 0 : x + 1;
          y = endsPlane ? 0 : endsRow ? y + 1 : y;
          return value;
        });
      };
      copyTile(into(out), { one: (i) => src[locate(i).from]!, four }, tileOf(out.length, vt));
    },
  }),
);

export interface CropOptions<T extends ScalarType> extends OutputOption<T> {
  /** The size of the volume in `src`, with x fastest. */
  readonly shape: Dim3;
  /** Where the box starts. */
  readonly offset: Dim3;
  readonly size: Dim3;
}

function cropArguments({ shape: [sx, sy], offset: [ox, oy, oz], size: [width, height] }: CropOptions<never>) {
  return { width, height, first: (oz * sy + oy) * sx + ox, rowGap: sx - width, planeGap: (sy - height) * sx };
}

/** Copies a box out of a volume. */
export function crop<T extends ScalarType>(src: Buffer<T>, options: CropOptions<T>): Buffer<T> {
  const { shape, offset, size, out }: Partial<CropOptions<T>> = options ?? {};
  checkOperands('crop', { src }, out);
  for (const [name, axes] of Object.entries({ shape, offset, size })) {
    if (axes?.length !== 3) throw refuse('crop', `\`${name}\` must be [x, y, z]`);
    checkCounts('crop', { [`${name}[0]`]: axes[0], [`${name}[1]`]: axes[1], [`${name}[2]`]: axes[2] });
  }
  if (shape.some((extent, axis) => offset[axis]! + size[axis]! > extent)) {
    throw refuse('crop', `a box of ${size.join('×')} at [${offset.join(', ')}] does not fit in ${shape.join('×')}`);
  }
  checkShape('crop', 'src', src, shape);
  checkShape('crop', 'out', out, size);
  const items = size[0] * size[1] * size[2];
  // An empty box may start past the last element. Its launch does nothing, but still checks the buffers.
  const layout = cropArguments({ shape: items ? shape : size, offset: items ? offset : [0, 0, 0], size });
  return produce(src, items, out, [src], (result) =>
    src.device.launch(cropKernel(src.type), { out: generic(result), src: generic(src), ...layout }, { items }),
  );
}
