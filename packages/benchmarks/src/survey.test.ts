import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { expect, test, vi } from 'vitest';
import { SURVEY, survey } from './survey.ts';

// Timing is most of the cost, and is not what is tested.
vi.mock('./measure.ts', () => ({
  timeBatch: async () => 1e-6,
  async measureChecked(_device, { run, check }) {
    run();
    await check();
    return 1;
  },
}));

const LITTLE_MEMORY = 2 ** 18;
const small = { ...cpu, devices: async () => [{ ...(await cpu.devices())[0], memoryBytes: LITTLE_MEMORY }] };
const SIZES = { launch: '64 threads', matmul: '64×64×64', fft: '2 transforms' };

test.each(Object.keys(SURVEY))('%s passes its check, and grows no further than memory allows', async (name) => {
  const device = await openDevice(small);
  const { size } = await survey(device, name).finally(() => device.close());
  expect(size).toBe(SIZES[name] ?? '2^12 items');
});
