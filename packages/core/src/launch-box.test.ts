import { expect, test } from 'vitest';
import { mockKernel, TARGET } from '../test/mock-backend.ts';
import { KernelError } from './index.ts';

const boxOn = (launchBox, backend, vendor, architecture?) =>
  mockKernel({}, { launchBox }).boxFor({ ...TARGET, backend, vendor, architecture });

test('vt defaults to 1, vt0 to the merged vt, and occ to 0', () => {
  expect(boxOn({ default: { nt: 64 } }, 'cpu', 'js')).toEqual({ nt: 64, vt: 1, vt0: 1, occ: 0 });
  const table = { default: { nt: 64, vt: 3, tile: 8 }, cpu: { vt: 7 } };
  expect(boxOn(table, 'cpu', 'js')).toEqual({ nt: 64, vt: 7, vt0: 7, occ: 0, tile: 8 });
});

test('each more specific entry overrides the one before, in whatever order they are written', () => {
  const keys = ['default', 'opencl', 'nvidia', 'sm_90', 'opencl:nvidia', 'opencl:sm_90'];
  for (let count = 1; count <= keys.length; count++) {
    const entries = keys.slice(0, count).map((key, i) => [key, { nt: i + 1 }]);
    expect(boxOn(Object.fromEntries(entries.reverse()), 'opencl', 'nvidia', 'sm_90').nt).toBe(count);
  }
});

test.each([
  ['sm_20', 1, 1],
  ['sm_35', 35, 2],
  ['sm_75', 35, 2],
  ['sm_90', 80, 1],
  ['sm_120', 100, 1],
  [undefined, 1, 1],
])('%s takes only the nearest architecture at or below it', (architecture, nt, vt) => {
  const table = { default: { nt: 1 }, sm_100: { nt: 100 }, sm_35: { nt: 35, vt: 2 }, sm_80: { nt: 80 } };
  expect(boxOn(table, 'cuda', 'nvidia', architecture)).toMatchObject({ nt, vt });
});

test('combined keys apply to their backend alone, and also take the nearest architecture', () => {
  const table = { default: { nt: 1 }, 'opencl:sm_70': { nt: 2 }, 'webgpu:nvidia': { nt: 3 } };
  const sizes = ['cuda', 'opencl', 'webgpu'].map((backend) => boxOn(table, backend, 'nvidia', 'sm_90').nt);
  expect(sizes).toEqual([1, 2, 3]);
});

test('a function gives the table for a target, and is checked like any other', () => {
  expect(boxOn(({ limits }) => ({ default: { nt: limits.maxSharedBytes / 128 } }), 'cpu', 'js').nt).toBe(128);
  expect(() => boxOn(() => ({ cpu: { nt: 1 } }), 'cpu', 'js')).toThrow('no `default` entry');
});

test.each(['sm90', 'SM_90', 'sm_9x', 'sm-90', 'nvidia:webgpu', 'sm_90:cuda', 'cuda:', 'a:b:c', 'cuda:default', 'a b'])(
  'the key %j is refused',
  (key) => {
    const define = () => mockKernel({}, { launchBox: { default: { nt: 1 }, [key]: {} } });
    expect(define).toThrow(KernelError);
    expect(define).toThrow(`"${key}" has a malformed key`);
  },
);

test.each([
  [{ nt: 0 }, 'sets `nt` to 0'],
  [{ vt: 1.5 }, 'sets `vt` to 1.5'],
  [{ occ: -1 }, 'sets `occ` to -1'],
  [{ nt: undefined }, 'sets `nt` to undefined'],
  [{ tiles: 4 }, 'sets `tiles`, which `default` lacks'],
  [{ tile: '4' }, 'Give a number'],
  [128, 'is 128'],
])('the entry %j is refused', (entry, message) => {
  expect(() => mockKernel({}, { launchBox: { default: { nt: 1, tile: 2 }, sm_20: entry } })).toThrow(message);
});
