/** Lowered kernels built by hand, so that the drivers are tested apart from the compiler. */
import { Builder, constant, type IrKernel, LaunchHeader, type Memory, type Value } from '@lockstep-gpu/compiler';

export const i32 = (value: number) => constant('i32', value);
export const u32 = (value: number) => constant('u32', value);
export const at = (memory: number, index: Value, stride = 4, offset = 0) => ({ memory, index, stride, offset });
export const whole = (allocation, byteLength = allocation.byteLength, byteOffset = 0) => ({
  allocation,
  byteOffset,
  byteLength,
});
export const bytesOf = (array: ArrayBufferView) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
/** The argument words for a kernel with one parameter. */
export const wordsWith = (value: number) => Uint32Array.of(...new Array(LaunchHeader.words).fill(0), value);

export const buffer = (id: number, writable = true): Memory => ({
  id,
  name: `buffer ${id}`,
  space: 'buffer',
  elementSize: 4,
  writable,
  align: 16,
});

/** Memories take ids below 100. `build` gets the thread's global id and the one parameter. */
export function buildKernel(
  memories: Memory[],
  build: (b: Builder, thread: Value, parameter: Value) => void,
  more: Partial<IrKernel> = {},
): IrKernel {
  const groupSize = more.groupSize ?? [64, 1, 1];
  const b = new Builder(100);
  const thread = b.op('add', b.op('mul', b.builtin('groupId', 0), i32(groupSize[0])), b.builtin('localId', 0));
  build(b, thread, b.argument(LaunchHeader.words, 'u32'));
  return {
    name: 'test',
    groupSize,
    subgroupSize: 1,
    occupancy: 0,
    checked: false,
    argumentWords: LaunchHeader.words + 1,
    memories,
    functions: [],
    body: b.body,
    sources: [],
    nextId: b.nextId,
    ...more,
  };
}

/** `data[thread] += parameter` */
export const addKernel = buildKernel([buffer(0)], (b, thread, parameter) => {
  b.store(at(0, thread), 'u32', [b.op('add', b.load(at(0, thread), 'u32')[0], parameter)]);
});

/** One thread takes `parameter` steps of a generator that no compiler can skip. */
export const slowKernel = buildKernel(
  [buffer(0)],
  (b, thread, parameter) => {
    const state = b.declare(u32(1));
    const step = b.declare(u32(0));
    b.labelled('loop', (label) => {
      b.if(b.op('le', parameter, b.get(step)), () => b.break(label));
      const mixed = b.op('xor', b.get(state), b.op('shr', b.get(state), u32(7)));
      b.set(state, b.op('add', b.op('mul', mixed, u32(1664525)), u32(1)));
      b.set(step, b.op('add', b.get(step), u32(1)));
    });
    b.store(at(0, thread), 'u32', [b.get(state)]);
  },
  { groupSize: [1, 1, 1] },
);

/** Each group reverses `words` values through shared memory. */
export function reverseKernel(words: number, threads = 64): IrKernel {
  const tile: Memory = { id: 1, name: 'tile', space: 'shared', elementSize: 4, length: words };
  const forEachWord = (b: Builder, body: (i: Value) => void) => {
    const i = b.declare(b.builtin('localId', 0));
    b.labelled('loop', (label) => {
      b.if(b.op('le', i32(words), b.get(i)), () => b.break(label));
      body(b.get(i));
      b.set(i, b.op('add', b.get(i), i32(threads)));
    });
  };
  return buildKernel(
    [buffer(0), tile],
    (b) => {
      forEachWord(b, (i) => b.store(at(1, i), 'u32', b.load(at(0, i), 'u32')));
      b.emit({ kind: 'barrier', scope: 'shared' });
      forEachWord(b, (i) => b.store(at(0, i), 'u32', b.load(at(1, b.op('neg', i), 4, 4 * (words - 1)), 'u32')));
    },
    { groupSize: [threads, 1, 1] },
  );
}
