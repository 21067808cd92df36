/** The ways to begin a job. Each throws what a launch would, before anything runs. */
import type { Params } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  type Arguments,
  type Buffer,
  checkOptions,
  Device,
  isKernel,
  type Kernel,
  type LaunchConfig,
  OPTION_RULES,
  type OptionRules,
} from '@lockstep-gpu/core';
import { SnapshotError } from './errors.ts';
import { Execution, type Position } from './execution.ts';
import { Job, type JobOptions } from './job.ts';
import { JobDevice } from './job-device.ts';
import { UNLIMITED } from './protocol.ts';
import type { SaveOptions } from './saver.ts';
import { upload } from './snapshot/contents.ts';
import { destinationOf } from './snapshot/files.ts';
import { checkFrameFits } from './snapshot/frame-size.ts';
import { contentsOf, Snapshot } from './snapshot/snapshot.ts';
import { type Launch, type Step, stepOf } from './step.ts';

/** For `startSequence`. */
export interface SequenceOptions extends JobOptions {
  /** How many times to run the launches; 1 by default. */
  readonly repeat?: number | undefined;
}

/** For `resumeJob`. */
export interface ResumeOptions<P extends Params> extends JobOptions {
  /** The kernel of the first launch. It types `job.args`, and the snapshot must have its name and parameters. */
  readonly kernel?: Kernel<P> | undefined;
}

/** Checks each launch's arguments against its own kernel. */
type Launches<Ps extends readonly Params[]> = {
  readonly [I in keyof Ps]: { kernel: Kernel<Ps[I]>; args: NoInfer<Arguments<Ps[I]>>; config: LaunchConfig };
};

const isPositive = (value: unknown) => typeof value === 'number' && value > 0;
const JOB_RULES: OptionRules<keyof JobOptions> = {
  priority: ["'background' or 'urgent'", (value) => value === 'background' || value === 'urgent'],
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  onProgress: OPTION_RULES.function,
  save: ['an object with a `path`', (value) => Boolean(Object(value).path)],
  sliceMilliseconds: ['a finite number above 0', (value) => Number.isFinite(value) && isPositive(value)],
};
const RESUME_RULES: OptionRules = { ...JOB_RULES, kernel: ['a kernel', isKernel] };
const SAVE_RULES: OptionRules<keyof SaveOptions> = {
  path: OPTION_RULES.string,
  every: ['a number above 0', isPositive],
  onSigterm: OPTION_RULES.flag,
  onSave: OPTION_RULES.function,
};

function checkJobOptions(call: string, options: JobOptions, rules: OptionRules): void {
  checkOptions(call, options, rules);
  if (!options.save) return;
  checkOptions(call, options.save, SAVE_RULES, 'save.');
  // A path that cannot be written should fail now, and not at the first save.
  destinationOf(options.save.path);
}

function begin<Args>(
  device: Device,
  steps: Step[],
  repeat: number,
  options: JobOptions,
  from?: Position,
  created: readonly Buffer[] = [],
): Job<Args> {
  const shared = JobDevice.of(device);
  const execution = shared.own(() => new Execution(device, steps, { repeat, from, isSignalled: shared.canSignal }));
  // A launch that `stepOf` has checked needs no second trial, which on WebGPU would double a short job's time.
  const isProven = !from && steps.length === 1 && shared.compiled.has(steps[0]!.program);
  try {
    if (!isProven) shared.own(() => execution.compile());
  } catch (error) {
    execution.dispose();
    throw error;
  }
  return new Job(execution, from?.turn ?? 0, options, created);
}

/** Like `device.launch`, as a job that can be paused, saved and resumed. */
export function startJob<P extends Params>(
  device: Device,
  kernel: Kernel<P>,
  args: NoInfer<Arguments<P>>,
  config: LaunchConfig,
  options: JobOptions = {},
): Job<Arguments<P>> {
  checkJobOptions('startJob', options, JOB_RULES);
  return begin(device, [stepOf(device, { kernel, args, config })], 1, options);
}

/** One job that runs the launches in order, `repeat` times over. */
export function startSequence<const Ps extends readonly Params[]>(
  device: Device,
  launches: Launches<Ps>,
  options: SequenceOptions = {},
): Job {
  if (!Array.isArray(launches) || launches.length === 0) {
    throw new ArgumentError('startSequence() takes a list of one or more { kernel, args, config }');
  }
  const most = Math.floor(UNLIMITED / launches.length);
  const isRepeat = (value: unknown) => Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most;
  checkJobOptions('startSequence', options, { ...JOB_RULES, repeat: [`an integer from 0 to ${most}`, isRepeat] });
  const steps = launches.map((launch) => stepOf(device, Object(launch) as Launch));
  return begin(device, steps, options.repeat ?? 1, options);
}

/** Tells kernels apart by their names and parameters. */
export function signatureOf(name: string, params: Params): string {
  const described = Object.entries(params).map(([key, param]) =>
    param.kind === 'buffer'
      ? `${key}${param.optional ? '?' : ''}: ${param.access}(${param.type.name})`
      : `${key}: ${param.name}`,
  );
  return `${JSON.stringify(name)} (${described.join(', ')})`;
}

/** Carries a snapshot's job on, on any device. If that cannot hold it, this rejects and leaves nothing behind. */
export async function resumeJob<P extends Params = Params>(
  device: Device,
  snapshot: Snapshot,
  options: ResumeOptions<P> = {},
): Promise<Job<Arguments<P>>> {
  if (!(device instanceof Device) || !(snapshot instanceof Snapshot)) {
    throw new ArgumentError('resumeJob() takes a device and a Snapshot, such as `await Snapshot.load(path)`');
  }
  checkJobOptions('resumeJob', options, RESUME_RULES);
  const contents = contentsOf(snapshot);
  const { ir, params } = contents.steps[0]!.program;
  const held = signatureOf(ir.name, params);
  const named = options.kernel ? signatureOf(options.kernel.name, options.kernel.params) : held;
  if (named !== held) throw new SnapshotError(`the snapshot is of kernel ${held}, not ${named}`);
  for (const { ir } of new Set(contents.steps.map(({ program }) => program))) checkFrameFits(ir, device.info.limits);

  const created: Buffer[] = [];
  try {
    const steps = JobDevice.of(device).own(() => upload(device, contents, created));
    return begin(device, steps, contents.repeat, options, contents.position, created);
  } catch (error) {
    for (const buffer of created) buffer.dispose();
    throw error;
  }
}
