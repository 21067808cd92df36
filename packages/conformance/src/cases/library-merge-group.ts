/** The library's group-level merging, sorting and segment pieces, called from kernels as a user would. */
import { i32, inout, input, kernel, output } from '@lockstep-gpu/core';
import {
  groupLoadBalance,
  groupMerge,
  groupMergePath,
  groupSegmentedScan,
  groupSort,
  mergePath,
  mergeTile,
  segmented,
  segmentHeads,
  segmentsOf,
  segmentTile,
  serialMerge,
  TILE_ALIGNMENT,
  threadSort,
} from '@lockstep-gpu/kernels';
import type { Case, Context } from '../case.ts';
import { expectValues } from '../expect.ts';
import { covering } from './library-group.ts';
import { KEY_PATTERNS, sortedOrder } from './library-merge-data.ts';
import { mapItems, offsetsFor } from './library-offsets.ts';

const [NT, VT] = [24, 3];
const SIZE = NT * VT;

/** Sorts each half of a row on a team of its own, and merges the halves in three ways. */
const merging = kernel({
  name: 'merging',
  params: { halves: inout(i32), merged: output(i32), serial: output(i32), taken: output(i32) },
  groupSize: NT,
  uses: () => [NT, VT, SIZE, groupSort, mergeTile, groupMerge, mergePath, serialMerge, groupMergePath, threadSort],
  body({ halves, merged, serial, taken }, gpu) {
    const less = (a: number, b: number) => a < b;
    const [half, place] = [SIZE / 2, gpu.localIndex * VT];
    const tile = mergeTile(gpu.i32, VT);
    const keys = gpu.unroll(VT).map((i) => halves[place + i]!);
    const team = { rank: gpu.localIndex % (NT / 2), count: half, widest: NT / 2 };
    gpu.assert(groupSort({ keys }, { keys: tile }, team, less));
    for (const i of gpu.unroll(VT)) halves[place + i] = tile[place + i] = keys[i]!;
    gpu.barrier();

    const runs = { start: 0, middle: half, end: SIZE };
    const path = { aCount: half, bCount: half, bFirst: (a: number, b: number) => less(tile[half + b]!, tile[a]!) };
    const a = mergePath(path, place);
    serialMerge(tile, runs, a, half + place - a, VT, less, (i, key) => {
      keys[VT - 1 - i] = key;
    });
    threadSort({ keys }, VT, less);
    for (const i of gpu.unroll(VT)) serial[place + i] = keys[i]!;

    const { aFrom, aTo } = groupMergePath({ ...path, from: 10, to: 50 });
    if (gpu.localIndex === 0) [taken[0], taken[1]] = [aFrom, aTo];
    gpu.assert(
      groupMerge(tile, runs, VT, less, (i, _, source) => {
        merged[place + i] = source;
      }),
    );
  },
});

async function checkMerging({ device, upload, poisoned, random }: Context) {
  const keys = KEY_PATTERNS.random!(SIZE, random);
  const args = {
    halves: upload(i32, keys),
    merged: poisoned(i32, SIZE),
    serial: poisoned(i32, SIZE),
    taken: poisoned(i32, 2),
  };
  device.launch(merging, args, { groups: 1 });
  const halves = sortedOrder(keys, [0, SIZE / 2, SIZE]).map((i) => keys[i]!);
  const order = sortedOrder(halves);
  expectValues('halves', await args.halves.read(), halves);
  expectValues('merged', await args.merged.read(), order);
  expectValues('serial', await args.serial.read(), keys.sort());
  expectValues(
    'taken',
    await args.taken.read(),
    [10, 50].map((count) => order.slice(0, count).filter((i) => i < SIZE / 2).length),
  );
}

const SUMS = segmented<number>({ type: i32 });

/** Finds each item's segment by a search, and its rank by a scan. */
const segmenting = kernel({
  name: 'segmenting',
  params: { owners: output(i32), ranks: output(i32), offsets: input(i32) },
  groupSize: NT,
  uses: () => [VT, SUMS, segmentsOf, segmentTile, groupLoadBalance, segmentHeads, groupSegmentedScan],
  body({ owners, ranks, offsets }, gpu) {
    const segments = segmentsOf(offsets, owners.length);
    const tile = segmentTile(segments, VT);
    for (const { exists, index, segment } of groupLoadBalance(segments, tile, VT)) if (exists) owners[index] = segment;

    const places = gpu.unroll(VT).map((i) => tile.base + gpu.localIndex * VT + i);
    const earlier = tile.firstItem - offsets[tile.firstSegment]!;
    const steps = places.map((i) => (i === tile.firstItem && i < offsets[tile.firstSegment + 1]! ? earlier + 1 : 1));
    const counts = groupSegmentedScan(steps, segmentHeads(tile, VT), SUMS, true);
    for (const i of gpu.unroll(VT)) {
      if (places[i]! >= tile.firstItem && places[i]! < tile.endItem) ranks[places[i]!] = counts[i]! - 1;
    }
  },
});

async function checkSegmenting({ device, upload, poisoned, random }: Context) {
  const offsets = offsetsFor(1000, () => random.pick([0, 0, 1, 5, 130]));
  const [owners, ranks] = [poisoned(i32, 1000), poisoned(i32, 1000)];
  const groups = Math.ceil((1000 + offsets.length - 1) / (SIZE - TILE_ALIGNMENT));
  device.launch(segmenting, { owners, ranks, offsets: upload(i32, offsets) }, { groups });
  expectValues(
    'owners',
    await owners.read(),
    mapItems(offsets, (_, segment) => segment),
  );
  expectValues(
    'ranks',
    await ranks.read(),
    mapItems(offsets, (_index, _segment, rank) => rank),
  );
}

export const libraryMergeGroupCases: readonly Case[] = [
  ...covering(
    'merging',
    ['groupSort', 'threadSort', 'mergeTile', 'groupMerge', 'serialMerge', 'mergePath', 'groupMergePath'],
    checkMerging,
  ),
  ...covering(
    'segmenting',
    [
      'segmentsOf',
      'segmentTile',
      'groupLoadBalance',
      'segmentHeads',
      'segmented',
      'groupSegmentedScan',
      'TILE_ALIGNMENT',
    ],
    checkSegmenting,
  ),
];
