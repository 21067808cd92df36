/** The parts of `gpu`, `Math` and `Number` that are written in the kernel language itself. */
import { gpu, type Vec2, type Vec3 } from '../../language/gpu.ts';
import { type AnyFunction, helper } from '../capture.ts';

type Operator = (left: number, right: number) => number;

const withGpu = <Body extends AnyFunction>(body: Body) => helper({ uses: () => [gpu], body });

export const GPU_PRELUDE: Readonly<Record<string, AnyFunction>> = {
  subgroupShuffleXor: withGpu((value: number, mask: number) => gpu.subgroupShuffle(value, gpu.lane ^ mask)),
  subgroupShuffleUp: withGpu((value: number, delta: number) =>
    gpu.subgroupShuffle(value, gpu.u32(delta) <= gpu.lane ? gpu.lane - gpu.i32(delta) : gpu.lane),
  ),
  subgroupShuffleDown: withGpu((value: number, delta: number) =>
    gpu.subgroupShuffle(value, gpu.u32(delta) < gpu.subgroupSize - gpu.lane ? gpu.lane + gpu.i32(delta) : gpu.lane),
  ),
  subgroupAny: withGpu((condition: boolean) => gpu.subgroupBallot(condition) !== 0),
  subgroupAll: withGpu((condition: boolean) => gpu.subgroupBallot(!condition) === 0),
  subgroupReduce: withGpu((value: number, operator?: Operator) => {
    let total = value;
    for (const step of gpu.unroll(31 - Math.clz32(gpu.subgroupSize))) {
      const other = gpu.subgroupShuffleXor(total, 1 << step);
      const isUpper = (gpu.lane & (1 << step)) !== 0;
      total = operator ? operator(isUpper ? other : total, isUpper ? total : other) : total + other;
    }
    return total;
  }),
  subgroupInclusiveScan: withGpu((value: number, operator: Operator = (a, b) => a + b) => {
    let total = value;
    for (const step of gpu.unroll(31 - Math.clz32(gpu.subgroupSize))) {
      const below = gpu.subgroupShuffle(total, gpu.lane - (1 << step));
      if (gpu.lane >= 1 << step) total = operator(below, total);
    }
    return total;
  }),
  subgroupExclusiveScan: withGpu((value: number, operator?: Operator, identity = 0) => {
    const below = gpu.subgroupShuffle(gpu.subgroupInclusiveScan(value, operator), gpu.lane - 1);
    return gpu.lane === 0 ? identity : below;
  }),

  rotateLeft: withGpu((x: number | bigint, count: number) => {
    if (gpu.typeOf(x).size === 8) {
      const bits = gpu.u64(x);
      return gpu.cast(gpu.typeOf(x), (bits << gpu.u64(count & 63)) | (bits >> gpu.u64((64 - gpu.i32(count)) & 63)));
    }
    const bits = x as number;
    return gpu.cast(gpu.typeOf(x), (bits << count) | (bits >>> (32 - gpu.i32(count))));
  }),
  roundTf32: withGpu((x: number) => {
    const bits = gpu.bitcast(gpu.u32, gpu.f32(x));
    // The carry could turn a NaN into a zero.
    return Number.isNaN(x) ? Number.NaN : gpu.bitcast(gpu.f32, (bits + 0x1000) & ~0x1fff);
  }),
  clamp: (x: number, low: number, high: number) => Math.min(Math.max(x, low), high),

  cross: withGpu((a: Vec3, b: Vec3) => gpu.vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)),
  length: withGpu((v: Vec2) => Math.sqrt(gpu.dot(v, v))),
  normalize: withGpu((v: Vec2) => gpu.div(v, gpu.length(v))),

  philox: withGpu((counter: number[], key: number[]) => {
    let [a, b, c, d] = counter.map((word) => gpu.u32(word)) as [number, number, number, number];
    for (const round of gpu.unroll(10)) {
      const low = gpu.u32(key[0]!) + ((round * 0x9e3779b9) >>> 0);
      const high = gpu.u32(key[1]!) + ((round * 0xbb67ae85) >>> 0);
      [a, b, c, d] = [
        gpu.mulHi(c, 0xcd9e8d57) ^ b ^ low,
        c * 0xcd9e8d57,
        gpu.mulHi(a, 0xd2511f53) ^ d ^ high,
        a * 0xd2511f53,
      ];
    }
    return [a, b, c, d];
  }),
  randomU32: withGpu((seed: number, index: number, draw = 0) => gpu.philox([index, draw, 0, 0], [seed, 0])[0]),
  random: withGpu(
    (seed: number, index: number, draw = 0) => gpu.f32(gpu.randomU32(seed, index, draw) >>> 8) * 2 ** -24,
  ),
};

export const FAST_PRELUDE: Readonly<Record<string, AnyFunction>> = {
  exp: withGpu((x: number) => gpu.fast.exp2(x * Math.LOG2E)),
  log: withGpu((x: number) => gpu.fast.log2(x) * Math.LN2),
  pow: withGpu((base: number, exponent: number) => gpu.fast.exp2(exponent * gpu.fast.log2(base))),
};

export const MATH_PRELUDE: Readonly<Record<string, AnyFunction>> = {
  sign: (x: number) => (x > 0 ? 1 : x < 0 ? -1 : x),
  fround: withGpu((x: number) => gpu.f32(x)),
  f16round: withGpu((x: number) => gpu.f16(x)),
  clz32: withGpu((x: number) => gpu.clz(x >>> 0)),
};

export const NUMBER_PRELUDE: Readonly<Record<string, AnyFunction>> = {
  // On the bits, since a WebGPU compiler may assume that there is no infinity.
  isFinite: withGpu((x: number) => {
    if (gpu.typeOf(x) === gpu.f64) return ((gpu.bitcast(gpu.u64, x) >> 52n) & 0x7ffn) !== 0x7ffn;
    return gpu.typeOf(x) !== gpu.f32 || (gpu.bitcast(gpu.u32, x) & 0x7f800000) !== 0x7f800000;
  }),
  isInteger: (x: number) => Number.isFinite(x) && Math.trunc(x) === x,
  isSafeInteger: (x: number) => Number.isInteger(x) && Math.abs(x) < 2 ** 53,
};
