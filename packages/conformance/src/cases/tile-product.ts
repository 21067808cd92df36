/** `tileProduct`, called from a kernel as a user would. Operands are small integers, so every precision is exact. */
import { f16, f32, i32, inout, input, KernelError, kernel, LaunchError } from '@lockstep-gpu/core';
import { type ProductTile, tileProduct } from '@lockstep-gpu/kernels';
import { batchOf, type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectValues } from '../expect.ts';
import { times } from '../values.ts';

interface Form extends Pick<ProductTile, 'rows' | 'columns' | 'precision'> {
  readonly type: typeof f16 | typeof f32;
  readonly transposeA: boolean;
  readonly transposeB: boolean;
}

const SIZES = { m: i32, n: i32, k: i32, batches: i32, sliceLength: i32 };
const LAYOUT = { offset: i32, strideA: i32, strideB: i32, batchStride: i32 };

/** A group takes a row of tiles, one after another. It adds to `out`, so a sum that is visited twice would show. */
function productKernel(form: Form) {
  return kernel({
    name: 'product',
    params: { out: inout(f32), a: input(form.type), b: input(form.type), ...SIZES, ...LAYOUT },
    groupSize: 2 * form.rows,
    uses: () => [form, tileProduct],
    body({ out, a, b, offset, strideA, strideB, batchStride, ...sizes }, gpu) {
      const { rows, columns, precision, transposeA, transposeB } = form;
      const { x: tileRow, y: slice, z: batch } = gpu.groupId;
      const { m, n } = sizes;
      const operands = {
        a: { data: a, offset, stride: strideA, batchStride, transposed: transposeA },
        b: { data: b, stride: strideB, transposed: transposeB },
      };
      for (let tileColumn = 0; tileColumn * columns < n; tileColumn++) {
        const tile = { rows, columns, precision, ...operands, ...sizes, tileRow, tileColumn, batch, slice };
        tileProduct(tile, (row, column, sums) => {
          const start = ((batch * gpu.groupCount.y + slice) * m + row) * n + column;
          for (const i of gpu.unroll(sums.length)) if (column + i < n) out[start + i]! += sums[i]!;
        });
      }
    },
  });
}

interface Problem {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly batches?: number;
  readonly sliceLength?: number;
  /** What A's offset, and every stride, is a multiple of. */
  readonly multiple?: number;
  /** A's first element. */
  readonly corner?: number;
  /** The elements that A's buffer lacks. */
  readonly missing?: number;
}

/** Matrices whose every gap holds NaN, and whose buffer ends with their last element. */
function stored(values: number[][][], isTransposed: boolean, offset: number, multiple: number) {
  const [rows, columns] = [values[0]!.length, values[0]![0]?.length ?? 0];
  const stride = (Math.floor((isTransposed ? rows : columns) / multiple) + 1) * multiple;
  const batchStride = stride * (isTransposed ? columns : rows) + multiple;
  const data = [Number.NaN];
  for (const [batch, matrix] of values.entries()) {
    for (const [i, row] of matrix.entries()) {
      for (const [j, x] of row.entries()) {
        data[offset + batch * batchStride + (isTransposed ? j * stride + i : i * stride + j)] = x;
      }
    }
  }
  return { data: Array.from(data, (x) => x ?? Number.NaN), stride, batchStride };
}

function checkerOf(form: Form) {
  let product: ReturnType<typeof productKernel> | undefined;
  return async ({ device, upload, keep, random }: Context, problem: Problem, isRecorded = false) => {
    const { m, n, k, batches = 1, sliceLength = 64, multiple = 8, corner, missing = 0 } = problem;
    const matrix = (rows: number, columns: number) => times(rows, () => times(columns, () => random.integer(-9, 9)));
    const [left, right] = [times(batches, () => matrix(m, k)), matrix(k, n)];
    if (corner !== undefined) left[0]![0]![0] = corner;
    const [a, b] = [stored(left, form.transposeA, multiple, multiple), stored([right], form.transposeB, 0, multiple)];
    const slices = k === 0 ? 1 : Math.ceil(k / sliceLength);
    const out = keep(device.alloc(f32, batches * slices * m * n));
    const args = {
      ...{ out, a: upload(form.type, a.data.slice(0, a.data.length - missing)), b: upload(form.type, b.data) },
      ...{ m, n, k, batches, sliceLength },
      ...{ offset: multiple, strideA: a.stride, strideB: b.stride, batchStride: a.batchStride },
    };
    product ??= productKernel(form);
    const launch = () => device.launch(product!, args, { groups: [Math.ceil(m / form.rows), slices, batches] });
    if (isRecorded) keep(device.record({}, launch)).replay({});
    else launch();
    await device.synchronize();

    const sumOf = (row: number[], column: number, first: number) => {
      let sum = 0;
      for (let p = first; p < Math.min(first + sliceLength, k); p++) sum += row[p]! * right[p]![column]!;
      return sum;
    };
    const expected = left.flatMap((rows) =>
      times(slices, (slice) => rows.flatMap((row) => times(n, (j) => sumOf(row, j, slice * sliceLength)))).flat(),
    );
    expectValues(
      `of ${JSON.stringify({ ...form, type: form.type.name, ...problem })}, out`,
      await out.read(),
      expected,
    );
  };
}

const SMALL = { rows: 64, columns: 64 };
const halves = checkerOf({ ...SMALL, type: f16, transposeA: false, transposeB: false });
const splits = checkerOf({ ...SMALL, type: f32, precision: 'split', transposeA: true, transposeB: true });

const wandering = kernel({
  name: 'wandering',
  params: { out: inout(f32), a: input(f16) },
  groupSize: 128,
  uses: () => [SMALL, tileProduct],
  body({ out, a }, gpu) {
    const matrix = { data: a, stride: 8 };
    const tile = { ...SMALL, a: matrix, b: matrix, m: 8, n: 8, k: 8, tileRow: gpu.localId.x, tileColumn: 0 };
    tileProduct(tile, (row, _column, sums) => {
      out[row] = sums[0]!;
    });
  },
});

/** Launches a product of 4×4 matrices, with some fields changed. */
function launchSmall({ device, poisoned }: Context, change: object, type: Form['type'], groupSize: [number, number]) {
  const small = kernel({
    name: 'small',
    params: { out: inout(f32), a: input(f32), b: input(type) },
    groupSize,
    uses: () => [change, tileProduct],
    body({ out, a, b }) {
      const [left, right] = [
        { data: a, stride: 4 },
        { data: b, stride: 4 },
      ];
      const tile = { rows: 16, columns: 16, a: left, b: right, m: 4, n: 4, k: 4, tileRow: 0, tileColumn: 0, ...change };
      tileProduct(tile, (row, _column, sums) => {
        out[row] = sums[0]!;
      });
    },
  });
  device.launch(small, { out: poisoned(f32, 4), a: poisoned(f32, 16), b: poisoned(type, 16) }, { groups: 1 });
  return device.synchronize();
}

/** Tiles, each with its transposes of A and B. Between them they take every path of the engine. */
const layouts =
  (operands: Pick<Form, 'type' | 'precision'>, tiles: [rows: number, columns: number, transposes: string][]) =>
  async (context: Context) => {
    if (!context.device.info.features.tileEngine) context.skip('the device has no tile engine');
    for (const [rows, columns, transposes] of tiles) {
      const check = checkerOf({
        ...operands,
        rows,
        columns,
        transposeA: transposes[0] === 'T',
        transposeB: transposes[1] === 'T',
      });
      await check(context, { m: 131, n: 261, k: 523, sliceLength: 448 });
    }
  };

export const tileProductCases: Case[] = [
  ...batchOf('library/tileProduct', {
    ragged: (context) => halves(context, { m: 67, n: 70, k: 37 }),
    'one-element': (context) => halves(context, { m: 1, n: 1, k: 1 }),
    'batches-and-slices': (context) => halves(context, { m: 5, n: 9, k: 70, batches: 2 }),
    recorded: (context) => halves(context, { m: 9, n: 5, k: 11 }, true),
    'buffer-too-short': (context) =>
      expectError(() => halves(context, { m: 5, n: 7, k: 7, missing: 1 }), LaunchError, 'out of range', '"a"'),
    split: (context) => splits(context, { m: 13, n: 66, k: 35 }),
    'no-rows': (context) => launchSmall(context, { m: 0, k: 8 }, f32, [32, 1]),
    async 'broken-rules'(context) {
      await expectError(() => launchSmall(context, { rows: 24 }, f32, [32, 1]), LaunchError, '24 by 16');
      await expectError(() => launchSmall(context, {}, f32, [32, 2]), LaunchError, 'one axis');
      await expectError(() => launchSmall(context, {}, f16, [32, 1]), LaunchError, 'both f32');
      await expectError(() => launchSmall(context, { precision: 'f32' }, f32, [32, 1]), LaunchError, 'precision');
    },
    'threads-disagree': ({ device, poisoned }) => {
      const args = { out: poisoned(f32, 8), a: poisoned(f16, 64) };
      return expectError(() => device.launch(wandering, args, { groups: 1 }), KernelError, 'whole group');
    },
  }),
  ...thorough(
    casesOf('library/tileProduct', {
      unaligned: (context) => halves(context, { m: 67, n: 70, k: 37, multiple: 3 }),
      'no-depth': (context) => halves(context, { m: 3, n: 5, k: 0 }),
      'short-slices': (context) => halves(context, { m: 5, n: 9, k: 41, sliceLength: 24 }),
      'split-infinity': (context) => splits(context, { m: 3, n: 30, k: 9, corner: Number.POSITIVE_INFINITY }),
      'layouts/f16': layouts({ type: f16 }, [
        [64, 128, 'NT'],
        [128, 64, 'TN'],
        [128, 256, 'TT'],
      ]),
      'layouts/tf32': layouts({ type: f32, precision: 'tf32' }, [
        [64, 64, 'NT'],
        [64, 128, 'TT'],
        [128, 256, 'NN'],
        [128, 128, 'TN'],
      ]),
      'layouts/split': layouts({ type: f32, precision: 'split' }, [
        [64, 128, 'NN'],
        [128, 128, 'NT'],
        [128, 128, 'TN'],
      ]),
    }),
  ),
];
