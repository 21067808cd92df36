/** Arithmetic, matrices, fields and transforms. */
import * as k from '@lockstep-gpu/kernels';
import type { DeviceData, HostData, Shape } from './data.ts';
import type { Numbers } from './loops.ts';
import { fourier, matmul, place, resize } from './plain.ts';
import type { Host, Row, Rows } from './row.ts';

type Sized = DeviceData | HostData;

const matrix = ({ rows, columns }: Sized) => ({ rows, columns });
const grown = ({ shape: [x, y, z] }: Sized, by: number): Shape => [x + by, y + by, z + by];
const flat = ({ rows, columns }: Sized, more = 0): Shape => [columns + more, rows, 1];
const scaled = ({ shape }: Sized, by: number) => shape.map((length) => Math.round(length * by)) as unknown as Shape;
const lines = ({ rows, columns }: Sized) => ({ shape: [columns] as const, batch: rows });
const halfSpectra = ({ rows, columns }: Sized) => (rows * (columns + 1)) / 2;

const resizing = (by: number): Row => [
  (d) => k.resize(d.a, { shape: d.shape, size: scaled(d, by) }),
  (h, out) => resize(out, scaled(h, by), h.a, h.shape),
];

function product(sizesOf: (data: Sized) => Record<'m' | 'n' | 'k', number>): Row {
  const run = (d: DeviceData, s = sizesOf(d)) => k.matmul(d.a.view(0, s.m * s.k), d.b.view(0, s.k * s.n), s);
  const flops = (d: DeviceData, s = sizesOf(d)) => 2 * s.m * s.n * s.k;
  return [(d) => run(d), (h, out) => matmul(out, h.a, h.b, sizesOf(h)), { flops, bytes: 4 }];
}

const sideOf = ({ n }: Sized) => Math.floor(Math.sqrt(n) / 4) | 1;

function cross({ a, b, n }: Host, out: Numbers): void {
  for (let x = 0, y = n / 3, z = 2 * y; z < n; x++, y++, z++) {
    out[x] = a[y]! * b[z]! - a[z]! * b[y]!;
    out[y] = a[z]! * b[x]! - a[x]! * b[z]!;
    out[z] = a[x]! * b[y]! - a[y]! * b[x]!;
  }
}

function normalize({ a, n }: Host, out: Numbers): void {
  for (let x = 0, y = n / 3, z = 2 * y; z < n; x++, y++, z++) {
    const scale = 1 / Math.sqrt(a[x]! * a[x]! + a[y]! * a[y]! + a[z]! * a[z]!);
    out[x] = a[x]! * scale;
    out[y] = a[y]! * scale;
    out[z] = a[z]! * scale;
  }
}

// biome-ignore format: a table
export const ARRAYS: Rows = {
  'add f32': [(d) => k.add(d.a, d.b), ({ a, b }) => (i) => a[i]! + b[i]!],
  'add u8': [(d) => k.add(d.bytes, 3), ({ bytes }) => (i) => bytes[i]! + 3],
  'sub i16': [(d) => k.sub(7, d.shorts), ({ shorts }) => (i) => 7 - shorts[i]!],
  'mul u32': [(d) => k.mul(d.words, d.sorted), ({ words, sorted }) => (i) => Math.imul(words[i]!, sorted[i]!)],
  'div f32': [(d) => k.div(d.a, d.b), ({ a, b }) => (i) => a[i]! / b[i]!],
  'divOrZero f32': [(d) => k.divOrZero(d.a, d.b), ({ a, b }) => (i) => (b[i] === 0 ? 0 : a[i]! / b[i]!)],
  'scale f64': [(d) => k.scale(d.doubles, 0.3), ({ doubles }) => (i) => doubles[i]! * 0.3],
  'negate i32': [(d) => k.negate(d.indices), ({ indices }) => (i) => -indices[i]! | 0],
  'square f32': [(d) => k.square(d.a), ({ a }) => (i) => a[i]! * a[i]!],
  'log f32': [(d) => k.log(d.a), ({ a }) => (i) => Math.log(a[i]!)],
  'sigmoid f32': [(d) => k.sigmoid(d.a), ({ a }) => (i) => 1 / (1 + Math.exp(-a[i]!))],
  'sigmoidGradient f32': [(d) => k.sigmoidGradient(d.a), ({ a }) => (i) => 0.25 / Math.cosh(a[i]! / 2) ** 2],
  'madd f32': [(d) => k.madd([[0.5, d.a], [3, d.b]]), ({ a, b }) => (i) => 0.5 * a[i]! + 3 * b[i]!],

  'transpose f32': [(d) => k.transpose(d.a, matrix(d)),
    ({ a, rows, columns }) => (i) => a[(i % rows) * columns + ((i / rows) | 0)]!],
  'transpose u8': [(d) => k.transpose(d.bytes, matrix(d)),
    ({ bytes, rows, columns }) => (i) => bytes[(i % rows) * columns + ((i / rows) | 0)]!],
  'reduceRows f32': [(d) => k.reduceRows(d.a, matrix(d)),
    ({ a, columns, fold }) => (row) => fold(row * columns, (row + 1) * columns, 0, (sum, i) => sum + a[i]!)],
  'reduceColumns f32': [(d) => k.reduceColumns(d.a, matrix(d)),
    ({ a, rows, columns, fold }) => (column) => fold(0, rows, 0, (sum, row) => sum + a[row * columns + column]!)],
  'addBias f32': [(d) => k.addBias(d.a, matrix(d)),
    ({ a, columns }) => (i) => (i % (columns + 1) ? a[i - 1 - ((i / (columns + 1)) | 0)]! : 1)],
  'removeBias f32': [(d) => k.removeBias(d.a, matrix(d)), (h, out) => place(out, flat(h, -1), h.a, flat(h), [-1, 0, 0])],
  'zeroBias f32': [(d) => k.zeroBias(d.a, matrix(d)), ({ a, columns }) => (i) => (i % columns ? a[i]! : 0)],
  'matmul square f32': product((data) => ({ m: sideOf(data), n: sideOf(data) + 2, k: sideOf(data) + 4 })),
  'matmul narrow f32': product(({ rows, columns }) => ({ m: rows, n: 7, k: columns })),
  'matmul vector f32': product(({ rows, columns }) => ({ m: rows, n: 1, k: columns })),

  'crop f32': [(d) => k.crop(d.a, { shape: d.shape, size: grown(d, -2), offset: [1, 1, 1] }),
    (h, out) => place(out, grown(h, -2), h.a, h.shape, [-1, -1, -1])],
  'pad i16': [(d) => k.pad(d.shorts, { shape: d.shape, size: grown(d, 2), offset: [1, 1, 1] }),
    (h, out) => place(out, grown(h, 2), h.shorts, h.shape, [1, 1, 1])],
  'shift f64': [(d) => k.shift(d.doubles, { shape: d.shape, by: [1, -1, 0] }),
    (h, out) => place(out, h.shape, h.doubles, h.shape, [1, -1, 0])],
  'resize ×0.7 f32': resizing(0.7),
  'resize ×1.3 f32': resizing(1.3),
  'mask f32': [(d) => k.mask(d.a, d.bytes), ({ a, bytes }) => (i) => (bytes[i] ? a[i]! : 0)],
  'vectorDot f32': [(d) => k.vectorDot(d.a, d.b),
    ({ a, b }, { length: m }) => (i) => a[i]! * b[i]! + a[i + m]! * b[i + m]! + a[i + 2 * m]! * b[i + 2 * m]!],
  'vectorCross f32': [(d) => k.vectorCross(d.a, d.b), cross],
  'vectorNormalize f32': [(d) => k.vectorNormalize(d.a), normalize],

  'fft f32': [(d) => k.fft(d.complex, lines(d)), (h, out) => fourier(out, h.complex, h, -1)],
  'ifft f32': [(d) => k.ifft(d.complex, lines(d)), (h, out) => fourier(out, h.complex, h, 1)],
  'rfft f32': [(d) => k.rfft(d.a, lines(d)), (h, out) => fourier(out, h.a, h, -1)],
  'irfft f32': [(d) => k.irfft(d.complex.view(0, halfSpectra(d)), lines(d)),
    (h, out) => fourier(out, h.complex.subarray(0, 2 * halfSpectra(h)), h, 1), { bytes: 8 }],
  'convolve f32': [(d) => k.convolve(d.complex, (same) => same, lines(d)), (h, out) => fourier(out, h.complex, h, -1, 1)],
};
