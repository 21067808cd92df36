/** Arithmetic on each element. Every call is one pass of `map`. */
import { Buffer, gpu, helper, type ScalarType } from '@lockstep-gpu/core';
import { bindMapping } from '../device/lambda.ts';
import { product, runMapping } from '../device/map.ts';
import { checkOperands, checkShape, type OutputOption, outOf, refuse } from '../operands.ts';
import { checkFloats, checkScalar, type FloatType, type Scalar } from './shapes.ts';

/** A buffer, or one number for every element. */
export type Operand<T extends ScalarType> = Buffer<T> | Scalar<T>;

type Check = typeof checkOperands;

/** `forHalves` may take the place of `lambda` for f16. */
const unary =
  <Allowed extends ScalarType>(call: string, check: Check, lambda: (x: number) => number, forHalves = lambda) =>
  <T extends Allowed>(a: Buffer<T>, options: OutputOption<T> = {}): Buffer<T> => {
    const out = outOf(call, options);
    check(call, { a }, out);
    return runMapping(call, bindMapping(call, a, a.type.name === 'f16' ? forHalves : lambda), a.type, out);
  };

function binary<Allowed extends ScalarType>(call: string, check: Check, lambda: (a: number, b: number) => number) {
  const withNumber = {
    a: helper({ uses: () => [lambda], body: (b: number, _: number, { a }: { a: number }) => lambda(a, b) }),
    b: helper({ uses: () => [lambda], body: (a: number, _: number, { b }: { b: number }) => lambda(a, b) }),
  };
  return <T extends Allowed>(a: Operand<T>, b: Operand<T>, options: OutputOption<T> = {}): Buffer<T> => {
    const out = outOf(call, options);
    if (a instanceof Buffer && b instanceof Buffer) {
      check(call, { a, b }, out);
      checkShape(call, 'b', b, [a.length]);
      return runMapping(call, bindMapping(call, [a, b], lambda), a.type as T, out);
    }
    const [name, value, buffer] = b instanceof Buffer ? (['a', a, b] as const) : (['b', b, a as Buffer<T>] as const);
    check(call, name === 'a' ? { b: buffer } : { a: buffer }, out);
    checkScalar(call, name, value, buffer.type);
    const number = { params: { [name]: buffer.type }, args: { [name]: value } };
    return runMapping(call, bindMapping(call, buffer, withNumber[name], number), buffer.type as T, out);
  };
}

/** `a + b` for each element. Either operand may be a number. */
export const add = binary('add', checkOperands, (a, b) => a + b);
/** `a - b` for each element. Either operand may be a number. */
export const sub = binary('sub', checkOperands, (a, b) => a - b);
/** `a * b` for each element. Either operand may be a number. */
export const mul = binary('mul', checkOperands, product);
/** `a / b` for each element. Either operand may be a number. */
export const div = binary<FloatType>('div', checkFloats, (a, b) => a / b);

/** `a / b`, or 0 where `b` is 0, as outside a magnet. */
export const divOrZero = binary<FloatType>('divOrZero', checkFloats, (a, b) => (b === 0 ? 0 : a / b));

/** Each element times a number. */
export const scale: <T extends ScalarType>(a: Buffer<T>, factor: Scalar<T>, options?: OutputOption<T>) => Buffer<T> =
  binary('scale', checkOperands, product);

/** `-a` for each element. */
export const negate = unary(
  'negate',
  checkOperands,
  helper({ uses: () => [gpu], body: (x: number) => gpu.cast(gpu.typeOf(x), -x) }),
);
/** Each element times itself. */
export const square = unary('square', checkOperands, (x) => x * x);

/** The natural logarithm. */
export const log = unary<FloatType>('log', checkFloats, (x) => Math.log(x));

/**
 * A quotient in e^-|x|, which neither overflows nor cancels, so that the tails keep their precision. For f16 the
 * hardware's approximations are exact enough, and the accurate ones would take longer than the memory does.
 */
const ratioOfTails = (call: string, ratio: (x: number, tail: number) => [number, number]) =>
  unary<FloatType>(
    call,
    checkFloats,
    helper({
      uses: () => [ratio],
      body: (x: number) => ratio(x, Math.exp(-Math.abs(x))).reduce((above, below) => above / below),
    }),
    helper({
      uses: () => [gpu, ratio],
      // An approximation need not pass NaN on.
      body: (x: number) => (Number.isNaN(x) ? x : gpu.fast.div(...ratio(x, gpu.fast.exp(-Math.abs(x))))),
    }),
  );

/** `1 / (1 + e^-x)` */
export const sigmoid = ratioOfTails('sigmoid', (x, tail) => [x < 0 ? tail : 1, 1 + tail]);

/** The slope of the sigmoid at x: `sigmoid(x) * (1 - sigmoid(x))`. */
export const sigmoidGradient = ratioOfTails('sigmoidGradient', (_, tail) => [tail, (1 + tail) ** 2]);

/** With the result, the eight buffers that every device can bind. */
const MOST_TERMS = 7;

const weightedSum = helper({
  uses: () => [gpu],
  body(...values: unknown[]) {
    const elements = values.slice(0, -2) as number[];
    const factors = values[values.length - 1] as Record<string, number>;
    const first = factors.factor0! * elements[0]!;
    return elements.slice(1).reduce((sum, x, i) => gpu.fma(factors[`factor${i + 1}`]!, x, sum), first);
  },
});

/** One product of `madd`. */
export type Term<T extends FloatType> = readonly [factor: Scalar<T>, buffer: Buffer<T>];

/** The sum of up to seven buffers, each times its factor, in one pass. */
export function madd<T extends FloatType>(terms: readonly Term<T>[], options: OutputOption<T> = {}): Buffer<T> {
  const out = outOf('madd', options);
  if (!Array.isArray(terms) || !terms.every((term) => Array.isArray(term) && term.length === 2)) {
    throw refuse('madd', '`terms` must be a list of [factor, buffer]');
  }
  if (terms.length === 0 || terms.length > MOST_TERMS) {
    throw refuse('madd', `it adds 1 to ${MOST_TERMS} terms, not ${terms.length}`);
  }
  const buffers = terms.map(([, buffer]) => buffer) as [Buffer<T>, ...Buffer<T>[]];
  checkFloats('madd', Object.fromEntries(buffers.map((buffer, i) => [`terms[${i}][1]`, buffer])), out);
  const { type, length } = buffers[0];
  const [params, args]: [Record<string, T>, Record<string, unknown>] = [{}, {}];
  for (const [i, [factor, buffer]] of terms.entries()) {
    checkScalar('madd', `terms[${i}][0]`, factor, type);
    checkShape('madd', `terms[${i}][1]`, buffer, [length]);
    params[`factor${i}`] = type;
    args[`factor${i}`] = factor;
  }
  return runMapping('madd', bindMapping('madd', buffers, weightedSum, { params, args }), type, out);
}
