/** Every function of the kernel library, against plain loops. */
import { f32, f64, SCALAR_TYPES, type ScalarType, u8 } from '@lockstep-gpu/compiler';
import type { Buffer, Device } from '@lockstep-gpu/core';
import { crop, matmul, mul } from '@lockstep-gpu/kernels';
import { type Case, type Context, casesOf } from '../case.ts';
import { expectValues, within } from '../expect.ts';
import { isFloat, narrow, type Scalar, ulpAt } from '../numbers.ts';
import { poisonOf, randomValues, times } from '../values.ts';
import { withLimits } from '../wrap-backend.ts';

type Triple = [number, number, number];
type Float = typeof f32 | typeof f64;

/** Operands and outputs lie `start` elements into poisoned buffers, whose margins must come through untouched. */
function framed<T extends ScalarType>(context: Context, type: T, contents: readonly Scalar[] | number, start: number) {
  const poison = (count: number) => times(count, () => poisonOf(type) as Scalar);
  const values = typeof contents === 'number' ? poison(contents) : contents;
  const whole = context.upload(type, [...poison(start), ...values, ...poison(5)] as never);
  return {
    view: whole.view(start, start + values.length) as Buffer<T>,
    expect: async (what: string, expected: readonly unknown[]) =>
      expectValues((i) => `${what}[${i - start}]`, await whole.read(), [...poison(start), ...expected, ...poison(5)]),
  };
}

/** A GPU runs a size past the lowest cap on a grid. Anything slower runs the same folded code on a small one. */
async function pastTheCap({ backend, device, open }: Context, large: number, small: number): Promise<[Device, number]> {
  const isGpu = device.info.type === 'gpu';
  const cap = isGpu ? 65535 : 1;
  return [await open(withLimits(backend, { maxGroupCount: [cap, cap, cap] })), isGpu ? large : small];
}

const forEachType = (prefix: string, run: (context: Context, type: ScalarType) => Promise<void>): Case[] =>
  Object.values(SCALAR_TYPES).map((type) => ({
    address: `${prefix}/${type.name}`,
    run: (context) => run(context, type),
  }));

function products(type: ScalarType, a: readonly Scalar[], b: readonly Scalar[]): Scalar[] {
  const product = (x: Scalar, y: Scalar) => (isFloat(type.name) ? Number(x) * Number(y) : BigInt(x) * BigInt(y));
  return a.map((x, i) => narrow(type.name, product(x, b[i]!)));
}

async function checkMul(context: Context, type: ScalarType, length: number, starts: Triple = [0, 0, 0]) {
  const [a, b] = [randomValues(type, length, context.random), randomValues(type, length, context.random)];
  const out = framed(context, type, length, starts[0]);
  mul(framed(context, type, a, starts[1]).view, framed(context, type, b, starts[2]).view, { out: out.view });
  await out.expect(`of ${length}, out`, products(type, a, b));
}

const mulCases = [
  ...forEachType('library/mul', async (context, type) => {
    for (const length of [0, 1, 3, 255, 257, 1023, 1025, 2049, 10007]) await checkMul(context, type, length);
  }),
  ...casesOf('library/mul', {
    async 'whole-tiles'(context) {
      for (const length of [4, 256, 1024, 8192]) await checkMul(context, f32, length);
    },
    async unaligned(context) {
      await checkMul(context, f32, 4099, [1, 2, 3]);
      await checkMul(context, u8, 4099, [3, 1, 2]);
    },
    async 'new-result'({ upload, keep }) {
      expectValues('the result', await keep(mul(upload(f32, [1, 2, 3]), upload(f32, [4, 5, -6]))).read(), [4, 10, -18]);
    },
    async overlapping({ random, upload }) {
      const length = 5003;
      for (const shift of [0, 1, -4]) {
        const [values, b] = [randomValues(f32, length + 8, random), randomValues(f32, length, random)];
        const whole = upload(f32, values);
        mul(whole.view(4, 4 + length), upload(f32, b), { out: whole.view(4 + shift, 4 + shift + length) });
        const expected = (values as Scalar[]).toSpliced(
          4 + shift,
          length,
          ...products(f32, values.slice(4, 4 + length), b),
        );
        expectValues(`with out ${shift} past a, the buffer`, await whole.read(), expected);
      }
    },
    async 'past-the-cap'(context) {
      const [device, length] = await pastTheCap(context, 2 ** 27 + 2 ** 16 + 3, 20011);
      const a = new Uint8Array(length);
      for (let i = 0; i < length; i++) a[i] = i % 251;
      const out = mul(device.upload(a), device.alloc(u8, length).fill(3), {
        out: device.alloc(u8, length).fill(poisonOf(u8)),
      });
      for (let i = 0; i < length; i++) a[i]! *= 3;
      expectValues('out', await out.read(), a);
    },
  }),
];

const volumeOf = ([x, y, z]: Triple) => x * y * z;

function cropped<T>(values: ArrayLike<T>, shape: Triple, offset: Triple, size: Triple): T[] {
  return times(volumeOf(size), (i) => {
    const [x, y, z] = [i % size[0], Math.floor(i / size[0]) % size[1], Math.floor(i / size[0] / size[1])];
    return values[((z + offset[2]) * shape[1] + y + offset[1]) * shape[0] + x + offset[0]]!;
  });
}

async function checkCrop(context: Context, type: ScalarType, [shape, offset, size]: Triple[], start = 0) {
  const values = randomValues(type, volumeOf(shape!), context.random);
  const out = framed(context, type, volumeOf(size!), start);
  crop(framed(context, type, values, 3 * start).view, { shape: shape!, offset: offset!, size: size!, out: out.view });
  await out.expect(`for [${size}] at [${offset}] of [${shape}], out`, cropped(values, shape!, offset!, size!));
}

const ODD_CROP: Triple[] = [
  [37, 11, 7],
  [5, 2, 1],
  [31, 7, 5],
];

const cropCases = [
  ...forEachType('library/crop', (context, type) => checkCrop(context, type, ODD_CROP)),
  ...casesOf('library/crop', {
    async shapes(context) {
      const boxes: Triple[][] = [
        [
          [5, 4, 3],
          [2, 1, 1],
          [0, 2, 1],
        ],
        [
          [5, 3, 3],
          [3, 1, 1],
          [1, 1, 1],
        ],
        [
          [7, 5, 3],
          [0, 0, 0],
          [7, 5, 3],
        ],
        [
          [264, 12, 4],
          [4, 4, 0],
          [256, 8, 4],
        ],
        [
          [1033, 3, 2],
          [1, 1, 1],
          [1031, 2, 1],
        ],
        [
          [3, 67, 41],
          [1, 3, 1],
          [1, 61, 37],
        ],
      ];
      for (const box of boxes) await checkCrop(context, f32, box);
    },
    unaligned: (context) =>
      checkCrop(
        context,
        f32,
        [
          [24, 6, 4],
          [4, 1, 1],
          [16, 4, 2],
        ],
        1,
      ),
    async overlapping({ random, upload }) {
      const [shape, offset, size] = ODD_CROP as [Triple, Triple, Triple];
      const values = randomValues(f32, volumeOf(shape), random);
      const whole = upload(f32, values);
      const out = crop(whole, { shape, offset, size, out: whole.view(800, 800 + volumeOf(size)) });
      expectValues('out', await out.read(), cropped(values, shape, offset, size));
    },
    async 'past-the-cap'(context) {
      const [device, long] = await pastTheCap(context, 600_011, 5003);
      for (const size of [
        [1, long, 1],
        [1, 1, long],
      ] as Triple[]) {
        const shape: Triple = [2, size[1], size[2]];
        const values = new Float32Array(volumeOf(shape)).map((_, i) => i);
        const out = crop(device.upload(values), { shape, offset: [1, 0, 0], size });
        expectValues(`for [${size}], the result`, await out.read(), cropped(values, shape, [1, 0, 0], size));
      }
    },
  }),
];

/** Any order of summation, fused or not, stays within k roundings of the sum of the terms' sizes. */
function multiplied(type: Float, a: ArrayLike<number>, b: ArrayLike<number>, [m, n, k]: Triple, transposeB: boolean) {
  return times(m * n, (cell) => {
    const [row, column] = [Math.floor(cell / n), cell % n];
    let [sum, size] = [0, 0];
    for (let i = 0; i < k; i++) {
      const term = a[row * k + i]! * b[transposeB ? column * k + i : i * n + column]!;
      sum += term;
      size += Math.abs(term);
    }
    return within(sum, (k + 1) * size * ulpAt(type.name, 1));
  });
}

async function checkMatmul(context: Context, type: Float, [m, n, k]: Triple, transposeB: boolean, start = 0) {
  const draw = (count: number) => times(count, () => narrow(type.name, context.random.between(-1, 1)) as number);
  const [a, b, out] = [draw(m * k), draw(n * k), framed(context, type, m * n, start)];
  matmul(framed(context, type, a, start).view, framed(context, type, b, start).view, {
    m,
    n,
    k,
    transposeB,
    out: out.view,
  });
  await out.expect(`for m ${m}, n ${n}, k ${k}, out`, multiplied(type, a, b, [m, n, k], transposeB));
}

/** Sizes that are multiples of 4 compile a variant of their own, so the lists keep the two kinds apart. */
const ODD_PRODUCTS: Triple[] = [
  [0, 3, 5],
  [1, 1, 1],
  [7, 13, 5],
  [129, 67, 17],
  [63, 131, 33],
  [3, 2, 257],
];
const TILED_PRODUCTS: Triple[] = [
  [4, 4, 0],
  [128, 128, 32],
  [132, 68, 20],
];

const matmulCases = [f32, f64].flatMap((type) => {
  const sweep = (transposeB: boolean, sizes: Triple[]) => async (context: Context) => {
    for (const size of sizes) await checkMatmul(context, type, size, transposeB);
  };
  return casesOf('library/matmul', {
    [type.name]: sweep(false, ODD_PRODUCTS),
    [`${type.name}-transposed`]: sweep(true, ODD_PRODUCTS),
    [`${type.name}-tiles`]: sweep(type === f64, TILED_PRODUCTS),
  });
});

const moreMatmulCases = casesOf('library/matmul', {
  unaligned: (context) => checkMatmul(context, f32, [36, 20, 12], true, 1),
  async overlapping({ random, upload }) {
    const side = 135;
    const [a, b] = [randomValues(f32, side * side, random), randomValues(f32, side * side, random)];
    const left = upload(f32, a);
    matmul(left, upload(f32, b), { m: side, n: side, k: side, out: left });
    expectValues('a', await left.read(), multiplied(f32, a, b, [side, side, side], false));
  },
  async 'past-the-cap'(context) {
    const [device, m] = await pastTheCap(context, 2 ** 23 + 257, 521);
    const a = new Float32Array(m).map((_, i) => i % 1021);
    const out = matmul(device.upload(a), device.upload(f32, [3]), { m, n: 1, k: 1 });
    expectValues(
      'the result',
      await out.read(),
      a.map((value) => 3 * value),
    );
  },
});

export const libraryCases: Case[] = [...matmulCases, ...moreMatmulCases, ...mulCases, ...cropCases];
