/**
 * How a kernel's memories meet WebGPU's bindings. Whole allocations are bound and each view's offset is an argument
 * word, so any offset works, one bind group serves every view, and buffers that alias can share a binding.
 */
import {
  type BufferMemory,
  type Builder,
  type ConstantMemory,
  constant,
  type IrKernel,
  isAccess,
  laneCountOf,
  type Memory,
  resultsOf,
  rewrite,
  type Statement,
  sizeOf,
  type Value,
} from '@lockstep-gpu/compiler';

/** Larger tables go in a buffer: a shader may copy a `const` array for each thread that indexes it. */
const MAX_INLINE_TABLE_WORDS = 64;

/** Binding 0 holds the words; then come `storage` and, unless it is empty, `tables`. */
export interface Bindings {
  /** The kernel's argument words, then the byte offset of each of its buffers. */
  readonly words: number;
  /** Each binds the allocation of the launch's buffer number `buffer`. */
  readonly storage: readonly { readonly buffer: number; readonly writable: boolean }[];
  readonly tables: readonly number[];
}

/** Where a memory starts within the binding that replaces it. */
interface Placement {
  readonly memory: number;
  readonly offsetWord?: number;
  readonly byteOffset?: number;
}

/** Adds each buffer's offset to the addresses in it, and points each access at the memory that replaces its own. */
function relocate(kernel: IrKernel, placements: ReadonlyMap<number, Placement>): IrKernel {
  const prologue: Statement[] = [];
  const starts = new Map<string, Value>();
  const startOf = (builder: Builder, word: number, unit: number) => {
    const key = `${word} ${unit}`;
    const count = () => builder.op('shr', builder.argument(word, 'u32'), constant('u32', Math.log2(unit)));
    if (!starts.has(key))
      starts.set(
        key,
        builder.within(prologue, () => builder.bitcast(count(), 'i32')),
      );
    return starts.get(key)!;
  };
  const moved = rewrite(kernel, (statement, builder) => {
    if (!isAccess(statement) || !placements.has(statement.address.memory)) return undefined;
    const { memory, offsetWord, byteOffset = 0 } = placements.get(statement.address.memory)!;
    let { index, stride, offset } = statement.address;
    if (offsetWord !== undefined) {
      // Counting in the largest unit that divides the address saves a wide access its shift.
      const whole = sizeOf(statement.type) * laneCountOf(statement);
      const unit = stride % whole === 0 && offset % whole === 0 ? whole : sizeOf(statement.type);
      if (stride !== unit) index = builder.op('mul', index, constant('i32', stride / unit));
      index = builder.op('add', startOf(builder, offsetWord, unit), index);
      stride = unit;
    }
    builder.emit({ ...statement, address: { memory, index, stride, offset: offset + byteOffset } });
    return resultsOf(statement);
  });
  return { ...moved, body: [...prologue, ...moved.body] };
}

/** The kernel that comes back has one buffer memory for each storage binding, in order, and counts from their starts. */
export function assignBindings(kernel: IrKernel): { kernel: IrKernel; bindings: Bindings } {
  const placements = new Map<number, Placement>();
  const buffers = kernel.memories.filter((memory) => memory.space === 'buffer');
  const bound: BufferMemory[] = [];
  const storage: Bindings['storage'][number][] = [];
  for (const [i, buffer] of buffers.entries()) {
    const group = buffers.filter((other) => other === buffer || (other.aliasGroup ?? -1) === buffer.aliasGroup);
    placements.set(buffer.id, { memory: group[0]!.id, offsetWord: kernel.argumentWords + i });
    if (group[0] !== buffer) continue;
    const writable = group.some((member) => member.writable);
    bound.push({ ...buffer, writable, align: 16 });
    storage.push({ buffer: i, writable });
  }

  const isLarge = (memory: Memory): memory is ConstantMemory =>
    memory.space === 'constant' && memory.words.length > MAX_INLINE_TABLE_WORDS;
  const large = kernel.memories.filter(isLarge);
  const tables: number[] = [];
  for (const { id, words } of large) {
    placements.set(id, { memory: large[0]!.id, byteOffset: tables.length * 4 });
    for (let i = 0; i < words.length || i % 4; i++) tables.push(words[i] ?? 0);
  }
  if (large[0])
    bound.push({ space: 'buffer', id: large[0].id, name: 'tables', elementSize: 4, writable: false, align: 16 });

  const memories = [...bound, ...kernel.memories.filter(({ id }) => !placements.has(id))];
  const words = kernel.argumentWords + buffers.length;
  return {
    kernel: relocate({ ...kernel, memories, argumentWords: words }, placements),
    bindings: { words, storage, tables },
  };
}
