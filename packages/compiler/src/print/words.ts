/** 8- and 16-bit accesses for devices that address memory in 32-bit words only. */
import type { Builder } from '../ir/builder.ts';
import { constant, sizeOf } from '../ir/scalars.ts';
import type { Address, IrKernel, Load, Store, Value } from '../ir/types.ts';
import { rewrite } from '../ir/walk.ts';

const u32 = (value: number) => constant('u32', value);

/** The word that holds a narrow value, and the place of the value's lowest bit in it. */
function locate(builder: Builder, address: Address): { word: Address; shift: Value } {
  const { index, stride, offset } = address;
  if (stride % 4 === 0) {
    const byte = ((offset % 4) + 4) % 4;
    return { word: { ...address, offset: offset - byte }, shift: u32(byte * 8) };
  }
  const byte = builder.op('add', builder.op('mul', builder.bitcast(index, 'u32'), u32(stride)), u32(offset));
  const word = builder.bitcast(builder.op('shr', byte, u32(2)), 'i32');
  return {
    word: { memory: address.memory, index: word, stride: 4, offset: 0 },
    shift: builder.op('shl', builder.op('and', byte, u32(3)), u32(3)),
  };
}

function loadNarrow(builder: Builder, { address, type, guard }: Load): Value {
  const { word, shift } = locate(builder, address);
  const spare = u32(32 - 8 * sizeOf(type));
  const [bits] = builder.load(word, 'u32', 1, guard);
  const atTop = builder.op('shl', bits!, builder.op('sub', spare, shift));
  return builder.bitcast(builder.op('shr', builder.bitcast(atTop, type.startsWith('i') ? 'i32' : 'u32'), spare), 'i32');
}

function storeNarrow(builder: Builder, { address, type, values, guard }: Store, threadOwnsWord: boolean): void {
  const { word, shift } = locate(builder, address);
  const mask = builder.op('shl', u32(2 ** (8 * sizeOf(type)) - 1), shift);
  const ones = builder.op('and', builder.op('shl', builder.bitcast(values[0]!, 'u32'), shift), mask);
  const kept = builder.op('or', builder.op('not', mask), ones);
  if (threadOwnsWord) {
    const [old] = builder.load(word, 'u32', 1, guard);
    builder.store(word, 'u32', [builder.op('or', builder.op('and', old!, kept), ones)], guard);
    return;
  }
  // Each step moves bits only toward their final value, so threads that store the same value cannot undo each other.
  const update = (op: 'and' | 'or', operand: Value) =>
    builder.emit({
      kind: 'atomic',
      op,
      address: word,
      type: 'u32',
      args: [operand],
      guard,
      result: builder.register('u32'),
    });
  update('and', kept);
  update('or', ones);
}

/**
 * Narrow loads become shifts of a word, and narrow stores become atomics, which leave the bytes of other threads alone.
 * Every memory must start on a word boundary and be smaller than 4 GiB.
 */
export function lowerToWords(kernel: IrKernel): IrKernel {
  const locals = new Set(kernel.memories.filter(({ space }) => space === 'local').map(({ id }) => id));
  return rewrite(kernel, (statement, builder) => {
    if ((statement.kind !== 'load' && statement.kind !== 'store') || sizeOf(statement.type) >= 4) return undefined;
    if (statement.kind === 'load') return [loadNarrow(builder, statement)];
    storeNarrow(builder, statement, locals.has(statement.address.memory));
    return [];
  });
}
