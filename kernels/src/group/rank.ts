/**
 * One step of a stable radix sort within a group: where each of a tile's items goes when they are ordered by a digit.
 *
 * The threads form teams of `width`: a subgroup, which finds equal digits with ballots, or a single thread on devices
 * where ballots are slow. A team holds consecutive items, striped across its threads, and has a counter for each digit.
 */
import { gpu, helper, type KernelArray } from '@lockstep-gpu/core';
import { add, groupScan, scanItems } from './scan.ts';

/** Known at compile time. */
interface Ranking {
  /** The bits of a digit, two or more. There are no more digits than threads, and no fewer than `width`. */
  readonly bits: number;
  /** `gpu.subgroupSize`, or 1. */
  readonly width: number;
}

/** The indices in the tile of the thread's `vt` items. */
export const rankOrder = helper({
  uses: () => [gpu],
  body({ width }: Ranking, vt: number): number[] {
    const first = (gpu.localId.x & -width) * vt + (gpu.localId.x & (width - 1));
    return gpu.unroll(vt).map((step) => first + step * width);
  },
});

/**
 * Counts the digits. Gives the counters, each at the place of its team's first item with its digit, so that element
 * `d` is where digit `d` starts in the tile. The whole group must pass a barrier between reading that and `takePlace`.
 */
export const countDigits = helper({
  uses: () => [gpu, add, groupScan, scanItems],
  body({ bits, width }: Ranking, digits: readonly number[]): KernelArray<number> {
    const radix = 1 << bits;
    const thread = gpu.localId.x;
    const teams = gpu.groupSize.x / width;
    // The spare counter in each row spreads a digit's counters over the banks.
    const counters = gpu.shared(gpu.i32, teams * (radix + 1));
    const row = Math.floor(thread / width) * (radix + 1);
    for (const digit of gpu.unroll(0, radix, width)) counters[row + digit + (thread & (width - 1))] = 0;
    gpu.barrier();
    for (const digit of digits) {
      if (width === 1) counters[row + digit]! += 1;
      else gpu.atomicAdd(counters, row + digit, 1);
    }
    gpu.barrier();

    // Scan the counters by digit, and within a digit by team.
    const share = radix / width;
    const places = gpu.unroll(share).map((step) => {
      if (teams % share !== 0)
        return ((thread * share + step) % teams) * (radix + 1) + Math.floor((thread * share + step) / teams);
      return (((thread * share) % teams) + step) * (radix + 1) + Math.floor((thread * share) / teams);
    });
    const counts = places.map((place) => counters[place]!);
    const starts = scanItems(counts, groupScan(counts.reduce(add)).prefix, add, false);
    for (const step of gpu.unroll(share)) counters[places[step]!] = starts[step]!;
    gpu.barrier();
    return counters;
  },
});

/** The sorted place of the thread's next item. The whole group calls it once for each of its items, in order. */
export const takePlace = helper({
  uses: () => [gpu],
  body({ bits, width }: Ranking, counters: KernelArray<number>, digit: number): number {
    const counter = Math.floor(gpu.localId.x / width) * ((1 << bits) + 1) + digit;
    if (width === 1) return counters[counter]!++;

    // The lanes with this digit all read its counter, and the last of them moves it on. Ballots keep the two apart.
    let peers = gpu.u32(2 ** width - 1);
    let first = 0;
    for (const bit of gpu.unroll(bits)) {
      if (bit === 1) first = gpu.atomicLoad(counters, counter);
      const isSet = (digit & (1 << bit)) !== 0;
      const votes = gpu.subgroupBallot(isSet);
      peers &= isSet ? votes : ~votes;
    }
    const place = first + gpu.popcount(peers & ((1 << gpu.lane) - 1));
    if (peers >>> gpu.lane === 1) gpu.atomicStore(counters, counter, place + 1);
    return place;
  },
});
