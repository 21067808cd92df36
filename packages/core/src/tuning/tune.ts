/** The autotuner: finds the fastest launch box that still gives the right result. */
import { KernelError, type Params } from '@lockstep-gpu/compiler';
import { type Arguments, Device, type LaunchConfig } from '../api.ts';
import { describe, inKernel, isRecord, messageOf } from '../describe.ts';
import { ArgumentError, DeviceLostError, LimitError } from '../errors.ts';
import { boxChoiceOf, isKernel, type Kernel } from '../kernel.ts';
import type { Box } from '../launch-box.ts';
import { checkOptions, OPTION_RULES, type OptionRules } from '../options.ts';
import { findDifference } from './compare.ts';
import { showProgress, type Trial, type TuneProgress } from './progress.ts';
import { Scratch } from './scratch.ts';
import { boxesIn, changesFrom, type Space, takeNearest } from './space.ts';

/** For `tune`. */
export interface TuneOptions<P extends Params, B> {
  readonly space: Space<B>;
  /** Leaves out the combinations that make no sense. */
  readonly where?: ((box: Box<B>) => boolean) | undefined;
  /** No box is started after this many milliseconds; 5000 by default. */
  readonly budget?: number | undefined;
  /** Judges one launch from its buffers, in place of a comparison with the kernel's own box. False or a throw fails it. */
  readonly check?: ((args: Arguments<P>, box: Box<B>) => unknown) | undefined;
  /** How far floats may be from those of the kernel's own box, relatively; 1e-4 by default. */
  readonly tolerance?: number | undefined;
  /** Called after each box, in place of the line that is otherwise shown on a terminal. */
  readonly onProgress?: ((progress: TuneProgress<B>) => void) | undefined;
}

/** The box that `tune` chose, and what it measured. */
export interface Tuning<B = unknown> {
  readonly box: Box<B>;
  /** Of one launch with that box, and with the kernel's own. */
  readonly milliseconds: number;
  readonly defaultMilliseconds: number;
  readonly trials: readonly Trial<B>[];
  /** The number of boxes that the budget left no time for. */
  readonly untried: number;
}

type Options = TuneOptions<Params, unknown>;
type ConfigFor = (box: Box) => LaunchConfig;
type Timed = TuneProgress['best'];

/** A sample is as many launches as take this long, so that the wait at its end hardly counts. */
const SAMPLE_MILLISECONDS = 2;
const MAX_SAMPLE_LAUNCHES = 256;
const SAMPLES = 3;
const FINALISTS = 3;
/** A smaller gain may be noise, and the kernel's own box stays. */
const LEAST_GAIN = 0.01;

const isAmount = (value: unknown) => typeof value === 'number' && value >= 0;
const RULES: OptionRules<keyof Options> = {
  space: OPTION_RULES.any,
  where: OPTION_RULES.function,
  budget: ['a number of milliseconds', isAmount],
  check: OPTION_RULES.function,
  tolerance: ['a number of 0 or more', isAmount],
  onProgress: OPTION_RULES.function,
};

function checkCall(device: unknown, kernel: unknown, args: unknown, options: unknown): void {
  if (!(device instanceof Device)) throw new ArgumentError(`tune() takes a device first, not ${describe(device)}`);
  if (!isKernel(kernel)) throw new ArgumentError(`tune() takes a kernel second, not ${describe(kernel)}`);
  const refuse = (cause: string) => new ArgumentError(`${inKernel(kernel.name)}: tune(): ${cause}`);
  if (!kernel.launchBox) throw refuse('the kernel has no launch box; give it one, such as { default: { nt: 256 } }');
  if (!isRecord(args)) throw refuse(`the arguments must be an object, not ${describe(args)}`);
  if (!isRecord(options)) throw refuse(`the options must be an object with a \`space\`, not ${describe(options)}`);
  checkOptions(`${inKernel(kernel.name)}: tune`, options, RULES);
}

/** Checks and times boxes on stand-ins for the user's buffers. */
class Bench {
  readonly #device: Device;
  readonly #kernel: Kernel;
  readonly #scratch: Scratch;
  readonly #configFor: ConfigFor;
  readonly #options: Options;
  /** What the first box wrote. */
  readonly #expected = new Map<string, Uint8Array>();
  readonly #samplers = new Map<Box, () => Promise<number>>();

  constructor(device: Device, kernel: Kernel, scratch: Scratch, configFor: ConfigFor, options: Options) {
    this.#device = device;
    this.#kernel = kernel;
    this.#scratch = scratch;
    this.#configFor = configFor;
    this.#options = options;
  }

  /** Throws unless the box gives the right result. */
  async measure(box: Box): Promise<Timed> {
    const candidate: Kernel = { ...this.#kernel, boxFor: () => box };
    const config = this.#configFor(box);
    const run = async (launches: number) => {
      this.#scratch.reset();
      await this.#device.synchronize();
      const start = performance.now();
      for (let i = 0; i < launches; i++) this.#device.launch(candidate, this.#scratch.args, config);
      await this.#device.synchronize();
      return (performance.now() - start) / launches;
    };
    await run(1);
    await this.#check(box);
    const launches = Math.min(Math.ceil(SAMPLE_MILLISECONDS / (await run(1))), MAX_SAMPLE_LAUNCHES);
    this.#samplers.set(box, () => run(launches));
    return (await this.race([box]))[0]!;
  }

  /** Times measured boxes in turn, so that a change in the device's clock or load affects them alike. */
  async race(boxes: readonly Box[]): Promise<Timed[]> {
    const times = boxes.map(() => Number.POSITIVE_INFINITY);
    for (let sample = 0; sample < SAMPLES; sample++) {
      for (const [i, box] of boxes.entries()) times[i] = Math.min(times[i]!, await this.#samplers.get(box)!());
    }
    return boxes.map((box, i) => ({ box, status: 'timed', milliseconds: times[i]! }));
  }

  async attempt(box: Box): Promise<Trial> {
    try {
      return await this.measure(box);
    } catch (error) {
      if (error instanceof DeviceLostError) throw error;
      const status = error instanceof LimitError || error instanceof KernelError ? 'skipped' : 'wrong';
      return { box, status, reason: messageOf(error) };
    }
  }

  async #check(box: Box): Promise<void> {
    const { check, tolerance = 1e-4 } = this.#options;
    const refuse = (cause: string) => new ArgumentError(`${inKernel(this.#kernel.name)}: tune(): ${cause}`);
    if (check && (await check(this.#scratch.args, box)) === false) throw refuse('the result fails `check`');
    for (const [name, buffer] of check ? [] : this.#scratch.written) {
      const bytes = await buffer.readBytes();
      const expected = this.#expected.get(name);
      const index = expected && findDifference(buffer.type, bytes, expected, tolerance);
      if (index !== undefined) throw refuse(`\`${name}[${index}]\` differs from what the kernel's own box gives`);
      if (!expected) this.#expected.set(name, bytes);
    }
  }
}

const fastestFirst = (a: Timed, b: Timed) => a.milliseconds - b.milliseconds;

async function search(
  bench: Bench,
  standard: Box,
  boxes: Box[],
  deadline: number,
  report: (progress: TuneProgress) => void,
): Promise<Tuning> {
  const total = boxes.length + 1;
  let best = await bench.measure(standard);
  const trials: Trial[] = [best];
  report({ done: 1, total, latest: best, best });
  while (boxes.length > 0 && performance.now() < deadline) {
    const latest = await bench.attempt(takeNearest(boxes, best.box));
    if (latest.status === 'timed' && latest.milliseconds < best.milliseconds) best = latest;
    report({ done: trials.push(latest), total, latest, best });
  }

  // The least of many noisy times flatters its box, so the leaders are timed afresh.
  const rivals = trials.slice(1).filter((trial) => trial.status === 'timed');
  const finalists = rivals.sort(fastestFirst).slice(0, FINALISTS);
  const [own, ...others] = (await bench.race([standard, ...finalists.map(({ box }) => box)])) as [Timed, ...Timed[]];
  const [rival] = others.sort(fastestFirst);
  const { box, milliseconds } = rival && rival.milliseconds < own.milliseconds * (1 - LEAST_GAIN) ? rival : own;
  return { box, milliseconds, defaultMilliseconds: own.milliseconds, trials, untried: boxes.length };
}

/**
 * Tries the boxes of a space on one launch, and keeps the fastest right one for launches of about that size on this
 * device, in this process and later ones. `config` may depend on the box; its `size`, else `items`, is the size. The
 * buffers in `args` are only read. Rejects if the kernel's own box fails, or earlier work on the device did.
 */
export async function tune<P extends Params, B>(
  device: Device,
  kernel: Kernel<P, B>,
  args: NoInfer<Arguments<P>>,
  config: LaunchConfig | ((box: NoInfer<Box<B>>) => LaunchConfig),
  options: NoInfer<TuneOptions<P, B>>,
): Promise<Tuning<B>> {
  checkCall(device, kernel, args, options);
  const { space, where = () => true, budget = 5000, onProgress } = options as unknown as Options;
  const deadline = performance.now() + budget;
  const choice = boxChoiceOf(kernel, device.info);
  const { standard } = choice;
  const configFor = typeof config === 'function' ? (config as ConfigFor) : () => config;
  const { items, size = items } = Object(configFor(standard)) as LaunchConfig;
  const boxes = boxesIn(kernel.name, space, standard).filter((box) => where(box));

  await device.synchronize();
  const scratch = new Scratch(device, kernel, args);
  const report = onProgress ?? ((progress) => showProgress(kernel.name, standard, progress));
  try {
    const bench = new Bench(device, kernel, scratch, configFor, options as unknown as Options);
    const tuning = await search(bench, standard, boxes, deadline, report);
    choice.keep(size, changesFrom(standard, tuning.box));
    return tuning as Tuning<B>;
  } finally {
    scratch.dispose();
    if (!onProgress) showProgress(kernel.name, standard);
  }
}
