/** Picks a kernel and a number of slices from the shape and the device alone, so that results repeat bit for bit. */

import type { DeviceInfo } from '@lockstep-gpu/core';
import { isSerial } from '../specialize.ts';
import { isAligned } from './align.ts';
import type { Problem } from './problem.ts';
import { SLICE_UNIT, sumTypeFor } from './result.ts';
import { TEAM_GROUP_SIZE } from './team-kernels.ts';
import { type Precision, type TileBox, tilingsFor } from './tilings.ts';

export interface Plan {
  /** Absent for the block kernel. */
  readonly box?: TileBox | undefined;
  /** The length of a slice, in `SLICE_UNIT`s. */
  readonly sliceUnits: number;
  readonly slices: number;
  /** Operands that are not aligned are copied first. */
  readonly aligns?: boolean;
  /** With a box that splits its operands: the plain one that takes over if they turn out sparse. */
  readonly fallback?: TileBox | undefined;
}

const multiprocessorsOf = ({ type, architecture }: DeviceInfo): number =>
  type === 'cpu' ? 8 : architecture === 'sm_90' || architecture === 'sm_100' ? 132 : 64;

/** Enough to keep a multiprocessor's share of the memory busy. */
const THREADS_PER_MULTIPROCESSOR = 1024;

/** Costs, in microseconds. */
const SECOND_LAUNCH = 3;
const PER_PARTIAL_BYTE = 0.6e-6;
const SCREENING_LAUNCHES = 10;
const PER_SCREENED_BYTE = 0.4e-6;
/** Starting and storing a tile takes as long as this many more steps of its depth. */
const OVERHEAD_STEPS = 48;

/** At 256, three tf32 products of badly scaled operands were measured at 2.3 times the error of plain f32. */
const LEAST_SPLIT_DEPTH = 512;

/** Keeps positions just past the end of a slice within an i32. */
const LONGEST_SLICE = 2 ** 30;

/** Longer sums by one thread would lose accuracy. */
const LONGEST_SERIAL_SUM = 4096;

function slicing(k: number, wanted: number, box?: TileBox): Plan {
  const sliceUnits = Math.max(Math.ceil(Math.min(k / wanted, LONGEST_SLICE) / SLICE_UNIT), 1);
  return { box, sliceUnits, slices: Math.max(Math.ceil(k / (sliceUnits * SLICE_UNIT)), 1) };
}

/** How many bits a team's size needs, for `teams` of them to fill the device with `steps` each to share out. */
export function teamBitsFor(info: DeviceInfo, teams: number, steps: number, least: number, most: number): number {
  if (isSerial(info)) return 0;
  const wanted = Math.max((multiprocessorsOf(info) * THREADS_PER_MULTIPROCESSOR) / teams, least);
  return Math.max(Math.floor(Math.log2(Math.min(2 * wanted - 1, steps, most))), 0);
}

/** The side of a block of results. */
export const blockSide = (extent: number): 1 | 4 => (extent === 1 ? 1 : 4);

export const blocksIn = ({ m, n, batches }: Problem): number =>
  batches * Math.ceil(m / blockSide(m)) * Math.ceil(n / blockSide(n));

/** Interleaved teams stay small enough for their reads to cover whole sectors of memory. */
export const largestTeam = (isTogether: boolean, teams: number): number =>
  isTogether ? TEAM_GROUP_SIZE : TEAM_GROUP_SIZE / Math.min(2 ** Math.ceil(Math.log2(teams)), 8);

/** Whether the larger operand's lines run along the depth. */
export const runsAlongDepth = ({ m, n, operands }: Problem): boolean =>
  m >= n ? !operands.transposeA : operands.transposeB;

function planBlocks(info: DeviceInfo, problem: Problem): Plan {
  const teams = blocksIn(problem);
  const team = largestTeam(runsAlongDepth(problem), teams);
  const wanted = (multiprocessorsOf(info) * THREADS_PER_MULTIPROCESSOR) / (teams * team);
  // A second launch pays only once each thread has several steps of its own.
  return slicing(problem.k, Math.max(Math.floor(Math.min(wanted, problem.k / (team * 16))), 1));
}

/** For each type: the uses of an element, and the terms in all, from which aligning an operand pays. */
const TO_ALIGN = { f16: [64, 2 ** 24], f32: [256, 2 ** 26], f64: [512, 2 ** 28] } as const;

function paysToAlign({ m, n, k, batches, a, b, operands: { type } }: Problem): boolean {
  const [uses, terms] = TO_ALIGN[type.name];
  return batches * m * n * k >= terms && (isAligned(a, type) || n >= uses) && (isAligned(b, type) || m >= uses);
}

function planTiles(info: DeviceInfo, problem: Problem, precision: Precision): Plan & { cost: number } {
  const { m, n, k, batches, a, b } = problem;
  const { type } = problem.operands;
  const isReady = isAligned(a, type) && isAligned(b, type);
  const aligns = !isReady && paysToAlign(problem);
  const multiprocessors = multiprocessorsOf(info);
  let [best, leastCost] = [slicing(k, 1), Number.POSITIVE_INFINITY];
  for (const { box, speed, alone } of tilingsFor(info, type, precision, isReady || aligns)) {
    const tiles = batches * Math.ceil(m / box.rows) * Math.ceil(n / box.columns);
    const stepCost = (2 * box.rows * box.columns * 132) / (speed * 1e6);
    for (let wanted = 1; wanted === 1 || wanted * tiles <= 8 * multiprocessors; wanted = Math.ceil(wanted * 1.3)) {
      const plan = slicing(k, wanted, box);
      const rounds = Math.ceil((tiles * plan.slices) / multiprocessors);
      const steps = Math.min(plan.sliceUnits * SLICE_UNIT, k) + OVERHEAD_STEPS;
      const partialBytes = plan.slices * batches * m * n * sumTypeFor(type).size;
      const cost =
        (rounds + (1 / alone - 1) / rounds) * steps * stepCost +
        (plan.slices > 1 ? SECOND_LAUNCH + partialBytes * PER_PARTIAL_BYTE : 0);
      if (cost < leastCost) [best, leastCost] = [plan, cost];
      if (plan.sliceUnits === 1) break;
    }
  }
  return { ...best, aligns: aligns && !best.box?.tuning.isPlain, cost: leastCost };
}

export function planOf(info: DeviceInfo, problem: Problem, precision: Precision): Plan {
  const { m, n, k, a, b, operands } = problem;
  if (isSerial(info) && Math.min(m, n) < 32) return slicing(k, Math.floor(k / LONGEST_SERIAL_SUM) + 1);
  if (Math.min(m, n, k) <= 4 || Math.max(m, n) <= 16) return planBlocks(info, problem);
  if (operands.type.name === 'f32' && precision === 'tf32') return planTiles(info, problem, precision);
  const plain = planTiles(info, problem, 'plain');
  if (operands.type.name !== 'f32' || precision === 'plain' || k < LEAST_SPLIT_DEPTH) return plain;
  const split = planTiles(info, problem, 'split');
  const screening = SCREENING_LAUNCHES + 4 * (a.span + b.span) * PER_SCREENED_BYTE;
  return split.cost + screening < plain.cost ? { ...split, fallback: plain.box } : plain;
}
