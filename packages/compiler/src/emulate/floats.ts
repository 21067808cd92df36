/** The exact float operations that need no rounding, generic over f32 and f64, and stand-ins for the fast ones. */
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { fromTop, nanTop, topOfPower, type Unpacked, unpack } from './formats.ts';
import type { RoutineTable } from './routine.ts';
import { fusedMultiplyAdd } from './soft-f64.ts';
import { pick, shiftLeft, shiftRight } from './words.ts';

/** An integer that orders floats other than NaN, with -0 just below 0. */
const rank = helper({
  uses: () => [shiftRight, fromTop],
  body: ({ format, bits }: Unpacked) => bits ^ (shiftRight(bits, format.width - 1) & ~fromTop(format, 1 << 31)),
});

type Relation = 'eq' | 'ne' | 'lt' | 'le';

const comparison = (relation: Relation) =>
  helper({
    uses: () => [relation, unpack, rank],
    body(x: number, y: number) {
      const [a, b] = [unpack(x), unpack(y)];
      const ordered = !a.nan && !b.nan;
      const zeros = (a.size | b.size) === 0;
      const [same, below] = [a.bits === b.bits, rank(a) < rank(b)];
      if (relation === 'lt') return ordered && !zeros && below;
      if (relation === 'le') return ordered && (zeros || same || below);
      return (ordered && (zeros || same)) === (relation === 'eq');
    },
  });

const extreme = (greater: boolean) =>
  helper({
    uses: () => [greater, gpu, unpack, rank, pick],
    body(x: number, y: number) {
      const [a, b] = [unpack(x), unpack(y)];
      const wins = greater ? rank(b) < rank(a) : rank(a) < rank(b);
      return gpu.bitcast(a.format.float, pick(a.nan || (wins && !b.nan), a.bits, b.bits));
    },
  });

type Rounding = 'floor' | 'ceil' | 'trunc' | 'roundEven' | 'round';

const toWhole = (mode: Rounding) =>
  helper({
    uses: () => [mode, gpu, unpack, pick, shiftLeft, shiftRight, fromTop, topOfPower],
    body(x: number) {
      const { format, bits, top, negative, size, exponent } = unpack(x);
      const [zero, one] = [gpu.cast(format.bits, 0), gpu.cast(format.bits, 1)];
      const unit = shiftLeft(one, Math.max(format.bias + format.fractionBits - exponent, 0));
      const fraction = unit - one;

      // Added to the magnitude before its fraction is cut; a carry runs on into the exponent.
      let nudge = zero;
      // Below 1 there is no unit in the significand: the result is 1 if the size is above this, else 0.
      let threshold = topOfPower(format, 0);
      if (mode === 'floor' || mode === 'ceil') {
        const outward = negative === (mode === 'floor');
        nudge = pick(outward, fraction, zero);
        threshold = pick(outward, 0, threshold);
      } else if (mode !== 'trunc') {
        const tieOutward = mode === 'round' ? !negative : (bits & unit) !== zero;
        nudge = shiftRight(pick(tieOutward, unit, fraction), 1);
        threshold = topOfPower(format, -1) - (mode === 'round' ? pick(negative, 0, 1) : 0);
      }

      const small = fromTop(format, (top & (1 << 31)) | pick(size > threshold, topOfPower(format, 0), 0));
      return gpu.bitcast(format.float, pick(exponent < format.bias, small, (bits + nudge) & ~fraction));
    },
  });

/** The remainder of the significands, with the difference of the exponents shifted in as many bits at a time as fit. */
const fmod = helper({
  uses: () => [gpu, unpack, pick, shiftLeft, fromTop, nanTop],
  body(x: number, y: number) {
    const [a, b] = [unpack(x), unpack(y)];
    const { format } = a;
    const spareBits = format.width - format.fractionBits - 1;
    const invalid = a.special || b.nan || b.zero;
    const unchanged = a.exponent < b.exponent;

    let rest = gpu.cast(format.unsigned, a.significand);
    let distance = pick(invalid, 0, Math.max(a.exponent - b.exponent, 0));
    do {
      const step = Math.min(distance, spareBits);
      rest = gpu.cast(format.unsigned, shiftLeft(rest, step)) % gpu.cast(format.unsigned, b.significand);
      distance -= step;
    } while (distance > 0);

    const zeros = gpu.clz(rest);
    const shift = Math.min(zeros - spareBits, b.exponent - 1);
    const field = pick(zeros === format.width, 0, b.exponent - 1 - shift);
    const magnitude = shiftLeft(gpu.cast(format.bits, rest), shift) + fromTop(format, field << format.topFractionBits);
    const bits = pick(unchanged, a.bits, magnitude | fromTop(format, a.top & (1 << 31)));
    return gpu.bitcast(format.float, pick(invalid, fromTop(format, nanTop(format)), bits));
  },
});

/** The product of two f32 is exact in f64. Rounding the sum to odd makes the second rounding, to f32, harmless. */
const fmaThroughF64 = helper({
  uses: () => [gpu, unpack, pick],
  body(a: number, b: number, c: number) {
    const product = gpu.f64(a) * gpu.f64(b);
    const sum = product + c;
    const fromAddend = sum - product;
    const error = unpack(product - (sum - fromAddend) + (c - fromAddend));
    const bits = gpu.bitcast(gpu.i64, sum);
    const odd = (bits - gpu.i64(error.negative !== bits < 0n)) | 1n;
    return gpu.f32(gpu.bitcast(gpu.f64, pick(error.zero || error.special, bits, odd)));
  },
});

const fma = helper({
  uses: () => [gpu, fusedMultiplyAdd, fmaThroughF64],
  body(a: number, b: number, c: number, features: Features) {
    if (gpu.typeOf(a) === gpu.f64) return fusedMultiplyAdd(a, b, c);
    return features.ieeeF32 ? fmaThroughF64(a, b, c) : a * b + c;
  },
});

export const FLOAT_ROUTINES: RoutineTable = {
  neg: helper({
    uses: () => [gpu],
    body: (x: number) => gpu.bitcast(gpu.f64, gpu.bitcast(gpu.u64, x) ^ (1n << 63n)),
  }),
  abs: helper({ uses: () => [gpu, unpack], body: (x: number) => gpu.bitcast(gpu.f64, unpack(x).magnitude) }),
  isNaN: helper({ uses: () => [unpack], body: (x: number) => unpack(x).nan }),
  eq: comparison('eq'),
  ne: comparison('ne'),
  lt: comparison('lt'),
  le: comparison('le'),
  fmin: extreme(false),
  fmax: extreme(true),
  floor: toWhole('floor'),
  ceil: toWhole('ceil'),
  trunc: toWhole('trunc'),
  roundEven: toWhole('roundEven'),
  round: toWhole('round'),
  fmod,
  fma,

  fastSin: (x: number) => Math.sin(x),
  fastCos: (x: number) => Math.cos(x),
  fastExp2: (x: number) => 2 ** x,
  fastLog2: (x: number) => Math.log2(x),
  fastSqrt: (x: number) => Math.sqrt(x),
  fastRsqrt: (x: number) => 1 / Math.sqrt(x),
  fastDiv: (a: number, b: number) => a / b,
};
