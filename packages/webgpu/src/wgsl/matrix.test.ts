import { emitKernel, f16, f32, input, kernel, LimitError, openDevice, output } from '@lockstep-gpu/core';
import { expect, test } from 'vitest';
import { webgpu } from '../backend.ts';
import { MATRIX_FEATURE, MATRIX_FEATURES } from './matrix.ts';

const product = kernel({
  name: 'product',
  params: { c: output(f32), a: input(f16) },
  groupSize: [16, 4],
  body({ c, a }, gpu) {
    const shape = { format: 'f16', rows: 16, columns: 16 } as const;
    const left = gpu.matrix.load({ role: 'left', ...shape }, a, { stride: 16 });
    const right = gpu.matrix.load({ role: 'right', ...shape }, a, { stride: 16 });
    const sum = gpu.matrix.multiplyAdd(left, right, gpu.matrix.create({ role: 'sum', ...shape }));
    gpu.matrix.store(sum, c, { offset: 256 * gpu.subgroupId, stride: 16 });
  },
});

const usual = webgpu.offlineTarget('sm_90');

/** Dawn's null backend runs nothing, but has every feature. Dawn aborts if the instance is collected while in use. */
const instance = await import('webgpu').then(
  ({ create }) => create(['backend=null', 'enable-dawn-features=allow_unsafe_apis']),
  () => undefined,
);

test('a device without subgroup matrices gets nothing experimental', () => {
  expect(emitKernel(product, webgpu, { target: usual })).not.toMatch(/chromium|enable f16/);
});

test.skipIf(!instance)('WGSL with subgroup matrices is valid (needs Dawn)', async () => {
  const target = { ...usual, features: { ...usual.features, ...MATRIX_FEATURES } };
  const code = emitKernel(product, webgpu, { target });
  expect(code).toContain('subgroupMatrixMultiplyAccumulate');
  const adapter = await instance.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures: ['subgroups', 'shader-f16', MATRIX_FEATURE] });
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  device.destroy();
  expect(messages.map(({ message }) => message)).toEqual([]);
});

test('the tiles that a product stages count as shared memory', async () => {
  const code = emitKernel(product, webgpu, {
    target: { ...usual, features: { ...usual.features, ...MATRIX_FEATURES } },
  });
  const arrays = [...code.matchAll(/var<workgroup> \w+: array<f(\d+), (\d+)>/g)];
  const bytes = arrays.reduce((sum, [, bits, length]) => sum + (bits / 8) * length, 0);
  const info = {
    ...usual,
    features: { ...usual.features, ...MATRIX_FEATURES },
    limits: { ...usual.limits, maxSharedBytes: bytes - 1 },
  };
  const idle = async () => [];
  const opened = { allocate: () => ({}), clear() {}, finish: idle, close: idle };
  const device = await openDevice(
    { ...webgpu, devices: async () => [info], open: async () => opened },
    { cache: false },
  );
  const args = { c: device.alloc(f32, 512), a: device.alloc(f16, 256) };
  const launch = () => device.launch(product, args, { groups: 1 });
  expect(launch).toThrow(LimitError);
  expect(launch).toThrow(`shared memory in bytes is ${bytes}`);
});
