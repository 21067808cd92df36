import {
  type Buffer,
  type DataType,
  i32,
  inout,
  input,
  type KernelArray,
  kernel,
  output,
  type Params,
  type ReadonlyKernelArray,
  type ScalarType,
  u32,
  type ValueOf,
} from '@lockstep-gpu/core';
import { copyTile, into, tileOf } from '../group/tile.ts';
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
import { apartFrom, produce, withTemporaries } from '../results.ts';
import { specialize } from '../specialize.ts';
import {
  type BoundMapping,
  bindMapping,
  type FirstType,
  hasTables,
  type Inputs,
  type Lambda,
  type LambdaOptions,
  type Mapping,
  mappedSource,
  mappingParams,
  resultType,
} from './lambda.ts';

const mapKernel = specialize((checked, name: string, mapping: Mapping, type: DataType) => {
  const types = [type, ...mapping.types];
  // A thread takes four scalars, or as many narrow ones as keep 16 bytes in flight.
  const vt = types.every(({ kind }) => kind === 'scalar')
    ? Math.max(16 / Math.max(...types.map(({ size }) => size)), 4)
    : 1;
  const sourceOf = mappedSource(mapping);
  return kernel({
    name,
    params: { $out: output(type), ...mappingParams(mapping) } as Params,
    launchBox: { default: { nt: vt > 4 ? 128 : 256, vt } },
    checked: checked || hasTables(mapping),
    uses: () => [sourceOf, tileOf, copyTile, into],
    body(args, _gpu, { vt }) {
      const source = sourceOf(args);
      copyTile(into(args.$out as KernelArray<unknown>), source, tileOf(source.length, vt));
    },
  });
});

export function runMapping<T extends DataType>(call: string, bound: BoundMapping, type: T, out: Buffer<T> | undefined) {
  const { mapping, inputs, tables, argumentsWith } = bound;
  const { device, length } = inputs[0]!;
  checkType(call, 'out', out, type);
  checkShape(call, 'out', out, [length]);
  const hazards = [...inputs.filter((buffer) => buffer !== out), ...tables];
  return produce({ device, type }, length, out, hazards, ($out) =>
    device.launch(mapKernel(call, mapping, type), argumentsWith({ $out }), { items: length }),
  );
}

export interface MapOptions<T extends DataType, P extends Params> extends OutputOption<T>, LambdaOptions<P> {
  /** The type of the results: by default that of `out`, or else of the first input. */
  readonly type?: T | undefined;
}

/** `out[i] = lambda(a[i], b[i], …, i, args)`, in one pass. */
export function map<const I extends Inputs, T extends DataType = FirstType<I>, P extends Params = Params>(
  inputs: I,
  lambda: Lambda<I, P, NoInfer<ValueOf<T>> | boolean>,
  options: MapOptions<T, P> = {},
): Buffer<T> {
  checkOptionNames('map', options, ['type', 'params', 'args', 'out']);
  const bound = bindMapping('map', inputs, lambda, options as LambdaOptions<Params>);
  return runMapping('map', bound, resultType('map', options, bound.inputs[0]!) as T, options.out);
}

export const product = (a: number, b: number): number => a * b;

/** A buffer of i32 or u32. */
export type Indices = Buffer<ScalarType<'i32'>> | Buffer<ScalarType<'u32'>>;

const lookUp = (index: number, _: number, { items }: { items: ReadonlyKernelArray<unknown> }) => items[index];

/** `out[i] = items[indices[i]]`. An index out of range fails the launch. */
export function gather<T extends DataType>(
  items: Buffer<T>,
  indices: Indices,
  options: OutputOption<T> = {},
): Buffer<T> {
  const out = outOf('gather', options);
  checkBuffers('gather', { items, indices: indices ?? null, out });
  checkType('gather', 'indices', indices, i32, u32);
  const bound = bindMapping('gather', indices, lookUp, { params: { items: input(items.type) }, args: { items } });
  return runMapping('gather', bound, items.type, out);
}

const scatterKernel = specialize((_, type: DataType, index: ScalarType<'i32' | 'u32'>) =>
  kernel({
    name: 'scatter',
    params: { out: inout(type), items: input(type), indices: input(index) },
    body({ out, items, indices }, gpu) {
      out[indices[gpu.globalId.x]!] = items[gpu.globalId.x]!;
    },
  }),
);

/** For `scatter`. */
export interface ScatterOptions<T extends DataType> extends OutputOption<T> {
  /** The length of a new, zeroed result; that of `items` by default. */
  readonly length?: number | undefined;
}

/**
 * `out[indices[i]] = items[i]`; the rest of `out` stays as it was. An index out of range fails the launch. Where an
 * index repeats, each scalar of that element comes from one of the items sent there.
 */
export function scatter<T extends DataType>(
  items: Buffer<T>,
  indices: Indices,
  options: ScatterOptions<T> = {},
): Buffer<T> {
  checkOptionNames('scatter', options, ['length', 'out']);
  const { out, length } = options;
  checkBuffers('scatter', { items, indices: indices ?? null, out });
  checkType('scatter', 'indices', indices, i32, u32);
  checkType('scatter', 'out', out, items.type);
  checkShape('scatter', 'indices', indices, [items.length]);
  if (length !== undefined) checkCounts('scatter', { length });
  if (out && length !== undefined) throw refuse('scatter', 'both `out` and `length` are given. Leave out `length`.');
  const { device, type } = items;
  return withTemporaries((temporary, result) => {
    const args = {
      items: apartFrom(out, items, temporary),
      indices: apartFrom(out, indices, temporary),
      out: out ?? result(device.alloc(type, length ?? items.length)),
    };
    device.launch(scatterKernel(type, indices.type), args as never, { threads: items.length });
    return args.out;
  });
}
