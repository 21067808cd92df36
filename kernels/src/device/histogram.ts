import {
  type Buffer,
  f32,
  f64,
  gpu,
  helper,
  i32,
  inout,
  type Kernel,
  type KernelArray,
  kernel,
  type Params,
  type ScalarType,
  u32,
} from '@lockstep-gpu/core';
import { tileOf } from '../group/tile.ts';
import {
  checkBuffers,
  checkCounts,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  refuse,
} from '../operands.ts';
import { specialize } from '../specialize.ts';
import {
  type BoundMapping,
  bindMapping,
  hasTables,
  type Inputs,
  itself,
  type Lambda,
  type LambdaOptions,
  type Mapping,
  mappedSource,
  mappingParams,
} from './lambda.ts';
import { limitsOf } from './statistics.ts';

/** The most bins that a group counts in shared memory. */
const SHARED_BINS = 4096;

/**
 * `shared` and `global` say where the counting happens. The function gives a bin, which may be out of range; or with
 * `several`, an array of bins that are all in range.
 */
type Counting = 'shared' | 'global' | 'several';

const histogramKernel = specialize((checked, mapping: Mapping, counting: Counting) => {
  const sourceOf = mappedSource<number | number[]>(mapping);
  const counter = kernel({
    name: 'histogram',
    params: { $counts: inout(i32), $bins: i32, ...mappingParams(mapping) },
    launchBox: {
      default: { nt: 256, vt: mapping.types.length > 1 ? 8 : 16, groups: 1024 },
      javascript: { nt: 64, groups: 1 },
    },
    checked: checked || hasTables(mapping),
    uses: () => [sourceOf, counting, tileOf, SHARED_BINS],
    body(args, gpu, { nt, vt }) {
      const { $counts, $bins } = args;
      const source = sourceOf(args);
      const thread = gpu.localId.x;
      const counts: KernelArray<number> = counting === 'global' ? $counts : gpu.shared(gpu.i32, SHARED_BINS);
      const count = (found: number | number[]) => {
        if (counting === 'several') for (const bin of found as number[]) gpu.atomicAdd(counts, bin, 1);
        else if ((found as number) >= 0 && (found as number) < $bins && !Number.isNaN(found)) {
          gpu.atomicAdd(counts, gpu.i32(found as number), 1);
        }
      };

      if (counting !== 'global') {
        for (let bin = thread; bin < $bins; bin += nt) counts[bin] = 0;
        gpu.barrier();
      }
      for (let index = gpu.groupId.x; index < Math.ceil(source.length / (nt * vt)); index += gpu.groupCount.x) {
        const tile = tileOf(source.length, vt, index);
        if (tile.count === nt * vt) {
          const quads = gpu.unroll(vt / 4).map((step) => source.four(tile.start + (step * nt + thread) * 4));
          for (const quad of quads) for (const found of quad) count(found);
        } else {
          for (let i = thread; i < tile.count; i += nt) count(source.one(tile.start + i));
        }
      }
      if (counting !== 'global') {
        gpu.barrier();
        for (let bin = thread; bin < $bins; bin += nt) if (counts[bin]! > 0) gpu.atomicAdd($counts, bin, counts[bin]!);
      }
    },
  });
  return counter as Kernel<Params, { groups: number }>;
});

/** Adds to the first `$bins` elements of `$counts`. */
export function countBins(
  { mapping, inputs, argumentsWith }: BoundMapping,
  counting: Counting,
  $counts: Buffer,
  $bins: number,
) {
  const { device, length } = inputs[0]!;
  const counter = histogramKernel(mapping, counting);
  const { nt, vt, groups } = counter.boxFor(device.info);
  device.launch(counter, argumentsWith({ $counts, $bins }), {
    groups: Math.min(groups, Math.ceil(length / (nt * vt))),
  });
}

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
  return device.scope(() => {
    const isDirect = out && ![...bound.inputs, ...bound.tables].some((buffer) => buffer.overlaps(out));
    const counts = isDirect ? out.fill(0) : device.alloc(i32, bins);
    countBins(bound, bins <= SHARED_BINS ? 'shared' : 'global', counts, bins);
    return out && !isDirect ? out.copyFrom(counts) : counts;
  });
}
