import { expect, test } from 'vitest';
import { Recent } from './recent.ts';

test('the entry that has gone unused for longest is dropped', () => {
  const recent = new Recent<string, number>(3, (a, b) => a.toLowerCase() === b.toLowerCase());
  for (const [value, key] of ['a', 'b', 'c'].entries()) recent.add(key, value);
  expect(recent.find('A')).toBe(0);
  recent.add('d', 3);
  expect(['a', 'b', 'c', 'd'].map((key) => recent.find(key))).toEqual([0, undefined, 2, 3]);
});
