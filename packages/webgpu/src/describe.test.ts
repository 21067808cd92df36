import { expect, test } from 'vitest';
import { describeAdapter } from './describe.ts';

const described = (info, limits = {}) =>
  describeAdapter(
    {
      features: new Set(['subgroups']),
      limits,
      info: { vendor: '', architecture: '', device: '', description: '', ...info },
    },
    0,
  );

test.each([
  [{ vendor: 'nvidia', device: 'nvidia-h100-80gb-hbm3' }, 'NVIDIA H100 80GB HBM3', 'sm_90'],
  [{ vendor: 'nvidia', architecture: 'ampere', device: 'nvidia-a100-sxm4' }, 'NVIDIA A100 SXM4', 'sm_80'],
  [{ vendor: 'nvidia', architecture: 'ampere', device: 'nvidia-rtx-a1000' }, 'NVIDIA RTX A1000', 'sm_86'],
  [{ vendor: 'nvidia', architecture: 'lovelace' }, 'NVIDIA Lovelace', 'sm_89'],
  [{ vendor: 'apple', architecture: 'metal-3', device: '0x0000', description: 'Apple M2' }, 'Apple M2', undefined],
  [{}, 'WebGPU device', undefined],
])('names the adapter %o', (info, name, architecture) => {
  expect(described(info)).toMatchObject({ name, architecture });
});

test.each([
  [32, 32, 32],
  [8, 32, 0],
  [64, 64, 0],
  [undefined, undefined, 0],
])('takes subgroups of %s to %s threads as size %s', (subgroupMinSize, subgroupMaxSize, size) => {
  expect(described({ subgroupMinSize, subgroupMaxSize }).features.subgroupSize).toBe(size);
});

test('keeps the largest buffer to a size that can be bound whole', () => {
  const { limits } = described({}, { maxBufferSize: 2 ** 40, maxStorageBufferBindingSize: 2 ** 31 - 4 });
  expect(limits.maxBufferBytes).toBe(2 ** 31 - 16);
});
