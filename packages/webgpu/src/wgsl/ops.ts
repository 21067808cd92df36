/** How WGSL spells literals and operations. */
import {
  asOperand,
  type Constant,
  callTemplate,
  type Features,
  floatDigits,
  type IrKernel,
  isConstant,
  type OpTable,
  type OpTemplate,
  reinterpret,
  rewrite,
  type Value,
} from '@lockstep-gpu/compiler';

const LEAST_NORMAL_F32 = 2 ** -126;

export function literal({ type, value }: Constant): string {
  if (type === 'bool') return String(value);
  if (type === 'u32') return `${value}u`;
  if (type === 'i32') return value === -(2 ** 31) ? `i32(${value})` : asOperand(`${value}i`);
  const number = value as number;
  if (Object.is(number, 0) || (Number.isFinite(number) && Math.abs(number) >= LEAST_NORMAL_F32)) {
    // Nine digits of the largest f32 lie above it, and WGSL refuses that instead of rounding.
    return asOperand(`${floatDigits(number, Math.abs(number) > 3e38 ? 'f64' : 'f32')}f`);
  }
  // Constant expressions refuse NaN and infinity, and may drop a zero's sign or flush a subnormal. A call is not one.
  return `from_bits(0x${(Number.isNaN(number) ? 0x7fc00000 : reinterpret(number, 'f32', 'u32')).toString(16)}u)`;
}

const counting =
  (name: string): OpTemplate =>
  ([a]) =>
    `i32(${name}(${a}))`;

const ZERO = literal({ kind: 'constant', type: 'f32', value: 0 });
/** A driver folds `x * 0` and `0 / x` to 0 whatever x is, unless the zero is hidden from it. */
const hidingZero = (operand: string) => (operand === ZERO ? 'from_bits(0u)' : operand);

export const OPS: OpTable = {
  'mul.f32': (args) => args.map(hidingZero).join(' * '),
  'div.f32': (args) => `divide(${args.map(hidingZero).join(', ')})`,
  fma: (args) => `fma(${args.map(hidingZero).join(', ')})`,
  'neg.u32': ([a]) => `0u - ${a}`,
  abs: callTemplate('abs'),
  clz: counting('countLeadingZeros'),
  ctz: counting('countTrailingZeros'),
  popcount: counting('countOneBits'),
  reverseBits: callTemplate('reverseBits'),
  'eq.f32': callTemplate('equal'),
  'ne.f32': ([a, b]) => `!equal(${a}, ${b})`,
  isNaN: ([a]) => `(bitcast<u32>(${a}) & 0x7fffffffu) > 0x7f800000u`,
  select: ([condition, a, b]) => `select(${b}, ${a}, ${condition})`,
  convert: ([a], { result }) => `${result}(${a})`,
  bitcast: ([a], { result }) => `bitcast<${result}>(${a})`,
  fromHalf: ([a]) => `unpack2x16float(u32(${a})).x`,
  roundEven: callTemplate('round'),
  fastRsqrt: callTemplate('inverseSqrt'),
};

export const OP_FUNCTIONS = {
  // The top bit of a group count is always 0, but no driver knows that, so it cannot simplify around the value.
  from_bits: 'fn from_bits(bits: u32) -> f32 { return bitcast<f32>(bits | (words[0].w >> 31u)); }',
  // A GPU multiplies by the reciprocal, which flushes to zero for a divisor past 2^126.
  divide:
    'fn divide(a: f32, b: f32) -> f32 { let k = select(1.0f, 0.25f, abs(b) > 0x1p126f); return (a * k) / (b * k); }',
  // A driver may assume that there are no NaNs, and so fold `x == x` to true.
  equal: 'fn equal(a: f32, b: f32) -> bool { return (a == b) & ((bitcast<u32>(a) & 0x7fffffffu) <= 0x7f800000u); }',
};

export const NATIVE_OPS: Features['nativeOps'] = [
  'ctz.i32',
  'ctz.u32',
  'reverseBits.i32',
  'reverseBits.u32',
  'isNaN.f32',
  'roundEven.f32',
  'fma.f32',
  'fastSin.f32',
  'fastCos.f32',
  'fastExp2.f32',
  'fastLog2.f32',
  'fastSqrt.f32',
  'fastRsqrt.f32',
  'fastDiv.f32',
];

/** WGSL evaluates an operation on constants itself, and refuses the shader if it overflows or gives NaN. */
export function deferConstantOps(kernel: IrKernel): IrKernel {
  return rewrite(kernel, (statement, builder) => {
    if (statement.kind !== 'op' || !statement.args.every(isConstant)) return undefined;
    builder.emit({ ...statement, args: statement.args.map((arg) => builder.get(builder.declare(arg))) });
    return [statement.result];
  });
}

/**
 * NVIDIA's driver turns `a < b ? b : a` into a maximum, which drops a NaN that the choice would keep. A comparison that
 * chooses between its own operands therefore also tests their bits for NaN.
 */
export function keepNaNInChoices(kernel: IrKernel): IrKernel {
  const compared = new Map<number, { operands: readonly Value[]; holdsForNaN: boolean }>();
  const same = (a: Value, b: Value) =>
    isConstant(a) ? isConstant(b) && [a.value].includes(b.value) : !isConstant(b) && a.id === b.id;
  return rewrite(kernel, (statement, builder) => {
    if (statement.kind !== 'op') return undefined;
    const { op, args, result } = statement;
    const [first, ...choices] = args as [Value, ...Value[]];
    if ((op === 'lt' || op === 'le') && first.type === 'f32')
      compared.set(result.id, { operands: args, holdsForNaN: false });
    const comparison = isConstant(first) ? undefined : compared.get(first.id);
    if (!comparison) return undefined;
    const { operands, holdsForNaN } = comparison;
    if (op === 'not') compared.set(result.id, { operands, holdsForNaN: !holdsForNaN });
    if (op !== 'select' || result.type !== 'f32') return undefined;
    if (!choices.every((choice) => operands.some((operand) => same(choice, operand)))) return undefined;

    const unordered = builder.op('or', ...operands.map((operand) => builder.op('isNaN', operand)));
    const ordered = builder.op('select', first, ...choices);
    return [builder.op('select', unordered, choices[holdsForNaN ? 0 : 1]!, ordered)];
  });
}
