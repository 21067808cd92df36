/** The table of pure operations. It drives typing, folding, legalisation and the reference page. */
import {
  bitWidth,
  coerceLiteral,
  fromHalfBits,
  INTEGER_RANGE,
  isFloat,
  reinterpret,
  roundHalfEven,
  toHalfBits,
} from './scalars.ts';
import type { IntegerType, Literal, ValueType } from './types.ts';

/** Gives the exact result, which `foldOp` then wraps or rounds; or undefined, which leaves it to the device. */
type Fold = (args: readonly Literal[], type: ValueType, resultType: ValueType) => Literal | undefined;

/** One row of the table of operations. */
export interface OpInfo {
  /** `T` stands for one of `types`, the same throughout. */
  readonly params: readonly ('T' | ValueType)[];
  readonly types: readonly ValueType[];
  /** A list means that the statement's result register picks one. */
  readonly result: 'T' | ValueType | readonly ValueType[];
  /** A backend prints it only if it lists it in `Features.nativeOps`; otherwise a library routine stands in. */
  readonly optional?: true;
  readonly commutative?: true;
  /** The bound on a float result's error in units in the last place. Absent: exact, or correctly rounded. */
  readonly ulp?: number;
  /** The bound for f32 where `Features.ieeeF32` is false, if wider. */
  readonly relaxedUlp?: number;
  /** For the hardware's approximations, which have a bound on part of their domain only. */
  readonly approximate?: string;
  readonly summary: string;
  readonly fold?: Fold;
}

const INTEGERS = ['i32', 'u32', 'i64', 'u64'] as const;
const FLOATS = ['f32', 'f64'] as const;
const NUMBERS = [...INTEGERS, ...FLOATS] as const;
const BITS = ['bool', ...INTEGERS] as const;
const ALL = ['bool', ...NUMBERS] as const;

const shape =
  (...params: OpInfo['params']) =>
  (types: OpInfo['types'], summary: string, fold?: Fold, more?: Partial<OpInfo>): OpInfo => ({
    params,
    types,
    result: 'T',
    summary,
    fold,
    ...more,
  });
const unary = shape('T');
const binary = shape('T', 'T');

const onFloats =
  (f: (...args: number[]) => Literal): Fold =>
  (args) =>
    f(...(args as number[]));
const onIntegers =
  (f: (a: bigint, b: bigint, width: bigint) => bigint | number): Fold =>
  ([a, b], type) =>
    f(BigInt(a!), BigInt(b ?? 0), BigInt(bitWidth(type)));
const onNumbers =
  (floats: (a: number, b: number) => number, integers: (a: bigint, b: bigint) => bigint): Fold =>
  (args, type, resultType) =>
    (isFloat(type) ? onFloats(floats) : onIntegers(integers))(args, type, resultType);
const binaryDigits = (a: bigint, width: bigint) =>
  BigInt.asUintN(Number(width), a).toString(2).padStart(Number(width), '0');
const leadingZeros = (digits: string) => `${digits}1`.indexOf('1');
const reversed = (digits: string) => [...digits].reverse().join('');

const foldSaturate: Fold = ([x], _, resultType) => {
  const [min, max] = INTEGER_RANGE[resultType as IntegerType];
  const whole = Math.trunc(x as number) || 0;
  return whole <= min ? min : whole >= max ? max : whole;
};

const commutative = { commutative: true } as const;
const optional = { optional: true } as const;
const test = { result: 'bool' } as const;
const count = { result: 'i32' } as const;

/** Left unfolded, so that a constant and a run-time argument give the same bits. */
const maths = (summary: string, build = unary) => build(FLOATS, summary, undefined, { ...optional, ulp: 4 });
const fast = (summary: string, approximate: string, build = unary) =>
  build(['f32'], summary, undefined, { ...optional, approximate });

const TABLE = {
  add: binary(
    NUMBERS,
    'Sum; integers wrap.',
    onNumbers(
      (a, b) => a + b,
      (a, b) => a + b,
    ),
    commutative,
  ),
  sub: binary(
    NUMBERS,
    'Difference; integers wrap.',
    onNumbers(
      (a, b) => a - b,
      (a, b) => a - b,
    ),
  ),
  mul: binary(
    NUMBERS,
    'Product; integers wrap.',
    onNumbers(
      (a, b) => a * b,
      (a, b) => a * b,
    ),
    commutative,
  ),
  div: binary(
    NUMBERS,
    'Quotient. Integers truncate; x / 0 is x, and the least integer divided by -1 is itself.',
    onNumbers(
      (a, b) => a / b,
      (a, b) => (b ? a / b : a),
    ),
    { relaxedUlp: 2.5 },
  ),
  rem: binary(
    INTEGERS,
    'Remainder with the sign of the dividend; x % 0 is 0.',
    onIntegers((a, b) => (b ? a % b : 0n)),
  ),
  neg: unary(
    NUMBERS,
    'Negation; integers wrap.',
    onNumbers(
      (a) => -a,
      (a) => -a,
    ),
  ),
  abs: unary(
    ['i32', 'i64', ...FLOATS],
    'Magnitude; integers wrap.',
    onNumbers(Math.abs, (a) => (a < 0n ? -a : a)),
  ),
  min: binary(INTEGERS, 'The lesser.', ([a, b]) => (a! < b! ? a : b), commutative),
  max: binary(INTEGERS, 'The greater.', ([a, b]) => (a! > b! ? a : b), commutative),
  mulHi: binary(
    INTEGERS,
    'The high half of the full product.',
    onIntegers((a, b, width) => (a * b) >> width),
    {
      ...commutative,
      ...optional,
    },
  ),

  and: binary(
    BITS,
    'Bitwise and.',
    onIntegers((a, b) => a & b),
    commutative,
  ),
  or: binary(
    BITS,
    'Bitwise or.',
    onIntegers((a, b) => a | b),
    commutative,
  ),
  xor: binary(
    BITS,
    'Bitwise exclusive or.',
    onIntegers((a, b) => a ^ b),
    commutative,
  ),
  not: unary(BITS, 'Bitwise complement.', ([a], type) => (type === 'bool' ? !a : ~BigInt(a!))),
  shl: shape('T', 'u32')(
    INTEGERS,
    'Shift left; the count is masked.',
    onIntegers((a, b, width) => a << (b % width)),
  ),
  shr: shape('T', 'u32')(
    INTEGERS,
    'Shift right, keeping the sign of a signed type; the count is masked.',
    onIntegers((a, b, width) => a >> (b % width)),
  ),
  clz: unary(
    INTEGERS,
    'Leading zero bits.',
    onIntegers((a, _, width) => leadingZeros(binaryDigits(a, width))),
    count,
  ),
  ctz: unary(
    INTEGERS,
    'Trailing zero bits.',
    onIntegers((a, _, width) => leadingZeros(reversed(binaryDigits(a, width)))),
    { ...count, ...optional },
  ),
  popcount: unary(
    INTEGERS,
    'Set bits.',
    onIntegers((a, _, width) => binaryDigits(a, width).replaceAll('0', '').length),
    count,
  ),
  reverseBits: unary(
    INTEGERS,
    'The bits in reverse order.',
    onIntegers((a, _, width) => BigInt(`0b${reversed(binaryDigits(a, width))}`)),
    optional,
  ),

  eq: binary(ALL, 'Equal; false for NaN.', ([a, b]) => a === b, { ...test, ...commutative }),
  ne: binary(ALL, 'Not equal; true for NaN.', ([a, b]) => a !== b, { ...test, ...commutative }),
  lt: binary(NUMBERS, 'Less; false for NaN.', ([a, b]) => a! < b!, test),
  le: binary(NUMBERS, 'Less or equal; false for NaN.', ([a, b]) => a! <= b!, test),
  isNaN: unary(FLOATS, 'Whether it is NaN.', onFloats(Number.isNaN), { ...test, ...optional }),
  select: shape('bool', 'T', 'T')(ALL, 'The second operand if the first holds, else the third.', ([c, a, b]) =>
    c ? a : b,
  ),

  convert: unary(
    NUMBERS,
    'Integers wrap into integers; floats round to nearest. A float truncates to an integer that it must fit.',
    (args, type, resultType) =>
      isFloat(type) && !isFloat(resultType) ? foldSaturate(args, type, resultType) : args[0],
    { result: NUMBERS, relaxedUlp: 1 },
  ),
  saturate: unary(FLOATS, 'Truncates to an integer, clamping to its range; NaN gives 0.', foldSaturate, {
    result: INTEGERS,
    ...optional,
  }),
  wrap: unary(FLOATS, 'Truncates modulo 2^32, as `x | 0` does.', ([x]) => x, { result: 'i32', ...optional }),
  bitcast: unary(
    NUMBERS,
    'The same bits as another type of the same width.',
    ([x], type, resultType) => {
      // A JavaScript number cannot be trusted with the payload of a NaN.
      const result = reinterpret(x!, type, resultType);
      return Number.isNaN(result) ? undefined : result;
    },
    { result: NUMBERS },
  ),
  toHalf: unary(FLOATS, 'The bits of the nearest f16.', onFloats(toHalfBits), { result: 'i32', ...optional }),
  fromHalf: unary(['i32'], 'The f16 in the low 16 bits.', onFloats(fromHalfBits), { result: 'f32', ...optional }),

  floor: unary(FLOATS, 'Rounds down.', onFloats(Math.floor)),
  ceil: unary(FLOATS, 'Rounds up.', onFloats(Math.ceil)),
  trunc: unary(FLOATS, 'Rounds toward zero.', onFloats(Math.trunc)),
  roundEven: unary(FLOATS, 'Rounds to nearest, ties to even.', onFloats(roundHalfEven), optional),
  round: unary(FLOATS, 'Rounds to nearest, ties up, as `Math.round` does.', onFloats(Math.round), optional),
  sqrt: unary(FLOATS, 'Square root.', onFloats(Math.sqrt), { relaxedUlp: 4 }),
  fma: shape('T', 'T', 'T')(FLOATS, 'a * b + c rounded once; twice at most where f32 is relaxed.', undefined, optional),
  fmin: binary(FLOATS, 'As `Math.min`: NaN wins, and -0 is below 0.', onFloats(Math.min), optional),
  fmax: binary(FLOATS, 'As `Math.max`: NaN wins, and -0 is below 0.', onFloats(Math.max), optional),
  fmod: binary(
    FLOATS,
    'The exact remainder, as `%` gives it.',
    onFloats((a, b) => a % b),
    optional,
  ),

  exp: maths('e to the power x.'),
  expm1: maths('exp(x) - 1.'),
  log: maths('Natural logarithm.'),
  log1p: maths('log(1 + x).'),
  log2: maths('Logarithm to base 2.'),
  log10: maths('Logarithm to base 10.'),
  pow: maths('Power, with the special cases of `Math.pow`.', binary),
  cbrt: maths('Cube root.'),
  hypot: maths('The root of the sum of squares, with no overflow on the way.', binary),
  sin: maths('Sine.'),
  cos: maths('Cosine.'),
  tan: maths('Tangent.'),
  asin: maths('Inverse sine.'),
  acos: maths('Inverse cosine.'),
  atan: maths('Inverse tangent.'),
  atan2: maths('The angle of the point (x, y), given y first.', binary),
  sinh: maths('Hyperbolic sine.'),
  cosh: maths('Hyperbolic cosine.'),
  tanh: maths('Hyperbolic tangent.'),
  asinh: maths('Inverse hyperbolic sine.'),
  acosh: maths('Inverse hyperbolic cosine.'),
  atanh: maths('Inverse hyperbolic tangent.'),
  erf: maths('Error function.'),

  fastSin: fast('Approximate sine.', '2^-11 absolute on -π to π'),
  fastCos: fast('Approximate cosine.', '2^-11 absolute on -π to π'),
  fastExp2: fast('Approximate power of 2.', '3 + 2|x| ULP'),
  fastLog2: fast('Approximate logarithm to base 2.', '2^-21 absolute on 0.5 to 2, else 3 ULP'),
  fastSqrt: fast('Approximate square root.', '4 ULP'),
  fastRsqrt: fast('Approximate reciprocal square root.', '4 ULP'),
  fastDiv: fast('Approximate quotient.', '2.5 ULP for divisors from 2^-126 to 2^126', binary),
} satisfies Record<string, OpInfo>;

/** The name of an operation. */
export type OpName = keyof typeof TABLE;
/** The table of operations, which drives typing, folding and error bounds. */
export const OPS: Readonly<Record<OpName, OpInfo>> = TABLE;

/** The type that `T` stands for in one use of an operation. */
export const operandType = (op: OpName, args: readonly { readonly type: ValueType }[]): ValueType =>
  args[OPS[op].params.indexOf('T')]!.type;

/** The result of an operation on constants, or undefined if it is left to the device. */
export function foldOp(op: OpName, args: readonly Literal[], type: ValueType, resultType: ValueType) {
  const exact = OPS[op].fold?.(args, type, resultType);
  return exact === undefined ? undefined : coerceLiteral(resultType, exact);
}
