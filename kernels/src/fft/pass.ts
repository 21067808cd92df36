/**
 * A pass is one trip through device memory: each group loads a tile of lines, transforms them and stores them. Padding,
 * cropping, real data, Bluestein's chirp and a convolution's product all happen on the way, so none costs a launch.
 *
 * Data is `[inner, place, outer]`, inner fastest, and the transform runs along the places. An axis too long for one
 * group takes several passes, which are Stockham stages with whole lines for butterflies: `parts` lines make up the
 * axis, and `done` is the product of the earlier passes' lengths.
 *
 * Passes only transform forwards. The inverse is the conjugate of the transform of the conjugate.
 */
import { type BodyParams, i32, input, optional, type Params, type ScalarType, u32, vec2 } from '@lockstep-gpu/core';
import type { Complex } from './butterfly.ts';
import { ALONG, type Route, type Tiling } from './stages.ts';

export type Float = ScalarType<'f32' | 'f64'>;

/**
 * What a line in memory holds. `real` numbers have no imaginary part, and `half` is the start of their spectrum. An even
 * number of them is cheaper as complex `pairs`, whose transform is `tangled` with that half spectrum.
 */
export type Format = 'complex' | 'real' | 'half' | 'pairs' | 'tangled';

/** Half spectra have an awkward `width`, so temporaries hold their rows at an aligned `pitch`. */
export interface Rows {
  readonly width: number;
  readonly pitch: number;
}

export interface End {
  readonly format: Format;
  /** Memory holds this share of each line, or less if it `isShort`. The rest is zeros, or is not wanted. */
  readonly reach: 0.5 | 1;
  readonly isShort: boolean;
  readonly hasChirp: boolean;
  /** For `tangled` lines, their pitch. For a complex source, that it is dense though `inner` counts pitched rows. */
  readonly rows?: Rows | undefined;
}

/** Gives every channel's new value at one frequency, for `convolve`. */
export type SpectrumLambda<P extends Params = Params> = (
  values: Complex[],
  index: number,
  args: BodyParams<P>,
) => Complex[];

/** What happens between two transforms: a product with a table, by place or by index in the volume, or a function. */
export type Filter = 'place' | 'index' | { readonly lambda: SpectrumLambda; readonly params: Params };

/** All that a pass's code depends on, but for its filter. */
export interface PassShape {
  readonly type: Float;
  readonly tiling: Tiling;
  readonly route: Route;
  readonly source: End;
  readonly target: End;
  /** Lines that a thread holds together: those of consecutive volumes for a filter, or the rows of a fold. */
  readonly channels: number;
  /** `inner` is more than 1. */
  readonly isStrided: boolean;
  /** `parts` is more than 1. */
  readonly isPart: boolean;
  /** Another pass follows along this axis. */
  readonly isTwisted: boolean;
  /** The channels are rows `$parts` apart. A butterfly across them is the first pass along the next axis. */
  readonly isFolded: boolean;
  /** Pitched rows that `inner` counts, and a filter's index does not. */
  readonly filterRows?: Rows | undefined;
  /** The tile is whole planes, whose rows are transformed first, in this tiling. */
  readonly rowTiling?: Tiling | undefined;
}

/** The pass over the rows of a tile of planes. */
export const rowsOfPlanes = (shape: PassShape): PassShape | undefined =>
  shape.rowTiling && {
    ...shape,
    tiling: shape.rowTiling,
    route: ALONG,
    isStrided: false,
    rowTiling: undefined,
  };

export const passParams = (type: Float) => ({
  $twiddles: input(vec2(type)),
  $rowTwiddles: optional(input(vec2(type))),
  /** For untangling or for twisting, which never meet in one pass. */
  $roots: optional(input(vec2(type))),
  $foldRoots: optional(input(vec2(type))),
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

export type Arguments = BodyParams<ReturnType<typeof passParams>> & { $source: unknown; $target: unknown };
