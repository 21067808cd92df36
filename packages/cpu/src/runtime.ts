/** Everything exported here is in scope, under its own name, in generated code. */
import { foldOp } from '@lockstep-gpu/compiler';

export { coerceLiteral, fromHalfBits, roundHalfEven, toHalfBits } from '@lockstep-gpu/compiler';
export { fma32, fma64, fmaArgs } from './fma.ts';

const scratch = new ArrayBuffer(8);
export const scratchI32 = new Int32Array(scratch);
export const scratchF32 = new Float32Array(scratch);
export const scratchI64 = new BigInt64Array(scratch);
export const scratchF64 = new Float64Array(scratch);

const QUIET = 0x400000;

/** Widening a signalling f32 NaN makes it quiet, so the double's last bit, which no f32 uses, remembers that it was not. */
export function nanFromBits(bits: number): number {
  scratchI32[0] = (bits << 29) | (bits & QUIET ? 0 : 1);
  scratchI32[1] = (bits & 0x80000000) | 0x7ff80000 | ((bits & 0x7fffff) >> 3);
  return scratchF64[0]!;
}

export function nanToBits(nan: number): number {
  scratchF64[0] = nan;
  const [low, high] = [scratchI32[0]!, scratchI32[1]!];
  const payload = ((high << 3) | (low >>> 29)) & (QUIET - 1);
  return (high & 0x80000000) | 0x7f800000 | (low & 1 && payload ? 0 : QUIET) | payload;
}

export const saturate64 = (x: number, type: 'i64' | 'u64') => foldOp('saturate', [x], 'f64', type);

export function popcount32(x: number): number {
  const pairs = (x - ((x >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function popcount64(x: bigint): number {
  scratchI64[0] = x;
  return popcount32(scratchI32[0]!) + popcount32(scratchI32[1]!);
}

export function clz64(x: bigint): number {
  scratchI64[0] = x;
  return scratchI32[1] ? Math.clz32(scratchI32[1]) : 32 + Math.clz32(scratchI32[0]!);
}
