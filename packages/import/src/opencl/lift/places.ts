/** Objects: in cells where nothing points into them, otherwise in memory. */
import { type AccessType, constant, isConstant, type Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { displace, isPointer, NULL_POINTER, type Pointer } from '../../shared/pointers.ts';
import { pastLimit } from '../../shared/refusal.ts';
import { LIMITS } from '../limits.ts';
import {
  alignOf,
  innermost,
  integerOf,
  isComplete,
  isReadOnly,
  laneOf,
  lanesOf,
  leavesOf,
  type PointerType,
  piecesOf,
  pointerTo,
  qualify,
  type Scalar,
  scalarsIn,
  sizeOf,
  type Type,
  UCHAR,
  ULONG,
  withLanes,
} from '../types.ts';
import { type Cell, type Context, type MemoryPlace, type Operand, type Part, type Place, single } from './context.ts';
import { convertLane, described, pointerFrom, reinterpret } from './conversions.ts';

/** The number that stands for a leaf in memory. */
export function storedAs(leaf: Scalar | PointerType): Scalar {
  if (leaf.kind === 'pointer') return ULONG;
  return leaf.class === 'bool' ? UCHAR : leaf.stored === 'f16' ? integerOf(2, 'unsigned') : leaf;
}

export function fromStored(cx: Context, value: Value, leaf: Scalar | PointerType): Part {
  if (leaf.kind === 'pointer') return pointerFrom(cx, value, leaf);
  return leaf.stored === 'f16' ? cx.b.op('fromHalf', value) : convertLane(cx.b, value, storedAs(leaf), leaf);
}

export function toStored(cx: Context, part: Part, leaf: Scalar | PointerType): Value {
  if (isPointer(part)) return cx.space.toInteger(part);
  return (leaf as Scalar).stored === 'f16'
    ? cx.b.op('toHalf', part)
    : convertLane(cx.b, part, leaf as Scalar, storedAs(leaf));
}

export function requireValue(cx: Context, type: Type): void {
  if (type.kind === 'opaque') throw cx.refuse(`images and samplers (${described(type)}) are not supported`);
  if (!isComplete(type)) throw cx.refuse(`a value of the incomplete type ${described(type)} cannot be used`);
  if (scalarsIn(type) > LIMITS.copiedScalars)
    throw pastLimit('the number of scalars in a copied value', LIMITS.copiedScalars, cx.b.at);
  cx.spend(scalarsIn(type));
}

/** One access of up to four lanes. */
interface Run {
  readonly pointer: Pointer;
  readonly leaf: Scalar | PointerType;
  readonly stored: Scalar;
  readonly lanes: number;
  /** A volatile word is how OpenCL 1.2 code spells an atomic load or store. */
  readonly how: 'plain' | 'bytes' | 'atomic';
}

function runsOf(cx: Context, { type, pointer, align = alignOf(type) }: MemoryPlace): Run[] {
  const isShared = pointer.targets.every((tag) => /buffer|shared/.test(cx.space.memoryOf(tag)?.space ?? 'buffer'));
  return piecesOf(type).flatMap((piece) => {
    const leaf = piece.type.kind === 'pointer' ? piece.type : laneOf(piece.type);
    const stored = storedAs(leaf);
    const isAtomic = (type.isVolatile || piece.type.isVolatile) && isShared && stored.size === 4;
    const how = align < stored.size || piece.offset % stored.size ? 'bytes' : isAtomic ? 'atomic' : 'plain';
    const runs: Run[] = [];
    for (let lane = 0; lane < lanesOf(piece.type); lane += runs.at(-1)!.lanes) {
      const lanes = [4, 2].find((n) => how === 'plain' && lane + n <= lanesOf(piece.type)) ?? 1;
      runs.push({ pointer: displace(pointer, piece.offset + lane * stored.size), leaf, stored, lanes, how });
    }
    return runs;
  });
}

function load(cx: Context, { pointer, stored, lanes, how }: Run): Value[] {
  if (!cx.groupSize) return Array.from({ length: lanes }, () => cx.b.register(stored.register));
  if (how === 'plain') return cx.space.load(pointer, stored.stored as AccessType, lanes);
  if (how === 'atomic') return [cx.space.atomic(pointer, 'load', stored.stored as 'i32', [])];
  const bytes = Array.from({ length: stored.size }, (_, i) => cx.space.load(displace(pointer, i), 'u8')[0]!);
  return reinterpret(cx.b, bytes, UCHAR, stored);
}

function store(cx: Context, { pointer, stored, how }: Run, values: readonly Value[]): void {
  if (how === 'plain') cx.space.store(pointer, stored.stored as AccessType, values);
  else if (how === 'atomic') cx.space.atomic(pointer, 'store', stored.stored as 'i32', values);
  else
    for (const [i, byte] of reinterpret(cx.b, values, stored, UCHAR).entries())
      cx.space.store(displace(pointer, i), 'u8', [byte]);
}

/** An array gives a pointer to its first element. */
export function read(cx: Context, place: Place): Operand {
  const { type } = place;
  if (type.kind === 'array') return single(pointerTo(type.element), inMemory(cx, place).pointer);
  requireValue(cx, type);
  if ('cells' in place) return { type, parts: place.cells.map((cell) => cell.get()) };
  return {
    type,
    parts: runsOf(cx, place).flatMap((run) => load(cx, run).map((value) => fromStored(cx, value, run.leaf))),
  };
}

/** Writes even a `const` object, as its initialiser does. */
export function put(cx: Context, place: Place, parts: readonly Part[]): void {
  requireValue(cx, place.type);
  if ('cells' in place) {
    for (const [i, cell] of place.cells.entries()) cell.set!(parts[i]!);
    return;
  }
  const storeAll = () => {
    let next = 0;
    for (const run of runsOf(cx, place)) {
      store(
        cx,
        run,
        parts.slice(next, next + run.lanes).map((part) => toStored(cx, part, run.leaf)),
      );
      next += run.lanes;
    }
  };
  if (place.type.isVolatile) cx.space.storeVolatile(place.pointer, storeAll);
  else storeAll();
}

export function requireWritable(cx: Context, place: Place): void {
  if (isReadOnly(place.type)) throw cx.refuse('this is read-only, so it cannot be changed');
  if (place.type.kind === 'array' || ('cells' in place && place.cells.some((cell) => !cell.set))) {
    throw cx.refuse('this cannot be assigned');
  }
}

export const temporary = ({ type, parts }: Operand): Place => ({
  type,
  cells: parts.map((part) => ({ get: () => part })),
});

export function allocate(cx: Context, name: string, type: Type, space: 'local' | 'shared'): Pointer {
  const elementSize = sizeOf(innermost(type));
  return cx.space.add({ name, space, elementSize, length: sizeOf(type) / elementSize });
}

/** Only a temporary can be in cells here: the parser has found the variables that need memory. */
export function inMemory(cx: Context, place: Place): MemoryPlace {
  if (!('cells' in place)) return place;
  const copy = { type: place.type, pointer: allocate(cx, 'temporary', place.type, 'local') };
  put(
    cx,
    copy,
    place.cells.map((cell) => cell.get()),
  );
  return copy;
}

/** The part of an object that has `type` and starts at `offset`. */
export function partAt(cx: Context, whole: Place, offset: number, declared: Type): Place {
  const type = qualify(declared, whole.type);
  if ('cells' in whole && !(whole.type.kind === 'struct' && whole.type.layout.isUnion)) {
    const first = leavesOf(whole.type).findIndex((leaf) => leaf.offset >= offset);
    cx.spend(whole.cells.length >> 4);
    return { type, cells: whole.cells.slice(first, first + scalarsIn(type)) };
  }
  const { pointer, align = alignOf(whole.type) } = inMemory(cx, whole);
  const isPacked = align < alignOf(type) || offset % alignOf(type) !== 0;
  return {
    type,
    pointer: displace(pointer, offset),
    align: isPacked ? Math.min(align, offset & -offset || align) : undefined,
  };
}

function cellOf(cx: Context, place: Place): Cell {
  if ('cells' in place) return place.cells[0]!;
  return { get: () => read(cx, place).parts[0]!, set: (part) => put(cx, place, [part]) };
}

/** Some lanes of a vector. A lane past the end, as in `.hi` of three, reads as zero. */
export function lanesAt(cx: Context, vector: Place, lane: Scalar, lanes: readonly number[]): Place {
  const places = lanes.map((n) => (n < lanesOf(vector.type) ? partAt(cx, vector, n * lane.size, lane) : undefined));
  if (lanes.length === 1) return places[0]!;
  const spare: Cell = { get: () => constant(lane.register, 0), set() {} };
  const cells = places.map((place) => (place ? cellOf(cx, place) : spare));
  const isRepeated = new Set(lanes).size < lanes.length;
  return {
    type: qualify(withLanes(lane, lanes.length), vector.type),
    cells: isRepeated ? cells.map(({ get }) => ({ get })) : cells,
  };
}

/** The cell that an i32 picks at run time; the first if it is out of range. */
export function pickCell(cx: Context, cells: readonly Cell[], index: Value): Cell {
  const { b } = cx;
  if (isConstant(index)) return cells[index.value as number] ?? cells[0]!;
  const ifPicked = (n: number, yes: Part, no: Part) =>
    b.op('select', b.op('eq', index, int(n)), yes as Value, no as Value);
  const get = () => cells.map((cell) => cell.get()).reduce((earlier, part, n) => ifPicked(n, part, earlier));
  const set = (part: Part) => {
    for (const [n, cell] of cells.entries()) cell.set!(ifPicked(n, part, cell.get()));
  };
  return cells.every((cell) => cell.set) ? { get, set } : { get };
}

/** What a pointer holds before it is assigned. Unlike null, it adds nothing to what the variable may point to. */
const UNSET: Pointer = { ...NULL_POINTER, targets: [] };

export const blankParts = (type: Type, pointer = UNSET): Part[] =>
  leavesOf(type).map(({ type: leaf }) => (leaf.kind === 'pointer' ? pointer : constant(leaf.register, 0)));

/** Cells that the kernel can change as it runs. */
export function declareCells(cx: Context, parts: readonly Part[]): Cell[] {
  return parts.map((part): Cell => {
    if (isPointer(part)) {
      const variable = cx.space.declare();
      if (part !== UNSET) variable.set(part);
      return variable;
    }
    const variable = cx.b.declare(part);
    return { get: () => cx.b.get(variable), set: (value) => cx.b.set(variable, value as Value) };
  });
}
