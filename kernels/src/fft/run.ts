/** Keeps plans, and enqueues their passes with the tables and temporaries that they need. */
import { type Buffer, type DataType, type Device, type Kernel, vec2 } from '@lockstep-gpu/core';
import { OVERWRITTEN, withTemporaries } from '../operands.ts';
import type { Pass } from './axis.ts';
import { type Filter, type Float, rowsOfPlanes } from './pass.ts';
import { passKernel } from './pass-kernel.ts';
import { type Problem, planPasses } from './plan.ts';
import { product } from './stages.ts';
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
  /** By the name of the kernel's parameter. */
  readonly tables: Readonly<Record<string, Table>>;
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
  if (!shape) return { ...pass, tables: { $roots: longRoots(type, period) }, kernelFor: () => untangleKernel(type) };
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
  if (pass.isFiltered) return { ...pass, tables, kernelFor: (filter) => passKernel(shape, filter) };
  const kernel = passKernel(shape, route.isDouble ? 'place' : undefined);
  return { ...pass, tables, kernelFor: () => kernel };
}

export const makePlan = (problem: Problem, budget: Budget): Plan => ({
  complex: vec2(problem.type),
  steps: planPasses(problem, budget).map((pass) => stepOf(problem.type, pass)),
});

/** For each device. Past this many, the plan that has gone unused for longest is dropped. */
const KEPT_PLANS = 64;

const plansByDevice = new WeakMap<Device, Map<string, Plan>>();

export function planFor(device: Device, problem: Problem): Plan {
  const { type, direction, isReal, shape, size, batch, channels, scale } = problem;
  const key = `${type.name} ${direction} ${isReal} ${shape} ${size} ${batch} ${channels} ${scale}`;
  const plans = plansByDevice.get(device) ?? new Map<string, Plan>();
  plansByDevice.set(device, plans);
  const plan = plans.get(key) ?? makePlan(problem, budgetFor(device.info, type, product(shape) * batch * channels));
  plans.delete(key);
  if (plans.size === KEPT_PLANS) plans.delete(plans.keys().next().value!);
  plans.set(key, plan);
  return plan;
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
      const args: Record<string, unknown> = { $source: current, $target: target, ...step.scalars };
      if (step.isFiltered) Object.assign(args, bound!.args);
      for (const name in step.tables) args[name] = device.cached(step.tables[name]!.key, step.tables[name]!.make);
      device.launch(step.kernelFor(bound?.filter), args, step.config);
      if (isTemporary && target !== current) current.dispose();
      current = target;
    }
    if (current !== out) out.copyFrom(current);
  });
}
