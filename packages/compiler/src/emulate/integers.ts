/** The optional integer operations, and 64-bit arithmetic for devices that have only 32-bit words. */
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import type { RoutineTable } from './routine.ts';
import { funnelLeft, funnelRight, high, isNegative, isWideType, join, low, pick, wordProduct } from './words.ts';

const like = helper({ uses: () => [gpu], body: (model: bigint, x: bigint) => gpu.cast(gpu.typeOf(model), x) });

/** The high word, which carries the sign of a signed type. */
const top = helper({
  uses: () => [gpu, high],
  body: (x: bigint) => (gpu.typeOf(x) === gpu.i64 ? gpu.i32(high(x)) : high(x)),
});

const add = helper({
  uses: () => [gpu, like, join, low, high],
  body(a: bigint, b: bigint) {
    const sum = low(a) + low(b);
    return like(a, join(sum, high(a) + high(b) + gpu.u32(sum < low(b))));
  },
});

const sub = helper({
  uses: () => [gpu, like, join, low, high],
  body: (a: bigint, b: bigint) => like(a, join(low(a) - low(b), high(a) - high(b) - gpu.u32(low(a) < low(b)))),
});

const mul = helper({
  uses: () => [gpu, like, join, low, high],
  body: (a: bigint, b: bigint) =>
    like(a, join(low(a) * low(b), gpu.mulHi(low(a), low(b)) + low(a) * high(b) + high(a) * low(b))),
});

const negateIf = helper({ uses: () => [pick], body: (negate: boolean, x: bigint) => pick(negate, 0n - x, x) });

/**
 * Long division of magnitudes. Each round takes at least 14 bits of the quotient from one 32-bit division of the
 * leading bits, which is rounded so that it never overshoots. Both results are 0 for a divisor of 0.
 */
const divide = helper({
  uses: () => [gpu, high, join, pick, negateIf, isNegative],
  body(a: bigint, b: bigint) {
    const divisor = gpu.u64(negateIf(isNegative(b), b));
    const divisorZeros = gpu.clz(divisor);
    const divisorBound = (high(divisor << gpu.u64(divisorZeros)) >>> 16) + 1;
    const limit = pick(divisorZeros === 64, gpu.u64(1), divisor);
    let rest = pick(divisorZeros === 64, gpu.u64(0), gpu.u64(negateIf(isNegative(a), a)));
    let quotient = gpu.u64(0);
    while (rest >= limit) {
      const zeros = gpu.clz(rest);
      const digit = Math.floor(high(rest << gpu.u64(zeros)) / divisorBound);
      const scale = divisorZeros - zeros - 16;
      const step = join(Math.max(digit >>> Math.max(-scale, 0), 1), 0) << gpu.u64(Math.max(scale, 0));
      rest -= step * divisor;
      quotient += step;
    }
    return { quotient, rest };
  },
});

const div = helper({
  uses: () => [divide, like, pick, negateIf, isNegative],
  body: (a: bigint, b: bigint) =>
    pick(b === 0n, a, like(a, negateIf(isNegative(a) !== isNegative(b), divide(a, b).quotient))),
});

const rem = helper({
  uses: () => [divide, like, negateIf, isNegative],
  body: (a: bigint, b: bigint) => like(a, negateIf(isNegative(a), divide(a, b).rest)),
});

const shl = helper({
  uses: () => [gpu, like, join, low, high, pick, funnelLeft],
  body(x: bigint, count: number) {
    const lower = gpu.u32(low(x) << count);
    return like(x, pick((count & 32) === 0, join(lower, funnelLeft(low(x), high(x), count)), join(0, lower)));
  },
});

const shr = helper({
  uses: () => [gpu, like, join, low, high, top, pick, funnelRight],
  body(x: bigint, count: number) {
    const signed = gpu.typeOf(x) === gpu.i64;
    const upper = signed ? top(x) >> count : top(x) >>> count;
    const near = join(funnelRight(low(x), high(x), count), upper);
    return like(x, pick((count & 32) === 0, near, join(upper, signed ? top(x) >> 31 : 0)));
  },
});

const eq = helper({
  uses: () => [low, high],
  body: (a: bigint, b: bigint) => ((low(a) ^ low(b)) | (high(a) ^ high(b))) === 0,
});

const lt = helper({
  uses: () => [low, high, top, pick],
  body: (a: bigint, b: bigint) => pick(high(a) === high(b), low(a) < low(b), top(a) < top(b)),
});

const clz = helper({
  uses: () => [gpu, low, high, pick],
  body: (x: bigint) => pick(high(x) === 0, 32 + gpu.clz(low(x)), gpu.clz(high(x))),
});

const ctz = helper({
  uses: () => [gpu],
  body: (x: number) => gpu.popcount((x - gpu.cast(gpu.typeOf(x), 1)) & ~x),
});

const popcount = helper({
  uses: () => [gpu, low, high],
  body: (x: bigint) => gpu.popcount(low(x)) + gpu.popcount(high(x)),
});

const swapBits = (x: number, mask: number, distance: number) => ((x & mask) << distance) | ((x >>> distance) & mask);

const reverseBits = helper({
  uses: () => [gpu, like, join, low, high, isWideType, swapBits],
  body(x: bigint) {
    if (isWideType(gpu.typeOf(x))) return like(x, join(gpu.reverseBits(high(x)), gpu.reverseBits(low(x))));
    const nibbles = swapBits(swapBits(gpu.i32(x), 0x55555555, 1), 0x33333333, 2);
    const halves = swapBits(swapBits(nibbles, 0x0f0f0f0f, 4), 0x00ff00ff, 8);
    return gpu.cast(gpu.typeOf(x), (halves << 16) | (halves >>> 16));
  },
});

/** Both go by halves, as on paper. No sum overflows, since a product of halves leaves room for two more halves. */
const unsignedMulHi32 = helper({
  uses: () => [gpu],
  body(a: number, b: number) {
    const [a0, a1, b0, b1] = [gpu.u32(a & 0xffff), a >>> 16, gpu.u32(b & 0xffff), b >>> 16];
    const first = a1 * b0 + ((a0 * b0) >>> 16);
    const second = a0 * b1 + gpu.u32(first & 0xffff);
    return a1 * b1 + (first >>> 16) + (second >>> 16);
  },
});

const unsignedMulHi64 = helper({
  uses: () => [gpu, low, high, wordProduct],
  body(a: bigint, b: bigint) {
    const first = wordProduct(high(a), low(b)) + gpu.u64(gpu.mulHi(low(a), low(b)));
    const second = wordProduct(low(a), high(b)) + gpu.u64(low(first));
    return wordProduct(high(a), high(b)) + (first >> 32n) + (second >> 32n);
  },
});

const mulHi = helper({
  uses: () => [gpu, pick, isNegative, unsignedMulHi32, unsignedMulHi64],
  body(a: number, b: number) {
    const type: unknown = gpu.typeOf(a);
    if (type === gpu.u32) return unsignedMulHi32(a, b);
    if (type === gpu.u64) return unsignedMulHi64(gpu.u64(a), gpu.u64(b));
    // Read as unsigned, a negative factor is too large by 2^width, which adds the other factor to the high half.
    const unsigned = type === gpu.i32 ? gpu.mulHi(gpu.u32(a), gpu.u32(b)) : gpu.mulHi(gpu.u64(a), gpu.u64(b));
    const zero = gpu.cast(gpu.typeOf(a), 0);
    return gpu.cast(gpu.typeOf(a), unsigned) - pick(isNegative(a), b, zero) - pick(isNegative(b), a, zero);
  },
});

export const INTEGER_ROUTINES: RoutineTable = {
  add,
  sub,
  mul,
  div,
  rem,
  neg: (x: bigint) => 0n - x,
  abs: helper({ uses: () => [negateIf, isNegative], body: (x: bigint) => negateIf(isNegative(x), x) }),
  min: (a: bigint, b: bigint) => (a < b ? a : b),
  max: (a: bigint, b: bigint) => (a < b ? b : a),
  mulHi,
  shl,
  shr,
  clz,
  ctz,
  popcount,
  reverseBits,
  eq,
  ne: helper({ uses: () => [eq], body: (a: bigint, b: bigint) => !eq(a, b) }),
  lt,
  le: helper({ uses: () => [lt], body: (a: bigint, b: bigint) => !lt(b, a) }),
};
