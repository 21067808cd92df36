/** The ways to begin a job. Each throws what a launch would, before anything runs. */
import type { Params } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  type Arguments,
  type Buffer,
  Device,
  isKernel,
  type Kernel,
  type LaunchConfig,
} from '@lockstep-gpu/core';
import { SnapshotError } from './errors.ts';
import { Execution, type Position } from './execution.ts';
import { Job, type JobOptions } from './job.ts';
import { JobDevice } from './job-device.ts';
import { UNLIMITED } from './protocol.ts';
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

type Rules = Readonly<Record<string, readonly [isValid: (value: unknown) => boolean, expected: string]>>;

const POSITIVE = [(value: unknown) => typeof value === 'number' && value > 0, 'a number above 0'] as const;
const FUNCTION = [(value: unknown) => typeof value === 'function', 'a function'] as const;
const JOB_RULES: Rules = {
  priority: [(value) => value === 'background' || value === 'urgent', "'background' or 'urgent'"],
  signal: [(value) => value instanceof AbortSignal, 'an AbortSignal'],
  onProgress: FUNCTION,
  save: [(value) => Boolean(Object(value).path), 'an object with a `path`'],
  sliceMilliseconds: [(value) => Number.isFinite(value) && POSITIVE[0](value), 'a finite number above 0'],
};
const SAVE_RULES: Rules = {
  path: [(value) => typeof value === 'string', 'a string'],
  every: POSITIVE,
  onSigterm: [(value) => typeof value === 'boolean', 'true or false'],
  onSave: FUNCTION,
};

function checkAgainst(call: string, options: object, rules: Rules): void {
  if (typeof options !== 'object' || !options) throw new ArgumentError(`${call}: the options must be an object`);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new ArgumentError(
        `${call}: \`${name}\` is not an option; the options are ${Object.keys(rules).join(', ')}`,
      );
    }
    const [isValid, expected] = rules[name]!;
    if (value !== undefined && !isValid(value)) throw new ArgumentError(`${call}: \`${name}\` must be ${expected}`);
  }
}

function checkOptions(call: string, options: JobOptions, more: Rules = {}): void {
  checkAgainst(call, options, { ...JOB_RULES, ...more });
  if (!options.save) return;
  checkAgainst(`${call}, in \`save\``, options.save, SAVE_RULES);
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
  try {
    shared.own(() => execution.compile());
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
  checkOptions('startJob()', options);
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
  checkOptions('startSequence()', options, { repeat: [isRepeat, `an integer from 0 to ${most}`] });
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
  checkOptions('resumeJob()', options, { kernel: [isKernel, 'a kernel'] });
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
