/**
 * One trip through device memory: each group loads a tile of lines, transforms them and stores them. Padding, cropping,
 * real data, Bluestein's chirp and a convolution's product all happen on the way, so none costs a launch.
 *
 * Data is `[inner, place, outer]`, inner fastest, and the transform runs along the places. An axis too long for one
 * group takes several passes, which are Stockham stages with whole lines for butterflies: `parts` lines make up the
 * axis, and `done` is the product of the earlier passes' lengths.
 *
 * Kernels only transform forwards. The inverse is the conjugate of the transform of the conjugate.
 */
import {
  type BodyParams,
  gpu,
  helper,
  i32,
  input,
  type KernelArray,
  kernel,
  optional,
  output,
  type Params,
  type ReadonlyKernelArray,
  type ScalarType,
  u32,
  vec2,
} from '@lockstep-gpu/core';
import { specialize } from '../specialize.ts';
import { type Complex, conjugate, minus, plus, times } from './butterfly.ts';
import { exchange, type Group, type Held, powersOf, seatOf, transformLines, turnsOf } from './group.ts';
import { planStages, product, type Route, type Seating, type Stage, sharedLength, type Tiling } from './stages.ts';

export type Float = ScalarType<'f32' | 'f64'>;

/**
 * What a line in memory holds. `real` numbers have no imaginary part, and `half` is the start of their spectrum. An even
 * number of them is cheaper as complex `pairs`, whose transform is `tangled` with that half spectrum.
 */
export type Format = 'complex' | 'real' | 'half' | 'pairs' | 'tangled';

export interface End {
  readonly format: Format;
  /** Memory holds only the start of each line. */
  readonly isShort: boolean;
  readonly hasChirp: boolean;
}

/** What happens between two transforms: a product with a table, by place or by `index` in the volume, or a function. */
export type Filter = 'place' | 'index' | { readonly lambda: SpectrumLambda; readonly params: Params };

export type SpectrumLambda<P extends Params = Params> = (
  values: Complex[],
  index: number,
  args: BodyParams<P>,
) => Complex[];

/** All that a pass's code depends on, but for its filter. */
export interface PassShape {
  readonly type: Float;
  readonly tiling: Tiling;
  readonly route: Route;
  readonly source: End;
  readonly target: End;
  /** Consecutive volumes that a filter sees together. */
  readonly channels: number;
  /** `inner` is more than 1. */
  readonly isStrided: boolean;
  /** `parts` is more than 1. */
  readonly isPart: boolean;
  /** Another pass follows along this axis. */
  readonly isTwisted: boolean;
}

/** The low bits of an exponent pick from the first of the two tables in `$roots`, and the rest from the second. */
export const FINE_ROOT_BITS = 11;

const passParams = (type: Float) => ({
  $twiddles: input(vec2(type)),
  $roots: optional(input(vec2(type))),
  $chirp: optional(input(vec2(type))),
  $spectrum: optional(input(vec2(type))),
  $lines: u32,
  $inner: u32,
  $parts: u32,
  $done: u32,
  /** The elements of a line in the source and the target. For a source of `half`, the length of the whole spectrum. */
  $sourceCount: i32,
  $targetCount: i32,
  /** -1 to conjugate a complex source. */
  $sign: type,
  $scaleX: type,
  $scaleY: type,
});

type Arguments = BodyParams<ReturnType<typeof passParams>> & { $source: unknown; $target: unknown };

/** Which line a thread works on. Those past the end repeat the last line, and must store nothing. */
const locate = helper({
  uses: () => [gpu, seatOf],
  body({ tiling, isStrided, isPart }: PassShape, args: Arguments, seating: Seating) {
    const wanted = gpu.u32(gpu.groupId.x) * tiling.lines + gpu.u32(seatOf(tiling, seating).line);
    const line = Math.min(wanted, args.$lines - 1);
    const rest = isStrided ? Math.floor(line / args.$inner) : line;
    const outer = isPart ? Math.floor(rest / args.$parts) : rest;
    return {
      exists: tiling.lines === 1 || wanted < args.$lines,
      inner: isStrided ? gpu.i32(args.$inner) : 1,
      parts: isPart ? gpu.i32(args.$parts) : 1,
      column: isStrided ? gpu.i32(line - rest * args.$inner) : 0,
      part: isPart ? gpu.i32(rest - outer * args.$parts) : 0,
      outer: gpu.i32(outer),
    };
  },
});

/** Twice element `k` of one spectrum, from `k` and its mirror image in the other: the same in both directions. */
const untangle = helper({
  uses: () => [conjugate, plus, minus, times],
  body(own: Complex, mirrored: Complex, root: Complex): Complex {
    const even = plus(own, conjugate(mirrored));
    const odd = times(minus(own, conjugate(mirrored)), root);
    return { x: even.x + odd.y, y: even.y - odd.x };
  },
});

const loadLines = helper({
  uses: () => [gpu, locate, turnsOf, untangle, times],
  body(shape: PassShape, args: Arguments, stage: Stage): Held {
    const { format, isShort, hasChirp } = shape.source;
    const { inner, parts, column, part, outer } = locate(shape, args, stage.seating);
    const numbers = args.$source as ReadonlyKernelArray<number>;
    const complexes = args.$source as ReadonlyKernelArray<Complex>;
    const length = stage.count * stage.radix;
    const count = isShort || shape.isPart || format === 'half' ? args.$sourceCount : length;
    const pitch = format === 'half' ? (count >> 1) + 1 : format === 'tangled' ? length + 1 : count;
    const zero = gpu.cast(shape.type, 0);
    const read = (start: number, place: number, at: number): Complex => {
      if (format === 'complex') return { x: complexes[at]!.x, y: complexes[at]!.y };
      if (format === 'real') return { x: numbers[at]!, y: zero };
      if (format === 'pairs') {
        const [x, y] = gpu.load2(numbers, 2 * at);
        return { x, y };
      }
      // Half spectra are only ever inverted, so they are conjugated here. Their ends count as real.
      if (format === 'half') {
        const { x, y } = complexes[start + Math.min(place, count - place)]!;
        return { x, y: place === 0 || place === count - place ? zero : place < pitch ? -y : y };
      }
      const conjugated = ({ x, y }: Complex) => ({ x, y: place === 0 ? zero : -y });
      return untangle(conjugated(complexes[at]!), conjugated(complexes[start + length - place]!), args.$roots![place]!);
    };
    return gpu.unroll(shape.channels).map((channel) => {
      const start = (outer * shape.channels + channel) * pitch * inner + column;
      return turnsOf(shape.tiling, stage).map(({ index }) => {
        const first = part + index * parts;
        return gpu.unroll(stage.radix).map((leg) => {
          const place = first + leg * stage.count * parts;
          const at = start + first * inner + leg * stage.count * (parts * inner);
          const { x, y } = !isShort || place < count ? read(start, place, at) : { x: zero, y: zero };
          const value = { x, y: format === 'complex' ? y * args.$sign : y };
          return hasChirp ? times(value, args.$chirp![Math.min(place, args.$chirp!.length - 1)]!) : value;
        });
      });
    });
  },
});

/** Applies the filter to the spectrum, and conjugates it for the way back. */
const filterLines = helper({
  uses: () => [gpu, locate, turnsOf, times, conjugate],
  body(shape: PassShape, args: Arguments, stage: Stage, filter: Filter, held: Held): Held {
    const { inner, parts, column, part } = locate(shape, args, stage.seating);
    const filtered = turnsOf(shape.tiling, stage).map(({ index }, turn) =>
      gpu.unroll(stage.radix).map((leg) => {
        const values = held.map((channel) => channel[turn]![leg]!);
        const place = part + (index + leg * stage.count) * parts;
        const at = filter === 'place' ? place : place * inner + column;
        if (typeof filter === 'string') return values.map((value) => times(value, args.$spectrum![at]!));
        const results = filter.lambda(values, at, args as never);
        gpu.assert(
          results.length === shape.channels,
          'convolve(): the function must return one value for each channel',
        );
        return results.map(({ x, y }) => ({ x: gpu.cast(shape.type, x), y: gpu.cast(shape.type, y) }));
      }),
    );
    return held.map((_, channel) => filtered.map((legs) => legs.map((values) => conjugate(values[channel]!))));
  },
});

/** Turns the transform of pairs into twice the half spectrum, but for its last element, which `storeLines` adds. */
const untangleLines = helper({
  uses: () => [gpu, seatOf, turnsOf, exchange, untangle],
  body(group: Group, args: Arguments, stage: Stage, held: Held): Held {
    const { radix: legs, count } = stage;
    const start = seatOf(group.tiling, stage.seating).line * ((legs * count) | 1);
    const turns = turnsOf(group.tiling, stage);
    // The mirror image of a butterfly's legs is another's, backwards. The first is its own, moved on by one leg.
    const to = turns.map(({ index, isReal }) => ({ first: start + index, step: count, legs, isReal }));
    const from = turns.map(({ index, isReal }) => ({
      first: start + (index === 0 ? 0 : count - index),
      step: count,
      legs,
      isReal,
    }));
    const others = count === 1 ? held : exchange(group, held, to, from, false);
    return [
      turns.map(({ index }, turn) =>
        held[0]![turn]!.map((own, leg) => {
          const other = others[0]![turn]!;
          const mirrored = index === 0 ? other[(legs - leg) % legs]! : other[legs - 1 - leg]!;
          return untangle(own, mirrored, args.$roots![index + leg * count]!);
        }),
      ),
    ];
  },
});

const storeLines = helper({
  uses: () => [gpu, locate, turnsOf, powersOf, untangleLines, times, conjugate, FINE_ROOT_BITS],
  body(shape: PassShape, args: Arguments, group: Group, stage: Stage, transformed: Held): void {
    const { format, isShort, hasChirp } = shape.target;
    const { exists, inner, parts, column, part, outer } = locate(shape, args, stage.seating);
    const numbers = args.$target as KernelArray<number>;
    const complexes = args.$target as KernelArray<Complex>;
    const length = stage.count * stage.radix;
    const count = format === 'tangled' ? length + 1 : isShort || shape.isPart ? args.$targetCount : length;
    const done = shape.isTwisted ? gpu.i32(args.$done) : parts;
    // The part, rounded down to a multiple of `done`.
    const twist = shape.isTwisted ? part - gpu.i32(gpu.u32(part) % args.$done) : 0;
    const root = (power: number) => {
      const coarse = args.$roots![(1 << FINE_ROOT_BITS) + ((twist * power) >> FINE_ROOT_BITS)]!;
      // A fine root is stored less 1, so that its rounding is lost in the sum.
      const { x, y } = args.$roots![(twist * power) & ((1 << FINE_ROOT_BITS) - 1)]!;
      return {
        x: coarse.x + gpu.fma(coarse.x, x, -(coarse.y * y)),
        y: coarse.y + gpu.fma(coarse.x, y, coarse.y * x),
      };
    };
    const held = format === 'tangled' ? untangleLines(group, args, stage, transformed) : transformed;
    turnsOf(shape.tiling, stage).forEach(({ index, isReal }, turn) => {
      if (!exists || !isReal) return;
      const own = shape.isTwisted ? root(index) : undefined;
      const factors =
        own &&
        powersOf(
          stage.radix,
          (b) => root(b * stage.count),
          (a) => (a === 0 ? own : times(own, root(4 * a * stage.count))),
        );
      const first = twist * (length - 1) + part + index * done;
      held.forEach((turns, channel) => {
        const start = (outer * shape.channels + channel) * count * inner + column;
        turns[turn]!.forEach((result, leg) => {
          const place = first + leg * stage.count * done;
          if (isShort && place >= count) return;
          const at = start + first * inner + leg * stage.count * (done * inner);
          const twisted = factors ? times(result, factors[leg]!) : result;
          const value = hasChirp ? times(twisted, conjugate(args.$chirp![place]!)) : twisted;
          const [x, y] = [value.x * args.$scaleX, value.y * args.$scaleY];
          if (format === 'real') numbers[at] = x;
          else if (format === 'pairs') gpu.store2(numbers, 2 * at, [x, y]);
          else complexes[at] = { x, y };
        });
        if (format === 'tangled' && index === 0) {
          const { x, y } = transformed[0]![turn]![0]!;
          complexes[start + length] = { x: (x - y) * (2 * args.$scaleX), y: 0 };
        }
      });
    });
  },
});

const elementOf = (type: Float, { format }: End) => (format === 'real' || format === 'pairs' ? type : vec2(type));

export const passKernel = specialize((checked, shape: PassShape, filter: Filter | undefined) => {
  const { type, tiling, source, target, channels } = shape;
  const transforms = planStages(tiling, shape.route, 2 * type.size);
  const hasExchanges = tiling.radices.length > 1;
  const channelPitch = sharedLength(tiling, transforms, target.format === 'tangled');
  const sharedType = tiling.isSplit ? type : vec2(type);
  const userParams = typeof filter === 'object' ? filter.params : {};
  return kernel({
    name: `${filter ? 'fftFilter' : 'fft'}${product(tiling.radices)}`,
    params: {
      $target: output(elementOf(type, target)),
      $source: input(elementOf(type, source)),
      ...passParams(type),
      ...userParams,
    } as Params,
    groupSize: tiling.threads * tiling.lines,
    checked: checked || Object.values(userParams).some(({ kind }) => kind === 'buffer'),
    uses: () => [
      shape,
      filter,
      transforms,
      hasExchanges,
      channels,
      channelPitch,
      sharedType,
      locate,
      loadLines,
      transformLines,
      filterLines,
      storeLines,
    ],
    body(params, gpu) {
      const args = params as unknown as Arguments;
      const stages = transforms[0]!;
      const back = transforms[transforms.length - 1]!;
      // With no barrier between them, a repeated line's loads would race with its stores.
      if (!hasExchanges && !locate(shape, args, stages[0]!.seating).exists) return;
      const length = shape.tiling.isSplit ? channelPitch : channels * channelPitch;
      const shared = hasExchanges ? (gpu.unchecked(gpu.shared(sharedType, length)) as Group['shared']) : undefined;
      // Only the filter's own arrays need checks.
      for (const array of [args.$source, args.$target, args.$twiddles, args.$roots]) {
        if (array) gpu.unchecked(array as ReadonlyKernelArray<unknown>);
      }
      const group = { tiling: shape.tiling, twiddles: args.$twiddles, shared, channelPitch };
      const spectrum = transformLines(group, stages, loadLines(shape, args, stages[0]!), true);
      const result = filter
        ? transformLines(group, back, filterLines(shape, args, back[0]!, filter, spectrum), false)
        : spectrum;
      storeLines(shape, args, group, back[back.length - 1]!, result);
    },
  });
});
