/** Gives every access in the kernel's body a `check`, and a guard that keeps it from touching anything out of range. */
import { Builder } from '../ir/builder.ts';
import { constant, isConstant, sizeOf } from '../ir/scalars.ts';
import type { Address, Body, IrKernel, Memory, Message, Value } from '../ir/types.ts';
import { isAccess, laneCountOf, mapBodies } from '../ir/walk.ts';
import { int, uint } from './emit.ts';

interface Extent {
  readonly address: Address;
  readonly bytes: number;
  readonly elementSize: number;
  readonly length: Value;
}

const NOUNS = { buffer: 'buffer', shared: 'shared array', local: 'local array', constant: 'constant array' } as const;

const plus = (b: Builder, value: Value, n: number) => (n ? b.op('add', value, constant(value.type, n)) : value);

/** For any stride and offset, in 64 bits. */
function bytesInRange(b: Builder, { address, bytes, elementSize, length }: Extent): { ok: Value; element: Value } {
  const scaled = (value: Value, factor: number) => b.op('mul', b.convert(value, 'i64'), constant('i64', factor));
  const first = plus(b, scaled(address.index, address.stride), address.offset);
  const fits = b.op('le', plus(b, first, bytes), scaled(length, elementSize));
  const ok = b.op('and', b.op('le', constant('i64', 0), first), fits);
  return { ok, element: b.op('div', first, constant('i64', elementSize)) };
}

/** For a stride of whole elements: one unsigned compare against a count that is the same for every thread. */
function elementsInRange(b: Builder, { address, bytes, elementSize, length }: Extent): { ok: Value; element: Value } {
  const { index, stride, offset } = address;
  const step = stride / elementSize;
  const lowestIndex = Math.ceil(-offset / stride);
  const overhang = Math.ceil((offset + lowestIndex * stride + bytes) / elementSize) - step;
  let count = b.bitcast(plus(b, overhang > 0 ? b.op('max', length, int(overhang)) : length, -overhang), 'u32');
  if (step > 1) count = b.op('div', count, uint(step));
  // Otherwise the most negative indices would wrap into range.
  if (lowestIndex > 0) count = b.op('min', count, uint(2 ** 31 - lowestIndex));
  const ok = b.op('lt', b.bitcast(plus(b, index, -lowestIndex), 'u32'), count);
  return { ok, element: plus(b, step > 1 ? b.op('mul', index, int(step)) : index, Math.floor(offset / elementSize)) };
}

function describe(memory: Memory, { bytes, length }: Extent, element: Value): Message {
  const elements = Math.ceil(bytes / memory.elementSize);
  const [subject, verb] = elements > 1 ? [`the ${elements} elements from index `, 'are'] : ['index ', 'is'];
  const array = `${NOUNS[memory.space]} ${JSON.stringify(memory.name)}`;
  return { parts: [subject, ` ${verb} out of range for ${array} of length `, ''], values: [element, length] };
}

export function addBoundsChecks(kernel: IrKernel): IrKernel {
  const b = new Builder(kernel.nextId);
  const memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));
  const lengths = new Map<number, Value>();
  for (const memory of kernel.memories) {
    if (memory.unchecked) continue;
    if (memory.space !== 'buffer') lengths.set(memory.id, int(memory.length));
    else if (memory.lengthWord !== undefined) lengths.set(memory.id, b.count(memory.lengthWord));
  }

  const emitChecked = (body: Body): void => {
    for (const s of body) {
      b.at = s.at;
      const length = isAccess(s) && !s.inBounds && !(s.kind === 'load' && s.uniform) && lengths.get(s.address.memory);
      if (!length) {
        b.emit(mapBodies(s, (nested) => b.collect(() => emitChecked(nested))));
        continue;
      }
      const memory = memories.get(s.address.memory)!;
      const { address } = s;
      const extent = { address, bytes: laneCountOf(s) * sizeOf(s.type), elementSize: memory.elementSize, length };
      const simple =
        address.stride > 0 && address.stride % memory.elementSize === 0 && Math.abs(address.offset) < 2 ** 30;
      const { ok, element } = (simple ? elementsInRange : bytesInRange)(b, extent);
      if (isConstant(ok) && ok.value) {
        b.emit(s);
        continue;
      }
      const condition = s.guard ? b.op('or', b.op('not', s.guard), ok) : ok;
      const shown = address.unsigned ? b.convert(element, 'u32') : element;
      b.emit({ kind: 'check', reason: 'bounds', condition, message: describe(memory, extent, shown) });
      b.emit({ ...s, guard: s.guard ? b.op('and', s.guard, ok) : ok });
    }
  };
  emitChecked(kernel.body);
  return { ...kernel, body: b.body, nextId: b.nextId };
}
