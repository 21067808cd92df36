import { expect, test } from 'vitest';
import { mockKernel, Outcome, openMock } from '../test/mock-backend.ts';
import { output, u32 } from './index.ts';

test('a launch that throws poisons a view that it was given a copy of', async () => {
  const { device, driver } = await openMock();
  driver.load = () => ({ program: {}, binding: { alignment: 256 } });
  const native = mockKernel({ out: output(u32) }, { groupSize: 1, native: { mock: () => ({ arguments: [] }) } });
  const buffer = device.upload(u32, [1, 2]);
  expect(() => device.launch(native, { outcome: Outcome.throw, out: buffer.view(1) }, { groups: 1 })).toThrow(
    'refused',
  );
  await expect(buffer.read(1)).rejects.toThrow('refused');
  expect(await buffer.read(0, 1)).toEqual(Uint32Array.of(1));
});
