import { f16, f32, f64 } from '@lockstep-gpu/core';
import { describe, expect, test } from 'vitest';
import { planOf } from './plan.ts';
import { problemOf } from './problem.ts';
import { SLICE_UNIT } from './result.ts';

const LEAST_WEBGPU = {
  backend: 'webgpu',
  type: 'gpu',
  features: {},
  limits: { maxGroupThreads: 256, maxSharedBytes: 16384 },
};
const H100 = {
  backend: 'cuda',
  type: 'gpu',
  architecture: 'sm_90',
  features: { f64: true, matrixFormats: ['f16', 'tf32', 'f64'], tileEngine: true },
  limits: { maxGroupThreads: 1024, maxSharedBytes: 227 * 1024 },
};

const planFor = (info, type, [m, n, k], precision = 'split') =>
  planOf(info, problemOf({ type, length: m * k }, { length: k * n }, undefined, { m, n, k }), precision);

describe.each([
  ['the least WebGPU device', LEAST_WEBGPU],
  ['an H100', H100],
])('on %s', (_, info) => {
  test('slices cover the depth, none is empty, and their sums take little memory', () => {
    const sides = [1, 3, 17, 64, 1001, 20000];
    for (const type of [f16, f32, f64]) {
      for (const [m, n] of sides.flatMap((m) => sides.map((n) => [m, n]))) {
        for (const k of [1, 5, 64, 65, 1003, Math.floor((2 ** 31 - 1) / Math.max(m, n))]) {
          const { slices, sliceUnits, box } = planFor(info, type, [m, n, k]);
          expect(Math.ceil(k / (sliceUnits * SLICE_UNIT))).toBe(slices);
          expect(sliceUnits * SLICE_UNIT).toBeLessThan(2 ** 31);
          expect((slices - 1) * m * n).toBeLessThan(2 ** 26);
          if (Math.min(m, n, k) > 16) expect(box).toBeDefined();
        }
      }
    }
  });

  test('a thin product is sliced, and a large one is not', () => {
    expect(planFor(info, f32, [64, 64, 65536]).slices).toBeGreaterThan(16);
    expect(planFor(info, f32, [4096, 4096, 4096]).slices).toBe(1);
  });
});

test('f32 takes tf32 products only as asked, and splits only long sums', () => {
  const precisionFor = (k, asked) => planFor(H100, f32, [2048, 2048, k], asked).box.precision;
  expect(precisionFor(511, 'split')).toBe('plain');
  expect(precisionFor(512, 'split')).toBe('split');
  expect(precisionFor(512, 'plain')).toBe('plain');
  expect(precisionFor(16, 'tf32')).toBe('tf32');
});

test('a split product has a plain one to fall back on, and a small one is not worth screening', () => {
  expect(planFor(H100, f32, [2048, 2048, 2048]).fallback.precision).toBe('plain');
  expect(planFor(H100, f32, [64, 64, 512])).toMatchObject({ box: { precision: 'plain' } });
  expect(planFor(LEAST_WEBGPU, f32, [2048, 2048, 2048]).fallback).toBeUndefined();
});

test('only large products have their operands aligned', () => {
  expect(planFor(H100, f16, [1001, 999, 1003]).aligns).toBe(true);
  expect(planFor(H100, f16, [101, 99, 103]).aligns).toBeFalsy();
  expect(planFor(H100, f16, [1000, 1000, 1000]).aligns).toBeFalsy();
});
