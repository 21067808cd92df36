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
  u32,
} from '@lockstep-gpu/core';
import { lookBack } from '../group/look-back.ts';
import { add, groupReduce, groupScan, scanItems } from '../group/scan.ts';
import { from, readBlocked, type Source, tileOf, writeBlocked } from '../group/tile.ts';
import { lookBackShare } from '../specialize.ts';
import { hasTables, type Mapping, mappingParams } from './lambda.ts';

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

/** `keptOf` makes, from the body's first argument, the source that says which items to keep. */
export function defineSelect(
  checked: boolean,
  mapping: Mapping,
  keptOf: (args: never) => Source<unknown>,
  withIndices: boolean,
): Kernel {
  const type: DataType = mapping.types[0]!;
  const itemBytes = Math.max(type.size, 4) + (withIndices ? 4 : 0);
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
    launchBox: (target) => {
      const quadBytes = 4 * itemBytes + 4;
      const { nt, bytes } = lookBackShare(target, quadBytes);
      return { default: { nt, vt: 4 * Math.max(1, (Math.floor(bytes / quadBytes) - 1) | 1) } };
    },
    groupsWait: true,
    checked: checked || hasTables(mapping),
    uses: () => [
      type,
      keptOf,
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
    body(args, gpu, { nt, vt }) {
      const { $input0, $out, $slots, $count, $split, $indices } = args as unknown as SelectArguments;
      const [items, kept] = [from<unknown>($input0), keptOf(args as never)];
      const { start, count } = tileOf($input0.length, vt);
      const thread = gpu.localId.x;
      const rows = gpu.unroll(vt / 4);
      const lanes = gpu.unroll(4);

      // Load quads in striped order, each with a bit for every item to keep.
      const loadQuad = (i: number) => ({
        items: items.four(start + i),
        mask: kept.four(start + i).reduce((mask: number, keep, lane) => mask | (keep ? 1 << lane : 0), 0),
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

      // Pack the tile in shared memory.
      const stage: KernelArray<unknown> = gpu.shared(type, nt * vt);
      const stagedIndices = $indices && gpu.shared(gpu.i32, nt * vt);
      for (const row of rows) {
        let place = offsets[row * nt + thread]!;
        for (const lane of lanes) {
          const [item, i] = [quads[row]!.items[lane], places[row]! + lane];
          const keep = (quads[row]!.mask & (1 << lane)) !== 0;
          if ($split) stage[keep ? place : total + i - place] = item;
          else if (keep) stage[place] = item;
          if (stagedIndices && keep) stagedIndices[place] = start + i;
          place += keep ? 1 : 0;
        }
      }
      gpu.barrier();

      const carry = lookBack($slots, total, { type: gpu.i32 }, (other) => {
        let found = 0;
        for (let i = thread; i < nt * vt; i += nt) found += kept.one(other * nt * vt + i) ? 1 : 0;
        return groupReduce(found);
      });

      if ($count && thread === 0 && gpu.groupId.x === gpu.groupCount.x - 1) $count[0] = carry + total;
      for (let i = thread; i < total; i += nt) {
        $out[carry + i] = stage[i];
        if ($indices) $indices[carry + i] = stagedIndices![i]!;
      }
      if ($split)
        for (let i = thread; i < count - total; i += nt) $out[$split[0]! + start - carry + i] = stage[total + i];
    },
  });
}
