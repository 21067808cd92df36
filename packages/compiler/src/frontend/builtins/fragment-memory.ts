/** Loading and storing matrix fragments. */
import { type Position, packHalves, registerTypeOf } from '../../ir/matrix.ts';
import { constant, isConstant } from '../../ir/scalars.ts';
import type { Value } from '../../ir/types.ts';
import type { ScalarType } from '../../language/data-types.ts';
import type { FragmentType } from '../../language/matrix.ts';
import { toCondition, toIndex } from '../conversions.ts';
import { settle } from '../members.ts';
import { addressOf, elementOf, loadScalars, storeScalars } from '../memory.ts';
import { unexpected } from '../numbers.ts';
import type { Reading } from '../reading.ts';
import { isNullish, type MemoryArray, scalar, type Term } from '../terms.ts';
import {
  type Coordinates,
  coordinatesOf,
  type FragmentValue,
  fieldOf,
  firstPositions,
  isPacked,
  laneCoordinates,
  toRegisters,
  valuesOf,
} from './fragments.ts';

const RUN_BYTES = 16;
const SPREAD_REGISTERS = 4;

/** A matrix in an array. */
interface Stored {
  readonly array: MemoryArray;
  readonly type: ScalarType;
  readonly columnMajor: boolean;
  /** False if runs are known not to start at multiples of their size. */
  readonly mayBeAligned: boolean;
  /** The index of an element. `startsRun` promises that it is the first of 16 bytes. */
  indexOf(at: Coordinates, startsRun?: boolean): Value;
}

function toStoredMatrix(cx: Reading, array: Term, layout: Term): Stored {
  const { builder: b } = cx;
  if (array.kind !== 'array' || array.type.kind !== 'scalar' || !array.type.name.startsWith('f')) {
    throw unexpected(cx, array, 'a buffer or shared array of f16, f32 or f64');
  }
  const { type } = array;
  const [offset, stride, index] = ['offset', 'stride', 'index'].map((key) => fieldOf(layout, key)) as [
    Term,
    Term,
    Term,
  ];
  if (isNullish(stride) === isNullish(index) || !(isNullish(index) || isNullish(offset))) {
    throw unexpected(cx, layout, 'a layout', 'Give { offset?, stride, columnMajor? } or { index, columnMajor? }.');
  }
  const columnMajor = toCondition(cx, fieldOf(layout, 'columnMajor'));
  if (typeof columnMajor !== 'boolean') {
    throw cx.refuse('has a `columnMajor` that is not known at compile time', 'Branch on it, with a call on each side.');
  }
  const run = RUN_BYTES / type.size;
  const inOrder = ([row, column]: Coordinates): Coordinates => (columnMajor ? [column, row] : [row, column]);

  if (isNullish(index)) {
    const [start, step] = [isNullish(offset) ? constant('i32', 0) : toIndex(cx, offset), toIndex(cx, stride)];
    const indexOf = (at: Coordinates) => {
      const [line, along] = inOrder(at);
      return b.op('add', b.op('add', start, b.op('mul', line, step)), along);
    };
    const mayBeAligned = ![start, step].some((value) => isConstant(value) && Number(value.value) % run);
    return { array, type, columnMajor, mayBeAligned, indexOf };
  }
  const ask = (at: Coordinates) => toIndex(cx, settle(cx, cx.call(index, at.map(scalar))));
  const indexOf = (at: Coordinates, startsRun?: boolean) => {
    if (startsRun) return ask(at);
    const [line, along] = inOrder(at);
    const start = ask(inOrder([line, b.op('and', along, constant('i32', -run))]));
    return b.op('add', start, b.op('and', along, constant('i32', run - 1)));
  };
  return { array, type, columnMajor, mayBeAligned: true, indexOf };
}

/** A thread's elements of a sum come in pairs along a row, which one access can move. */
const lanesFor = ({ role }: FragmentType, { columnMajor }: Stored) => (role === 'sum' && !columnMajor ? 2 : 1);

/**
 * Four registers, which hold four blocks of 8 runs, given where each block starts. Every thread loads one whole run, and
 * a `spread` deals them out.
 */
function loadBlocks(cx: Reading, type: FragmentType, stored: Stored, blocks: readonly Position[], transposed: boolean) {
  const { builder: b } = cx;
  const [first, second, third] = blocks as [Position, Position, Position];
  const from = (to: Position): Position => [to[0] - first[0], to[1] - first[1]];
  const at = laneCoordinates(cx, first, [
    { shift: 0, mask: 7, step: stored.columnMajor ? [0, 1] : [1, 0] },
    { shift: 3, mask: 1, step: from(second) },
    { shift: 4, mask: 1, step: from(third) },
  ]);
  const address = addressOf(elementOf(stored.array, stored.indexOf(at, true)));
  const values = b.load(address, isPacked(type) ? 'u16' : 'f32', RUN_BYTES / stored.type.size);
  const results = blocks.map(() => b.register(registerTypeOf(type.role, type.format)));
  b.emit({ kind: 'spread', transposed, values, results });
  return results;
}

export function loadFragment(cx: Reading, type: FragmentType, array: Term, layout: Term): FragmentValue {
  const stored = toStoredMatrix(cx, array, layout);
  const perRegister = isPacked(type) ? 2 : 1;
  const holdsHalves = isPacked(type) && stored.type.name === 'f16';
  const transposed = stored.columnMajor === (type.role === 'left');
  const canSpread =
    stored.array.memory.space === 'shared' &&
    stored.mayBeAligned &&
    (holdsHalves || (type.format === 'tf32' && stored.type.name === 'f32' && !transposed));

  const registers: Value[] = [];
  const blocks = canSpread ? firstPositions(type).filter((_, i) => i % perRegister === 0) : [];
  while (blocks.length >= SPREAD_REGISTERS) {
    registers.push(...loadBlocks(cx, type, stored, blocks.splice(0, SPREAD_REGISTERS), transposed));
  }

  const lanes = lanesFor(type, stored);
  const values = coordinatesOf(cx, type)
    .filter((_, i) => i >= registers.length * perRegister && i % lanes === 0)
    .flatMap((at) => {
      const address = addressOf(elementOf(stored.array, stored.indexOf(at)));
      return holdsHalves ? cx.builder.load(address, 'u16') : loadScalars(cx, address, stored.type, lanes);
    });
  registers.push(...(holdsHalves ? packHalves(cx.builder, values) : toRegisters(cx, type, values.map(scalar))));
  return { ...type, registers };
}

export function storeFragment(cx: Reading, fragment: FragmentValue, array: Term, layout: Term): void {
  const stored = toStoredMatrix(cx, array, layout);
  const lanes = lanesFor(fragment, stored);
  const values = valuesOf(cx, fragment).map(scalar);
  for (const [i, at] of coordinatesOf(cx, fragment).entries()) {
    if (i % lanes) continue;
    storeScalars(cx, elementOf(stored.array, stored.indexOf(at)), 0, stored.type, values.slice(i, i + lanes));
  }
}
