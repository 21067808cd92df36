/** Fourier transforms and convolutions, against the definition in f64. */

import {
  ArgumentError,
  BoundsError,
  type Buffer,
  type DataType,
  type Device,
  f32,
  f64,
  i32,
  input,
  LaunchError,
  LimitError,
  type ScalarType,
  type Vec2,
  vec2,
} from '@lockstep-gpu/core';
import { convolve, fft, ifft, irfft, rfft } from '@lockstep-gpu/kernels';
import { type Case, type Context, casesOf, thorough } from '../case.ts';
import { expectError, expectTrue, expectValue, expectValues } from '../expect.ts';
import { volumeOf } from '../values.ts';
import { withLimits } from '../wrap-backend.ts';
import { asComplex, halved, invertHalves, realParts, resized, transformVolumes } from './fourier-reference.ts';

type Float = ScalarType<'f32' | 'f64'>;
type Name = 'fft' | 'ifft' | 'rfft' | 'irfft';

interface Trial {
  readonly shape: number[];
  readonly size?: number[];
  readonly batch?: number;
  readonly norm?: 'backward' | 'forward' | 'ortho';
  readonly type?: Float;
  readonly device?: Device;
  /** `out` is the input itself, or starts one element further on. */
  readonly overlap?: 'same' | 'shifted';
}

const CALLS = { fft, ifft, rfft, irfft } as Record<Name, (input: Buffer, options: object) => Buffer>;
const MARGIN = 3;
const POISON = 12345;

const randomNumbers = ({ random }: Context, length: number) =>
  new Float64Array(length).map(() => Math.fround(random.between(-1, 1)));

const scalarsIn = (type: DataType) => (type.kind === 'vector' ? 2 : 1);

/** A view of the values, inside a buffer whose margins hold poison. */
function framed(context: Context, device: Device, type: DataType, values: ArrayLike<number>) {
  const margin = new Array<number>(MARGIN * scalarsIn(type)).fill(POISON);
  const whole = context.keep(device.upload(type, margin.concat(Array.from(values), margin) as never));
  const view = (shift = 0) => whole.view(MARGIN + shift, whole.length - MARGIN + shift);
  const expectMargins = async (what: string, shift = 0) => {
    const outside = [whole.read(0, MARGIN), whole.read(whole.length - MARGIN + shift)];
    const numbers = (await Promise.all(outside)).flatMap((part) => Array.from(part as ArrayLike<number>));
    expectTrue(
      numbers.every((value) => value === POISON),
      `${what} wrote outside its result`,
    );
  };
  return { view, expectMargins };
}

/** The relative error in the 2-norm may grow only as the logarithm of the number of points. */
async function expectClose(what: string, type: Float, points: number, result: Buffer, expected: Float64Array) {
  const actual = (await result.read()) as ArrayLike<number>;
  expectValue(`the length of ${what}`, actual.length, expected.length);
  const squares = expected.reduce((total, value, i) => total + (actual[i]! - value) ** 2, 0);
  const error = Math.sqrt(squares / (expected.reduce((total, value) => total + value ** 2, 0) || 1));
  // In f64 the reference's own error is the larger part.
  const bound = (type.size === 4 ? 2 ** -24 : 2 ** -51) * (3 + Math.log2(points) / 3);
  expectTrue(error <= bound, `${what} is off by ${error.toPrecision(2)} of its norm, over ${bound.toPrecision(2)}`);
}

function referenceOf(name: Name, values: Float64Array, { shape, size = shape, norm = 'backward' }: Trial) {
  const unscaled = {
    fft: () => transformVolumes(resized(values, size, shape), shape, -1),
    ifft: () => resized(transformVolumes(values, shape, 1), shape, size),
    rfft: () => resized(transformVolumes(resized(asComplex(values), size, shape), shape, -1), shape, halved(shape)),
    irfft: () => realParts(resized(invertHalves(values, shape), shape, size)),
  }[name]();
  const points = volumeOf(shape);
  const divisors = name.startsWith('i') ? { backward: points, forward: 1 } : { backward: 1, forward: points };
  return unscaled.map((value) => value / (norm === 'ortho' ? Math.sqrt(points) : divisors[norm]));
}

async function check(context: Context, name: Name, trial: Trial) {
  const { shape, size = shape, batch = 1, norm, type = f32, device = context.device, overlap } = trial;
  const what = `${name} of ${size.join('×')} in ${shape.join('×')}, ${batch} times, in ${type.name}`;
  const [from, to] = [name === 'rfft' ? type : vec2(type), name === 'irfft' ? type : vec2(type)];
  const extent = { fft: size, ifft: shape, rfft: size, irfft: halved(shape) }[name];
  const values = randomNumbers(context, volumeOf(extent) * batch * scalarsIn(from));
  const expected = referenceOf(name, values, trial);
  const source = framed(context, device, from, values);
  const target = overlap ? source : framed(context, device, to, new Float64Array(expected.length).fill(POISON));
  const [items, shift] = [source.view(), overlap === 'shifted' ? 1 : 0];
  const out = overlap === 'same' ? items : target.view(shift);
  expectTrue(CALLS[name](items, { shape, size, batch, norm, out }) === out, `${what} did not return \`out\``);
  await expectClose(what, type, volumeOf(shape), out, expected);
  await target.expectMargins(what, shift);
  if (!overlap) expectValues('the input', (await items.read()) as ArrayLike<number>, values);
}

const checking =
  (names: Name[], ...trials: Trial[]) =>
  async (context: Context) => {
    for (const trial of trials) for (const name of names) await check(context, name, trial);
  };

/** Each channel becomes itself times a weight, plus `gain` times the next channel. */
const mix = (values: Vec2[], index: number, { weights, gain }: { weights: ArrayLike<Vec2>; gain: number }) =>
  values.map(({ x, y }, channel) => {
    const [weight, next] = [weights[index]!, values[(channel + 1) % values.length]!];
    return { x: x * weight.x - y * weight.y + gain * next.x, y: x * weight.y + y * weight.x + gain * next.y };
  });

/** With `channels`, through `mix`; otherwise through a plain spectrum. */
async function checkConvolve(context: Context, isReal: boolean, trial: Trial & { channels?: number }) {
  const { shape, size = shape, batch = 1, channels, type = f32, device = context.device, overlap } = trial;
  const what = `convolve of ${size.join('×')} in ${shape.join('×')}, ${batch} times, in ${type.name}`;
  const [element, volumes, gain] = [isReal ? type : vec2(type), channels ?? 1, channels ? 0.5 : 0];
  const values = randomNumbers(context, volumeOf(size) * volumes * batch * scalarsIn(element));
  const spectrum = referenceOf(isReal ? 'rfft' : 'fft', values, trial);
  const factors = randomNumbers(context, spectrum.length / volumes / batch);
  const mixed = spectrum.map((value, i) => {
    const [volume, at] = [Math.floor(i / factors.length), i % factors.length];
    const next = spectrum[(volume - (volume % volumes) + ((volume + 1) % volumes)) * factors.length + at]!;
    return value * factors[at & ~1]! + spectrum[i ^ 1]! * factors[at | 1]! * (i % 2 ? 1 : -1) + gain * next;
  });
  const weights = context.keep(device.upload(vec2(type), Array.from(factors)));
  const items = framed(context, device, element, values).view() as Buffer<Float>;
  const options = { shape, size, batch, channels, out: overlap && items };
  const result = channels
    ? convolve(items, mix, { ...options, params: { weights: input(vec2(type)), gain: type }, args: { weights, gain } })
    : convolve(items, weights, options);
  const expected = referenceOf(isReal ? 'irfft' : 'ifft', mixed, trial);
  await expectClose(what, type, volumeOf(shape) ** 2, context.keep(result), expected);
}

/** The same device with tiny groups, on which short lines take several passes. */
const cramped = ({ backend, open }: Context) => open(withLimits(backend, { maxSharedBytes: 512, maxGroupThreads: 16 }));

const COMPLEX: Name[] = ['fft', 'ifft'];
const REAL: Name[] = ['rfft', 'irfft'];
const lines = (...lengths: number[]): Trial[] => lengths.map((length) => ({ shape: [length], batch: 3 }));

/** These share five small kernels, since compiling is most of their cost. */
const quick = casesOf('library', {
  'fft/short': checking(['fft'], { shape: [12], batch: 19 }, { shape: [12], batch: 2, norm: 'forward' }),
  'ifft/short': checking(['ifft'], { shape: [12], batch: 3 }, { shape: [12], norm: 'ortho' }),
  'rfft/short': checking(['rfft'], { shape: [12], size: [8], batch: 4 }),
  'irfft/short': checking(['irfft'], { shape: [12], size: [8], batch: 4 }),
  'convolve/short': (context) => checkConvolve(context, true, { shape: [12, 3], size: [8, 2], channels: 2 }),
  async 'fft/empty'({ device, keep }) {
    const [none, noReals] = [keep(device.alloc(vec2(f32), 0)), keep(device.alloc(f32, 0))];
    const results = [fft(none), ifft(none, { shape: [5, 7], batch: 0 }), rfft(noReals), irfft(none)];
    for (const result of results) expectValue('the length', keep(result).length, 0);
  },
  async 'fft/wrong-arguments'({ device, keep }) {
    const [items, reals] = [keep(device.alloc(vec2(f32), 12)), keep(device.alloc(f32, 12))];
    const refuses = (call: () => unknown, ...mentions: string[]) => expectError(call, ArgumentError, ...mentions);
    await refuses(() => fft(items, { shape: [5, 2], batch: 3 }), 'fft()', '`input` has 12', '5×2×3 = 30');
    await refuses(() => rfft(reals, { shape: [4, 3], out: items }), '`out` has 12', '3×3 = 9');
    await refuses(() => irfft(items, { shape: [12] }), '`input` has 12', '7');
    await refuses(() => fft(items, { shape: [4, 3], size: [6, 2] }), '6×2', '4×3');
    await refuses(() => fft(items, { shape: [12, 0] }), '`shape[1]` is 0');
    await refuses(() => fft(items, { shape: [1, 2, 2, 3] }), '`shape`');
    await refuses(() => fft(items, { batch: 1.5 }), '`batch` is 1.5');
    await refuses(() => fft(items, { norm: 'unit' as never }), '`norm` is unit');
    await refuses(() => fft(items, { batches: 2 } as never), '`batches` is not an option', 'batch,');
    await refuses(() => fft(items, 6 as never), 'the options must be', 'not 6');
    await refuses(() => fft(items, { batch: 0 }), '`input` has 12', '12×0');
    const vast = { shape: [2 ** 26, 2 ** 26], size: [1, 1] };
    await expectError(() => convolve(reals.view(0, 1), (values) => values, vast), LimitError, 'temporary');
    await refuses(() => fft(reals as never), 'holds f32', 'vec2(f32)');
    await refuses(() => rfft(keep(device.alloc(i32, 4)) as never), 'holds i32');
    await refuses(() => convolve(reals, items), '`filter` has 12', '7');
    await refuses(() => convolve(reals, undefined as never), '`filter` is not a buffer');
    await refuses(() => convolve(reals, (values) => values, { channels: 0 }), '`channels` is 0');
  },
});

const slow = casesOf('library', {
  'fft/tiny': checking(COMPLEX, ...lines(1, 2, 7), { shape: [1, 1, 1] }),
  'fft/powers-of-two': checking(COMPLEX, ...lines(64, 4096)),
  'fft/mixed-radix': checking(COMPLEX, ...lines(1000, 1001, 31 * 3)),
  'fft/primes': checking(COMPLEX, ...lines(37, 1009), { shape: [3, 41], size: [2, 30] }),
  'fft/planes': checking(COMPLEX, { shape: [10, 2000] }, { shape: [2000, 10], batch: 2 }),
  'fft/volumes': checking(COMPLEX, { shape: [20, 6, 9], size: [7, 6, 4], batch: 2, norm: 'ortho' }),
  'fft/in-place': checking(
    ['fft'],
    { shape: [12, 5], overlap: 'same' },
    { shape: [12, 5], overlap: 'shifted' },
    { shape: [12], batch: 99, overlap: 'shifted' },
  ),
  'fft/f64': checking(COMPLEX, { shape: [12], batch: 3, type: f64 }, { shape: [11], type: f64 }),
  'fft/small-planes': checking(COMPLEX, { shape: [12, 8, 5], batch: 3 }),
  'fft/many-short-lines': checking(['fft'], { shape: [16], batch: 16_411 }, { shape: [8, 16], batch: 2053 }),
  'fft/long': checking(['fft'], { shape: [2 ** 19] }),
  async 'fft/several-passes'(context) {
    const device = await cramped(context);
    await check(context, 'fft', { device, shape: [4096], batch: 2, overlap: 'same' });
    await check(context, 'ifft', { device, shape: [3, 360], size: [3, 100] });
    await check(context, 'ifft', { device, shape: [127], batch: 2 });
  },
  async 'fft/long-columns'(context) {
    const device = await context.open(withLimits(context.backend, { maxSharedBytes: 5000 }));
    await checking(['ifft', 'rfft'], { device, shape: [128, 256], batch: 9 })(context);
  },
  'rfft/lines': checking(REAL, ...lines(1, 2, 2000, 1001, 74)),
  'rfft/volumes': checking(REAL, { shape: [24, 5, 6], size: [12, 3, 6], batch: 2 }, { shape: [8], size: [5] }),
  'rfft/wide': checking(['irfft'], { shape: [256, 3, 2] }),
  'rfft/many-short-lines': checking(REAL, { shape: [14], batch: 18_731 }),
  'rfft/f64': checking(REAL, { shape: [8], batch: 3, type: f64, norm: 'forward' }),
  async 'rfft/several-passes'(context) {
    const device = await cramped(context);
    await checking(REAL, { device, shape: [600], batch: 2 }, { device, shape: [4096], batch: 65 })(context);
  },
  async 'convolve/real'(context) {
    await checkConvolve(context, true, {
      shape: [256, 32, 1],
      size: [128, 16, 1],
      batch: 2,
      channels: 3,
      overlap: 'same',
    });
    await checkConvolve(context, true, { shape: [30], size: [16], batch: 2 });
  },
  async 'convolve/complex'(context) {
    await checkConvolve(context, false, { shape: [37], batch: 2 });
    await checkConvolve(context, false, { shape: [8], size: [3], type: f64 });
    await checkConvolve(context, false, { device: await cramped(context), shape: [320], size: [150], channels: 2 });
  },
  async 'convolve/wrong-functions'({ upload, device }) {
    const values = Array.from({ length: 24 }, (_, i) => i);
    const items = upload(vec2(f32), values);
    const options = { shape: [2, 3], channels: 2, out: items };
    const unbound = { ...options, params: { weights: input(vec2(f32)), gain: f32 } };
    await expectError(() => convolve(items, mix, unbound), ArgumentError, 'weights');
    expectValues('the input', await items.read(), values);
    const tooFew = { ...unbound, args: { weights: items.view(0, 5), gain: 1 }, out: undefined };
    await expectError(() => convolve(items, mix, tooFew).read(), BoundsError, 'weights', 'index 5');
    await expectError(() => convolve(items, ([a]) => [a!], options).read(), LaunchError, 'a value for each channel');
    await expectError(() => device.synchronize(), LaunchError);
  },
  async 'fft/recorded-and-streamed'(context) {
    const device = await context.open(context.backend);
    const trial = { shape: [37], batch: 3 };
    const [items, out] = [device.alloc(vec2(f32), 111), device.alloc(vec2(f32), 111)];
    const expectFresh = async (what: string, run: () => unknown) => {
      const values = randomNumbers(context, 222);
      items.write(Float32Array.from(values));
      run();
      await expectClose(what, f32, 37, out, referenceOf('fft', values, trial));
    };
    const before = device.memory.usedBytes;
    // The tables are first needed here, and must outlive both the scope and the recording, which has not yet run.
    const recording = device.record(() => device.scope(() => void fft(items, { ...trial, out })));
    await expectFresh('on a stream', () =>
      context.keep(device.createStream()).run(() => fft(items, { ...trial, out })),
    );
    device.trim();
    await expectFresh('in a replay', () => recording.replay());
    recording.dispose();
    expectValue('the memory in use', device.memory.usedBytes, before);
  },
});

export const libraryFftCases: readonly Case[] = [...quick, ...thorough(slow)];
