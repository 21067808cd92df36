import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ArgumentError, emitKernel, i32, inout, kernel, u32 } from '@lockstep-gpu/core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addKernel, at, buffer, buildKernel, reverseKernel } from '../../../native/test/kernels.ts';
import { emitTileProduct } from '../../../native/test/tile-product.ts';
import { LARGE_SHARED, OPERATIONS, operationKernel, SAMPLES } from '../../test/samples.ts';
import { ARCHITECTURES } from '../architectures.ts';
import { cuda } from '../index.ts';
import { dynamicSharedBytes } from './memory.ts';

const emit = (kernel, architecture = 'sm_90') => cuda.emit(kernel, cuda.offlineTarget(architecture));

test('accesses share one address, computed before the loop', () => {
  const ptx = emit(
    buildKernel([buffer(0)], (b, thread) => {
      b.labelled('loop', (label) => {
        const [value] = b.load(at(0, thread, 16, -4), 'i32');
        b.if(b.op('lt', value, thread), () => b.break(label));
      });
      b.store(at(0, thread, 16, 8), 'i32', [thread]);
    }),
  );
  expect(ptx.match(/mul\.wide/g)).toHaveLength(1);
  expect(ptx).toMatch(/add\.s64 (%rd\d+).*\n\$L\d+:\n.*\[\1\+-4\][\s\S]*\[\1\+8\]/);
});

test('an address computed in one branch is not used in the other', () => {
  const ptx = emit(
    buildKernel([buffer(0)], (b, thread) => {
      const store = () => b.store(at(0, thread), 'i32', [thread]);
      b.if(b.op('lt', thread, b.builtin('localId', 1)), store, store);
    }),
  );
  expect(ptx.match(/mul\.wide/g)).toHaveLength(2);
});

test('only a buffer that nothing writes is read through the read-only cache', () => {
  const memories = [buffer(0), buffer(1, false), { ...buffer(2, false), aliasGroup: 0 }];
  const ptx = emit(buildKernel(memories, (b, thread) => memories.map(({ id }) => b.load(at(id, thread), 'f32', 4))));
  expect(ptx.match(/ld\.global\S+/g)).toEqual(['ld.global.v4.f32', 'ld.global.nc.v4.f32', 'ld.global.v4.f32']);
});

test('a subgroup operation is fenced only where an atomic on shared memory may come before it', () => {
  const voting = kernel({
    name: 'voting',
    params: { out: inout(u32), rounds: i32 },
    groupSize: 32,
    checked: false,
    body({ out, rounds }, gpu) {
      const marks = gpu.shared(gpu.i32, 1);
      const vote = (n: number) => gpu.atomicAdd(out, 0, gpu.subgroupBallot(gpu.lane > n));
      vote(1);
      if (gpu.lane === 0) gpu.atomicStore(marks, 0, 1);
      vote(2);
      vote(3);
      for (let i = 0; i < rounds; i++) {
        vote(i);
        gpu.atomicAdd(marks, 0, 1);
      }
      gpu.barrier();
      vote(marks[0]);
    },
  });
  const order = emitKernel(voting, cuda).match(/bar\.warp|vote/g);
  expect(order.join(' ')).toBe('vote bar.warp vote vote bar.warp vote vote');
});

test('an atomic whose result is unused is a reduction', () => {
  expect(emit(SAMPLES.atomics.kernel).match(/(atom|red)\.\w+\.add\S+/g)).toEqual([
    'atom.shared.add.u32',
    'red.global.add.u32',
    'red.global.add.f32',
  ]);
});

test('no float operation is left free to contract', () => {
  expect(emit(operationKernel(OPERATIONS))).not.toMatch(/\b(add|sub|mul|mad)\.f(32|64)/);
});

test('shared memory past 48 KiB is dynamic', () => {
  expect([reverseKernel(12288), reverseKernel(12289)].map(dynamicSharedBytes)).toEqual([0, 49168]);
  expect(emit(LARGE_SHARED)).toContain('.extern .shared');
});

test('an unlisted architecture gets the PTX of the nearest older one', () => {
  expect(emit(addKernel, 'sm_88')).toContain('.version 7.4\n.target sm_87\n');
  expect(emit(addKernel, 'sm_200')).toContain(`.target sm_${ARCHITECTURES.at(-1).sm}\n`);
  expect(() => cuda.offlineTarget('sm_35')).toThrow(ArgumentError);
  expect(() => cuda.offlineTarget('gfx90a')).toThrow(ArgumentError);
});

const help = spawnSync('ptxas', ['--help'], { encoding: 'utf8' }).stdout ?? '';
const assemblable = ARCHITECTURES.map(({ sm }) => sm).filter((sm) => help.includes(`'sm_${sm}'`));

describe.skipIf(!help)(`ptxas${help ? '' : ' (skipped: it is not installed)'}`, () => {
  function assembleText(ptx: string, ...options: string[]) {
    const directory = mkdtempSync(join(tmpdir(), 'lockstep-ptx-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    writeFileSync(join(directory, 'kernel.ptx'), ptx);
    const args = [...options, '-o', 'kernel.cubin', 'kernel.ptx'];
    const { status, stderr } = spawnSync('ptxas', args, { cwd: directory, encoding: 'utf8' });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  }
  // A new ptxas has no code generator for old GPUs, but still checks PTX against the target that it names.
  const assemble = (kernel, sm: number) =>
    assembleText(emit(kernel, `sm_${sm}`), `-arch=sm_${assemblable.find((known) => known >= sm)}`);
  const forEach = (architectures: number[]) => test.each(architectures.filter((sm) => sm <= assemblable.at(-1)));

  forEach(ARCHITECTURES.map(({ sm }) => sm))('accepts the header for sm_%i', (sm) => assemble(addKernel, sm));

  forEach([50, 90])('assembles every operation for sm_%i', (sm) => {
    assemble(operationKernel(OPERATIONS), sm);
    assemble(operationKernel(OPERATIONS, 'constants'), sm);
  });

  test.skipIf(!help.includes('sm_90a')).each([
    ['f16', false, false, 256],
    ['tf32', false, true, 256],
    ['tf32', true, false, 256],
    ['split', true, false, 128],
  ])('assembles a tile product of %s, transposed %s and %s, with no spill and no stall', (...form) => {
    const ptx = emitTileProduct(cuda, ...form);
    expect(ptx).toContain('wgmma.mma_async');
    assembleText(ptx, '-arch=sm_90a', '--warn-on-spills');
  });

  forEach([50, 70, 90, 120])('assembles every kind of statement for sm_%i', (sm) => {
    for (const { kernel } of Object.values(SAMPLES)) assemble(kernel, sm);
    assemble(LARGE_SHARED, sm);
  });
});
