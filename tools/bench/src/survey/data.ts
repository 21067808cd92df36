/** The survey's inputs, which are the same on every backend and in every run, on the host and on a device. */
import { type Buffer, type Device, type ElementOf, f32, type TypedArray, vec2 } from '@lockstep-gpu/core';
import { type Numbers, ownLoops } from './loops.ts';

export type Shape = readonly [x: number, y: number, z: number];

const SEGMENT = 37;

/** 32 well-mixed bits. */
function hash(index: number, seed: number): number {
  const once = Math.imul(index + seed * 0x1234567, 0x9e3779b1);
  const twice = Math.imul(once ^ (once >>> 15), 0x85ebca6b);
  return (twice ^ (twice >>> 13)) >>> 0;
}

function filled<A extends TypedArray>(array: A, at: (i: number) => number): A {
  ownLoops().each(array as Numbers, at);
  return array;
}

const fractions = (seed: number) => (n: number) => filled(new Float32Array(n), (i) => hash(i, seed) / 2 ** 32 + 0.01);
/** Rising, with some equal neighbours. */
const rising = (seed: number) => (n: number) => filled(new Uint32Array(n), (i) => i + (hash(i, seed) & 1));

const ARRAYS = {
  a: fractions(1),
  b: fractions(2),
  doubles: (n: number) => filled(new Float64Array(n), (i) => hash(i, 3) / 2 ** 32),
  words: (n: number) => filled(new Uint32Array(n), (i) => hash(i, 4)),
  shorts: (n: number) => filled(new Int16Array(n), (i) => hash(i, 5)),
  bytes: (n: number) => filled(new Uint8Array(n), (i) => hash(i, 6)),
  sorted: rising(7),
  others: rising(8),
  /** A permutation that reverses each 1,024 places. */
  indices: (n: number) => filled(new Int32Array(n), (i) => ((i | 1023) < n ? i ^ 1023 : i)),
  /** Of `segments` uneven segments. */
  offsets(n: number) {
    const count = Math.floor(n / SEGMENT);
    return filled(new Int32Array(count + 1), (i) => (i === count ? n : i && i * SEGMENT + (hash(i, 9) % SEGMENT)));
  },
  /** The start of each segment. They increase. */
  starts: (n: number): Int32Array => ARRAYS.offsets(n).slice(0, -1),
  /** Pairs of f32. */
  complex: (n: number) => fractions(10)(2 * n),
};

type Arrays = { readonly [K in keyof typeof ARRAYS]: ReturnType<(typeof ARRAYS)[K]> };
type Buffers = { readonly [K in Exclude<keyof Arrays, 'complex'>]: Buffer<ElementOf<Arrays[K]>> };
const COMPLEX = vec2(f32);

/** `n` elements, which are also a field of `shape`, and a matrix of `rows` and `columns`. */
function geometryOf(shape: Shape) {
  const [x, y, z] = shape;
  return { shape, n: x * y * z, rows: y * z, columns: x, segments: Math.floor((x * y * z) / SEGMENT) };
}

type Geometry = ReturnType<typeof geometryOf>;
export type HostData = Geometry & Arrays;
export type DeviceData = Geometry & Buffers & { complex: Buffer<typeof COMPLEX>; device: Device; host: HostData };

/** Gives `object` each of the inputs, which is made when it is first read. */
function withInputs<T>(object: object, make: (name: keyof Arrays) => unknown, onRead?: (input: never) => void): T {
  for (const name of Object.keys(ARRAYS) as (keyof Arrays)[]) {
    let input: unknown;
    const get = () => {
      input ??= make(name);
      onRead?.(input as never);
      return input;
    };
    Object.defineProperty(object, name, { get });
  }
  return object as T;
}

export function dataOf(device: Device, shape: Shape, onRead: (input: Buffer) => void): DeviceData {
  const geometry = geometryOf(shape);
  const host = withInputs<HostData>({ ...geometry }, (name) => ARRAYS[name](geometry.n));
  const upload = (name: keyof Arrays) =>
    name === 'complex' ? device.upload(COMPLEX, host.complex) : device.upload(host[name]);
  return withInputs({ ...geometry, device, host }, upload, onRead);
}
