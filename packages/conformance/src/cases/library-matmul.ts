/** The matrix product. Sizes that are multiples of 4 compile variants of their own, so the quick cases use few. */
import { f16, f32, f64, i32, input, type ReadonlyKernelArray } from '@lockstep-gpu/compiler';
import { ArgumentError, BoundsError } from '@lockstep-gpu/core';
import { type MatrixPlace, matmul } from '@lockstep-gpu/kernels';
import { batchOf, type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectValues } from '../expect.ts';
import type { Random } from '../random.ts';
import { times } from '../values.ts';
import { pastTheCap } from './library-frames.ts';
import { checkAccuracy, checkProduct, type Draw, type Float, type Shape, type Trial } from './library-matmul-check.ts';

const TRANSPOSES = [false, true].flatMap((transposeA) =>
  [false, true].map((transposeB) => ({ transposeA, transposeB })),
);

async function sweep(context: Context, type: Float, shapes: readonly Shape[], trial: Trial = {}) {
  for (const shape of shapes) await checkProduct(context, type, shape, trial);
}

type Biased = { bias: ReadonlyKernelArray<number>; lift: number };
const biasedRelu = (value: number, { row, column, batch }: MatrixPlace, { bias, lift }: Biased) =>
  Math.max(value + bias[column]! + lift * (row - 2 * batch), 0);

/** Every option at once, with strides that are multiples of `unit`. */
function withEverything({ upload }: Context, type: Float, [m, n, k]: Shape, trial: Trial, unit = 1): Trial {
  const past = (length: number) => (unit === 1 ? (length + 2) | 1 : (Math.floor(length / unit) + 1) * unit);
  const bias = times(n, (column) => (column % 7) / 4 - 0.5);
  const [lda, ldc] = [past(trial.transposeA ? m : k), past(n)];
  return {
    alpha: -0.75,
    beta: 0.5,
    batches: 3,
    lda,
    ldb: past(trial.transposeB ? k : n),
    ldc,
    batchStrideA: past(lda * (trial.transposeA ? k : m)),
    batchStrideB: 0,
    batchStrideC: past(ldc * m),
    epilogue: biasedRelu as never,
    params: { bias: input(type), lift: f32 },
    args: { bias: upload(type, bias), lift: 1 / 1024 },
    finish: (value, row, column, batch) => biasedRelu(value, { row, column, batch }, { bias, lift: 1 / 1024 }),
    ...trial,
  };
}

const checkEverything = (context: Context, type: Float, shape: Shape, trial: Trial = {}, unit = 1) =>
  sweep(context, type, [shape], withEverything(context, type, shape, trial, unit));

/** Pairs of operands on which a careless use of tf32 goes wrong. */
function hardInputs(random: Random, k: number): Record<string, [Draw, Draw]> {
  const scaled = (exponent: Draw, sign = () => random.pick([-1, 1])): Draw => {
    return (across, deep) => Math.fround(sign() * random.between(1, 2) * 2 ** exponent(across, deep));
  };
  const near = (exponent: number) => scaled(() => exponent);
  const scattered = (most: number) => scaled(() => random.integer(-most, most));
  const positive = (exponent: number) =>
    scaled(
      () => exponent,
      () => 1,
    );
  const byLine = scaled((across) => ((across * 37) % 81) - 40);
  const band = (width: number): Draw => {
    const draw = near(0);
    return (across, deep) => ((deep + 7 * across) % k < width ? draw(across, deep) : 0);
  };
  const spread = (gap: number): Draw => {
    const draw = near(0);
    return (across, deep) => ((deep + across) % gap === 0 ? draw(across, deep) : 0);
  };
  return {
    'one term a row': [band(1), near(0)],
    'three terms a column': [near(0), band(3)],
    'a wide band': [band(48), near(0)],
    'terms far apart': [spread(10), near(0)],
    'mixed signs': [near(0), scattered(2)],
    'one sign': [positive(0), positive(0)],
    'scaled lines': [byLine, byLine],
    'scaled depth': [scaled((_, deep) => ((deep * 29) % 121) - 60), scaled((_, deep) => 60 - ((deep * 29) % 121))],
    'growing terms': [scaled((_, deep) => Math.floor((deep * 80) / k) - 40), near(0)],
    'scattered exponents': [scattered(10), scattered(10)],
    'widely scattered exponents': [scattered(50), scattered(50)],
    'tiny times large': [near(-126), near(100)],
    'huge times small': [near(127), near(-120)],
    'tiny products': [positive(-63), positive(-63)],
    'huge products': [near(54), near(54)],
  };
}

async function checkHardInputs(context: Context, shape: Shape, trial: Trial = {}, only?: readonly string[]) {
  for (const [name, [drawA, drawB]] of Object.entries(hardInputs(context.random, shape[2]))) {
    if (only && !only.includes(name)) continue;
    await checkAccuracy(context, shape, { ...trial, drawA, drawB }).catch((error) => {
      throw Object.assign(error, { message: `with ${name}, ${error.message}` });
    });
  }
}

const LARGEST_F32 = 3.4028234663852886e38;

/** Some rows of A and columns of B hold one special value. It meets ordinary numbers, whole ones and zeros. */
function withSpecials({ random }: Context, type: Float): Trial {
  const largest = type === f32 ? [LARGEST_F32, -LARGEST_F32] : [];
  const specials = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NaN, ...largest];
  const draw = (own: number, values: number[]): Draw => {
    return (across, deep) => {
      if (deep === own && across % 3 === 1 && across < 3 * values.length) return values[(across - 1) / 3]!;
      return deep < 8 ? [0, 0.5, -2, 0.25][across % 4]! : random.integer(-2047, 2047) / 2048;
    };
  };
  return { drawA: draw(3, specials), drawB: draw(6, specials.slice(0, 3)) };
}

const quickCases = batchOf('library/matmul', {
  f32: (context) =>
    sweep(context, f32, [
      [0, 3, 5],
      [33, 35, 7],
      [7, 67, 17],
      [19, 21, 259],
    ]),
  'f32-accuracy': (context) => checkHardInputs(context, [19, 21, 515], {}, ['one sign', 'tiny times large']),
  'f32-special-values': (context) => sweep(context, f32, [[19, 21, 515]], withSpecials(context, f32)),
  f64: (context) => sweep(context, f64, [[35, 19, 21]], { transposeB: true }),
  f16: (context) => sweep(context, f16, [[40, 24, 72]], { transposeA: true }),
  async 'every-option'(context) {
    await checkEverything(context, f32, [19, 35, 9], { transposeA: true, transposeB: true, start: 1 });
  },
  'one-by-one': (context) =>
    sweep(context, f32, [
      [1, 1, 1],
      [1, 1, 10007],
    ]),
  'matrix-vector': (context) => sweep(context, f32, [[37, 1, 301]]),
  'vector-matrix': (context) => sweep(context, f32, [[1, 37, 301]]),
  async 'no-depth'(context) {
    await checkProduct(context, f32, [5, 7, 0], { beta: 2, lda: 3 });
    const [empty, out] = [context.upload(f32, []), context.upload(f32, [1, 2])];
    matmul(empty, empty, { m: 1, n: 2, k: 0, alpha: 1 / 0, beta: 2, out });
    expectValues('with an infinite alpha, out', await out.read(), [2, 4]);
    await checkProduct(context, f32, [5, 7, 3], { alpha: 0, beta: 2, drawA: () => Number.NaN });
  },
  async 'new-result'({ upload, keep }) {
    const product = keep(matmul(upload(f32, [1, 2, 3]), upload(f32, [4, 5, -6]), { m: 1, n: 1, k: 3 }));
    expectValues('the result', await product.read(), [-4]);
  },
  async overlapping({ upload }) {
    const side = 35;
    const values = times(side * side, (i) => (i * i) % 11);
    const square = values.map((_, i) =>
      times(side, (p) => values[i - (i % side) + p]! * values[p * side + (i % side)]!).reduce((x, y) => x + y),
    );
    const matrix = upload(f32, values);
    expectValues('a', await matmul(matrix, matrix, { m: side, n: side, k: side, out: matrix }).read(), square);
  },
  async 'bad-input'({ device, keep, upload }) {
    const [a, b, out] = [6, 12, 8].map((length) => keep(device.alloc(f32, length)));
    const refused = (options: object, ...mentions: string[]) =>
      expectError(() => matmul(a!, b!, { m: 2, n: 4, k: 3, ...options }), ArgumentError, ...mentions);
    await refused({ m: 3 }, '`a` has 6 elements', '3×3', '9');
    await refused({ n: 3, transposeB: true }, '`b` has 12 elements', '3×3');
    await refused({ out: b }, '`out` has 12 elements', '2×4');
    await refused({ lda: 4 }, '`a` has 6 elements', '2×3, lda 4', 'at least 7');
    await refused({ ldb: 3 }, '`ldb` is 3', '3×4');
    await refused({ batches: 2, batchStrideA: 0 }, '`b` has 12 elements', '2 batches of 3×4');
    await refused({ batches: 2, batchStrideA: 0, batchStrideB: 0, batchStrideC: 0, out }, '`batchStrideC`', 'overlap');
    await refused({ batches: 2 ** 30, batchStrideA: 0, batchStrideB: 0 }, 'too large');
    await refused({ k: 1.5 }, '`k`');
    await refused({ beta: 1 }, '`beta`', '`out`');
    await refused({ alpha: '2' }, '`alpha`');
    await refused({ transB: true }, '`transB`', 'transposeB');
    await refused({ precision: 'fast' }, '`precision`', 'tf32');
    await refused({ type: f64 }, '`type`', 'f32');
    await refused({ args: { gain: 1 } }, '`epilogue`');
    await expectError(() => matmul(upload(i32, [1]) as never, a!, { m: 1, n: 1, k: 1 }), ArgumentError, 'i32', 'f64');
  },
});

/** Emulated f64 on a CPU would take minutes. */
const isSlow = ({ device: { info } }: Context, type: Float) =>
  info.type !== 'gpu' && type === f64 && !info.features.f64;

const typedCases = [f64, f32, f16].flatMap((type) =>
  casesOf(`library/matmul/${type.name}`, {
    async transposes(context) {
      for (const trial of TRANSPOSES) await checkProduct(context, type, [131, 67, 523], trial);
    },
    async 'small-sides'(context) {
      await checkProduct(context, type, [1, 1, 1]);
      await checkProduct(context, type, [10, 2000, 13]);
      await checkProduct(context, type, [10, 10, 2000]);
    },
    '1001x999x1003': (context) =>
      sweep(context, type, [isSlow(context, type) ? [101, 99, 103] : [1001, 999, 1003]], { transposeB: true }),
    async 'large-tiles'(context) {
      const shape: Shape = context.device.info.type === 'gpu' ? [1032, 1000, 520] : [136, 72, 520];
      await checkEverything(context, type, shape, TRANSPOSES[type.size % 3]!, 8);
    },
    'sliced-depth': (context) => checkEverything(context, type, [20, 24, 8200], { transposeB: true }, 8),
    async vectors(context) {
      await sweep(context, type, [[260, 1, 2052]], { transposeA: true });
      await checkEverything(context, type, [3, 1001, 67], { transposeB: true });
    },
    'tiny-batches': (context) =>
      sweep(
        context,
        type,
        [
          [3, 3, 3],
          [7, 13, 5],
          [5, 7, 0],
        ],
        { batches: 301 },
      ),
    'special-values': (context) => sweep(context, type, [[131, 67, 523]], withSpecials(context, type)),
  }),
);

const moreCases = casesOf('library/matmul', {
  async 'f32-accuracy-long'(context) {
    await checkHardInputs(context, [40, 40, 512], { transposeB: true });
    await checkHardInputs(context, [20, 20, 32768], { transposeB: true }, ['mixed signs', 'one sign']);
  },
  /** Enough batches of one pair of operands that the depth is not sliced, which would hide a drift. */
  async 'f32-accuracy-unsliced'(context) {
    const batches = context.device.info.type === 'gpu' ? 132 : 8;
    const trial = { transposeB: true, batches, batchStrideA: 0, batchStrideB: 0 };
    await checkHardInputs(context, [64, 64, 512], trial);
    await checkHardInputs(context, [32, 32, 8192], trial, ['one sign']);
  },
  /** Products that are large enough to be split, of dense operands and of sparse ones. */
  async 'f32-accuracy-transposes'(context) {
    const batches = context.device.info.type === 'gpu' ? 132 : 1;
    for (const transposes of TRANSPOSES.slice(2)) {
      const trial = { ...transposes, batches, batchStrideA: 0, batchStrideB: 0 };
      await checkHardInputs(context, [60, 64, 1100], trial, ['one term a row', 'three terms a column', 'mixed signs']);
    }
  },
  async precisions(context) {
    await checkProduct(context, f32, [136, 72, 264], { precision: 'tf32', transposeB: true });
    await checkProduct(context, f32, [131, 67, 259], { precision: 'tf32', transposeA: true });
    await checkProduct(context, f32, [131, 67, 259], { precision: 'plain' });
  },
  'f16-into-f32': (context) => sweep(context, f16, [[136, 72, 264]], { type: f32 }),
  'side-by-side': (context) => sweep(context, f32, [[19, 21, 7]], { batches: 3, ldc: 67, batchStrideC: 22 }),
  async repeatable({ random, upload, keep }) {
    const [a, b] = [0, 1].map(() =>
      upload(
        f32,
        times(24 * 4100, () => random.between(-1, 1)),
      ),
    );
    const product = () => keep(matmul(a!, b!, { m: 24, n: 24, k: 4100 })).read();
    expectValues('the second result', await product(), await product());
  },
  async 'checked-epilogue'({ device, upload, keep }) {
    const ones = keep(device.alloc(f32, 400)).fill(1);
    const product = matmul(ones, ones, {
      m: 20,
      n: 20,
      k: 20,
      epilogue: (value, { column }, { bias }) => value + bias[column]!,
      params: { bias: input(f32) },
      args: { bias: upload(f32, times(19, Number)) },
    });
    await expectError(() => keep(product).read(), BoundsError, 'bias', 19);
    await expectError(() => device.synchronize(), BoundsError);
  },
  async 'past-the-cap'(context) {
    const [device, batches] = await pastTheCap(context, 70001, 5);
    const a = Float32Array.from({ length: batches * 25 }, (_, i) => i % 1021);
    const b = device.upload(
      f32,
      times(5 * 17, (i) => Number(i % 18 === 0)),
    );
    const out = await matmul(device.upload(a), b, { m: 5, n: 17, k: 5, batches, batchStrideB: 0 }).read();
    expectValues(
      'the result',
      out,
      out.map((_, i) => (i % 17 < 5 ? a[Math.floor(i / 17) * 5 + (i % 17)]! : 0)),
    );
  },
});

export const libraryMatmulCases: Case[] = [...quickCases, ...thorough([...typedCases, ...moreCases])];
