/** Every operation on i32, u32, i64 and u64, judged by BigInt arithmetic. */
import type { ScalarName } from '@lockstep-gpu/compiler';
import type { Case } from '../case.ts';
import { narrow, type Scalar, widthOf } from '../numbers.ts';
import { COMMON_OPERATIONS, type Operation, operationCases } from './operations.ts';

type Exact = (a: bigint, b: bigint, c: bigint) => Scalar;
type Table<T extends Scalar> = Record<string, Operation<T>>;

/** Describes operations on `type`: the exact result wraps into the result's type. */
const on =
  <T extends Scalar>(type: ScalarName) =>
  (run: Operation<T>['run'], exact: Exact, more: { result?: ScalarName; costly?: boolean } = {}): Operation<T> => ({
    run,
    arity: exact.length,
    expect: (a, b, c) => narrow(more.result ?? type, exact(BigInt(a), BigInt(b), BigInt(c))),
    ...more,
  });

const costly = { costly: true };
const toI32 = { result: 'i32' } as const;
const quotient = (a: bigint, b: bigint) => (b ? a / b : a);
const isInexact = (a: bigint, b: bigint) => b !== 0n && a % b !== 0n;

/** The operations that read the same for `number` and `bigint`. */
function anyWidth(type: ScalarName): Table<number> {
  const op = on<number>(type);
  const width = BigInt(widthOf(type));
  const unsigned = (a: bigint) => BigInt.asUintN(widthOf(type), a);
  const bits = (a: bigint) => Array.from({ length: widthOf(type) }, (_, place) => (a >> BigInt(place)) & 1n);
  const zerosBeforeOne = (digits: bigint[]) => [...digits, 1n].indexOf(1n);
  return {
    ...COMMON_OPERATIONS,
    add: op(
      (a, b) => a + b,
      (a, b) => a + b,
    ),
    sub: op(
      (a, b) => a - b,
      (a, b) => a - b,
    ),
    mul: op(
      (a, b) => a * b,
      (a, b) => a * b,
    ),
    rem: op(
      (a, b) => a % b,
      (a, b) => (b ? a % b : 0n),
      costly,
    ),
    neg: op(
      (a) => -a,
      (a) => -a,
    ),
    and: op(
      (a, b) => a & b,
      (a, b) => a & b,
    ),
    or: op(
      (a, b) => a | b,
      (a, b) => a | b,
    ),
    xor: op(
      (a, b) => a ^ b,
      (a, b) => a ^ b,
    ),
    not: op(
      (a) => ~a,
      (a) => ~a,
    ),
    shl: op(
      (a, b) => a << b,
      (a, b) => a << (b & (width - 1n)),
    ),
    abs: op(
      (a) => Math.abs(a),
      (a) => (a < 0n ? -a : a),
    ),
    min: op(
      (a, b) => Math.min(a, b),
      (a, b) => (a < b ? a : b),
    ),
    max: op(
      (a, b) => Math.max(a, b),
      (a, b) => (a > b ? a : b),
    ),
    clamp: op(
      (a, b, c, gpu) => gpu.clamp(a, Math.min(b, c), Math.max(b, c)),
      (a, b, c) => [a, b, c].sort((x, y) => Number(x - y))[1]!,
      costly,
    ),
    mulHi: op(
      (a, b, _, gpu) => gpu.mulHi(a, b),
      (a, b) => (a * b) >> width,
      costly,
    ),
    clz: op(
      (a, _b, _c, gpu) => gpu.clz(a),
      (a) => zerosBeforeOne(bits(a).reverse()),
      toI32,
    ),
    ctz: op(
      (a, _b, _c, gpu) => gpu.ctz(a),
      (a) => zerosBeforeOne(bits(a)),
      toI32,
    ),
    popcount: op(
      (a, _b, _c, gpu) => gpu.popcount(a),
      (a) => bits(a).filter(Boolean).length,
      toI32,
    ),
    reverseBits: op(
      (a, _b, _c, gpu) => gpu.reverseBits(a),
      (a) => bits(a).reduce((all, bit) => 2n * all + bit),
    ),
    rotateLeft: op(
      (a, b, _, gpu) => gpu.rotateLeft(a, gpu.i32(b)),
      (a, b) => ((unsigned(a) << width) | unsigned(a)) >> (width - (b & (width - 1n))),
    ),
  };
}

function words(type: 'i32' | 'u32'): Table<number> {
  const op = on<number>(type);
  return {
    ...anyWidth(type),
    div: op((a, b) => Math.trunc(a / b), quotient),
    divFloor: op(
      (a, b) => Math.floor(a / b),
      (a, b) => quotient(a, b) - (isInexact(a, b) && a < 0n !== b < 0n ? 1n : 0n),
    ),
    divCeil: op(
      (a, b) => Math.ceil(a / b),
      (a, b) => quotient(a, b) + (isInexact(a, b) && a < 0n === b < 0n ? 1n : 0n),
    ),
    divBitwise: op(
      (a, b) => ((a / b) | 0) + ((a / b) >> 0) + ~~(a / b),
      (a, b) => 3n * quotient(a, b),
      { ...toI32, ...costly },
    ),
    pow: op(
      (a) => a ** 0 + a ** 1 + a ** 2 + a ** 5,
      (a) => 1n + a + a ** 2n + a ** 5n,
    ),
    shr: op(
      (a, b) => a >> b,
      (a, b) => Number(a) >> Number(b),
      toI32,
    ),
    shrUnsigned: op(
      (a, b) => a >>> b,
      (a, b) => Number(a) >>> Number(b),
      { result: 'u32' },
    ),
    sign: op(
      (a) => Math.sign(a),
      (a) => Math.sign(Number(a)),
    ),
    imul: op(
      (a, b) => Math.imul(a, b),
      (a, b) => a * b,
      toI32,
    ),
    clz32: op(
      (a) => Math.clz32(a),
      (a) => Math.clz32(Number(a)),
      toI32,
    ),
    rounding: op(
      (a) => Math.floor(a) + Math.ceil(a) + Math.trunc(a) + Math.round(a),
      (a) => 4n * a,
    ),
  };
}

function doubleWords(type: 'i64' | 'u64'): Table<bigint> {
  const op = on<bigint>(type);
  return {
    ...(anyWidth(type) as Table<Scalar>),
    div: op((a, b) => a / b, quotient, costly),
    pow: op(
      (a) => a ** 0n + a ** 3n,
      (a) => 1n + a ** 3n,
    ),
    shr: op(
      (a, b) => a >> b,
      (a, b) => a >> (b & 63n),
    ),
  };
}

export const integerCases: Case[] = [
  ...(['i32', 'u32'] as const).flatMap((type) => operationCases('integers', type, words(type))),
  ...(['i64', 'u64'] as const).flatMap((type) => operationCases('integers', type, doubleWords(type))),
];
