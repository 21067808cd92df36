/**
 * Integer division by a constant, as a multiplication by its reciprocal (Granlund and Montgomery, 1994). C compilers do
 * this themselves; the PTX assembler does not, even for a power of two.
 */
import {
  type Builder,
  bitWidth,
  constant,
  type IrKernel,
  isInteger,
  isSigned,
  rewrite,
  type Value,
} from '@lockstep-gpu/compiler';

/** The least `shift`, and its `multiplier`, for which 2^(width + shift) / divisor is close enough when rounded up. */
function reciprocal(divisor: bigint, width: bigint, dividendBits: bigint) {
  for (let shift = 0n; ; shift++) {
    const scale = 1n << (width + shift);
    const multiplier = scale / divisor + 1n;
    if ((multiplier * divisor - scale) << dividendBits <= scale) return { multiplier, shift };
  }
}

/** The magnitude of `divisor` is at least 2. */
export function quotientBy(b: Builder, dividend: Value, divisor: bigint): Value {
  const { type } = dividend;
  const width = BigInt(bitWidth(type));
  const shr = (value: Value, count: bigint) => (count ? b.op('shr', value, constant('u32', count)) : value);
  const magnitude = divisor < 0n ? -divisor : divisor;
  const signed = isSigned(type);
  if (!signed && (divisor & (divisor - 1n)) === 0n) return shr(dividend, BigInt(divisor.toString(2).length - 1));

  const dividendBits = signed ? width - 1n : width;
  const { multiplier, shift } = reciprocal(magnitude, width, dividendBits);
  const high = b.op('mulHi', dividend, constant(type, multiplier));
  // A multiplier too large for the type has lost 2^width, and so the product has lost one dividend.
  const wrapped = multiplier >> dividendBits > 0n;
  if (!signed) {
    return wrapped ? shr(b.op('add', shr(b.op('sub', dividend, high), 1n), high), shift - 1n) : shr(high, shift);
  }
  const floor = shr(wrapped ? b.op('add', high, dividend) : high, shift);
  const sign = shr(dividend, width - 1n);
  return divisor < 0n ? b.op('sub', sign, floor) : b.op('sub', floor, sign);
}

export const replaceConstantDivision = (kernel: IrKernel): IrKernel =>
  rewrite(kernel, (s, b) => {
    if (s.kind !== 'op' || (s.op !== 'div' && s.op !== 'rem') || !isInteger(s.result.type)) return undefined;
    const [dividend, divisor] = s.args as [Value, Value];
    if (divisor.kind !== 'constant' || Math.abs(Number(divisor.value)) < 2) return undefined;
    const quotient = quotientBy(b, dividend, BigInt(divisor.value));
    return [s.op === 'div' ? quotient : b.op('sub', dividend, b.op('mul', quotient, divisor))];
  });
