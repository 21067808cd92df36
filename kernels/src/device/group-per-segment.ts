/** Reducing or scanning a few segments of a small input, where the time goes on waiting for memory and not on the work. */
import {
  type BodyParams,
  type DataType,
  gpu,
  helper,
  i32,
  input,
  type Kernel,
  type KernelArray,
  kernel,
  output,
  type Params,
} from '@lockstep-gpu/core';
import { complete, groupReduce, groupScan, type Monoid, scanItems } from '../group/scan.ts';
import { isValidSegment, type Segments, segmentsOf } from '../group/segments.ts';
import { computed, from, into, loadBlocked, loadStriped, type Source, storeBlocked } from '../group/tile.ts';
import { isSerial, itemsWithin, specialize } from '../specialize.ts';
import type { SegmentLaunch } from './offsets.ts';
import { serialScan, walkSegments } from './serial.ts';

/** What is reduced: a function from the arguments for `params` to the items. */
export interface Terms<P extends Params> {
  readonly name: string;
  readonly params: P;
  readonly checked: boolean;
  /** Whether a term costs too much to work out twice. */
  readonly isCostly?: boolean;
  source(args: BodyParams<P>): Source<unknown>;
}

/** All the groups run at once, and even one that gets every item is soon done. A serial device loses nothing. */
export const suitsGroupPerSegment = ({ offsets, segments, items }: SegmentLaunch, mostItems = 2 ** 16): boolean =>
  (segments <= 1024 && items <= mostItems) || isSerial(offsets.device.info);

/** On a serial device one group walks the segments, and stops at a bad one: those after it could each take every item. */
export const countGroups = ({ offsets, segments }: SegmentLaunch): number =>
  isSerial(offsets.device.info) ? Math.min(segments, 1) : segments;

/** The items of the group's segment. Bad offsets fail the launch. */
const ownSegment = helper({
  uses: () => [gpu, isValidSegment],
  body(segments: Segments) {
    const segment = gpu.groupId.x;
    const [start, end] = [segments.offset(segment), segments.offset(segment + 1)];
    const isValid = isValidSegment(segments, segment, start, end);
    gpu.assert(isValid, segments.complaint);
    return { start, count: isValid ? end - start : 0 };
  },
});

export function groupPerSegmentKernel<P extends Params>(
  { name, params, checked, source }: Terms<P>,
  type: DataType,
  monoid: Monoid<unknown>,
  offsetType: DataType,
): Kernel {
  return kernel({
    name,
    params: { ...(params as object), $offsets: input(offsetType as typeof i32), $items: i32, out: output(type) },
    launchBox: {
      default: { nt: 64, vt: 8 },
      nvidia: { nt: type.size > 48 ? 64 : 256, vt: 8 },
      javascript: { nt: 1, vt: 1 },
    },
    checked,
    uses: () => [
      source,
      monoid,
      complete,
      segmentsOf,
      ownSegment,
      computed,
      walkSegments,
      serialScan,
      loadStriped,
      groupReduce,
    ],
    body(args, gpu, { nt, vt }) {
      const { typed, operator, identity } = complete(monoid);
      const items = computed((i) => typed(source(args as never).one(i)));
      const out = args.out as KernelArray<unknown>;
      const segments = segmentsOf(args.$offsets, args.$items);
      if (nt === 1) {
        walkSegments(segments, (segment, start, end) => {
          out[segment] = serialScan(items.one, start, end, monoid);
        });
        return;
      }
      const { start, count } = ownSegment(segments);

      // Addition commutes, which allows striped loads. For other operators a thread takes consecutive items.
      let total = identity;
      if (monoid.operator) {
        const share = Math.ceil(count / nt);
        const first = gpu.localIndex * share;
        for (let i = first; i < Math.min(first + share, count); i++) total = operator(total, items.one(start + i));
      } else {
        for (let i = 0; i < count; i += nt * vt) {
          total = loadStriped(items, { start: start + i, count: count - i, vt }, identity).reduce(operator, total);
        }
      }
      total = groupReduce(total, monoid);
      if (gpu.localIndex === 0) out[gpu.groupId.x] = total;
    },
  }) as Kernel;
}

export const groupPerSegmentScan = specialize(
  (checked, type: DataType, monoid: Monoid<unknown>, offsetType: DataType, inclusive: boolean) =>
    kernel({
      name: 'segmentedScan',
      params: { $offsets: input(offsetType as typeof i32), $items: i32, items: input(type), out: output(type) },
      launchBox: {
        default: { nt: type.size > 48 ? 64 : 256, vt: itemsWithin(48, monoid.type) },
        javascript: { nt: 1 },
      },
      checked,
      uses: () => [
        monoid,
        inclusive,
        complete,
        segmentsOf,
        ownSegment,
        walkSegments,
        serialScan,
        from,
        into,
        loadBlocked,
        storeBlocked,
        groupScan,
        scanItems,
      ],
      body(args, gpu, { nt, vt }) {
        const { type, operator, identity } = complete(monoid);
        const [items, out] = [from<unknown>(args.items), into<unknown>(args.out)];
        const segments = segmentsOf(args.$offsets, args.$items);
        if (nt === 1) {
          walkSegments(segments, (_, start, end) => {
            serialScan(items.one, start, end, monoid, (i, before, after) => out.one(i, inclusive ? after : before));
          });
          return;
        }
        const { start, count } = ownSegment(segments);
        const stage: KernelArray<unknown> = gpu.shared(type, nt * vt);
        let carry = identity;
        for (let done = 0; done < count; done += nt * vt) {
          const tile = { start: start + done, count: Math.min(count - done, nt * vt), vt };
          const own = loadBlocked(stage, items, tile, identity);
          const { prefix, total } = groupScan(own.reduce(operator), monoid);
          storeBlocked(stage, out, tile, scanItems(own, operator(carry, prefix), operator, inclusive));
          carry = operator(carry, total);
        }
      },
    }) as Kernel,
);
