/** Reading and writing arrays: buffers, shared and local arrays, and array literals indexed at run time. */

import { constant, isConstant, reinterpret } from '../ir/scalars.ts';
import type { AccessType, Address, Constant, Value, ValueType } from '../ir/types.ts';
import { type DataType, type Leaf, leavesOf, type ScalarType } from '../language/data-types.ts';
import { isNarrow, isUnsignedIndex, toHalf, toIndex, toStored } from './conversions.ts';
import { frozenAggregate, refuseChange } from './copies.ts';
import { merge } from './merge.ts';
import { isBig, toNumeric, unexpected } from './numbers.ts';
import type { Reading } from './reading.ts';
import { type Aggregate, type Element, itemsOf, type MemoryArray, type Place, scalar, type Term } from './terms.ts';

const accessType = ({ name }: ScalarType): AccessType => (name === 'f16' ? 'u16' : name);

export const addressOf = ({ array, index, offset, unsigned }: Element, within = 0): Address => ({
  memory: array.memory.id,
  index,
  stride: array.type.size,
  offset: offset + within,
  ...(unsigned && { unsigned }),
});

export const elementOf = (array: MemoryArray, index: Value): Element => ({
  kind: 'element',
  array,
  index,
  type: array.type,
  offset: 0,
});

export const toElement = (cx: Reading, array: MemoryArray, key: Term): Element => ({
  ...elementOf(array, toIndex(cx, key)),
  unsigned: isUnsignedIndex(key),
});

export function lengthOf(cx: Reading, { memory }: MemoryArray): Value {
  return memory.space === 'buffer' ? cx.builder.count(memory.lengthWord!) : constant('i32', memory.length);
}

/** Groups an element's scalars into the widest accesses that its layout allows. */
function runsOf(element: Element): Leaf[][] {
  const leaves = leavesOf(element.type);
  const runs: Leaf[][] = [];
  for (let i = 0; i < leaves.length; i += runs.at(-1)!.length) {
    const { type, offset } = leaves[i]!;
    const lanes = [4, 2].find((count) => {
      const bytes = count * type.size;
      const aligned = (element.offset + offset) % bytes === 0 && element.array.type.size % bytes === 0;
      const continues = (leaf: Leaf | undefined, n: number) =>
        leaf?.type.name === type.name && leaf.offset === offset + n * type.size;
      return (
        type.size >= 4 &&
        bytes <= 16 &&
        aligned &&
        Array.from({ length: count }).every((_, n) => continues(leaves[i + n], n))
      );
    });
    runs.push(leaves.slice(i, i + (lanes ?? 1)));
  }
  return runs;
}

export function loadScalars(cx: Reading, address: Address, type: ScalarType, lanes: number): Value[] {
  const values = cx.builder.load(address, accessType(type), lanes);
  return type.name === 'f16' ? values.map((bits) => cx.builder.op('fromHalf', bits)) : values;
}

function toElementValue(cx: Reading, term: Term, { name }: ScalarType, array: MemoryArray): Value {
  const target = `${name} array "${array.memory.name}"`;
  if (name !== 'f16') return toStored(cx, term, isNarrow(name) ? 'i32' : name, target);
  const number = toNumeric(cx, term);
  if (isBig(number)) throw unexpected(cx, number, 'a number', 'Convert it with gpu.f16(x).');
  return toHalf(cx, number);
}

export function requireWritable(cx: Reading, { memory }: MemoryArray): void {
  if (memory.space === 'buffer' && !memory.writable) {
    throw cx.refuse(`writes to the input "${memory.name}"`, 'Declare it with inout(…) or output(…).');
  }
}

export function storeScalars(cx: Reading, element: Element, within: number, type: ScalarType, terms: Term[]): void {
  requireWritable(cx, element.array);
  const values = terms.map((term) => toElementValue(cx, term, type, element.array));
  cx.builder.store(addressOf(element, within), accessType(type), values);
}

/** Builds a value of `type` from its scalars in memory order, taking them from the front of `values`. */
export function assembleValue(cx: Reading, type: DataType, values: Iterator<Value>): Term {
  if (type.kind === 'scalar') return scalar(values.next().value);
  const fields = Object.entries<DataType>(type.fields).map(
    ([key, field]) => [key, assembleValue(cx, field, values)] as const,
  );
  return frozenAggregate(cx, 'loaded', false, fields);
}

export function fieldAt(cx: Reading, term: Term, path: readonly string[], type: DataType): Term {
  return path.reduce((object, key) => {
    const field = object.kind === 'aggregate' ? object.fields.get(key) : undefined;
    if (!field) throw unexpected(cx, object, `a ${type.name}`, `Give it an object with the field "${path.join('.')}".`);
    return field.read();
  }, term);
}

export function elementPlace(cx: Reading, element: Element): Place {
  return {
    read() {
      const values = runsOf(element).flatMap((run) =>
        loadScalars(cx, addressOf(element, run[0]!.offset), run[0]!.type, run.length),
      );
      return assembleValue(cx, element.type, values.values());
    },
    write(term) {
      for (const run of runsOf(element)) {
        const terms = run.map((leaf) => fieldAt(cx, term, leaf.path, element.type));
        storeScalars(cx, element, run[0]!.offset, run[0]!.type, terms);
      }
    },
  };
}

/** Below this many constants a chain of selects beats a table in memory. */
const SMALLEST_TABLE = 5;

function tableWords({ type, value }: Constant): number[] {
  if (type.endsWith('32')) return [reinterpret(value, type, 'u32') as number];
  const bits = reinterpret(value, type, 'u64') as bigint;
  return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
}

function lookUp(
  cx: Reading,
  name: string,
  type: AccessType,
  entries: readonly Constant[],
  index: Value,
  inRange: Value,
) {
  const words = entries.flatMap(tableWords);
  const elementSize = (4 * words.length) / entries.length;
  const key = `${type} ${words}`;
  let table = cx.cache.get(key) as MemoryArray | undefined;
  if (!table) {
    const memory = {
      id: cx.builder.id(),
      name,
      space: 'constant',
      elementSize,
      length: entries.length,
      words,
    } as const;
    table = { kind: 'array', memory, type: { kind: 'scalar', name: type, size: elementSize, align: elementSize } };
    cx.memories.push(memory);
    cx.cache.set(key, table);
  }
  const safeIndex = cx.builder.op('select', inRange, index, constant('i32', 0));
  return cx.builder.load(addressOf(elementOf(table, safeIndex)), type)[0]!;
}

/** An item of an array literal or a captured array, by a run-time index. */
export function indexedPlace(cx: Reading, list: Aggregate, key: Term, name: string): Place {
  const { builder } = cx;
  const index = toIndex(cx, key);
  const length = list.fields.size;
  if (length === 0) throw cx.refuse('indexes an empty array', 'Give the array some elements.');
  const inRange = builder.op('lt', builder.convert(index, 'u32'), constant('u32', length));
  if (cx.options.threads) {
    const parts = ['index ', ` is out of range for "${name}" of length ${length}`];
    const values = [isUnsignedIndex(key) ? builder.convert(index, 'u32') : index];
    builder.emit({ kind: 'check', reason: 'bounds', condition: inRange, message: { parts, values } });
  }
  const isItem = (i: number) => builder.op('eq', index, constant('i32', i));
  const pick = (type: ValueType, values: readonly Value[]) =>
    type !== 'bool' && length >= SMALLEST_TABLE && values.every(isConstant)
      ? lookUp(cx, name, type, values, index, inRange)
      : values.reduce((chosen, value, i) => builder.op('select', isItem(i), value, chosen));
  return {
    read: () => merge(cx, { within: (_, read) => read(), pick, birth: builder.nextId }, itemsOf(list)),
    write(term) {
      if (list.frozen) throw refuseChange(cx, list.frozen);
      for (const [i, field] of [...list.fields.values()].entries())
        cx.emitIf(
          isItem(i),
          cx.nested(() => field.write(term)),
        );
    },
  };
}
