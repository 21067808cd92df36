/** Reducing a few segments of a small input, where the time goes on waiting for memory and not on the work. */
import {
  type BodyParams,
  type DataType,
  i32,
  input,
  type Kernel,
  type KernelArray,
  kernel,
  output,
  type Params,
} from '@lockstep-gpu/core';
import { complete, groupReduce, type Monoid } from '../group/scan.ts';
import { isValidSegment, segmentsOf } from '../group/segments.ts';
import { computed, loadStriped, type Source } from '../group/tile.ts';
import { isSerial } from '../specialize.ts';
import type { SegmentLaunch } from './offsets.ts';
import { serialScan } from './serial.ts';

/** What is reduced: a function from the arguments for `params` to the items. */
export interface Terms<P extends Params> {
  readonly name: string;
  readonly params: P;
  readonly checked: boolean;
  source(args: BodyParams<P>): Source<unknown>;
}

/** All the groups run at once, and even one that gets every item is soon done. */
export const suitsGroupPerSegment = ({ offsets, segments, items }: SegmentLaunch): boolean =>
  (segments <= 1024 && items <= 2 ** 16) || isSerial(offsets.device.info);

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
    uses: () => [source, monoid, complete, segmentsOf, isValidSegment, computed, serialScan, loadStriped, groupReduce],
    body(args, gpu, { nt, vt }) {
      const { typed, operator, identity } = complete(monoid);
      const items = computed((i) => typed(source(args as never).one(i)));
      const [segments, segment] = [segmentsOf(args.$offsets, args.$items), gpu.groupId.x];
      const [start, end] = [segments.offset(segment), segments.offset(segment + 1)];
      const isValid = isValidSegment(segments, segment, start, end);
      gpu.assert(isValid, segments.complaint);
      const count = isValid ? end - start : 0;

      // Addition commutes, which allows striped loads. For other operators a thread takes consecutive items.
      let total = identity;
      if (nt === 1) total = serialScan(items.one, start, start + count, monoid);
      else if (monoid.operator) {
        const share = Math.ceil(count / nt);
        const first = gpu.localIndex * share;
        for (let i = first; i < Math.min(first + share, count); i++) total = operator(total, items.one(start + i));
      } else {
        for (let i = 0; i < count; i += nt * vt) {
          total = loadStriped(items, { start: start + i, count: count - i, vt }, identity).reduce(operator, total);
        }
      }
      total = groupReduce(total, monoid);
      if (gpu.localIndex === 0) (args.out as KernelArray<unknown>)[segment] = total;
    },
  }) as Kernel;
}
