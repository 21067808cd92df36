/** Interval arithmetic on 32-bit integers and on booleans, which count as 0 and 1. */
import type { OpName } from '../ir/ops.ts';
import type { AccessType, ValueType } from '../ir/types.ts';

export type Range = readonly [min: number, max: number];

export const UNBOUNDED: Range = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

const TYPE_RANGES: Partial<Record<AccessType | ValueType, Range>> = {
  bool: [0, 1],
  i8: [-128, 127],
  u8: [0, 255],
  i16: [-32768, 32767],
  u16: [0, 65535],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
};

export const rangeOfType = (type: AccessType | ValueType): Range => TYPE_RANGES[type] ?? UNBOUNDED;
export const isWithin = (inner: Range, outer: Range): boolean => inner[0] >= outer[0] && inner[1] <= outer[1];
export const union = (a: Range, b: Range): Range => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
export const shifted = (range: Range, by: number): Range => [range[0] + by, range[1] + by];

/** Disjoint ranges meet only in code that never runs, where either will do. */
export function intersection(a: Range, b: Range): Range {
  if (isWithin(a, b) || a[0] > b[1] || b[0] > a[1]) return a;
  return [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
}

/** The least 2^n - 1 that is not below `max`. */
const lowMask = (max: number) => 2 ** (32 - Math.clz32(max)) - 1;

/** For a function that is monotonic in each argument. */
function corners(a: Range, b: Range, f: (a: number, b: number) => number): Range {
  const [p, q, r, s] = [f(a[0], b[0]), f(a[0], b[1]), f(a[1], b[0]), f(a[1], b[1])];
  return [Math.min(p, q, r, s), Math.max(p, q, r, s)];
}

const shiftCounts = (count: Range): Range => (count[1] < 32 ? count : [0, 31]);

/** Bounds the result that an operation on 32-bit integers would have if it did not wrap. */
export function exactRange(op: OpName, a: Range, b: Range): Range {
  switch (op) {
    case 'convert':
    case 'bitcast':
      return a;
    case 'add':
      return [a[0] + b[0], a[1] + b[1]];
    case 'sub':
      return [a[0] - b[1], a[1] - b[0]];
    case 'mul':
      return corners(a, b, (x, y) => x * y);
    case 'neg':
      return [-a[1], -a[0]];
    case 'abs':
      return [Math.max(a[0], -a[1], 0), Math.max(-a[0], a[1])];
    case 'min':
      return corners(a, b, Math.min);
    case 'max':
      return corners(a, b, Math.max);
    case 'div':
      if (b[0] > 0) return corners(a, b, (x, y) => Math.trunc(x / y));
      return b[0] === 0 ? union(a, [0, 0]) : UNBOUNDED;
    case 'rem': {
      const largest = Math.max(-b[0], b[1], 1) - 1;
      return [Math.max(Math.min(a[0], 0), -largest), Math.min(Math.max(a[1], 0), largest)];
    }
    case 'mulHi':
      return a[0] < 0 || b[0] < 0 ? UNBOUNDED : [0, Math.ceil((a[1] * b[1]) / 2 ** 32)];
    case 'and':
      if (a[0] < 0 && b[0] < 0) return UNBOUNDED;
      return [0, a[0] < 0 ? b[1] : b[0] < 0 ? a[1] : Math.min(a[1], b[1])];
    case 'or':
    case 'xor':
      if (a[0] < 0 || b[0] < 0) return UNBOUNDED;
      return [op === 'or' ? Math.max(a[0], b[0]) : 0, Math.min(lowMask(Math.max(a[1], b[1])), a[1] + b[1])];
    case 'shl':
      return corners(a, shiftCounts(b), (x, count) => x * 2 ** count);
    case 'shr':
      return corners(a, shiftCounts(b), (x, count) => Math.floor(x / 2 ** count));
    default:
      return UNBOUNDED;
  }
}
