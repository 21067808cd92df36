import { expect, test } from 'vitest';
import { f32, input, isKernel, kernel, LockstepError } from './index.ts';

const good = { name: 'good', params: { x: f32 }, body() {} };

test('isKernel tells a kernel from its definition', () => {
  expect([kernel(good), good, null, () => {}].map(isKernel)).toEqual([true, false, false, false]);
});

test.each([
  [undefined, 'kernel() takes { name, params, body }, not undefined'],
  [{ ...good, name: '' }, '`name` must be a non-empty string'],
  [{ ...good, params: [f32] }, '`params` is an array'],
  [{ ...good, params: { x: 'f32' } }, 'parameter `x` is the string "f32", which is not a type'],
  [{ ...good, params: { x: input } }, 'parameter `x` is a function'],
  [{ ...good, params: { x: input(Float32Array) } }, 'parameter `x` is a buffer of a function'],
  [{ ...good, body: undefined }, '`body` is undefined'],
  [{ ...good, uses: [f32] }, '`uses` is an array'],
  [{ ...good, checked: 0 }, '`checked` is 0'],
  [{ ...good, groupSize: [8, 0] }, '`groupSize` is [8, 0]'],
  [{ ...good, groupSize: 8, launchBox: { default: { nt: 8 } } }, 'both a `groupSize` and a launch box'],
  [{ ...good, launchBox: { nt: 8 } }, 'no `default` entry'],
  [{ ...good, workgroupSize: 8 }, '`workgroupSize` is not an option'],
])('a bad definition is refused (%#)', (definition, message) => {
  expect(() => kernel(definition)).toThrow(LockstepError);
  expect(() => kernel(definition)).toThrow(message);
});
