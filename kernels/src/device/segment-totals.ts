/**
 * A group scans its tile, which gives the totals of the segments that lie within it. What it has of the two segments that
 * cross its edges it leaves in a record, and a second, small launch scans the records. A small input is not worth
 * sharing out evenly: each of its segments gets a group, in one launch.
 */
import {
  type Buffer,
  type DataType,
  gpu,
  helper,
  i32,
  inout,
  input,
  type KernelArray,
  kernel,
  optional,
  output,
  type Params,
  struct,
} from '@lockstep-gpu/core';
import { complete, groupReduce, groupScan, type Monoid } from '../group/scan.ts';
import {
  groupSegmentedScan,
  type SegmentTile,
  scanFromHeads,
  segmented,
  segmentHeads,
  segmentTile,
} from '../group/segments.ts';
import { loadQuads, readBlocked, type Source, stageTile, writeBlocked } from '../group/tile.ts';
import { checkBuffers, checkType } from '../operands.ts';
import { OVERWRITTEN, withTemporaries } from '../results.ts';
import { itemsWithin } from '../specialize.ts';
import { countGroups, groupPerSegmentKernel, suitsGroupPerSegment, type Terms } from './group-per-segment.ts';
import type { Indices } from './map.ts';
import { checkOffsets, countTiles, givenSegments, launchTiles, type SegmentLaunch, segmentPath } from './offsets.ts';
import { SPLITS } from './stretches.ts';

interface Edges {
  /** The first segment that ends in the tile, or -1. */
  segment: number;
  /** The tile's part of that segment. The second launch replaces it with all that came before the tile, if asked to. */
  first: unknown;
  /** The tile's part of the segment that goes on after it. */
  last: unknown;
}

const edgesType = (type: DataType) => struct({ segment: i32, first: type, last: type });

/** In the reduction, an element of the stage stands for `width` items. Quads are for where shared memory is scarce. */
export const boxesFor = (type: DataType, isCostly = false) => ({
  default: { nt: type.size > 48 ? 64 : 128, vt: itemsWithin(48, type), width: 1 },
  nvidia: { nt: type.size > 48 ? 64 : 128, vt: itemsWithin(80, type) },
  'webgpu:nvidia': type.kind === 'scalar' && !isCostly ? { vt: itemsWithin(112, type), width: 4 } : {},
});

/**
 * Stages the tile's items, or with `totalOf` their quads' totals, and returns the thread's own. Other places hold
 * neighbouring items, or `padding`.
 */
export const loadItems = helper({
  uses: () => [gpu, stageTile, loadQuads, readBlocked],
  body(
    stage: KernelArray<unknown>,
    source: Source<unknown>,
    length: number,
    tile: SegmentTile,
    vt: number,
    padding: unknown,
    totalOf?: (quad: unknown[]) => unknown,
  ) {
    const places = gpu.groupSize.x * vt;
    const needed = tile.endItem - tile.base;
    // Reading a little too much lets a tile that is nearly full take the wide loads of a full one.
    const count = needed > places - places / 4 && length - tile.base >= places ? places : needed;
    if (!totalOf) {
      stageTile(stage, source, { start: tile.base, count, vt }, padding);
      return readBlocked(stage, vt);
    }
    const quads = loadQuads(source, { start: tile.base, count, vt }, padding);
    for (const row of gpu.unroll(vt / 4)) stage[row * gpu.groupSize.x + gpu.localIndex] = totalOf(quads[row]!);
    gpu.barrier();
    return readBlocked(stage, vt / 4);
  },
});

export function reductionKernels<P extends Params>(
  terms: Terms<P>,
  type: DataType,
  plain: Monoid<unknown>,
  offsetType: DataType,
) {
  const { name, checked, source } = terms;
  const { params, splitter } = segmentPath(offsetType);
  const monoid = segmented(plain);
  const record = edgesType(plain.type);
  const worker = kernel({
    name,
    params: {
      ...(terms.params as object),
      ...params,
      ...SPLITS,
      out: optional(output(type)),
      records: output(record),
    },
    launchBox: boxesFor(plain.type, terms.isCostly),
    checked,
    uses: () => [
      source,
      monoid,
      complete,
      givenSegments,
      segmentTile,
      loadItems,
      segmentHeads,
      scanFromHeads,
      groupScan,
      writeBlocked,
    ],
    body(args, gpu, { nt, vt, width }) {
      const { type, operator, identity } = complete(monoid.plain);
      const out = args.out as KernelArray<unknown> | undefined;
      const records = args.records as KernelArray<Edges>;
      const segments = givenSegments(args);
      const tile = segmentTile(segments, vt, args.$splits);
      const rows = vt / width;
      const stage: KernelArray<unknown> = gpu.shared(type, nt * rows);
      const parts = source(args as never);
      const totalOf = width > 1 ? (quad: unknown[]) => quad.reduce(operator) : undefined;
      const items = loadItems(stage, parts, segments.items, tile, vt, identity, totalOf);
      const heads = segmentHeads(tile, rows, width);
      const totals = scanFromHeads(items, heads, identity, operator);
      writeBlocked(stage, totals);
      const prefixes: KernelArray<unknown> = gpu.shared(type, nt);
      prefixes[gpu.localIndex] = groupScan({ head: heads, value: totals[rows - 1] }, monoid.flagged).prefix.value;
      gpu.barrier();

      const { firstSegment, endSegment, firstItem, endItem, base } = tile;
      // Only the totals that end a segment are needed, so only they are joined to those of earlier threads.
      const stagedTotal = (first: number, last: number) => {
        if (first > last) return identity;
        const thread = Math.trunc(last / rows);
        return first < thread * rows ? operator(prefixes[thread], stage[last]) : stage[last];
      };
      // What a segment has of a quad that it shares is read again.
      const looseTotal = (from: number, to: number) =>
        gpu
          .unroll(3)
          .map((i) => (from + i < to ? gpu.cast(type, parts.one(base + from + i) as object) : identity))
          .reduce(operator);
      const total = (start: number, end: number) => {
        const [from, to] = [Math.max(start, firstItem) - base, end - base];
        if (width === 1) return stagedTotal(from, to - 1);
        const [first, stop] = [(from + 3) >> 2, to >> 2];
        const lead = operator(looseTotal(from, Math.min(4 * first, to)), stagedTotal(first, stop - 1));
        return operator(lead, looseTotal(4 * Math.max(first, stop), to));
      };
      tile.forEachSegment((segment, start, end) => {
        if (segment === firstSegment) records[gpu.groupId.x]!.first = total(start, end);
        else if (out) out[segment] = total(start, end);
      });
      if (gpu.localIndex === nt - 1) {
        records[gpu.groupId.x]!.segment = firstSegment < endSegment ? firstSegment : -1;
        records[gpu.groupId.x]!.last = total(segments.offset(endSegment), endItem);
      }
    },
  });

  const joiner = kernel({
    name: 'joinEdges',
    params: { records: input(record), out: optional(inout(type)), carries: optional(output(plain.type)) },
    launchBox: { default: { nt: plain.type.size > 48 ? 64 : 256, vt: plain.type.size > 8 ? 1 : 4 } },
    checked,
    uses: () => [monoid, complete, groupReduce, groupSegmentedScan],
    body(args, gpu, { nt, vt }) {
      const { operator } = complete(monoid.plain);
      const flagged = complete(monoid.flagged);
      const records = args.records as KernelArray<Edges>;
      const out = args.out as KernelArray<unknown> | undefined;
      const carries = args.carries as KernelArray<unknown> | undefined;
      const tilesOf = (block: number) => gpu.unroll(vt).map((i) => (block * nt + gpu.localIndex) * vt + i);
      // What the tile before hands on, so that an inclusive scan gives all that goes before a tile.
      const handedTo = (tile: number) =>
        tile > 0 && tile < records.length
          ? { head: records[tile - 1]!.segment >= 0 ? 1 : 0, value: records[tile - 1]!.last }
          : flagged.identity;

      // Go back to where the segment that is open at this group's first tile began.
      let carry = flagged.identity;
      for (let block = gpu.groupId.x - 1; block >= 0 && gpu.uniform(carry.head) === 0; block--) {
        const own = tilesOf(block).map((tile) => handedTo(tile));
        carry = flagged.operator(groupReduce(own.reduce(flagged.operator), monoid.flagged), carry);
      }

      const tiles = tilesOf(gpu.groupId.x);
      const handed = tiles.map((tile) => handedTo(tile));
      const heads = handed.reduce((bits, { head }, i) => bits | (head << i), 0);
      const before = groupSegmentedScan(
        handed.map(({ value }) => value),
        heads,
        monoid,
        true,
        carry.value,
      );
      for (const i of gpu.unroll(vt)) {
        const tile = tiles[i]!;
        if (tile >= records.length) continue;
        const { segment } = records[tile]!;
        if (carries) carries[tile] = before[i];
        // Bounded on both sides, since a worker that fails as a job leaves records unwritten.
        if (out && gpu.u32(segment) < gpu.u32(out.length)) out[segment] = operator(before[i], records[tile]!.first);
      }
    },
  });
  return { splitter, worker, joiner, record, small: groupPerSegmentKernel(terms, type, plain, offsetType) };
}

/** Reduces each segment into `out`, or finds what goes before each tile, for `carries`. */
export function launchReduction(
  kernels: ReturnType<typeof reductionKernels>,
  launch: SegmentLaunch,
  terms: object,
  results: { out: Buffer } | { carries: Buffer },
): void {
  const { offsets, items } = launch;
  const { device } = offsets;
  const out = 'out' in results ? results.out : undefined;
  if (out && suitsGroupPerSegment(launch)) {
    device.launch(kernels.small, { out, $offsets: offsets, $items: items, ...terms }, { groups: countGroups(launch) });
    return;
  }
  const tiles = countTiles(kernels, launch);
  withTemporaries((temporary) => {
    const records = temporary(device.alloc(kernels.record, tiles, OVERWRITTEN));
    launchTiles(kernels, launch, { out, records, ...terms });
    device.launch(kernels.joiner, { records, ...results }, { items: tiles });
  });
}

export function checkSegmented(call: string, items: Buffer, offsets: Indices, out: Buffer | undefined): SegmentLaunch {
  checkBuffers(call, { items, offsets: offsets ?? null, out });
  checkType(call, 'out', out, items.type);
  return { offsets, segments: checkOffsets(call, offsets, items.length), items: items.length };
}
