/** The launches of one product. */
import type { Buffer, Params } from '@lockstep-gpu/core';
import { OVERWRITTEN, type Register } from '../operands.ts';
import { aligned } from './align.ts';
import { blockSide, blocksIn, largestTeam, type Plan, teamBitsFor } from './plan.ts';
import type { Problem } from './problem.ts';
import { type Finish, type Float, type Operands, SLICE_UNIT, sumTypeFor } from './result.ts';
import { blockKernel, sliceSumKernel, TEAM_GROUP_SIZE } from './team-kernels.ts';
import { tileKernel } from './tile-kernel.ts';

export interface Product {
  readonly problem: Problem;
  readonly operands: Operands;
  readonly a: Buffer<Float>;
  readonly b: Buffer<Float>;
}

/** Where sums go, and what becomes of them on the way. */
export interface Destination {
  readonly out: Buffer<Float>;
  readonly stride: number;
  readonly batchStride: number;
  readonly finish: Finish;
  readonly alpha: number;
  readonly beta: number;
  readonly args: object | undefined;
}

export const NO_PARAMS: Params = {};

/** Whether the larger operand's lines run along the depth. */
export const runsAlongDepth = ({ problem: { m, n }, operands }: Product): boolean =>
  m >= n ? !operands.transposeA : operands.transposeB;

const teamGroups = (teams: number, bits: number) => Math.ceil(teams / (TEAM_GROUP_SIZE >> bits));

function resultArguments({ m, n, batches }: Problem, to: Destination): Record<string, unknown> {
  const own = {
    $out: to.out,
    $ldc: to.stride,
    $batchStrideC: to.batchStride,
    $m: m,
    $n: n,
    $batches: batches,
    $alpha: to.alpha,
    $beta: to.beta,
  };
  return to.args ? Object.assign(own, to.args) : own;
}

function launchSlices(product: Product, { box, sliceUnits, slices }: Plan, to: Destination): void {
  const { problem, operands, a, b } = product;
  const { m, n, k, batches } = problem;
  const { device } = a;
  const args = resultArguments(problem, to);
  args.$a = a;
  args.$b = b;
  args.$lda = problem.a.stride;
  args.$ldb = problem.b.stride;
  args.$batchStrideA = problem.a.batchStride;
  args.$batchStrideB = problem.b.batchStride;
  args.$k = k;
  args.$sliceUnits = sliceUnits;
  if (box) {
    const tiles = Math.ceil(m / box.rows) * Math.ceil(n / box.columns);
    device.launch(tileKernel(operands, to.finish, box), args, { groups: [tiles, slices, batches] });
    return;
  }
  const [teams, isTogether] = [blocksIn(problem), runsAlongDepth(product)];
  // Where the larger operand is read just once, a team reads long stretches of its lines.
  const least = isTogether && Math.min(m, n) <= 4 ? 32 : 1;
  const quads = Math.min(k, sliceUnits * SLICE_UNIT) / 4;
  const bits = teamBitsFor(device.info, teams * slices, quads, least, largestTeam(isTogether, teams));
  args.$teamBits = bits;
  const kernel = blockKernel(operands, to.finish, { rows: blockSide(m), columns: blockSide(n), isTogether });
  device.launch(kernel, args, { groups: [teamGroups(teams, bits), slices] });
}

function withAlignedOperands({ problem, operands, a, b }: Product, temporary: Register): Product {
  const [left, inLeft] = aligned(a, problem.a, problem.batches, temporary);
  const [right, inRight] = aligned(b, problem.b, problem.batches, temporary);
  return { problem: { ...problem, a: inLeft, b: inRight }, operands, a: left, b: right };
}

/** Slices write their sums to a temporary, and a second launch adds them in a fixed order. */
function launchInTwo(product: Product, plan: Plan, to: Destination, temporary: Register): void {
  const { problem, operands } = product;
  const { m, n, batches } = problem;
  const { device } = to.out;
  const type = sumTypeFor(operands.type);
  const out = temporary(device.alloc(type, plan.slices * batches * m * n, OVERWRITTEN));
  const finish = { type, adds: false, hasGaps: false, epilogue: undefined, params: NO_PARAMS };
  launchSlices(product, plan, { out, stride: n, batchStride: m * n, finish, alpha: 1, beta: 0, args: undefined });

  const run = n % 4 === 0 ? 4 : 1;
  const teams = (batches * m * n) / run;
  const bits = teamBitsFor(device.info, teams, plan.slices / 4, 1, largestTeam(false, teams));
  const args = resultArguments(problem, to);
  args.$partial = out;
  args.$slices = plan.slices;
  args.$teamBits = bits;
  device.launch(sliceSumKernel(type, to.finish, run), args, { groups: teamGroups(teams, bits) });
}

export function launchProduct(given: Product, plan: Plan, to: Destination, temporary: Register): void {
  const product = plan.aligns ? withAlignedOperands(given, temporary) : given;
  if (plan.slices === 1) launchSlices(product, plan, to);
  else launchInTwo(product, plan, to, temporary);
}
