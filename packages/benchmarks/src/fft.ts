import { type Buffer, type Device, f32, vec2 } from '@lockstep-gpu/core';
import { fft, map, rfft } from '@lockstep-gpu/kernels';
import { type Benchmark, type Float, randomBelow, randomBuffer, volumeOf } from './benchmark.ts';

function randomComplex(device: Device, type: Float, length: number) {
  using x = randomBuffer(device, type, length);
  using y = randomBuffer(device, type, length);
  return map([x, y], (x, y) => ({ x, y }), { type: vec2(type) });
}

/** One element of a volume's transform, from the definition, an axis at a time. */
function elementOfTransform(values: ArrayLike<number>, isReal: boolean, shape: readonly number[], at: number[]) {
  let [rest, stride] = [values, isReal ? 1 : 2];
  for (const [axis, n] of shape.entries()) {
    const sums = new Float64Array((2 * rest.length) / stride / n);
    for (let j = 0; j < n; j++) {
      const angle = (-2 * Math.PI * ((j * at[axis]!) % n)) / n;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      for (let line = 0; line < sums.length / 2; line++) {
        const from = (line * n + j) * stride;
        const [x, y] = [rest[from]!, stride === 1 ? 0 : rest[from + 1]!];
        sums[2 * line]! += x * cos - y * sin;
        sums[2 * line + 1]! += x * sin + y * cos;
      }
    }
    [rest, stride] = [sums, 2];
  }
  return rest;
}

export function transformBenchmark(call: 'fft' | 'rfft', type: Float, shape: number[], batch = 1): Benchmark {
  const isReal = call === 'rfft';
  const spectrum = shape.map((length, axis) => (isReal && axis === 0 ? (length >> 1) + 1 : length));
  const [points, frequencies] = [volumeOf(shape), volumeOf(spectrum)];
  return {
    name: `${call} ${type.name} ${shape.join('×')}${batch > 1 ? `, ${batch} times` : ''}`,
    bytes: batch * type.size * (points * (isReal ? 1 : 2) + 2 * frequencies),
    prepare(device) {
      const items: Buffer = (isReal ? randomBuffer : randomComplex)(device, type, points * batch);
      const out = device.alloc(vec2(type), frequencies * batch).fill({ x: Number.NaN, y: Number.NaN });
      const options = { shape, batch, out };
      return {
        run: () => (isReal ? rfft(items as never, options) : fft(items as never, options)),
        async check() {
          const [volume, index] = [randomBelow(batch), randomBelow(frequencies)];
          const at = spectrum.map((length, axis) => Math.floor(index / volumeOf(spectrum.slice(0, axis))) % length);
          const values = (await items.read(volume * points, (volume + 1) * points)) as ArrayLike<number>;
          const wanted = elementOfTransform(values, isReal, shape, at);
          const got = await out.read(volume * frequencies + index, volume * frequencies + index + 1);
          const error = Math.hypot(got[0]! - wanted[0]!, got[1]! - wanted[1]!) / Math.sqrt(points);
          if (!(error < (type === f32 ? 2e-6 : 1e-13))) throw new Error(`element [${at}] is off by ${error}`);
        },
      };
    },
  };
}
