/** Filling and copying many intervals of any lengths at once. `offsets` lays the intervals end to end. */
import {
  type Buffer,
  type DataType,
  i32,
  inout,
  input,
  type KernelArray,
  optional,
  output,
  u32,
} from '@lockstep-gpu/core';
import { checkBuffers, checkOptionNames, checkShape, checkType, type OutputOption, outOf } from '../operands.ts';
import { apartFrom, produce, withTemporaries } from '../results.ts';
import { specialize } from '../specialize.ts';
import { balancedKernels, checkItems, writeOut } from './load-balance.ts';
import type { Indices } from './map.ts';
import { launchTiles } from './offsets.ts';

const expandKernels = specialize((_, type: DataType, offsetType: DataType) =>
  balancedKernels(
    {
      name: 'intervalExpand',
      params: { values: input(type), out: output(type) },
      checked: false,
      reads: { type, read: (_index, segment, _rank, { values }) => values[segment] },
      write: writeOut,
    },
    offsetType,
  ),
);

/** Repeats each of `values` for the length of its interval, which gives `count` elements. */
export function intervalExpand<T extends DataType>(
  values: Buffer<T>,
  offsets: Indices,
  count: number,
  options: OutputOption<T> = {},
): Buffer<T> {
  const out = outOf('intervalExpand', options);
  const call = 'intervalExpand';
  const launch = checkItems(call, offsets, count);
  checkBuffers(call, { values, offsets, out });
  checkType(call, 'out', out, values.type);
  checkShape(call, 'values', values, [launch.segments]);
  checkShape(call, 'out', out, [count]);
  return produce(values, count, out, [values, offsets], (out) =>
    launchTiles(expandKernels(values.type, offsets.type), launch, { values, out }),
  );
}

const moveKernels = specialize((_, type: DataType, offsetType: DataType, fromType?: DataType, toType?: DataType) =>
  balancedKernels(
    {
      name: !toType ? 'intervalGather' : fromType ? 'intervalMove' : 'intervalScatter',
      params: {
        items: input(type),
        from: optional(input((fromType ?? i32) as typeof i32)),
        to: optional(input((toType ?? i32) as typeof i32)),
        out: toType ? inout(type) : output(type),
      },
      checked: true,
      reads: {
        type,
        read: (index, segment, rank, { items, from }) => items[from ? (from[segment]! | 0) + rank : index],
      },
      write(index, segment, rank, { out, to }, value) {
        (out as KernelArray<unknown>)[to ? (to[segment]! | 0) + rank : index] = value;
      },
    },
    offsetType,
  ),
);

/** Checks a call that copies intervals, and returns what launches it. */
function mover(
  call: string,
  items: Buffer,
  offsets: Indices,
  count: number,
  starts: { from?: Indices; to?: Indices },
  out: Buffer | undefined,
) {
  const launch = checkItems(call, offsets, count);
  checkBuffers(call, { items, offsets, out });
  checkType(call, 'out', out, items.type);
  for (const [name, buffer] of Object.entries(starts)) {
    checkBuffers(call, { items, [name]: buffer ?? null });
    checkType(call, name, buffer, i32, u32);
    checkShape(call, name, buffer, [launch.segments]);
  }
  const kernels = moveKernels(items.type, offsets.type, starts.from?.type, starts.to?.type);
  return (result: Buffer) =>
    withTemporaries((temporary) => {
      const apart = <B extends Buffer | undefined>(buffer: B) => apartFrom(result, buffer, temporary);
      const work = { items: apart(items), from: apart(starts.from), to: apart(starts.to), out: result };
      launchTiles(kernels, { ...launch, offsets: apart(offsets) }, work);
    });
}

/** For the calls that read intervals. */
export interface IntervalSources {
  /** Where each interval starts in `items`. */
  readonly from: Indices;
}

/** For the calls that write intervals. */
export interface IntervalTargets<T extends DataType> {
  /** Where each interval starts in `out`. Where they overlap, which one wins is not specified. */
  readonly to: Indices;
  /** Keeps the elements that no interval covers. It may overlap the inputs, which are read as they were before. */
  readonly out: Buffer<T>;
}

/** Packs intervals of `items`, with `count` elements in all, end to end. */
export function intervalGather<T extends DataType>(
  items: Buffer<T>,
  offsets: Indices,
  count: number,
  options: IntervalSources & OutputOption<T>,
): Buffer<T> {
  checkOptionNames('intervalGather', options, ['from', 'out']);
  const { from, out } = options ?? {};
  const move = mover('intervalGather', items, offsets, count, { from }, out);
  checkShape('intervalGather', 'out', out, [count]);
  return produce(items, count, out, [], move);
}

/** Unpacks the intervals that lie end to end in `items` into `out`. */
export function intervalScatter<T extends DataType>(
  items: Buffer<T>,
  offsets: Indices,
  options: IntervalTargets<T>,
): Buffer<T> {
  checkOptionNames('intervalScatter', options, ['to', 'out']);
  const { to, out } = options ?? {};
  checkBuffers('intervalScatter', { items, out: out ?? null });
  mover('intervalScatter', items, offsets, items.length, { to }, out)(out);
  return out;
}

/** Copies intervals of `items`, with `count` elements in all, into `out`. */
export function intervalMove<T extends DataType>(
  items: Buffer<T>,
  offsets: Indices,
  count: number,
  options: IntervalSources & IntervalTargets<T>,
): Buffer<T> {
  checkOptionNames('intervalMove', options, ['from', 'to', 'out']);
  const { from, to, out } = options ?? {};
  checkBuffers('intervalMove', { items, out: out ?? null });
  mover('intervalMove', items, offsets, count, { from, to }, out)(out);
  return out;
}
