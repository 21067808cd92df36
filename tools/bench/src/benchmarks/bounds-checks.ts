/** Kernels as users write them, one thread a cell, with the default bounds checks and without. */

import {
  type Benchmark,
  checkSamples,
  elementOf,
  type Float,
  mulBenchmark,
  poisoned,
  randomBuffer,
} from '@lockstep-gpu/benchmarks';
import { f32, i32, input, kernel, output, vec3 } from '@lockstep-gpu/core';
import { cropBenchmark } from './arrays.ts';

const [field, result] = [input<Float>(f32), output<Float>(f32)];
const toVector = ([x, y, z]: readonly [number, number, number]) => ({ x, y, z });

function plainMul(checked: boolean, suffix: string): Benchmark {
  const plain = kernel({
    name: 'mul',
    params: { out: result, a: field, b: field },
    checked,
    body({ out, a, b }, gpu) {
      const i = gpu.globalId.x;
      out[i] = a[i]! * b[i]!;
    },
  });
  return mulBenchmark(`plain mul 2^28${suffix}`, 2 ** 28, (a, b, options) => {
    const out = options!.out!;
    a.device.launch(plain, { out, a, b }, { threads: a.length });
    return out;
  });
}

function plainCrop(checked: boolean, suffix: string): Benchmark {
  const plain = kernel({
    name: 'crop',
    params: { out: result, src: field, shape: vec3(i32), offset: vec3(i32), size: vec3(i32) },
    checked,
    body({ out, src, shape, offset, size }, gpu) {
      const { x, y, z } = gpu.globalId;
      out[(z * size.y + y) * size.x + x] = src[((z + offset.z) * shape.y + y + offset.y) * shape.x + x + offset.x]!;
    },
  });
  return cropBenchmark(`plain crop 1000×1000×250${suffix}`, [1024, 1024, 256], [1000, 1000, 250], (src, options) => {
    const { shape, offset, size } = options;
    const out = options.out!;
    src.device.launch(
      plain,
      { out, src, shape: toVector(shape), offset: toVector(offset), size: toVector(size) },
      { threads: size },
    );
    return out;
  });
}

function plainStencil(checked: boolean, suffix: string): Benchmark {
  const side = 512;
  const laplacian = kernel({
    name: 'laplacian',
    params: { out: result, u: field, n: i32 },
    checked,
    body({ out, u, n }, gpu) {
      const { x, y, z } = gpu.globalId;
      const i = ((z + 1) * (n + 2) + y + 1) * (n + 2) + x + 1;
      const [row, plane] = [n + 2, (n + 2) * (n + 2)];
      out[(z * n + y) * n + x] =
        u[i - 1]! + u[i + 1]! + u[i - row]! + u[i + row]! + u[i - plane]! + u[i + plane]! - 6 * u[i]!;
    },
  });
  return {
    name: `plain 7-point stencil ${side}³${suffix}`,
    bytes: 4 * (side ** 3 + (side + 2) ** 3),
    prepare(device) {
      const [u, out] = [randomBuffer(device, f32, (side + 2) ** 3), poisoned(device, f32, side ** 3)];
      const expected = async (index: number) => {
        const strides = [1, side + 2, (side + 2) ** 2];
        const centre = strides.reduce(
          (sum, stride, axis) => sum + stride * ((Math.floor(index / side ** axis) % side) + 1),
          0,
        );
        const around = await Promise.all(
          strides.flatMap((stride) => [elementOf(u, centre - stride), elementOf(u, centre + stride)]),
        );
        return around.reduce((sum, value) => sum + value, -6 * (await elementOf(u, centre)));
      };
      return {
        run: () => device.launch(laplacian, { out, u, n: side }, { threads: [side, side, side] }),
        check: () => checkSamples(out, expected, 1e-5),
      };
    },
  };
}

export const BOUNDS_CHECKS: readonly Benchmark[] = [plainMul, plainCrop, plainStencil].flatMap((define) => [
  define(true, ''),
  define(false, ', unchecked'),
]);
