/** Fields of several components, which lie end to end in one buffer: every x, then every y, then every z. */

import {
  type Buffer,
  gpu,
  helper,
  i32,
  input,
  type KernelArray,
  kernel,
  output,
  type Params,
  type ReadonlyKernelArray,
  type ScalarType,
} from '@lockstep-gpu/core';
import { stacked } from '../extents.ts';
import { copyTile, type Tile, tileOf } from '../group/tile.ts';
import {
  checkBuffers,
  checkCounts,
  checkOperands,
  checkOptionNames,
  checkShape,
  type OutputOption,
  outOf,
  refuse,
} from '../operands.ts';
import { produce } from '../results.ts';
import { specialize } from '../specialize.ts';
import { type ComponentsOption, checkFloats, type FloatType } from './shapes.ts';

interface Cellwise {
  readonly name: string;
  /** How many components each input has, and the result. */
  readonly inputs: readonly number[];
  readonly outputs: number;
  /** A kernel function from the inputs' components in a cell to those of the result. */
  readonly apply: (...cells: number[][]) => number[];
}

const NAMES = ['a', 'b'] as const;

/** Writes a tile of narrow cells in aligned quads, wherever each component starts. */
const storeThroughStage = helper({
  uses: () => [gpu],
  body(
    out: KernelArray<number>,
    cells: number,
    components: number,
    cellAt: (i: number) => number[],
    { start, count, vt }: Tile,
  ) {
    const [thread, nt] = [gpu.localId.x, gpu.groupSize.x];
    const results = gpu.unroll(0, nt * vt, nt).map((first) => cellAt(start + Math.min(first + thread, count - 1)));
    const stage = gpu.shared(gpu.typeOf(results[0]![0]!), components * nt * vt);
    for (const c of gpu.unroll(components))
      for (const k of gpu.unroll(vt)) stage[(c * vt + k) * nt + thread] = results[k]![c]!;
    gpu.barrier();
    for (const c of gpu.unroll(components)) {
      const first = c * cells + start;
      const lead = Math.min(-first & 3, count);
      const quads = (count - lead) >> 2;
      const at = (i: number) => stage[c * nt * vt + i]!;
      const own = lead + 4 * thread;
      if (thread < quads)
        gpu.store4(
          out,
          (first + own) & -4,
          gpu.unroll(4).map((k) => at(own + k)),
        );
      const edge = thread < lead ? thread : thread + 4 * quads;
      if (edge < count) out[first + edge] = at(edge);
    }
  },
});

/** Four cells at a time where every component then starts aligned. Otherwise neighbouring threads take neighbouring cells. */
const cellKernel = specialize(
  (_, { name, inputs, outputs, apply }: Cellwise, types: ScalarType[], vt: 3 | 4, isStaged: boolean) => {
    const fields: Params = Object.fromEntries(types.map((type, k) => [NAMES[k], input(type)]));
    return kernel({
      name,
      params: { out: output(types[0]!), cells: i32, ...fields },
      launchBox: { default: { nt: isStaged ? 128 : 256, vt } },
      checked: false,
      uses: () => [NAMES, inputs, outputs, apply, isStaged, copyTile, storeThroughStage, tileOf],
      body(args, gpu, { vt }) {
        const [out, cells] = [args.out as KernelArray<number>, args.cells];
        const load = <T>(at: (field: ReadonlyKernelArray<number>, start: number) => T) =>
          inputs.map((count, k) => gpu.unroll(count).map((c) => at((args as never)[NAMES[k]!], c * cells)));
        const source = {
          one: (i: number) => apply(...load((field, start) => field[start + i]!)),
          four(i: number) {
            const quads = load((field, start) => gpu.load4(field as KernelArray<number>, start + i));
            return gpu.unroll(4).map((step) => apply(...quads.map((field) => field.map((quad) => quad[step]!))));
          },
        };
        if (isStaged) return storeThroughStage(out, cells, outputs, source.one, tileOf(cells, vt));
        const sink = {
          one(i: number, cell: number[]) {
            for (const c of gpu.unroll(outputs)) out[c * cells + i] = cell[c]!;
          },
          four(i: number, results: readonly number[][]) {
            for (const c of gpu.unroll(outputs)) {
              const values = results.map((cell) => cell[c]!);
              gpu.store4(out, c * cells + i, values);
            }
          },
        };
        copyTile(sink, source, tileOf(cells, vt));
      },
    });
  },
);

function runCellwise<T extends ScalarType>(
  operation: Cellwise,
  fields: readonly [Buffer<T>, ...Buffer<ScalarType>[]],
  cells: number,
  out: Buffer<T> | undefined,
): Buffer<T> {
  const [a, b] = fields;
  checkShape(operation.name, 'out', out, stacked([cells], operation.outputs));
  const types = fields.map(({ type }) => type);
  const isAligned = cells % 4 === 0 || operation.inputs.every((components) => components === 1);
  // Without narrow storage, each element that is stored by itself costs two atomics.
  const isStaged = !isAligned && a.type.size < 4 && !a.device.info.features.narrowStorage;
  const mapper = cellKernel(operation, types, isAligned ? 4 : 3, isStaged);
  // A thread reads all of a cell before it writes any, so `out` may be an input itself.
  const hazards = fields.filter((field) => field !== out);
  return produce(a, cells * operation.outputs, out, hazards, (result) =>
    a.device.launch(mapper, { out: result, cells, a, ...(b && { b }) } as never, { items: cells }),
  );
}

function onVectors<T extends FloatType>(
  operation: Cellwise,
  fields: { a: Buffer<T>; b?: Buffer<T> },
  options: OutputOption<T>,
) {
  const { name } = operation;
  const out = outOf(name, options);
  const { a, b } = fields;
  checkFloats(name, fields, out);
  if (a.length % 3 !== 0) throw refuse(name, `\`a\` has ${a.length} elements, where a multiple of 3 is needed`);
  checkShape(name, 'b', b, [a.length / 3, 3]);
  return runCellwise(operation, b ? [a, b] : [a], a.length / 3, out);
}

const dotOf = (a: number[], b: number[]) => a[0]! * b[0]! + a[1]! * b[1]! + a[2]! * b[2]!;

const DOT: Cellwise = {
  name: 'vectorDot',
  inputs: [3, 3],
  outputs: 1,
  apply: helper({ uses: () => [dotOf], body: (a: number[], b: number[]) => [dotOf(a, b)] }),
};

const CROSS: Cellwise = {
  name: 'vectorCross',
  inputs: [3, 3],
  outputs: 3,
  apply: (a, b) => [1, 2, 3].map((next) => a![next % 3]! * b![(next + 1) % 3]! - a![(next + 1) % 3]! * b![next % 3]!),
};

const NORMALIZE: Cellwise = {
  name: 'vectorNormalize',
  inputs: [3],
  outputs: 3,
  apply: helper({
    uses: () => [gpu, dotOf],
    body(vector: number[]) {
      // Squares would overflow or vanish at the ends of the range, so an exact factor first brings them in.
      const size = vector.map((x) => Math.abs(x)).reduce((a, b) => a + b);
      const [type, far] = [gpu.typeOf(size), gpu.typeOf(size) === gpu.f64 ? 2 ** 300 : 2 ** 40];
      const factor = size > far ? gpu.cast(type, far ** -2) : size < 1 / far ? gpu.cast(type, far ** 2) : 1;
      const scaled = vector.map((x) => x * factor);
      const inverse = size === 0 ? 0 : 1 / Math.sqrt(dotOf(scaled, scaled));
      return scaled.map((x) => x * inverse);
    },
  }),
};

/** The dot product in each cell of two vector fields: a scalar field. */
export const vectorDot = <T extends FloatType>(a: Buffer<T>, b: Buffer<T>, options: OutputOption<T> = {}): Buffer<T> =>
  onVectors(DOT, { a, b }, options);

/** The cross products of two vector fields, cell by cell. */
export const vectorCross = <T extends FloatType>(
  a: Buffer<T>,
  b: Buffer<T>,
  options: OutputOption<T> = {},
): Buffer<T> => onVectors(CROSS, { a, b }, options);

/** Each vector at unit length. Zero vectors stay zero. */
export const vectorNormalize = <T extends FloatType>(a: Buffer<T>, options: OutputOption<T> = {}): Buffer<T> =>
  onVectors(NORMALIZE, { a }, options);

/** The components of a 3×3 tensor. Each one is unrolled. */
const MOST_MASKED = 9;

const masked = helper({
  uses: () => [gpu],
  body: (cell: number[], [keep]: number[]) => cell.map((x) => (keep ? x : gpu.cast(gpu.typeOf(x), 0))),
});

/** For `mask`. */
export interface MaskOptions<T extends ScalarType> extends OutputOption<T>, ComponentsOption {}

/** The field, with zeros in the cells where `keep` is 0. `keep` has an element of any scalar type for each cell. */
export function mask<T extends ScalarType>(
  field: Buffer<T>,
  keep: Buffer<ScalarType>,
  options: MaskOptions<T> = {},
): Buffer<T> {
  checkOptionNames('mask', options, ['components', 'out']);
  const { components = 1, out } = options;
  checkOperands('mask', { field }, out);
  checkOperands('mask', { keep }, undefined);
  checkBuffers('mask', { field, keep });
  checkCounts('mask', { components });
  if (components < 1 || components > MOST_MASKED) {
    throw refuse('mask', `it takes 1 to ${MOST_MASKED} components, not ${components}`);
  }
  checkShape('mask', 'field', field, stacked([keep.length], components));
  const operation = { name: 'mask', inputs: [components, 1], outputs: components, apply: masked };
  return runCellwise(operation, [field, keep], keep.length, out);
}
