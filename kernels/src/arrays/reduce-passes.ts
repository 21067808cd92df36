/**
 * The kernels that reduce each row or each column of a matrix with a commutative operator. A team of threads takes a part
 * of a line; a line of several parts leaves a smaller matrix for the next pass. The shape alone fixes the order, so sums
 * have the same bits on every run.
 */
import {
  type Buffer,
  type Device,
  gpu,
  helper,
  i32,
  input,
  type KernelArray,
  kernel,
  output,
  type ScalarType,
  u32,
} from '@lockstep-gpu/core';
import { complete, type Monoid } from '../group/scan.ts';
import { copyTile, into, tileOf } from '../group/tile.ts';
import { OVERWRITTEN, withTemporaries } from '../results.ts';
import { generic, isSerial, specialize } from '../specialize.ts';
import { powerOfTwoFrom } from './shapes.ts';

export const GROUP_SIZE = 256;
export const WIDEST_ROW_TEAM = 32;

/** Combines the totals within each team of neighbouring threads, and hands those of the first `count` teams to `store`. */
export const combineTeams = helper({
  uses: () => [gpu, complete],
  body(
    monoid: Monoid<number>,
    own: number,
    teamBits: number,
    count: number,
    store: (team: number, total: number) => void,
  ) {
    const { type, operator } = complete(monoid);
    // A spare element after each 32 keeps the teams' totals in different banks.
    const stage = gpu.shared(type, (gpu.groupSize.x * 33) / 32) as KernelArray<number>;
    const spread = (i: number) => i + (i >> 5);
    stage[spread(gpu.localId.x)] = own;
    gpu.barrier();
    if (gpu.localId.x >= count) return;
    const start = spread(gpu.localId.x << teamBits);
    let total = stage[start]!;
    for (let member = 1; member < 1 << teamBits; member++) total = operator(total, stage[start + member]!);
    store(gpu.localId.x, total);
  },
});

/** Gives `pass` the buffer for `parts` totals of each of the lines in `out`, then has `next` reduce those if need be. */
export function inPasses(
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

/** Lines of up to this many elements need no team. Narrow elements gain from that for longer. */
const SHORT = { wide: 8, narrowRow: 16, narrowColumn: 64 };

/** A thread takes four neighbouring lines, of a length that it knows, so that it loads and stores quads. */
const shortKernel = specialize(
  (checked, from: ScalarType, monoid: Monoid<number>, to: ScalarType, length: number, isRows: boolean) =>
    kernel({
      name: isRows ? 'reduceRows' : 'reduceColumns',
      params: { out: output(to as ScalarType<'f32'>), matrix: input(from as ScalarType<'f32'>), lines: i32 },
      launchBox: { default: { nt: 128, vt: length * from.size <= 8 ? 8 : 4 } },
      checked,
      uses: () => [monoid, complete, length, isRows, copyTile, into, tileOf],
      body({ out, matrix, lines }, gpu, { vt }) {
        const { typed, operator, identity } = complete(monoid);
        const totalOf = (at: (k: number) => number) =>
          gpu.unroll(length).reduce((total, k) => operator(total, typed(at(k))), identity);
        const one = (line: number) => totalOf((k) => matrix[isRows ? line * length + k : k * lines + line]!);
        const four = (line: number) => {
          const quads = gpu
            .unroll(length)
            .map((k) => gpu.load4(matrix, isRows ? line * length + 4 * k : k * lines + line));
          const element = (i: number) => quads[i >> 2]![i & 3]!;
          return gpu.unroll(4).map((own) => totalOf((k) => element(isRows ? own * length + k : 4 * k + own)));
        };
        copyTile(into(out), { one, four }, tileOf(lines, vt));
      },
    }),
);

function reduceShortLines(
  matrix: Buffer<ScalarType>,
  length: number,
  isRows: boolean,
  monoid: Monoid<number>,
  out: Buffer<ScalarType>,
) {
  const args = { out: generic(out), matrix: generic(matrix), lines: out.length };
  out.device.launch(shortKernel(matrix.type, monoid, out.type, length, isRows), args, { items: out.length });
}

/** A team takes a part of a row. Its threads load the aligned quads, then share the few elements at either end. */
const rowKernel = specialize((checked, from: ScalarType, monoid: Monoid<number>, to: ScalarType, step: number) =>
  kernel({
    name: 'reduceRows',
    params: {
      out: output(to as ScalarType<'f32'>),
      matrix: input(from as ScalarType<'f32'>),
      columns: i32,
      parts: u32,
      partLength: i32,
      teamBits: i32,
    },
    launchBox: { default: { nt: GROUP_SIZE } },
    checked,
    uses: () => [monoid, complete, combineTeams, step],
    body({ out, matrix, columns, parts, partLength, teamBits }, gpu, { nt }) {
      const { typed, operator, identity } = complete(monoid);
      const [team, teams] = [1 << teamBits, nt >> teamBits];
      const first = gpu.groupId.x * teams;
      const count = Math.min(out.length - first, teams);
      const part = gpu.u32(first + (gpu.localId.x >> teamBits));
      const row = Math.floor(part / parts);
      const left = gpu.i32(part - row * parts) * partLength;
      const start = gpu.i32(row) * columns + left;
      const length = part < out.length ? Math.min(columns - left, partLength) : 0;
      const lead = Math.min(-start & 3, length);
      const [firstQuad, quads] = [(start + lead) >> 2, (length - lead) >> 2];
      const member = gpu.localId.x & (team - 1);
      let total = identity;
      for (let quad = member; quad < quads; quad += step * team) {
        // Past the end a thread reads the end again, which keeps its loads free of branches.
        const loaded = gpu
          .unroll(step)
          .map((k) => gpu.load4(matrix, 4 * (firstQuad + Math.min(quad + k * team, quads - 1))));
        const totals = loaded.map((values, k) => {
          const value = values.map((element) => typed(element)).reduce(operator);
          return quad + k * team < quads ? value : identity;
        });
        total = operator(total, totals.reduce(operator));
      }
      for (let i = member; i < length - 4 * quads; i += team) {
        total = operator(total, typed(matrix[start + (i < lead ? i : i + 4 * quads)]));
      }
      combineTeams(monoid, total, teamBits, count, (own, whole) => {
        out[first + own] = whole;
      });
    },
  }),
);

/** Rows are cut into parts of at most this many elements, and of no fewer than `least` to keep `busy` teams at work. */
const ROW_PARTS = { most: 16384, least: 2048, busy: 8192 };
/** The quads that a thread loads at once. */
const MOST_ROW_STEP = 8;

export function runRowReduction(
  matrix: Buffer<ScalarType>,
  columns: number,
  monoid: Monoid<number>,
  out: Buffer<ScalarType>,
): void {
  if (columns <= (matrix.type.size < 4 ? SHORT.narrowRow : SHORT.wide)) {
    reduceShortLines(matrix, columns, true, monoid, out);
    return;
  }
  const { most, least, busy } = ROW_PARTS;
  const longest = Math.min(Math.max(matrix.length / busy, least), most);
  const wholeStep = 4 * WIDEST_ROW_TEAM;
  const partLength = wholeStep * Math.ceil(columns / Math.ceil(columns / longest) / wholeStep);
  const parts = Math.ceil(columns / partLength);
  const quads = Math.min(columns, partLength) >> 2;
  // The quads for each thread. With too few narrow ones, combining the team takes longer than loading.
  const share = isSerial(out.device.info) ? 32 : matrix.type.size < 4 ? 16 / matrix.type.size : 2;
  const team = Math.min(powerOfTwoFrom(Math.ceil(quads / share)), WIDEST_ROW_TEAM);
  const step = Math.min(powerOfTwoFrom(Math.ceil(quads / team)), MOST_ROW_STEP);
  const pass = (totals: Buffer<ScalarType>, device: Device) =>
    device.launch(
      rowKernel(matrix.type, monoid, totals.type, step),
      { out: generic(totals), matrix: generic(matrix), columns, parts, partLength, teamBits: Math.log2(team) },
      { groups: Math.ceil((totals.length * team) / GROUP_SIZE) },
    );
  inPasses(out, parts, monoid, pass, (totals) => runRowReduction(totals, parts, monoid, out));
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
    // Room in registers for a whole step's loads.
    launchBox: { default: { nt: GROUP_SIZE, occ: 4 } },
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

export function runColumnReduction(
  matrix: Buffer<ScalarType>,
  rows: number,
  monoid: Monoid<number>,
  out: Buffer<ScalarType>,
) {
  if (rows <= (matrix.type.size < 4 ? SHORT.narrowColumn : SHORT.wide))
    return reduceShortLines(matrix, rows, false, monoid, out);
  const columns = out.length;
  // Few rows need no teams, which leaves threads for more columns.
  const widest = GROUP_SIZE / Math.min(powerOfTwoFrom(Math.ceil(rows / COLUMN_SHARE)), 4);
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
