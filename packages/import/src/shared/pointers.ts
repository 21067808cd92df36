/**
 * Pointers as values. The IR has no flat address space, so a pointer is a memory and a byte offset into it. The offset
 * has the form of an IR address, which reaches past 4 GiB with 32-bit arithmetic and keeps alignment in sight.
 */
import { type Builder, bitWidth, constant, isConstant, isInteger, type Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import type { TracingBuilder } from './builder.ts';

/** A memory's number in its `AddressSpace`. */
export type Tag = number;
export const NULL_TAG: Tag = 0;

/** The byte `index * stride + offset` of the memory that `tag` names. */
export interface Pointer {
  /** Every value that `tag` may have. Empty for a pointer that was never assigned. */
  readonly targets: readonly Tag[];
  /** An i32. */
  readonly tag: Value;
  /** An i32. */
  readonly index: Value;
  /** 0 when the place is known at compile time. */
  readonly stride: number;
  readonly offset: number;
}

export const isPointer = (held: Value | Pointer): held is Pointer => 'targets' in held;

export const startOf = (tag: Tag): Pointer => ({ targets: [tag], tag: int(tag), index: int(0), stride: 0, offset: 0 });
export const NULL_POINTER = startOf(NULL_TAG);

export const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));
export const union = (a: readonly Tag[], b: readonly Tag[]): Tag[] => [...new Set([...a, ...b])];

const LARGEST_STRIDE = 2 ** 30;

/** The largest stride known to divide the pointer's offset; 0 at the start of a memory. */
export function unitOf({ stride, offset }: Pointer): number {
  const unit = gcd(stride, offset);
  return unit > LARGEST_STRIDE ? gcd(unit, LARGEST_STRIDE) : unit;
}

const times = (b: Builder, value: Value, factor: number) => (factor === 1 ? value : b.op('mul', value, int(factor)));

/** The pointer's offset as an i32 count of `unit` bytes, which must divide `unitOf(pointer)`. */
export function inUnits(b: Builder, { index, stride, offset }: Pointer, unit: number): Value {
  if (stride === 0) return int(offset && offset / unit);
  const scaled = times(b, index, stride / unit);
  return offset ? b.op('add', scaled, int(offset / unit)) : scaled;
}

/** No memory reaches this far, and sums of such offsets stay exact. */
const FARTHEST = 2 ** 44;
const OUT_OF_RANGE = -(2 ** 31);
/** How far `advance` looks into the computation of a count. */
const MOST_STEPS = 6;

export const displace = (pointer: Pointer, bytes: number): Pointer => ({
  ...pointer,
  offset: Math.max(-FARTHEST, Math.min(pointer.offset + bytes, FARTHEST)),
});

function addTerm(b: Builder, pointer: Pointer, count: Value, bytes: number): Pointer {
  const stride = gcd(pointer.stride, bytes);
  const term = times(b, count, bytes / stride);
  const index = pointer.stride ? b.op('add', times(b, pointer.index, pointer.stride / stride), term) : term;
  return { ...pointer, index, stride };
}

/**
 * The pointer moved by `count * bytes`, for an integer `count` of any type. A 64-bit count is taken apart into the
 * 32-bit terms that it was made of. If one remains that does not fit, a `checked` pointer lands out of range.
 */
export function advance(b: TracingBuilder, pointer: Pointer, count: Value, bytes: number, checked: boolean): Pointer {
  const add = (base: Pointer, value: Value, scale: number, steps: number): Pointer => {
    if (scale === 0) return base;
    if (isConstant(value)) return displace(base, Number(BigInt.asIntN(64, BigInt(value.value))) * scale);
    if (bitWidth(value.type) === 32) return addTerm(b, base, b.convert(value, 'i32'), scale);

    const { op, args: [x, y] = [] } = (steps > 0 && b.definitionOf(value)) || {};
    if ((op === 'convert' || op === 'bitcast') && isInteger(x!.type)) return add(base, x!, scale, steps - 1);
    if (op === 'neg') return add(base, x!, -scale, steps - 1);
    if (op === 'add' || op === 'sub') {
      return add(add(base, x!, scale, steps - 1), y!, op === 'add' ? scale : -scale, steps - 1);
    }
    if (op === 'mul' || op === 'shl') {
      const [term, amount] = op === 'mul' && isConstant(x!) ? [y!, x] : [x!, y!];
      const number = isConstant(amount) ? Number(BigInt.asIntN(64, BigInt(amount.value))) : Number.NaN;
      const scaled = scale * (op === 'mul' ? number : 2 ** (number % 64));
      if (Math.abs(scaled) <= LARGEST_STRIDE) return add(base, term, scaled, steps - 1);
    }
    const low = b.convert(value, 'i32');
    const fits = checked && b.op('eq', b.convert(low, value.type), value);
    return addTerm(b, base, fits ? b.op('select', fits, low, int(OUT_OF_RANGE)) : low, scale);
  };
  return add(pointer, count, bytes, MOST_STEPS);
}

/** `condition ? p : q` */
export function selectPointer(b: Builder, condition: Value, p: Pointer, q: Pointer): Pointer {
  const stride = gcd(unitOf(p), unitOf(q));
  const targets = union(p.targets, q.targets);
  const tag = targets.length === 1 ? int(targets[0]!) : b.op('select', condition, p.tag, q.tag);
  const index = b.op('select', condition, inUnits(b, p, stride), inUnits(b, q, stride));
  return { targets, tag, index, stride, offset: 0 };
}

function inCommonUnits(b: Builder, p: Pointer, q: Pointer): [p: Value, q: Value, unit: number] {
  const unit = gcd(unitOf(p), unitOf(q));
  return [inUnits(b, p, unit), inUnits(b, q, unit), unit];
}

/** Order is defined within one memory only. */
export function comparePointers(b: Builder, op: 'eq' | 'ne' | 'lt' | 'le', p: Pointer, q: Pointer): Value {
  const isNull = ({ targets }: Pointer) => targets.length === 1 && targets[0] === NULL_TAG;
  if ((op === 'eq' || op === 'ne') && (isNull(p) || isNull(q))) return b.op(op, p.tag, q.tag);
  const [x, y] = inCommonUnits(b, p, q);
  const places = b.op(op, x, y);
  return op === 'lt' || op === 'le' ? places : b.op(op === 'eq' ? 'and' : 'or', b.op(op, p.tag, q.tag), places);
}

/** `p - q` as an i64 count of elements of `bytes` each. */
export function pointerDifference(b: Builder, p: Pointer, q: Pointer, bytes: number): Value {
  const [x, y, unit] = inCommonUnits(b, p, q);
  const units = b.convert(b.op('sub', x, y), 'i64');
  if (unit % bytes === 0) return b.op('mul', units, constant('i64', unit / bytes));
  return b.op('div', b.op('mul', units, constant('i64', unit)), constant('i64', bytes));
}
