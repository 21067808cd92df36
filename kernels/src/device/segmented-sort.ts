/**
 * Each group owns the segments that start in its stretch, and sorts them in batches: as many whole segments as fit, each
 * on a team of threads of its own. So a segment that fits in a tile is read and written once, and is merged only as
 * often as its own length needs. A longer one is sorted piece by piece, and listed in a plan for the merge passes.
 */
import { type Buffer, type DataType, i32, inout, kernel, optional, struct } from '@lockstep-gpu/core';
import type { Less } from '../group/merge.ts';
import { groupMergePath, mergePath } from '../group/merge-path.ts';
import { groupScan } from '../group/scan.ts';
import { isValidSegment, segmentStretch } from '../group/segments.ts';
import { checkBuffers, checkOptionNames, refuse } from '../operands.ts';
import { specialize } from '../specialize.ts';
import { comparatorOf, mergeBoxes } from './comparator.ts';
import type { Indices } from './map.ts';
import { PLAN_ROW, passesFor, passKernels, runPasses } from './merge-passes.ts';
import { checkSorted, type MergeSortOptions, sortBatch, sortParams, withSpare } from './merge-sort.ts';
import { checkOffsets, givenSegments, segmentPath } from './offsets.ts';
import { launchStretches, SPLITS, tileSize } from './stretches.ts';

/** The threads that some segments need in all, and the most that one needs. */
const DEMAND = {
  type: struct({ threads: i32, widest: i32 }),
  operator: (a: Demand, b: Demand) => ({ threads: a.threads + b.threads, widest: Math.max(a.widest, b.widest) }),
};
type Demand = { threads: number; widest: number };

const START = struct({ thread: i32, item: i32 });

const segmentSortKernels = specialize(
  (checked, key: DataType, value: DataType | undefined, less: Less<unknown>, offsetType: DataType) => {
    const { params, splitter } = segmentPath(offsetType);
    const worker = kernel({
      name: 'sortSegments',
      params: { ...params, ...SPLITS, ...sortParams(key, value), plan: optional(inout(i32)), piece: i32 },
      // Left alone, NVIDIA's compiler keeps so much in registers across batches that few groups fit.
      launchBox: mergeBoxes(key, value, { occ: value || key.size > 4 ? 3 : 5 }),
      checked,
      uses: () => [
        less,
        givenSegments,
        segmentStretch,
        groupMergePath,
        mergePath,
        groupScan,
        sortBatch,
        passesFor,
        DEMAND,
        START,
        PLAN_ROW,
        isValidSegment,
      ],
      body(args, gpu, { nt, vt }) {
        const { plan, piece } = args;
        const thread = gpu.localIndex;
        const segments = givenSegments(args);
        const stretch = groupMergePath(
          segmentStretch(segments, args.$steps, gpu.groupId.x),
          args.$splits,
          gpu.groupId.x,
        );
        gpu.assert(stretch.consistent, segments.complaint);
        const last = gpu.uniform(Math.min(stretch.aTo, segments.count - 1));
        const [firstItem, endItem] = gpu.uniform([stretch.bFrom, stretch.bTo]);
        let next = gpu.uniform(stretch.aFrom);
        // How much of segment `next` is behind this group: the pieces that start before its stretch, or that it has sorted.
        let done = gpu.u32(Math.ceil(Math.max(firstItem - segments.offset(next), 0) / piece) * piece);

        const read = (segment: number) => {
          const [start, end] = [segments.offset(segment), segments.offset(segment + 1)];
          return {
            start,
            end,
            length: end - start,
            isValid: end >= firstItem && isValidSegment(segments, segment, start, end),
          };
        };
        /** Where each segment of the batch starts, among the threads and among the items. */
        const starts = gpu.shared(START, nt + 1);
        const summary = gpu.shared(gpu.i32, 2);

        while (next <= last) {
          const first = read(next);
          gpu.assert(first.isValid, segments.complaint);
          if (!first.isValid) return;
          const from = first.start + gpu.i32(Math.min(done, gpu.u32(first.length)));
          const count = from < endItem ? Math.min(first.end - from, piece) : 0;
          const pieces = first.length > piece && count > 0 ? Math.ceil(first.length / piece) : 1;

          // Each thread sizes up one segment. One that cannot join the batch asks for more threads than there are.
          const own = read(Math.min(next + thread, last));
          const isOpen = first.length <= piece && from + count === first.end;
          const isWhole = own.isValid && own.length <= piece && (own.start < endItem || own.length === 0);
          const joins = thread === 0 || (isOpen && isWhole && next + thread <= last);
          const threads = joins ? Math.trunc(((thread === 0 ? count : own.length) + vt - 1) / vt) : nt + 1;
          const { prefix } = groupScan({ threads, widest: threads }, DEMAND);
          const end = prefix.threads + threads;
          starts[thread + 1] = { thread: end, item: thread === 0 ? count : own.end - from };
          if (thread === 0) starts[0] = { thread: 0, item: 0 };
          if (end > nt ? prefix.threads <= nt : thread === nt - 1) {
            summary[0] = end > nt ? thread : nt;
            summary[1] = Math.max(prefix.widest, end > nt ? 0 : threads);
          }
          gpu.barrier();

          // Each thread finds the segment that it serves.
          const size = summary[0]!;
          const served = mergePath({ aCount: size, bCount: size, bFirst: (i) => starts[i + 1]!.thread > thread }, size);
          const { thread: leader, item: offset } = starts[served]!;
          const batch = gpu.uniform({ size, count: starts[size]!.item, widest: summary[1]! });
          const team = {
            rank: thread - leader,
            count: starts[Math.min(served + 1, size)]!.item - offset,
            widest: batch.widest,
          };
          const toSpare = passesFor(pieces) % 2 === 1;
          if (batch.count > 0) sortBatch(args, { start: from, count: batch.count, offset, team, toSpare }, vt, less);

          if (plan && pieces > 1 && from === first.start) {
            const row = 1 + gpu.uniform(thread === 0 ? gpu.atomicAdd(plan, 0, pieces) : 0);
            // Only bad offsets make segments overlap, and so overfill the plan.
            const fits = row > 0 && pieces <= Math.floor(plan.length / PLAN_ROW) - row;
            for (let i = thread; fits && i < pieces; i += nt) {
              gpu.store4(plan, (row + i) * PLAN_ROW, [first.start, first.end, pieces, i]);
            }
          }
          const goesOn = pieces > 1 && from + count < first.end;
          done = goesOn ? done + gpu.u32(count) : 0;
          next += goesOn ? 0 : batch.size;
          gpu.barrier();
        }
      },
    });
    return { splitter, worker };
  },
);

/** A group's last batch is seldom full, so large inputs are cut into no more stretches than keep a GPU busy. */
const MOST_GROUPS = 8192;

/** Sorts each segment of `keys` on its own: stably, in place, by any comparator. Returns `keys`. */
export function segmentedSort<K extends DataType>(
  keys: Buffer<K>,
  offsets: Indices,
  options: MergeSortOptions<K> = {},
): Buffer<K> {
  checkOptionNames('segmentedSort', options, ['values', 'less']);
  const call = 'segmentedSort';
  const home = { keys, values: options.values };
  checkSorted(call, home);
  checkBuffers(call, { keys, offsets: offsets ?? null });
  const { device, type, length } = keys;
  const path = length + checkOffsets(call, offsets, length);
  if (offsets.overlaps(keys) || home.values?.overlaps(offsets)) throw refuse(call, '`offsets` overlaps what is sorted');
  const less = comparatorOf(call, type, options);
  const sorters = segmentSortKernels(type, home.values?.type, less, offsets.type);
  const mergers = passKernels(type, home.values?.type, less);
  const piece = Math.min(tileSize(sorters.worker, device), tileSize(mergers.worker, device));
  const $steps = Math.max(Math.ceil(piece * 0.75), Math.ceil(path / MOST_GROUPS));
  const groups = Math.ceil(path / $steps);
  const stretches = { $offsets: offsets, $items: length, $steps };
  const { values } = home;
  if (length <= piece) {
    launchStretches(device, sorters, stretches, { keys, values, piece }, groups);
    return keys;
  }

  withSpare(home, (spare, temporary) => {
    // A listed segment has a whole piece for each that is not.
    const whole = Math.floor(length / piece);
    const pieces = whole + Math.min(whole, offsets.length - 1);
    const plan = temporary(device.alloc(i32, (pieces + 1) * PLAN_ROW));
    const work = { keys, values, piece, spareKeys: spare.keys, spareValues: spare.values, plan };
    launchStretches(device, sorters, stretches, work, groups);
    runPasses(mergers, home, spare, { count: passesFor(Math.ceil(length / piece)), piece, pieces, plan });
  });
  return keys;
}
