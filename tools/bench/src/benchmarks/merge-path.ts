/** Merging, comparison sorts and work on segments. Names are also the keys of their peers in vendor.cu. */

import {
  type Benchmark,
  checksum,
  expectEqual,
  inversions,
  randomWords,
  tally,
  total,
  type Words,
} from '@lockstep-gpu/benchmarks';
import { type Device, i32, u32 } from '@lockstep-gpu/core';
import {
  loadBalanceSearch,
  map,
  merge,
  mergeSort,
  scan,
  segmentedReduce,
  segmentedSort,
  sort,
  sortedSearch,
} from '@lockstep-gpu/kernels';
import { atEachSize } from './primitives.ts';

const less = (a: number, b: number) => a < b;

/** The length of each segment. The skewed ones follow a power law, from 16 to 2^22, with a mean of about 200. */
const SHAPES: Readonly<Record<string, (segment: number) => number>> = {
  '/256': () => 256,
  skewed: (segment) => Math.min(2 ** 22, Math.floor(2 ** 36 / (Math.imul(segment + 1, 0x9e3779b9) >>> 0))),
};

function offsetsOf(device: Device, length: number, lengthOf: (segment: number) => number): Words {
  const offsets = [0];
  while (offsets.at(-1)! < length) offsets.push(Math.min(length, offsets.at(-1)! + lengthOf(offsets.length - 1)));
  return device.upload(u32, offsets);
}

const sortedHalves = (device: Device, length: number) =>
  [length >> 1, length - (length >> 1)].map((half) => sort(randomWords(device, half))) as [Words, Words];

/** The same bits as u32. */
const asWords = (indices: ReturnType<typeof sortedSearch>) => map(indices, (index) => index, { type: u32 });

const wrongBounds = tally((i, needles, haystack, bounds) => {
  const [needle, bound] = [needles[i]!, bounds[i]!];
  return (bound > 0 && haystack[bound - 1]! >= needle) || (bound < haystack.length && haystack[bound]! < needle)
    ? 1
    : 0;
});
const wrongOwners = tally((i, owners, offsets) => (i < offsets[owners[i]!]! || i >= offsets[owners[i]! + 1]! ? 1 : 0));
const wrongSums = tally((s, sums, offsets, running) => {
  const upTo = (end: number) => (end > 0 ? running[end - 1]! : 0);
  return sums[s] !== upTo(offsets[s + 1]!) - upTo(offsets[s]!) ? 1 : 0;
});
const inversionsWithin = tally((i, keys, owners) =>
  i > 0 && owners[i - 1] === owners[i] && keys[i - 1]! > keys[i]! ? 1 : 0,
);

const onSegments = ([shape, lengthOf]: [string, (segment: number) => number]): Benchmark[] => [
  ...atEachSize(`load-balance search ${shape}`, 1, (device, length) => {
    const offsets = offsetsOf(device, length, lengthOf);
    const out = device.alloc(i32, length).fill(-1);
    return {
      run: () => loadBalanceSearch(offsets, length, { out }),
      check: () => expectEqual('the number of wrong segments', wrongOwners(asWords(out), offsets), 0),
    };
  }),
  ...atEachSize(`segmented reduce ${shape}`, 1, (device, length) => {
    const [items, offsets] = [randomWords(device, length), offsetsOf(device, length, lengthOf)];
    const out = randomWords(device, offsets.length - 1);
    return {
      run: () => segmentedReduce(items, offsets, { out }),
      check: () =>
        expectEqual('the number of wrong sums', wrongSums(out, offsets, scan(items, { inclusive: true })), 0),
    };
  }),
  ...atEachSize(`segmented sort ${shape}`, 2, (device, length) => {
    const [original, keys, offsets] = [
      randomWords(device, length),
      device.alloc(u32, length),
      offsetsOf(device, length, lengthOf),
    ];
    return {
      reset: () => keys.copyFrom(original),
      run: () => segmentedSort(keys, offsets, { less }),
      async check() {
        const owners = asWords(loadBalanceSearch(offsets, length));
        segmentedSort(keys.copyFrom(original), offsets, { less });
        await expectEqual('the checksum', checksum(keys, owners), checksum(original, owners));
        await expectEqual('the number of inversions', inversionsWithin(keys, owners), 0);
      },
    };
  }),
];

const sorting = (draws: number) => (device: Device, length: number) => {
  const [original, keys] = [randomWords(device, length, draws), device.alloc(u32, length)];
  return {
    reset: () => keys.copyFrom(original),
    run: () => mergeSort(keys, { less }),
    async check() {
      await expectEqual('the checksum', checksum(mergeSort(keys.copyFrom(original), { less })), checksum(original));
      await expectEqual('the number of inversions', inversions(keys), 0);
    },
  };
};

export const MERGE_PATH: readonly Benchmark[] = [
  ...atEachSize('merge u32', 2, (device, length) => {
    const [[a, b], out] = [sortedHalves(device, length), randomWords(device, length)];
    return {
      run: () => merge(a, b, { less, out }),
      async check() {
        await expectEqual('the sum', total(out), ((await total(a)) + (await total(b))) >>> 0);
        await expectEqual('the number of inversions', inversions(out), 0);
      },
    };
  }),
  ...atEachSize('sorted search u32', 1.5, (device, length) => {
    const [needles, haystack] = sortedHalves(device, length);
    const out = device.alloc(i32, needles.length).fill(-1);
    return {
      run: () => sortedSearch(needles, haystack, { less, out }),
      check: () => expectEqual('the number of wrong bounds', wrongBounds(needles, haystack, asWords(out)), 0),
    };
  }),
  ...atEachSize('merge sort u32', 2, sorting(1)),
  ...atEachSize('merge sort low-entropy u32', 2, sorting(5)),
  ...Object.entries(SHAPES).flatMap(onSegments),
];
