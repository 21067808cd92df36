/** Every function of the kernel library, against plain loops. */
import { f32, f64 } from '@lockstep-gpu/compiler';
import { matmul } from '@lockstep-gpu/kernels';
import { type Case, type Context, casesOf } from '../case.ts';
import { expectValues, within } from '../expect.ts';
import { narrow, ulpAt } from '../numbers.ts';
import { randomValues, times } from '../values.ts';
import { framed, pastTheCap } from './library-frames.ts';

type Triple = [number, number, number];
type Float = typeof f32 | typeof f64;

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

export const libraryCases: Case[] = [...matmulCases, ...moreMatmulCases];
