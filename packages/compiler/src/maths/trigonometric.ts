/** The circular functions and their inverses. */
import { unpack } from '../emulate/formats.ts';
import { pick } from '../emulate/words.ts';
import type { Features } from '../features.ts';
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';
import { isRelaxed, oddSeries, polynomial, quotient, root, settled } from './arithmetic.ts';
import { decompose, flipSign, forType, isBelow, like, scale, withSignOf } from './bits.ts';
import { ASIN, ATAN, COS, type Coefficients, SIN, TAN } from './coefficients.ts';
import { HALF_PI } from './constants.ts';
import { quarterTurns } from './quarter-turns.ts';

/** The sine of |x| plus some quarter turns. */
const shiftedSine = helper({
  uses: () => [gpu, SIN, COS, unpack, pick, quarterTurns, polynomial, oddSeries, flipSign],
  body(x: number, extraTurns: number, features: Features) {
    const { turns, rest } = quarterTurns(Math.abs(x), features);
    const quadrant = turns + extraTurns;
    const square = rest * rest;
    const result =
      quadrant & 1 ? gpu.fma(square, polynomial(square, COS, features), 1) : oddSeries(rest, SIN, features);
    return pick(unpack(x).special, Number.NaN, flipSign(result, quadrant << 30));
  },
});

export const sin = helper({
  uses: () => [unpack, shiftedSine, flipSign],
  body: (x: number, features: Features) => flipSign(shiftedSine(x, 0, features), unpack(x).top),
});

export const cos = helper({
  uses: () => [shiftedSine],
  body: (x: number, features: Features) => shiftedSine(x, 1, features),
});

export const tan = helper({
  uses: () => [TAN, unpack, pick, like, quarterTurns, oddSeries, quotient, flipSign],
  body(x: number, features: Features) {
    const { top, special } = unpack(x);
    const { turns, rest } = quarterTurns(Math.abs(x), features);
    const tangent = oddSeries(rest, TAN, features);
    return pick(special, Number.NaN, flipSign(turns & 1 ? quotient(like(x, -1), tangent, features) : tangent, top));
  },
});

/** `turns * π/2 + x + x z P(z)`, summed so that the rounding of π/2 does not show. */
const seriesFrom = helper({
  uses: () => [gpu, HALF_PI, forType, like, polynomial, settled],
  body(turns: number, x: number, z: number, table: Coefficients, features: Features) {
    const parts = forType(x, HALF_PI);
    const times = (part: number) => (turns === 0 ? like(x, 0) : turns === 1 ? part : 2 * part);
    const small = gpu.fma(x * z, polynomial(z, table, features), times(parts[1]));
    return settled(times(parts[0]) + x, features) + settled(small, features);
  },
});

/** Past ½, asin |x| is π/2 - 2 asin √z with z = (1 - |x|) / 2. The chord is 2√z. */
const foldSine = helper({
  uses: () => [gpu, unpack, pick, isBelow, like, settled, root],
  body(x: number, features: Features) {
    const near = isBelow(x, 0.5);
    const distance = settled(gpu.fma(Math.abs(x), -0.5, 0.5), features);
    const valid = unpack(x).size <= unpack(like(x, 1)).size;
    return { near, valid, z: pick(near, x * x, distance), chord: root(4 * distance, features) };
  },
});

export const asin = helper({
  uses: () => [ASIN, pick, foldSine, seriesFrom, withSignOf],
  body(x: number, features: Features) {
    const { near, valid, z, chord } = foldSine(x, features);
    const angle = seriesFrom(pick(near, 0, 1), pick(near, Math.abs(x), -chord), z, ASIN, features);
    return pick(valid, withSignOf(x, angle), Number.NaN);
  },
});

export const acos = helper({
  uses: () => [ASIN, unpack, pick, foldSine, seriesFrom, withSignOf],
  body(x: number, features: Features) {
    const { near, valid, z, chord } = foldSine(x, features);
    const turns = pick(near, 1, pick(unpack(x).negative, 2, 0));
    return pick(valid, seriesFrom(turns, pick(near, -x, withSignOf(x, chord)), z, ASIN, features), Number.NaN);
  },
});

export const atan = helper({
  uses: () => [ATAN, unpack, pick, isBelow, like, quotient, seriesFrom, withSignOf],
  body(x: number, features: Features) {
    const shallow = isBelow(x, 1);
    // The reciprocal of a huge slope is lost beside π/2 anyway.
    const size = pick(isBelow(x, 2 ** 60), Math.abs(x), 2 ** 60);
    const slope = shallow ? size : quotient(like(x, -1), size, features);
    const angle = seriesFrom(pick(shallow, 0, 1), slope, slope * slope, ATAN, features);
    return pick(unpack(x).nan, x, withSignOf(x, angle));
  },
});

/** |a / b| for any finite numbers but 0. */
const ratio = helper({
  uses: () => [isRelaxed, decompose, quotient, scale],
  body(a: number, b: number, features: Features) {
    if (!isRelaxed(a, features)) return Math.abs(a / b);
    const [top, bottom] = [decompose(a), decompose(b)];
    return scale(quotient(top.factor, bottom.factor, features), top.power - bottom.power);
  },
});

export const atan2 = helper({
  uses: () => [ATAN, unpack, pick, like, ratio, seriesFrom, withSignOf],
  body(y: number, x: number, features: Features) {
    const [rise, run] = [unpack(y), unpack(x)];
    const steep = rise.magnitude > run.magnitude;
    const [lesser, greater] = [pick(steep, x, y), pick(steep, y, x)];
    const degenerate = unpack(lesser).zero || unpack(greater).special;
    const slope = pick(degenerate, pick(unpack(lesser).special, 1, like(x, 0)), ratio(lesser, greater, features));
    const turns = pick(steep, 1, pick(run.negative, 2, 0));
    const angle = seriesFrom(turns, pick(steep === run.negative, slope, -slope), slope * slope, ATAN, features);
    return pick(unpack(greater).nan, Number.NaN, withSignOf(y, angle));
  },
});
