/**
 * WGSL has no pointer casts, so each memory is declared as an array of the one type that suits all its accesses. That
 * type is made of integers, which carry any bits unchanged.
 */
import {
  type Address,
  type Atomic,
  type IrKernel,
  isAccess,
  type Load,
  laneCountOf,
  type Memory,
  rewrite,
  type Spell,
  type Store,
  visit,
} from '@lockstep-gpu/compiler';

type Access = Load | Store | Atomic;

export interface Layout {
  /**
   * `struct` is a vector whose lanes are also stored one at a time. WGSL lets a store to one lane of a true vector
   * rewrite the others, which would race with the threads that own them.
   */
  readonly kind: 'scalar' | 'atomic' | 'vector' | 'struct';
  readonly word: 'u32' | 'i32';
  readonly lanes: number;
}

function chooseLayout(memory: Memory, accesses: readonly Access[], vendor: string): Layout {
  const atomics = accesses.filter((access) => access.kind === 'atomic');
  if (atomics.length && (memory.space !== 'buffer' || memory.writable)) {
    const ordered = atomics.find(({ op }) => op === 'min' || op === 'max');
    return { kind: 'atomic', word: ordered?.type === 'i32' ? 'i32' : 'u32', lanes: 1 };
  }
  const lanes = accesses.reduce((widest, access) => Math.max(widest, laneCountOf(access)), 1);
  if (lanes === 1 || memory.space === 'local' || memory.space === 'constant')
    return { kind: 'scalar', word: 'u32', lanes: 1 };
  const partial = accesses.some((access) => access.kind === 'store' && laneCountOf(access) < lanes);
  // NVIDIA's driver moves a struct in a buffer word by word, at two thirds of the speed, and does store single lanes.
  const prefersVector = vendor === 'nvidia' && memory.space === 'buffer';
  return { kind: partial && !prefersVector ? 'struct' : 'vector', word: 'u32', lanes };
}

export function chooseLayouts(kernel: IrKernel, vendor: string): Map<number, Layout> {
  const accesses = new Map(kernel.memories.map(({ id }): [number, Access[]] => [id, []]));
  for (const { body } of [...kernel.functions, kernel]) {
    visit(body, (statement) => isAccess(statement) && accesses.get(statement.address.memory)!.push(statement));
  }
  return new Map(kernel.memories.map((memory) => [memory.id, chooseLayout(memory, accesses.get(memory.id)!, vendor)]));
}

/** Afterwards each access moves either one word or one whole element of its memory. */
export function fitAccesses(kernel: IrKernel, layouts: ReadonlyMap<number, Layout>): IrKernel {
  return rewrite(kernel, (s, builder) => {
    if (!isAccess(s) || s.kind === 'atomic') return undefined;
    if (laneCountOf(s) === 1 || laneCountOf(s) === layouts.get(s.address.memory)!.lanes) return undefined;
    const lane = (i: number) => ({ ...s.address, offset: s.address.offset + 4 * i });
    if (s.kind === 'load') return s.results.flatMap((_, i) => builder.load(lane(i), s.type, 1, s.guard));
    for (const [i, value] of s.values.entries()) builder.store(lane(i), s.type, [value], s.guard);
    return [];
  });
}

export function elementType({ kind, word, lanes }: Layout): string {
  return { scalar: word, atomic: `atomic<${word}>`, vector: `vec${lanes}<u32>`, struct: `Lanes${lanes}` }[kind];
}

/** Undefined for a buffer, whose length comes from its binding. */
export function elementCount(memory: Memory, { lanes }: Layout): number | undefined {
  if (memory.space === 'buffer') return undefined;
  const bytes = memory.space === 'constant' ? memory.words.length * 4 : memory.length * memory.elementSize;
  // Drivers pack shared arrays end to end, and can merge loads from one only if those before it leave it aligned.
  const unit = memory.space === 'shared' ? 16 : 4 * lanes;
  return ((Math.ceil(bytes / unit) || 1) * unit) / (4 * lanes);
}

const times = (value: string, factor: number) => (factor === 1 ? value : `${value} * ${factor | 0}`);
const plus = (value: string, term: number) => (term ? `${value} + ${term | 0}` : value);

/** The array index and the lane of an address. The constant part is added last, where a driver can fold it. */
export function locate(
  address: Address,
  memory: Memory,
  layout: Layout,
  spell: Spell,
): { element: string; lane: string } {
  const { index, stride, offset } = address;
  const { lanes } = layout;
  if (index.kind === 'constant') {
    // WGSL refuses a constant index that is out of range, even in an access that never runs.
    const last = (elementCount(memory, layout) ?? 2 ** 30 / lanes) * lanes - 1;
    const word = Math.max(0, Math.min((Number(index.value) * stride + offset) / 4, last));
    return { element: String(Math.floor(word / lanes)), lane: String(word % lanes) };
  }
  const size = 4 * lanes;
  const whole = Math.floor(offset / size);
  if (stride % size === 0) {
    return { element: plus(times(spell(index), stride / size), whole), lane: String((offset - whole * size) / 4) };
  }
  // A huge offset may be cancelled by an index whose product wraps, which only the full sum survives.
  const folded = Math.abs(offset) < 2 ** 30 ? whole : 0;
  const word = `(${plus(times(spell(index), stride / 4), (offset - folded * size) / 4)})`;
  return { element: plus(`(${word} >> ${Math.log2(lanes)})`, folded), lane: `${word} & ${lanes - 1}` };
}
