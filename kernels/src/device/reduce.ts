import {
  type Buffer,
  type DataType,
  i32,
  type Kernel,
  type KernelArray,
  kernel,
  output,
  type Params,
  type ValueOf,
} from '@lockstep-gpu/core';
import { asStored, complete, groupReduce, type Monoid } from '../group/scan.ts';
import { loadBlocked, loadStriped, tileOf } from '../group/tile.ts';
import { checkBuffers, checkKind, checkOptionNames, checkShape, checkType, type OutputOption } from '../operands.ts';
import { OVERWRITTEN, produce, withTemporaries } from '../results.ts';
import { itemsWithin, specialize } from '../specialize.ts';
import {
  type BoundMapping,
  bindMapping,
  type FirstType,
  hasTables,
  type Inputs,
  itself,
  type Lambda,
  type LambdaOptions,
  type Mapping,
  mappedSource,
  mappingParams,
  resultType,
} from './lambda.ts';
import { monoidOf, type OperatorOptions } from './operator.ts';

interface Reduction {
  readonly monoid: Monoid<unknown>;
  readonly commutative: boolean;
  /** Makes the result, of `type`, from the total. */
  readonly finish: (total: never) => unknown;
  readonly type: DataType;
}

/** Each group reduces `$share` consecutive tiles to one element of `$out`. */
const reduceKernel = specialize((checked, mapping: Mapping, reduction: Reduction) => {
  const { monoid, commutative, finish, type } = reduction;
  const sourceOf = mappedSource(mapping);
  const inputBytes = mapping.types.reduce((bytes, { size }) => bytes + Math.max(size, 4), 0);
  const vt = commutative ? (inputBytes > 16 ? 4 : inputBytes > 8 ? 8 : 16) : itemsWithin(48, monoid.type);
  const reducer = kernel({
    name: 'reduce',
    params: { $out: output(type), $share: i32, ...mappingParams(mapping) },
    // One group takes on up to `alone` tiles, to spare a second launch.
    launchBox: {
      default: { nt: monoid.type.size > 48 ? 32 : 256, vt, groups: 8192, alone: 4 },
      javascript: { nt: 16, groups: 64, alone: 64 },
      'cuda:nvidia': commutative && inputBytes === 4 ? { vt: 32 } : {},
    },
    checked: checked || hasTables(mapping),
    uses: () => [
      monoid,
      commutative,
      finish,
      sourceOf,
      asStored,
      complete,
      tileOf,
      loadBlocked,
      loadStriped,
      groupReduce,
    ],
    body(args, gpu, { nt, vt }) {
      const { type, typed, operator, identity } = complete(monoid);
      const mapped = sourceOf(args);
      const source = {
        one: (index: number) => asStored(type, mapped.one(index)),
        four: (index: number) => mapped.four(index).map((item) => typed(item)),
      };
      const first = gpu.groupId.x * args.$share;
      const end = Math.min(first + args.$share, Math.ceil(mapped.length / (nt * vt)));
      let total = identity;
      for (let index = first; index < end; index++) {
        const tile = tileOf(mapped.length, vt, index);
        if (!commutative) {
          const stage: KernelArray<unknown> = gpu.shared(type, nt * vt);
          total = operator(total, groupReduce(loadBlocked(stage, source, tile, identity).reduce(operator), monoid));
        } else if (tile.count === nt * vt) {
          const quads = gpu.unroll(vt / 4).map((step) => source.four(tile.start + (step * nt + gpu.localId.x) * 4));
          total = operator(total, quads.map((quad) => quad.reduce(operator)).reduce(operator));
        } else {
          total = operator(total, loadStriped(source, tile, identity).reduce(operator));
        }
      }
      if (commutative) total = groupReduce(total, monoid);
      if (gpu.localId.x === 0) (args.$out as KernelArray<unknown>)[gpu.groupId.x] = finish(total as never);
    },
  });
  return reducer as Kernel<Params, { groups: number; alone: number }>;
});

/** The kernel for one launch, and the two for a pair. For a plain sum all three are one. */
const reduceKernels = specialize((_, mapping: Mapping, reduction: Reduction) => {
  const { type } = reduction.monoid;
  return {
    whole: reduceKernel(mapping, reduction),
    partial: reduceKernel(mapping, { ...reduction, finish: itself, type }),
    last: reduceKernel({ types: [type], lambda: itself, params: {} }, reduction),
  };
});

/** Reduces a mapping's results into `out`, or a new buffer of one element. */
export function runReduction<T extends DataType>(
  call: string,
  { mapping, inputs, tables, argumentsWith }: BoundMapping,
  reduction: Reduction,
  out: Buffer<T> | undefined,
): Buffer<T> {
  const { device, length } = inputs[0]!;
  checkBuffers(call, { input: inputs[0], out });
  checkType(call, 'out', out, reduction.type);
  checkShape(call, 'out', out, [1]);
  const { type } = reduction.monoid;
  const { whole, partial, last } = reduceKernels(mapping, reduction);
  const { nt, vt, groups, alone } = whole.boxFor(device.info);
  const tiles = Math.ceil(length / (nt * vt));
  return produce({ device, type: reduction.type as T }, 1, out, [...inputs, ...tables], ($out) => {
    if (tiles <= alone) return device.launch(whole, argumentsWith({ $out, $share: tiles }), { groups: 1 });
    withTemporaries((temporary) => {
      const $share = Math.ceil(tiles / groups);
      const totals = temporary(device.alloc(type, Math.ceil(tiles / $share), OVERWRITTEN));
      device.launch(partial, argumentsWith({ $out: totals, $share }), { groups: totals.length });
      device.launch(last, { $input0: totals, $out, $share: totals.length }, { groups: 1 });
    });
  });
}

/** For `reduce`. */
export interface ReduceOptions<T extends DataType> extends OperatorOptions<T>, OutputOption<T> {
  /** Promises that `operator` is commutative too, which is a little faster. */
  readonly commutative?: boolean | undefined;
}

function reductionOf<T extends DataType>(call: string, type: T, options: ReduceOptions<T>): Reduction {
  checkKind(call, 'commutative', options.commutative, 'boolean');
  const commutative = options.commutative ?? !options.operator;
  return { monoid: monoidOf(call, type, options), commutative, finish: itself, type };
}

/** Combines the elements in order, into a buffer of one element. That is the identity if there are none. */
export function reduce<T extends DataType>(items: Buffer<T>, options: ReduceOptions<T> = {}): Buffer<T> {
  checkOptionNames('reduce', options, ['operator', 'identity', 'commutative', 'out']);
  const bound = bindMapping('reduce', items, itself);
  return runReduction('reduce', bound, reductionOf('reduce', items.type, options), options.out);
}

export interface MapReduceOptions<T extends DataType, P extends Params> extends ReduceOptions<T>, LambdaOptions<P> {
  /** The type of the function's results: by default that of `out`, or else of the first input. */
  readonly type?: T | undefined;
}

/** Reduces a function of the inputs' elements in one pass, storing nothing in between. */
export function mapReduce<const I extends Inputs, T extends DataType = FirstType<I>, P extends Params = Params>(
  inputs: I,
  lambda: Lambda<I, P, NoInfer<ValueOf<T>> | boolean>,
  options: MapReduceOptions<T, P> = {},
): Buffer<T> {
  checkOptionNames('mapReduce', options, ['type', 'operator', 'identity', 'commutative', 'params', 'args', 'out']);
  const bound = bindMapping('mapReduce', inputs, lambda, options as LambdaOptions<Params>);
  const type = resultType('mapReduce', options, bound.inputs[0]!) as T;
  return runReduction('mapReduce', bound, reductionOf('mapReduce', type, options), options.out);
}
