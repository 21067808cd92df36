/** The array operations. Memory bounds them all, so a copy is their ceiling. */

import {
  type Benchmark,
  copyBenchmark,
  elementOf,
  type Float,
  mulBenchmark,
  type Pass,
  pass,
  sumOf,
  volumeOf,
} from '@lockstep-gpu/benchmarks';
import type { Buffer, Dim3 } from '@lockstep-gpu/core';
import {
  addBias,
  type CropOptions,
  crop,
  madd,
  mask,
  pad,
  reduceColumns,
  reduceRows,
  resize,
  shift,
  sigmoid,
  transpose,
  vectorCross,
  vectorNormalize,
} from '@lockstep-gpu/kernels';

type Floats = Buffer<Float>;

const elementsOf = (buffer: Floats, count: number, index: (k: number) => number) =>
  Promise.all(Array.from({ length: count }, (_, k) => elementOf(buffer, index(k))));

const cellAt = ([x, y]: Dim3, i: number) => [i % x, Math.floor(i / x) % y, Math.floor(i / x / y)];
const indexOf = ([width, height]: Dim3, [x, y, z]: number[]) => (z! * height + y!) * width + x!;

export const copyCeiling = copyBenchmark('copy 1 GiB', 2 ** 28);

const OFFSET = [3, 5, 2] as const;

/** A result of `size` whose first cell lies at `origin` in the input. */
const boxBenchmark = (name: string, shape: Dim3, size: Dim3, origin: readonly number[], run: Pass['run'], fill = 0) =>
  pass(name, {
    inputs: [volumeOf(shape)],
    length: volumeOf(size),
    moved: volumeOf(size) + Math.min(volumeOf(shape), volumeOf(size)),
    run,
    async expected(i, field) {
      const cell = cellAt(size, i).map((place, axis) => place + origin[axis]!);
      return cell.every((place, axis) => place >= 0 && place < shape[axis]!)
        ? elementOf(field, indexOf(shape, cell))
        : fill;
    },
  });

type Crop = (field: Floats, options: CropOptions<Float> & { offset: Dim3 }) => unknown;

export const cropBenchmark = (name: string, shape: Dim3, size: Dim3, copyBox: Crop = crop): Benchmark =>
  boxBenchmark(name, shape, size, OFFSET, (out, field) => copyBox(field, { shape, offset: OFFSET, size, out }));

const padBenchmark = (shape: Dim3, size: Dim3): Benchmark =>
  boxBenchmark(`pad ${shape.join('×')} to ${size.join('×')}`, shape, size, [0, 0, 0], (out, field) =>
    pad(field, { shape, size, out }),
  );

const shiftBenchmark = (shape: Dim3): Benchmark =>
  boxBenchmark(`shift ${shape.join('×')}`, shape, shape, [-1, 0, 0], (out, field) =>
    shift(field, { shape, by: [1, 0, 0], out }),
  );

const biasBenchmark = (rows: number, columns: number): Benchmark => {
  const run: Pass['run'] = (out, matrix) => addBias(matrix, { rows, columns, out });
  return boxBenchmark(`addBias ${rows}×${columns}`, [columns, rows, 1], [columns + 1, rows, 1], [-1, 0, 0], run, 1);
};

const transposeBenchmark = (rows: number, columns: number): Benchmark =>
  pass(`transpose ${rows}×${columns}`, {
    inputs: [rows * columns],
    length: rows * columns,
    run: (out, matrix) => transpose(matrix, { rows, columns, out }),
    expected: (i, matrix) => elementOf(matrix, (i % rows) * columns + Math.floor(i / rows)),
  });

const rowSumBenchmark = (rows: number, columns: number): Benchmark =>
  pass(`reduceRows ${rows}×${columns}`, {
    inputs: [rows * columns],
    length: rows,
    run: (out, matrix) => reduceRows(matrix, { rows, columns, out }),
    expected: async (i, matrix) => sumOf(await matrix.read(i * columns, (i + 1) * columns)),
    tolerance: 1e-5 * Math.sqrt(columns),
  });

const columnSumBenchmark = (rows: number, columns: number): Benchmark =>
  pass(`reduceColumns ${rows}×${columns}`, {
    inputs: [rows * columns],
    length: columns,
    run: (out, matrix) => reduceColumns(matrix, { rows, columns, out }),
    async expected(i, matrix) {
      using column = crop(matrix, { shape: [columns, rows, 1], offset: [i, 0, 0], size: [1, rows, 1] });
      return sumOf(await column.read());
    },
    tolerance: 1e-5 * Math.sqrt(rows),
  });

const resizeBenchmark = (shape: Dim3, size: Dim3): Benchmark =>
  pass(`resize ${shape.join('×')} to ${size.join('×')}`, {
    inputs: [volumeOf(shape)],
    length: volumeOf(size),
    run: (out, field) => resize(field, { shape, size, out }),
    async expected(i, field) {
      const edge = (axis: number, side: number) => ((cellAt(size, i)[axis]! + side) * shape[axis]!) / size[axis]!;
      const block = size.map((_, axis) => Math.ceil(edge(axis, 1)) - Math.floor(edge(axis, 0))) as unknown as Dim3;
      const under = (k: number) => cellAt(block, k).map((step, axis) => Math.floor(edge(axis, 0)) + step);
      const overlap = (place: number, axis: number) =>
        Math.min(place + 1, edge(axis, 1)) - Math.max(place, edge(axis, 0));
      const values = await elementsOf(field, volumeOf(block), (k) => indexOf(shape, under(k)));
      const terms = values.map((value, k) => value * volumeOf(under(k).map(overlap) as unknown as Dim3));
      return (sumOf(terms) * volumeOf(size)) / volumeOf(shape);
    },
    tolerance: 1e-6,
  });

/** The vector that element `i` belongs to, starting from that component and going round. */
const vectorAt = (field: Floats, i: number) =>
  elementsOf(field, 3, (k) => (i + (k * field.length) / 3) % field.length) as Promise<[number, number, number]>;

const crossBenchmark = (name: string, cells: number): Benchmark =>
  pass(name, {
    inputs: [3 * cells, 3 * cells],
    length: 3 * cells,
    run: (out, a, b) => vectorCross(a, b, { out }),
    async expected(i, a, b) {
      const [u, v] = await Promise.all([vectorAt(a, i), vectorAt(b, i)]);
      return u[1] * v[2] - u[2] * v[1];
    },
    tolerance: 1e-6,
  });

const CELLS = 2 ** 26;

export const ARRAYS: readonly Benchmark[] = [
  mulBenchmark('mul 2^28', 2 ** 28),
  mulBenchmark('mul 30,000,001', 30_000_001),
  pass('sigmoid 2^28', {
    inputs: [2 ** 28],
    length: 2 ** 28,
    run: (out, x) => sigmoid(x, { out }),
    expected: async (i, x) => 1 / (1 + Math.exp(-(await elementOf(x, i)))),
    tolerance: 1e-6,
  }),
  pass('madd of 7, 2^26', {
    inputs: Array(7).fill(CELLS),
    length: CELLS,
    run: (out, ...terms) =>
      madd(
        terms.map((term, k) => [k + 1, term]),
        { out },
      ),
    expected: async (i, ...terms) =>
      sumOf(await Promise.all(terms.map(async (term, k) => (k + 1) * (await elementOf(term, i))))),
    tolerance: 1e-5,
  }),
  transposeBenchmark(16384, 16384),
  transposeBenchmark(10001, 9999),
  rowSumBenchmark(16384, 16384),
  columnSumBenchmark(16384, 16384),
  biasBenchmark(16384, 16384),
  cropBenchmark('crop 1000×1000×250', [1024, 1024, 256], [1000, 1000, 250]),
  cropBenchmark('crop 37×1001×999', [45, 1010, 1003], [37, 1001, 999]),
  padBenchmark([1000, 1000, 250], [1024, 1024, 256]),
  shiftBenchmark([1001, 999, 251]),
  resizeBenchmark([1024, 1024, 256], [512, 512, 128]),
  resizeBenchmark([1024, 1024, 256], [700, 700, 256]),
  resizeBenchmark([1024, 1024, 256], [700, 700, 200]),
  resizeBenchmark([3, 4100, 4100], [3, 6000, 6000]),
  crossBenchmark('vectorCross 2^26', CELLS),
  pass('vectorNormalize 2^26', {
    inputs: [3 * CELLS],
    length: 3 * CELLS,
    run: (out, field) => vectorNormalize(field, { out }),
    expected: async (i, field) => (await elementOf(field, i)) / Math.hypot(...(await vectorAt(field, i))),
    tolerance: 1e-6,
  }),
  pass('mask 2^26 vectors', {
    inputs: [3 * CELLS, CELLS],
    length: 3 * CELLS,
    run: (out, field, keep) => mask(field, keep, { components: 3, out }),
    expected: async (i, field, keep) => ((await elementOf(keep, i % CELLS)) ? elementOf(field, i) : 0),
  }),
];
