/** Keeps from division and shifts the operands on which devices disagree, so that all give the IR's results. */
import type { Builder } from '../ir/builder.ts';
import { bitWidth, constant, INTEGER_RANGE, isBigInteger, isInteger } from '../ir/scalars.ts';
import type { IntegerType, IrKernel, Op, Statement, Value } from '../ir/types.ts';
import { contains, rewrite } from '../ir/walk.ts';
import { analyzeRanges } from '../optimize/index.ts';
import { uint } from './emit.ts';

type Range = readonly [min: number | bigint, max: number | bigint];
type RangeOf = (value: Value) => Range;

const isDivision = (s: Op) => (s.op === 'div' || s.op === 'rem') && isInteger(s.result.type);
const isPartial = (s: Statement): s is Op => s.kind === 'op' && (isDivision(s) || s.op === 'shl' || s.op === 'shr');

/** Dividing by 1 gives the quotient and the remainder that the IR defines for both bad cases. */
function safeDivisor(b: Builder, dividend: Value, divisor: Value, rangeOf: RangeOf): Value {
  const type = divisor.type as IntegerType;
  const [least] = INTEGER_RANGE[type];
  const canBe = (value: Value, n: bigint) => rangeOf(value)[0] <= n && n <= rangeOf(value)[1];
  const is = (value: Value, n: bigint) => b.op('eq', value, constant(type, n));
  const one = constant(type, 1);
  if (rangeOf(divisor)[0] >= 0) return canBe(divisor, 0n) ? b.op('max', divisor, one) : divisor;

  const bad = canBe(divisor, 0n) ? [is(divisor, 0n)] : [];
  if (canBe(divisor, -1n) && canBe(dividend, least)) {
    bad.push(b.op('and', is(dividend, least), is(divisor, -1n)));
  }
  if (bad.length === 0) return divisor;
  return b.op('select', bad[1] ? b.op('or', bad[0]!, bad[1]) : bad[0]!, one, divisor);
}

function safeCount(b: Builder, shifted: Value, count: Value, rangeOf: RangeOf): Value {
  const width = bitWidth(shifted.type);
  return rangeOf(count)[1] < width ? count : b.op('and', count, uint(width - 1));
}

export function guardIntegers(kernel: IrKernel): IrKernel {
  if (![kernel, ...kernel.functions].some(({ body }) => contains(body, isPartial))) return kernel;
  let analysis: RangeOf | undefined;
  const rangeOf: RangeOf = (value) => {
    if (value.kind === 'constant') return [value.value as number | bigint, value.value as number | bigint];
    if (isBigInteger(value.type)) return INTEGER_RANGE[value.type];
    analysis ??= analyzeRanges(kernel);
    return analysis(value);
  };
  return rewrite(kernel, (s, b) => {
    if (!isPartial(s)) return undefined;
    const [left, right] = s.args as [Value, Value];
    const safe = (isDivision(s) ? safeDivisor : safeCount)(b, left, right, rangeOf);
    if (safe === right) return undefined;
    b.emit({ ...s, args: [left, safe] });
    return [s.result];
  });
}
