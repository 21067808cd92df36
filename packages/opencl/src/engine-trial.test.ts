import { expect, test } from 'vitest';
import { firstDevice } from '../../native/test/contract.ts';
import { provenInfo } from './engine-trial.ts';
import { opencl } from './index.ts';
import { HOPPER_SHARED_BYTES } from './target.ts';

const { info, skipped } = await firstDevice(opencl);

test.skipIf(skipped)(`a trial grants the tile engine only where it works${skipped}`, async () => {
  const unproven = {
    ...info,
    features: { ...info.features, tileEngine: true },
    limits: { ...info.limits, maxSharedBytes: HOPPER_SHARED_BYTES },
  };
  expect(await provenInfo(opencl, { info, unproven })).toBe(info.features.tileEngine ? unproven : info);
});

test.skipIf(skipped)(`a trial whose sums are wrong grants nothing${skipped}`, async () => {
  const other = { ...info, index: 99 };
  const unproven = { ...info, features: { ...info.features, tileEngine: false } };
  const limits = { ...info.limits, maxSharedBytes: HOPPER_SHARED_BYTES };
  expect(await provenInfo(opencl, { info: other, unproven: { ...unproven, limits } })).toBe(other);
});
