/** Where a thread's line lies in a buffer, and how its elements get in and out. */
import { gpu, helper, type KernelArray } from '@lockstep-gpu/core';
import type { Complex } from './butterfly.ts';
import { type Group, seatOf } from './group.ts';
import type { Arguments, End, PassShape, Rows } from './pass.ts';
import { type Seating, STAGE_PAD_BITS } from './stages.ts';

/** Which line a thread works on. Those past the end repeat the last line, and must store nothing. */
export const locate = helper({
  uses: () => [gpu, seatOf],
  body({ tiling, isStrided, isPart }: PassShape, args: Arguments, seating: Seating) {
    const wanted = gpu.u32(gpu.groupId.x) * tiling.lines + gpu.u32(seatOf(tiling, seating).line);
    const line = Math.min(wanted, args.$lines - 1);
    const rest = isStrided ? Math.floor(line / args.$inner) : line;
    const outer = isPart ? Math.floor(rest / args.$parts) : rest;
    return {
      exists: tiling.lines === 1 || wanted < args.$lines,
      inner: isStrided ? gpu.i32(args.$inner) : 1,
      parts: isPart ? gpu.i32(args.$parts) : 1,
      column: isStrided ? gpu.i32(line - rest * args.$inner) : 0,
      part: isPart ? gpu.i32(rest - outer * args.$parts) : 0,
      outer: gpu.i32(outer),
    };
  },
});

/** The same position without the slack of pitched rows. A column in the slack repeats the row's last. */
export function densely(rows: Rows | undefined, inner: number, column: number) {
  if (!rows) return { inner, column };
  const { width, pitch } = rows;
  return {
    inner: Math.floor(inner / pitch) * width,
    column: Math.floor(column / pitch) * width + Math.min(column % pitch, width - 1),
  };
}

/** Elements as complex numbers, whatever the format. */
interface Elements {
  get(at: number): Complex;
  set(at: number, value: Complex): void;
}

const elementsOf = helper({
  uses: () => [gpu],
  body({ type }: PassShape, { format }: End, buffer: unknown): Elements {
    const numbers = buffer as KernelArray<number>;
    const complexes = buffer as KernelArray<Complex>;
    return {
      get(at) {
        if (format === 'real') return { x: numbers[at]!, y: gpu.cast(type, 0) };
        if (format !== 'pairs') return { ...complexes[at]! };
        const [x, y] = gpu.load2(numbers, 2 * at);
        return { x, y };
      },
      set(at, value) {
        if (format === 'real') numbers[at] = value.x;
        else if (format === 'pairs') gpu.store2(numbers, 2 * at, [value.x, value.y]);
        else complexes[at] = value;
      },
    };
  },
});

/** The group's stretch of a buffer of lines `pitch` apart, and its image in shared memory. */
const stretchOf = helper({
  uses: () => [gpu, STAGE_PAD_BITS],
  body({ tiling, shared }: Group, args: Arguments, { format }: End, length: number, pitch: number) {
    const firstLine = gpu.groupId.x * tiling.lines;
    const most = tiling.lines * (format === 'tangled' ? length + 1 : length);
    const isPadded = length % 2 === 0 && format !== 'tangled';
    return {
      start: firstLine * pitch,
      count: Math.min(tiling.lines, gpu.i32(args.$lines) - firstLine) * pitch,
      offsets: gpu.unroll(0, most, gpu.groupSize.x).map((offset) => offset + gpu.localIndex),
      image: shared as KernelArray<Complex>,
      placeOf: (offset: number) => (isPadded ? offset + (offset >> STAGE_PAD_BITS) : offset),
    };
  },
});

/** Reads the source, through shared memory if the tiling is staged. */
export const sourceOf = helper({
  uses: () => [gpu, elementsOf, stretchOf],
  body(shape: PassShape, args: Arguments, group: Group, length: number, pitch: number): Elements['get'] {
    const { get } = elementsOf(shape, shape.source, args.$source);
    if (!shape.tiling.isStaged) return get;
    const { start, count, offsets, image, placeOf } = stretchOf(group, args, shape.source, length, pitch);
    const values = offsets.map((offset) => get(start + Math.min(offset, count - 1)));
    offsets.forEach((offset, i) => {
      if (offset < count) image[placeOf(offset)] = values[i]!;
    });
    gpu.barrier();
    return (at) => ({ ...image[placeOf(at - start)]! });
  },
});

/** Lets `write` fill the group's lines of the target, through shared memory if the tiling is staged. */
export const intoTarget = helper({
  uses: () => [gpu, elementsOf, stretchOf],
  body(
    shape: PassShape,
    args: Arguments,
    group: Group,
    length: number,
    pitch: number,
    write: (set: Elements['set']) => void,
  ): void {
    const { set } = elementsOf(shape, shape.target, args.$target);
    if (!shape.tiling.isStaged) {
      write(set);
      return;
    }
    const { start, count, offsets, image, placeOf } = stretchOf(group, args, shape.target, length, pitch);
    gpu.barrier();
    write((at, value) => {
      image[placeOf(at - start)] = value;
    });
    gpu.barrier();
    for (const offset of offsets) if (offset < count) set(start + offset, image[placeOf(offset)]!);
  },
});
