/** The language's operations on integers and booleans: how each is written, and what it means. */
import { type IntegerType, type NarrowType, type Operation, type Type, widthOf } from '../program.ts';

export const INTEGERS = ['i32', 'u32', 'i64', 'u64'] as const;
export const NARROW = ['i8', 'u8', 'i16', 'u16'] as const;

export const wrap = (type: IntegerType | NarrowType, x: bigint): bigint =>
  type[0] === 'i' ? BigInt.asIntN(widthOf(type), x) : BigInt.asUintN(widthOf(type), x);

const onIntegers = (
  template: string,
  params: readonly Type[],
  result: IntegerType | 'bool',
  weight: number,
  f: (a: bigint, b: bigint, c: bigint, d: bigint) => bigint | number | boolean,
): Operation => ({
  template,
  params,
  result,
  weight,
  run(args: readonly bigint[]) {
    const exact = f(args[0]!, args[1]!, args[2]!, args[3]!);
    return result === 'bool' ? (exact as boolean) : wrap(result, BigInt(exact));
  },
});

const quotient = (a: bigint, b: bigint) => (b === 0n ? a : a / b);
const remainder = (a: bigint, b: bigint) => (b === 0n ? 0n : a % b);
const floored = (a: bigint, b: bigint) => quotient(a, b) - (remainder(a, b) * b < 0n ? 1n : 0n);
const least = (a: bigint, b: bigint) => (a < b ? a : b);
const greatest = (a: bigint, b: bigint) => (a > b ? a : b);

function arithmeticOn(type: IntegerType): Operation[] {
  const width = widthOf(type);
  const [one, two] = [[type], [type, type]];
  const unsigned = (a: bigint) => BigInt.asUintN(width, a);
  /** Lowest first. */
  const bits = (a: bigint) => Array.from({ length: width }, (_, i) => (a >> BigInt(i)) & 1n);
  const zerosBefore = (list: bigint[]) => [...list, 1n].indexOf(1n);
  return [
    onIntegers('($0 + $1)', two, type, 8, (a, b) => a + b),
    onIntegers('($0 - $1)', two, type, 5, (a, b) => a - b),
    onIntegers('($0 * $1)', two, type, 5, (a, b) => a * b),
    onIntegers('($0 % $1)', two, type, width === 32 ? 2 : 0.5, remainder),
    onIntegers(width === 32 ? 'Math.trunc($0 / $1)' : '($0 / $1)', two, type, width === 32 ? 1.5 : 0.5, quotient),
    onIntegers(type[0] === 'i' ? '(-$0)' : `gpu.${type}(-$0)`, one, type, 1, (a) => -a),
    onIntegers(width === 32 ? '($0 ** 3)' : '($0 ** 3n)', one, type, 0.3, (a) => a * a * a),
    onIntegers('Math.abs($0)', one, type, 1, (a) => greatest(a, -a)),
    onIntegers('Math.min($0, $1)', two, type, 1.5, least),
    onIntegers('Math.max($0, $1)', two, type, 1.5, greatest),
    onIntegers('gpu.clamp($0, $1, $2)', [type, ...two], type, 0.3, (a, b, c) => least(greatest(a, b), c)),
    onIntegers(
      'gpu.dot(gpu.vec2($0, $1), gpu.vec2($2, $3))',
      [...two, ...two],
      type,
      0.1,
      (a, b, c, d) => a * c + b * d,
    ),
    onIntegers('gpu.mulHi($0, $1)', two, type, 0.7, (a, b) => (a * b) >> BigInt(width)),
    onIntegers('gpu.clz($0)', one, 'i32', 0.4, (a) => zerosBefore(bits(a).reverse())),
    onIntegers('gpu.ctz($0)', one, 'i32', 0.4, (a) => zerosBefore(bits(a))),
    onIntegers('gpu.popcount($0)', one, 'i32', 0.4, (a) => bits(a).reduce((sum, bit) => sum + bit)),
    onIntegers('gpu.reverseBits($0)', one, type, 0.5, (a) => bits(a).reduce((sum, bit) => 2n * sum + bit)),
    onIntegers('gpu.rotateLeft($0, $1)', [type, 'i32'], type, 0.4, (a, count) => {
      const shifted = unsigned(a) << (count & BigInt(width - 1));
      return shifted | (shifted >> BigInt(width));
    }),
  ];
}

/** On 32 bits these are JavaScript's own, which read every operand as an i32. */
function bitwiseOn(type: IntegerType): Operation[] {
  const result = widthOf(type) === 32 ? 'i32' : type;
  const weight = type === 'u32' ? 0.3 : 1;
  const two = [type, type];
  const count = (b: bigint) => b & BigInt(widthOf(type) - 1);
  return [
    onIntegers('($0 & $1)', two, result, 4 * weight, (a, b) => a & b),
    onIntegers('($0 | $1)', two, result, 2 * weight, (a, b) => a | b),
    onIntegers('($0 ^ $1)', two, result, 2 * weight, (a, b) => a ^ b),
    onIntegers('(~$0)', [type], result, weight, (a) => ~a),
    onIntegers('($0 << $1)', two, result, 2 * weight, (a, b) => a << count(b)),
    onIntegers('($0 >> $1)', two, result, 2 * weight, (a, b) => wrap(result, a) >> count(b)),
  ];
}

const on32Bits = (type: 'i32' | 'u32'): Operation[] => [
  onIntegers('($0 >>> $1)', [type, type], 'u32', 2, (a, b) => wrap('u32', a) >> (b & 31n)),
  onIntegers('Math.floor($0 / $1)', [type, type], type, 1.5, floored),
  onIntegers('Math.ceil($0 / $1)', [type, type], type, 0.5, (a, b) => -floored(-a, b)),
  onIntegers('(($0 / $1) | 0)', [type, type], 'i32', 0.5, quotient),
  onIntegers('Math.imul($0, $1)', [type, 'i32'], 'i32', 0.3, (a, b) => a * b),
  onIntegers(`gpu.${type}($0 - $1)`, ['i32', 'u32'], type, 0.4, (a, b) => a - b),
  onIntegers(`gpu.${type}($0 * $1)`, ['u32', 'i32'], type, 0.4, (a, b) => a * b),
];

function between(from: IntegerType, to: IntegerType): Operation[] {
  const weight = from === to ? 1.5 : 0.15;
  const pair = [from, to];
  const comparisons = [
    onIntegers('($0 < $1)', pair, 'bool', 2 * weight, (a, b) => a < b),
    onIntegers('($0 <= $1)', pair, 'bool', weight, (a, b) => a <= b),
    onIntegers('($0 > $1)', pair, 'bool', weight, (a, b) => a > b),
    onIntegers('($0 >= $1)', pair, 'bool', weight, (a, b) => a >= b),
    onIntegers('($0 === $1)', pair, 'bool', weight / 2, (a, b) => a === b),
    onIntegers('($0 !== $1)', pair, 'bool', weight / 2, (a, b) => a !== b),
  ];
  if (from === to) return comparisons;
  const cast = onIntegers(`gpu.bitcast(gpu.${to}, $0)`, [from], to, 0.5, (a) => a);
  return [
    ...comparisons,
    onIntegers(`gpu.${to}($0)`, [from], to, 2.5, (a) => a),
    ...(widthOf(from) === widthOf(to) ? [cast] : []),
  ];
}

export const INTEGER_OPERATIONS: readonly Operation[] = [
  ...INTEGERS.flatMap((type) => [
    ...arithmeticOn(type),
    ...bitwiseOn(type),
    ...INTEGERS.flatMap((other) => between(type, other)),
    ...NARROW.map((narrow) => onIntegers(`gpu.${narrow}($0)`, [type], 'i32', 0.15, (a) => wrap(narrow, a))),
    onIntegers('(!$0)', [type], 'bool', 0.4, (a) => a === 0n),
    onIntegers(`gpu.${type}($0)`, ['bool'], type, 1, BigInt),
  ]),
  ...on32Bits('i32'),
  ...on32Bits('u32'),
  onIntegers('(!$0)', ['bool'], 'bool', 2, (a) => !a),
  onIntegers('($0 === $1)', ['bool', 'bool'], 'bool', 0.5, (a, b) => a === b),
  onIntegers('($0 !== $1)', ['bool', 'bool'], 'bool', 0.5, (a, b) => a !== b),
];
