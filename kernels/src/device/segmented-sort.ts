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
import { checkBuffers, refuse, withTemporaries } from '../operands.ts';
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

export const segmentSortKernels = specialize(
  (checked, key: DataType, value: DataType | undefined, less: Less<unknown>, offsetType: DataType) => {
    const { params, splitter } = segmentPath(offsetType);
    const worker = kernel({
      name: 'sortSegments',
      params: { ...params, ...SPLITS, ...sortParams(key, value), plan: optional(inout(i32)), piece: i32 },
      launchBox: mergeBoxes(key, value),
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
        const endItem = gpu.uniform(stretch.bTo);
        let next = gpu.uniform(stretch.aFrom);
        let cursor = gpu.uniform(stretch.bFrom);

        /** The next piece of a segment. It is empty if it starts in another group's stretch. */
        const pieceOf = (segment: number) => {
          const [start, end] = [segments.offset(segment), segments.offset(segment + 1)];
          const isValid = isValidSegment(segments, segment, start, end);
          const length = isValid ? end - start : 0;
          const done = start < cursor ? Math.min(Math.ceil((cursor - start) / piece), Math.ceil(length / piece)) : 0;
          const skipped = gpu.i32(Math.min(gpu.u32(done) * gpu.u32(piece), gpu.u32(length)));
          const count = start + skipped < endItem ? Math.min(length - skipped, piece) : 0;
          return { start, end, isValid, from: start + skipped, count, isAlone: !isValid || length > piece };
        };

        const ends = gpu.shared(gpu.i32, nt);
        const widths = gpu.shared(gpu.i32, nt);
        const bounds = gpu.shared(gpu.i32, nt + 1);
        /** How many segments have all their threads below this one. */
        const segmentsBelow = (limit: number) =>
          mergePath({ aCount: nt, bCount: nt, bFirst: (i) => ends[i]! > limit }, nt);

        while (next <= last) {
          // Each thread sizes up one segment. One that cannot join the batch asks for more threads than there are.
          const first = pieceOf(next);
          const own = pieceOf(Math.min(next + thread, last));
          gpu.assert(own.isValid, segments.complaint);
          const isWhole = !own.isAlone && own.count === own.end - own.start;
          const joins = thread === 0 || (next + thread <= last && isWhole && !first.isAlone);
          const threads = joins ? Math.ceil(own.count / vt) : nt + 1;
          const { prefix } = groupScan({ threads, widest: threads }, DEMAND);
          ends[thread] = prefix.threads + threads;
          widths[thread] = Math.max(prefix.widest, threads);
          bounds[thread + 1] = own.from + own.count - first.from;
          if (thread === 0) bounds[0] = 0;
          gpu.barrier();

          const size = segmentsBelow(nt);
          const batch = gpu.uniform({ size, count: bounds[size]!, widest: widths[size - 1]! });
          const served = segmentsBelow(thread);
          const isIdle = served >= size;
          const offset = isIdle ? 0 : bounds[served]!;
          const team = {
            rank: isIdle ? 0 : thread - (served > 0 ? ends[served - 1]! : 0),
            count: isIdle ? 0 : bounds[served + 1]! - offset,
            widest: batch.widest,
          };
          const pieces = first.isAlone && first.count > 0 ? Math.ceil((first.end - first.start) / piece) : 1;
          const toSpare = passesFor(pieces) % 2 === 1;
          if (batch.count > 0)
            sortBatch(args, { start: first.from, count: batch.count, offset, team, toSpare }, vt, less);

          if (plan && pieces > 1 && first.from === first.start) {
            const row = 1 + gpu.uniform(thread === 0 ? gpu.atomicAdd(plan, 0, pieces) : 0);
            // Only bad offsets make segments overlap, and so overfill the plan.
            const fits = row > 0 && pieces <= Math.floor(plan.length / PLAN_ROW) - row;
            for (let i = thread; fits && i < pieces; i += nt) {
              gpu.store4(plan, (row + i) * PLAN_ROW, [first.start, first.end, pieces, i]);
            }
          }
          if (pieces > 1 && first.from + first.count < first.end) cursor = first.from + first.count;
          else next += batch.size;
          gpu.barrier();
        }
      },
    });
    return { splitter, worker };
  },
);

/** A group's last batch is seldom full, so large inputs are cut into no more stretches than keep a GPU busy. */
export const TUNE = { groups: 8192 };

/** Sorts each segment of `keys` on its own: stably, in place, by any comparator. Returns `keys`. */
export function segmentedSort<K extends DataType>(
  keys: Buffer<K>,
  offsets: Indices,
  options: MergeSortOptions<K> = {},
): Buffer<K> {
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
  const $steps = Math.max(Math.ceil(piece * 0.75), Math.ceil(path / TUNE.groups));
  const sortPieces = (work: object) =>
    launchStretches(
      device,
      sorters,
      { $offsets: offsets, $items: length, $steps },
      { ...home, ...work, piece },
      Math.ceil(path / $steps),
    );

  if (length <= piece) sortPieces({});
  else {
    withSpare(home, (spare) =>
      withTemporaries((temporary) => {
        // A listed segment has a whole piece for each that is not.
        const whole = Math.floor(length / piece);
        const pieces = whole + Math.min(whole, offsets.length - 1);
        const plan = temporary(device.alloc(i32, (pieces + 1) * PLAN_ROW));
        sortPieces({ spareKeys: spare.keys, spareValues: spare.values, plan });
        runPasses(mergers, home, spare, { count: passesFor(Math.ceil(length / piece)), piece, pieces, plan });
      }),
    );
  }
  return keys;
}
