import { type BodyParams, type Buffer, type DataType, helper, input } from '@lockstep-gpu/core';
import type { Monoid } from '../group/scan.ts';
import { from } from '../group/tile.ts';
import { checkOptionNames, checkShape, type OutputOption } from '../operands.ts';
import { produce } from '../results.ts';
import { specialize } from '../specialize.ts';
import type { Indices } from './map.ts';
import { monoidOf, type OperatorOptions } from './operator.ts';
import { checkSegmented, launchReduction, reductionKernels } from './segment-totals.ts';

export const segmentReduceKernels = specialize(
  (checked, type: DataType, monoid: Monoid<unknown>, offsetType: DataType) => {
    const params = { items: input(type) };
    const source = helper({ uses: () => [from], body: ({ items }: BodyParams<typeof params>) => from<unknown>(items) });
    return reductionKernels({ name: 'segmentedReduce', params, checked, source }, type, monoid, offsetType);
  },
);

/** For `segmentedReduce`. */
export interface SegmentedReduceOptions<T extends DataType> extends OperatorOptions<T>, OutputOption<T> {}

/** Combines the elements of each segment in order. An empty one gives the identity. */
export function segmentedReduce<T extends DataType>(
  items: Buffer<T>,
  offsets: Indices,
  options: SegmentedReduceOptions<T> = {},
): Buffer<T> {
  checkOptionNames('segmentedReduce', options, ['operator', 'identity', 'out']);
  const call = 'segmentedReduce';
  const launch = checkSegmented(call, items, offsets, options.out);
  checkShape(call, 'out', options.out, [launch.segments]);
  const kernels = segmentReduceKernels(items.type, monoidOf(call, items.type, options), offsets.type);
  return produce(items, launch.segments, options.out, [items, offsets], (out) =>
    launchReduction(kernels, launch, { items }, { out }),
  );
}
