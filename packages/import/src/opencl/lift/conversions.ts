/** C's conversions between types, and the reading of one type's bits as another's. */
import { bitWidth, constant, isConstant, isInteger, type Value } from '@lockstep-gpu/compiler';
import { int, uint } from '@lockstep-gpu/compiler/passes';
import type { TracingBuilder } from '../../shared/builder.ts';
import { gcd, NULL_POINTER, type Pointer } from '../../shared/pointers.ts';
import { quote } from '../syntax/tokens.ts';
import {
  alignOf,
  BOOL,
  isIntegral,
  isNumeric,
  isSameType,
  laneOf,
  lanesOf,
  nameOf,
  type PointerType,
  rangeOf,
  type Scalar,
  type Type,
  ULONG,
} from '../types.ts';
import { type Context, NOTHING, type Operand, single, valuesOf } from './context.ts';

export const described = (type: Type): string => quote(nameOf(type).replace(/^bool$/, 'int'));

/** Brings the result of an operation on a register back into a type that is narrower than the register. */
export function narrow(b: TracingBuilder, value: Value, type: Scalar): Value {
  if (type.size >= 4 || type.class === 'bool') return value;
  if (type.class === 'float') return b.op('fromHalf', b.op('toHalf', value));
  if (type.class === 'unsigned') return b.op('and', value, int(2 ** (type.size * 8) - 1));
  const spare = uint(32 - type.size * 8);
  return b.op('shr', b.op('shl', value, spare), spare);
}

const RING_OPS = new Set(['add', 'sub', 'mul', 'and', 'or', 'xor']);

/** Ids are `size_t`, so sums of them have 64 bits, though nearly always only the low 32 are kept. */
function lowWord(b: TracingBuilder, value: Value, steps = 5): Value {
  const definition = steps > 0 && bitWidth(value.type) === 64 ? b.definitionOf(value) : undefined;
  const [x, y] = definition?.args ?? [];
  const low = (operand: Value) => lowWord(b, operand, steps - 1);
  if (definition?.op === 'convert' && isInteger(x!.type)) return low(x!);
  if (definition && RING_OPS.has(definition.op)) return b.op(definition.op, low(x!), low(y!));
  if (definition?.op === 'shl' && isConstant(y!) && Number(y.value) < 32) return b.op('shl', low(x!), y);
  return b.convert(value, 'i32');
}

export function convertLane(b: TracingBuilder, value: Value, from: Scalar, to: Scalar): Value {
  if (from.name === to.name) return value;
  if (to.class === 'bool') return b.op('ne', value, constant(value.type, 0));
  if (from.class === 'bool') return b.op('select', value, constant(to.register, 1), constant(to.register, 0));
  if (to.class === 'float') {
    return narrow(b, to.size === 2 && from.class === 'float' ? value : b.convert(value, to.register), to);
  }
  // Out of range, C leaves the result open. Saturating is what GPUs do.
  if (from.class === 'float') return narrow(b, b.opAs(to.register, 'saturate', value), to);
  const converted = b.convert(from.size === 8 && to.size < 8 ? lowWord(b, value) : value, to.register);
  const fits = rangeOf(from)[0] >= rangeOf(to)[0] && rangeOf(from)[1] <= rangeOf(to)[1];
  return fits ? converted : narrow(b, converted, to);
}

const SPACES = {
  global: ['buffer'],
  constant: ['buffer', 'constant'],
  local: ['shared'],
  private: ['buffer', 'constant', 'shared', 'local'],
} as const;

export function pointerFrom(cx: Context, address: Value, { to }: PointerType): Pointer {
  if (isConstant(address) && address.value === 0n) return NULL_POINTER;
  const align = gcd(alignOf(to), isNumeric(to) ? laneOf(to).size : 4);
  return cx.space.fromInteger(address, align, SPACES[to.space ?? 'private']);
}

/** As by assignment, or with `isCast` as by a cast. */
export function convert(cx: Context, operand: Operand, to: Type, isCast = false): Operand {
  const { b } = cx;
  const { type: from, parts } = operand;
  if (to.kind === 'void') return NOTHING;
  if (isSameType(from, to) || (from.kind === 'pointer' && to.kind === 'pointer')) return { ...operand, type: to };
  if (from.kind === 'scalar' && isNumeric(to)) {
    return { type: to, parts: Array(lanesOf(to)).fill(convertLane(b, parts[0] as Value, from, laneOf(to))) };
  }
  if (from.kind === 'pointer' && isIntegral(to) && (isCast || to.class === 'bool')) {
    const pointer = parts[0] as Pointer;
    if (to.class === 'bool') return single(to, b.op('not', cx.space.isNull(pointer)));
    return single(to, convertLane(b, cx.space.toInteger(pointer), ULONG, to));
  }
  if (isIntegral(from) && to.kind === 'pointer') {
    const pointer = pointerFrom(cx, convertLane(b, parts[0] as Value, from, ULONG), to);
    if (isCast || pointer === NULL_POINTER) return single(to, pointer);
  }
  const fix =
    from.kind === 'vector' && to.kind === 'vector' ? `Use convert_${nameOf(to)}() or as_${nameOf(to)}().` : undefined;
  throw cx.refuse(`${described(from)} cannot be converted to ${described(to)}`, fix);
}

export const scalarAs = (cx: Context, operand: Operand, type: Scalar): Value =>
  valuesOf(convert(cx, operand, type))[0]!;

export function truthOf(cx: Context, operand: Operand): Value {
  const { kind } = operand.type;
  if (kind !== 'scalar' && kind !== 'pointer') throw cx.refuse(`${described(operand.type)} cannot be a condition`);
  return scalarAs(cx, operand, BOOL);
}

/** A lane's bits, zero-extended. */
export function bitsOf(b: TracingBuilder, value: Value, type: Scalar, wide: 'u32' | 'u64'): Value {
  if (type.size >= 4) return b.convert(b.bitcast(value, type.size === 8 ? 'u64' : 'u32'), wide);
  const bits = type.class === 'float' ? b.op('toHalf', value) : value;
  return b.convert(type.class === 'unsigned' ? bits : b.op('and', bits, int(2 ** (type.size * 8) - 1)), wide);
}

/** The lane in the low bits. */
export function fromBits(b: TracingBuilder, bits: Value, type: Scalar): Value {
  if (type.size >= 4) return b.bitcast(b.convert(bits, type.size === 8 ? 'u64' : 'u32'), type.register);
  const low = b.convert(bits, 'i32');
  return type.class === 'float' ? b.op('fromHalf', low) : narrow(b, low, type);
}

/** The same little-endian bytes as lanes of another type. */
export function reinterpret(b: TracingBuilder, values: readonly Value[], from: Scalar, to: Scalar): Value[] {
  if (from.size === to.size && from.size >= 4) return values.map((value) => b.bitcast(value, to.register));
  const wide = Math.max(from.size, to.size) === 8 ? 'u64' : 'u32';
  const bits = values.map((value) => bitsOf(b, value, from, wide));
  return Array.from({ length: (values.length * from.size) / to.size }, (_, lane) => {
    const first = Math.floor((lane * to.size) / from.size);
    if (to.size <= from.size)
      return fromBits(b, b.op('shr', bits[first]!, uint(((lane * to.size) % from.size) * 8)), to);
    const shifted = bits
      .slice(first, first + to.size / from.size)
      .map((each, i) => b.op('shl', each, uint(i * from.size * 8)));
    return fromBits(
      b,
      shifted.reduce((all, each) => b.op('or', all, each)),
      to,
    );
  });
}
