/** The tile product on matrix instructions. Operands go straight to shared memory, in chunks of 16 bytes. */
import { type Fragment, gpu, helper, type KernelArray, type MatrixFormat } from '@lockstep-gpu/core';
import type { Form, Layout, Side } from './portable-side.ts';
import { splitTf32, UNSCALE } from './split.ts';

/** The stages of one operand. They keep its order: a line runs along the depth if the operand's lines do. */
const stagesOf = helper({
  uses: () => [gpu],
  body({ data, alongDepth }: Side, width: number, { depth, stages }: Layout) {
    const type = gpu.typeOf(data);
    const chunk = 16 / type.size;
    const [lines, length] = alongDepth ? [width, depth] : [depth, width];
    // Against bank conflicts, lines of f16 are padded. In the others, lines that are read together swap chunks.
    const pitch = type.size === 2 ? length + chunk : length;
    const period = alongDepth ? 2 : 4 * chunk;
    const swap = (line: number) =>
      type.size === 2 ? 0 : (alongDepth ? (line & 1) * 4 * chunk : (line & (3 * chunk)) * 2) & (length - 1);
    return {
      array: gpu.unchecked(gpu.shared(type, stages * lines * pitch)) as KernelArray<number>,
      chunk,
      lines,
      length,
      pitch,
      /** `further` is a compile-time number of lines, kept apart so that it becomes a constant offset. */
      indexOf: (stage: number, line: number, further: number, along: number) =>
        (stage * lines + line + further) * pitch + (along ^ swap(line + (further % period))),
    };
  },
});

type Stages = ReturnType<typeof stagesOf>;

/** Starts filling a stage with the side's elements from `deep` on, and with zeros past its edges. */
const fill = helper({
  uses: () => [gpu],
  body(side: Side, { array, chunk, lines, length, indexOf }: Stages, stage: number, deep: number): void {
    const { data, alongDepth, origin, stride } = side;
    const [chunks, nt] = [length / chunk, gpu.groupSize.x];
    const [line, along] = [Math.floor(gpu.localId.x / chunks), (gpu.localId.x % chunks) * chunk];
    if (lines * chunks < nt && line >= lines) return;
    const [firstLine, firstAlong] = alongDepth ? [line, deep + along] : [deep + line, along];
    const linesLeft = (alongDepth ? side.width : side.depth) - firstLine;
    const alongLeft = (alongDepth ? side.depth : side.width) - firstAlong;

    if (((origin | stride) & (chunk - 1)) === 0 && (alongLeft >= chunk || alongLeft <= 0)) {
      // The masks change nothing, but show the compiler that the chunks are aligned.
      const first = (origin & -chunk) + firstLine * (stride & -chunk) + firstAlong;
      const reach = alongLeft > 0 ? linesLeft : 0;
      for (const further of gpu.unroll(0, lines, nt / chunks)) {
        const from = first + further * (stride & -chunk);
        gpu.copyAsync(array, indexOf(stage, line, further, along), data, from, chunk, further < reach);
      }
      return;
    }
    for (let further = 0; further < lines; further += nt / chunks) {
      const [to, from] = [
        indexOf(stage, line + further, 0, along),
        origin + (firstLine + further) * stride + firstAlong,
      ];
      const count = further < linesLeft ? alongLeft : 0;
      if (chunk <= 4) for (const i of gpu.unroll(chunk)) gpu.copyAsync(array, to + i, data, from + i, 1, i < count);
      else {
        const values = gpu.unroll(chunk).map((i) => (i < count ? data[from + i]! : 0));
        for (const i of gpu.unroll(chunk)) array[to + i] = values[i]!;
      }
    }
  },
});

/**
 * Reads the `width` places of a part from `start` on. Any order of the places or of the depth gives the same product,
 * if both operands and the result agree. So for f32 and f64 the order is the one in which a thread reads whole chunks.
 */
const readerOf = helper({
  uses: () => [gpu],
  body({ alongDepth }: Side, { array, chunk, lines, pitch, indexOf }: Stages, start: number, width: number) {
    const count = width / 8;
    const run = alongDepth || chunk === 8 ? 1 : Math.min(chunk, count);
    const [across, deep] = [gpu.lane >> 2, (gpu.lane & 3) * chunk];
    const load = (index: number, size: number) =>
      size === 4 ? gpu.load4(array, index) : size === 2 ? gpu.load2(array, index) : [array[index]!];
    return {
      run,
      /** The place that the fragments call `8 * i + within`. */
      placeOf: (i: number, within: number) => start + 8 * (i - (i % run)) + within * run + (i % run),
      /** For each 8 places, a chunk of the four that make up the depth from `from` on. */
      chunks(stage: number, from: number): number[][] {
        if (alongDepth) {
          return gpu.unroll(count).map((i) => load(indexOf(stage, start + across, 8 * i, from + deep), chunk));
        }
        const runs = gpu
          .unroll(0, width, 8 * run)
          .map((first) =>
            gpu
              .unroll(chunk)
              .map((j) => load(indexOf(stage, deep, from, start + across * run) + j * pitch + first, run)),
          );
        return gpu.unroll(count).map((i) => runs[Math.floor(i / run)]!.map((values) => values[i % run]!));
      },
      layoutAt: (stage: number, from: number, first: number) => ({
        offset: stage * lines * pitch + (alongDepth ? (start + first) * pitch + from : from * pitch + start + first),
        stride: pitch,
      }),
    };
  },
});

export const fragmentForm = helper({
  uses: () => [gpu, stagesOf, fill, readerOf, splitTf32, UNSCALE],
  body(a: Side, b: Side, layout: Layout, format: MatrixFormat, isSplit: boolean): Form {
    const { matrix } = gpu;
    const { part } = layout;
    const [fromA, fromB] = [stagesOf(a, layout.rows, layout), stagesOf(b, layout.columns, layout)];
    const [left, right] = [readerOf(a, fromA, part.top, part.rows), readerOf(b, fromB, part.left, part.columns)];
    const { chunk } = fromA;
    const step = format === 'f16' ? 16 : 4 * chunk;
    // A part is multiplied in strips of 16 rows.
    const leftType = { role: 'left', format, rows: 16, columns: step } as const;
    const rightType = { role: 'right', format, rows: step, columns: part.columns } as const;
    const zeros = matrix.create({ role: 'sum', format, rows: 16, columns: part.columns });
    const strips = gpu.unroll(part.rows / 16).map(() => zeros);

    const operandsAt = (stage: number, from: number): [Fragment<'left'>[], Fragment<'right'>] => {
      if (format === 'f16') {
        const stripAt = (i: number) => ({ ...left.layoutAt(stage, from, 16 * i), columnMajor: !a.alongDepth });
        return [
          strips.map((_, i) => matrix.load(leftType, fromA.array, stripAt(i))),
          matrix.load(rightType, fromB.array, { ...right.layoutAt(stage, from, 0), columnMajor: b.alongDepth }),
        ];
      }
      const [rows, columns] = [left.chunks(stage, from), right.chunks(stage, from)];
      const atoms = columns.length;
      return [
        strips.map((_, i) => matrix.create(leftType, (_row, _column, e) => rows[2 * i + (e & 1)]![e >> 1]!)),
        matrix.create(rightType, (_row, _column, e) => {
          return columns[(e >> 1) % atoms]![2 * Math.floor(e / 2 / atoms) + (e & 1)]!;
        }),
      ];
    };
    const partsOf = <Role extends 'left' | 'right'>(whole: Fragment<Role>) => ({
      high: matrix.map(whole, (x) => splitTf32(x).high),
      low: matrix.map(whole, (x) => splitTf32(x).low),
    });
    const addSplit = (lefts: Fragment<'left'>[], wholeRight: Fragment<'right'>) => {
      const y = partsOf(wholeRight);
      lefts.forEach((wholeLeft, i) => {
        const x = partsOf(wholeLeft);
        // The small terms go first, while truncating them costs nothing.
        const small = matrix.multiplyAdd(x.high, y.low, matrix.multiplyAdd(x.low, y.high, zeros));
        const stretch = matrix.elements(matrix.multiplyAdd(x.high, y.high, small));
        strips[i] = matrix.map(strips[i]!, (sum, _row, _column, e) => gpu.fma(stretch[e]!.value, UNSCALE, sum));
      });
    };

    return {
      fetch(stage, deep) {
        fill(a, fromA, stage, deep);
        fill(b, fromB, stage, deep);
        return () => gpu.commitCopies();
      },
      wait: (pending) => gpu.waitCopies(pending),
      accumulate(stage, meanwhile) {
        for (const from of gpu.unroll(0, layout.depth, step)) {
          const [lefts, wholeRight] = operandsAt(stage, from);
          if (from === 0) meanwhile()();
          if (isSplit) addSplit(lefts, wholeRight);
          else
            for (const i of gpu.unroll(strips.length))
              strips[i] = matrix.multiplyAdd(lefts[i]!, wholeRight, strips[i]!);
        }
      },
      results() {
        const { run } = right;
        // A thread has two neighbouring columns of each atom, and those of `run` atoms interleave.
        const held = gpu.unroll(part.columns / 4).map((j) => ({
          atom: Math.floor(j / 2 / run) * run + (j % run),
          second: Math.floor(j / run) % 2,
        }));
        const elements = strips.map((strip) => matrix.elements(strip));
        const halves = gpu.unroll(part.rows / 8);
        return {
          rows: halves.map((i) => left.placeOf(i, gpu.lane >> 2)),
          columns: held.map(({ atom, second }) => right.placeOf(atom, 2 * (gpu.lane & 3) + second)),
          run: 2 * run,
          sums: halves.map((i) =>
            held.map(({ atom, second }) => elements[i >> 1]![4 * atom + 2 * (i & 1) + second]!.value),
          ),
        };
      },
    };
  },
});
