import { LimitError } from '@lockstep-gpu/core';
import { expect, test } from 'vitest';
import { describeContract } from '../../native/test/contract.ts';
import { explain } from './errors.ts';
import { opencl } from './index.ts';

await describeContract(opencl);

test("a group over the kernel's own limit is a LimitError", () => {
  const program = { id: 0, name: 'blur', groupSize: [32, 32, 1], argumentWords: 8 };
  const error = explain({ call: 'clEnqueueNDRangeKernel', code: -54, log: '', amount: 256 }, program);
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toBe(`the group size of kernel "blur" is 1024, over the device's limit for that kernel of 256`);
});

test('only an NVIDIA target claims subgroups and float atomics', () => {
  expect(opencl.offlineTarget().features).toMatchObject({ subgroupSize: 0, floatAtomicAdd: false });
  expect(opencl.offlineTarget('sm_90')).toMatchObject({
    vendor: 'nvidia',
    architecture: 'sm_90',
    features: { subgroupSize: 32, floatAtomicAdd: true },
  });
});
