import { emitKernel, f32, i32, inout, input, kernel, openDevice, output } from '@lockstep-gpu/core';
import { expect, onTestFinished, test } from 'vitest';
import { isRequired } from '../../../test/environment.ts';
import { emitTileProduct } from '../../native/test/tile-product.ts';
import { TILE_PRODUCT_PATCHES } from './emit-tile-product.ts';
import { opencl } from './index.ts';

const present = await opencl.devices().catch((error) => {
  if (isRequired('opencl')) throw error;
});

test('moves four floats in one access, through restricted pointers', () => {
  const copy = kernel({
    name: 'copy',
    params: { to: output(f32), from: input(f32) },
    checked: false,
    body({ to, from }, gpu) {
      gpu.store4(to, gpu.globalId.x * 4, gpu.load4(from, gpu.globalId.x * 4));
    },
  });
  const code = emitKernel(copy, opencl);
  expect(code).toMatch(/global uchar\* restrict b0, ulong b0_offset,\s+global const uchar\* restrict b1/);
  expect(code).toMatch(/= \*\(global const any_float4\*\)\(m\d+ \+ \(long\)/);
  expect(code).toMatch(/\*\(global any_float4\*\)\(.*\) = \(float4\)/);
});

test("a tile product's instructions lie in one comment, which the patches open", () => {
  const code = emitTileProduct(opencl, 'split', false, false, 128);
  const uncommented = (text: string) => text.replace(/\/\*[\s\S]*?\*\//g, '');
  expect(uncommented(code)).not.toContain('wgmma');
  const patched = TILE_PRODUCT_PATCHES.reduce((text, { from, to }) => text.replaceAll(from, to), code);
  expect(uncommented(patched).match(/wgmma\.mma_async/g)).toHaveLength(12);
});

test('a buffer that threads share across a barrier is not restricted', () => {
  const swap = kernel({
    name: 'swap',
    params: { values: inout(i32) },
    groupSize: 2,
    checked: false,
    body({ values }, gpu) {
      const other = values[gpu.localId.x ^ 1];
      gpu.barrier();
      values[gpu.localId.x] = other;
    },
  });
  expect(emitKernel(swap, opencl)).not.toContain('restrict');
});

test('only NVIDIA gets inline PTX', () => {
  const total = kernel({
    name: 'total',
    params: { sum: inout(f32) },
    groupSize: 32,
    body({ sum }, gpu) {
      gpu.atomicAdd(gpu.shared(gpu.i32, 1), 0, 1);
      gpu.atomicAdd(sum, 0, gpu.subgroupShuffleXor(gpu.fast.sin(gpu.lane), 1) + gpu.subgroupBallot(gpu.lane > 3));
    },
  });
  const code = emitKernel(total, opencl, { target: opencl.offlineTarget('sm_90') });
  for (const instruction of ['bar.warp.sync', 'shfl.sync', 'vote.sync', 'atom.global.add.f32', 'sin.approx']) {
    expect(code).toContain(instruction);
  }
  expect(emitKernel(total, opencl)).not.toContain('asm');
});

test.skipIf(!present)('runs many barriers under conditions and in loops (needs a device)', async () => {
  const STAGES = 24;
  const THREADS = 8;
  const rotate = kernel({
    name: 'rotate',
    params: { out: output(i32), pattern: i32 },
    groupSize: THREADS,
    uses: () => [STAGES, THREADS],
    body({ out, pattern }, gpu) {
      const t = gpu.localId.x;
      const ring = gpu.shared(gpu.i32, THREADS);
      let value = t;
      for (const stage of gpu.unroll(STAGES)) {
        if ((pattern >> stage) & 1) value += stage;
        else {
          for (let turn = 0; turn < ((pattern >> stage) & 6); turn++) {
            ring[t] = value;
            gpu.barrier();
            value = ring[(t + 1) % THREADS] * 3 + t;
            gpu.barrier();
          }
        }
      }
      out[t] = value;
    },
  });

  const pattern = 0x5a3c96;
  let expected = Array.from({ length: THREADS }, (_, t) => t);
  for (let stage = 0; stage < STAGES; stage++) {
    const bits = pattern >> stage;
    if (bits & 1) expected = expected.map((value) => (value + stage) | 0);
    for (let turn = 0; !(bits & 1) && turn < (bits & 6); turn++) {
      expected = expected.map((_, t, ring) => (ring[(t + 1) % THREADS] * 3 + t) | 0);
    }
  }

  const device = await openDevice(opencl);
  onTestFinished(() => device.close());
  const out = device.alloc(i32, THREADS);
  device.launch(rotate, { out, pattern }, { groups: 1 });
  expect([...(await out.read())]).toEqual(expected);
});
