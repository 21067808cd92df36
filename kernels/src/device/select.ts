/** Keeping some of a buffer's elements, in their order. */
import {
  type Buffer,
  type DataType,
  helper,
  i32,
  input,
  type Kernel,
  kernel,
  output,
  type Params,
  type ReadonlyKernelArray,
  type ValueOf,
} from '@lockstep-gpu/core';
import { allocSlots } from '../group/look-back.ts';
import { from, type Source } from '../group/tile.ts';
import {
  checkBuffers,
  checkFunctions,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  refuse,
} from '../operands.ts';
import { OVERWRITTEN, withTemporaries } from '../results.ts';
import { specialize } from '../specialize.ts';
import {
  answered,
  type BoundMapping,
  bindMapping,
  type FirstType,
  type Inputs,
  itself,
  type Lambda,
  type LambdaOptions,
  type Mapping,
  mappedSource,
} from './lambda.ts';
import { runReduction } from './reduce.ts';
import { defineSelect } from './select-kernel.ts';

type Counts = Buffer<typeof i32>;

/** The elements that a call kept, and their number. */
export interface Selection<T extends DataType> {
  /** As long as the input. The selected elements come first. */
  readonly values: Buffer<T>;
  /** One element: how many were selected. */
  readonly count: Counts;
}

const filterKernel = specialize((checked, mapping: Mapping) =>
  defineSelect(checked, mapping, mappedSource(mapping), false),
);

/** Here the mapping's function says whether two neighbours are equal. */
const runsKernel = specialize((checked, mapping: Mapping, withIndices: boolean) => {
  const equals = mapping.lambda as (a: unknown, b: unknown) => unknown;
  const startsOf = helper({
    uses: () => [equals, answered, from],
    body({ $input0 }: { $input0: ReadonlyKernelArray<unknown> }): Source<boolean> {
      const differs = (i: number, item: unknown) => !answered(equals($input0[Math.max(i - 1, 0)], item)) || i === 0;
      return {
        one: (i) => differs(i, $input0[i]),
        four: (i) =>
          from($input0)
            .four(i)
            .map((item, lane, quad) => (lane === 0 ? differs(i, item) : !equals(quad[lane - 1], item))),
      };
    },
  });
  return defineSelect(checked, mapping, startsOf, withIndices);
});

/** Launches a kernel from `defineSelect`. The last argument holds its optional buffers. */
function runSelect<T extends DataType>(
  call: string,
  selector: Kernel,
  { inputs, tables, argumentsWith }: BoundMapping,
  out: Buffer<T> | undefined,
  { $count, $split, $indices }: { $count?: Counts; $split?: Counts; $indices?: Counts },
): Buffer<T> {
  const { device, type, length } = inputs[0] as Buffer<T>;
  checkBuffers(call, { input: inputs[0], out });
  checkType(call, 'out', out, type);
  checkShape(call, 'out', out, [length]);
  const { nt, vt } = selector.boxFor(device.info, length);
  // Even with no elements, one group has a count to write.
  const groups = Math.max(1, Math.ceil(length / (nt * vt)));
  return withTemporaries((temporary, result) => {
    const isHazard = (buffer: Buffer) => out?.overlaps(buffer);
    const standIn = (inputs.some(isHazard) || tables.some(isHazard)) && temporary(device.alloc(type, length));
    const $out = standIn ? standIn.copyFrom(out!) : (out ?? result(device.alloc(type, length, $split && OVERWRITTEN)));
    const $slots = temporary(allocSlots(device, i32, groups, nt));
    device.launch(selector, argumentsWith({ $out, $slots, $count, $split, $indices }), { groups, size: length });
    return standIn ? out!.copyFrom(standIn) : $out;
  });
}

export interface FilterOptions<T extends DataType, P extends Params> extends OutputOption<T>, LambdaOptions<P> {}

/** The elements of the first input for which `keep` holds. The rest of `out` stays as it was. */
export function compact<const I extends Inputs, P extends Params = Params>(
  inputs: I,
  keep: Lambda<I, P, unknown>,
  options: FilterOptions<FirstType<I>, P> = {},
): Selection<FirstType<I>> {
  checkOptionNames('compact', options, ['params', 'args', 'out']);
  const bound = bindMapping('compact', inputs, keep, options as LambdaOptions<Params>);
  const { device } = bound.inputs[0]!;
  return withTemporaries((_, result) => {
    const count = result(device.alloc(i32, 1, OVERWRITTEN));
    return { values: runSelect('compact', filterKernel(bound.mapping), bound, options.out, { $count: count }), count };
  });
}

const counterOf = specialize((_, keep: Mapping['lambda']) =>
  helper({ uses: () => [keep], body: (...args: never[]) => (keep(...args) ? 1 : 0) }),
);

/** The elements of the first input for which `keep` holds, then the others. Both parts keep their order. */
export function partition<const I extends Inputs, P extends Params = Params>(
  inputs: I,
  keep: Lambda<I, P, unknown>,
  options: FilterOptions<FirstType<I>, P> = {},
): Selection<FirstType<I>> {
  checkOptionNames('partition', options, ['params', 'args', 'out']);
  const bound = bindMapping('partition', inputs, keep, options as LambdaOptions<Params>);
  const { mapping } = bound;
  return bound.inputs[0]!.device.scope(() => {
    const counting = { ...bound, mapping: { ...mapping, lambda: counterOf(mapping.lambda) } };
    const total = { monoid: { type: i32 }, commutative: true, finish: itself, type: i32 };
    const count = runReduction<typeof i32>('partition', counting, total, undefined);
    return { values: runSelect('partition', filterKernel(mapping), bound, options.out, { $split: count }), count };
  });
}

/** For `unique` and `runLengthEncode`. */
export interface RunOptions<T extends DataType> extends OutputOption<T> {
  /** Whether an element continues the run of the one before it. By default `===`, so that every NaN is a run. */
  readonly equals?: ((before: ValueOf<T>, item: ValueOf<T>) => boolean) | undefined;
}

const same = (a: unknown, b: unknown) => a === b;

export function bindRuns<T extends DataType>(call: string, items: Buffer<T>, { equals }: RunOptions<T>): BoundMapping {
  checkBuffers(call, { items });
  checkFunctions(call, { equals });
  if (!equals && items.type.kind !== 'scalar') {
    throw refuse(call, `values of ${items.type.name} cannot be compared. Give an \`equals\` function.`);
  }
  return bindMapping(call, items, equals ?? same);
}

/** The first element of each run of equal ones. Sort first to get each value once. */
export function unique<T extends DataType>(items: Buffer<T>, options: RunOptions<T> = {}): Selection<T> {
  checkOptionNames('unique', options, ['equals', 'out']);
  const bound = bindRuns('unique', items, options);
  return withTemporaries((_, result) => {
    const count = result(items.device.alloc(i32, 1, OVERWRITTEN));
    const selector = runsKernel(bound.mapping, false);
    return { values: runSelect('unique', selector, bound, options.out, { $count: count }), count };
  });
}

/** As `unique`, and writes where each run starts to the first elements of `$indices`. For use in a scope. */
function findRuns<T extends DataType>(
  call: string,
  bound: BoundMapping,
  out: Buffer<T> | undefined,
  $indices: Counts,
): Selection<T> {
  const count = $indices.device.alloc(i32, 1, OVERWRITTEN);
  return { values: runSelect(call, runsKernel(bound.mapping, true), bound, out, { $count: count, $indices }), count };
}

const lengthsKernel = kernel({
  name: 'runLengths',
  params: { lengths: output(i32), starts: input(i32), count: input(i32) },
  launchBox: { default: { nt: 256, vt: 4 } },
  checked: false,
  body({ lengths, starts, count }, gpu, { nt, vt }) {
    const runs = count[0]!;
    for (const step of gpu.unroll(vt)) {
      const i = (gpu.groupId.x * vt + step) * nt + gpu.localId.x;
      if (i < lengths.length) lengths[i] = i < runs ? (i + 1 < runs ? starts[i + 1]! : lengths.length) - starts[i]! : 0;
    }
  },
});

/** The first element and the length of each run. */
export interface Runs<T extends DataType> extends Selection<T> {
  /** As long as the input: the length of each run, then zeros. */
  readonly lengths: Counts;
}

/** The first element and the length of each run of equal elements. */
export function runLengthEncode<T extends DataType>(items: Buffer<T>, options: RunOptions<T> = {}): Runs<T> {
  checkOptionNames('runLengthEncode', options, ['equals', 'out']);
  const bound = bindRuns('runLengthEncode', items, options);
  const { device, length } = items;
  return device.scope(() => {
    const [starts, lengths] = [device.alloc(i32, length, OVERWRITTEN), device.alloc(i32, length, OVERWRITTEN)];
    const { values, count } = findRuns('runLengthEncode', bound, options.out, starts);
    device.launch(lengthsKernel, { lengths, starts, count }, { items: length });
    return { values, lengths, count };
  });
}
