/** Fourier transforms in plain f64, straight from the definition. Complex numbers are interleaved, and x is fastest. */
import { volumeOf } from '../values.ts';

/** The transform of one line. A composite length is first split by its least factor, so that long ones stay quick. */
function transformLine(line: Float64Array, cosines: Float64Array, sines: Float64Array): Float64Array {
  const n = line.length / 2;
  if (n === 1) return line;
  let factor = 2;
  while (n % factor !== 0) factor++;
  const [rest, step] = [n / factor, cosines.length / n];
  const out = new Float64Array(2 * n);
  const part = new Float64Array(2 * rest);
  for (let first = 0; first < factor; first++) {
    for (let j = 0; j < rest; j++) {
      part[2 * j] = line[2 * (first + j * factor)]!;
      part[2 * j + 1] = line[2 * (first + j * factor) + 1]!;
    }
    const spectrum = transformLine(part, cosines, sines);
    for (let k = 0; k < n; k++) {
      const [at, angle] = [2 * (k % rest), ((first * k) % n) * step];
      out[2 * k]! += spectrum[at]! * cosines[angle]! - spectrum[at + 1]! * sines[angle]!;
      out[2 * k + 1]! += spectrum[at]! * sines[angle]! + spectrum[at + 1]! * cosines[angle]!;
    }
  }
  return out;
}

/** The unscaled transform of each volume, with `exp(sign * 2πi jk / n)`, along the given axes or all of them. */
export function transformVolumes(
  values: Float64Array,
  shape: readonly number[],
  sign: 1 | -1,
  axes: readonly number[] = [...shape.keys()],
): Float64Array {
  const out = values.slice();
  for (const axis of axes) {
    const [n, stride] = [shape[axis]!, volumeOf(shape.slice(0, axis))];
    const angles = Float64Array.from({ length: n }, (_, k) => (sign * 2 * Math.PI * (k > n / 2 ? k - n : k)) / n);
    const [cosines, sines] = [angles.map(Math.cos), angles.map(Math.sin)];
    for (let i = 0; i < out.length / 2 / n; i++) {
      const start = Math.floor(i / stride) * stride * n + (i % stride);
      const at = (j: number) => 2 * (start + (j >> 1) * stride) + (j & 1);
      const line = new Float64Array(2 * n).map((_, j) => out[at(j)]!);
      transformLine(line, cosines, sines).forEach((value, j) => {
        out[at(j)] = value;
      });
    }
  }
  return out;
}

/** Each volume cut, or filled with zeros, to another shape. */
export function resized(values: Float64Array, from: readonly number[], to: readonly number[]): Float64Array {
  const [[fx = 1, fy = 1, fz = 1], [tx = 1, ty = 1, tz = 1]] = [from, to];
  const volumes = values.length / 2 / volumeOf(from);
  const out = new Float64Array(2 * volumes * volumeOf(to));
  for (let volume = 0; volume < volumes; volume++) {
    for (let z = 0; z < Math.min(fz, tz); z++) {
      for (let y = 0; y < Math.min(fy, ty); y++) {
        const start = 2 * ((volume * fz + z) * fy + y) * fx;
        out.set(values.subarray(start, start + 2 * Math.min(fx, tx)), 2 * ((volume * tz + z) * ty + y) * tx);
      }
    }
  }
  return out;
}

export const halved = ([x, ...others]: readonly number[]): number[] => [Math.floor(x! / 2) + 1, ...others];

export const asComplex = (reals: Float64Array): Float64Array =>
  new Float64Array(2 * reals.length).map((_, i) => (i % 2 ? 0 : reals[i / 2]!));

export const realParts = (values: Float64Array): Float64Array => values.filter((_, i) => i % 2 === 0);

/** The unscaled inverse of a half spectrum, as NumPy takes it: y and z first, then x with its mirror image. */
export function invertHalves(half: Float64Array, shape: readonly number[]): Float64Array {
  const n = shape[0]!;
  const lines = resized(transformVolumes(half, halved(shape), 1, [...shape.keys()].slice(1)), halved(shape), shape);
  const whole = lines.map((value, i) => {
    const x = (i >> 1) % n;
    return x <= n / 2 ? value : lines[i + 2 * (n - 2 * x)]! * (i % 2 ? -1 : 1);
  });
  return transformVolumes(whole, shape, 1, [0]);
}
