/**
 * A probe is one small function of up to three scalars. Compiling costs far more than running, so a batch of probes
 * shares one kernel, while each stays a case with its own address and its own verdict.
 */
import { type Features, type Gpu, SCALAR_TYPES, type ScalarName } from '@lockstep-gpu/compiler';
import { DeviceLostError, inout, kernel } from '@lockstep-gpu/core';
import type { Case, Context } from './case.ts';
import { expectValues, oneOf, show } from './expect.ts';
import { type Scalar, smallestNormal } from './numbers.ts';
import type { Random } from './random.ts';

/** Operands that are constants in the kernel. An undefined one stays a run-time value. */
export type Constants = readonly (Scalar | undefined)[];

export interface Probe<T extends Scalar = number> {
  readonly address: string;
  /** The type of the buffer that the result is stored to; the operands' type by default. */
  readonly result?: ScalarName;
  /** In the kernel language. `gpu` comes last, so that a probe that does not use it also runs as plain JavaScript. */
  run(a: T, b: T, c: T, gpu: Gpu): Scalar;
  /** The right result, or an `Acceptable`. */
  expect(a: T, b: T, c: T, features: Features): unknown;
  /** How many operands it reads, for messages. */
  readonly arity: number;
  /** Each entry compiles `run` once more. */
  readonly constants?: readonly Constants[];
}

export interface ProbeBatch<T extends Scalar = number> {
  readonly name: string;
  /** The type of the operands. */
  readonly type: ScalarName;
  /** The run-time operands: rows of up to three values, each exact in `type`. */
  operands(random: Random): readonly (readonly T[])[];
  readonly probes: readonly Probe<T>[];
}

/** One compiled copy of a probe, and the place of its results in the buffer of its result type. */
interface Variant<T extends Scalar> {
  readonly probe: Probe<T>;
  readonly constants: Constants;
  readonly result: ScalarName;
  readonly slot: number;
}

function variantsOf<T extends Scalar>(probes: readonly Probe<T>[], type: ScalarName) {
  const slots = new Map<ScalarName, number>();
  const variants = probes.flatMap((probe) =>
    [[], ...(probe.constants ?? [])].map((constants): Variant<T> => {
      const result = probe.result ?? type;
      const slot = slots.get(result) ?? 0;
      slots.set(result, slot + 1);
      return { probe, constants, result, slot };
    }),
  );
  return { variants, slots };
}

function probeKernel<T extends Scalar>(batch: ProbeBatch<T>, variants: readonly Variant<T>[], rowCount: number) {
  const type = SCALAR_TYPES[batch.type];
  const params = Object.fromEntries(variants.map(({ result }) => [result as string, inout(SCALAR_TYPES[result])]));
  params.operands = inout(type);
  const steps = variants.map(({ probe, constants: [a, b, c], result, slot }) => {
    return { run: probe.run, a, b, c, result, first: slot * rowCount };
  });
  return kernel({
    name: batch.name,
    params,
    checked: false,
    uses: () => [steps, type],
    body(buffers, gpu) {
      const row = gpu.globalId.x;
      const a = buffers.operands![3 * row];
      const b = buffers.operands![3 * row + 1];
      const c = buffers.operands![3 * row + 2];
      for (const step of steps) {
        buffers[step.result]![step.first + row] = step.run(
          (step.a === undefined ? a : gpu.cast(type, step.a)) as T,
          (step.b === undefined ? b : gpu.cast(type, step.b)) as T,
          (step.c === undefined ? c : gpu.cast(type, step.c)) as T,
          gpu,
        );
      }
    },
  });
}

async function evaluate<T extends Scalar>(context: Context, batch: ProbeBatch<T>, rows: readonly (readonly T[])[]) {
  const { variants, slots } = variantsOf(batch.probes, batch.type);
  const outputs = [...slots].map(([name, n]) => [name, context.poisoned(SCALAR_TYPES[name], n * rows.length)] as const);
  const operands = context.upload(SCALAR_TYPES[batch.type], rows.flat());
  const args = { ...Object.fromEntries(outputs), operands };
  context.device.launch(probeKernel(batch, variants, rows.length), args, { threads: rows.length });
  await context.device.synchronize();
  const results = new Map<ScalarName, ArrayLike<Scalar>>();
  for (const [name, buffer] of outputs) results.set(name, await buffer.read());
  return { variants, results };
}

/**
 * A settled outcome for each probe. Where the shared kernel does not compile or run, each probe goes alone, so that
 * only the guilty ones fail. If none fails alone, they all answer for the whole.
 */
async function evaluateEach<T extends Scalar>(context: Context, batch: ProbeBatch<T>, rows: readonly (readonly T[])[]) {
  const whole = evaluate(context, batch, rows);
  const fails = (outcome: Promise<unknown>) =>
    outcome.then(
      () => false,
      (error) => (error instanceof DeviceLostError ? Promise.reject(error) : true),
    );
  const alone: (typeof whole)[] = [];
  let isPinned = false;
  for (const probe of (await fails(whole)) ? batch.probes : []) {
    alone.push(evaluate(context, { ...batch, probes: [probe] }, rows));
    if (await fails(alone.at(-1)!)) isPinned = true;
  }
  return isPinned ? alone : batch.probes.map(() => whole);
}

const isSubnormal = (value: Scalar) => value !== 0 && Math.abs(Number(value)) < smallestNormal('f32');

/** A device may take a subnormal f32 operand for zero in one use, and pass it on unchanged in another. */
function allowingFlushes(operands: readonly Scalar[], expect: (operands: readonly Scalar[]) => unknown): unknown {
  if (!operands.some(isSubnormal)) return expect(operands);
  const readings = operands.reduce<Scalar[][]>(
    (rows, value) =>
      (isSubnormal(value) ? [value, 0, -0] : [value]).flatMap((read) => rows.map((row) => [...row, read])),
    [[]],
  );
  const expected = oneOf(...readings.map(expect));
  return expected.accepts(0) ? oneOf(expected, ...operands.filter(isSubnormal)) : expected;
}

async function runProbe<T extends Scalar>(context: Context, batch: ProbeBatch<T>, probe: Probe<T>): Promise<void> {
  const { rows, outcomes } = await context.shared(async (random) => {
    const rows = batch.operands(random).map(([a, b = a, c = a]) => [a!, b!, c!]);
    return { rows, outcomes: await evaluateEach(context, batch, rows) };
  });
  const { variants, results } = await outcomes[batch.probes.indexOf(probe)]!;
  const { features } = context.device.info;
  const expectFor = (operands: readonly Scalar[]) => probe.expect(...(operands as [T, T, T]), features);

  for (const { constants, result, slot } of variants.filter((variant) => variant.probe === probe)) {
    const operandsAt = (row: number) => rows[row]!.map((value, place) => constants[place] ?? value);
    const expectedAt = (row: number) =>
      batch.type === 'f32' ? allowingFlushes(operandsAt(row), expectFor) : expectFor(operandsAt(row));
    const allConstant = constants.filter((value) => value !== undefined).length === probe.arity;
    const expected = allConstant ? new Array(rows.length).fill(expectedAt(0)) : rows.map((_, row) => expectedAt(row));
    const describe = (row: number) => {
      const shown = operandsAt(row).map(
        (value, place) => (constants[place] !== undefined ? 'constant ' : '') + show(value),
      );
      return `the result for (${shown.slice(0, probe.arity).join(', ')})`;
    };
    const actual = rows.map((_, row) => results.get(result)![slot * rows.length + row]);
    expectValues(describe, actual, expected);
  }
}

export const probeCases = <T extends Scalar = number>(batch: ProbeBatch<T>): Case[] =>
  batch.probes.map((probe) => ({
    address: probe.address,
    batch: batch.name,
    run: (context) => runProbe(context, batch, probe),
  }));
