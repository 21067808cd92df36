/** The kernels behind `Buffer.fill`. They move 16 bytes a thread whatever the element type, so two serve them all. */
import {
  type BufferMemory,
  type BufferParam,
  Builder,
  constant,
  input,
  layOutArguments,
  output,
  type Params,
  u32,
  type Value,
  vec4,
} from '@lockstep-gpu/compiler';
import { ALIGNMENT } from './byte-range.ts';
import { type Kernel, makeKernel } from './kernel.ts';

export const block = vec4(u32);

/** A kernel in which thread i stores a block to `target[i]`. It is built as IR, so it takes no time to translate. */
function blockWriter<P extends { target: BufferParam } & Params>(
  params: P,
  blockFor: (builder: Builder, index: Value, patternWord: number) => Value[],
): Kernel<P> {
  const { firstWord, words } = layOutArguments(params);
  const memories = Object.entries(params).flatMap(([name, param], id): BufferMemory[] => {
    if (param.kind !== 'buffer') return [];
    const facts = { writable: param.access !== 'input', lengthWord: firstWord.get(name)!, align: ALIGNMENT };
    return [{ id, name, space: 'buffer', elementSize: block.size, ...facts }];
  });
  return makeKernel({
    name: 'fill',
    params,
    translate({ groupSize, subgroupSize }) {
      const builder = new Builder(memories.length);
      const first = builder.op('mul', builder.builtin('groupId', 0), constant('i32', groupSize[0]));
      const index = builder.op('add', first, builder.builtin('localId', 0));
      builder.store(blockAt(0, index), 'u32', blockFor(builder, index, firstWord.get('pattern')!));
      const { body, nextId } = builder;
      const shape = { groupSize, subgroupSize, occupancy: 0, checked: false, argumentWords: words };
      return { name: 'fill', ...shape, memories, functions: [], body, sources: [], nextId };
    },
  });
}

const blockAt = (memory: number, index: Value) => ({ memory, index, stride: block.size, offset: 0 });

/** For elements that divide a block. */
export const fillWithBlock = blockWriter({ target: output(block), pattern: block }, (builder, _, word) =>
  [0, 1, 2, 3].map((lane) => builder.argument(word + lane, 'u32')),
);

/** For any other element, whose pattern repeats after several blocks. */
export const fillWithBlocks = blockWriter({ target: output(block), pattern: input(block) }, (builder, index, word) =>
  builder.load(blockAt(1, builder.op('rem', index, builder.count(word))), 'u32', 4),
);
