/** The conformance suite's reference numbers, as the fuzzer needs them. */
import { decompose, type FloatName, fromBits, narrow } from '@lockstep-gpu/conformance/numbers';

export const roundTo = (type: FloatName, x: number): number => narrow(type, x) as number;

export const floatFromBits = (type: 'f32' | 'f64', bits: bigint): number => fromBits(type, bits) as number;

/** The value of the lowest set bit of a finite number. */
export function lowestBit(x: number): number {
  if (x === 0) return Number.POSITIVE_INFINITY;
  const [significand, exponent] = decompose(x);
  return Number(significand & -significand) * 2 ** exponent;
}
