/**
 * Products that memory bounds: a matrix times a few vectors, batches of tiny matrices, and adding up slices. A team of
 * threads shares the depth of a small block of results, and reads straight from the buffers.
 */
import { gpu, helper, i32, input, type Kernel, kernel } from '@lockstep-gpu/core';
import { specialize } from '../specialize.ts';
import { indexIn, loadQuads, type Side, sideFrom, sidesOf } from '../tile-product/portable-side.ts';
import {
  type Finish,
  type Float,
  type Operands,
  operandParams,
  productOf,
  quotient,
  resultOf,
  resultParams,
  sumTypeFor,
} from './result.ts';

export const TEAM_GROUP_SIZE = 256;

/** A team has `2 ** bits` threads. They are neighbours if `isTogether`; else the teams' threads interleave. */
const teamOf = helper({
  uses: () => [gpu],
  body(bits: number, isTogether: boolean) {
    const [thread, otherBits] = [gpu.localId.x, Math.log2(gpu.groupSize.x) - bits];
    const rank = isTogether ? thread & ((1 << bits) - 1) : thread >> otherBits;
    return {
      size: 1 << bits,
      rank,
      index: (gpu.groupId.x << otherBits) + (isTogether ? thread >> bits : thread & ((1 << otherBits) - 1)),
      /** Adds up each row of the threads' sums, in a fixed tree, into the team's first thread. */
      gather(rows: number[][]): void {
        const [nt, count] = [gpu.groupSize.x, rows[0]!.length];
        const passed = gpu.unchecked(gpu.shared(gpu.typeOf(rows[0]![0]!), nt * count));
        for (const row of gpu.unroll(rows.length)) {
          const sums = rows[row]!;
          if (row > 0) gpu.barrier();
          for (let half = (1 << bits) >> 1; half > 0; half >>= 1) {
            if (rank >= half && rank < 2 * half) for (const i of gpu.unroll(count)) passed[i * nt + thread] = sums[i]!;
            gpu.barrier();
            const partner = thread + (isTogether ? half : half << otherBits);
            if (rank < half) for (const i of gpu.unroll(count)) sums[i]! += passed[i * nt + partner]!;
          }
        }
      },
    };
  },
});

/** Four steps of the depth, from `deep` on, for each of a side's first `count` places: one, or four. */
const loadBlock = helper({
  uses: () => [gpu, indexIn, loadQuads],
  body(side: Side, count: number, deep: number): (readonly number[])[] {
    const [steps, places] = [gpu.unroll(4), gpu.unroll(count)];
    const reach = { across: count, deep: deep + 4 };
    if (side.alongDepth) {
      return loadQuads(
        side,
        places.map((across) => ({ across, deep })),
        reach,
      );
    }
    if (count === 1) return [steps.map((i) => (i < side.depth - deep ? side.data[indexIn(side, 0, deep + i)]! : 0))];
    const lines = loadQuads(
      side,
      steps.map((i) => ({ across: 0, deep: deep + i })),
      reach,
    );
    return places.map((place) => lines.map((line) => line[place]!));
  },
});

export interface Block {
  readonly rows: 1 | 4;
  readonly columns: 1 | 4;
  /** The larger operand's lines run along the depth, so a team's threads should be neighbours. */
  readonly isTogether: boolean;
}

export const blockKernel = specialize((_, operands: Operands, finish: Finish, block: Block): Kernel => {
  const { adds, epilogue } = finish;
  const sumType = sumTypeFor(operands.type);
  return kernel({
    name: 'matmulBlocks',
    params: { ...resultParams(finish, sumType), ...operandParams(operands.type), $teamBits: i32 },
    groupSize: TEAM_GROUP_SIZE,
    checked: epilogue !== undefined,
    uses: () => [
      operands,
      adds,
      epilogue,
      block,
      sumType,
      productOf,
      sidesOf,
      sideFrom,
      quotient,
      teamOf,
      loadBlock,
      resultOf,
    ],
    body(args, gpu) {
      const { rows, columns } = block;
      const product = productOf(args, operands);
      const team = teamOf(args.$teamBits, block.isTogether);
      const [down, across] = [Math.ceil(product.m / rows), Math.ceil(product.n / columns)];
      const line = quotient(team.index, across);
      const batch = quotient(line, down);
      const [top, left] = [(line - batch * down) * rows, (team.index - line * across) * columns];
      const exists = batch < product.batches;
      const [slice, length] = [gpu.groupId.y, exists ? product.sliceLength : 0];
      const [wholeA, wholeB] = sidesOf(product, batch);
      const a = sideFrom(wholeA, top, slice * product.sliceLength, length);
      const b = sideFrom(wholeB, left, slice * product.sliceLength, length);

      const sums = gpu.unroll(rows).map(() => gpu.unroll(columns).map(() => gpu.cast(sumType, 0)));
      for (let quad = team.rank; quad < Math.ceil(a.depth / 4); quad += team.size) {
        const [x, y] = [loadBlock(a, rows, 4 * quad), loadBlock(b, columns, 4 * quad)];
        for (const step of gpu.unroll(4)) {
          sums.forEach((row, i) => {
            for (const j of gpu.unroll(columns)) row[j] = gpu.fma(x[i]![step]!, y[j]![step]!, row[j]!);
          });
        }
      }
      const totals = columns === 1 ? [sums.map(([sum]) => sum!)] : sums;
      team.gather(totals);

      if (!exists || team.rank > 0) return;
      const { store } = resultOf(args, { adds, epilogue }, batch, slice);
      for (const i of gpu.unroll(rows)) {
        if (i < a.width) store(top + i, left, columns === 1 ? [totals[0]![i]!] : totals[i]!);
      }
    },
  }) as Kernel;
});

/** Adds up the slices' results, in runs that divide a row. */
export const sliceSumKernel = specialize((_, type: Float, finish: Finish, run: 1 | 4): Kernel => {
  const { adds, epilogue } = finish;
  return kernel({
    name: 'matmulSlices',
    params: { ...resultParams(finish, type), $partial: input(type), $slices: i32, $teamBits: i32 },
    groupSize: TEAM_GROUP_SIZE,
    checked: epilogue !== undefined,
    uses: () => [type, adds, epilogue, run, quotient, teamOf, resultOf],
    body(args, gpu) {
      const partial = gpu.unchecked(args.$partial);
      const team = teamOf(args.$teamBits, false);
      const across = Math.floor(args.$n / run);
      const runs = args.$batches * args.$m * across;
      const sums = gpu.unroll(run).map(() => gpu.cast(type, 0));
      const line = quotient(team.index, across);
      const column = (team.index - line * across) * run;
      for (let slice = team.rank; slice < (team.index < runs ? args.$slices : 0); slice += team.size) {
        const index = (slice * runs + team.index) * run;
        const terms = run === 4 ? gpu.load4(partial, index) : [partial[index]!];
        for (const i of gpu.unroll(run)) sums[i]! += terms[i]!;
      }
      team.gather([sums]);
      if (team.index >= runs || team.rank > 0) return;
      const batch = quotient(line, args.$m);
      resultOf(args, { adds, epilogue }, batch, 0).store(line - batch * args.$m, column, sums);
    },
  }) as Kernel;
});
