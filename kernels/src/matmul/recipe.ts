/** The launches of one product: all that does not depend on which buffers it is given. */
import { type Buffer, type DeviceInfo, i32, type Kernel, type LaunchConfig, type Params } from '@lockstep-gpu/core';
import { OVERWRITTEN, type Register } from '../results.ts';
import { alignedStorage, alignKernel } from './align.ts';
import { blockSide, blocksIn, largestTeam, type Plan, runsAlongDepth, teamBitsFor } from './plan.ts';
import { type Problem, type Storage, storageOf } from './problem.ts';
import { type Finish, type Float, SLICE_UNIT, sumTypeFor } from './result.ts';
import { type Screening, screeningOf, screenKernel } from './screen.ts';
import { blockKernel, sliceSumKernel, TEAM_GROUP_SIZE } from './team-kernels.ts';
import { tileKernel } from './tile-kernel.ts';

/** A launch without its buffers. It writes `length` elements of `type`. */
interface Step {
  readonly kernel: Kernel;
  /** With a place for each buffer, in the order of the parameters: that is the quickest to copy and to check. */
  readonly args: object;
  readonly config: LaunchConfig;
  readonly type: Float;
  readonly length: number;
}

export interface Recipe {
  readonly alignA: Step | undefined;
  readonly alignB: Step | undefined;
  /** Of A and B. Their verdict decides which of two products runs. */
  readonly screenings: readonly Screening[] | undefined;
  readonly products: readonly Step[];
  /** When the depth is sliced, the product writes each slice's sums, and this adds them in a fixed order. */
  readonly sum: Step | undefined;
}

/** What becomes of the sums. */
export interface Ending {
  readonly finish: Finish;
  readonly alpha: number;
  readonly beta: number;
}

export const NO_PARAMS: Params = {};

const teamGroups = (teams: number, bits: number) => Math.ceil(teams / (TEAM_GROUP_SIZE >> bits));

const resultArguments = ({ m, n, batches, c }: Problem, { alpha, beta }: Ending) => ({
  $out: undefined,
  $ldc: c.stride,
  $batchStrideC: c.batchStride,
  $m: m,
  $n: n,
  $batches: batches,
  $alpha: alpha,
  $beta: beta,
});

function productStep(info: DeviceInfo, problem: Problem, { box, sliceUnits, slices }: Plan, ending: Ending): Step {
  const { m, n, k, batches, a, b, c, operands } = problem;
  const { finish } = ending;
  const args = {
    ...resultArguments(problem, ending),
    $a: undefined,
    $b: undefined,
    $lda: a.stride,
    $ldb: b.stride,
    $batchStrideA: a.batchStride,
    $batchStrideB: b.batchStride,
    $k: k,
    $sliceUnits: sliceUnits,
  };
  const written = { type: finish.type, length: c.span };
  if (box) {
    const tiles = Math.ceil(m / box.rows) * Math.ceil(n / box.columns);
    return {
      ...written,
      kernel: tileKernel(operands, finish, box),
      args,
      config: { groups: [tiles, slices, batches] },
    };
  }
  const [teams, isTogether] = [blocksIn(problem), runsAlongDepth(problem)];
  // Where the larger operand is read just once, a team reads long stretches of its lines.
  const least = isTogether && Math.min(m, n) <= 4 ? 32 : 1;
  const quads = Math.min(k, sliceUnits * SLICE_UNIT) / 4;
  const bits = teamBitsFor(info, teams * slices, quads, least, largestTeam(isTogether, teams));
  return {
    ...written,
    kernel: blockKernel(operands, finish, { rows: blockSide(m), columns: blockSide(n), isTogether }),
    args: { ...args, $teamBits: bits },
    config: { groups: [teamGroups(teams, bits), slices] },
  };
}

function productSteps(info: DeviceInfo, problem: Problem, plan: Plan, ending: Ending): Step[] {
  const first = productStep(info, problem, plan, ending);
  if (!plan.fallback) return [first];
  // The second may leave the first one's result as it is, and must not hide a failure there.
  const finish = { ...ending.finish, hasGaps: true };
  return [first, productStep(info, problem, { ...plan, box: plan.fallback }, { ...ending, finish })];
}

function slicedSteps(info: DeviceInfo, problem: Problem, plan: Plan, ending: Ending): Pick<Recipe, 'products' | 'sum'> {
  const { m, n, batches, c, operands } = problem;
  const type = sumTypeFor(operands.type);
  const finish = { type, adds: false, hasGaps: false, epilogue: undefined, params: NO_PARAMS };
  const partial = { ...problem, c: storageOf(m, n, plan.slices * batches) };
  const run = n % 4 === 0 ? 4 : 1;
  const teams = (batches * m * n) / run;
  const bits = teamBitsFor(info, teams, plan.slices / 4, 1, largestTeam(false, teams));
  return {
    products: productSteps(info, partial, plan, { finish, alpha: 1, beta: 0 }),
    sum: {
      type: ending.finish.type,
      length: c.span,
      kernel: sliceSumKernel(type, ending.finish, run),
      args: { ...resultArguments(problem, ending), $partial: undefined, $slices: plan.slices, $teamBits: bits },
      config: { groups: teamGroups(teams, bits) },
    },
  };
}

function alignStep(type: Float, from: Storage, to: Storage): Step | undefined {
  if (to === from) return undefined;
  const { lines, length, stride, batchStride } = from;
  return {
    type,
    length: to.batches * lines * to.stride,
    kernel: alignKernel(type),
    args: { out: undefined, matrix: undefined, lines, length, stride, batchStride, quads: to.stride / 4 },
    config: { threads: [(lines * to.stride) / 4, to.batches], groupSize: TEAM_GROUP_SIZE },
  };
}

export function recipeOf(info: DeviceInfo, given: Problem, plan: Plan, ending: Ending): Recipe {
  const { type, transposeA, transposeB } = given.operands;
  const ready = (storage: Storage) => (plan.aligns ? alignedStorage(info, storage, type) : storage);
  const problem = { ...given, a: ready(given.a), b: ready(given.b) };
  return {
    alignA: alignStep(type, given.a, problem.a),
    alignB: alignStep(type, given.b, problem.b),
    screenings: plan.fallback && [screeningOf(problem.a, !transposeA), screeningOf(problem.b, transposeB)],
    ...(plan.slices > 1
      ? slicedSteps(info, problem, plan, ending)
      : { products: productSteps(info, problem, plan, ending), sum: undefined }),
  };
}

function alignedBy(step: Step | undefined, matrix: Buffer, temporary: Register): Buffer {
  if (!step) return matrix;
  const out = temporary(matrix.device.alloc(step.type, step.length, OVERWRITTEN));
  matrix.device.launch(step.kernel, { ...step.args, out, matrix }, step.config);
  return out;
}

function screened(screenings: readonly Screening[], matrices: readonly Buffer[], temporary: Register): Buffer {
  const { device } = matrices[0]!;
  const $isSparse = temporary(device.alloc(i32, 1));
  for (const [i, { args, config }] of screenings.entries()) {
    device.launch(screenKernel as Kernel, { $isSparse, matrix: matrices[i], ...args }, config);
  }
  return $isSparse;
}

/** `extra` are the epilogue's arguments. */
export function follow(
  recipe: Recipe,
  a: Buffer,
  b: Buffer,
  $out: Buffer,
  extra: object | undefined,
  temporary: Register,
): void {
  const { device } = $out;
  const { screenings, products, sum } = recipe;
  const $a = alignedBy(recipe.alignA, a, temporary);
  const $b = alignedBy(recipe.alignB, b, temporary);
  const verdict = screenings && { $isSparse: screened(screenings, [$a, $b], temporary) };
  const $partial = sum && temporary(device.alloc(products[0]!.type, products[0]!.length, OVERWRITTEN));
  for (const { kernel, args, config } of products) {
    device.launch(
      kernel,
      { ...args, $out: $partial ?? $out, $a, $b, ...verdict, ...(sum ? undefined : extra) },
      config,
    );
  }
  if (sum) device.launch(sum.kernel, { ...sum.args, $out, $partial, ...extra }, sum.config);
}
