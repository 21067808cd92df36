/** How OpenCL C spells types, literals and operations. */
import {
  type AccessType,
  asOperand,
  type Constant,
  callTemplate,
  type Features,
  floatDigits,
  INTEGER_RANGE,
  isBigInteger,
  isFloat,
  type OpName,
  type OpTable,
  type OpTemplate,
  type ValueType,
} from '@lockstep-gpu/compiler';
import { STOP_LOOK } from '@lockstep-gpu/native';

export const TYPES: Readonly<Record<ValueType | AccessType, string>> = {
  bool: 'bool',
  i8: 'char',
  u8: 'uchar',
  i16: 'short',
  u16: 'ushort',
  i32: 'int',
  u32: 'uint',
  i64: 'long',
  u64: 'ulong',
  f32: 'float',
  f64: 'double',
};

const SUFFIXES = { bool: '', i32: '', u32: 'u', i64: 'L', u64: 'UL', f32: 'f', f64: '' } as const;

export function literal({ type, value }: Constant): string {
  if (isFloat(type)) {
    if (Number.isNaN(value)) return type === 'f32' ? 'as_float(0x7fc00000u)' : 'as_double(0x7ff8000000000000UL)';
    if (!Number.isFinite(value)) return `((${TYPES[type]})${(value as number) < 0 ? '-' : ''}INFINITY)`;
    return asOperand(floatDigits(value as number, type) + SUFFIXES[type]);
  }
  // C reads the least integer as the negation of a number too large for its type.
  if (type === 'i32' && BigInt(value) === INTEGER_RANGE.i32[0]) return 'INT_MIN';
  if (type === 'i64' && value === INTEGER_RANGE.i64[0]) return 'LONG_MIN';
  return asOperand(`${value}${SUFFIXES[type]}`);
}

/** Signed overflow is undefined in C, so whatever may overflow is done unsigned. */
const wrapping =
  (template: (a: string, b: string) => string): OpTemplate =>
  (operands, { operand }) => {
    const [a, b] = operands.map((value) => `(u${TYPES[operand]})${value}`);
    return `as_${TYPES[operand]}(${template(a!, b!)})`;
  };
const negate = wrapping((a) => `-${a}`);
const counting =
  (name: string): OpTemplate =>
  ([a]) =>
    `(int)${name}(${a})`;

export const PORTABLE_OPS: OpTable = {
  'add.signed': wrapping((a, b) => `${a} + ${b}`),
  'sub.signed': wrapping((a, b) => `${a} - ${b}`),
  'mul.signed': wrapping((a, b) => `${a} * ${b}`),
  'shl.signed': wrapping((a, b) => `${a} << ${b}`),
  'neg.signed': negate,
  'abs.signed': ([a], types) => `${a} < 0 ? ${negate([a!], types)} : ${a}`,
  'abs.float': callTemplate('fabs'),
  mulHi: callTemplate('mul_hi'),
  clz: counting('clz'),
  popcount: counting('popcount'),
  isNaN: callTemplate('isnan'),
  select: ([condition, a, b]) => `${condition} ? ${a} : ${b}`,
  // LLVM takes `a < -0.0f ? -0.0f : a` for a maximum that may pick either zero, unless the choice is made on the bits.
  'select.float'([condition, a, b], { result }) {
    if (![a, b].includes(literal({ kind: 'constant', type: result, value: -0 }))) return `${condition} ? ${a} : ${b}`;
    const bits = result === 'f32' ? 'uint' : 'ulong';
    return `as_${TYPES[result]}(bitselect(as_${bits}(${b}), as_${bits}(${a}), -(${bits})${condition}))`;
  },
  convert: ([a], { result }) => `(${TYPES[result]})${a}`,
  bitcast: ([a], { result }) => `as_${TYPES[result]}(${a})`,
  roundEven: callTemplate('rint'),
  fastRsqrt: callTemplate('rsqrt'),
};

/** NVIDIA's OpenCL accepts inline PTX, which reaches instructions that OpenCL C has no name for. */
const PTX_INSTRUCTIONS: readonly (readonly [op: OpName, type: 'f32' | 'i32' | 'u32', instruction: string])[] = [
  ['fastSin', 'f32', 'sin.approx.ftz.f32 %0, %1'],
  ['fastCos', 'f32', 'cos.approx.ftz.f32 %0, %1'],
  ['fastExp2', 'f32', 'ex2.approx.ftz.f32 %0, %1'],
  ['fastLog2', 'f32', 'lg2.approx.ftz.f32 %0, %1'],
  ['fastSqrt', 'f32', 'sqrt.approx.ftz.f32 %0, %1'],
  ['fastRsqrt', 'f32', 'rsqrt.approx.ftz.f32 %0, %1'],
  ['fastDiv', 'f32', 'div.approx.ftz.f32 %0, %1, %2'],
  ['reverseBits', 'i32', 'brev.b32 %0, %1'],
  ['reverseBits', 'u32', 'brev.b32 %0, %1'],
];

export const NVIDIA_OPS: OpTable = {
  ...PORTABLE_OPS,
  ...Object.fromEntries(PTX_INSTRUCTIONS.map(([op, type]) => [`${op}.${type}`, callTemplate(`ptx_${op}_${type}`)])),
  'toHalf.f32': callTemplate('ptx_toHalf'),
  fromHalf: callTemplate('ptx_fromHalf'),
};

type PtxType = 'float' | 'int' | 'uint' | 'ulong';
const CONSTRAINTS = { float: 'f', int: 'r', uint: 'r', ulong: 'l' } as const;

/** A named function around one piece of PTX, whose result is `%0`. Unless it is `pure`, it stays where it is put. */
function ptxFunction(name: string, result: PtxType, params: readonly PtxType[], ptx: string, pure: boolean) {
  const inputs = params.map((type, i) => `"${CONSTRAINTS[type]}"(a${i})`).join(', ');
  const operands = `"=${CONSTRAINTS[result]}"(result) : ${inputs}`;
  const definition = `${result} ${name}(${params.map((type, i) => `${type} a${i}`).join(', ')}) {
  ${result} result;
  ${pure ? `asm("${ptx}" : ${operands})` : `asm volatile("${ptx}" : ${operands} : "memory")`};
  return result;
}`;
  return [name, definition] as const;
}

export const PTX_FUNCTIONS: Readonly<Record<string, string>> = Object.fromEntries([
  ...PTX_INSTRUCTIONS.map(([op, type, instruction]) => {
    const cType = TYPES[type] as PtxType;
    const params = instruction.includes('%2') ? [cType, cType] : [cType];
    return ptxFunction(`ptx_${op}_${type}`, cType, params, `${instruction};`, true);
  }),
  ptxFunction('ptx_toHalf', 'int', ['float'], '{ .reg .b16 h; cvt.rn.f16.f32 h, %1; cvt.u32.u16 %0, h; }', true),
  ptxFunction('ptx_fromHalf', 'float', ['int'], '{ .reg .b16 h; cvt.u16.u32 h, %1; cvt.f32.f16 %0, h; }', true),
  ['ptx_sync_warp', 'void ptx_sync_warp(void) {\n  asm volatile("bar.warp.sync -1;" : : : "memory");\n}'],
  ptxFunction('ptx_shuffle', 'uint', ['uint', 'int'], 'shfl.sync.idx.b32 %0, %1, %2, 31, -1;', false),
  ptxFunction(
    'ptx_ballot',
    'uint',
    ['int'],
    '{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }',
    false,
  ),
  ptxFunction('ptx_stop_look', 'uint', ['ulong'], `${STOP_LOOK.instruction} %0, [%1];`, false),
  // `atomic_max` would let threads drift as an atomic load does, although a job never reads what it returns.
  ptxFunction('ptx_stop_raise', 'uint', ['ulong', 'uint'], 'red.global.max.u32 [%1], %2; mov.u32 %0, 0;', false),
  ptxFunction('ptx_atomic_add_global', 'float', ['ulong', 'float'], 'atom.global.add.f32 %0, [%1], %2;', false),
  ptxFunction('ptx_atomic_add_local', 'float', ['ulong', 'float'], 'atom.shared.add.f32 %0, [%1], %2;', false),
]);

/**
 * The optional operations that `emitOpenCL` prints. The maths functions are not among them: Lockstep's own give the same
 * bits on every driver.
 */
export function openclNativeOps(facts: { vendor: string; f64: boolean; i64: boolean }): Features['nativeOps'] {
  const present = (type: ValueType) => (type === 'f64' ? facts.f64 : !isBigInteger(type) || facts.i64);
  const on = (ops: readonly OpName[], types: readonly ValueType[]) =>
    ops.flatMap((op) => types.filter(present).map((type) => `${op}.${type}` as const));
  return [
    ...on(['mulHi'], ['i32', 'u32', 'i64', 'u64']),
    ...on(['isNaN', 'roundEven', 'fma'], ['f32', 'f64']),
    ...on(['fastSin', 'fastCos', 'fastExp2', 'fastLog2', 'fastSqrt', 'fastRsqrt', 'fastDiv'], ['f32']),
    ...(facts.vendor === 'nvidia'
      ? (['reverseBits.i32', 'reverseBits.u32', 'toHalf.f32', 'fromHalf.i32'] as const)
      : []),
  ];
}
