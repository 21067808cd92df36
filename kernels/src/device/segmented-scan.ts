/** The reduction finds what goes before each tile, and a second pass over the items scans from there. */
import { type Buffer, type DataType, input, type KernelArray, kernel, optional, output } from '@lockstep-gpu/core';
import { complete, type Monoid } from '../group/scan.ts';
import { groupSegmentedScan, segmented, segmentHeads, segmentTile } from '../group/segments.ts';
import { from, writeBlocked } from '../group/tile.ts';
import { checkKind, checkOptionNames, checkShape } from '../operands.ts';
import { OVERWRITTEN, produce, withTemporaries } from '../results.ts';
import { specialize } from '../specialize.ts';
import { countGroups, groupPerSegmentScan, suitsGroupPerSegment } from './group-per-segment.ts';
import type { Indices } from './map.ts';
import { countTiles, givenSegments, launchTiles, segmentPath } from './offsets.ts';
import { monoidOf } from './operator.ts';
import type { ScanOptions } from './scan.ts';
import { boxesFor, checkSegmented, launchReduction, loadItems } from './segment-totals.ts';
import { segmentReduceKernels } from './segmented-reduce.ts';
import { SPLITS } from './stretches.ts';

const segmentScanKernel = specialize(
  (checked, type: DataType, plain: Monoid<unknown>, offsetType: DataType, inclusive: boolean) => {
    const monoid = segmented(plain);
    return kernel({
      name: 'segmentedScan',
      params: {
        ...segmentPath(offsetType).params,
        ...SPLITS,
        items: input(type),
        carries: optional(input(plain.type)),
        out: output(type),
      },
      launchBox: boxesFor(plain.type),
      checked,
      uses: () => [
        monoid,
        inclusive,
        complete,
        givenSegments,
        segmentTile,
        from,
        loadItems,
        segmentHeads,
        groupSegmentedScan,
        writeBlocked,
      ],
      body(args, gpu, { nt, vt }) {
        const { type, operator, identity } = complete(monoid.plain);
        const segments = givenSegments(args);
        const out = args.out as KernelArray<unknown>;
        const tile = segmentTile(segments, vt, args.$splits);
        const stage: KernelArray<unknown> = gpu.shared(type, nt * vt);
        const items = loadItems(stage, from<unknown>(args.items), segments.items, tile, vt, identity);
        writeBlocked(stage, groupSegmentedScan(items, segmentHeads(tile, vt), monoid, inclusive));
        gpu.barrier();

        const carry = args.carries ? args.carries[gpu.groupId.x] : identity;
        const carriedTo = segments.offset(Math.min(tile.firstSegment + 1, segments.count));
        for (let place = gpu.localIndex; place < tile.endItem - tile.base; place += nt) {
          const i = tile.base + place;
          if (i >= tile.firstItem) out[i] = i < carriedTo ? operator(carry, stage[place]) : stage[place];
        }
      },
    });
  },
);

/** One group scans this many items in about the time of three launches. */
const MOST_ITEMS_FOR_A_GROUP = 2 ** 14;

/** As `scan`, starting afresh with each segment. */
export function segmentedScan<T extends DataType>(
  items: Buffer<T>,
  offsets: Indices,
  options: ScanOptions<T> = {},
): Buffer<T> {
  checkOptionNames('segmentedScan', options, ['inclusive', 'operator', 'identity', 'out']);
  const call = 'segmentedScan';
  checkKind(call, 'inclusive', options.inclusive, 'boolean');
  const launch = checkSegmented(call, items, offsets, options.out);
  checkShape(call, 'out', options.out, [items.length]);
  const monoid = monoidOf(call, items.type, options);
  const { length } = items;
  if (suitsGroupPerSegment(launch, MOST_ITEMS_FOR_A_GROUP)) {
    const scanner = groupPerSegmentScan(items.type, monoid, offsets.type, Boolean(options.inclusive));
    return produce(items, length, options.out, [items, offsets], (out) =>
      items.device.launch(scanner, { items, out, $offsets: offsets, $items: length }, { groups: countGroups(launch) }),
    );
  }
  const reducers = segmentReduceKernels(items.type, monoid, offsets.type);
  const scanner = segmentScanKernel(items.type, monoid, offsets.type, Boolean(options.inclusive));
  const tiles = countTiles(reducers, launch);
  return produce(items, length, options.out, [items, offsets], (out) =>
    withTemporaries((temporary) => {
      const carries = tiles > 1 ? temporary(items.device.alloc(monoid.type, tiles, OVERWRITTEN)) : undefined;
      if (carries) launchReduction(reducers, launch, { items }, { carries });
      launchTiles({ ...reducers, worker: scanner }, launch, { items, carries, out });
    }),
  );
}
