/** The single pass behind compact, partition, unique and run-length encoding. */
import {
  type DataType,
  i32,
  inout,
  input,
  type Kernel,
  type KernelArray,
  kernel,
  optional,
  output,
  type Params,
  type Target,
  u32,
} from '@lockstep-gpu/core';
import { lookBack } from '../group/look-back.ts';
import { add, groupReduce, groupScan, scanItems } from '../group/scan.ts';
import { from, readBlocked, type Source, tileOf, writeBlocked } from '../group/tile.ts';
import { isSharedScarce, lookBackShare } from '../specialize.ts';
import { answered, hasTables, type Mapping, mappingParams } from './lambda.ts';

interface SelectArguments {
  /** The items to choose from. */
  readonly $input0: KernelArray<unknown>;
  readonly $out: KernelArray<unknown>;
  readonly $slots: KernelArray<number>;
  /** Receives the number of items kept. */
  readonly $count?: KernelArray<number>;
  /** That number, if it is known already. The other items then follow the kept ones. */
  readonly $split?: KernelArray<number>;
  /** Receives the index of each kept item. */
  readonly $indices?: KernelArray<number>;
}

/** A thread holds rows of four items in registers, of which `staged` are in shared memory at a time. */
function selectBox(target: Target, itemBytes: number, withIndices: boolean) {
  const stagedBytes = 4 * (itemBytes + (withIndices ? 4 : 0));
  const { nt, bytes } = lookBackShare(target, stagedBytes + 4);
  const oddRows = (most: number) => Math.max(1, (Math.floor(most) - 1) | 1);
  const rows = oddRows(bytes / (stagedBytes + 4));
  if (isSharedScarce(target)) return { nt, vt: 4 * oddRows(28 / itemBytes), staged: 1 };
  // Only the largest groups have the registers for more rows than fit in shared memory.
  if (nt < 256) return { nt, vt: 4 * rows, staged: rows };
  return { nt, vt: 4 * oddRows(56 / itemBytes), staged: Math.ceil(rows / 2) };
}

/** `keptOf` makes, from the body's first argument, the source that says which items to keep. */
export function defineSelect(
  checked: boolean,
  mapping: Mapping,
  keptOf: (args: never) => Source<unknown>,
  withIndices: boolean,
): Kernel {
  const type: DataType = mapping.types[0]!;
  return kernel({
    name: 'select',
    params: {
      $out: output(type),
      $slots: inout(u32),
      $count: optional(output(i32)),
      $split: optional(input(i32)),
      $indices: optional(output(i32)),
      ...mappingParams(mapping),
    } as Params,
    launchBox: (target) => ({ default: selectBox(target, Math.max(type.size, 4), withIndices) }),
    groupsWait: true,
    checked: checked || hasTables(mapping),
    uses: () => [
      type,
      keptOf,
      answered,
      tileOf,
      from,
      readBlocked,
      writeBlocked,
      add,
      groupScan,
      groupReduce,
      scanItems,
      lookBack,
    ],
    body(args, gpu, { nt, vt, staged }) {
      const { $input0, $out, $slots, $count, $split, $indices } = args as unknown as SelectArguments;
      const [items, kept] = [from<unknown>($input0), keptOf(args as never)];
      const { start, count } = tileOf($input0.length, vt);
      const thread = gpu.localId.x;
      const rows = gpu.unroll(vt / 4);
      const lanes = gpu.unroll(4);

      // Load quads in striped order, each with a bit for every item to keep.
      const loadQuad = (i: number) => ({
        items: items.four(start + i),
        mask: kept.four(start + i).reduce((mask: number, keep, lane) => mask | (answered(keep) ? 1 << lane : 0), 0),
      });
      const loadLastQuad = (i: number) => ({
        items: lanes.map((lane) => (i + lane < count ? items.one(start + i + lane) : gpu.cast(type, 0))),
        mask: lanes.reduce((mask, lane) => mask | (i + lane < count && kept.one(start + i + lane) ? 1 << lane : 0), 0),
      });
      const places = rows.map((row) => (row * nt + thread) * 4);
      const quads = count === nt * vt ? places.map((i) => loadQuad(i)) : places.map((i) => loadLastQuad(i));

      // Scan the quads' counts.
      const offsets = gpu.shared(gpu.i32, (nt * vt) / 4);
      for (const row of rows) offsets[row * nt + thread] = gpu.popcount(quads[row]!.mask);
      gpu.barrier();
      const counts = readBlocked(offsets, vt / 4);
      const { prefix, total } = groupScan(counts.reduce(add));
      writeBlocked(offsets, scanItems(counts, prefix, add, false));
      gpu.barrier();

      // Pack the tile in shared memory, `staged` rows at a time.
      const stage: KernelArray<unknown> = gpu.shared(type, 4 * nt * staged);
      const stagedIndices = $indices && gpu.shared(gpu.i32, 4 * nt * staged);
      let carry = 0;
      for (const first of gpu.unroll(0, rows.length, staged)) {
        const skipped = 4 * nt * first;
        const before = first > 0 ? offsets[first * nt]! : 0;
        const found = (first + staged < rows.length ? offsets[(first + staged) * nt]! : total) - before;
        if (first > 0) gpu.barrier();
        for (const row of rows.slice(first, first + staged)) {
          let place = offsets[row * nt + thread]! - before;
          for (const lane of lanes) {
            const [item, i] = [quads[row]!.items[lane], places[row]! + lane];
            const keep = (quads[row]!.mask & (1 << lane)) !== 0;
            if ($split) stage[keep ? place : found + i - skipped - place] = item;
            else if (keep) stage[place] = item;
            if (stagedIndices && keep) stagedIndices[place] = start + i;
            place += keep ? 1 : 0;
          }
        }
        gpu.barrier();

        if (first === 0) {
          carry = lookBack($slots, total, { type: gpu.i32 }, (other) => {
            let keeps = 0;
            for (let i = thread; i < nt * vt; i += nt) keeps += kept.one(other * nt * vt + i) ? 1 : 0;
            return groupReduce(keeps);
          });
        }

        const to = carry + before;
        // Dawn adds a counter to every loop, which costs more than a single row's four steps.
        const shareOut = (length: number, visit: (i: number) => void) => {
          if (staged > 1) for (let i = thread; i < length; i += nt) visit(i);
          else for (const lane of lanes) if (lane * nt + thread < length) visit(lane * nt + thread);
        };
        shareOut(found, (i) => {
          $out[to + i] = stage[i];
          if ($indices) $indices[to + i] = stagedIndices![i]!;
        });
        if (!$split) continue;
        shareOut(Math.min(count - skipped, 4 * nt * staged) - found, (i) => {
          $out[$split[0]! + start + skipped - to + i] = stage[found + i];
        });
      }
      if ($count && thread === 0 && gpu.groupId.x === gpu.groupCount.x - 1) $count[0] = carry + total;
    },
  });
}
