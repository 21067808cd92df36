/** What consecutive seeds share: a launch, its data, and the part of the language that they draw on. */
import { ROUTINES } from '../evaluate/float-operations.ts';
import { NARROW } from '../evaluate/integer-operations.ts';
import { COLLECTIVES, OPERATIONS } from '../evaluate/operations.ts';
import {
  type Collective,
  type Element,
  type KernelArray,
  type Operation,
  type Setup,
  type StoredType,
  type Triple,
  type Type,
  volume,
} from '../program.ts';
import { randomLiteral } from './literals.ts';
import { Random } from './random.ts';

export const FAMILY_SIZE = 16;
export const familyOf = (seed: number): number => Math.floor(seed / FAMILY_SIZE);

/** Part of an array that a thread may use with no race. */
export interface Region {
  readonly array: KernelArray;
  /** Each thread owns `size` elements, from `offset + thread * size`. Absent: it may read them all. */
  readonly own?: { readonly size: number; readonly offset: number };
  readonly isWritable: boolean;
}

export interface Family {
  readonly setup: Setup;
  readonly types: readonly Type[];
  readonly elements: readonly Element[];
  readonly operations: ReadonlyMap<Type, readonly Operation[]>;
  /** For each seed, an operation that its kernel is sure to have. */
  readonly featured: readonly Operation[];
  readonly collectives: readonly Collective[];
  readonly regions: readonly Region[];
  /** Where results go, by whether they are floats. */
  readonly sinks: { readonly integers: Region; readonly floats: Region };
  /** A buffer and a shared array for reductions, and a shared array for passing values. */
  readonly counters: KernelArray | undefined;
  readonly tally: KernelArray;
  readonly tile: KernelArray;
}

/** The elements of each sink that a thread owns. */
export const SINK_SIZE = 8;

const GROUP_SIZES: readonly Triple[] = [
  [1, 1, 1],
  [7, 1, 1],
  [8, 1, 1],
  [16, 1, 1],
  [24, 1, 1],
  [32, 1, 1],
  [32, 1, 1],
  [64, 1, 1],
  [4, 4, 1],
  [8, 4, 1],
  [3, 2, 2],
];

const scalar = (type: StoredType): Element => ({ name: type, leaves: [{ path: [], type }] });

function vector(random: Random, name: string, type: StoredType): Element {
  const axes = [...'xyzw'].slice(0, random.pick([2, 3, 4, 4]));
  return { name, definition: `vec${axes.length}(${type})`, leaves: axes.map((axis) => ({ path: [axis], type })) };
}

function record(random: Random, stored: readonly StoredType[]): Element {
  const fields = random.list(2, 3, (i) => {
    const type = random.pick(stored);
    return { key: 'abc'[i]!, ...(i === 1 && random.chance(0.5) ? vector(random, '', type) : scalar(type)) };
  });
  return {
    name: 'Item',
    definition: `struct({ ${fields.map(({ key, name, definition }) => `${key}: ${definition ?? name}`).join(', ')} })`,
    leaves: fields.flatMap(({ key, leaves }) => leaves.map(({ path, type }) => ({ path: [key, ...path], type }))),
  };
}

function randomLaunch(random: Random) {
  const groupSize = random.pick(GROUP_SIZES);
  const wholeGroups = random.chance(0.4);
  const groupCount = [1, 1, 1];
  groupCount[random.pick([0, 0, 0, 1, 2])] = volume(groupSize) > 32 ? 1 : volume(groupSize) > 12 ? 2 : 3;
  const spare = (size: number) => (wholeGroups ? 0 : random.integer(0, size >> 1));
  const threads = groupSize.map((size, axis) => size * groupCount[axis]! - spare(size)) as unknown as Triple;
  return { groupSize, wholeGroups, threads, capacity: volume(groupSize) * Math.max(...groupCount) };
}

/** Emulated types and library routines are slow to compile, so families take turns at them. */
function vocabularyOf(number: number) {
  const hasF64 = number % 8 === 7;
  const types: Type[] = ['bool', 'i32', 'u32', 'f32'];
  if (number % 4 === 3) types.push('i64', 'u64');
  if (hasF64) types.push('f64');
  const routine = ROUTINES[(hasF64 ? Math.floor(number / 8) : number) % ROUTINES.length];
  const fits = ({ params, result }: Operation | Collective) =>
    [...params, result].every((type) => types.includes(type));
  const available = OPERATIONS.filter((entry) => fits(entry) && (entry.routine ?? routine) === routine);
  const light = available.filter((entry) => !entry.routine);
  const operations = new Map(types.map((type) => [type, light.filter(({ result }) => result === type)]));

  // The operations on the family's rarest types come round in turn, and its first kernel has the routine.
  const rarest: readonly Type[] = hasF64 ? ['f64'] : types.includes('i64') ? ['i64', 'u64'] : types;
  const isRare = ({ params, result }: Operation) => [...params, result].some((type) => rarest.includes(type));
  const turns = light.filter(isRare);
  const firstTurn = (rarest === types ? number : Math.floor(number / 8)) * (FAMILY_SIZE - 1);
  const featured = Array.from({ length: FAMILY_SIZE - 1 }, (_, i) => turns[(firstTurn + i) % turns.length]!);
  featured.unshift(available.findLast((entry) => entry.routine)!);
  return { types, operations, featured, collectives: COLLECTIVES.filter(fits) };
}

export function makeFamily(number: number): Family {
  const random = new Random(number);
  const vocabulary = vocabularyOf(number);
  const numbers = vocabulary.types.filter((type) => type !== 'bool');
  const stored: StoredType[] = [...numbers, ...numbers, ...NARROW, 'f16'];
  const elements = [vector(random, 'Vector', random.pick(stored)), record(random, stored)];
  elements.push(...random.list(4, 4, () => scalar(random.pick(stored))));
  const { capacity, ...launch } = randomLaunch(random);

  const contents = (element: Element, length: number) =>
    Array.from({ length }).flatMap(() => element.leaves.map(({ type }) => randomLiteral(random, type)));
  const buffer = (name: string, space: 'input' | 'inout', element: Element, length: number): KernelArray => {
    const start = random.pick([0, 0, 0, 1, 2, 3, 4]);
    return { name, space, element, length, start, allocation: contents(element, start + length + 1) };
  };
  const inputs = [scalar('i32'), scalar(numbers.includes('f64') ? 'f64' : 'f32'), random.pick(elements)].map(
    (element, i) => buffer(['ints', 'reals', 'data'][i]!, 'input', element, random.integer(40, 140)),
  );
  const table = (element: Element, length: number): KernelArray => {
    return { name: 'table', space: 'table', element, length, start: 0, allocation: contents(element, length) };
  };
  inputs.push(table(scalar(random.pick(stored.filter((type) => type !== 'f16'))), random.integer(3, 17)));

  const owned = (name: string, element: Element, size: number): Region => ({
    array: buffer(name, 'inout', element, capacity * size),
    own: { size, offset: 0 },
    isWritable: true,
  });
  const integers = owned('out', scalar(random.pick(['i32', 'u32'])), SINK_SIZE);
  const floats = owned('floats', inputs[1]!.element, SINK_SIZE);
  const extra = owned('extra', random.pick(elements), random.pick([1, 3, 4, 5]));
  const regions = [...inputs.map((array) => ({ array, isWritable: false })), integers, floats, extra];

  // WebGPU promises eight buffers, and one is for reports.
  const atomicElement = () => scalar(random.pick(['i32', 'u32', 'f32']));
  let counters: KernelArray | undefined;
  if (random.chance(0.5)) {
    const element = atomicElement();
    const allocation = Array.from({ length: 4 }, (_, i) => (element.name === 'f32' ? i + 1 : BigInt(i + 1)));
    counters = { name: 'counters', space: 'inout', element, length: 4, start: 0, allocation };
  } else {
    const { array, own } = random.pick([integers, integers, floats, extra]);
    const offset = random.integer(0, array.start);
    const space = random.pick(['input', 'inout']);
    const alias = { ...array, name: 'alias', space, start: array.start - offset, length: array.length + offset };
    regions.push({ array: alias, own: { size: own!.size, offset }, isWritable: space === 'inout' });
  }

  const shared = (name: string, element: Element, length: number): KernelArray => {
    return { name, space: 'shared', element, length, start: 0 };
  };
  const tile = shared('tile', random.pick(elements), volume(launch.groupSize));
  const tally = shared('tally', atomicElement(), Math.min(4, tile.length));
  const arrays = [...regions.map(({ array }) => array), ...(counters ? [counters] : [])];
  if (launch.wholeGroups) arrays.push(tile, tally);
  const scalars = [
    { name: 'n', type: 'i32', value: BigInt(random.integer(1, 5)) } as const,
    { name: 'm', type: 'i32', value: BigInt(random.pick([0, 3, 4, 8])) } as const,
    ...[...numbers, random.pick(stored)].map((type, i) => ({
      name: `p${i}`,
      type,
      value: randomLiteral(random, type),
    })),
  ];
  const setup = {
    ...launch,
    checked: random.chance(0.5),
    respelled: number % 3 === 1,
    hidesWhich: random.chance(0.85),
    arrays,
    scalars,
  };
  return { ...vocabulary, setup, elements, regions, sinks: { integers, floats }, counters, tally, tile };
}
