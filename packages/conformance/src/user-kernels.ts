/** Cases that compare a user's own kernels with a reference backend. */
import { type DataType, KernelError, LockstepError, leavesOf, type Param } from '@lockstep-gpu/compiler';
import {
  type Backend,
  type Buffer,
  checkOptions,
  type Device,
  type Kernel,
  type LaunchConfig,
  LaunchError,
  OPTION_RULES,
  type OptionRules,
  openDevice,
} from '@lockstep-gpu/core';
import type { Case, Context } from './case.ts';
import { expectValues, matches, within } from './expect.ts';
import { type FloatName, isFloat, narrow, type Scalar, smallestNormal } from './numbers.ts';
import type { Random } from './random.ts';
import { elementsOf, poisonOf, sumOf, times, valueFrom } from './values.ts';

/** How to run one kernel. What it leaves out is generated. */
export interface KernelExample {
  /** A value for a scalar parameter; the contents, or just the length, for a buffer. */
  readonly args?: Readonly<Record<string, unknown>>;
  readonly config?: LaunchConfig;
  /** How far a float may differ, as a share of its size or of its buffer's mean size, whichever is larger. */
  readonly tolerance?: number;
}

/** By the name under which the module exports each kernel. */
export type KernelExamples = Readonly<Record<string, KernelExample | readonly KernelExample[]>>;

const EXAMPLE_RULES: OptionRules<keyof KernelExample> = {
  args: ['an object', (value) => typeof value === 'object' && value !== null],
  config: OPTION_RULES.any,
  tolerance: ['a number of 0 or more', (value) => typeof value === 'number' && value >= 0],
};

const DEFAULT_TOLERANCE: Record<FloatName, number> = { f16: 2e-3, f32: 1e-4, f64: 1e-12 };
const GENERATED_LENGTH = 4096;
/** An integer may be a count, or the side of a square or of a cube, that must fit in the buffers. */
const GENERATED_SIZES = [256, 16, 4];

interface Trial {
  readonly values: Readonly<Record<string, unknown>>;
  readonly config: LaunchConfig;
}

type Outputs = Map<string, ArrayLike<unknown>>;

function generate(name: string, param: Param, given: unknown, size: number, random: Random): unknown {
  const draw = (type: DataType, integer: () => number) =>
    valueFrom(type, (scalar) => narrow(scalar, isFloat(scalar) ? random.between(0.5, 2) : integer()));
  if (param.kind !== 'buffer') return given ?? draw(param, () => size);
  if (typeof given === 'object' && given !== null && 'length' in given) return given;
  const length = given ?? GENERATED_LENGTH;
  if (typeof length !== 'number' || !Number.isInteger(length) || length < 0) {
    throw new LockstepError(`the example's "${name}" must be an array of values, or a length`);
  }
  const element = () => draw(param.type, () => random.integer(0, size - 1));
  return times(length, param.access === 'output' ? () => poisonOf(param.type) : element);
}

function configFor(kernel: Kernel, size: number): LaunchConfig {
  if (kernel.launchBox) return { items: size };
  if (kernel.groupSize) return { groups: 2 };
  // Native code runs whole groups of a stated size.
  return kernel.native ? { groups: size / 4, groupSize: 4 } : { threads: size };
}

function trialFor(kernel: Kernel, example: KernelExample, size: number, random: Random): Trial {
  const { args = {} } = example;
  const unknown = Object.keys(args).find((name) => !Object.hasOwn(kernel.params, name));
  if (unknown) throw new LockstepError(`the example gives "${unknown}", which is not a parameter of the kernel`);
  const values = Object.entries(kernel.params).map(([name, param]) => [
    name,
    generate(name, param, args[name], size, random),
  ]);
  return { values: Object.fromEntries(values), config: example.config ?? configFor(kernel, size) };
}

async function runOn(device: Device, kernel: Kernel, { values, config }: Trial, context: Context): Promise<Outputs> {
  const args = { ...values };
  const written = new Map<string, Buffer>();
  for (const [name, param] of Object.entries(kernel.params)) {
    if (param.kind !== 'buffer') continue;
    const buffer = context.keep(device.upload(param.type, values[name] as never));
    args[name] = buffer;
    if (param.access !== 'input') written.set(name, buffer);
  }
  device.launch(kernel, args as never, config);
  await device.synchronize();
  const outputs: Outputs = new Map();
  for (const [name, buffer] of written) outputs.set(name, await elementsOf(buffer));
  return outputs;
}

function compare(
  name: string,
  type: DataType,
  actual: ArrayLike<unknown>,
  expected: ArrayLike<unknown>,
  tolerance?: number,
) {
  for (const { path, type: scalar } of leavesOf(type)) {
    const column = (elements: ArrayLike<unknown>) =>
      Array.from(elements, (element) => path.reduce((value, field) => Object(value)[field], element) as Scalar);
    const label = (index: number) => [`${name}[${index}]`, ...path].join('.');
    if (!isFloat(scalar.name)) {
      expectValues(label, column(actual), column(expected));
      continue;
    }
    const [wanted, poison] = [column(expected) as number[], poisonOf(scalar)];
    const sizes = wanted.filter((value) => Number.isFinite(value) && value !== poison).map(Math.abs);
    const mean = sumOf(sizes) / sizes.length || 0;
    const [share, floor] = [tolerance ?? DEFAULT_TOLERANCE[scalar.name], smallestNormal(scalar.name)];
    const near = wanted.map((value) => within(value, share * Math.max(Math.abs(value), mean) + floor));
    expectValues(label, column(actual), near);
  }
}

/** The first trial that the reference runs and that changes an output. With an example, a failure is the kernel's. */
async function findTrial(reference: Device, name: string, kernel: Kernel, example: KernelExample, context: Context) {
  const blind = !example.args && !example.config;
  let obstacle = '';
  for (const size of GENERATED_SIZES) {
    const trial = trialFor(kernel, example, size, context.random);
    try {
      const expected = await runOn(reference, kernel, trial, context);
      const changed = [...expected].some(([param, after]) => !matches(trial.values[param], after));
      if (changed || !blind) return { trial, expected };
      obstacle = 'it changed no output';
    } catch (error) {
      if (kernel.native && error instanceof KernelError) {
        return context.skip(`it has no result on ${reference.info.backend} to compare with: ${error.message}`);
      }
      const fromArguments = error instanceof LaunchError || /group ?size/i.test(String(error));
      if (!fromArguments || (!blind && size === GENERATED_SIZES.at(-1))) throw error;
      obstacle = (error as Error).message;
    }
  }
  const fix = `export const conformance = { ${name}: { args, config } }`;
  return context.skip(`cannot run on generated arguments: ${obstacle}\nSupply them from the module: ${fix}`);
}

/** The cases `kernels/name`, with `/0`, `/1` and so on where a kernel has a list of examples. */
export function userKernelCases(
  kernels: Readonly<Record<string, Kernel>>,
  examples: KernelExamples,
  options: { reference: Backend; tolerance?: number },
): Case[] {
  const stray = Object.keys(examples).find((name) => !Object.hasOwn(kernels, name));
  if (stray) throw new LockstepError(`\`conformance\` has an entry "${stray}", but no kernel is exported by that name`);

  const caseFor = (address: string, name: string, kernel: Kernel, example: KernelExample): Case => ({
    address,
    async run(context) {
      const reference = await openDevice(options.reference, { onLog: () => {} });
      try {
        const { trial, expected } = await findTrial(reference, name, kernel, example, context);
        const actual = await runOn(context.device, kernel, trial, context);
        for (const [param, wanted] of expected) {
          const { type } = kernel.params[param] as { type: DataType };
          compare(param, type, actual.get(param)!, wanted, example.tolerance ?? options.tolerance);
        }
      } finally {
        await reference.close();
      }
    },
  });
  return Object.entries(kernels).flatMap(([name, kernel]) => {
    const given = Object.hasOwn(examples, name) ? examples[name]! : {};
    for (const example of [given].flat())
      checkOptions('userKernelCases', example, EXAMPLE_RULES, `conformance.${name}.`);
    return Array.isArray(given)
      ? given.map((example, index) => caseFor(`kernels/${name}/${index}`, name, kernel, example))
      : caseFor(`kernels/${name}`, name, kernel, given as KernelExample);
  });
}
