import { describe, expect, test } from 'vitest';
import { capture, translateKernel } from '../frontend/index.ts';
import { validate } from '../ir/validate.ts';
import { f16, f32, i32 } from '../language/data-types.ts';
import { input, layOutArguments, output } from '../language/params.ts';
import { genericSpecialization, lower, tileEngineTestOf, tileProductsOf } from './index.ts';

const USUAL = { a: 8 * 72, b: 72 * 16, m: 8, n: 16, k: 72, eighths: 9, offset: 0, sliceLength: 72 };
const params = { out: output(f32), a: input(f16), b: input(f16), m: i32, n: i32, k: i32 };
Object.assign(params, { eighths: i32, offset: i32, sliceLength: i32 });

function kernelWith(changes, threads = 128) {
  const body = ({ out, a, b, eighths, offset, ...sizes }, gpu) => {
    const tile = {
      ...{ rows: 64, columns: 64, stages: 4, batches: 1, tileRow: 0, tileColumn: 0, batch: 0, slice: 0, ...sizes },
      a: { data: a, offset, stride: eighths * 8, batchStride: 0, transposed: false },
      b: { data: b, offset: 0, stride: sizes.n, batchStride: 0, transposed: false },
    };
    const engine = gpu.engineProduct({ ...tile, ...changes(tile, gpu) });
    out[0] = engine?.isDone ? engine.sums[0] : 1;
  };
  const source = { name: 'k', params, checked: true, body: capture({ uses: () => [changes], body }) };
  return translateKernel(source, { groupSize: [threads, 1, 1], subgroupSize: 32, occupancy: 0, absent: [] });
}

const kernel = kernelWith(() => ({}));

test.each([
  [{}, true],
  [{ sliceLength: 64 }, true],
  [{ offset: 8, a: 8 * 73 }, true],
  [{ sliceLength: 32 }, false],
  [{ sliceLength: 0 }, false],
  [{ offset: 4, a: 8 * 73 }, false],
  [{ offset: -8 }, false],
  [{ a: 8 * 72 - 1 }, false],
  [{ b: 72 * 16 - 1 }, false],
  [{ n: 12 }, false],
  [{ k: 0 }, false],
  [{ m: -1 }, false],
  [{ eighths: 2 ** 28 + 9 }, false],
])('whether a launch with %j suits the engine is %s', (changes, suits) => {
  const { firstWord, words: length } = layOutArguments(params);
  const words = new Uint32Array(length);
  for (const [name, value] of Object.entries({ ...USUAL, ...changes })) words[firstWord.get(name)] = value;
  expect(tileEngineTestOf(kernel)(words)).toBe(suits);
});

test.each([
  [true, true, 16, 1],
  [false, true, 16, 0],
  [true, false, 16, 0],
  [true, true, 2, 0],
])('with an engine %s, a suitable launch %s and alignment %i, %i remain', (hasEngine, tileEngine, align, count) => {
  const features = { f64: true, i64: true, subgroupSize: 32, nativeOps: [], tileEngine: hasEngine };
  const buffers = [{ align: 4 }, { align: 16 }, { align }];
  const lowered = lower(kernel, features, { ...genericSpecialization(kernel), buffers, tileEngine }).kernel;
  validate(lowered);
  expect(tileProductsOf(lowered)).toHaveLength(count);
  expect(lowered.memories.filter(({ space }) => space === 'shared')).toHaveLength(count);
});

test('a tile that no engine takes leaves no statement', () => {
  expect(tileProductsOf(kernelWith(() => ({}), 256))).toEqual([]);
  expect(tileProductsOf(kernelWith(() => ({ columns: 96 })))).toEqual([]);
  expect(tileProductsOf(kernelWith(({ k }, gpu) => ({ k: k - gpu.groupId.x })))).toEqual([]);
});

describe('the validator', () => {
  const [{ a }] = tileProductsOf(kernel);
  test.each([
    [{ operands: 'f8' }, 'operands'],
    [{ operands: 'tf32' }, 'not a buffer for tf32'],
    [{ rows: 128 }, 'not a tile for this group'],
    [{ columns: '64' }, 'not a tile for this group'],
    [{ stages: 2 }, 'stages'],
    [{ stages: 5 }, 'not a shared array of'],
    [{ sums: a.memory }, 'not a shared array of'],
    [{ a: null }, 'not a buffer'],
    [{ b: { ...a, memory: 999 } }, 'not a buffer'],
    [{ b: { ...a, stride: { word: 999, factor: 1 } } }, 'a size'],
    [{ m: { word: 9, factor: '1; trap' } }, 'a size'],
    [{ k: 0.5 }, 'a size'],
    [{ args: [] }, 'args has 0 entries'],
    [{ address: {} }, 'no field'],
  ])('refuses %j', (changes, cause) => {
    const body = kernel.body.map((s) => (s.kind === 'tileProduct' ? { ...s, ...changes } : s));
    expect(() => validate({ ...kernel, body })).toThrow(cause);
  });
});
