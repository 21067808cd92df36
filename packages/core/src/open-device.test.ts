import { expect, test } from 'vitest';
import { mockBackend } from '../test/mock-backend.ts';
import { ArgumentError, BackendUnavailableError, openDevice } from './index.ts';

const missing = (name) => ({ ...mockBackend(name), devices: () => Promise.reject(new Error(`no ${name} driver`)) });
const two = mockBackend('two', ['Alpha 100', 'Beta 200']);

test('opens the first backend that has a device, and says what it emulates', async () => {
  const device = await openDevice([missing('a'), two, mockBackend()]);
  expect(device.info.name).toBe('Alpha 100');
  expect(device.support).toMatchObject({ f64: 'native', subgroups: 'emulated' });
});

test.each([1, 'beta'])('picks the device %j', async (device) => {
  expect((await openDevice([mockBackend(), two], { device })).info.name).toBe('Beta 200');
});

test('gives every reason when none opens', async () => {
  const error = await openDevice([missing('a'), two], { device: 'gamma' }).catch((error) => error);
  expect(error).toBeInstanceOf(BackendUnavailableError);
  expect(error.message.split('\n')).toEqual([
    'no device could be opened',
    '  a: no a driver',
    '  two: no device matches "gamma"; it has 0 (Alpha 100), 1 (Beta 200)',
  ]);
});

test.each([
  [[]],
  ['cuda'],
  [undefined],
  [[two, null]],
  [two, { device: -1 }],
  [two, { onLog: 1 }],
  [two, { devise: 0 }],
  [two, []],
  [two, Promise.resolve({})],
])('refuses malformed arguments (%#)', (backends, options) =>
  expect(openDevice(backends, options)).rejects.toThrow(ArgumentError),
);

test('`await using` closes the device', async () => {
  {
    await using _ = await openDevice(two);
  }
  expect(two.driver.closed).toBe(true);
});
