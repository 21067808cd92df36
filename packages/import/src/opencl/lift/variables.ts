/** Gives variables their places and first values. */
import { constant, isConstant, type Value } from '@lockstep-gpu/compiler';
import { countedLoop, int } from '@lockstep-gpu/compiler/passes';
import { advance, isPointer, NULL_POINTER, type Pointer } from '../../shared/pointers.ts';
import { quote } from '../syntax/tokens.ts';
import type { Initializer, Variable } from '../syntax/tree.ts';
import {
  innermost,
  integerOf,
  isIntegral,
  isReadOnly,
  leavesOf,
  piecesOf,
  type Scalar,
  scalarsIn,
  sizeOf,
  type Type,
} from '../types.ts';
import type { Context, Operand, Part, Place } from './context.ts';
import { convert } from './conversions.ts';
import {
  allocate,
  blankParts,
  declareCells,
  partAt,
  put,
  requireValue,
  storedAs,
  temporary,
  toStored,
} from './places.ts';

/** The parts of an object that have a value. */
type Contents = readonly { readonly offset: number; readonly operand: Operand }[];

/** Enough for a struct that fills a kernel's argument words. */
const MOST_CELLS = 256;

function needsMemory({ type, isAddressed }: Variable): boolean {
  const element = innermost(type);
  return isAddressed || (element.kind === 'struct' && element.layout.overlaps) || scalarsIn(type) > MOST_CELLS;
}

const evaluate = (cx: Context, initializer: Initializer): Contents =>
  initializer.map(({ offset, type, value }) => ({
    offset,
    operand: cx.located(value.at, () => convert(cx, cx.value(value), type)),
  }));

const isFixed = (part: Part) => (isPointer(part) ? isConstant(part.tag) && part.stride === 0 : isConstant(part));
const areFixed = (contents: Contents) => contents.every(({ operand }) => operand.parts.every(isFixed));

function partsFrom(cx: Context, type: Type, contents: Contents | undefined): Part[] {
  requireValue(cx, type);
  const parts = blankParts(type, contents && NULL_POINTER);
  const offsets = leavesOf(type).map(({ offset }) => offset);
  for (const { offset, operand } of contents ?? [])
    parts.splice(offsets.indexOf(offset), operand.parts.length, ...operand.parts);
  return parts;
}

function writeBytes(view: DataView, at: number, { size, class: kind }: Scalar, value: number | bigint): void {
  if (kind === 'float') view[size === 4 ? 'setFloat32' : 'setFloat64'](at, value as number, true);
  else for (let i = 0; i < size; i++) view.setUint8(at + i, Number((BigInt(value) >> BigInt(8 * i)) & 255n));
}

export function constantTable(cx: Context, name: string, type: Type, bytes: Uint8Array): Pointer {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  const elementSize = sizeOf(innermost(type));
  const words = [...new Uint32Array(padded.buffer)];
  return cx.space.add({ name, space: 'constant', elementSize, length: bytes.length / elementSize, words });
}

function tableOf(cx: Context, { name, type }: Variable, contents: Contents): Pointer {
  cx.spend(sizeOf(type) >> 3);
  const view = new DataView(new ArrayBuffer(sizeOf(type)));
  for (const { offset, operand } of contents) {
    for (const [i, leaf] of leavesOf(operand.type).entries()) {
      const stored = toStored(cx, operand.parts[i]!, leaf.type) as Value & { value: number | bigint };
      writeBytes(view, offset + leaf.offset, storedAs(leaf.type), stored.value);
    }
  }
  return constantTable(cx, name, type, new Uint8Array(view.buffer));
}

function clear(cx: Context, pointer: Pointer, type: Type): void {
  const size = sizeOf(type);
  // Stores of an object's own types let the optimiser keep it in registers.
  if (scalarsIn(type) <= 64 && !piecesOf(type).some((piece) => piece.type.kind === 'pointer')) {
    put(cx, { type, pointer }, blankParts(type));
    return;
  }
  const word = integerOf(Math.min(size & -size, 4), 'unsigned');
  countedLoop(cx.b, int(0), size / word.size, 1, (i) =>
    put(cx, { type: word, pointer: advance(cx.b, pointer, i, word.size, false) }, [constant(word.register, 0)]),
  );
}

function placeWith(cx: Context, variable: Variable, contents: Contents | undefined): Place {
  const { name, type } = variable;
  if (!needsMemory(variable) && type.space !== 'local') {
    const parts = partsFrom(cx, type, contents);
    return variable.isAssigned && !variable.isStatic
      ? { type, cells: declareCells(cx, parts) }
      : temporary({ type, parts });
  }
  if (contents && variable.initializer && isReadOnly(type) && areFixed(contents))
    return { type, pointer: tableOf(cx, variable, contents) };

  const pointer = cx.memories.get(variable) ?? allocate(cx, name, type, type.space === 'local' ? 'shared' : 'local');
  cx.memories.set(variable, pointer);
  const place = { type, pointer };
  if (!contents) return place;
  const covered = new Map(contents.map(({ offset, operand }) => [offset, sizeOf(operand.type)]));
  if ([...covered.values()].reduce((sum, bytes) => sum + bytes, 0) !== sizeOf(type)) clear(cx, pointer, type);
  for (const { offset, operand } of contents) put(cx, partAt(cx, place, offset, operand.type), operand.parts);
  return place;
}

/** Gives a parameter its argument. */
export function bind(cx: Context, variable: Variable, operand: Operand): void {
  cx.places.set(variable, placeWith(cx, variable, [{ offset: 0, operand }]));
}

/** Runs a declaration inside a function, or with `isBare` only makes room for the variable. */
export function declare(cx: Context, variable: Variable, isBare = false): Place {
  const { type } = variable;
  const initializer = isBare ? undefined : variable.initializer;
  if (type.space === 'global') throw cx.refuse('a variable cannot be `__global`');
  if (type.space === 'local' && initializer) throw cx.refuse('a `__local` variable cannot have an initialiser');
  cx.places.delete(variable);
  const place = placeWith(cx, variable, initializer && evaluate(cx, initializer));
  cx.places.set(variable, place);
  return place;
}

function staticPlace(cx: Context, variable: Variable): Place {
  const name = quote(variable.name);
  if (!isReadOnly(variable.type)) throw cx.refuse(`${name} lives as long as the program, so it must be \`__constant\``);
  if (!variable.initializer) throw cx.refuse(`the constant ${name} is never given a value`);
  const contents = cx.b.within([], () => evaluate(cx, variable.initializer!));
  if (!areFixed(contents)) throw cx.refuse(`the value of the constant ${name} is not known at compile time`);
  return placeWith(cx, variable, contents);
}

/** While the file is being parsed, a `const` integer has its value, and anything else an unknown one. */
function unevaluatedPlace(cx: Context, variable: Variable): Place {
  const { name, type, initializer } = variable;
  if (!initializer || !isReadOnly(type) || !isIntegral(type))
    return { type, pointer: allocate(cx, name, type, 'local') };
  return temporary(evaluate(cx, initializer)[0]!.operand);
}

export function placeOfVariable(cx: Context, variable: Variable): Place {
  const known = cx.places.get(variable);
  if (known) return known;
  // Otherwise it is named in its own initialiser, where its value is unspecified.
  if (cx.groupSize && !variable.isStatic) return placeWith(cx, variable, undefined);
  const place = cx.groupSize ? staticPlace(cx, variable) : unevaluatedPlace(cx, variable);
  cx.places.set(variable, place);
  return place;
}
