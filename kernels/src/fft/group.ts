/** The group's part of a transform, as `stages.ts` lays it out. */
import { gpu, helper, type KernelArray, type ReadonlyKernelArray } from '@lockstep-gpu/core';
import { butterfly, type Complex, times } from './butterfly.ts';
import type { Seating, Stage, Tiling } from './stages.ts';

/** A thread's values, by channel, turn and leg of the butterfly. */
export type Held = Complex[][][];

export interface Group {
  readonly tiling: Tiling;
  readonly twiddles: ReadonlyKernelArray<Complex>;
  /** Of scalars if the tiling is split. Otherwise of complex numbers, `channelPitch` for each channel. */
  readonly shared: KernelArray<Complex> | KernelArray<number> | undefined;
  readonly channelPitch: number;
}

/** The thread's line within the tile, and its rank among that line's threads. */
export const seatOf = helper({
  uses: () => [gpu],
  body({ threads, lines }: Tiling, seating: Seating) {
    const thread = gpu.localIndex;
    return seating === 'along'
      ? { line: Math.floor(thread / threads), rank: thread % threads }
      : { line: thread % lines, rank: Math.floor(thread / lines) };
  },
});

/** The thread's butterflies in a stage. One that is not `real` repeats the last, and must store nothing. */
export const turnsOf = helper({
  uses: () => [gpu, seatOf],
  body(tiling: Tiling, { turns, count, seating }: Stage) {
    const { rank } = seatOf(tiling, seating);
    return gpu.unroll(turns).map((turn) => {
      const index = rank + turn * tiling.threads;
      const isFull = (turn + 1) * tiling.threads <= count;
      return isFull ? { index, isReal: true } : { index: Math.min(index, count - 1), isReal: index < count };
    });
  },
});

/** Shared places `first + leg * step`, for the `legs` of one butterfly. */
interface Run {
  readonly first: number;
  readonly step: number;
  readonly legs: number;
  readonly isReal: boolean;
}

/** Writes each turn's values to its run in `to`, and gives what the group left in the runs `from`. */
export const exchange = helper({
  uses: () => [gpu],
  body({ tiling, shared, channelPitch }: Group, held: Held, to: Run[], from: Run[], isFirst: boolean): Held {
    const round = <T>(planes: T[][][], isFree: boolean): T[][][] => {
      const array = shared as KernelArray<T>;
      if (!isFree) gpu.barrier();
      to.forEach(({ first, step, legs, isReal }, turn) => {
        if (!isReal) return;
        planes.forEach((plane, i) => {
          for (const leg of gpu.unroll(legs)) array[first + (leg * step + i * channelPitch)] = plane[turn]![leg]!;
        });
      });
      gpu.barrier();
      return planes.map((_, i) =>
        from.map(({ first, step, legs }) =>
          gpu.unroll(legs).map((leg) => array[first + (leg * step + i * channelPitch)]!),
        ),
      );
    };
    if (!tiling.isSplit) return round(held, isFirst);
    return held.map((turns, channel) => {
      const [xs] = round([turns.map((legs) => legs.map((value) => value.x))], isFirst && channel === 0);
      const [ys] = round([turns.map((legs) => legs.map((value) => value.y))], false);
      return xs!.map((legs, turn) => legs.map((x, leg) => ({ x, y: ys![turn]![leg]! })));
    });
  },
});

/** `first(b) * fourth(a)` for each power `4a + b` below `count`, from a function for either factor. */
export const powersOf = helper({
  uses: () => [gpu, times],
  body(count: number, first: (b: number) => Complex, fourth: (a: number) => Complex | undefined) {
    const firsts = gpu.unroll(1, Math.min(count, 4)).map(first);
    const fourths = gpu.unroll(Math.ceil(count / 4)).map(fourth);
    return gpu.unroll(count).map((power) => {
      const coarse = fourths[power >> 2];
      if (power % 4 === 0) return coarse;
      return coarse ? times(coarse, firsts[(power % 4) - 1]!) : firsts[(power % 4) - 1];
    });
  },
});

/**
 * The forward transform of the group's lines. On entry and on return, leg `r` of a thread's butterfly `b` holds place
 * `b + r * count` of its line: in the first stage's terms, and then in the last's. `isFirst` says that shared memory
 * has not been used yet.
 */
export const transformLines = helper({
  uses: () => [seatOf, turnsOf, exchange, powersOf, butterfly, times],
  body(group: Group, stages: readonly Stage[], values: Held, isFirst: boolean): Held {
    const { tiling, twiddles } = group;
    return stages.slice(1).reduce(
      (held, stage, i) => {
        const before = stages[i]!;
        const { block, pad, linePitch, placePitch } = before.exchange!;
        const start = (of: Stage, place: number) => seatOf(tiling, of.seating).line * linePitch + place * placePitch;
        const to = turnsOf(tiling, before).map(({ index, isReal }) => ({
          first: start(before, Math.floor(index / before.done) * (block + pad) + (index % before.done)),
          step: before.done * placePitch,
          legs: before.radix,
          isReal,
        }));
        const turns = turnsOf(tiling, stage);
        const from = turns.map(({ index, isReal }) => ({
          first: start(stage, index + Math.floor(index / block) * pad),
          step: (stage.count / block) * (block + pad) * placePitch,
          legs: stage.radix,
          isReal,
        }));
        // Loaded ahead of the barriers, which hide the wait.
        const factors = turns.map(({ index }) => {
          const tabulated = (row: number) => twiddles[(index % block) + (stage.twiddles + row * block)]!;
          return powersOf(
            stage.radix,
            (b) => tabulated(b - 1),
            (a) => (a === 0 ? undefined : tabulated(a + 2)),
          );
        });
        return exchange(group, held, to, from, isFirst && i === 0).map((channel) =>
          channel.map((legs, turn) =>
            butterfly(legs.map((value, leg) => (leg === 0 ? value : times(value, factors[turn]![leg]!)))),
          ),
        );
      },
      values.map((channel) => channel.map((legs) => butterfly(legs))),
    );
  },
});
