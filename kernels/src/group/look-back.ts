/**
 * Scanning across the groups of one launch, in one pass.
 *
 * Each tile publishes its total. Every `nt - 1`th tile is an anchor, and publishes its prefix too. A tile's prefix is
 * the last anchor's, combined with the totals since: one slot for each thread, read at once and reduced along one fixed
 * tree. So the bits never depend on timing, and only the anchors form a chain.
 *
 * A slot is written once, 16 bits and a flag to a word, which relaxed 32-bit atomics carry safely. A group that has
 * waited too long for one works it out from the input and publishes it itself (decoupled fallback: Smith, Levien and
 * Owens, 2025), so no group needs another to make progress.
 */
import { type Buffer, type DataType, type Device, gpu, helper, type KernelArray, u32 } from '@lockstep-gpu/core';
import { complete, groupReduce, groupScan, type Monoid, type Scanned } from './scan.ts';

/** Polls of one slot before a group gives up: about 100 µs on a GPU, far longer than a running group needs. */
export const PATIENCE = 256;
const READY = 0x10000;
/** Polls hold up the stores that they wait for, the more so the more slots share a cache line. */
const LEAST_SLOT_WORDS = 8;

/** Takes about a microsecond, by a chain of loads. Before that a poll would seldom find its slot filled. */
const pause = helper({
  uses: () => [gpu],
  body(word: KernelArray<number>) {
    gpu.atomicStore(word, 0, 0);
    for (let step = 0, zero = 0; step < 50; step++) zero = gpu.atomicLoad(word, zero);
  },
});

const wordsIn = (type: DataType): number =>
  type.kind === 'scalar'
    ? Math.ceil(type.size / 4)
    : Object.values<DataType>(type.fields).reduce((words, field) => words + wordsIn(field), 0);

/** The zeroed `slots` for one launch of `tiles` groups of `nt` threads that scan values of `type`. */
export function allocSlots(device: Device, type: DataType, tiles: number, nt: number): Buffer<typeof u32> {
  const slots = tiles > 1 ? tiles + Math.floor(tiles / (nt - 1)) + 1 : 0;
  return device.alloc(u32, slots * Math.max(2 * wordsIn(type), LEAST_SLOT_WORDS));
}

/**
 * The totals of all earlier groups, combined; every thread passes its group's `total` and gets the result.
 *
 * `slots` is an `inout(u32)` parameter from `allocSlots`. `totalOf(tile)` must give every thread the total that group
 * `tile`, which is never the last, passes; it may hold barriers, and must read nothing that the launch writes. The
 * kernel declares `groupsWait: true`, and has at least two threads to a group, along x.
 */
export const lookBack = helper({
  uses: () => [gpu, complete, groupReduce, pause, PATIENCE, READY, LEAST_SLOT_WORDS],
  body<T>(slots: KernelArray<number>, total: T, monoid: Monoid<T>, totalOf: (tile: number) => T): T {
    const { type, identity } = complete(monoid);
    const nt = gpu.groupSize.x;
    const thread = gpu.localId.x;
    const tile = gpu.groupId.x;
    const halves = 2 * gpu.toWords(type, identity as never).length;
    const stride = Math.max(halves, LEAST_SLOT_WORDS);
    const publish = (slot: number, value: T) => {
      const words = gpu.toWords(type, value as never);
      for (const half of gpu.unroll(halves)) {
        gpu.atomicStore(slots, slot * stride + half, ((words[half >> 1]! >>> (16 * (half & 1))) & 0xffff) | READY);
      }
    };

    const firstMissing = gpu.shared(gpu.i32, 1);
    if (thread === 0 && tile < gpu.groupCount.x - 1) publish(tile + Math.floor(tile / (nt - 1)) + 1, total);
    if (thread === 0 && tile > 0) pause(firstMissing);

    let prefix = identity;
    let patience = PATIENCE;
    // The tile whose prefix is being found: this one, or an anchor that it is standing in for.
    let target = tile;
    while (target > 0) {
      if (thread === 0) firstMissing[0] = nt;
      gpu.barrier();
      const window = Math.floor((target - 1) / (nt - 1));
      const anchor = window * (nt - 1);
      const slot = window * nt + thread;
      let value = identity;
      let isMissing = thread <= target - anchor && slot > 0;
      for (let polls = 0; isMissing && polls < patience; polls++) {
        const parts = gpu.unroll(halves).map((half) => gpu.atomicLoad(slots, slot * stride + half));
        const words = gpu.unroll(0, halves, 2).map((half) => (parts[half]! & 0xffff) | (parts[half + 1]! << 16));
        value = gpu.fromWords(type, words) as T;
        isMissing = parts.reduce((all, part) => all & part, READY) === 0;
      }
      if (isMissing) gpu.atomicMin(firstMissing, 0, thread);
      gpu.barrier();

      const missing = gpu.uniform(thread === 0 ? firstMissing[0]! : 0);
      if (missing === nt) {
        prefix = groupReduce(value, monoid);
        if (thread === 0 && target === anchor + nt - 1) publish(slot + nt, prefix);
        if (target === tile) break;
        target = Math.min(target + nt - 1, tile);
      } else if (missing === 0) {
        target = anchor;
      } else {
        const found = totalOf(anchor + missing - 1);
        if (thread === missing) publish(slot, found);
      }
      patience = 1;
    }
    return prefix;
  },
});

/** What `launchScan` gives a thread. */
export interface LaunchScanned<T> extends Scanned<T> {
  /** The values of all earlier groups, combined. `prefix` and `total` cover this group only. */
  readonly carry: T;
}

/**
 * An exclusive scan of one value from each thread of the launch: the thread's result is `operator(carry, prefix)`.
 * `valueIn(tile)` gives the value that this thread's namesake in group `tile` passes. See `lookBack` for the rest.
 */
export const launchScan = helper({
  uses: () => [groupScan, groupReduce, lookBack],
  body<T>(slots: KernelArray<number>, value: T, monoid: Monoid<T>, valueIn: (tile: number) => T): LaunchScanned<T> {
    const { prefix, total } = groupScan(value, monoid);
    return { prefix, total, carry: lookBack(slots, total, monoid, (tile) => groupReduce(valueIn(tile), monoid)) };
  },
});
