import { expect, test } from 'vitest';
import { decodeFailure, decodeLog, decodeLogHeader, ReportLayout } from './report-buffer.ts';

const wordsOf = (array) => [...new Uint32Array(array.buffer)];
const padded = (words, length) => Uint32Array.from({ length }, (_, i) => words[i] ?? 0);
const table = {
  kernel: 'blur',
  sites: [
    { reason: 'bounds', parts: ['index ', ' is out of range'], types: ['i32'], excerpt: '  1 | a[i]' },
    { reason: 'log', parts: ['', ' ', ' ', ' ', ' ', ' ', ''], types: ['f32', 'f32', 'f64', 'i64', 'u32', 'bool'] },
  ],
};

test('a failure names the kernel and shows the line', () => {
  expect(decodeFailure(table, padded([], ReportLayout.slotWords))).toBeUndefined();
  expect(decodeFailure(table, padded([1, 0, -3], ReportLayout.slotWords))).toEqual({
    reason: 'bounds',
    message: 'in kernel "blur": index -3 is out of range\n  1 | a[i]',
  });
  expect(decodeFailure(table, padded([1, 99], ReportLayout.slotWords)).message).toContain('overwritten');
});

test('log values print as they would be written', () => {
  const values = [Float32Array.of(0.1, -0), Float64Array.of(1 / 3), BigInt64Array.of(-(2n ** 60n))].flatMap(wordsOf);
  const record = padded([7, 1, ...values, 4000000000, 1], ReportLayout.logRecordWords);
  expect(decodeLog(record, () => table)).toEqual([
    { slot: 7, text: '0.1 -0 0.3333333333333333 -1152921504606846976 4000000000 true' },
  ]);
  expect(decodeLog(record, () => undefined)).toEqual([]);
});

test('a cursor that overshot counts only the records that exist', () => {
  const { logCapacity } = ReportLayout;
  expect(decodeLogHeader(Uint32Array.of(logCapacity + 9, 40))).toEqual({ records: logCapacity, dropped: 40 });
});
