/** Float arithmetic. Each instruction rounds by itself: a multiply and an add never become one. */
import { bitWidth, constant, isConstant, type OpName, type Value } from '@lockstep-gpu/compiler';
import { ROUNDINGS, type Rounding } from '../../shared/rounding.ts';
import { bitsOf } from '../flow/program.ts';
import { fromHalf, fusedHalves, type RoundedOp, rounded, toHalf } from './rounding.ts';
import type { Lift, Lifts, Site } from './site.ts';
import { FLOATS, HALVES, PACKED_HALVES, pack, recast, unpack } from './types.ts';

export const ALL_FLOATS = [...FLOATS, ...HALVES, ...PACKED_HALVES];
const LEAST_NORMAL = { f32: 2 ** -126, f64: 2 ** -1022, f16: 2 ** -14 };

const signBitOf = (x: Value): bigint => 1n << BigInt(bitWidth(x.type) - 1);

/** What `.ftz` does to an operand or a result of the PTX type. */
export function flushed({ b, k, m }: Site, x: Value, type: string): Value {
  if (m.keepSubnormals || m.flushed.has(x)) return x;
  const isTiny = k('lt', b.op('abs', x), LEAST_NORMAL[type as 'f32'] ?? LEAST_NORMAL.f32);
  if (isConstant(isTiny) && !isTiny.value) return x;
  const result = b.op('select', isTiny, k('mul', x, 0), x);
  m.flushed.add(result);
  return result;
}

/** What `.sat` does: clamps to 0 and 1, and takes NaN to 0. */
export function saturated({ b, k, m }: Site, x: Value): Value {
  const [zero, one] = [constant(x.type, 0), constant(x.type, 1)];
  const result = b.op('select', b.op('lt', zero, x), b.op('select', k('lt', x, 1), x, one), zero);
  m.saturated.add(result);
  return result;
}

export const rectified = ({ b, k }: Site, x: Value): Value => b.op('select', k('le', x, 0), constant(x.type, 0), x);

/** An operand as an f32 or f64 for each of its lanes. */
export function readFloats(i: Site, index: number, type: string, flushes: boolean): Value[] {
  const { b } = i;
  const whole = i.read(index, type);
  const element = type.replace('x2', '');
  const lanes = FLOATS.includes(type)
    ? [whole]
    : unpack(b, whole, bitsOf(type) / 16, 16).map((x) => fromHalf(b, x, element));
  return flushes ? lanes.map((x) => flushed(i, x, element)) : lanes;
}

interface Form {
  readonly type: string;
  readonly mode: Rounding;
  readonly isApproximate: boolean;
  readonly ftz: boolean;
}

/** An instruction with `arity` operands, and the modifiers that floats have in common. */
const arithmetic =
  (arity: number, build: (i: Site, args: Value[], form: Form) => Value): Lift =>
  (i) => {
    const { b } = i;
    const type = i.required(...ALL_FLOATS);
    const element = type.replace('x2', '');
    const isHalf = HALVES.includes(element);
    const precision = i.option(...ROUNDINGS, 'approx', 'full') ?? 'rn';
    const mode = precision === 'approx' || precision === 'full' ? 'rn' : precision;
    const form = { type, mode, isApproximate: precision === 'approx', ftz: i.option('ftz') !== undefined };
    const clamp = i.option('sat', 'relu');
    // The IR's approximations flush where the hardware does.
    const flushes = form.ftz && !form.isApproximate;
    const operands = Array.from({ length: arity }, (_, n) => readFloats(i, n + 1, type, flushes));
    const results = operands[0]!.map((_, lane) => {
      const args = operands.map((lanes) => lanes[lane]!);
      let result = build(i, args, form);
      if (flushes) result = flushed(i, result, element);
      if (clamp) result = (clamp === 'sat' ? saturated : rectified)(i, result);
      return isHalf ? toHalf(b, result, element, 'rn') : result;
    });
    i.write(isHalf ? pack(b, results, 16) : results[0]!, type);
  };

const exact = (op: RoundedOp, arity: number) =>
  arithmetic(arity, ({ b }, args, { mode }) => rounded(b, op, args, mode));
const plain = (op: OpName) => arithmetic(1, ({ b }, [x]) => b.op(op, x!));

const fused = arithmetic(3, ({ b, k, m }, args, { type, mode }) => {
  // An f32 holds a sum or product of halves well enough to round it again, but not a fused one.
  if (!FLOATS.includes(type)) return fusedHalves(b, args);
  const [x, y, z] = args as [Value, Value, Value];
  const isBetween = (value: Value, low: number, high: number) =>
    isConstant(value) && value.type === 'f32' && Number(value.value) >= low && Number(value.value) < high;
  // libdevice's exponentials floor a small product by adding a number whose last bit is 1. That needs no f64.
  if (mode === 'rm' && m.saturated.has(x) && isBetween(y, 0, 2 ** 16) && isBetween(z, 2 ** 23, 2 ** 24 - 2 ** 16)) {
    const floor = b.op('floor', b.op('mul', x, y));
    const wasRoundedUp = k('lt', b.op('fma', x, y, b.op('neg', floor)), 0);
    return b.op('add', b.op('select', wasRoundedUp, k('sub', floor, 1), floor), z);
  }
  return rounded(b, 'fma', args, mode);
});

/** The IR's approximations may flush, so without `.ftz` a subnormal is scaled by 2^24 first, and the result repaired. */
function approximate(i: Site, op: OpName, x: Value, { ftz }: Form, repair: (result: Value) => Value): Value {
  const { b, k } = i;
  if (x.type !== 'f32') throw i.unsupported();
  if (ftz) return b.op(op, x);
  const isTiny = op === 'fastExp2' ? k('lt', x, -126) : k('lt', b.op('abs', x), LEAST_NORMAL.f32);
  const result = b.op(op, b.op('select', isTiny, k('mul', x, op === 'fastExp2' ? 0.5 : 2 ** 24), x));
  return b.op('select', isTiny, repair(result), result);
}

const single = (op: OpName) =>
  arithmetic(1, (i, [x]) => {
    if (x!.type !== 'f32') throw i.unsupported();
    return i.b.op(op, x!);
  });

const quotient = ({ b }: Site, args: Value[], { mode, isApproximate }: Form) =>
  isApproximate && args[0]!.type === 'f32' ? b.op('fastDiv', ...args) : rounded(b, 'div', args, mode);

/** A number wins over NaN, unless `.NaN` says otherwise. */
const extreme = (op: 'fmin' | 'fmax'): Lift => {
  return (i) => {
    const { b } = i;
    const keepsNaN = i.option('NaN');
    const or = (x: Value, y: Value) => (keepsNaN ? x : b.op('select', b.op('isNaN', x), y, x));
    const pick = (x: Value, y: Value) => b.op(op, or(x, y), or(y, x));
    arithmetic(Math.max(i.operandCount - 1, 2), (_, args) => args.reduce(pick))(i);
  };
};

export const FLOAT_LIFTS: Lifts = {
  add: exact('add', 2),
  mul: exact('mul', 2),
  sub: arithmetic(2, ({ b }, [x, y], { mode }) =>
    mode === 'rn' ? b.op('sub', x!, y!) : rounded(b, 'add', [x!, b.op('neg', y!)], mode),
  ),
  fma: fused,
  mad: fused,
  div: arithmetic(2, quotient),
  rcp: arithmetic(1, (i, [x], form) => quotient(i, [constant(x!.type, 1), x!], form)),
  sqrt: arithmetic(1, (i, [x], form) =>
    form.isApproximate && x!.type === 'f32'
      ? approximate(i, 'fastSqrt', x!, form, (root) => i.k('mul', root, 2 ** -12))
      : rounded(i.b, 'sqrt', [x!], form.mode),
  ),
  rsqrt: arithmetic(1, (i, [x], form) =>
    x!.type === 'f32'
      ? approximate(i, 'fastRsqrt', x!, form, (root) => i.k('mul', root, 2 ** 12))
      : i.b.op('div', constant('f64', 1), i.b.op('sqrt', x!)),
  ),
  lg2: arithmetic(1, (i, [x], form) => approximate(i, 'fastLog2', x!, form, (log) => i.k('sub', log, 24))),
  ex2: arithmetic(1, (i, [x], form) => approximate(i, 'fastExp2', x!, form, (root) => i.b.op('mul', root, root))),
  sin: single('fastSin'),
  cos: single('fastCos'),
  tanh: single('tanh'),
  abs: plain('abs'),
  neg: plain('neg'),
  min: extreme('fmin'),
  max: extreme('fmax'),
  copysign: arithmetic(2, ({ b, k }, args) => {
    const [sign, magnitude] = args.map((x) => recast(b, x, `u${bitWidth(x.type)}`)) as [Value, Value];
    const bit = signBitOf(sign);
    return recast(b, b.op('or', k('and', sign, bit), k('and', magnitude, bit - 1n)), args[0]!.type);
  }),
  testp(i) {
    const { b, k } = i;
    const type = i.required('f32', 'f64');
    const x = i.read(1, type);
    const magnitude = k('and', recast(b, x, `u${bitWidth(type)}`), signBitOf(x) - 1n);
    const bitsOfNumber = (number: number) => recast(b, constant(type, number), magnitude.type);
    const isBounded = b.op('lt', magnitude, bitsOfNumber(Number.POSITIVE_INFINITY));
    const isSubnormal = b.op('and', k('ne', magnitude, 0), b.op('lt', magnitude, bitsOfNumber(LEAST_NORMAL[type])));
    const tests = {
      finite: isBounded,
      infinite: b.op('eq', magnitude, bitsOfNumber(Number.POSITIVE_INFINITY)),
      number: b.op('not', b.op('isNaN', x)),
      notanumber: b.op('isNaN', x),
      normal: b.op('and', isBounded, b.op('not', isSubnormal)),
      subnormal: isSubnormal,
    };
    i.write(tests[i.required(...(Object.keys(tests) as (keyof typeof tests)[]))], 'pred');
  },
};
