/** Plans need no device, so these can cover the sizes and hardware that running cannot. */
import { f32, f64 } from '@lockstep-gpu/core';
import { cuda } from '@lockstep-gpu/cuda';
import { webgpu } from '@lockstep-gpu/webgpu';
import { expect, test } from 'vitest';
import { volumeOf } from '../kernels/src/extents.ts';
import { planPasses } from '../kernels/src/fft/plan.ts';
import { budgetFor } from '../kernels/src/fft/tiling.ts';

function passesOf(target, { type = f32, shape, size = shape, batch = 1, channels = 1, ...rest }) {
  const problem = { type, direction: 'forward', isReal: false, shape, size, batch, channels, scale: 1, ...rest };
  return planPasses(problem, budgetFor(target, type, volumeOf(shape) * batch * channels));
}

const demagnetizing = { direction: 'convolve', isReal: true, channels: 3 };

test.each([
  [1, { shape: [1024], batch: 65536 }],
  [1, { shape: [1009], batch: 16384 }],
  [1, { shape: [1, 16384, 1], batch: 100 }],
  [1, { shape: [64, 64], batch: 1000 }],
  [2, { shape: [4096, 4096] }],
  [2, { shape: [4096, 4096], isReal: true, direction: 'inverse' }],
  [2, { shape: [64, 64, 64] }],
  [2, { shape: [2 ** 20] }],
  [3, { shape: [1_000_003] }],
  [3, { shape: [512, 128, 1], size: [256, 64, 1], ...demagnetizing }],
  [5, { shape: [128, 128, 32], size: [64, 64, 16], ...demagnetizing }],
])('an H100 takes %i launches for %j', (launches, problem) => {
  expect(passesOf(cuda.offlineTarget('sm_90'), problem)).toHaveLength(launches);
});

test('every length has a plan within the least that WebGPU guarantees', () => {
  const target = webgpu.offlineTarget();
  const lengths = [2 ** 29, 2 ** 29 - 3, 31 ** 5, 29 * 31 * 23, 3 ** 18, 30030, 720_720];
  for (let length = 1; length < 40_000; length = Math.ceil(length * 1.07)) lengths.push(length);
  for (const length of lengths) {
    for (const type of [f32, f64]) {
      const passes = [
        ...passesOf(target, { type, shape: [length], isReal: true }),
        ...passesOf(target, { type, shape: [5, length], direction: 'convolve', channels: 8 }),
      ];
      const threads = passes.map(({ shape }) => (shape ? shape.tiling.threads * shape.tiling.lines : 0));
      expect(Math.max(...threads)).toBeLessThanOrEqual(target.limits.maxGroupThreads);
    }
  }
});
