/** Running something once for each item of some segments, with the items shared evenly among the threads. */
import {
  type BodyParams,
  Buffer,
  type DataType,
  helper,
  i32,
  type KernelArray,
  kernel,
  output,
  type Params,
} from '@lockstep-gpu/core';
import { groupLoadBalance, segmentTile } from '../group/segments.ts';
import {
  checkBuffers,
  checkCounts,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  outOf,
  refuse,
} from '../operands.ts';
import { produce } from '../results.ts';
import { specialize } from '../specialize.ts';
import { checkLambda, type LambdaOptions } from './lambda.ts';
import type { Indices } from './map.ts';
import {
  checkOffsets,
  givenSegments,
  launchTiles,
  type PathArguments,
  type SegmentLaunch,
  segmentPath,
} from './offsets.ts';
import { walkSegments } from './serial.ts';
import { SPLITS, type StretchKernels } from './stretches.ts';

/** Gets an item's index, its segment, and its place in that segment. */
export type ItemLambda<P extends Params, R> = (index: number, segment: number, rank: number, args: BodyParams<P>) => R;

interface BalancedWork<P extends Params> {
  readonly name: string;
  readonly params: P;
  readonly checked: boolean;
  /** Reads the segments from a buffer that is not of offsets. */
  readonly segments?: typeof givenSegments;
  /** A thread reads for all its items before it writes for any, so that the loads overlap. */
  readonly reads?: { readonly type: DataType; readonly read: Step<P, unknown> };
  readonly write: Step<P, void, [value: never]>;
}

type Step<P extends Params, R, More extends unknown[] = []> = (
  index: number,
  segment: number,
  rank: number,
  args: BodyParams<P> & PathArguments,
  ...more: More
) => R;

/** The `write` of work that reads one value for each element of `out`. */
export function writeOut(
  index: number,
  _segment: number,
  _rank: number,
  { out }: { out: KernelArray<unknown> },
  value: unknown,
): void {
  out[index] = value;
}

export function balancedKernels<P extends Params>(work: BalancedWork<P>, offsetType: DataType): StretchKernels {
  const { name, checked, segments: segmentsIn = givenSegments, reads, write } = work;
  const { params, splitter } = segmentPath(offsetType, segmentsIn);
  const worker = kernel({
    name,
    params: { ...(work.params as object), ...params, ...SPLITS },
    launchBox: {
      default: { nt: 128, vt: 7 },
      nvidia: { nt: 256, vt: (reads?.type.size ?? 8) > 4 ? 12 : 20 },
      'webgpu:nvidia': { vt: 14 },
      javascript: { nt: 1 },
    },
    checked,
    uses: () => [segmentsIn, reads, write, walkSegments, segmentTile, groupLoadBalance],
    body(args, gpu, { nt, vt }) {
      const segments = segmentsIn(args);
      if (nt === 1) {
        walkSegments(segments, (segment, start, end) => {
          for (let index = start; index < end; index++) {
            const value = reads ? reads.read(index, segment, index - start, args as never) : undefined;
            write(index, segment, index - start, args as never, value as never);
          }
        });
        return;
      }
      const items = groupLoadBalance(segments, segmentTile(segments, vt, args.$splits), vt);
      const values = items.map(({ exists, index, segment }) => {
        if (!reads) return undefined;
        const read = () => reads.read(index, segment, index - segments.offset(segment), args as never);
        return exists ? gpu.cast(reads.type, read() as object) : gpu.cast(reads.type, 0);
      });
      for (const step of gpu.unroll(vt)) {
        const { exists, index, segment } = items[step]!;
        if (exists) write(index, segment, index - segments.offset(segment), args as never, values[step] as never);
      }
    },
  });
  return { splitter, worker };
}

/** Checks the segments of a call whose items exist only as a number. */
export function checkItems(call: string, offsets: Indices, count: number | undefined): SegmentLaunch {
  checkBuffers(call, { offsets });
  checkCounts(call, { count });
  return { offsets, segments: checkOffsets(call, offsets, count!), items: count! };
}

const ownerKernels = specialize((_, offsetType: DataType) =>
  balancedKernels(
    {
      name: 'loadBalanceSearch',
      params: { out: output(i32) },
      checked: false,
      reads: { type: i32, read: (_index, segment) => segment },
      write: writeOut,
    },
    offsetType,
  ),
);

/** The segment of each of `count` items. */
export function loadBalanceSearch(
  offsets: Indices,
  count: number,
  options: OutputOption<typeof i32> = {},
): Buffer<typeof i32> {
  const out = outOf('loadBalanceSearch', options);
  const call = 'loadBalanceSearch';
  const launch = checkItems(call, offsets, count);
  checkBuffers(call, { offsets, out });
  checkType(call, 'out', out, i32);
  checkShape(call, 'out', out, [count]);
  return produce({ device: offsets.device, type: i32 }, count, out, [offsets], (out) =>
    launchTiles(ownerKernels(offsets.type), launch, { out }),
  );
}

/** Checks a function that may write through its arguments. */
export function checkItemLambda(
  call: string,
  lambda: unknown,
  offsets: Indices,
  { params = {}, args = {} }: LambdaOptions<Params>,
): void {
  checkLambda(call, lambda, params, args);
  for (const name in args) {
    const [param, buffer] = [params[name], (args as Record<string, unknown>)[name]];
    if (param?.kind === 'buffer' && param.access !== 'input' && buffer instanceof Buffer && buffer.overlaps(offsets)) {
      throw refuse(call, `\`${name}\` is writable and overlaps \`offsets\``);
    }
  }
}

const transformKernels = specialize((_, params: Params, lambda: ItemLambda<Params, void>, offsetType: DataType) => {
  const write = helper({
    uses: () => [lambda],
    body: (index: number, segment: number, rank: number, args: BodyParams<Params>) =>
      lambda(index, segment, rank, args),
  });
  return balancedKernels({ name: 'loadBalanceTransform', params, checked: true, write }, offsetType);
});

/** Calls `lambda` once for each of `count` items, in no set order. It may write to the buffers in `args`. */
export function loadBalanceTransform<P extends Params = Params>(
  offsets: Indices,
  count: number,
  lambda: ItemLambda<P, void>,
  options: LambdaOptions<P> = {},
): void {
  checkOptionNames('loadBalanceTransform', options, ['params', 'args']);
  const call = 'loadBalanceTransform';
  const launch = checkItems(call, offsets, count);
  checkItemLambda(call, lambda, offsets, options as LambdaOptions<Params>);
  const kernels = transformKernels(options.params ?? {}, lambda as ItemLambda<Params, void>, offsets.type);
  launchTiles(kernels, launch, options.args ?? {});
}
