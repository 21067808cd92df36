import { rewrite } from '@lockstep-gpu/compiler';
import { BackendUnavailableError } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { expect, test } from 'vitest';
import { isRequired } from '../../../test/environment.ts';
import { BACKENDS } from '../src/backends.ts';
import { explain, runBatch, sourcesOf, splitIntoBatches } from '../src/batch.ts';
import { Bench } from '../src/bench.ts';
import { FAMILY_SIZE } from '../src/generate/family.ts';

// A few kernels of each family reach more of the language than all the kernels of one.
test.for([
  ['cpu', 16, 4],
  ['sanitizer', 8, 2],
  ['cuda', 32, 4],
  ['opencl', 4, 3],
  ['webgpu', 4, 4],
])('random kernels agree with the evaluator on %s', async ([name, families, count], { skip }) => {
  const bench = await Bench.open(await BACKENDS[name]()).catch((error) => {
    if (isRequired(name) || !(error instanceof BackendUnavailableError)) throw error;
    skip(error.message);
  });
  for (let family = 0; family < families; family++) {
    expect(await runBatch(bench, { seed: family * FAMILY_SIZE, count })).toEqual([]);
  }
  await bench.close();
  const { kernels, exact, tight, loose, any } = bench.statistics.counts;
  expect(kernels).toBe(families * count);
  expect((exact + tight) / (exact + tight + loose + any)).toBeGreaterThan(0.8);
});

/** The cpu backend, with a bug in what it compiles. */
const planted = (rule) => ({
  ...cpu,
  async open(info) {
    const device = await cpu.open(info);
    const compile = device.compile.bind(device);
    device.compile = (kernel) => compile(rewrite(kernel, rule));
    return device;
  },
});

const replacing = (op, type, wrong) => (s, b) =>
  s.kind === 'op' && s.op === op && s.result.type === type ? [wrong(b, ...s.args)] : undefined;

test.for([
  ['mulHi gives the low half', replacing('mulHi', 'i32', (b, x, y) => b.op('mul', x, y)), 'gpu.mulHi('],
  ['fma rounds twice', replacing('fma', 'f32', (b, x, y, z) => b.op('add', b.op('mul', x, y), z)), 'gpu.fma('],
  ['a ballot has one lane', (s, b) => (s.kind === 'ballot' ? b.toWords(s.condition) : undefined), 'gpu.subgroup'],
])('finds and shrinks a planted bug: %s', async ([, rule, culprit]) => {
  const bench = await Bench.open(planted(rule));
  let failure: unknown;
  for (const batch of splitIntoBatches({ seed: 0, count: 1000 }, 4)) {
    [failure] = await runBatch(bench, batch);
    if (failure) break;
  }
  expect(failure).toMatchObject({ kind: 'wrong value', count: 1 });

  const { source } = await explain(bench, failure, 60);
  const body = /body\(.*\n([\s\S]*)\n {2}\},/.exec(source)[1];
  expect(body).toContain(culprit);
  expect(body.split('\n').length).toBeLessThanOrEqual(10);
  await bench.close();
});

test('a seed gives the same kernel in any batch', async () => {
  const bench = await Bench.open(cpu);
  expect(sourcesOf(bench, { seed: 37, count: 1 })).toEqual([sourcesOf(bench, { seed: 32, count: 8 })[5]]);
  await bench.close();
});
