/** The tile product on matrix instructions. Operands go straight to shared memory, in chunks of 16 bytes. */
import { type Fragment, gpu, helper, type MatrixFormat } from '@lockstep-gpu/core';
import type { Form, Layout, Side } from './portable-side.ts';
import { splitTf32, UNSCALE } from './split.ts';

/** One operand's way through shared memory. A stage keeps its order: lines run along the depth if the operand's do. */
const stager = helper({
  uses: () => [gpu],
  body(side: Side, width: number, { depth, stages }: Layout) {
    const { data, alongDepth, origin, stride } = side;
    const type = gpu.typeOf(data);
    const chunk = 16 / type.size;
    const [lines, length] = alongDepth ? [width, depth] : [depth, width];
    // The lines that a subgroup reads at once then lie in different banks.
    const pitch = length + (type.size === 2 || (type.size === 4 && !alongDepth) ? 8 : 4);
    const staged = gpu.unchecked(gpu.shared(type, stages * lines * pitch));

    const chunks = length / chunk;
    const linesAtOnce = gpu.groupSize.x / chunks;
    const [line, along] = [Math.floor(gpu.localId.x / chunks), (gpu.localId.x % chunks) * chunk];
    const isAligned = ((origin | stride) & (chunk - 1)) === 0;
    const widthLeft = side.width - (alongDepth ? line : along);
    let depthLeft = side.depth - (alongDepth ? along : line);
    let next = origin + line * stride + along;

    const fill = (first: number, linesLeft: number, alongLeft: number) => {
      if (isAligned && (alongLeft >= chunk || alongLeft <= 0)) {
        const reach = alongLeft > 0 ? linesLeft : 0;
        for (const further of gpu.unroll(0, lines, linesAtOnce)) {
          // The masks change nothing, but show the compiler that the chunk is aligned.
          const from = (next & -chunk) + further * (stride & -chunk);
          gpu.copyAsync(staged, first + further * pitch, data, from, chunk, further < reach);
        }
        return;
      }
      for (let further = 0; further < lines - line; further += linesAtOnce) {
        const [to, from] = [first + further * pitch, next + further * stride];
        const count = further < linesLeft ? alongLeft : 0;
        if (type.size > 2)
          for (const i of gpu.unroll(chunk)) gpu.copyAsync(staged, to + i, data, from + i, 1, i < count);
        else {
          const values = gpu.unroll(chunk).map((i) => (i < count ? data[from + i]! : 0));
          for (const i of gpu.unroll(0, chunk, 4)) gpu.store4(staged, to + i, values.slice(i, i + 4));
        }
      }
    };

    return {
      staged,
      /** Starts filling a stage with the next stretch of the depth, and with zeros past the edges. */
      fetch(stage: number) {
        const first = (stage * lines + line) * pitch + along;
        if (linesAtOnce <= lines || line < lines) {
          fill(first, alongDepth ? widthLeft : depthLeft, alongDepth ? depthLeft : widthLeft);
        }
        depthLeft -= depth;
        next += alongDepth ? depth : depth * stride;
      },
      layoutAt: (stage: number, across: number, deep: number, columnMajor: boolean) => ({
        offset: stage * lines * pitch + (alongDepth ? across * pitch + deep : deep * pitch + across),
        stride: pitch,
        columnMajor,
      }),
    };
  },
});

export const fragmentForm = helper({
  uses: () => [gpu, stager, splitTf32, UNSCALE],
  body(a: Side, b: Side, layout: Layout, format: MatrixFormat, isSplit: boolean): Form {
    const { matrix } = gpu;
    const { part } = layout;
    const [left, right] = [stager(a, layout.rows, layout), stager(b, layout.columns, layout)];
    const step = format === 'f16' || isSplit ? 16 : 8;
    // A part is multiplied in strips of 16 rows.
    const leftType = { role: 'left', format, rows: 16, columns: step } as const;
    const rightType = { role: 'right', format, rows: step, columns: part.columns } as const;
    const zeros = matrix.create({ role: 'sum', format, rows: 16, columns: part.columns });
    const strips = gpu.unroll(part.rows / 16).map(() => zeros);

    const partsOf = <Role extends 'left' | 'right'>(whole: Fragment<Role>) => ({
      high: matrix.map(whole, (x) => splitTf32(x).high),
      low: matrix.map(whole, (x) => splitTf32(x).low),
    });
    const read = (stage: number, deep: number) => ({
      y: matrix.load(rightType, right.staged, right.layoutAt(stage, part.left, deep, b.alongDepth)),
      xs: strips.map((_, i) =>
        matrix.load(leftType, left.staged, left.layoutAt(stage, part.top + 16 * i, deep, !a.alongDepth)),
      ),
    });
    const addSplit = (sum: Fragment<'sum'>, wholeX: Fragment<'left'>, y: ReturnType<typeof partsOf<'right'>>) => {
      const x = partsOf(wholeX);
      // The small terms go first, while truncating them costs nothing.
      const small = matrix.multiplyAdd(x.high, y.low, matrix.multiplyAdd(x.low, y.high, zeros));
      const stretch = matrix.elements(matrix.multiplyAdd(x.high, y.high, small));
      return matrix.map(sum, (value, _row, _column, e) => gpu.fma(stretch[e]!.value, UNSCALE, value));
    };
    const add = ({ xs, y }: ReturnType<typeof read>) => {
      const parts = isSplit ? partsOf(y) : undefined;
      xs.forEach((x, i) => {
        strips[i] = parts ? addSplit(strips[i]!, x, parts) : matrix.multiplyAdd(x, y, strips[i]!);
      });
    };
    // Operands are read one step ahead, across the barrier too, so that the matrix unit never waits for them.
    let ahead = { y: matrix.create(rightType), xs: strips.map(() => matrix.create(leftType)) };

    return {
      fetch(stage) {
        left.fetch(stage);
        right.fetch(stage);
        gpu.commitCopies();
      },
      land: () => gpu.waitCopies(layout.stages - 2),
      start() {
        ahead = read(0, 0);
      },
      accumulate(stage, turn) {
        for (const deep of gpu.unroll(step, layout.depth + step, step)) {
          const next = deep < layout.depth ? read(stage, deep) : read(turn(), 0);
          add(ahead);
          ahead = next;
        }
      },
      results() {
        // Of every 16×8 atom, a thread has two neighbours in each of two rows.
        const elements = strips.map((strip) => matrix.elements(strip));
        const halves = gpu
          .unroll(2 * strips.length)
          .map((i) =>
            gpu.unroll(part.columns / 4).map((j) => elements[i >> 1]![4 * (j >> 1) + 2 * (i & 1) + (j & 1)]!),
          );
        return {
          rows: halves.map(([first], i) => part.top + 16 * (i >> 1) + first!.row),
          columns: halves[0]!.map(({ column }) => part.left + column),
          run: 2,
          sums: halves.map((half) => half.map(({ value }) => value)),
        };
      },
    };
  },
});
