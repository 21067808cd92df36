/** Matrix fragments and asynchronous copies. */
import { f16, f32, f64, i32, KernelError, type MatrixFormat, type ScalarType, u8, vec2 } from '@lockstep-gpu/compiler';
import { BoundsError, inout, input, kernel, output } from '@lockstep-gpu/core';
import { type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectValues, within } from '../expect.ts';
import { narrow } from '../numbers.ts';
import { elementsOf, randomValues, sumOf, times, valueFrom } from '../values.ts';

type Float = ScalarType<'f16' | 'f32' | 'f64'>;

const STORED: Record<MatrixFormat, Float> = { f16, tf32: f32, f32, f64 };
const sumTypeOf = (format: MatrixFormat): Float => (format === 'f64' ? f64 : f32);

function truncateToTf32(x: number): number {
  const bits = new Uint32Array(Float32Array.of(x).buffer);
  bits[0]! &= 0xffffe000;
  return new Float32Array(bits.buffer)[0]!;
}

/** Row-major `a × b + c`, each element with the error that the language allows it. */
function expectedProduct(format: MatrixFormat, a: number[], b: number[], c: number[], columns: number) {
  const depth = b.length / columns;
  const read = format === 'tf32' ? truncateToTf32 : (x: number) => x;
  const unit = format === 'f64' ? 2 ** -52 : format === 'f32' ? 2 ** -23 : 2 ** -22;
  return c.map((start, i) => {
    const row = Math.floor(i / columns);
    const terms = [start, ...times(depth, (k) => read(a[row * depth + k]!) * read(b[k * columns + (i % columns)]!))];
    const exact = sumOf(terms);
    return Number.isFinite(exact) ? within(exact, depth * unit * sumOf(terms.map(Math.abs))) : exact;
  });
}

const transpose = <T>(values: readonly T[], columns: number): T[] => {
  const rows = values.length / columns;
  return times(values.length, (i) => values[(i % rows) * columns + Math.floor(i / rows)]!);
};

const randomMatrix = ({ random }: Context, type: Float, length: number) =>
  times(length, () => narrow(type.name, random.between(-2, 2)) as number);

interface Product {
  readonly format: MatrixFormat;
  readonly columnMajor: boolean;
  readonly inShared: boolean;
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
}

/** One product by one subgroup, with every matrix in the same layout. */
async function checkProduct(context: Context, product: Product): Promise<void> {
  const { format, columnMajor, inShared, rows, columns, depth } = product;
  const [type, sumType] = [STORED[format], sumTypeOf(format)];
  const multiply = kernel({
    name: 'multiply',
    params: { c: inout(sumType), a: input(type), b: input(type) },
    groupSize: 32,
    uses: () => [format, columnMajor, inShared, rows, columns, depth, type],
    body({ c, a, b }, gpu) {
      const load = <Role extends 'left' | 'right'>(role: Role, source: typeof a, height: number, width: number) => {
        const layout = { stride: columnMajor ? height : width, columnMajor };
        const fragmentType = { role, format, rows: height, columns: width };
        if (!inShared) return gpu.matrix.load(fragmentType, source, layout);
        const tile = gpu.shared(type, height * width);
        for (let i = gpu.lane; i < tile.length; i += 32) tile[i] = source[i]!;
        gpu.barrier();
        return gpu.matrix.load(fragmentType, tile, layout);
      };
      const layout = { offset: 2, stride: columnMajor ? rows : columns, columnMajor };
      const sum = gpu.matrix.load({ role: 'sum', format, rows, columns }, c, layout);
      const total = gpu.matrix.multiplyAdd(load('left', a, rows, depth), load('right', b, depth, columns), sum);
      gpu.matrix.store(total, c, layout);
    },
  });
  const a = randomMatrix(context, type, rows * depth);
  const b = randomMatrix(context, type, depth * columns);
  a[depth + 1] = Number.POSITIVE_INFINITY;
  b[columns + 2] = Number.NaN;
  const start = randomMatrix(context, sumType, rows * columns);
  const laidOut = <T>(values: T[], width: number) => (columnMajor ? transpose(values, width) : values);
  const c = context.upload(sumType, [7, 8, ...laidOut(start, columns)]);
  const operands = { a: context.upload(type, laidOut(a, depth)), b: context.upload(type, laidOut(b, columns)) };
  context.device.launch(multiply, { c, ...operands }, { groups: 1 });
  expectValues('c', await c.read(), [7, 8, ...laidOut(expectedProduct(format, a, b, start, columns), columns)]);
}

const productCase = (product: Product): Case => {
  const { format, columnMajor, inShared, rows, columns, depth } = product;
  const layout = `${inShared ? 'shared' : 'buffer'}-${columnMajor ? 'columns' : 'rows'}`;
  return {
    address: `fragments/product/${format}/${layout}-${rows}x${columns}x${depth}`,
    run: (context) => checkProduct(context, product),
  };
};

const oneTile = { inShared: true, rows: 16, columns: 8, depth: 8 };

const SMALL_PRODUCTS: Product[] = [
  { ...oneTile, format: 'f16', columnMajor: false, columns: 16, depth: 16 },
  { ...oneTile, format: 'f16', columnMajor: true, depth: 16 },
  { ...oneTile, format: 'f32', columnMajor: true, inShared: false },
  { ...oneTile, format: 'f64', columnMajor: false },
];
const LARGE_PRODUCTS: Product[] = [
  { format: 'f16', columnMajor: false, inShared: true, rows: 16, columns: 24, depth: 32 },
  { format: 'f16', columnMajor: true, inShared: true, rows: 32, columns: 16, depth: 16 },
  { format: 'f16', columnMajor: true, inShared: false, rows: 16, columns: 8, depth: 32 },
  { format: 'tf32', columnMajor: false, inShared: true, rows: 32, columns: 8, depth: 16 },
  { format: 'tf32', columnMajor: true, inShared: true, rows: 16, columns: 24, depth: 8 },
  { format: 'f64', columnMajor: true, inShared: false, rows: 16, columns: 16, depth: 16 },
];

/** Two subgroups multiply 32 x k by the transpose of 8 x k, through three stages of swizzled tiles. */
async function checkPipeline(context: Context, format: MatrixFormat): Promise<void> {
  const [type, sumType] = [STORED[format], sumTypeOf(format)];
  const run = 16 / type.size;
  const depth = format === 'f16' ? 16 : 8;
  const runs = depth / run;
  const pipeline = kernel({
    name: 'pipeline',
    params: { out: output(sumType), operands: input(type), runsInRow: i32 },
    groupSize: [16, 2, 2],
    uses: () => [format, type, run, depth, runs],
    body({ out, operands, runsInRow }, gpu) {
      const k = runsInRow * run;
      const tiles = gpu.shared(type, 3 * 40 * depth);
      const at = (stage: number, row: number, column: number) =>
        (stage * 40 + row) * depth + (column ^ (((row >> 1) & (runs - 1)) * run));
      const fetch = (step: number) => {
        for (let i = gpu.localIndex; i < 40 * runs; i += 64) {
          const [row, column] = [Math.floor(i / runs), (i % runs) * run];
          const from = step * depth + column;
          gpu.copyAsync(tiles, at(step % 3, row, column), operands, row * k + from, run, from < k);
        }
        gpu.commitCopies();
      };
      const top = 16 * gpu.subgroupId;
      let sum = gpu.matrix.create({ role: 'sum', format, rows: 16, columns: 8 });
      fetch(0);
      fetch(1);
      for (let step = 0; step * depth < k; step++) {
        gpu.waitCopies(1);
        gpu.barrier();
        fetch(step + 2);
        const left = gpu.matrix.load({ role: 'left', format, rows: 16, columns: depth }, tiles, {
          index: (row, column) => at(step % 3, top + row, column),
        });
        const right = gpu.matrix.load({ role: 'right', format, rows: depth, columns: 8 }, tiles, {
          index: (row, column) => at(step % 3, 32 + column, row),
          columnMajor: true,
        });
        sum = gpu.matrix.multiplyAdd(left, right, sum);
      }
      gpu.waitCopies();
      const elements = gpu.matrix.elements(sum);
      for (const i of gpu.unroll(0, elements.length, 2)) {
        const { value, row, column } = elements[i]!;
        gpu.store2(out, (top + row) * 8 + column, [value, elements[i + 1]!.value]);
      }
    },
  });
  const runsInRow = 4 * runs + 1;
  const k = runsInRow * run;
  const [a, b] = [randomMatrix(context, type, 32 * k), randomMatrix(context, type, 8 * k)];
  const out = context.poisoned(sumType, 32 * 8);
  context.device.launch(pipeline, { out, operands: context.upload(type, [...a, ...b]), runsInRow }, { groups: 1 });
  const zeros = times(out.length, () => 0);
  expectValues('out', await out.read(), expectedProduct(format, a, transpose(b, k), zeros, 8));
}

/** Each thread copies `count` elements from any index, or zeros, and reads what its neighbour copied. */
async function checkCopies(context: Context, type: ScalarType | ReturnType<typeof vec2>, count: number, shift: number) {
  const copies = kernel({
    name: 'copies',
    params: { out: output(type), source: input(type), start: i32 },
    groupSize: 8,
    uses: () => [type, count],
    body({ out, source, start }, gpu) {
      const tile = gpu.shared(type, 8 * count);
      const i = gpu.localIndex * count;
      for (const j of gpu.unroll(count)) tile[i + j] = source[j]!;
      gpu.copyAsync(tile, i, source, start + i, count, start + i + count <= source.length);
      gpu.commitCopies();
      gpu.waitCopies();
      gpu.barrier();
      const other = (gpu.localIndex ^ 1) * count;
      for (const j of gpu.unroll(count)) out[other + j] = tile[other + j]!;
    },
  });
  const values = randomValues(type, shift + 6 * count, context.random);
  const out = context.poisoned(type, 8 * count);
  context.device.launch(copies, { out, source: context.upload(type, values as never), start: shift }, { groups: 1 });
  const zeros = times(2 * count, () => valueFrom(type, () => 0));
  expectValues('out', await elementsOf(out), [...values.slice(shift), ...zeros]);
}

const outOfRange = kernel({
  name: 'outOfRange',
  params: { out: output(f32), source: input(f32), copied: i32, loaded: i32 },
  groupSize: 32,
  body({ out, source, copied, loaded }, gpu) {
    const tile = gpu.shared(gpu.f32, 128);
    gpu.copyAsync(tile, 4 * gpu.lane, source, 4 * (copied + gpu.lane), 4);
    gpu.commitCopies();
    gpu.waitCopies();
    gpu.barrier();
    const type = { role: 'left', format: 'tf32', rows: 16, columns: 8 } as const;
    gpu.matrix.store(gpu.matrix.load(type, tile, { offset: 4 * loaded, stride: 8 }), out, { stride: 8 });
  },
});

export const fragmentCases: readonly Case[] = [
  ...SMALL_PRODUCTS.map(productCase),
  ...thorough(LARGE_PRODUCTS.map(productCase)),
  ...(Object.keys(STORED) as MatrixFormat[]).map((format) => ({
    address: `fragments/pipeline/${format}`,
    thorough: format !== 'tf32',
    run: (context: Context) => checkPipeline(context, format),
  })),
  ...casesOf('fragments', {
    async elements({ device, poisoned, upload }) {
      const elements = kernel({
        name: 'elements',
        params: { out: output(f32), halves: output(f16), factors: input(f32) },
        groupSize: [16, 4],
        body({ out, halves, factors }, gpu) {
          const [tens, ones] = gpu.load2(factors, 0);
          const type = { role: 'sum', format: 'f32', rows: 32, columns: 16 } as const;
          const rows = gpu.matrix.create(type, (row) => row * tens);
          const columns = gpu.matrix.map(rows, (_value, _row, column) => column * ones + gpu.subgroupSize);
          const right = gpu.matrix.create({ role: 'right', format: 'f16', rows: 16, columns: 8 }, (k, n) => 8 * k + n);
          if (gpu.subgroupId === 0) gpu.matrix.store(gpu.matrix.add(rows, columns), out, { stride: 16 });
          else gpu.matrix.store(gpu.matrix.add(right, right), halves, { stride: 8 });
        },
      });
      const [out, halves] = [poisoned(f32, 512), poisoned(f16, 128)];
      device.launch(elements, { out, halves, factors: upload(f32, [100, 2]) }, { groups: 1 });
      expectValues(
        'out',
        await out.read(),
        times(512, (i) => 100 * (i >> 4) + 2 * (i & 15) + 32),
      );
      expectValues(
        'halves',
        await halves.read(),
        times(128, (i) => 2 * i),
      );
    },

    async roundTf32({ device, poisoned, upload }) {
      const round = kernel({
        name: 'round',
        params: { out: output(f32), x: input(f32) },
        body({ out, x }, gpu) {
          out[gpu.globalId.x] = gpu.roundTf32(x[gpu.globalId.x]!);
        },
      });
      const unit = 2 ** -10;
      const kept = [0, 1 + unit, -Infinity, NaN];
      const x = upload(f32, [1 + 0.49 * unit, 1 + unit / 2, -1 - unit / 2, 2 - unit / 4, ...kept]);
      const out = poisoned(f32, x.length);
      device.launch(round, { out, x }, { threads: x.length });
      expectValues('out', await out.read(), [1, 1 + unit, -1 - unit, 2, ...kept]);
    },

    async bounds({ device, poisoned, upload }) {
      const values = times(128, (i) => i);
      const source = upload(f32, values);
      const launch = (copied: number, loaded: number) => {
        const out = poisoned(f32, 128);
        device.launch(outOfRange, { out, source, copied, loaded }, { groups: 1 });
        return out.read();
      };
      expectValues('out', await launch(0, 0), values);
      for (const [copied, loaded, ...mentions] of [
        [1, 0, '"source"', 'index 128'],
        [0, -1, 'shared array', 'index -4'],
        [0, 2 ** 24, 'shared array'],
      ] as const) {
        await expectError(() => launch(copied, loaded), BoundsError, ...mentions);
        await expectError(() => device.synchronize(), BoundsError);
      }
    },

    async uniformity({ device, poisoned }) {
      const divergent = kernel({
        name: 'divergent',
        params: { out: output(f32) },
        groupSize: 64,
        body({ out }, gpu) {
          const left = gpu.matrix.create({ role: 'left', format: 'tf32', rows: 16, columns: 8 });
          const right = gpu.matrix.create({ role: 'right', format: 'tf32', rows: 8, columns: 8 });
          const sum = gpu.matrix.create({ role: 'sum', format: 'tf32', rows: 16, columns: 8 });
          if (gpu.subgroupId === 0) gpu.matrix.store(gpu.matrix.multiplyAdd(left, right, sum), out, { stride: 8 });
        },
      });
      const out = poisoned(f32, 128);
      const launch = () => {
        device.launch(divergent, { out }, { groups: 1 });
        return out.read();
      };
      await expectError(launch, KernelError, 'matrix product', 'whole group');
    },

    'copies/f32': (context) => checkCopies(context, f32, 4, 4),
    'copies/f16-unaligned': (context) => checkCopies(context, f16, 8, 3),
  }),
  ...thorough(
    casesOf('fragments/copies', {
      'f32-unaligned': (context) => checkCopies(context, f32, 4, 1),
      'f16-half-aligned': (context) => checkCopies(context, f16, 8, 4),
      u8: (context) => checkCopies(context, u8, 4, 8),
      f64: (context) => checkCopies(context, f64, 1, 1),
      vectors: (context) => checkCopies(context, vec2(f32), 2, 0),
    }),
  ),
];
