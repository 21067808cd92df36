/** Matrix fragments as terms, and the elements that a thread holds of one. */
import { threadsIn } from '../../features.ts';
import {
  MATRIX_FORMATS,
  MATRIX_LANES,
  type Position,
  packHalves,
  registerTypeOf,
  tileLayout,
  unpackHalves,
} from '../../ir/matrix.ts';
import { constant } from '../../ir/scalars.ts';
import type { MatrixFormat, Value } from '../../ir/types.ts';
import type { FragmentRole, FragmentType } from '../../language/matrix.ts';
import { convertExplicitly, toCount, toHalf, toStored } from '../conversions.ts';
import { frozenAggregate } from '../copies.ts';
import { toNumeric, unexpected } from '../numbers.ts';
import type { Reading } from '../reading.ts';
import { itemsOf, scalar, type Term, UNDEFINED } from '../terms.ts';
import { numbered } from '../variables.ts';
import { threads } from './threads.ts';

export interface FragmentValue extends FragmentType {
  /** Those of each tile in turn: see ir/matrix.ts. */
  readonly registers: readonly Value[];
}

/** Thrown to have the kernel read again, with the subgroups that fragments need. */
export class SubgroupsTooNarrow extends Error {}

const ROLES: readonly FragmentRole[] = ['left', 'right', 'sum'];
/** More could not stay in a thread's registers on any device. */
const MOST_ELEMENTS = 256 * MATRIX_LANES;

export const nameOf = ({ role, format, rows, columns }: FragmentType): string =>
  `${role} fragment of ${rows}x${columns} ${format}`;

export const isPacked = ({ role, format }: FragmentType): boolean => registerTypeOf(role, format) === 'u32';

export const fieldOf = (term: Term, key: string): Term =>
  (term.kind === 'aggregate' && term.fields.get(key)?.read()) || UNDEFINED;

function toChoice<T extends string>(cx: Reading, term: Term, what: string, choices: readonly T[]): T {
  const choice = choices.find((name) => term.kind === 'known' && term.value === name);
  if (choice) return choice;
  const fix = `Give one of ${choices.map((name) => `'${name}'`).join(', ')}, known at compile time.`;
  throw cx.refuse(`has no valid ${what}`, fix);
}

export const toFormat = (cx: Reading, term: Term): MatrixFormat => toChoice(cx, term, 'format', MATRIX_FORMATS);

function requireWideSubgroups(cx: Reading): void {
  const { groupSize, subgroupSize } = threads(cx);
  if (threadsIn(groupSize) % MATRIX_LANES) {
    const fix = `Make the group size a multiple of ${MATRIX_LANES}.`;
    throw cx.refuse(`needs subgroups of ${MATRIX_LANES} threads, but the group has ${threadsIn(groupSize)}`, fix);
  }
  if (subgroupSize !== MATRIX_LANES) throw new SubgroupsTooNarrow();
}

export function toFragmentType(cx: Reading, term: Term): FragmentType {
  requireWideSubgroups(cx);
  if (term.kind !== 'aggregate') throw unexpected(cx, term, 'a type { role, format, rows, columns }');
  const role = toChoice(cx, fieldOf(term, 'role'), 'role', ROLES);
  const given = toFormat(cx, fieldOf(term, 'format'));
  const format = role === 'sum' && given !== 'f64' ? 'f32' : given;
  const rows = toCount(cx, fieldOf(term, 'rows'), 'a number of rows');
  const columns = toCount(cx, fieldOf(term, 'columns'), 'a number of columns');
  const type = { role, format, rows, columns };
  const tile = tileLayout(role, format);
  if (rows < 1 || columns < 1 || rows % tile.rows || columns % tile.columns) {
    const fix = `Give it a multiple of ${tile.rows} rows, and of ${tile.columns} columns.`;
    throw cx.refuse(`asks for a ${nameOf(type)}`, fix);
  }
  if (rows * columns > MOST_ELEMENTS) {
    const fix = 'Share the matrix among more subgroups, or loop over parts of it.';
    throw cx.refuse(`asks for a ${nameOf(type)}, past the limit of ${MOST_ELEMENTS} elements`, fix);
  }
  return type;
}

/** An object whose one key spells the type, so that variables and choices hold it as they do any other. */
export function fromFragment(cx: Reading, fragment: FragmentValue): Term {
  const registers = frozenAggregate(cx, 'copied', true, numbered(fragment.registers.map(scalar)));
  return frozenAggregate(cx, 'copied', false, [[nameOf(fragment), registers]]);
}

export function toFragment(cx: Reading, term: Term, expectedRole?: FragmentRole): FragmentValue {
  const [name = ''] = term.kind === 'aggregate' ? term.fields.keys() : [];
  const [, role, rows, columns, format] = /^(left|right|sum) fragment of (\d+)x(\d+) (\w+)$/.exec(name) ?? [];
  const list = fieldOf(term, name);
  if (!role || list.kind !== 'aggregate' || role !== (expectedRole ?? role)) {
    const fix = 'Make one with gpu.matrix.create or gpu.matrix.load.';
    throw unexpected(cx, term, expectedRole ? `a ${expectedRole} fragment` : 'a fragment', fix);
  }
  const type = { role, format, rows: Number(rows), columns: Number(columns) } as FragmentType;
  const registerType = registerTypeOf(type.role, type.format);
  return { ...type, registers: itemsOf(list).map((item) => convertExplicitly(cx, item, registerType)) };
}

/** Where lane 0's elements lie. */
export function firstPositions({ role, format, rows, columns }: FragmentType): Position[] {
  const tile = tileLayout(role, format);
  const positions: Position[] = [];
  for (let top = 0; top < rows; top += tile.rows) {
    for (let left = 0; left < columns; left += tile.columns) {
      for (const [row, column] of tile.first) positions.push([top + row, left + column]);
    }
  }
  return positions;
}

export type Coordinates = readonly [row: Value, column: Value];

/** `start` plus each `step` times a field of the lane's bits. The constant comes last, where an address can fold it. */
export function laneCoordinates(
  cx: Reading,
  start: Position,
  fields: readonly { readonly shift: number; readonly mask: number; readonly step: Position }[],
): Coordinates {
  const { builder: b } = cx;
  const thread = b.localIndex(threads(cx).groupSize);
  const along = (axis: 0 | 1) =>
    fields
      .filter(({ step }) => step[axis])
      .map(({ shift, mask, step }) => {
        const field = b.op('and', b.op('shr', thread, constant('u32', shift)), constant('i32', mask));
        return b.op('mul', field, constant('i32', step[axis]));
      })
      .concat(constant('i32', start[axis]))
      .reduce((sum, term) => b.op('add', sum, term));
  return [along(0), along(1)];
}

/** Where the thread's elements lie. */
export function coordinatesOf(cx: Reading, type: FragmentType): Coordinates[] {
  const { perQuad, perLane } = tileLayout(type.role, type.format);
  const origin = laneCoordinates(
    cx,
    [0, 0],
    [
      { shift: 2, mask: 7, step: perQuad },
      { shift: 0, mask: 3, step: perLane },
    ],
  );
  const along = (axis: 0 | 1, position: Position) =>
    cx.builder.op('add', origin[axis], constant('i32', position[axis]));
  return firstPositions(type).map((position) => [along(0, position), along(1, position)]);
}

export function valuesOf({ builder: b }: Reading, fragment: FragmentValue): readonly Value[] {
  if (!isPacked(fragment)) return fragment.registers;
  return fragment.registers.flatMap((word) => unpackHalves(b, word).map((half) => b.op('fromHalf', half)));
}

/** Registers that hold the numbers, rounded as by a store. */
export function toRegisters(cx: Reading, type: FragmentType, numbers: readonly Term[]): Value[] {
  const registerType = registerTypeOf(type.role, type.format);
  if (registerType !== 'u32') return numbers.map((term) => toStored(cx, term, registerType, `a ${nameOf(type)}`));
  return packHalves(
    cx.builder,
    numbers.map((term) => toHalf(cx, toNumeric(cx, term))),
  );
}
