import { type Buffer, f32, f64, gpu, helper, i32, type Params, type ScalarType, u32 } from '@lockstep-gpu/core';
import {
  checkBuffers,
  checkCounts,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  refuse,
} from '../operands.ts';
import { produce } from '../results.ts';
import { countBins } from './count-bins.ts';
import {
  type BoundMapping,
  bindMapping,
  type Inputs,
  itself,
  type Lambda,
  type LambdaOptions,
  type Mapping,
} from './lambda.ts';
import { limitsOf } from './statistics.ts';

interface Range {
  readonly low: number;
  readonly high: number;
  readonly bins: number;
  /** Bins to a unit for floats, and units to a bin for integers. */
  readonly scale: number;
}

const floatBin = (x: number, _: number, { low, high, bins, scale }: Range) =>
  x >= low && x < high && !Number.isNaN(x) ? Math.min((x - low) * scale, bins - 1) : -1;

// The `high` of integers is the last one in the range, since the next may not fit their type.
const wholeBin = helper({
  uses: () => [gpu],
  body: (x: number, _: number, { low, high, scale }: Range) =>
    x >= low && x <= high ? gpu.i32(Math.floor(gpu.u32(x - low) / scale)) : -1,
});
const fractionalBin = helper({
  uses: () => [gpu],
  body: (x: number, _: number, { low, high, bins }: Range) =>
    x >= low && x <= high
      ? gpu.i32((gpu.u64(gpu.u32(x - low)) * gpu.u64(bins)) / (gpu.u64(gpu.u32(high - low)) + 1n))
      : -1,
});

function bindRange(items: Inputs, range: readonly [number, number], bins: number): BoundMapping {
  const { type } = bindMapping('histogram', items, itself).inputs[0]!;
  if (Array.isArray(items) || type.kind !== 'scalar' || type.name === 'i64' || type.name === 'u64') {
    throw refuse(
      'histogram',
      '`range` needs one buffer of floats, or of integers up to 32 bits. Give `binOf` instead.',
    );
  }
  const [low, high] = Array.isArray(range) ? range : [0, 0];
  if (!(Number.isFinite(low) && Number.isFinite(high) && low < high)) {
    throw refuse('histogram', '`range` must be [low, high], two finite numbers with low below high');
  }
  const bind = (lambda: Mapping['lambda'], edge: ScalarType, unit: ScalarType, args: Omit<Range, 'bins'>) =>
    bindMapping('histogram', items, lambda, {
      params: { low: edge, high: edge, scale: unit, bins: i32 },
      args: { ...args, bins },
    });
  if (type.name.startsWith('f')) {
    const float = type.name === 'f64' ? f64 : f32;
    const scale = bins / (high - low);
    if (![low, high, high - low, scale].every((value) => Number.isFinite(float === f32 ? Math.fround(value) : value))) {
      throw refuse(
        'histogram',
        `\`range\` is [${low}, ${high}], too wide or too narrow for ${float.name}. Give \`binOf\` instead.`,
      );
    }
    return bind(floatBin, float, float, { low, high, scale });
  }
  const edge = type.name === 'u32' ? u32 : i32;
  const [least, greatest] = limitsOf(edge);
  if (!Number.isInteger(low) || !Number.isInteger(high) || low < least || high - 1 > greatest) {
    throw refuse(
      'histogram',
      `\`range\` is [${low}, ${high}], but that of ${type.name} takes integers within ${edge.name}`,
    );
  }
  const width = (high - low) / bins;
  const isWhole = Number.isInteger(width) && width < 2 ** 32;
  return bind(isWhole ? wholeBin : fractionalBin, edge, u32, { low, high: high - 1, scale: isWhole ? width : 0 });
}

export interface HistogramOptions<I, P extends Params> extends OutputOption<typeof i32>, LambdaOptions<P> {
  readonly bins: number;
  /** The bins divide the values from `low` up to but not including `high` evenly. */
  readonly range?: readonly [low: number, high: number] | undefined;
  /** Gives each element's bin, which is rounded down. Without this or `range`, an element is its own bin. */
  readonly binOf?: Lambda<I, P, number> | undefined;
}

/** How many elements fall in each bin. Those that fall in none, NaN among them, are not counted. */
export function histogram<const I extends Inputs, P extends Params = Params>(
  inputs: I,
  options: HistogramOptions<I, P>,
): Buffer<typeof i32> {
  checkOptionNames('histogram', options, ['bins', 'range', 'binOf', 'params', 'args', 'out']);
  const { bins, range, binOf, out } = options ?? {};
  checkCounts('histogram', { bins });
  if (range && binOf) throw refuse('histogram', 'both `range` and `binOf` are given. Leave one out.');
  const bound = range
    ? bindRange(inputs, range, bins)
    : bindMapping('histogram', inputs, binOf ?? itself, options as LambdaOptions<Params>);
  const { device, type } = bound.inputs[0]!;
  if (!binOf && (type.kind !== 'scalar' || bound.inputs.length > 1)) {
    throw refuse('histogram', 'only the elements of one buffer of scalars are their own bins. Give `binOf`.');
  }
  checkBuffers('histogram', { input: bound.inputs[0], out });
  checkType('histogram', 'out', out, i32);
  checkShape('histogram', 'out', out, [bins]);
  return produce({ device, type: i32 }, bins, out, [...bound.inputs, ...bound.tables], (counts) =>
    countBins(bound, 'one', counts === out ? out.fill(0) : counts, bins, counts !== out),
  );
}
