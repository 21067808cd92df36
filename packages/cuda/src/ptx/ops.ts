/** The instructions for each operation. Float arithmetic always names its rounding, which forbids contraction. */
import {
  bitWidth,
  type Features,
  isFloat,
  isSigned,
  OPS,
  type Op,
  type OpName,
  operandType,
  type ValueType,
} from '@lockstep-gpu/compiler';
import { CLASSES, immediate, TYPES, type Writer } from '@lockstep-gpu/native';

/** One use of an operation. `type` is that of its operands, and `result` and `args` are ready to print. */
interface Use {
  readonly w: Writer;
  readonly sm: number;
  readonly type: ValueType;
  readonly resultType: ValueType;
  readonly result: string;
  readonly args: readonly string[];
}
type Print = (use: Use) => void;

const single =
  (opcode: (type: ValueType) => string): Print =>
  ({ w, type, result, args }) =>
    w.emit(opcode(type), result, ...args);
const typed = (opcode: string, floatOpcode = opcode) =>
  single((type) => `${isFloat(type) ? floatOpcode : opcode}.${TYPES[type]}`);
const signed = (opcode: string) => single((type) => `${opcode}.${isFloat(type) ? type : `s${bitWidth(type)}`}`);
const bitwise = (opcode: string) => single((type) => `${opcode}.${CLASSES[type]}`);
const rounding = (mode: string) => single((type) => `cvt.${mode}.${type}.${type}`);
const approximate = (opcode: string) => single(() => `${opcode}.approx.ftz.f32`);
const notANumber = (w: Writer, type: ValueType, a: string, b = a) => w.compute('pred', `setp.nan.${type}`, a, b);

function conversion(from: ValueType, to: ValueType): string {
  if (isFloat(from) && !isFloat(to)) return `cvt.rzi.${TYPES[to]}.${from}`;
  if (isFloat(from) === isFloat(to) && bitWidth(from) === bitWidth(to)) return `mov.${CLASSES[to]}`;
  if (isFloat(to)) return from === 'f32' ? 'cvt.f64.f32' : `cvt.rn.${to}.${TYPES[from]}`;
  return `cvt.${isSigned(from) ? 's' : 'u'}${bitWidth(to)}.${TYPES[from]}`;
}

/** The plain instruction orders the zeros as JavaScript does, but prefers a number to NaN. */
const extreme =
  (opcode: 'min' | 'max'): Print =>
  ({ w, sm, type, result, args: [a, b] }) => {
    if (type === 'f32' && sm >= 80) return w.emit(`${opcode}.NaN.f32`, result, a!, b!);
    const number = w.compute(CLASSES[type], `${opcode}.${type}`, a!, b!);
    w.emit(`selp.${type}`, result, immediate({ type, value: Number.NaN }), number, notANumber(w, type, a!, b!));
  };

const PRINTERS: Partial<Record<OpName, Print>> = {
  add: typed('add', 'add.rn'),
  sub: typed('sub', 'sub.rn'),
  mul: typed('mul.lo', 'mul.rn'),
  div: typed('div', 'div.rn'),
  rem: typed('rem'),
  neg: signed('neg'),
  abs: signed('abs'),
  min: typed('min'),
  max: typed('max'),
  mulHi: typed('mul.hi'),

  and: bitwise('and'),
  or: bitwise('or'),
  xor: bitwise('xor'),
  not: bitwise('not'),
  shl: bitwise('shl'),
  shr: typed('shr'),
  clz: bitwise('clz'),
  popcount: bitwise('popc'),
  reverseBits: bitwise('brev'),
  ctz({ w, type, result, args }) {
    const bits = CLASSES[type];
    w.emit(`clz.${bits}`, result, w.compute(bits, `brev.${bits}`, ...args));
  },

  eq(use) {
    const { w, type, result, args } = use;
    if (type === 'bool') w.emit('not.pred', result, w.compute('pred', 'xor.pred', ...args));
    else typed('setp.eq')(use);
  },
  ne: single((type) => (type === 'bool' ? 'xor.pred' : `setp.${isFloat(type) ? 'neu' : 'ne'}.${TYPES[type]}`)),
  lt: typed('setp.lt'),
  le: typed('setp.le'),
  isNaN: ({ w, type, result, args }) => w.emit(`setp.nan.${type}`, result, ...args, ...args),
  select({ w, type, result, args: [condition, a, b] }) {
    if (type !== 'bool') return w.emit(`selp.${CLASSES[type]}`, result, a!, b!, condition!);
    const otherwise = w.compute('pred', 'and.pred', w.compute('pred', 'not.pred', condition!), b!);
    w.emit('or.pred', result, w.compute('pred', 'and.pred', condition!, a!), otherwise);
  },

  convert: ({ w, type, resultType, result, args }) => w.emit(conversion(type, resultType), result, ...args),
  /** `cvt` clamps, but takes NaN to 0 only between 32-bit types. */
  saturate({ w, type, resultType, result, args: [x] }) {
    const opcode = conversion(type, resultType);
    if (type === 'f32' && bitWidth(resultType) === 32) return w.emit(opcode, result, x!);
    const bits = CLASSES[resultType];
    w.emit(`selp.${bits}`, result, 0, w.compute(bits, opcode, x!), notANumber(w, type, x!));
  },
  /** Takes off the multiples of 2^32, exactly. An infinity leaves NaN, which converts to a low word of 0. */
  wrap({ w, type, result, args: [x] }) {
    const float = (opcode: string, ...operands: string[]) => w.compute(CLASSES[type], `${opcode}.${type}`, ...operands);
    const multiples = float(`cvt.rzi.${type}`, float('mul.rn', x!, immediate({ type, value: 2 ** -32 })));
    const rest = float('fma.rn', multiples, immediate({ type, value: -(2 ** 32) }), x!);
    w.emit('cvt.u32.u64', result, w.compute('b64', `cvt.rzi.s64.${type}`, rest));
  },
  bitcast: single((type) => `mov.b${bitWidth(type)}`),
  /** The hardware's NaN is not the one that the other backends give. */
  toHalf({ w, sm, type, result, args: [x] }) {
    if (type === 'f32' && sm >= 80) {
      // Converting a pair is four times as fast as converting one. As an integer, only NaN is above the limit.
      const pair = w.compute('b32', 'cvt.rn.f16x2.f32', x!, immediate({ type, value: 0 }));
      w.emit('shr.u32', result, w.compute('b32', 'min.s32', pair, 0x7e00 << 16), 16);
      return;
    }
    const bits = w.compute('b32', 'cvt.u32.u16', w.compute('b16', `cvt.rn.f16.${type}`, x!));
    w.emit('selp.b32', result, 0x7e00, bits, notANumber(w, type, x!));
  },
  fromHalf: ({ w, result, args }) => w.emit('cvt.f32.f16', result, w.compute('b16', 'cvt.u16.u32', ...args)),

  floor: rounding('rmi'),
  ceil: rounding('rpi'),
  trunc: rounding('rzi'),
  roundEven: rounding('rni'),
  sqrt: typed('sqrt.rn'),
  fma: typed('fma.rn'),
  fmin: extreme('min'),
  fmax: extreme('max'),

  fastSin: approximate('sin'),
  fastCos: approximate('cos'),
  fastExp2: approximate('ex2'),
  fastLog2: approximate('lg2'),
  fastSqrt: approximate('sqrt'),
  fastRsqrt: approximate('rsqrt'),
  fastDiv: approximate('div'),
};

export const NATIVE_OPS: Features['nativeOps'] = (Object.keys(PRINTERS) as OpName[])
  .filter((op) => OPS[op].optional)
  .flatMap((op) => OPS[op].types.map((type) => `${op}.${type}` as const));

export function printOp(w: Writer, { op, result, args }: Op, sm: number): void {
  const print = PRINTERS[op];
  if (!print) throw new Error(`PTX has no ${op}: the kernel was not lowered for this target`);
  print({
    w,
    sm,
    type: operandType(op, args),
    resultType: result.type,
    result: w.name(result),
    // Predicates, and the sources of conversions, cannot be immediates.
    args: args.map((arg) => (args.length === 1 || arg.type === 'bool' ? w.inRegister(arg) : w.operand(arg))),
  });
}
