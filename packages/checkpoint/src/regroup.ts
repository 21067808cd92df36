/**
 * Near the end of a launch few groups are left, in whichever slots claimed them, and some multiprocessors would have far
 * more than others. A GPU deals out the first slots of a launch evenly, so the groups are moved there between slices.
 */
import { i32, inout, input, kernel, u32 } from '@lockstep-gpu/core';
import { Control } from './protocol.ts';

const STATUSES: number = Control.slots;

/** Each group takes a pair of slots from `moves`, copies the first's frame to the second, and swaps their statuses. */
export const moveFrames = kernel({
  name: 'moveFrames',
  params: { state: inout(u32), moves: input(i32), framesAt: i32, frameWords: i32 },
  groupSize: 128,
  checked: false,
  uses: () => [STATUSES],
  body({ state, moves, framesAt, frameWords }, gpu) {
    const [from, to] = [moves[2 * gpu.groupId.x]!, moves[2 * gpu.groupId.x + 1]!];
    for (let word = gpu.localId.x; word < frameWords; word += gpu.groupSize.x) {
      state[framesAt + to * frameWords + word] = state[framesAt + from * frameWords + word]!;
    }
    if (gpu.localId.x > 0) return;
    const status = state[STATUSES + to]!;
    state[STATUSES + to] = state[STATUSES + from]!;
    state[STATUSES + from] = status;
  },
});

/** The pairs that bring these slots' frames, given in order, to the front. */
export function movesFor(holders: readonly number[]): number[] {
  const held = new Set(holders);
  const vacant = [...holders.keys()].filter((slot) => !held.has(slot));
  return vacant.flatMap((to, i) => [holders.at(-1 - i)!, to]);
}
