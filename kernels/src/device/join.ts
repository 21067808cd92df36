import { type Buffer, type DataType, i32, u32 } from '@lockstep-gpu/core';
import { checkBuffers, checkOptionNames, checkType } from '../operands.ts';
import { OVERWRITTEN } from '../results.ts';
import { isSerial } from '../specialize.ts';
import { type ComparatorOption, comparatorOf } from './comparator.ts';
import { CHUNK, matchKernels, pairKernel, WINDOW } from './join-kernels.ts';
import { scan } from './scan.ts';
import { addCounts, checkTotal, whenSized } from './sized.ts';

/** Up to this many keys, searching all of `b` costs less than a launch that finds the windows. */
const MOST_KEYS_WITHOUT_WINDOWS = 2 ** 16;

/** Pairs of indices, ordered by `left` and then by `right`. */
export interface Join {
  readonly left: Buffer<typeof i32>;
  readonly right: Buffer<typeof i32>;
}

/** Every pair of an element of `a` and an equal one of `b`. Both are sorted. */
export async function innerJoin<K extends DataType>(
  a: Buffer<K>,
  b: Buffer<K>,
  options: ComparatorOption<K> = {},
): Promise<Join> {
  checkOptionNames('innerJoin', options, ['less']);
  const call = 'innerJoin';
  checkBuffers(call, { a, b: b ?? null });
  checkType(call, 'b', b, a.type);
  const { framer, matcher } = matchKernels(a.type, comparatorOf(call, a.type, options));
  const { device, length } = a;
  const { nt, vt } = pairKernel.boxFor(device.info);
  const walks = isSerial(device.info);
  const tiles = walks ? Math.min(length, 1) : Math.ceil(length / (nt * vt));
  const pending = device.scope(() => {
    const isFramed = !walks && length > MOST_KEYS_WITHOUT_WINDOWS;
    const windows = isFramed ? device.alloc(WINDOW, Math.ceil(length / nt), OVERWRITTEN) : undefined;
    if (windows) device.launch(framer, { a, b, windows, keys: nt }, { threads: windows.length });
    const [lower, ends] = [device.alloc(i32, length, OVERWRITTEN), device.alloc(u32, length, OVERWRITTEN)];
    const totals = device.alloc(u32, tiles, OVERWRITTEN);
    device.launch(matcher, { a, b, windows, lower, ends, totals }, { groups: tiles });
    const running = tiles > 1 ? scan(totals, { operator: addCounts, identity: 0, inclusive: true }) : totals;
    return { lower, ends, totals: running };
  });
  return whenSized(device, pending, pending.totals.read(Math.max(tiles - 1, 0)), ([pairs = 0]) => {
    checkTotal(call, 'matching pairs', pairs, 0);
    const [left, right] = [device.alloc(i32, pairs, OVERWRITTEN), device.alloc(i32, pairs, OVERWRITTEN)];
    const groups = walks ? tiles : tiles + Math.ceil(pairs / CHUNK);
    device.launch(pairKernel, { left, right, ...pending }, { groups });
    return { left, right };
  });
}
