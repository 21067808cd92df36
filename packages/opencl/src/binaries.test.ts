import { openNativeDevice } from '@lockstep-gpu/native';
import { expect, test } from 'vitest';
import { firstDevice } from '../../native/test/contract.ts';
import { addKernel, bytesOf, whole, wordsWith } from '../../native/test/kernels.ts';
import { loadOpenCLAddon } from './addon.ts';
import { findDevices } from './devices.ts';
import { emitOpenCL } from './emit.ts';
import { explain } from './errors.ts';
import { opencl } from './index.ts';

const { info, skipped } = await firstDevice(opencl);

/** Runs `addKernel` from `source` or `binary`, and gives the result with the binary that was handed over, if any. */
async function run(source, binary) {
  const addon = loadOpenCLAddon();
  const dialect = { print: () => ({ source }), binaryKey: '', explain };
  const device = await openNativeDevice(addon, findDevices(addon)[0].handle, info, dialect);
  const written = [];
  const program = device.compile(addKernel, () => ({ read: () => binary, write: (bytes) => written.push(bytes) }));
  const values = new Uint32Array(1024);
  const range = whole(device.allocate(values.byteLength));
  device.clear(range, 0);
  device.launch(program, [range], wordsWith(5), [1, 1, 1], 1);
  device.read(range, bytesOf(values), 2);
  const [failures, resources] = await Promise.all([device.finish(), device.resources(program)]);
  await device.close();
  expect(failures).toEqual([]);
  expect(resources.sharedBytes).toBeTypeOf('number');
  return { first: values[0], binary: written[0] };
}

test.skipIf(skipped)(`a kept binary stands in for its source, and the source for a refused one${skipped}`, async () => {
  const source = emitOpenCL(addKernel, info);
  const { first, binary } = await run(source);
  expect(first).toBe(5);
  expect(await run('not OpenCL C', binary)).toEqual({ first, binary: undefined });
  expect(await run(source, Uint8Array.of(1, 2, 3))).toEqual({ first, binary: expect.any(Uint8Array) });
});
