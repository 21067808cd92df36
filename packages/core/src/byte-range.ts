import type { ByteRange } from './backend.ts';

/** The alignment and the unit of size of every allocation, and the widest access. */
export const ALIGNMENT = 16;

export const padded = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

export const subrange = (range: ByteRange, offset: number, byteLength: number): ByteRange => ({
  allocation: range.allocation,
  byteOffset: range.byteOffset + offset,
  byteLength,
});

export const endOf = (range: ByteRange): number => range.byteOffset + range.byteLength;

export const overlap = (a: ByteRange, b: ByteRange): boolean =>
  a.allocation === b.allocation && Math.max(a.byteOffset, b.byteOffset) < Math.min(endOf(a), endOf(b));
