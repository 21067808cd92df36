/**
 * How the 32 threads of a subgroup hold a matrix. It is cut into the tiles of one `mma`, counted row by row. The layout
 * within a tile is that of NVIDIA's instructions, so that those need no data moved.
 */
import type { Builder } from './builder.ts';
import { constant } from './scalars.ts';
import type { MatrixFormat, Value } from './types.ts';

export const MATRIX_FORMATS: readonly MatrixFormat[] = ['f16', 'tf32', 'f32', 'f64'];
export const MATRIX_LANES = 32;
/** The most batches of copies that a wait may leave under way. */
export const MOST_PENDING_BATCHES = 32;

export type MatrixRole = 'left' | 'right' | 'sum';
export type Position = readonly [row: number, column: number];

export interface TileLayout {
  readonly rows: number;
  readonly columns: number;
  /** The elements that lane 0 holds, in order. */
  readonly first: readonly Position[];
  /** How far they move for each step of `lane >> 2`, and for each step of `lane & 3`. */
  readonly perQuad: Position;
  readonly perLane: Position;
}

const cross = (rows: readonly number[], columns: readonly number[]): Position[] =>
  rows.flatMap((row) => columns.map((column) => [row, column] as const));

export function tileLayout(role: MatrixRole, format: MatrixFormat): TileLayout {
  if (role === 'sum') return { rows: 16, columns: 8, first: cross([0, 8], [0, 1]), perQuad: [1, 0], perLane: [0, 2] };
  // Each register holds a pair of f16, or one wider number.
  const inRegister = format === 'f16' ? [0, 1] : [0];
  const step = inRegister.length;
  const halves = [0, 4 * step].map((start) => inRegister.map((k) => start + k));
  if (role === 'right') {
    return { rows: 8 * step, columns: 8, first: cross(halves.flat(), [0]), perQuad: [0, 1], perLane: [step, 0] };
  }
  const first = halves.flatMap((depths) => cross([0, 8], depths));
  return { rows: 16, columns: 8 * step, first, perQuad: [1, 0], perLane: [0, step] };
}

export const registerTypeOf = (role: MatrixRole, format: MatrixFormat): 'u32' | 'f32' | 'f64' =>
  format === 'f64' ? 'f64' : format === 'f16' && role !== 'sum' ? 'u32' : 'f32';

/** Words from the bits of f16 in pairs, low first. Each is an i32 below 2^16. */
export const packHalves = (b: Builder, halves: readonly Value[]): Value[] =>
  Array.from({ length: halves.length / 2 }, (_, i) =>
    b.bitcast(b.op('or', halves[2 * i]!, b.op('shl', halves[2 * i + 1]!, constant('u32', 16))), 'u32'),
  );

export const unpackHalves = (b: Builder, word: Value): Value[] =>
  [b.op('and', word, constant('u32', 0xffff)), b.op('shr', word, constant('u32', 16))].map((half) =>
    b.bitcast(half, 'i32'),
  );
