/**
 * IEEE 754 f64 arithmetic on integers, rounding to nearest even. Drivers inline every call and threads run in step, so
 * special cases are selects after one straight path, and only division and the root loop, a fixed number of times.
 */
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { F64, infinityTop, nanTop, signBit, type Unpacked, unpack } from './formats.ts';
import type { RoutineTable } from './routine.ts';
import { droppedRight, funnelLeft, funnelRight, high, join, low, pick, withSticky, wordProduct } from './words.ts';

/**
 * Rounds `significand * 2^(exponent - 1023 - 62)`. The significand's leading bit is bit 62, unless it is zero or the
 * exponent is 1; its lowest bit may be sticky.
 */
export const pack = helper({
  uses: () => [gpu, F64, infinityTop, nanTop, signBit, low, high, join, pick],
  body(negative: boolean, exponent: number, significand: bigint, infinite: boolean, invalid: boolean) {
    const rounded = (significand + join(0x1ff + ((low(significand) >>> 10) & 1), 0)) >> 10n;
    // The leading bit adds the missing 1 to the field, and a carry out of the rounding adds another.
    const field = pick(high(significand) < 2 ** 30, 0, exponent - 1);
    const finite = join(low(rounded), gpu.i32(high(rounded)) + (field << 20));
    const special = join(0, pick(invalid, nanTop(F64), infinityTop(F64)));
    const magnitude = pick(infinite || invalid || field > 2045, special, finite);
    return gpu.bitcast(gpu.f64, magnitude | join(0, signBit(negative)));
  },
});

/** `count` is any number from 0. */
const shiftRightSticky = helper({
  uses: () => [gpu, low, high, join, pick, withSticky, funnelRight, droppedRight],
  body(x: bigint, count: number) {
    const n = Math.min(count, 63);
    const kept = pick(n < 32, x, x >> 32n);
    const lost = pick(n < 32, gpu.u32(0), low(x)) | droppedRight(low(kept), n);
    return join(withSticky(funnelRight(low(kept), high(kept), n), lost), high(kept) >>> n);
  },
});

/** As `pack`, for a leading bit of 62 or 63 and any exponent. */
const packScaled = helper({
  uses: () => [gpu, pack, shiftRightSticky, high],
  body(negative: boolean, exponent: number, significand: bigint, infinite: boolean, invalid: boolean) {
    const shift = Math.max(gpu.i32(high(significand) >>> 31), 1 - exponent);
    return pack(negative, exponent + shift, shiftRightSticky(significand, shift), infinite, invalid);
  },
});

/** The exponent and significand as `pack` takes them, but with subnormals scaled up too. */
const normalize = helper({
  uses: () => [gpu],
  body({ exponent, significand }: Unpacked) {
    const shift = gpu.clz(significand) - 1;
    return [exponent + 10 - shift, gpu.u64(significand) << gpu.u64(shift)] as const;
  },
});

const add = helper({
  uses: () => [gpu, unpack, pack, pick, shiftRightSticky],
  body(x: number, y: number) {
    const swap = unpack(x).magnitude < unpack(y).magnitude;
    const [a, b] = [unpack(pick(swap, y, x)), unpack(pick(swap, x, y))];
    const opposed = (a.top ^ b.top) < 0;
    const aligned = shiftRightSticky(gpu.u64(b.significand) << 9n, a.exponent - b.exponent);
    const sum = (gpu.u64(a.significand) << 9n) + pick(opposed, 0n - aligned, aligned);

    const zeros = gpu.clz(sum);
    const cancelled = opposed && zeros === 64;
    // Stopping at an exponent of 1 leaves a subnormal result in place.
    const shift = Math.min(zeros - 1, a.exponent);
    const invalid = a.nan || (a.special && cancelled);
    return pack(a.negative && !cancelled, a.exponent + 1 - shift, sum << gpu.u64(shift), a.special, invalid);
  },
});

/** The 128-bit product, low half first. The factors are below 2^63, so the middle sum cannot overflow. */
const fullProduct = helper({
  uses: () => [low, high, join, wordProduct],
  body(a: bigint, b: bigint) {
    const first = wordProduct(low(a), low(b));
    const middle = wordProduct(low(a), high(b)) + wordProduct(high(a), low(b)) + (first >> 32n);
    return [join(low(first), low(middle)), wordProduct(high(a), high(b)) + (middle >> 32n)] as const;
  },
});

/** Sets the lowest bit of `x` if `lost` has any set. */
const withStickyWide = helper({
  uses: () => [low, high, join, withSticky],
  body: (x: bigint, lost: bigint) => join(withSticky(low(x), low(lost) | high(lost)), high(x)),
});

const mul = helper({
  uses: () => [unpack, normalize, fullProduct, packScaled, withStickyWide, high],
  body(x: number, y: number) {
    const [a, b] = [unpack(x), unpack(y)];
    const [aExponent, aSignificand] = normalize(a);
    const [bExponent, bSignificand] = normalize(b);
    const [lower, upper] = fullProduct(aSignificand, bSignificand);
    const infinite = a.special || b.special;
    const invalid = a.nan || b.nan || (infinite && high(upper) === 0);
    const product = withStickyWide(upper << 2n, lower);
    return packScaled((a.top ^ b.top) < 0, aExponent + bExponent - 1023, product, infinite, invalid);
  },
});

/** Shifts 128 bits by 64, by 32 and by the rest. `count` is any number from 0. */
const shiftRightSticky128 = helper({
  uses: () => [gpu, low, high, join, pick, withSticky, funnelRight, droppedRight],
  body(lower: bigint, upper: bigint, count: number) {
    const n = Math.min(count, 127);
    const zero = gpu.u64(0);
    const [dropped, x0, x1] = [pick(n < 64, zero, lower), pick(n < 64, lower, upper), pick(n < 64, upper, zero)];
    const near = (n & 32) === 0;
    const [y0, y1] = [pick(near, x0, join(high(x0), low(x1))), pick(near, x1, x1 >> 32n)];
    const lost = low(dropped) | high(dropped) | pick(near, gpu.u32(0), low(x0)) | droppedRight(low(y0), n);
    return [
      join(withSticky(funnelRight(low(y0), high(y0), n), lost), funnelRight(high(y0), low(y1), n)),
      join(funnelRight(low(y1), high(y1), n), high(y1) >>> n),
    ] as const;
  },
});

/** The upper half of 128 bits after a shift by `n`, from 0 to 127, with the lower half as its sticky bit. */
const shiftLeftSticky128 = helper({
  uses: () => [gpu, low, high, join, pick, withSticky, funnelLeft],
  body(lower: bigint, upper: bigint, n: number) {
    const [x0, x1] = [pick(n < 64, lower, gpu.u64(0)), pick(n < 64, upper, lower)];
    const near = (n & 32) === 0;
    const [y0, y1] = [pick(near, x0, x0 << 32n), pick(near, x1, join(high(x0), low(x1)))];
    const lost = low(y0) | (high(y0) << n);
    return join(withSticky(funnelLeft(high(y0), low(y1), n), lost), funnelLeft(low(y1), high(y1), n));
  },
});

/** An exponent that outweighs every finite one, and overflows whatever is added. */
const DOMINANT = 8192;

/**
 * Sums in 128 bits, where bit 125 has the weight of the larger exponent. That leaves so many bits below the product
 * that a subnormal factor need not be scaled up first.
 */
export const fusedMultiplyAdd = helper({
  uses: () => [gpu, DOMINANT, unpack, pack, fullProduct, shiftRightSticky128, shiftLeftSticky128, high, join, pick],
  body(x: number, y: number, z: number) {
    const [a, b, c] = [unpack(x), unpack(y), unpack(z)];
    const productInfinite = a.special || b.special;
    const productZero = a.zero || b.zero;
    const opposed = (a.top ^ b.top ^ c.top) < 0;
    const undefinedSum = productInfinite && (productZero || (c.special && opposed));
    const invalid = Math.max(a.size, b.size, c.size) > 0x7ff00000 || undefinedSum;

    const [product0, product1] = fullProduct(gpu.u64(a.significand) << 10n, gpu.u64(b.significand) << 10n);
    const productExponent = pick(productInfinite, DOMINANT, pick(productZero, 0, a.exponent + b.exponent - 1022));
    const addend = gpu.u64(c.significand) << 9n;
    const addendExponent = pick(c.special, DOMINANT, c.exponent);

    const zero = gpu.u64(0);
    const addendLeads = addendExponent > productExponent;
    const [trail0, trail1] = shiftRightSticky128(
      pick(addendLeads, product0, zero),
      pick(addendLeads, product1, addend),
      Math.abs(productExponent - addendExponent),
    );

    // With opposite signs this is trail - lead - 1: the complement of the magnitude, or one short of it.
    const flip = pick(opposed, -1, 0);
    const sum0 = (pick(addendLeads, zero, product0) ^ join(flip, flip)) + trail0;
    const sum1 = (pick(addendLeads, addend, product1) ^ join(flip, flip)) + trail1 + gpu.u64(sum0 < trail0);
    const sign = gpu.i32(high(sum1)) >> 31;
    const trailWins = opposed && sign === 0;
    const lower = (sum0 ^ join(sign, sign)) + gpu.u64(trailWins);
    const carried = lower === 0n;
    const upper = (sum1 ^ join(sign, sign)) + gpu.u64(trailWins && carried);

    const upperEmpty = upper === 0n;
    const zeros = gpu.clz(pick(upperEmpty, lower, upper)) + pick(upperEmpty, 64, 0);
    const exponent = Math.max(productExponent, addendExponent);
    const shift = Math.min(zeros - 1, exponent);
    const productWins = opposed && addendLeads === trailWins;
    const negative = c.negative !== productWins && !(opposed && zeros === 128);
    return pack(negative, exponent + 1 - shift, shiftLeftSticky128(lower, upper, shift), false, invalid);
  },
});

/**
 * Long division in four digits of 14 bits. A digit comes from the leading bits and is at most 1 too small, so the
 * remainder stays below twice the divisor: it fits 64 bits, even though the terms that make it wrap.
 */
const div = helper({
  uses: () => [gpu, unpack, normalize, packScaled, withStickyWide, high, pick],
  body(x: number, y: number) {
    const [a, b] = [unpack(x), unpack(y)];
    const [aExponent, dividend] = normalize(a);
    const [bExponent, divisor] = normalize(b);
    const divisorBound = (high(divisor) >>> 14) + 1;
    let rest = pick(b.special, gpu.u64(0), dividend);
    let quotient = gpu.u64(0);
    for (let round = 0; round < 4; round++) {
      const digit = gpu.u64(Math.floor(high(rest) / divisorBound));
      rest = (rest << 14n) - digit * divisor;
      quotient = (quotient << 14n) + digit;
    }
    const short = rest >= divisor;
    const significand = withStickyWide((quotient + gpu.u64(short)) << 7n, pick(short, rest ^ divisor, rest));
    const invalid = a.nan || b.nan || (a.special && b.special) || (a.zero && b.zero);
    return packScaled((a.top ^ b.top) < 0, aExponent - bExponent + 1022, significand, a.special || b.zero, invalid);
  },
});

/**
 * The root of m, from 1 to 4: 16 fraction bits from f32, then three digits of 13 bits, each at most 1 too small as in
 * division. With p fraction bits found, `root` is s * 2^60 and `rest` is (m - s^2) * 2^(60 + p).
 */
const sqrt = helper({
  uses: () => [gpu, unpack, normalize, pack, withStickyWide, high, join, pick],
  body(x: number) {
    const a = unpack(x);
    const [exponent, significand] = normalize(a);
    const m = pick((exponent & 1) === 0, significand << 1n, significand);
    // The quarter keeps the estimate below the root, however loose the device's f32 is.
    const estimate = gpu.u32(Math.sqrt(gpu.f32(high(m))) * 2 - 0.25);
    let root = join(0, estimate << 12);
    let rest = (m << 14n) - join(0, (estimate * estimate) << 12);
    for (let place = 31; place > 0; place -= 13) {
      const digit = gpu.u64(Math.floor(high(rest) / (estimate + 2)));
      const next = root + (digit << gpu.u64(place));
      rest = (rest << 13n) - digit * (root + next);
      root = next;
    }
    const step = (root << 1n) | 32n;
    const short = rest >= step;
    const result = withStickyWide(pick(short, root + 32n, root) << 2n, pick(short, rest ^ step, rest));
    return pack(a.negative, (exponent + 1023) >> 1, result, a.special, a.nan || (a.negative && !a.zero));
  },
});

export const F64_ROUTINES: RoutineTable = { add, sub: (a: number, b: number) => a + -b, mul, div, sqrt };
