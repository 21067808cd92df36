/** Pieces of the routines that take 64-bit integers as 32-bit words. Shift counts are masked, as in JavaScript. */
import { helper } from '../frontend/capture.ts';
import { gpu } from '../language/gpu.ts';

export const low = helper({ uses: () => [gpu], body: (x: bigint | number) => gpu.u32(x) });

export const high = helper({ uses: () => [gpu], body: (x: bigint | number) => gpu.u32(gpu.u64(x) >> 32n) });

export const join = helper({
  uses: () => [gpu],
  body: (lowWord: number, highWord: number) => (gpu.u64(gpu.u32(highWord)) << 32n) | gpu.u64(gpu.u32(lowWord)),
});

/** Both values are computed first, so this is a select and never a branch. */
export const pick = <T>(condition: boolean, a: T, b: T): T => (condition ? a : b);

/** The bits that `word >>> count` drops, at the top of a word. Two steps, because a shift by 32 would be one by 0. */
export const droppedRight = (word: number, count: number) => (word << 1) << ~count;

export const funnelRight = helper({
  uses: () => [gpu, droppedRight],
  body: (lower: number, upper: number, count: number) => gpu.u32((lower >>> count) | droppedRight(upper, count)),
});

export const funnelLeft = helper({
  uses: () => [gpu],
  body: (lower: number, upper: number, count: number) => gpu.u32((upper << count) | ((lower >>> 1) >>> ~count)),
});

/** Sets the lowest bit if `lost` has any set. Rounding needs to know no more than that about bits far below. */
export const withSticky = helper({
  uses: () => [gpu],
  body: (word: number, lost: number) => word | Math.min(gpu.u32(lost), 1),
});

export const wordProduct = helper({
  uses: () => [gpu, join],
  body: (a: number, b: number) => join(a * b, gpu.mulHi(a, b)),
});

/** Shifts that are generic over i32 and i64. TypeScript sees both as numbers. */
export const shiftLeft = helper({
  uses: () => [gpu],
  body: (x: number, count: number) => x << gpu.cast(gpu.typeOf(x), count),
});

export const shiftRight = helper({
  uses: () => [gpu],
  body: (x: number, count: number) => x >> gpu.cast(gpu.typeOf(x), count),
});

export const isSignedType = helper({
  uses: () => [gpu],
  body: (type: unknown) => type === gpu.i32 || type === gpu.i64,
});

export const isWideType = helper({
  uses: () => [gpu],
  body: (type: unknown) => type === gpu.i64 || type === gpu.u64 || type === gpu.f64,
});

/** Whether an integer of any type is below zero, from its top word alone. */
export const isNegative = helper({
  uses: () => [gpu, high, isSignedType, isWideType],
  body: (x: bigint | number) => isSignedType(gpu.typeOf(x)) && gpu.i32(isWideType(gpu.typeOf(x)) ? high(x) : x) < 0,
});
