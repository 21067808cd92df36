import { type Buffer, type DataType, i32 } from '@lockstep-gpu/core';
import { checkBuffers, checkOptionNames, checkShape } from '../operands.ts';
import { monoidOf, type OperatorOptions } from './operator.ts';
import { segmentedReduce } from './segmented-reduce.ts';
import { bindRuns, findRuns, type RunOptions } from './select.ts';

/** For `reduceByKey`. */
export interface ReduceByKeyOptions<K extends DataType, V extends DataType>
  extends OperatorOptions<V>,
    Pick<RunOptions<K>, 'equals'> {}

/** `keys` and `values` are as long as the input, and the runs come first. */
export interface ReducedRuns<K extends DataType, V extends DataType> {
  readonly keys: Buffer<K>;
  readonly values: Buffer<V>;
  /** One element: the number of runs. */
  readonly count: Buffer<typeof i32>;
}

/** For each run of equal keys, its first key and its values, combined in order. */
export function reduceByKey<K extends DataType, V extends DataType>(
  keys: Buffer<K>,
  values: Buffer<V>,
  options: ReduceByKeyOptions<K, V> = {},
): ReducedRuns<K, V> {
  checkOptionNames('reduceByKey', options, ['equals', 'operator', 'identity']);
  checkBuffers('reduceByKey', { keys, values: values ?? null });
  checkShape('reduceByKey', 'values', values, [keys.length]);
  monoidOf('reduceByKey', values.type, options);
  const { equals, operator, identity } = options;
  const bound = bindRuns('reduceByKey', keys, { equals });
  return keys.device.scope(() => {
    // The segments past the last run are empty.
    const offsets = keys.device.alloc(i32, keys.length + 1).fill(keys.length);
    const runs = findRuns<K>('reduceByKey', bound, undefined, offsets);
    return { keys: runs.values, values: segmentedReduce(values, offsets, { operator, identity }), count: runs.count };
  });
}
