/** The calls that users make: their options, checks and results. */

import { Buffer, type DataType, f32, f64, type Params, vec2 } from '@lockstep-gpu/core';
import { checkReadingLambda, type LambdaOptions } from '../device/lambda.ts';
import { stacked, volumeOf } from '../extents.ts';
import {
  checkBuffers,
  checkCounts,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  refuse,
} from '../operands.ts';
import { produce } from '../results.ts';
import type { Float, SpectrumLambda } from './pass.ts';
import { type Problem, spectrumShape } from './plan.ts';
import { type BoundFilter, planFor, runPlan } from './run.ts';
import type { ComplexType } from './tables.ts';

interface Extents {
  /** The lengths of the transform's one to three axes, x fastest. By default the whole buffer is one line. */
  readonly shape?: readonly number[] | undefined;
  /** How much of `shape` the data fills in space. Going forward the rest is zeros; coming back it is left out. */
  readonly size?: readonly number[] | undefined;
  /** Independent transforms, one after another in memory; 1 by default. */
  readonly batch?: number | undefined;
}

/** For `fft`, `ifft`, `rfft` and `irfft`. */
export interface FftOptions<T extends DataType> extends Extents, OutputOption<T> {
  /** As in NumPy: which direction divides by the number of points, or `'ortho'` for its square root in both. */
  readonly norm?: 'backward' | 'forward' | 'ortho' | undefined;
}

/** For `convolve`. */
export interface ConvolveOptions<T extends DataType, P extends Params>
  extends Extents,
    OutputOption<T>,
    LambdaOptions<P> {
  /** Consecutive volumes that the function sees together, such as the components of a field; 1 by default. */
  readonly channels?: number | undefined;
}

const FFT_OPTIONS = ['shape', 'size', 'batch', 'norm', 'out'];
const CONVOLVE_OPTIONS = ['shape', 'size', 'batch', 'channels', 'params', 'args', 'out'];

const COMPLEX = { f32: vec2(f32), f64: vec2(f64) };
const COMPLEX_TYPES = Object.values(COMPLEX);
const REAL_TYPES = [f32, f64];

/** Places along an axis must fit an i32 after Bluestein's algorithm has padded it. */
const LONGEST_AXIS = 2 ** 29;
/** A thread holds several values of each in its registers. */
const MOST_CHANNELS = 8;

const floatOf = ({ type }: Buffer) => (type.kind === 'vector' ? type.component : type) as Float;

function checkExtents(call: string, { shape, size = shape, batch = 1 }: Extents) {
  if (!Array.isArray(shape) || shape.length < 1 || shape.length > 3) {
    throw refuse(call, '`shape` must be [x], [x, y] or [x, y, z]');
  }
  if (!Array.isArray(size) || size.length !== shape.length) {
    throw refuse(call, `\`size\` must have a length for each axis of the shape ${shape.join('×')}`);
  }
  checkCounts(call, { batch });
  for (let axis = 0; axis < shape.length; axis++) {
    const length = shape[axis];
    if (!Number.isInteger(length) || length < 1 || length > LONGEST_AXIS) {
      throw refuse(call, `\`shape[${axis}]\` is ${String(length)}, not an integer from 1 to ${LONGEST_AXIS}`);
    }
    if (!Number.isInteger(size[axis]) || size[axis] < 1 || size[axis] > length) {
      throw refuse(call, `\`size\` is ${size.map(String).join('×')}, which is no box within ${shape.join('×')}`);
    }
  }
  return { shape: shape as number[], size: size as number[], batch };
}

/** The shape of a call that states none. An empty buffer is then no lines at all. */
function withShape(options: Extents | undefined, input: Buffer, lengthOf = (count: number) => count): Extents {
  if (options?.shape !== undefined) return options;
  const batch = options?.batch ?? (input.length === 0 ? 0 : 1);
  return { size: options?.size, batch, shape: [Math.max(1, lengthOf(Math.floor(input.length / (batch || 1)) || 1))] };
}

function compute(input: Buffer, problem: Problem, type: DataType, length: number, out?: Buffer, bound?: BoundFilter) {
  const { device } = input;
  const tables = bound ? Object.values(bound.args).filter((value) => value instanceof Buffer) : [];
  return produce({ device, type }, length, out, tables, (result) => {
    if (length > 0) runPlan(planFor(device, problem), input, result, bound);
  });
}

function transform(
  call: string,
  direction: 'forward' | 'inverse',
  isReal: boolean,
  input: Buffer,
  given: FftOptions<DataType> | undefined,
): Buffer {
  checkOptionNames(call, given, FFT_OPTIONS);
  const { out, norm = 'backward' } = given ?? {};
  const isForward = direction === 'forward';
  checkBuffers(call, { input, out });
  checkType(call, 'input', input, ...(isReal && isForward ? REAL_TYPES : COMPLEX_TYPES));
  const type = floatOf(input);
  const outType = isReal && !isForward ? type : COMPLEX[type.name];
  checkType(call, 'out', out, outType);
  if (norm !== 'backward' && norm !== 'forward' && norm !== 'ortho') {
    throw refuse(call, `\`norm\` is ${String(norm)}, not 'backward', 'forward' or 'ortho'`);
  }
  const options = withShape(given, input, isReal && !isForward ? (count) => 2 * (count - 1) : undefined);
  const { shape, size, batch } = checkExtents(call, options);
  const [space, spectrum] = [stacked(size, batch), stacked(spectrumShape(shape, isReal), batch)];
  const result = isForward ? spectrum : space;
  checkShape(call, 'input', input, isForward ? space : spectrum);
  checkShape(call, 'out', out, result);

  const points = volumeOf(shape);
  const scale = 1 / (norm === 'ortho' ? Math.sqrt(points) : (norm === 'forward') === isForward ? points : 1);
  return compute(
    input,
    { type, direction, isReal, shape, size, batch, channels: 1, scale },
    outType,
    volumeOf(result),
    out,
  );
}

/** The discrete Fourier transform: `out[k]` is the sum of `input[j] * exp(-2πi jk / n)` along each axis. */
export const fft = <T extends ComplexType>(input: Buffer<T>, options?: FftOptions<T>) =>
  transform('fft', 'forward', false, input, options) as Buffer<T>;

/** The inverse of `fft`. */
export const ifft = <T extends ComplexType>(input: Buffer<T>, options?: FftOptions<T>) =>
  transform('ifft', 'inverse', false, input, options) as Buffer<T>;

/** The transform of real data. Only the first `floor(shape[0] / 2) + 1` places along x are kept. */
export const rfft = <T extends Float>(input: Buffer<T>, options?: FftOptions<ComplexType<T>>) =>
  transform('rfft', 'forward', true, input, options) as Buffer<ComplexType<T>>;

/** The inverse of `rfft`. `shape` is that of the real data. */
export const irfft = <T extends Float>(input: Buffer<ComplexType<T>>, options?: FftOptions<T>) =>
  transform('irfft', 'inverse', true, input, options) as Buffer<T>;

/**
 * Transforms real or complex data, multiplies it by a spectrum and transforms it back, in fewer launches than the three
 * calls. A function in place of the spectrum gives each frequency's new values from those of all the channels.
 */
export function convolve<T extends Float | ComplexType, P extends Params = Record<never, never>>(
  input: Buffer<T>,
  filter: Buffer<ComplexType> | SpectrumLambda<P>,
  options?: ConvolveOptions<T, P>,
): Buffer<T> {
  const call = 'convolve';
  checkOptionNames(call, options, CONVOLVE_OPTIONS);
  const { out, channels = 1 } = options ?? {};
  checkBuffers(call, { input, out, filter: typeof filter === 'function' ? undefined : (filter ?? null) });
  checkType(call, 'input', input, ...REAL_TYPES, ...COMPLEX_TYPES);
  checkType(call, 'out', out, input.type);
  if (!Number.isInteger(channels) || channels < 1 || channels > MOST_CHANNELS) {
    throw refuse(call, `\`channels\` is ${String(channels)}, not an integer from 1 to ${MOST_CHANNELS}`);
  }
  const { shape, size, batch } = checkExtents(
    call,
    withShape(options, input, (count) => Math.floor(count / channels)),
  );
  checkShape(call, 'input', input, stacked(stacked(size, channels), batch));
  checkShape(call, 'out', out, stacked(stacked(size, channels), batch));
  const [type, isReal] = [floatOf(input), input.type.kind === 'scalar'];

  let bound: BoundFilter;
  if (typeof filter === 'function') {
    const { params = {}, args = {} } = options ?? {};
    checkReadingLambda(call, filter, params, args);
    bound = { filter: { lambda: filter as SpectrumLambda, params }, args };
  } else {
    checkType(call, 'filter', filter, COMPLEX[type.name]);
    checkShape(call, 'filter', filter, spectrumShape(shape, isReal));
    bound = { filter: 'index', args: { $spectrum: filter } };
  }
  const problem = { type, direction: call, isReal, shape, size, batch, channels, scale: 1 / volumeOf(shape) } as const;
  return compute(input, problem, input.type, input.length, out, bound) as Buffer<T>;
}
