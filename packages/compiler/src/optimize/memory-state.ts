/** Names what a load would read, so that a load of unchanged memory can take an earlier load's or store's values. */
import { constant, registerType, sizeOf } from '../ir/scalars.ts';
import type { AccessType, ConstantMemory, IrKernel, Load, Memory, Store, Value } from '../ir/types.ts';
import { laneCountOf } from '../ir/walk.ts';
import { aliasClassOf, keyOf, numberOf } from './values.ts';

const ARRAYS = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f64: Float64Array,
};

function readTable({ words }: ConstantMemory, byte: number, type: AccessType): Value | undefined {
  if (byte < 0 || byte + sizeOf(type) > words.length * 4) return undefined;
  const { buffer } = Uint32Array.of(words[byte >> 2]!, words[(byte >> 2) + 1] ?? 0);
  const value = new ARRAYS[type](buffer, byte % 4, 1)[0]!;
  // A JavaScript number cannot be trusted with the payload of a NaN.
  return Number.isNaN(value) ? undefined : constant(registerType(type), value);
}

export class MemoryState {
  private readonly memories: ReadonlyMap<number, Memory>;
  private clock = 0;
  private allChanged = 0;
  /** By alias class. */
  private readonly changed = new Map<number, number>();

  constructor(kernel: IrKernel) {
    this.memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));
  }

  /** For points where other threads' writes may arrive, or those of a loop's earlier passes. */
  changeAll(): void {
    this.allChanged = ++this.clock;
  }

  change({ address }: Store): void {
    this.changed.set(aliasClassOf(this.memories.get(address.memory)!), ++this.clock);
  }

  /** Equal for accesses to the same bytes, in the same way, with no write in between. */
  contentsKey(access: Load | Store): string {
    const { address, type, guard } = access;
    const memory = this.memories.get(address.memory)!;
    const isFixed =
      memory.space === 'constant' || (memory.space === 'buffer' && !memory.writable && memory.aliasGroup === undefined);
    const version = isFixed ? 0 : Math.max(this.allChanged, this.changed.get(aliasClassOf(memory)) ?? 0);
    const place = `${memory.id} ${keyOf(address.index)} ${address.stride} ${address.offset}`;
    return `[${place}] ${type} ${laneCountOf(access)} ${version} ${guard ? keyOf(guard) : ''}`;
  }

  /** The values of a load from a known place in a constant table. */
  readConstants({ address, type, results, guard }: Load): readonly Value[] | undefined {
    const memory = this.memories.get(address.memory)!;
    const index = numberOf(address.index);
    if (memory.space !== 'constant' || index === undefined || guard) return undefined;
    const start = index * address.stride + address.offset;
    if (start + results.length * sizeOf(type) > memory.length * memory.elementSize) return undefined;
    const values = results.map((_, lane) => readTable(memory, start + lane * sizeOf(type), type));
    return values.every((value) => value !== undefined) ? values : undefined;
  }
}
