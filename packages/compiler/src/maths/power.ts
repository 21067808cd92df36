/** Powers and roots. `pow` and `cbrt` are within half a ULP before their last rounding, so a result that fits is exact. */
import { signBit, unpack } from '../emulate/formats.ts';
import { pick, shiftLeft } from '../emulate/words.ts';
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { type Pair, polynomial, productPair, residual, root, settled, sumPair } from './arithmetic.ts';
import { decompose, flipSign, forType, isBelow, like, powerOfTwo, shiftExponent, withSignOf } from './bits.ts';
import { CBRT, EXPM1, LOG_TAIL } from './coefficients.ts';
import { LN_2, TWELFTH } from './constants.ts';
import { hasNormalExp, reduceByLn2, scaleExtreme } from './exponential.ts';

/**
 * ln |x| with ten or so extra bits, which the exponent of `pow` would otherwise magnify away. For the factor m of x and
 * u = 2 (m - 1) / (m + 1), ln m is u + u³/12 + u⁵/80 + …, and the first two terms are kept as pairs.
 */
const preciseLog = helper({
  uses: () => [
    gpu,
    LOG_TAIL,
    LN_2,
    TWELFTH,
    decompose,
    forType,
    like,
    settled,
    residual,
    productPair,
    sumPair,
    polynomial,
  ],
  body(x: number, features: Features): Pair {
    const { factor, power } = decompose(x);
    const f = settled(factor - 1, features);
    const inverse = 2 / (factor + 1);
    const u = settled(f * inverse, features);
    const uLow = inverse * residual(-u, 0.5 * f, f - u, features);

    const [square, squareLow] = productPair(u, u, features);
    const [cube, cubeLow] = productPair(square, u, features);
    const [twelfth, twelfthLow] = forType(x, TWELFTH);
    const [term, termLow] = productPair(cube, like(x, twelfth), features);
    const tail = gpu.fma(square, polynomial(square, LOG_TAIL, features), twelfthLow);
    const cubeError = gpu.fma(gpu.fma(3 * uLow, u, squareLow), u, cubeLow);
    const small = gpu.fma(cube, tail, gpu.fma(cubeError, twelfth, termLow + uLow));

    const [ln2, ln2Low] = forType(x, LN_2);
    const [series, seriesLow] = sumPair(u, term, features);
    const [total, totalLow] = sumPair(settled(like(x, power) * ln2, features), series, features);
    const low = gpu.fma(like(x, power), ln2Low, small + seriesLow + totalLow);
    return sumPair(total, settled(low, features), features);
  },
});

/** e to the power of a pair, as `factor * 2^power`. */
const preciseExp = helper({
  uses: () => [gpu, EXPM1, reduceByLn2, settled, sumPair, polynomial, like],
  body(high: number, low: number, features: Features) {
    const { power, exact, correction } = reduceByLn2(high, features);
    const [rest, restLow] = sumPair(exact, settled(low + correction, features), features);
    const [line, lineLow] = sumPair(like(high, 1), rest, features);
    const small = gpu.fma(rest * rest, polynomial(rest, EXPM1, features), gpu.fma(restLow, line, lineLow));
    return { factor: line + settled(small, features), power };
  },
});

/** Of a number other than zero. Infinities count as even. */
const parity = helper({
  uses: () => [gpu, unpack, shiftLeft],
  body(x: number) {
    const { format, exponent, significand } = unpack(x);
    const fractionBits = format.bias + format.fractionBits - exponent;
    const fromUnit = shiftLeft(significand, format.width - 1 - fractionBits);
    const exact = fractionBits <= format.fractionBits && shiftLeft(fromUnit, 1) === gpu.cast(format.bits, 0);
    return { whole: fractionBits < 0 || exact, odd: fractionBits >= 0 && exact && fromUnit < 0 };
  },
});

export const pow = helper({
  uses: () => [
    gpu,
    unpack,
    signBit,
    preciseLog,
    preciseExp,
    productPair,
    parity,
    hasNormalExp,
    scaleExtreme,
    shiftExponent,
    flipSign,
    isBelow,
    like,
  ],
  body(x: number, y: number, features: Features) {
    const [log, logLow] = preciseLog(x, features);
    const [product, productLow] = productPair(y, log, features);
    const { factor, power } = preciseExp(product, gpu.fma(y, logLow, productLow), features);

    const [base, exponent] = [unpack(x), unpack(y)];
    const finite = !base.zero && !base.special && !exponent.special;
    if (finite && !base.negative && hasNormalExp(product)) return shiftExponent(factor, power);

    const { whole, odd } = parity(y);
    const unitBase = base.size === unpack(like(x, 1)).size;
    if (exponent.zero) return 1;
    if (base.nan || exponent.nan || (finite ? base.negative && !whole : unitBase)) return Number.NaN;
    let size = like(x, isBelow(x, 1) === exponent.negative ? Number.POSITIVE_INFINITY : 0);
    if (finite) size = scaleExtreme(product, factor, power);
    return flipSign(size, signBit(base.negative && odd));
  },
});

/** 2^(-2/3) and its square. */
const CUBE_ROOT_STEPS = [0.6299605249474366, 0.3968502629920499] as const;

/** One Newton step from an estimate of a^(-2/3), which gives both the root and the slope without a division. */
export const cbrt = helper({
  uses: () => [
    gpu,
    CBRT,
    CUBE_ROOT_STEPS,
    unpack,
    pick,
    like,
    decompose,
    shiftExponent,
    polynomial,
    residual,
    settled,
    withSignOf,
  ],
  body(x: number, features: Features) {
    const { factor, power } = decompose(x);
    const third = Math.floor(power / 3);
    const spare = power - 3 * third;
    const reduced = shiftExponent(factor, spare);
    const step = pick(spare === 0, like(x, 1), pick(spare === 1, CUBE_ROOT_STEPS[0], CUBE_ROOT_STEPS[1]));
    const slope = polynomial(factor - 1, CBRT, features) * step;
    // Left to itself, a driver would factor `reduced` out of the residual, and lose it.
    const estimate = settled(reduced * slope, features);
    const excess = residual(settled(estimate * estimate, features), estimate, -reduced, features);
    const refined = gpu.fma(excess, slope * (-1 / 3), estimate);
    const { zero, special } = unpack(x);
    return pick(zero || special, x, withSignOf(x, shiftExponent(refined, third)));
  },
});

export const hypot = helper({
  uses: () => [gpu, unpack, pick, powerOfTwo, settled, root],
  body(x: number, y: number, features: Features) {
    const [a, b] = [unpack(x), unpack(y)];
    const power = Math.min(Math.max(a.exponent, b.exponent) - a.format.bias, a.format.bias - 1);
    const [u, v] = [settled(x * powerOfTwo(x, -power), features), settled(y * powerOfTwo(x, -power), features)];
    const result = root(gpu.fma(u, u, v * v), features) * powerOfTwo(x, power);
    const infinite = (a.special && !a.nan) || (b.special && !b.nan);
    return pick(a.special || b.special, pick(infinite, Number.POSITIVE_INFINITY, Number.NaN), result);
  },
});
