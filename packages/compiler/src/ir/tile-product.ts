/** What the front end, the validator, the host and a printer must agree on about a `tileProduct`. */
import type { Dim3, IrKernel, LaunchCount, TileOperand, TileProduct, TileShape } from './types.ts';

/** Each step of the pipeline takes this many bytes from every row of A and every column of B. */
export const TILE_STEP_BYTES = 128;
/** Sums lie in rows of `columns + TILE_ROW_PADDING`, which spreads a column over the banks. */
export const TILE_ROW_PADDING = 8;
/** Converted copies of an operand: one being written, and one for each half of the group to multiply by. */
export const TILE_COPIES = 3;
/** How many steps of k a tile engine may keep in shared memory. */
export const TILE_STAGES = { least: 3, most: 16 } as const;
/** For aligning the stages to 1024 bytes, and for their barriers. */
const SPARE_BYTES = 1024 + 8 * (TILE_STAGES.most + 2);

/** The bytes of one element of the tile's operands. */
export const tileElementBytes = ({ operands }: TileShape): number => (operands === 'f16' ? 2 : 4);

/** Whether a tile engine takes this shape in a group of this size. */
export function isTileShape({ rows, columns, operands }: TileShape, [x, y, z]: Dim3): boolean {
  const widths = operands === 'split' ? [64, 128] : [64, 128, 256];
  const isGroup = (rows === 64 || rows === 128) && x === 2 * rows && y * z === 1;
  return isGroup && widths.includes(columns) && (operands === 'f16' || columns >= rows);
}

/** The bytes of one converted copy: both parts of B if it is split, or A transposed if neither operand lies along k. */
export function tileCopyBytes({ rows, columns, operands, a, b }: TileShape): number {
  if (operands === 'split') return 2 * columns * TILE_STEP_BYTES;
  return operands === 'tf32' && !a.isAlongK && !b.isAlongK ? rows * TILE_STEP_BYTES : 0;
}

/** The shared memory in which the operands pass, and the sums are left. */
export function tileWorkspaceBytes(shape: TileShape): number {
  const { rows, columns, stages } = shape;
  const pipeline = stages * (rows + columns) * TILE_STEP_BYTES + TILE_COPIES * tileCopyBytes(shape) + SPARE_BYTES;
  return Math.max(pipeline, 4 * rows * (columns + TILE_ROW_PADDING));
}

/** An operand as it lies in memory: `outer` rows of `inner` elements. */
export function tileExtentOf(s: TileProduct, operand: TileOperand, across: LaunchCount) {
  return operand.isAlongK ? { inner: s.k, outer: across } : { inner: across, outer: s.k };
}

/** The rule that the statement breaks, if any, besides those on its values. The kernel's memories are valid. */
export function faultOfTileProduct(
  s: TileProduct,
  { memories, groupSize, argumentWords }: IrKernel,
): string | undefined {
  const isBetween = (value: number, least: number, most: number) =>
    Number.isInteger(value) && value >= least && value <= most;
  const isI32 = (value: number) => isBetween(value, -(2 ** 31), 2 ** 31 - 1);
  const isCount = (count: LaunchCount) =>
    typeof count === 'number' ? isI32(count) : isBetween(count?.word, 0, argumentWords - 1) && isI32(count.factor);
  const isOperand = (operand: TileOperand) => {
    const memory = memories.find(({ id }) => id === operand?.memory);
    const isBuffer = memory?.space === 'buffer' && memory.lengthWord !== undefined;
    return isBuffer && memory.elementSize === tileElementBytes(s) && typeof operand.isAlongK === 'boolean';
  };
  if (!['f16', 'tf32', 'split'].includes(s.operands)) return 'operands is not f16, tf32 or split';
  if (!isTileShape(s, groupSize)) return 'rows and columns are not a tile for this group';
  if (!isBetween(s.stages, TILE_STAGES.least, TILE_STAGES.most)) return 'stages is out of range';
  if (!isOperand(s.a) || !isOperand(s.b)) return `an operand is not a buffer for ${s.operands}`;
  const layouts = [s.a, s.b].flatMap(({ offset, stride, batchStride }) => [offset, stride, batchStride]);
  if (![s.m, s.n, s.k, s.batches, s.sliceLength, ...layouts].every(isCount)) {
    return 'a size is neither an i32 nor an argument word';
  }
  const sums = memories.find(({ id }) => id === s.sums);
  const bytes = tileWorkspaceBytes(s);
  const isRoomy = sums?.space === 'shared' && sums.length * sums.elementSize >= bytes;
  return isRoomy ? undefined : `sums is not a shared array of ${bytes} bytes`;
}
