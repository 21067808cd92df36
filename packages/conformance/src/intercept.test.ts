import { expect, test } from 'vitest';
import { interceptLaunches } from './intercept.ts';

test('an interceptor stays in place while inner ones come and go', () => {
  const seen: string[] = [];
  const device = { launch: () => seen.push('device') };
  const passOn = (name: string) => () => seen.push(name) && device.launch();
  const endOuter = interceptLaunches(device, passOn('outer'));
  const endInner = interceptLaunches(device, passOn('inner'));
  for (const end of [() => {}, endInner, endOuter, () => {}]) {
    device.launch();
    end();
  }
  expect(seen.join(' ')).toBe('inner outer device inner outer device outer device device');
});
