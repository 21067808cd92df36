/** Resizes one axis along which a new cell covers many old ones. Teams add them up, as for the rows of a matrix. */
import { type Buffer, type Device, i32, input, kernel, output, type ScalarType, u32 } from '@lockstep-gpu/core';
import { generic, specialize, widened } from '../specialize.ts';
import { combineTeams, GROUP_SIZE, inPasses, runRowReduction, WIDEST_ROW_TEAM } from './reduce-passes.ts';
import { AXIS, type Axis, coverOf, edgeOf, isLongAxis } from './resize-cover.ts';
import { type FloatType, powerOfTwoFrom } from './shapes.ts';

/** The old cells that a team adds, and of them, those that a thread loads at once. */
const PART = 1024;
const STEP = 16;

/** Across rows a team scatters its loads, so it is only as wide as it takes to have this many threads. */
const BUSY_THREADS = 2 ** 18;

const axisKernel = specialize((_, from: FloatType, to: ScalarType, isStrided: boolean, isLong: boolean) => {
  const real = widened(from) as ScalarType<'f32'>;
  return kernel({
    name: 'resize',
    params: {
      out: output(to as ScalarType<'f32'>),
      field: input(from as ScalarType<'f32'>),
      axis: AXIS,
      stride: u32,
      parts: u32,
      teamBits: i32,
    },
    launchBox: { default: { nt: GROUP_SIZE } },
    checked: false,
    uses: () => [real, isStrided, isLong, coverOf, edgeOf, combineTeams, PART, STEP],
    body({ out, field, axis, stride, parts, teamBits }, gpu, { nt }) {
      const [team, teams] = [1 << teamBits, nt >> teamBits];
      const firstPart = gpu.groupId.x * teams;
      const owned = Math.min(out.length - firstPart, teams);
      const part = gpu.u32(firstPart + Math.min(gpu.localId.x >> teamBits, owned - 1));
      const cell = Math.floor(part / parts);
      const gap = isStrided ? stride : 1;
      const line = Math.floor(cell / gap);
      const outer = Math.floor(line / axis.newCells);
      const edge = edgeOf(axis, line - outer * axis.newCells, isLong);
      const { isShort, head, whole, tail } = coverOf(real, axis, edge);
      const [first, count] = [gpu.i32(edge.first), gpu.i32(isShort ? axis.taps - 1 : axis.taps)];
      const start = (gpu.i32(outer) * axis.oldCells + first - gpu.i32(line)) * gpu.i32(gap) + gpu.i32(cell);
      const at = (tap: number) => field[start + tap * gpu.i32(gap)]!;

      // Parts divide the taps between the first and the last.
      const skipped = gpu.i32(part - cell * parts) * PART;
      const inner = Math.min(count - 2 - skipped, PART);
      const member = gpu.localId.x & (team - 1);
      const ends = head * at(0) + tail * at(count - 1);
      let total = member === 0 && skipped === 0 ? ends : gpu.cast(real, -0);
      for (let i = member; i < inner; i += STEP * team) {
        // Past the end a thread reads the end again, which keeps its loads free of branches.
        const values = gpu.unroll(STEP).map((k) => at(1 + skipped + Math.min(i + k * team, inner - 1)));
        total += values.reduce(
          (sum, value, k) => gpu.fma(whole, i + k * team < inner ? value : -0, sum),
          gpu.cast(real, -0),
        );
      }
      combineTeams({ type: real }, total, teamBits, owned, (own, sum) => {
        out[firstPart + own] = sum;
      });
    },
  });
});

/** The axis has at least four taps, and its cells lie `stride` apart. */
export function resizeAxis(field: Buffer<FloatType>, axis: Axis, stride: number, out: Buffer<FloatType>): void {
  const inner = axis.taps - 2;
  const parts = Math.ceil(inner / PART);
  const widest = stride > 1 ? Math.ceil(BUSY_THREADS / out.length) : WIDEST_ROW_TEAM;
  const team = powerOfTwoFrom(Math.min(Math.ceil(inner / (2 * STEP)), widest, WIDEST_ROW_TEAM));
  const sums = { type: widened(field.type) };
  const pass = (totals: Buffer<ScalarType>, device: Device) =>
    device.launch(
      axisKernel(field.type, totals.type, stride > 1, isLongAxis(axis)),
      { out: generic(totals), field: generic(field), axis, stride, parts, teamBits: Math.log2(team) },
      { groups: Math.ceil((totals.length * team) / GROUP_SIZE) },
    );
  inPasses(out, parts, sums, pass, (totals) => runRowReduction(totals, parts, sums, out));
}
