/** Keeps plans, and enqueues their passes with the tables and temporaries that they need. */

import {
  type Buffer,
  type DataType,
  type Device,
  type Kernel,
  LimitError,
  type ScalarType,
  vec2,
} from '@lockstep-gpu/core';
import { volumeOf } from '../extents.ts';
import { Recent } from '../recent.ts';
import { OVERWRITTEN, withTemporaries } from '../results.ts';
import { specialize } from '../specialize.ts';
import type { Pass } from './axis.ts';
import { type Filter, type Float, passParams, rowsOfPlanes } from './pass.ts';
import { passKernel } from './pass-kernel.ts';
import { type Problem, planPasses } from './plan.ts';
import {
  type ComplexType,
  chirp,
  longRoots,
  stageTwiddles,
  type Table,
  untanglingRoots,
  wrappedChirp,
} from './tables.ts';
import { type Budget, budgetFor } from './tiling.ts';
import { untangleKernel } from './untangle.ts';

interface Step extends Pass {
  kernelFor(filter: Filter | undefined): Kernel;
  /** With the name of the kernel's parameter. */
  readonly tables: readonly (readonly [string, Table])[];
  /** The scalars, and a place for each buffer, in the order that a launch checks fastest. */
  readonly args: Readonly<Record<string, unknown>>;
}

export interface Plan {
  readonly complex: DataType;
  readonly steps: readonly Step[];
}

export interface BoundFilter {
  readonly filter: Filter;
  readonly args: Readonly<Record<string, unknown>>;
}

function chirpSpectrum(type: Float, length: number, period: number): Table {
  const wrapped = wrappedChirp(type, length, period);
  const make = (device: Device) => {
    const shape = [period];
    const problem = { type, isReal: false, shape, size: shape, batch: 1, channels: 1, scale: 1 };
    const values: Buffer<ComplexType> = wrapped.make(device);
    runPlan(planFor(device, { ...problem, direction: 'forward' }), values, values);
    return values;
  };
  return { key: `${wrapped.key} spectrum`, make };
}

function stepOf(type: Float, pass: Pass): Step {
  const { shape, period, chirpLength } = pass;
  const step = (params: object, tables: Record<string, Table>, kernelFor: Step['kernelFor']): Step => {
    const names = ['$target', '$source', ...Object.keys(params)];
    const args = Object.fromEntries(names.map((name) => [name, pass.scalars[name]]));
    return { ...pass, args, tables: Object.entries(tables), kernelFor };
  };
  if (!shape) {
    const untangler = untangleKernel(type as ScalarType<'f32'>);
    return step(untangler.params, { $roots: longRoots(type, period) }, () => untangler);
  }
  const { source, target, route } = shape;
  const tables: Record<string, Table> = {};
  // First, since making it runs a transform that has tables of its own.
  if (route.isDouble && chirpLength) tables.$spectrum = chirpSpectrum(type, chirpLength, period);
  tables.$twiddles = stageTwiddles(shape);
  if (shape.rowTiling) tables.$rowTwiddles = stageTwiddles(rowsOfPlanes(shape)!);
  if (source.format === 'tangled' || target.format === 'tangled') tables.$roots = untanglingRoots(type, period);
  if (shape.isTwisted) tables.$roots = longRoots(type, period);
  if (shape.isFolded) tables.$foldRoots = longRoots(type, shape.channels * pass.scalars.$parts!);
  if (source.hasChirp || target.hasChirp) tables.$chirp = chirp(type, chirpLength!);
  // The plan knows the shape, so a call need only recognise its filter.
  if (pass.isFiltered)
    return step(
      passParams(type),
      tables,
      specialize((_, filter) => passKernel(shape, filter)),
    );
  const kernel = passKernel(shape, route.isDouble ? 'place' : undefined);
  return step(passParams(type), tables, () => kernel);
}

const makePlan = (problem: Problem, budget: Budget): Plan => ({
  complex: vec2(problem.type),
  steps: planPasses(problem, budget).map((pass) => stepOf(problem.type, pass)),
});

/** For each device. */
const KEPT_PLANS = 64;

const plansByDevice = new WeakMap<Device, Recent<Problem, Plan>>();

const sameLengths = (a: readonly number[], b: readonly number[]) =>
  a.length === b.length && a.every((length, i) => length === b[i]);

const sameProblem = (a: Problem, b: Problem) =>
  sameLengths(a.shape, b.shape) &&
  sameLengths(a.size, b.size) &&
  a.type.name === b.type.name &&
  a.direction === b.direction &&
  a.isReal === b.isReal &&
  a.batch === b.batch &&
  a.channels === b.channels &&
  a.scale === b.scale;

/** Ahead of the first pass, whose own temporary and tables could take gigabytes. */
function checkTemporaries({ info: { limits } }: Device, { complex, steps }: Plan): void {
  const bytes = complex.size * Math.max(0, ...steps.slice(0, -1).map(({ targetLength }) => targetLength));
  if (bytes <= limits.maxBufferBytes) return;
  throw new LimitError(
    "the size in bytes of a Fourier transform's temporary",
    bytes,
    'maxBufferBytes',
    limits.maxBufferBytes,
  );
}

export function planFor(device: Device, problem: Problem): Plan {
  const kept = plansByDevice.get(device) ?? plansByDevice.set(device, new Recent(KEPT_PLANS, sameProblem)).get(device)!;
  const known = kept.find(problem);
  if (known) return known;
  const { type, shape, size, batch, channels } = problem;
  const plan = makePlan(problem, budgetFor(device.info, type, volumeOf(shape) * batch * channels));
  checkTemporaries(device, plan);
  return kept.add({ ...problem, shape: [...shape], size: [...size] }, plan);
}

/** `out` may overlap `source`, but not the filter's buffers. */
export function runPlan({ complex, steps }: Plan, source: Buffer, out: Buffer, bound?: BoundFilter): void {
  const { device } = source;
  // Passes write to `out` from the last one that cannot work in place, unless that would spoil the source. None does
  // before a filter, which may yet be refused.
  const lastToMove = steps.findLastIndex(({ worksInPlace }, i) => !worksInPlace || steps[i - 1]?.isFiltered);
  let firstInOut = Math.max(0, lastToMove);
  if (firstInOut === 0 && out.overlaps(source) && !(out === source && steps[0]!.worksInPlace)) firstInOut = 1;

  withTemporaries((temporary) => {
    let current = source;
    for (const [i, step] of steps.entries()) {
      const isTemporary = current !== source && current !== out;
      const type = i === steps.length - 1 ? out.type : complex;
      let target = out;
      if (i < firstInOut) {
        const isReused = isTemporary && step.worksInPlace;
        target = isReused ? current : temporary(device.alloc(type, step.targetLength, OVERWRITTEN));
      }
      const args: Record<string, unknown> = { ...step.args };
      args.$target = target;
      args.$source = current;
      for (const [name, { key, make }] of step.tables) args[name] = device.cached(key, make);
      if (step.isFiltered) Object.assign(args, bound!.args);
      device.launch(step.kernelFor(bound?.filter), args, step.config);
      if (isTemporary && target !== current) current.dispose();
      current = target;
    }
    if (current !== out) out.copyFrom(current);
  });
}
