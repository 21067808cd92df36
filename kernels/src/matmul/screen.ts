/**
 * Three tf32 products lose a bit or two of every term. Plain arithmetic loses as much by rounding a long sum, but not a
 * sum of a few terms, as a diagonal, banded or one-hot matrix gives. This pass finds such operands.
 */
import { f32, i32, inout, input, kernel, type LaunchConfig } from '@lockstep-gpu/core';
import type { Storage } from './problem.ts';

/** A line is sparse if the sizes of its elements add up to less than this many times the largest. */
const LEAST_TERMS = 32;
/** Long lines are judged a stretch at a time. The last stretch takes what is left over too. */
const STRETCH = 1024;
/** A group has this many lines, and this many threads on each. */
const SIDE = 16;

/** Sets `$isSparse` if any of the `lines`, whose `k` elements lie `step` apart, is sparse. */
export const screenKernel = kernel({
  name: 'matmulScreen',
  params: { $isSparse: inout(i32), matrix: input(f32), lines: i32, k: i32, stride: i32, step: i32, batchStride: i32 },
  groupSize: SIDE * SIDE,
  checked: false,
  uses: () => [LEAST_TERMS, STRETCH, SIDE],
  body({ $isSparse, matrix, lines, k, stride, step, batchStride }, gpu) {
    const { x: block, y: stretch, z: batch } = gpu.groupId;
    const thread = gpu.localId.x;
    // Neighbouring threads read neighbouring elements.
    const [near, far] = [thread % SIDE, Math.floor(thread / SIDE)];
    const [line, lane] = [step === 1 ? far : near, step === 1 ? near : far];
    const first = batch * batchStride + Math.min(block * SIDE + line, lines - 1) * stride + stretch * STRETCH * step;
    const length = stretch === gpu.groupCount.y - 1 ? k - stretch * STRETCH : STRETCH;
    let [total, largest] = [gpu.f32(0), gpu.f32(0)];
    for (let start = lane; start < length; start += SIDE * SIDE) {
      const places = gpu.unroll(SIDE).map((i) => start + i * SIDE);
      for (const value of places.map((place) => (place < length ? matrix[first + place * step]! : 0))) {
        total += Math.abs(value);
        largest = Math.max(largest, Math.abs(value));
      }
    }

    const [totals, largests] = [gpu.shared(gpu.f32, SIDE * SIDE), gpu.shared(gpu.f32, SIDE * SIDE)];
    totals[lane * SIDE + line] = total;
    largests[lane * SIDE + line] = largest;
    gpu.barrier();
    if (thread < SIDE) {
      const places = gpu.unroll(SIDE).map((i) => i * SIDE + thread);
      const sum = places.map((place) => totals[place]!).reduce((a, b) => a + b);
      const most = places.map((place) => largests[place]!).reduce((a, b) => Math.max(a, b));
      if (sum < LEAST_TERMS * most) gpu.atomicStore($isSparse, 0, 1);
    }
  },
});

/** A launch of `screenKernel`, without its buffers. */
export interface Screening {
  readonly args: Record<'lines' | 'k' | 'stride' | 'step' | 'batchStride', number>;
  readonly config: LaunchConfig;
}

/** For an operand whose stored lines run along the depth, or else across it. */
export function screeningOf(storage: Storage, isAlongDepth: boolean): Screening {
  const { batches, batchStride } = storage;
  const [lines, k] = isAlongDepth ? [storage.lines, storage.length] : [storage.length, storage.lines];
  const [stride, step] = isAlongDepth ? [storage.stride, 1] : [1, storage.stride];
  return {
    args: { lines, k, stride, step, batchStride },
    config: { groups: [Math.ceil(lines / SIDE), Math.max(Math.floor(k / STRETCH), 1), batchStride ? batches : 1] },
  };
}
