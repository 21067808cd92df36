/** The memories behind a kernel's variables and parameters, and pointers into them as numbers and back. */
import {
  type AccessType,
  Builder,
  bitWidth,
  constant,
  isConstant,
  leavesOf,
  type Memory,
  toHalfBits,
  type Value,
} from '@lockstep-gpu/compiler';
import { int, uint } from '@lockstep-gpu/compiler/passes';
import { OFFSET_BITS } from '../../shared/address-space.ts';
import type { Reading } from '../../shared/kernel.ts';
import {
  advance,
  displace,
  gcd,
  isPointer,
  NULL_POINTER,
  type Pointer,
  type Tag,
  unitOf,
} from '../../shared/pointers.ts';
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { bitsOf } from '../flow/program.ts';
import { PTX_LIMITS } from '../limits.ts';
import type { Plan, Storage } from '../plan.ts';
import type { Variable } from '../syntax/tree.ts';
import { extend, type Held, immediateAs, recast, valueTypeOf, withConstant } from './types.ts';

/** In 32 bits, a pointer has its tag above this many bits of offset. */
const NARROW_OFFSET_BITS = 24;

interface Piece {
  readonly offset: number;
  readonly size: number;
  readonly held: Held;
}

const tables = new WeakMap<Variable, readonly number[]>();

/** The initial contents of a variable, as little-endian words. */
function wordsOf(variable: Variable): readonly number[] {
  const { name, type, bytes, initializer = [], at } = variable;
  if (tables.has(variable)) return tables.get(variable)!;
  if (bytes > PTX_LIMITS.tableBytes) throw pastLimit(`the size of \`${name}\``, PTX_LIMITS.tableBytes, at);
  const b = new Builder();
  const size = Math.ceil(bitsOf(type) / 8);
  const words: number[] = Array(Math.ceil(bytes / 4)).fill(0);
  for (const [i, item] of initializer.entries()) {
    if (item.kind === 'name')
      throw new Refusal(`\`${name}\` is initialised with an address, which is not supported`, at);
    let bits = item.kind === 'integer' ? item.value : item.bits;
    if (type[0] === 'f' && (item.kind === 'integer' || item.type !== type)) {
      const number = immediateAs(b, item, type === 'f32' ? 'f32' : 'f64');
      const exact = recast(b, number, `u${bitWidth(number.type)}`);
      if (isConstant(number) && isConstant(exact))
        bits = BigInt(size === 2 ? toHalfBits(Number(number.value)) : exact.value);
    }
    for (let byte = i * size; byte < (i + 1) * size; byte++, bits >>= 8n) {
      words[byte >> 2] = (words[byte >> 2]! | (Number(bits & 255n) << (8 * (byte & 3)))) >>> 0;
    }
  }
  tables.set(variable, words);
  return words;
}

export class Memories {
  readonly #reading: Reading;
  readonly #addresses = new Map<Variable, Pointer>();
  readonly #grains = new Map<Tag, number>();
  readonly #pieces = new Map<Variable, Piece[]>();

  constructor(plan: Plan, reading: Reading) {
    const { builder: b, pointers, values, space } = reading;
    this.#reading = reading;
    for (const variable of plan.kernelParams) this.#pieces.set(variable, []);
    for (const { name, variable, offset, type, isPointer, grain } of plan.fields) {
      const pieces = this.#pieces.get(variable)!;
      if (isPointer) {
        pieces.push({ offset, size: plan.addressBits / 8, held: pointers.get(name)! });
        this.#noteGrain(pointers.get(name)!, grain);
        continue;
      }
      for (const [i, leaf] of leavesOf(type).entries()) {
        const value = values.get(name)![i]!;
        const held = leaf.type.name === 'f16' ? b.op('toHalf', value) : value;
        pieces.push({ offset: offset + leaf.offset, size: variable.isArray ? leaf.type.size : variable.bytes, held });
      }
    }

    for (const storage of plan.storage) {
      const start = storage.param === undefined ? this.#allocate(storage) : pointers.get(storage.param)!;
      this.#addresses.set(storage.variable, start);
      this.#noteGrain(start, storage.grain);
      for (const { offset, size, held } of this.#pieces.get(storage.variable) ?? []) {
        const value = this.toNumber(held, 8 * size);
        const type = size < 4 ? `u${8 * size}` : value.type;
        space.store(displace(start, offset), type as AccessType, [size < 4 ? recast(b, value, 'i32') : value]);
      }
    }
  }

  /** Null for a kernel's parameter that is only read in place. */
  addressOf(variable: Variable): Pointer {
    return this.#addresses.get(variable) ?? NULL_POINTER;
  }

  isParameter(variable: Variable): boolean {
    return this.#pieces.has(variable);
  }

  /** Any bytes of a kernel's parameter, however the arguments divide them. */
  parameter(variable: Variable, offset: number, type: string): Held {
    const b = this.#reading.builder;
    const k = withConstant(b);
    const size = bitsOf(type) / 8;
    const pieces = this.#pieces.get(variable)!.filter((p) => p.offset < offset + size && offset < p.offset + p.size);
    if (pieces[0]?.offset === offset && pieces[0].size === size) return pieces[0].held;
    let bits: Value = constant('u64', 0);
    for (const piece of pieces) {
      const own = recast(b, this.toNumber(piece.held, 8 * piece.size), piece.size > 4 ? 'u64' : 'u32');
      const wide = b.convert(extend(b, own, 8 * piece.size, false), 'u64');
      const shift = 8 * (piece.offset - offset);
      bits = b.op('or', bits, k(shift < 0 ? 'shr' : 'shl', wide, Math.abs(shift)));
    }
    return recast(b, bits, valueTypeOf(type));
  }

  toNumber(held: Held, bits: number): Value {
    if (!isPointer(held)) return held;
    const wide = this.#reading.space.toInteger(held);
    return bits === 64 ? wide : this.narrowed(wide);
  }

  /** The 32-bit form of an address in either form. */
  narrowed(address: Value): Value {
    const b = this.#reading.builder;
    if (bitWidth(address.type) === 32) return recast(b, address, 'i32');
    const k = withConstant(b);
    const wide = recast(b, address, 'i64');
    const tag = b.convert(k('shr', k('add', wide, 2 ** (OFFSET_BITS - 1)), OFFSET_BITS), 'i32');
    return b.op('add', b.convert(wide, 'i32'), k('shl', tag, NARROW_OFFSET_BITS));
  }

  /** The 64-bit form of an address that fits the 32-bit form. */
  widened(address: Value): Value {
    const b = this.#reading.builder;
    const k = withConstant(b);
    const narrow = this.narrowed(address);
    const tag = k('shr', k('add', narrow, 2 ** (NARROW_OFFSET_BITS - 1)), NARROW_OFFSET_BITS);
    const offset = b.op('sub', narrow, k('shl', tag, NARROW_OFFSET_BITS));
    return b.op('add', k('shl', b.convert(tag, 'i64'), OFFSET_BITS), b.convert(offset, 'i64'));
  }

  /** A number is taken as a multiple of `align`. */
  toPointer(held: Held, align: number, spaces: readonly Memory['space'][]): Pointer {
    if (isPointer(held)) return held;
    if (isConstant(held) && Number(held.value) === 0) return NULL_POINTER;
    const isNarrow = bitWidth(held.type) === 32 || spaces.every((space) => space === 'shared');
    const address = isNarrow ? this.widened(held) : recast(this.#reading.builder, held, 'i64');
    return this.#reading.space.fromInteger(address, align, spaces);
  }

  /** The pointer moved by `sign * bytes`, in the coarsest units that suit its accesses. */
  moved(pointer: Pointer, bytes: Value, sign: number, zeros: number): Pointer {
    const { builder: b, checked } = this.#reading;
    const signed = b.convert(bytes, `i${bitWidth(bytes.type)}`);
    const grain = Math.max(1, ...pointer.targets.map((tag) => this.#grains.get(tag) ?? 1));
    const unit = gcd(gcd(unitOf(pointer), 2 ** zeros), grain);
    const byTerms = advance(b, pointer, signed, sign, checked);
    if (unitOf(byTerms) % unit === 0) return byTerms;
    // A count of something larger than bytes has already been narrowed, and can be divided in 32 bits.
    const { index, stride, offset } = advance(b, this.startOf(pointer), signed, sign, checked);
    if (stride > 1 && stride < 2 ** 16 && offset % unit === 0) {
      const factor = unit / gcd(stride, unit);
      const count = b.op('shr', index, uint(Math.log2(factor)));
      return advance(b, displace(pointer, offset), count, stride * factor, checked);
    }
    return advance(b, pointer, b.op('shr', signed, uint(Math.log2(unit))), sign * unit, checked);
  }

  /** The pointer's distance from the start of its memory. */
  offsetOf({ index, stride, offset }: Pointer, type: 'i32' | 'i64'): Value {
    const k = withConstant(this.#reading.builder);
    return k('add', k('mul', this.#reading.builder.convert(index, type), stride), offset);
  }

  startOf(pointer: Pointer): Pointer {
    return { ...pointer, index: int(0), stride: 0, offset: 0 };
  }

  #noteGrain({ targets: [tag] }: Pointer, grain: number): void {
    this.#grains.set(tag!, Math.max(this.#grains.get(tag!) ?? 1, Math.ceil(grain)));
  }

  #allocate({ variable, element }: Storage): Pointer {
    const { name, space, bytes, at } = variable;
    if (bytes > PTX_LIMITS.variableBytes) throw pastLimit(`the size of \`${name}\``, PTX_LIMITS.variableBytes, at);
    if (bytes === 0) throw new Refusal(`\`${name}\` has no size`, at);
    const elementSize = gcd(element.size, bytes);
    const layout = { name, elementSize, length: bytes / elementSize };
    if (space === 'global' || space === 'const') {
      return this.#reading.space.add({ ...layout, space: 'constant', words: wordsOf(variable) });
    }
    if (variable.initializer) throw new Refusal(`a \`.${space}\` variable cannot have an initial value`, at);
    return this.#reading.space.add({ ...layout, space: space === 'shared' ? 'shared' : 'local' });
  }
}
