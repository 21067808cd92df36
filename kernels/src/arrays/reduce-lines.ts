/**
 * Reducing each row or each column of a matrix. A team of threads takes a part of a line; a line of several parts
 * leaves a smaller matrix for the next pass. The shape alone fixes the order, so sums have the same bits on every run.
 */
import {
  type Buffer,
  type Device,
  i32,
  input,
  type KernelArray,
  kernel,
  output,
  type Params,
  type ReadonlyKernelArray,
  type ScalarType,
} from '@lockstep-gpu/core';
import { map } from '../device/map.ts';
import { monoidOf } from '../device/operator.ts';
import type { ReduceOptions } from '../device/reduce.ts';
import { segmentedReduce } from '../device/segmented-reduce.ts';
import { complete, type Monoid } from '../group/scan.ts';
import { checkShape } from '../operands.ts';
import { OVERWRITTEN, produce, withTemporaries } from '../results.ts';
import { generic, specialize } from '../specialize.ts';
import { checkMatrix, type MatrixOptions, powerOfTwoFrom } from './shapes.ts';
import { transpose } from './transpose.ts';

const GROUP_SIZE = 256;

/** Rows that a thread works on at once, and the elements that it loads from each in a step. */
const ROW_TILE = 4;
const WIDEST_ROW_TEAM = 32;
const ROW_PART = 1024;

/** Teams split strided rows, whose loads they scatter, only as far as it takes to have this many threads. */
const BUSY_THREADS = 2 ** 18;

/** A matrix that a kernel reads or computes. Its own parameters do not start with `$`. */
interface Rows {
  readonly params: Params;
  /** A kernel function that gives the elements of one row, which may be shorter than the others but not empty. */
  rowOf(args: never, row: number): { length: number; at(column: number): number };
}

export interface BoundRows {
  readonly rows: Rows;
  readonly args: object;
  /** Whether it is neighbouring rows, and not columns, that lie side by side in memory. */
  readonly isStrided: boolean;
}

const rowKernel = specialize((checked, { params, rowOf }: Rows, monoid: Monoid<number>, type: ScalarType) =>
  kernel({
    name: 'reduceRows',
    params: { $out: output(type), $columns: i32, $parts: i32, $teamBits: i32, ...params },
    launchBox: { default: { nt: GROUP_SIZE } },
    checked,
    uses: () => [rowOf, monoid, complete, ROW_TILE, ROW_PART],
    body(args, gpu, { nt }) {
      const { $out, $columns, $parts, $teamBits } = args;
      const { type, typed, operator, identity } = complete(monoid);
      const [team, teams] = [1 << $teamBits, nt >> $teamBits];
      const first = gpu.groupId.x * teams * ROW_TILE;
      const count = Math.min($out.length - first, teams * ROW_TILE);
      const parts = gpu.unroll(ROW_TILE).map((k) => {
        const place = k * teams + (gpu.localId.x >> $teamBits);
        const row = Math.floor(gpu.u32(first + Math.min(place, count - 1)) / gpu.u32($parts)) | 0;
        const { length, at } = rowOf(args as never, row);
        const start = (first + Math.min(place, count - 1) - row * $parts) * ROW_PART;
        // Past the end a thread reads the end again, which keeps its loads free of branches.
        return (i: number) => {
          const value = typed(at(start + Math.min(i, length - start - 1)));
          return i < length - start ? value : identity;
        };
      });
      const totals = gpu.local(type, ROW_TILE) as KernelArray<number>;
      for (const k of gpu.unroll(ROW_TILE)) totals[k] = identity;
      for (let i = gpu.localId.x & (team - 1); i < Math.min($columns, ROW_PART); i += ROW_TILE * team) {
        const loaded = parts.map((at) => gpu.unroll(ROW_TILE).map((k) => at(i + k * team)));
        for (const k of gpu.unroll(ROW_TILE)) totals[k] = operator(totals[k]!, loaded[k]!.reduce(operator));
      }

      // A spare element after each 32 keeps the teams' totals in different banks.
      const stage = gpu.shared(type, (ROW_TILE * nt * 33) / 32) as KernelArray<number>;
      const spread = (i: number) => i + (i >> 5);
      for (const k of gpu.unroll(ROW_TILE)) stage[spread(k * nt + gpu.localId.x)] = totals[k]!;
      gpu.barrier();
      for (let place = gpu.localId.x; place < count; place += nt) {
        const start = spread(place << $teamBits);
        let total = stage[start]!;
        for (let member = 1; member < team; member++) total = operator(total, stage[start + member]!);
        ($out as KernelArray<number>)[first + place] = total;
      }
    },
  }),
);

interface Stored {
  readonly matrix: ReadonlyKernelArray<number>;
  readonly $columns: number;
  readonly $out: ReadonlyKernelArray<number>;
}

const storedRow = ({ matrix, $columns }: Stored, row: number) => ({
  length: $columns,
  at: (column: number) => matrix[row * $columns + column]!,
});

/** For columns of a single part, of which `$out` has one element each. */
const storedColumn = ({ matrix, $columns, $out }: Stored, column: number) => ({
  length: $columns,
  at: (row: number) => matrix[row * $out.length + column]!,
});

const stored = (matrix: Buffer, isStrided = false): BoundRows => ({
  rows: { params: { matrix: input(matrix.type) }, rowOf: isStrided ? storedColumn : storedRow },
  args: { matrix },
  isStrided,
});

/** Gives `pass` the buffer for `parts` totals of each of the lines in `out`, then has `next` reduce those if need be. */
function inPasses(
  out: Buffer<ScalarType>,
  parts: number,
  { type }: Monoid<number>,
  pass: (totals: Buffer<ScalarType>, device: Device) => void,
  next: (totals: Buffer<ScalarType>) => void,
): void {
  withTemporaries((temporary) => {
    const totals = parts > 1 ? temporary(out.device.alloc(type as ScalarType, out.length * parts, OVERWRITTEN)) : out;
    pass(totals, out.device);
    if (parts > 1) next(totals);
  });
}

/** Reduces a row into each element of `out`, with a commutative operator. */
export function runRowReduction(
  { rows, args, isStrided }: BoundRows,
  $columns: number,
  monoid: Monoid<number>,
  out: Buffer<ScalarType>,
): void {
  const $parts = Math.max(Math.ceil($columns / ROW_PART), 1);
  const widest = isStrided ? Math.ceil(BUSY_THREADS / Math.max(out.length, 1)) : WIDEST_ROW_TEAM;
  const team = powerOfTwoFrom(Math.min(Math.ceil($columns / ROW_TILE), widest, WIDEST_ROW_TEAM));
  const pass = ($out: Buffer<ScalarType>, device: Device) =>
    device.launch(
      rowKernel(rows, monoid, $out.type),
      { $out, $columns, $parts, $teamBits: Math.log2(team), ...args } as never,
      { groups: Math.ceil(($out.length * team) / (GROUP_SIZE * ROW_TILE)) },
    );
  inPasses(out, $parts, monoid, pass, (totals) => runRowReduction(stored(totals), $parts, monoid, out));
}

/** Elements that a thread loads from its column in a step, and in all. */
const COLUMN_STEP = 16;
const COLUMN_SHARE = 64;

/** A group takes `band` columns, with a team for each. Neighbouring threads have neighbouring columns. */
const columnKernel = specialize((checked, from: ScalarType, monoid: Monoid<number>, to: ScalarType) =>
  kernel({
    name: 'reduceColumns',
    params: {
      out: output(to as ScalarType<'f32'>),
      matrix: input(from as ScalarType<'f32'>),
      rows: i32,
      columns: i32,
      band: i32,
      team: i32,
    },
    launchBox: { default: { nt: GROUP_SIZE } },
    checked,
    uses: () => [monoid, complete, COLUMN_STEP, COLUMN_SHARE],
    body({ out, matrix, rows, columns, band, team }, gpu, { nt }) {
      const { type, typed, operator, identity } = complete(monoid);
      const member = Math.floor(gpu.localId.x / band);
      const column = gpu.groupId.x * band + gpu.localId.x - member * band;
      const top = gpu.groupId.y * team * COLUMN_SHARE;
      const isInside = gpu.u32(column) < columns;
      const count = isInside && member < team ? Math.min(rows - top, team * COLUMN_SHARE) : 0;
      let total = identity;
      for (let i = member; i < count; i += COLUMN_STEP * team) {
        const at = (k: number) => {
          const value = typed(matrix[(top + Math.min(i + k * team, count - 1)) * columns + column]);
          return i + k * team < count ? value : identity;
        };
        total = operator(total, gpu.unroll(COLUMN_STEP).map(at).reduce(operator));
      }
      const stage = gpu.shared(type, nt) as KernelArray<number>;
      stage[gpu.localId.x] = total;
      gpu.barrier();
      if (member > 0 || !isInside) return;
      for (let other = 1; other < team; other++) total = operator(total, stage[other * band + gpu.localId.x]!);
      out[gpu.groupId.y * columns + column] = total;
    },
  }),
);

function runColumnReduction(matrix: Buffer<ScalarType>, rows: number, monoid: Monoid<number>, out: Buffer<ScalarType>) {
  // Such short columns keep too few loads in flight, unless a thread takes several.
  if (rows <= COLUMN_STEP / 2) return runRowReduction(stored(matrix, true), rows, monoid, out);
  const columns = out.length;
  // Few rows need no teams, which leaves threads for more columns.
  const widest = GROUP_SIZE / Math.min(powerOfTwoFrom(Math.ceil(rows / COLUMN_STEP)), 4);
  const bands = Math.ceil(columns / widest);
  const band = bands > 1 ? 8 * Math.ceil(columns / bands / 8) : Math.max(columns, 1);
  const team = Math.floor(GROUP_SIZE / band);
  const parts = Math.max(Math.ceil(rows / (team * COLUMN_SHARE)), 1);
  const pass = (totals: Buffer<ScalarType>, device: Device) =>
    device.launch(
      columnKernel(matrix.type, monoid, totals.type),
      { out: generic(totals), matrix: generic(matrix), rows, columns, band, team },
      { groups: [Math.ceil(columns / band), parts, 1] },
    );
  inPasses(out, parts, monoid, pass, (totals) => runColumnReduction(totals, parts, monoid, out));
}

/** For `reduceRows` and `reduceColumns`. */
export interface LineReduceOptions<T extends ScalarType> extends MatrixOptions<T>, ReduceOptions<T> {}

const rowStart = (_: number, row: number, { columns }: { columns: number }) => row * columns;

function reduceLines<T extends ScalarType>(call: string, matrix: Buffer<T>, options: LineReduceOptions<T>): Buffer<T> {
  checkMatrix(call, matrix, options, 'operator', 'identity', 'commutative');
  const { rows, columns, operator, identity, commutative = !operator, out } = options;
  const monoid = monoidOf(call, matrix.type, options) as Monoid<number>;
  const isRows = call === 'reduceRows';
  const [lines, length] = isRows ? [rows, columns] : [columns, rows];
  checkShape(call, 'out', out, [lines]);
  if (commutative) {
    return produce(matrix, lines, out, [matrix], (result) =>
      isRows
        ? runRowReduction(stored(matrix), columns, monoid, result)
        : runColumnReduction(matrix, rows, monoid, result),
    );
  }
  // Teams take a line's elements out of order, so any other operator goes the way of segments.
  return withTemporaries((temporary) => {
    const offsets = temporary(matrix.device.alloc(i32, lines + 1));
    map(offsets, rowStart, { params: { columns: i32 }, args: { columns: length }, out: offsets });
    const items = isRows ? matrix : temporary(transpose(matrix, { rows, columns }));
    return segmentedReduce(items, offsets, { operator, identity, out });
  });
}

/** One total for each row; sums by default. */
export const reduceRows = <T extends ScalarType>(matrix: Buffer<T>, options: LineReduceOptions<T>): Buffer<T> =>
  reduceLines('reduceRows', matrix, options);

/** One total for each column; sums by default. */
export const reduceColumns = <T extends ScalarType>(matrix: Buffer<T>, options: LineReduceOptions<T>): Buffer<T> =>
  reduceLines('reduceColumns', matrix, options);
