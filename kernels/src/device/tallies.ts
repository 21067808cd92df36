/** Ways for a group to count into bins. Atomics on a buffer are slow, and slower still when many meet at one bin. */
import { gpu, helper, type KernelArray } from '@lockstep-gpu/core';

interface Counter {
  /** Counts one for a bin that is in range. */
  add(bin: number): void;
  /** For the whole group, at its end. */
  flush(): void;
}

/** Starts, for the whole group, to count into the first `bins` elements of `counts`. */
export type Tally = (counts: KernelArray<number>, bins: number) => Counter;

export const directTally: Tally = helper({
  uses: () => [gpu],
  body: (counts: KernelArray<number>): Counter => ({ add: (bin) => gpu.atomicAdd(counts, bin, 1), flush() {} }),
});

/** A word of shared memory for each of up to `words` bins. */
export const sharedTally = (words: number): Tally =>
  helper({
    uses: () => [gpu, words],
    body(counts: KernelArray<number>, bins: number): Counter {
      const [own, nt] = [gpu.shared(gpu.i32, words), gpu.groupSize.x];
      for (let bin = gpu.localIndex; bin < bins; bin += nt) own[bin] = 0;
      gpu.barrier();
      return {
        add: (bin) => gpu.atomicAdd(own, bin, 1),
        flush() {
          gpu.barrier();
          for (let bin = gpu.localIndex; bin < bins; bin += nt)
            if (own[bin]! > 0) gpu.atomicAdd(counts, bin, own[bin]!);
        },
      };
    },
  });

/** A counter that takes any amount at once. Its `flush` needs a barrier before it. */
interface Adder {
  add(bin: number, amount: number): void;
  flush(): void;
}

/** Holds back a thread's repeats of one bin, and adds them at once. */
const mergingRepeats = helper({
  uses: () => [gpu],
  body({ add, flush }: Adder): Counter {
    const held = { bin: gpu.i32(-1), count: gpu.i32(0) };
    return {
      add(bin) {
        if (bin !== held.bin) {
          if (held.count > 0) add(held.bin, held.count);
          held.bin = bin;
          held.count = 0;
        }
        held.count++;
      },
      flush() {
        if (held.count > 0) add(held.bin, held.count);
        gpu.barrier();
        flush();
      },
    };
  },
});

/**
 * A table in `words` of shared memory, a power of two. Each slot takes the first bin that comes to it, as a frequent bin
 * is likely to be, and the other bins go to `counts`.
 */
const cacheOf = helper({
  uses: () => [gpu],
  body(counts: KernelArray<number>, words: number): Adder {
    const [slots, nt] = [words / 2, gpu.groupSize.x];
    const [owners, own] = [gpu.shared(gpu.i32, slots), gpu.shared(gpu.i32, slots)];
    for (let slot = gpu.localIndex; slot < slots; slot += nt) [owners[slot], own[slot]] = [-1, 0];
    gpu.barrier();
    return {
      add(bin, amount) {
        const slot = Math.imul(bin, 0x9e3779b1 | 0) >>> (Math.clz32(slots) + 1);
        let owner = gpu.atomicLoad(owners, slot);
        if (owner < 0) owner = gpu.atomicCompareExchange(owners, slot, -1, bin);
        if (owner < 0 || owner === bin) gpu.atomicAdd(own, slot, amount);
        else gpu.atomicAdd(counts, bin, amount);
      },
      flush() {
        for (let slot = gpu.localIndex; slot < slots; slot += nt) {
          if (own[slot] !== 0) gpu.atomicAdd(counts, owners[slot]!, own[slot]!);
        }
      },
    };
  },
});

/** Only the frequent bins are counted in shared memory. */
export const cachingTally = (words: number): Tally =>
  helper({
    uses: () => [words, mergingRepeats, cacheOf],
    body: (counts: KernelArray<number>) => mergingRepeats(cacheOf(counts, words)),
  });

/** The shared memory that a packed tally needs besides its fields. */
export const OVERFLOW_WORDS = 512;

/**
 * Fields of 8 or 16 `bits` in shared memory, for slice number `groupId.x` of the bins. A field may overflow into those
 * above it. The thread that makes it do so sees by how much each of them is now off, and counts that separately.
 */
export const packedTally = (words: number, bits: number): Tally =>
  helper({
    uses: () => [gpu, words, bits, mergingRepeats, cacheOf, OVERFLOW_WORDS],
    body(counts: KernelArray<number>, bins: number): Counter {
      const [own, nt] = [gpu.shared(gpu.i32, words), gpu.groupSize.x];
      const [fields, mask] = [32 / bits, 2 ** bits - 1];
      const share = Math.ceil(bins / gpu.groupCount.x);
      const first = gpu.groupId.x * share;
      const width = Math.min(share, bins - first);
      const fieldOf = (word: number, place: number) => (word >> ((place & (fields - 1)) * bits)) & mask;
      const wordOf = (place: number) => place >> (31 - Math.clz32(fields));
      for (let word = gpu.localIndex; word * fields < width; word += nt) own[word] = 0;
      const overflows = cacheOf(counts, OVERFLOW_WORDS);

      const { add, flush } = mergingRepeats({
        add(place, amount) {
          const step = amount << ((place & (fields - 1)) * bits);
          const old = gpu.atomicAdd(own, wordOf(place), step);
          if (amount <= mask - fieldOf(old, place)) return;
          // Unrolled, since after a loop of atomics a subgroup's threads may not come together again.
          for (const field of gpu.unroll(fields)) {
            const other = (place & -fields) + field;
            const lost = (other === place ? amount : 0) + fieldOf(old, field) - fieldOf(old + step, field);
            if (lost !== 0 && other < width) overflows.add(first + other, lost);
          }
        },
        flush() {
          overflows.flush();
          for (let place = gpu.localIndex; place < width; place += nt) {
            const count = fieldOf(own[wordOf(place)]!, place);
            if (count > 0) gpu.atomicAdd(counts, first + place, count);
          }
        },
      });
      return {
        add(bin) {
          if (gpu.u32(bin - first) < gpu.u32(width)) add(bin - first);
        },
        flush,
      };
    },
  });
