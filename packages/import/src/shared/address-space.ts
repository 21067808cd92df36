/** A kernel's memories, the variables that point into them, and accesses through pointers. */

import {
  type AccessType,
  type Address,
  type AtomicOp,
  constant,
  type Memory,
  registerType,
  sizeOf,
  type Value,
} from '@lockstep-gpu/compiler';
import { int, uint } from '@lockstep-gpu/compiler/passes';
import type { TracingBuilder } from './builder.ts';
import type { Fence } from './fences.ts';
import { gcd, inUnits, NULL_TAG, type Pointer, startOf, type Tag, union, unitOf } from './pointers.ts';

interface Fact {
  targets: readonly Tag[];
  /** Divides every offset, in bytes. */
  unit: number;
  /** Whether the current reading has relied on it. */
  used: boolean;
}

/**
 * What pointer variables may hold anywhere in a kernel. A reading of the source that learns more about a variable after
 * relying on it is `outdated`, and is done again. Facts only grow, so that ends.
 */
export class PointerFacts {
  outdated = false;
  readonly #facts = new Map<unknown, Fact>();

  startReading(): void {
    this.outdated = false;
    for (const fact of this.#facts.values()) fact.used = false;
  }

  use(key: unknown): Readonly<Fact> {
    return Object.assign(this.#fact(key), { used: true });
  }

  learn(key: unknown, targets: readonly Tag[], unit: number): void {
    const fact = this.#fact(key);
    const grown = { targets: union(fact.targets, targets), unit: gcd(fact.unit, unit) };
    if (fact.used && (grown.targets.length > fact.targets.length || grown.unit !== fact.unit)) this.outdated = true;
    Object.assign(fact, grown);
  }

  #fact(key: unknown): Fact {
    return this.#facts.get(key) ?? this.#facts.set(key, { targets: [], unit: 0, used: false }).get(key)!;
  }
}

export interface PointerVariable {
  get(): Pointer;
  set(pointer: Pointer): void;
}

/** What a kernel does with a memory, whether or not that code can be reached. */
export interface MemoryUse {
  isWritten: boolean;
  isComparedWithNull: boolean;
  /** The size of the largest scalar that is read or written; 0 if there is no access. */
  widestAccess: number;
}

type WithoutId<M> = M extends unknown ? Omit<M, 'id'> : never;

/** As an integer, a pointer has its tag above this many bits of offset. */
export const OFFSET_BITS = 40;
const ESCAPED = Symbol('pointers that became integers');

export class AddressSpace {
  readonly memories: Memory[] = [];
  /** For each of `memories`. */
  readonly uses: MemoryUse[] = [];
  readonly fences: Fence[] = [];
  readonly #b: TracingBuilder;
  readonly #facts: PointerFacts;
  readonly #checked: boolean;
  #variables = 0;

  constructor(builder: TracingBuilder, facts: PointerFacts, checked: boolean) {
    this.#b = builder;
    this.#facts = facts;
    this.#checked = checked;
  }

  /** Every reading of a kernel must add the same memories in the same order. */
  add(memory: WithoutId<Memory>): Pointer {
    this.uses.push({ isWritten: false, isComparedWithNull: false, widestAccess: 0 });
    return startOf(this.memories.push({ ...memory, id: this.#b.id() }));
  }

  memoryOf(tag: Tag): Memory | undefined {
    return this.memories[tag - 1];
  }

  /**
   * Declares a variable in the current block. `key` tells it from others across readings; by default its place among
   * the declarations does.
   */
  declare(key: unknown = this.#variables++): PointerVariable {
    const b = this.#b;
    const tag = b.declare(int(NULL_TAG));
    const index = b.declare(int(0));
    return {
      get: () => {
        const { targets, unit } = this.#facts.use(key);
        const isFixed = targets.length === 1;
        return { targets, tag: isFixed ? int(targets[0]!) : b.get(tag), index: b.get(index), stride: unit, offset: 0 };
      },
      set: (pointer) => {
        this.#facts.learn(key, pointer.targets, unitOf(pointer));
        b.set(tag, pointer.tag);
        b.set(index, inUnits(b, pointer, this.#facts.use(key).unit));
      },
    };
  }

  /** A bool. A buffer that the kernel tests in this way may be left out of a launch. */
  isNull(pointer: Pointer): Value {
    for (const tag of pointer.targets) if (tag !== NULL_TAG) this.uses[tag - 1]!.isComparedWithNull = true;
    return this.#b.op('eq', pointer.tag, int(NULL_TAG));
  }

  /** A u64 that can be stored, compared and added to. Null is 0, and every memory starts at an aligned address. */
  toInteger({ targets, tag, index, stride, offset }: Pointer): Value {
    const b = this.#b;
    this.#facts.learn(ESCAPED, targets, 0);
    const start = b.op('shl', b.convert(tag, 'u64'), uint(OFFSET_BITS));
    const bytes = b.op('add', b.op('mul', b.convert(index, 'u64'), constant('u64', stride)), constant('u64', offset));
    return b.op('add', start, bytes);
  }

  /** The inverse of `toInteger`, for an address that is a multiple of `align`, in one of the given spaces. */
  fromInteger(address: Value, align: number, spaces: readonly Memory['space'][]): Pointer {
    const b = this.#b;
    // A memory that this reading has yet to add may be reached around a loop, but cannot be named here.
    const escaped = this.#facts
      .use(ESCAPED)
      .targets.filter((tag) => spaces.some((space) => space === this.memoryOf(tag)?.space));
    const bits = b.convert(address, 'i64');
    const tag = b.op('shr', b.op('add', bits, constant('i64', 2 ** (OFFSET_BITS - 1))), uint(OFFSET_BITS));
    const bytes = b.op('sub', bits, b.op('shl', tag, uint(OFFSET_BITS)));
    const index = b.convert(b.op('shr', bytes, uint(Math.log2(align))), 'i32');
    return { targets: [NULL_TAG, ...escaped], tag: b.convert(tag, 'i32'), index, stride: align, offset: 0 };
  }

  /** The same place in multiples of `size`, for code that promises that it is one. */
  aligned(pointer: Pointer, size: number): Pointer {
    return unitOf(pointer) % size === 0 ? pointer : { ...pointer, ...this.#aligned(pointer, size) };
  }

  /** Reads 1, 2 or 4 consecutive values. */
  load(pointer: Pointer, type: AccessType, lanes = 1): Value[] {
    return this.#access(pointer, type, lanes, undefined, (address, guard) => this.#b.load(address, type, lanes, guard));
  }

  store(pointer: Pointer, type: AccessType, values: readonly Value[]): void {
    this.#access(pointer, type, 0, ['buffer', 'shared', 'local'], (address, guard) => {
      this.#b.store(address, type, values, guard);
      return [];
    });
  }

  /** Gives the old value, or zero for a `store`. A `load` needs a pointer that names only buffers and shared memory. */
  atomic(pointer: Pointer, op: AtomicOp, type: 'i32' | 'u32' | 'f32', args: readonly Value[]): Value {
    const writes = op === 'load' ? undefined : (['buffer', 'shared'] as const);
    return this.#access(pointer, type, 1, writes, (address, guard) => {
      const result = op === 'store' ? undefined : this.#b.register(type);
      this.#b.emit({ kind: 'atomic', op, type, address, args, result, guard });
      return [result ?? constant(type, 0)];
    })[0]!;
  }

  mayBeIn({ targets }: Pointer, space: Memory['space']): boolean {
    return targets.some((tag) => this.memoryOf(tag)?.space === space);
  }

  fence(name: string, reachesOtherGroups = false): void {
    this.fences.push({ name, at: this.#b.at, reachesOtherGroups });
    this.#b.emit({ kind: 'barrier', scope: 'all' });
  }

  /** Code that passes values through volatile shared memory counts on a warp moving in step, so its stores are fenced. */
  storeVolatile(pointer: Pointer, store: () => void): void {
    const fence = () => this.mayBeIn(pointer, 'shared') && this.fence('a volatile store to shared memory');
    fence();
    store();
    fence();
  }

  /** Emits one guarded access for each memory that the pointer may name. `writes` lists the spaces that allow it. */
  #access(
    pointer: Pointer,
    type: AccessType,
    resultCount: number,
    writes: readonly Memory['space'][] | undefined,
    emit: (address: Address, guard: Value | undefined) => readonly Value[],
  ): Value[] {
    const b = this.#b;
    const isAllowed = (memory?: Memory) => memory && (!writes || writes.includes(memory.space));
    const targets = pointer.targets.filter((tag) => isAllowed(this.memoryOf(tag)));
    const isCertain = targets.length === 1 && pointer.targets.length === 1;
    const guards = targets.map((tag) => (isCertain ? undefined : b.op('eq', pointer.tag, int(tag))));
    if (!isCertain) {
      const isValid = guards.reduce<Value>((any, guard) => b.op('or', any, guard!), constant('bool', false));
      this.#check(isValid, 'an access through a null or invalid pointer');
    }

    const place = this.#aligned(pointer, sizeOf(type));
    let results: Value[] = Array(resultCount).fill(constant(registerType(type), 0));
    for (const [i, tag] of targets.entries()) {
      const use = this.uses[tag - 1]!;
      use.isWritten ||= writes !== undefined;
      use.widestAccess = Math.max(use.widestAccess, sizeOf(type));
      const values = emit({ memory: this.memoryOf(tag)!.id, ...place }, guards[i]);
      results = values.map((value, lane) => (i === 0 ? value : b.op('select', guards[i]!, value, results[lane]!)));
    }
    return results;
  }

  /** The pointer's place with a stride and an offset that are multiples of `size`. */
  #aligned(pointer: Pointer, size: number): Omit<Address, 'memory'> {
    const { index, stride, offset } = pointer;
    const unit = gcd(unitOf(pointer), size);
    if (unit === size) return stride ? { index, stride, offset } : { index: int(0), stride: size, offset };
    const b = this.#b;
    // Accesses that differ only in whole steps of `size` share the shift and the check.
    const kept = stride ? offset - (offset % size) : 0;
    const units = inUnits(b, { ...pointer, offset: offset - kept }, unit);
    const isAligned = b.op('eq', b.op('and', units, int(size / unit - 1)), int(0));
    this.#check(isAligned, `an access of ${size} bytes at an address that is not a multiple of ${size}`);
    return { index: b.op('shr', units, uint(Math.log2(size / unit))), stride: size, offset: kept };
  }

  #check(condition: Value, text: string): void {
    if (!this.#checked) return;
    this.#b.emit({ kind: 'check', reason: 'bounds', condition, message: { parts: [text], values: [] } });
  }
}
