import { expect, test } from 'vitest';
import { exportsWithoutRows } from './rows.ts';

test('every operation of the library has a row in the survey', () => {
  expect(exportsWithoutRows()).toEqual([]);
});
