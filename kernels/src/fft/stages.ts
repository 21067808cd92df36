/**
 * How a group transforms its tile of lines: Stockham stages of butterflies in registers, with exchanges through shared
 * memory between them. All of it is plain data, which a kernel reads at compile time.
 */
import { volumeOf } from '../extents.ts';

/** Whether consecutive threads take consecutive places along one line, or the same place across consecutive lines. */
export type Seating = 'along' | 'across';

export interface Tiling {
  /** Their product is the length of a line. */
  readonly radices: readonly number[];
  /** Threads for each line. */
  readonly threads: number;
  /** Lines for each group. */
  readonly lines: number;
  /** Scalars pass through shared memory one at a time, which takes less of it and more barriers. */
  readonly isSplit: boolean;
  /** Short lines have too few threads to read and write memory well, so the tile is copied through shared memory. */
  readonly isStaged: boolean;
}

/** Place `i` of a line is at `line * linePitch + (i + floor(i / block) * pad) * placePitch` in shared memory. */
interface Exchange {
  readonly block: number;
  readonly pad: number;
  readonly linePitch: number;
  readonly placePitch: number;
  /** Elements for all the lines. */
  readonly size: number;
}

export interface Stage {
  readonly radix: number;
  /** The product of the earlier radices. */
  readonly done: number;
  /** Butterflies in a line. Each thread takes `turns` of them, but the last turn may run out. */
  readonly count: number;
  readonly turns: number;
  readonly seating: Seating;
  /** Where its twiddles start in the table: `done` of them for each of its `tabulatedPowers`. */
  readonly twiddles: number;
  /** How its outputs reach the next stage. */
  readonly exchange: Exchange | undefined;
}

/** The power `4a + b` of a twiddle is the product of two of these, which spares most loads for one more rounding. */
export const tabulatedPowers = (radix: number): number[] =>
  Array.from({ length: radix - 1 }, (_, i) => i + 1).filter((power) => power < 4 || power % 4 === 0);

const BANK_BYTES = 128;

const modulo = (a: number, b: number) => ((a % b) + b) % b;

/** Pads blocks and lines so that the threads which access shared memory together meet in no bank. */
function layOutExchange(tiling: Tiling, done: number, radix: number, seatings: Seating[], bytes: number): Exchange {
  const { lines } = tiling;
  const banks = BANK_BYTES / bytes;
  const block = done * radix;
  const placesAtOnce = seatings[0] === 'along' ? banks : Math.ceil(banks / lines);
  const evenPad = done === 1 ? 1 - (radix % 2) : modulo(done - block, placesAtOnce);
  const pad = placesAtOnce > 1 && (done === 1 || 3 * evenPad <= block) ? evenPad : 0;
  const places = (volumeOf(tiling.radices) / block) * (block + pad);
  if (!seatings.includes('along')) return { block, pad, linePitch: 1, placePitch: lines, size: places * lines };
  const linePitch = places + (seatings[0] === 'along' ? 0 : modulo(placesAtOnce - places, 2 * placesAtOnce));
  return { block, pad, linePitch, placePitch: 1, size: linePitch * lines };
}

export interface Route {
  readonly reads: Seating;
  readonly writes: Seating;
  /** A second transform follows the first, on the values that each thread already holds. */
  readonly isDouble: boolean;
}

export const ALONG: Route = { reads: 'along', writes: 'along', isDouble: false };
export const ACROSS: Route = { reads: 'across', writes: 'across', isDouble: false };

/** The stages of each of a pass's transforms, for complex numbers of `complexBytes`. */
export function planStages(tiling: Tiling, { reads, writes, isDouble }: Route, complexBytes: number): Stage[][] {
  const length = volumeOf(tiling.radices);
  const bytes = tiling.isSplit ? complexBytes / 2 : complexBytes;
  const orders = isDouble ? [tiling.radices, tiling.radices.toReversed()] : [tiling.radices];
  let tabulated = 0;
  return orders.map((radices) => {
    const last = radices.length - 1;
    const seatingOf = (i: number) => (i > 0 && i === last && radices === orders.at(-1) ? writes : reads);
    return radices.map((radix, i) => {
      const done = volumeOf(radices.slice(0, i));
      const twiddles = tabulated;
      if (i > 0) tabulated += done * tabulatedPowers(radix).length;
      const count = length / radix;
      const seatings = [seatingOf(i), seatingOf(i + 1)];
      const exchange = i < last ? layOutExchange(tiling, done, radix, seatings, bytes) : undefined;
      return {
        radix,
        done,
        count,
        turns: Math.ceil(count / tiling.threads),
        seating: seatingOf(i),
        twiddles,
        exchange,
      };
    });
  });
}

/** A staged tile has a spare element after every 16. */
export const STAGE_PAD_BITS = 4;

/** The distance between lines that rest in order in shared memory, which keeps their threads in different banks. */
export const restingPitch = (threads: number, length: number): number =>
  length % 2 === 0 && threads < 16 ? length + threads : length;

/** The shared elements that each channel needs. If lines are `resting` there too, that counts. */
export function sharedLength(tiling: Tiling, route: Route, complexBytes: number, isResting: boolean): number {
  const { radices, threads, lines, isStaged } = tiling;
  const length = volumeOf(radices);
  const staged = isStaged ? lines * (length + 1) : 0;
  const exchanges = planStages(tiling, route, complexBytes).flat();
  return Math.max(
    staged + (staged >> STAGE_PAD_BITS),
    isResting ? lines * restingPitch(threads, length) : 0,
    ...exchanges.map(({ exchange }) => exchange?.size ?? 0),
  );
}
