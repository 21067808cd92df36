/** The calls that change the shape of a matrix or a field, against plain loops. */

import { f16, f32, f64, i32, i64, type ScalarType, u8, u32 } from '@lockstep-gpu/compiler';
import { ArgumentError, type Buffer, type Dim3 } from '@lockstep-gpu/core';
import {
  addBias,
  crop,
  type FloatType,
  pad,
  reduceColumns,
  reduceRows,
  removeBias,
  resize,
  shift,
  transpose,
  zeroBias,
} from '@lockstep-gpu/kernels';
import { type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectValues, within } from '../expect.ts';
import { narrow, type Scalar, ulpAt } from '../numbers.ts';
import { randomValues, sumOf, times, volumeOf } from '../values.ts';
import { framed, pastTheCap } from './library-frames.ts';

/** `'5×4×3'` as numbers. */
const triple = (text: string) => text.split(/[×,]/).map(Number) as unknown as Dim3;

/** Runs a call on random values, into a framed output that starts `start` elements into its buffer. */
async function check<T extends ScalarType>(
  context: Context,
  what: string,
  [type, length, start = 0]: [T, number, number?],
  call: (input: Buffer<T>, out: Buffer<T>) => unknown,
  expect: (values: Scalar[]) => unknown[],
) {
  const values = randomValues(type, length, context.random) as Scalar[];
  const expected = expect(values);
  const out = framed(context, type, expected.length, start);
  call(framed(context, type, values, 3 * start).view, out.view);
  await out.expect(`for ${what}, out`, expected);
}

/** Every cell of a field, in the order of its buffer. */
const cellsOf = <T>([width, height, depth]: Dim3, components: number, make: (cell: Dim3, component: number) => T) =>
  times(width * height * depth * components, (i) => {
    const layer = Math.floor(i / width / height);
    return make([i % width, Math.floor(i / width) % height, layer % depth], Math.floor(layer / depth));
  });

const indexOf = ([width, height, depth]: Dim3, [x, y, z]: readonly number[], component: number) =>
  ((component * depth + z!) * height + y!) * width + x!;

/** A box is `'shape offset size'`, where a shift's offset is `by`. */
const boxes =
  (name: 'crop' | 'pad' | 'shift', type: ScalarType, list: readonly string[], components = 1, start = 0) =>
  async (context: Context) => {
    for (const box of list) {
      const [shape, offset, size = shape] = box.split(' ').map(triple) as [Dim3, Dim3, Dim3?];
      const fill = narrow(type.name, 7);
      const call = (field: Buffer<ScalarType>, out: Buffer<ScalarType>) => {
        const options = { shape, components, out };
        if (name === 'shift') return shift(field, { ...options, by: offset, fill });
        return name === 'pad'
          ? pad(field, { ...options, offset, size, fill })
          : crop(field, { ...options, offset, size });
      };
      await check(context, box, [type, volumeOf(shape) * components, start], call, (values) =>
        cellsOf(size, components, (cell, component) => {
          const from = cell.map((place, axis) => place + (name === 'crop' ? 1 : -1) * offset[axis]!);
          const isInside = from.every((place, axis) => place >= 0 && place < shape[axis]!);
          return isInside ? values[indexOf(shape, from, component)] : fill;
        }),
      );
    }
  };

const ODD_CROP = ['37×11×7 5,2,1 31×7×5'];
const ODD_PAD = ['31×7×5 5,2,1 37×11×7'];

/** Matrices are `'rows×columns'`. */
const EDGE_MATRICES = ['0×0', '0×5', '5×0', '1×1', '1×70', '70×1', '10×2000', '2000×10'];

const matrices =
  <T extends ScalarType>(
    type: T,
    list: readonly string[],
    call: (matrix: Buffer<T>, options: { rows: number; columns: number; out: Buffer<T> }) => unknown,
    expect: (rows: Scalar[][], columns: Scalar[][]) => unknown[],
    start = 0,
  ) =>
  async (context: Context) => {
    for (const shape of list) {
      const [rows, columns] = triple(shape);
      await check(
        context,
        shape,
        [type, rows * columns, start],
        (matrix, out) => call(matrix, { rows, columns, out }),
        (values) =>
          expect(
            times(rows, (row) => values.slice(row * columns, (row + 1) * columns)),
            times(columns, (column) => times(rows, (row) => values[row * columns + column]!)),
          ),
      );
    }
  };

const transposes = (type: ScalarType, list: readonly string[], start = 0) =>
  matrices(type, list, transpose, (_, columns) => columns.flat(), start);

const biases =
  (call: typeof addBias, type: ScalarType, list: readonly string[], removed: number, added: readonly number[]) =>
  async (context: Context) => {
    const lines = added.map((value) => narrow(type.name, value));
    await matrices(type, list, call, (rows) => rows.flatMap((row) => row.toSpliced(0, removed, ...lines)))(context);
    await matrices(
      type,
      list,
      (matrix, options) => call(matrix, { ...options, bias: 'row' }),
      (rows, columns) => rows.toSpliced(0, removed, ...lines.map((value) => columns.map(() => value))).flat(),
    )(context);
  };

/** A tree of partial sums with chains of at most some 64 additions. */
function sumWithin({ name }: ScalarType, line: readonly Scalar[]) {
  if (name !== 'f16' && name !== 'f32' && name !== 'f64') {
    return narrow(
      name,
      line.reduce((total: bigint, value) => total + BigInt(value), 0n),
    );
  }
  const [total, size] = [sumOf(line as number[]), sumOf((line as number[]).map(Math.abs))];
  return within(total, 32 * ulpAt(name === 'f16' ? 'f32' : name, size) + ulpAt(name, total));
}

const lineCases = Object.entries({ reduceRows, reduceColumns }).flatMap(([name, call]) => {
  const lines = <T extends ScalarType>(
    type: T,
    list: readonly string[],
    total: (line: never[]) => unknown,
    options = {},
  ) =>
    matrices(
      type,
      list,
      (matrix, shape) => call(matrix, { ...shape, ...options }),
      (rows, columns) => (call === reduceRows ? rows : columns).map((line) => total(line as never[])),
    );
  const sums = (type: ScalarType, list: readonly string[]) => lines(type, list, (line) => sumWithin(type, line));
  const greatest = { operator: (a: number, b: number) => Math.max(a, b), identity: -(2 ** 31), commutative: true };
  const lastNonZero = { operator: (a: number, b: number) => (b === 0 ? a : b), identity: 0 };
  return [
    ...casesOf(`library/${name}`, { f32: sums(f32, ['0×3', '3×0', '1×1', '37×3', '2×1030', '260×33']) }),
    ...thorough(
      casesOf(`library/${name}`, {
        sizes: sums(f32, [...EDGE_MATRICES, '1001×999', '3×70001', '70001×3', '17×257', '33×130', '3×4099', '9×9']),
        async types(context) {
          for (const type of [f16, f64, u8])
            await sums(type, ['2×1030', '260×33', '1031×2', '13×1029', '37×1029'])(context);
        },
        operator: lines(i32, ['3×0', '0×3', '2×1030', '260×33'], (line) => Math.max(-(2 ** 31), ...line), greatest),
        'in-order': lines(
          u32,
          ['3×0', '0×3', '2×1030', '260×33'],
          (line) => line.findLast((value) => value !== 0) ?? 0,
          lastNonZero,
        ),
      }),
    ),
  ];
});

/** Each resizing is `'shape size'`. */
const resizes =
  (type: FloatType, list: readonly string[], components = 1) =>
  async (context: Context) => {
    for (const resizing of list) {
      const [shape, size] = resizing.split(' ').map(triple) as [Dim3, Dim3];
      /** The old cells under a new one along an axis, and the share of it that each covers. */
      const under = (axis: number, cell: number) => {
        const [old, fresh] = [shape[axis]!, size[axis]!];
        const first = Math.floor((cell * old) / fresh);
        return times(Math.ceil(((cell + 1) * old) / fresh) - first, (tap) => {
          const place = first + tap;
          return [place, (Math.min((place + 1) * fresh, (cell + 1) * old) - Math.max(place * fresh, cell * old)) / old];
        });
      };
      const call = (field: Buffer<FloatType>, out: Buffer<FloatType>) =>
        resize(field, { shape, size, components, out });
      await check(context, resizing, [type, volumeOf(shape) * components], call, (values) =>
        cellsOf(size, components, (cell, component) => {
          const terms: number[] = [];
          for (const [z, wz] of under(2, cell[2])) {
            for (const [y, wy] of under(1, cell[1])) {
              for (const [x, wx] of under(0, cell[0])) {
                terms.push(wx! * wy! * wz! * (values[indexOf(shape, [x!, y!, z!], component)] as number));
              }
            }
          }
          return sumWithin(type, terms);
        }),
      );
    }
  };

const quickCases = casesOf('library', {
  'crop/f32': boxes('crop', f32, [...ODD_CROP, '5×3×3 3,1,1 1×1×1', '7×5×3 0,0,0 7×5×3', '3×37×31 1,1,0 1×35×31']),
  'pad/f32': boxes('pad', f32, [...ODD_PAD, '1×1×1 0,0,0 1×1×3', '0×2×1 1,0,0 3×3×1']),
  'shift/f32': boxes('shift', f32, ['37×11×3 5,-2,1', '7×5×3 -6,4,-2', '7×5×3 0,9000000000,0']),
  'transpose/bytes': transposes(u8, ['36×37']),
  'transpose/odd': transposes(f32, ['67×65', '1×1', '0×3']),
  'resize/f32': resizes(f32, ['7×4×1 3×6×1', '17×4×1 9×6×1'], 3),
  async 'crop/overlapping'({ upload }) {
    const whole = upload(
      f32,
      times(1101, (i) => i),
    );
    const out = crop(whole, { shape: [1101, 1, 1], offset: [1, 0, 0], size: [1099, 1, 1], out: whole.view(2) });
    expectValues(
      'out',
      await out.read(),
      times(1099, (i) => i + 1),
    );
  },
  async 'crop/refusals'({ poisoned }) {
    const [six, five, shape] = [poisoned(f32, 6), poisoned(f32, 5), triple('3×2×1')];
    const refuses = (action: () => unknown, ...mentions: (string | number)[]) =>
      expectError(action, ArgumentError, ...mentions);
    await refuses(() => crop(five, { shape, size: shape }), 'crop()', 'has 5', '3×2×1 = 6');
    await refuses(() => crop(six, { shape, size: shape, components: 3 }), 'has 6', '3×2×1×3 = 18');
    await refuses(() => crop(six, { shape, size: [2, 2, 1], offset: [2, 0, 0] }), '2×2×1 at [2, 0, 0]', '3×2×1');
    await refuses(() => crop(six, undefined as never), '`shape` must be [x, y, z]');
    await refuses(() => pad(six, { shape, size: [4, 1, 1] }), 'pad()', '3×2×1', '4×1×1');
    await refuses(() => pad(six, { shape, size: [4, 2, 1], out: five }), '`out` has 5', '4×2×1 = 8');
    await refuses(() => shift(six, { shape, by: [0.5, 0, 0] }), '`by`', 'whole');
    await refuses(() => resize(six, { shape, size: [2, 2, 1], out: five }), '`out` has 5', '2×2×1 = 4');
    await refuses(() => resize(six.view(0, 0), { shape: [0, 1, 1], size: shape }), '0×1×1');
    for (const call of [transpose, reduceRows, reduceColumns, addBias, removeBias, zeroBias]) {
      await refuses(() => call(five, { rows: 2, columns: 3 }), '`matrix` has 5', '2×3 = 6');
      await refuses(() => call(six, { rows: 2, columns: 3, out: five }), '`out` has 5');
      await refuses(() => call(six, { rows: -2, columns: -3 }), '`rows` is -2');
    }
    await refuses(() => removeBias(six.view(0, 0), { rows: 4, columns: 0 }), '4×0', 'no column');
  },
});

const BIASED = ['1×1', '1×70', '70×1', '10×2000', '101×99'];

const thoroughCases = casesOf('library', {
  async 'crop/types'(context) {
    for (const type of [u8, f16, f64, i64]) await boxes('crop', type, ODD_CROP)(context);
  },
  'crop/shapes': boxes('crop', f32, ['5×4×3 2,1,1 0×2×1', '264×12×4 4,4,0 256×8×4', '1033×3×2 1,1,1 1031×2×1'], 3),
  'shift/components': boxes('shift', u8, ['7×5×3 5,-2,0', '7×5×3 5,-2,1', '1×1×3 0,0,1'], 400),
  'crop/unaligned': boxes('crop', f32, ['24×6×4 4,1,1 16×4×2'], 1, 1),
  async 'crop/past-the-cap'(context) {
    const [device, long] = await pastTheCap(context, 600_011, 5003);
    const values = new Float32Array(2 * long).map((_, i) => i);
    const out = crop(device.upload(values), { shape: [2, 1, 1], offset: [1, 0, 0], size: [1, 1, 1], components: long });
    expectValues(
      'the result',
      await out.read(),
      times(long, (i) => 2 * i + 1),
    );
  },
  async 'pad/types'(context) {
    for (const type of [f16, i64]) await boxes('pad', type, ODD_PAD, 3)(context);
  },
  'pad/shapes': boxes('pad', f32, ['128×32×1 0,0,0 256×64×1', '0×0×0 0,0,0 0×0×0', '2000×10×1 1,0,1 2001×10×3']),
  'shift/shapes': boxes(
    'shift',
    f64,
    ['0×0×0 1,1,1', '1×1×1 0,0,0', '1×1×1 -1,0,0', '2000×10×1 -3,1,0', '1×1×2051 0,0,-7'],
    3,
  ),
  'addBias/f32': biases(addBias, f32, [...BIASED, '0×0', '3×0', '0×3'], 0, [1]),
  'addBias/i64': biases(addBias, i64, ['37×31'], 0, [1]),
  'removeBias/f32': biases(removeBias, f32, BIASED, 1, []),
  'zeroBias/f32': biases(zeroBias, f32, BIASED, 1, [0]),
  'transpose/sizes': transposes(f32, [...EDGE_MATRICES, '1001×999', '132×200', '2×4099', '4099×3', '1028×4', '20×260']),
  'transpose/unaligned': transposes(f32, ['132×68'], 1),
  'transpose/f64': transposes(f64, ['68×132', '131×67', '3×1031']),
  'transpose/u8': transposes(u8, [
    '132×260',
    '509×130',
    '251×130',
    '33×517',
    '517×35',
    '2×2',
    '3×8191',
    '4099×3',
    '1030×16',
    '32×516',
  ]),
  'transpose/f16': transposes(f16, ['68×132', '261×67', '5×1031', '1033×6']),
  'transpose/u8-unaligned': transposes(u8, ['261×67'], 1),
  async 'transpose/in-place'({ upload }) {
    const matrix = upload(
      f32,
      times(67 * 131, (i) => i),
    );
    transpose(matrix, { rows: 67, columns: 131, out: matrix });
    expectValues(
      'the matrix',
      await matrix.read(),
      times(67 * 131, (i) => (i % 67) * 131 + Math.floor(i / 67)),
    );
  },
  'resize/whole-factors': resizes(f32, ['2000×10×2 1000×5×1', '130×7×3 260×21×3', '1×1×1 1×1×1', '3×3×3 0×3×3']),
  'resize/fractions': resizes(f32, ['101×99×3 67×131×2', '65537×1×1 65539×1×1', '404×23×5 301×17×4']),
  'resize/narrow': resizes(f32, ['3×41×37 3×60×50', '3×2203×2 2×1500×3', '1×101×99 1×67×131', '10×30×40 7×21×40']),
  // Large enough that a thread takes several cells, along each axis in turn.
  'resize/steps': resizes(f32, ['70001×1×1 300007×1×1', '2×1500×17 3×2003×45', '2×23×700 3×31×2903']),
  async 'resize/infinities'({ upload, keep }) {
    const resized = keep(resize(upload(f32, [Infinity, 2, 2, 2, -Infinity]), { shape: [5, 1, 1], size: [8, 1, 1] }));
    const two = within(2, 1e-6);
    expectValues('the result', await resized.read(), [Infinity, Infinity, two, two, two, two, -Infinity, -Infinity]);
  },
  'resize/many-taps': resizes(
    f32,
    ['101×99×3 7×5×2', '2000×10×1 1×1×1', '5×3×2099 5×3×2', '101×37×23 29×11×7', '400×9×1 13×8×1', '1000×1×1 83×1×1'],
    3,
  ),
  async 'resize/types'(context) {
    for (const type of [f16, f64])
      await resizes(type, ['7×4×1 3×6×1', '37×9×1 21×11×1', '301×9×1 134×11×1', '101×9×1 3×2×1'])(context);
  },
});

export const libraryShapeCases: Case[] = [...quickCases, ...lineCases, ...thorough(thoroughCases)];
