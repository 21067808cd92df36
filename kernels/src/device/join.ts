/** Work whose amount depends on the data. Each call waits once, for the size of its results. */
import {
  type BodyParams,
  type Buffer,
  type DataType,
  type Device,
  helper,
  i32,
  input,
  isDataType,
  type KernelArray,
  kernel,
  output,
  type Params,
  u32,
  type ValueOf,
  type Vec2,
  vec2,
} from '@lockstep-gpu/core';
import { checkBuffers, checkOptionNames, checkType, refuse } from '../operands.ts';
import { OVERWRITTEN } from '../results.ts';
import { specialize } from '../specialize.ts';
import { type ComparatorOption, comparatorOf } from './comparator.ts';
import type { LambdaOptions } from './lambda.ts';
import { balancedKernels, checkItemLambda, checkItems, type ItemLambda } from './load-balance.ts';
import { type Indices, map } from './map.ts';
import { sortedSearch } from './merge.ts';
import { launchTiles } from './offsets.ts';
import { scan } from './scan.ts';

/** Adds counts of up to 2^31, and stays there, so that too large a total cannot wrap into a plausible one. */
const addCounts = (a: number, b: number) => a + Math.min(b, 2 ** 31 - a);

function checkTotal(call: string, what: string, items: number, segments: number): void {
  if (items + segments >= 2 ** 31) throw refuse(call, `there are too many ${what}: a buffer holds fewer than 2^31`);
}

/** Runs `finish` once `size` has been read. `pending` holds the buffers that live until then. */
async function whenSized<S, R>(device: Device, pending: object, size: Promise<S>, finish: (size: S) => R): Promise<R> {
  try {
    const known = await size;
    return device.scope(() => finish(known));
  } finally {
    for (const buffer of Object.values(pending)) buffer.dispose();
  }
}

const pairKernels = specialize(() =>
  balancedKernels(
    {
      name: 'innerJoin',
      params: { lower: input(i32), left: output(i32), right: output(i32) },
      checked: false,
      reads: { type: i32, read: (_index, segment, rank, { lower }) => lower[segment]! + rank },
      write(index, segment, _rank, { left, right }, match) {
        left[index] = segment;
        right[index] = match;
      },
    },
    u32,
  ),
);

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
  const less = comparatorOf(call, a.type, options);
  const { device, length } = a;
  const pending = device.scope(() => {
    const [lower, upper] = [sortedSearch(a, b, { less }), sortedSearch(a, b, { less, bound: 'upper' })];
    const matches = map([lower, upper], (first, end) => Math.max(end - first, 0), { type: u32 });
    const offsets = device.alloc(u32, length + 1);
    scan(matches, { operator: addCounts, identity: 0, inclusive: true, out: offsets.view(1) });
    return { lower, offsets };
  });
  const { lower, offsets } = pending;
  return whenSized(device, pending, offsets.read(length), ([items]) => {
    checkTotal(call, 'matching pairs', items!, length);
    const join = { left: device.alloc(i32, items!, OVERWRITTEN), right: device.alloc(i32, items!, OVERWRITTEN) };
    launchTiles(pairKernels(), { offsets, segments: length, items: items! }, { lower, ...join });
    return join;
  });
}

/** The segments (x) and items (y) that some work items ask for. */
const DEMAND = vec2(u32);
const addDemands = helper({
  uses: () => [addCounts],
  body: (a: Vec2, b: Vec2) => ({ x: a.x + b.x, y: addCounts(a.y, b.y) }),
});

/** What one work item asks for: a new segment of `count` items, labelled `value`; or none, if `count` is not positive. */
export interface WorkRequest<V> {
  readonly count: number;
  readonly value: V;
}

const workKernels = specialize(
  (_, params: Params, lambda: ItemLambda<Params, WorkRequest<unknown>>, type: DataType, offsetType: DataType) => {
    const own = { $demands: output(DEMAND), $values: output(type) };
    const write = helper({
      uses: () => [lambda],
      body(index: number, segment: number, rank: number, args: BodyParams<typeof own>) {
        const { count, value } = lambda(index, segment, rank, args);
        args.$demands[index] = { x: count > 0 ? 1 : 0, y: count > 0 ? count : 0 };
        (args.$values as KernelArray<unknown>)[index] = value;
      },
    });
    const asker = balancedKernels(
      { name: 'createWork', params: { ...params, ...own }, checked: true, write },
      offsetType,
    );
    const packer = kernel({
      name: 'packWork',
      params: { totals: input(DEMAND), labels: input(type), values: output(type), offsets: output(i32) },
      checked: false,
      body({ totals, labels, values, offsets }, gpu) {
        const i = gpu.globalId.x;
        const { x: segment, y: items } = totals[i]!;
        if (i === 0) offsets[0] = 0;
        if (segment === (i > 0 ? totals[i - 1]!.x : 0)) return;
        values[segment - 1] = labels[i]!;
        offsets[segment] = items;
      },
    });
    return { asker, packer };
  },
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
  const { asker, packer } = workKernels(params, lambda as ItemLambda<Params, WorkRequest<unknown>>, type, offsets.type);
  const { device } = offsets;
  const pending = device.scope(() => {
    const [$demands, $values] = [device.alloc(DEMAND, count, OVERWRITTEN), device.alloc(type, count, OVERWRITTEN)];
    launchTiles(asker, launch, { ...args, $demands, $values });
    return {
      totals: scan($demands, { operator: addDemands, identity: { x: 0, y: 0 }, inclusive: true }),
      labels: $values,
    };
  });
  return whenSized(device, pending, pending.totals.read(Math.max(count - 1, 0)), ([segments = 0, items = 0]) => {
    checkTotal(call, 'new items', items, segments);
    const work = { values: device.alloc(type, segments, OVERWRITTEN), offsets: device.alloc(i32, segments + 1) };
    device.launch(packer, { ...pending, ...work }, { threads: count });
    return { ...work, count: items };
  });
}
