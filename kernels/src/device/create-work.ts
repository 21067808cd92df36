/** Each tile packs its items' requests and sums them. Once the sums are scanned, it moves the requests into place. */
import {
  type Buffer,
  type DataType,
  helper,
  i32,
  input,
  isDataType,
  type KernelArray,
  kernel,
  output,
  type Params,
  struct,
  u32,
  type ValueOf,
} from '@lockstep-gpu/core';
import { add, groupScan, scanItems } from '../group/scan.ts';
import { groupLoadBalance, segmentTile } from '../group/segments.ts';
import { blockedToStriped, stripedToBlocked } from '../group/tile.ts';
import { checkOptionNames, refuse } from '../operands.ts';
import { OVERWRITTEN } from '../results.ts';
import { specialize } from '../specialize.ts';
import type { LambdaOptions } from './lambda.ts';
import { checkItemLambda, checkItems, type ItemLambda } from './load-balance.ts';
import type { Indices } from './map.ts';
import { countTiles, givenSegments, launchTiles, segmentPath } from './offsets.ts';
import { scan } from './scan.ts';
import { walkSegments } from './serial.ts';
import { addCounts, checkTotal, whenSized } from './sized.ts';
import { SPLITS } from './stretches.ts';

/** What one work item asks for: a new segment of `count` items, labelled `value`; or none, if `count` is not positive. */
export interface WorkRequest<V> {
  readonly count: number;
  readonly value: V;
}

/** The segments and items that some tiles ask for, and where the last tile's requests start. */
const DEMAND = struct({ segments: i32, items: u32, start: i32 });
type Demand = ValueOf<typeof DEMAND>;

const DEMANDS = {
  operator: helper({
    uses: () => [addCounts],
    body: (a: Demand, b: Demand): Demand => ({
      segments: a.segments + b.segments,
      items: addCounts(a.items, b.items),
      start: Math.max(a.start, b.start),
    }),
  }),
  identity: { segments: 0, items: 0, start: 0 },
};

const requestType = (type: DataType) => struct({ count: u32, value: type });

const askKernels = specialize(
  (_, params: Params, lambda: ItemLambda<Params, WorkRequest<unknown>>, type: DataType, offsetType: DataType) => {
    const path = segmentPath(offsetType);
    const request = requestType(type);
    const monoid = { type: DEMAND, ...DEMANDS };
    const worker = kernel({
      name: 'createWork',
      params: {
        ...(params as object),
        ...path.params,
        ...SPLITS,
        $requests: output(request),
        $demands: output(DEMAND),
      },
      launchBox: {
        default: { nt: 128, vt: type.size > 16 ? 3 : 7 },
        nvidia: type.size > 16 ? {} : { vt: 12 },
        javascript: { nt: 1 },
      },
      uses: () => [
        lambda,
        request,
        monoid,
        givenSegments,
        walkSegments,
        segmentTile,
        groupLoadBalance,
        stripedToBlocked,
        blockedToStriped,
        add,
        addCounts,
        groupScan,
        scanItems,
      ],
      body(args, gpu, { nt, vt }) {
        const segments = givenSegments(args);
        const requests = args.$requests as KernelArray<unknown>;
        let items = gpu.u32(0);
        const ask = (index: number, segment: number, rank: number) => {
          const { count, value } = lambda(index, segment, rank, args as never);
          const asked: KernelArray<WorkRequest<unknown>> = gpu.local(request, 1) as never;
          asked[0] = { count: count > 0 ? count : 0, value };
          items = addCounts(items, asked[0]!.count);
          return asked[0]!;
        };

        if (nt === 1) {
          let place = 0;
          walkSegments(segments, (segment, start, end) => {
            for (let index = start; index < end; index++) {
              const asked = ask(index, segment, index - start);
              if (asked.count > 0) requests[place++] = asked;
            }
          });
          args.$demands[0] = { segments: place, items, start: 0 };
          return;
        }

        const tile = segmentTile(segments, vt, args.$splits);
        const asked = groupLoadBalance(segments, tile, vt).map(({ exists, index, segment }) =>
          exists
            ? ask(index, segment, index - segments.offset(segment))
            : (gpu.cast(request, 0) as WorkRequest<unknown>),
        );
        const stage = gpu.shared(gpu.i32, nt * vt);
        const flags = stripedToBlocked<number>(
          stage,
          asked.map(({ count }) => (count > 0 ? 1 : 0)),
        );
        const { prefix, total } = groupScan({ segments: flags.reduce(add), items, start: 0 }, monoid);
        const places = blockedToStriped(stage, scanItems(flags, tile.firstItem + prefix.segments, add, false));
        for (const step of gpu.unroll(vt)) if (asked[step]!.count > 0) requests[places[step]!] = asked[step];
        if (gpu.localIndex === 0) args.$demands[gpu.groupId.x] = { ...total, start: tile.firstItem };
      },
    });
    return { splitter: path.splitter, worker, request };
  },
);

const packKernel = specialize((_, type: DataType) =>
  kernel({
    name: 'packWork',
    params: { totals: input(DEMAND), requests: input(requestType(type)), values: output(type), offsets: output(i32) },
    launchBox: { default: { nt: 128 }, javascript: { nt: 1 } },
    checked: false,
    uses: () => [groupScan],
    body({ totals, requests, values, offsets }, gpu, { nt }) {
      const tile = gpu.groupId.x;
      const { segments, start } = totals[tile]!;
      const first = tile > 0 ? totals[tile - 1]!.segments : 0;
      let offset = tile > 0 ? gpu.i32(totals[tile - 1]!.items) : 0;
      for (let done = 0; done < segments - first; done += nt) {
        const i = done + gpu.localIndex;
        const count = i < segments - first ? gpu.i32(requests[start + i]!.count) : 0;
        if (count > 0) (values as KernelArray<unknown>)[first + i] = requests[start + i]!.value;
        const { prefix, total } = groupScan(count);
        if (count > 0) offsets[first + i] = offset + prefix;
        offset += total;
      }
      if (tile === gpu.groupCount.x - 1 && gpu.localIndex === 0) offsets[segments] = offset;
    },
  }),
);

export interface CreateWorkOptions<T extends DataType, P extends Params> extends LambdaOptions<P> {
  /** The type of the requests' values; i32 by default. */
  readonly type?: T | undefined;
}

/** Segments of work, as the next `createWork` or `loadBalanceTransform` takes them. */
export interface Work<T extends DataType> {
  readonly offsets: Buffer<typeof i32>;
  /** The number of items in all. */
  readonly count: number;
  /** One for each segment. */
  readonly values: Buffer<T>;
}

/** As `loadBalanceTransform`, but each item may ask for a segment of new work. The requests keep their items' order. */
export async function createWork<T extends DataType = typeof i32, P extends Params = Params>(
  offsets: Indices,
  count: number,
  lambda: ItemLambda<P, WorkRequest<NoInfer<ValueOf<T>>>>,
  options: CreateWorkOptions<T, P> = {},
): Promise<Work<T>> {
  checkOptionNames('createWork', options, ['type', 'params', 'args']);
  const call = 'createWork';
  const launch = checkItems(call, offsets, count);
  checkItemLambda(call, lambda, offsets, options as LambdaOptions<Params>);
  const { type = i32 as DataType as T, params = {}, args } = options;
  if (!isDataType(type)) throw refuse(call, '`type` is not a type, such as i32');
  const kernels = askKernels(params, lambda as ItemLambda<Params, WorkRequest<unknown>>, type, offsets.type);
  const { device } = offsets;
  const tiles = countTiles(kernels, launch);
  const pending = device.scope(() => {
    const $requests = device.alloc(kernels.request, count, OVERWRITTEN);
    const $demands = device.alloc(DEMAND, tiles, OVERWRITTEN);
    launchTiles(kernels, launch, { $requests, $demands, ...args });
    return { requests: $requests, totals: tiles > 1 ? scan($demands, { inclusive: true, ...DEMANDS }) : $demands };
  });
  const demand = pending.totals.read(Math.max(tiles - 1, 0));
  return whenSized(device, pending, demand, ([{ segments, items } = DEMANDS.identity]) => {
    checkTotal(call, 'new items', items, segments);
    const values = device.alloc(type, segments, OVERWRITTEN);
    const offsets = device.alloc(i32, segments + 1, segments > 0 ? OVERWRITTEN : undefined);
    if (segments > 0) device.launch(packKernel(type), { values, offsets, ...pending } as never, { groups: tiles });
    return { values, offsets, count: items };
  });
}
