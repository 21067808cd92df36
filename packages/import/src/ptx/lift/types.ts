/** PTX's types as the IR's. A value of under 32 bits lies in the low bits of a 32-bit one. */
import { type Builder, bitWidth, constant, isFloat, type Value, type ValueType } from '@lockstep-gpu/compiler';
import { uint } from '@lockstep-gpu/compiler/passes';
import type { Pointer } from '../../shared/pointers.ts';
import { bitsOf } from '../flow/program.ts';
import type { Immediate } from '../syntax/tree.ts';

/** What a register holds. */
export type Held = Value | Pointer;

export const BITS = ['b16', 'b32', 'b64'];
export const INTEGERS = ['u16', 'u32', 'u64', 's16', 's32', 's64'];
export const WORDS = ['u32', 's32'];
export const FLOATS = ['f32', 'f64'];
export const HALVES = ['f16', 'bf16'];
export const PACKED_HALVES = ['f16x2', 'bf16x2'];
export const STORED = ['b8', 'u8', 's8', ...BITS, ...INTEGERS, ...FLOATS, ...HALVES, ...PACKED_HALVES];

export function valueTypeOf(type: string): ValueType {
  if (type === 'pred') return 'bool';
  if (isFloat(type)) return type;
  return `${type[0] === 'u' ? 'u' : 'i'}${bitsOf(type) === 64 ? 64 : 32}`;
}

/** The same bits as another type: the low ones if it is narrower, and extended by their own sign if it is wider. */
export function recast(b: Builder, value: Value, type: ValueType): Value {
  if (value.type === type) return value;
  const whole = (of: ValueType) => (isFloat(of) ? (`u${bitWidth(of)}` as const) : of);
  if (bitWidth(value.type) === bitWidth(type) && (isFloat(type) || isFloat(value.type))) return b.bitcast(value, type);
  return b.bitcast(b.convert(b.bitcast(value, whole(value.type)), whole(type)), type);
}

/** A 32-bit value with its low `bits` extended. */
export function extend(b: Builder, value: Value, bits: number, isSigned: boolean): Value {
  if (bits >= 32) return value;
  if (!isSigned) return b.op('and', value, constant(value.type, 2 ** bits - 1));
  const spare = uint(32 - bits);
  return b.convert(b.op('shr', b.op('shl', b.convert(value, 'i32'), spare), spare), value.type);
}

export function immediateAs(b: Builder, immediate: Immediate, type: ValueType): Value {
  if (immediate.kind === 'integer') return constant(type, immediate.value);
  const bits = constant(immediate.type === 'f32' ? 'u32' : 'u64', immediate.bits);
  if (type === 'bool') return constant(type, immediate.bits);
  if (!isFloat(type)) return b.convert(bits, type);
  return b.convert(b.bitcast(bits, immediate.type), type);
}

/** `op(a, number)` with the number in the type that the operation wants. */
export function withConstant(b: Builder) {
  return (op: Parameters<Builder['op']>[0], a: Value, number: number | bigint): Value =>
    b.op(op, a, constant(op === 'shl' || op === 'shr' ? 'u32' : a.type, number));
}

/** Joins equal parts of `bits` each, lowest first. */
export function pack(b: Builder, parts: readonly Value[], bits: number): Value {
  const type = bits * parts.length > 32 ? 'u64' : 'u32';
  const fields = parts.map((part, i) => {
    const field = b.convert(extend(b, recast(b, part, 'u32'), bits, false), type);
    return i === 0 ? field : b.op('shl', field, uint(i * bits));
  });
  return fields.reduce((low, high) => b.op('or', high, low));
}

/** The inverse of `pack`. The parts are u32, and keep whatever lies above their bits. */
export function unpack(b: Builder, whole: Value, count: number, bits: number): Value[] {
  const unsigned = recast(b, whole, `u${bitWidth(whole.type)}`);
  return Array.from({ length: count }, (_, i) =>
    b.convert(i ? b.op('shr', unsigned, uint(i * bits)) : unsigned, 'u32'),
  );
}
