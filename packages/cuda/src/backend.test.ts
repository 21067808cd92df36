import type { BackendDevice } from '@lockstep-gpu/core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeContract, firstDevice, runScenario } from '../../native/test/contract.ts';
import { bytesOf, whole, wordsWith } from '../../native/test/kernels.ts';
import { OPERATIONS, operationData, operationKernel, SAMPLES } from '../test/samples.ts';
import { cuda } from './index.ts';

await describeContract(cuda);

const { info, skipped } = await firstDevice(cuda);

describe.skipIf(skipped)(`PTX on the device${skipped}`, () => {
  let device: BackendDevice;
  beforeAll(async () => {
    device = await cuda.open(info);
  });
  afterAll(() => device.close());

  /** Returns the first buffer. */
  async function run(kernel, contents: Uint8Array[], groups = 1) {
    const buffers = contents.map((bytes) => {
      const range = whole(device.allocate(Math.ceil(bytes.length / 16) * 16), bytes.length);
      device.write(range, bytes, 0);
      return range;
    });
    device.launch(device.compile(kernel), buffers, wordsWith(0), [groups, 1, 1], 1);
    const output = new Uint8Array(contents[0].length);
    device.read(buffers[0], output, 2);
    expect(await device.finish()).toEqual([]);
    return output.buffer;
  }

  test('every exact operation agrees with constant folding on edge values', async () => {
    const operations = OPERATIONS.filter(({ op }) => op !== 'fma' && !op.startsWith('fast'));
    const { groups, input, outputBytes, mismatches } = operationData(operations);
    const output = await run(operationKernel(operations), [new Uint8Array(outputBytes).fill(0xab), input], groups);
    expect(mismatches(new BigUint64Array(output))).toEqual([]);
  });

  test.each(Object.entries(SAMPLES))('%s', async (_, { kernel, start, expected }) => {
    expect(new Int32Array(await run(kernel, [bytesOf(start)]))).toEqual(expected);
  });

  test('a fault loses the device, and rejects every wait', async () => {
    expect(await runScenario(cuda, 'wildStore')).toMatchObject({
      status: 0,
      stdout: 'DeviceLostError DeviceLostError DeviceLostError\ndone',
      stderr: expect.stringContaining('CUDA_ERROR_ILLEGAL_ADDRESS'),
    });
  });
});
