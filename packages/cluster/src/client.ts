/// <reference lib="esnext.disposable" preserve="true" />
import { randomUUID } from 'node:crypto';
import { signatureOf } from '@lockstep-gpu/checkpoint';
import {
  ArgumentError,
  type Device,
  isKernel,
  type Kernel,
  type LaunchConfig,
  type Params,
  type Target,
} from '@lockstep-gpu/core';
import { z } from 'zod';
import { ClusterError } from './errors.ts';
import { type Context, contextOf, RemoteJob, Sweep } from './handles.ts';
import { type HostArguments, type HostLaunch, openHost, Packer, type Results } from './host.ts';
import type { SweepRecord, WorkerInfo } from './ledger.ts';
import { ClusterOptions, Link } from './link.ts';
import { mapAndSettle } from './parallel.ts';
import { Count, checked, Name } from './schema.ts';

/** For every kind of submission. */
export interface SubmitOptions {
  /** What to attach to it by. By default a random one. */
  readonly id?: string | undefined;
  /** For how many milliseconds results stay once all has ended; a week by default. */
  readonly keep?: number | undefined;
  /** For how many milliseconds a job that every worker refuses waits for another; a minute by default. */
  readonly patience?: number | undefined;
  /** A job fails once this many workers in a row are lost with it before they save it; 5 by default. */
  readonly maxDeaths?: number | undefined;
}

/** For `submitSequence`. */
export interface SubmitSequenceOptions extends SubmitOptions {
  /** How many times to run the launches; 1 by default. */
  readonly repeat?: number | undefined;
}

type Launches<Ps extends readonly Params[]> = {
  readonly [I in keyof Ps]: { kernel: Kernel<Ps[I]>; args: NoInfer<HostArguments<Ps[I]>>; config: LaunchConfig };
};
type Kernels<Ps extends readonly Params[]> = { readonly [I in keyof Ps]: Kernel<Ps[I]> };
type SequenceResults<Ps extends readonly Params[]> = { -readonly [I in keyof Ps]: Results<Ps[I]> };

const DAY = 86_400_000;
const MOST_JOBS = 1_000_000;
const MOST_LAUNCHES = 2 ** 31 - 1;
const PACKED_AT_ONCE = 8;
const ATTACHED_BY = { job: 'attach()', sequence: 'attachSequence()', sweep: 'attachSweep()' };

const SubmitOptions = z.strictObject({
  id: Name.optional(),
  keep: Count.default(7 * DAY),
  patience: Count.default(60_000),
  maxDeaths: Count.min(1).default(5),
});

function signaturesOf(call: string, kernels: readonly Kernel[]): string[] {
  if (!Array.isArray(kernels) || !kernels.every(isKernel)) throw new ArgumentError(`${call} needs a kernel`);
  return kernels.map(({ name, params }) => signatureOf(name, params));
}

/** Submits jobs and follows them. Jobs go on when it is closed or its process ends. */
export class Cluster {
  readonly #link: Link;
  readonly #host: Device;

  /** Use `connect`. */
  constructor(link: Link, host: Device) {
    this.#link = link;
    this.#host = host;
  }

  /** For `kernel.boxFor`: what jobs are planned for, whichever device runs them. */
  get target(): Target {
    return this.#host.info;
  }

  /** Resolves once the job is safely stored. Leave the arrays alone until then. */
  async submit<P extends Params>(
    kernel: Kernel<P>,
    args: NoInfer<HostArguments<P>>,
    config: LaunchConfig,
    options: SubmitOptions = {},
  ): Promise<RemoteJob<Results<P>>> {
    const settings = { ...checked('submit()', SubmitOptions, options), signatures: signaturesOf('submit()', [kernel]) };
    return new RemoteJob(await this.#submit('job', [[{ kernel, args, config }]], settings), 0);
  }

  /** One job of several launches. An array that several of them take is one buffer. */
  async submitSequence<const Ps extends readonly Params[]>(
    launches: Launches<Ps>,
    options: SubmitSequenceOptions = {},
  ): Promise<RemoteJob<SequenceResults<Ps>>> {
    const call = 'submitSequence()';
    if (!Array.isArray(launches) || launches.length === 0) {
      throw new ArgumentError(`${call} takes a list of one or more { kernel, args, config }`);
    }
    const schema = SubmitOptions.extend({ repeat: Count.max(Math.floor(MOST_LAUNCHES / launches.length)).default(1) });
    const { repeat, ...settings } = checked(call, schema, options);
    const kernels = launches.map((launch) => launch?.kernel);
    const signatures = signaturesOf(call, kernels);
    return new RemoteJob(await this.#submit('sequence', [launches], { ...settings, signatures }, repeat), 0);
  }

  /** A job for each set of arguments. If one is wrong, none is submitted. */
  async submitSweep<P extends Params>(
    kernel: Kernel<P>,
    argsOfEach: readonly NoInfer<HostArguments<P>>[],
    config: LaunchConfig | ((index: number) => LaunchConfig),
    options: SubmitOptions = {},
  ): Promise<Sweep<Results<P>>> {
    const call = 'submitSweep()';
    if (!Array.isArray(argsOfEach) || argsOfEach.length > MOST_JOBS) {
      throw new ArgumentError(`${call} takes a list of up to ${MOST_JOBS} sets of arguments`);
    }
    const settings = { ...checked(call, SubmitOptions, options), signatures: signaturesOf(call, [kernel]) };
    const jobs = Array.from(argsOfEach, (args, i) => [
      { kernel, args, config: typeof config === 'function' ? config(i) : config },
    ]);
    return new Sweep(await this.#submit('sweep', jobs, settings));
  }

  /** Undefined if there is no such job. `kernel` types its result, and must have the job's name and parameters. */
  async attach<P extends Params = Params>(id: string, kernel?: Kernel<P>): Promise<RemoteJob<Results<P>> | undefined> {
    const context = await this.#find('job', id, kernel && [kernel]);
    return context && new RemoteJob(context, 0);
  }

  /** Finds a submitted sequence by its id, or gives undefined. */
  async attachSequence<const Ps extends readonly Params[] = Params[]>(
    id: string,
    kernels?: Kernels<Ps>,
  ): Promise<RemoteJob<SequenceResults<Ps>> | undefined> {
    const context = await this.#find('sequence', id, kernels);
    return context && new RemoteJob(context, 0);
  }

  /** Finds a submitted sweep by its id, or gives undefined. */
  async attachSweep<P extends Params = Params>(id: string, kernel?: Kernel<P>): Promise<Sweep<Results<P>> | undefined> {
    const context = await this.#find('sweep', id, kernel && [kernel]);
    return context && new Sweep(context);
  }

  /** Stops a job or a sweep, deletes all that is stored of it, and frees its id. */
  async remove(id: string): Promise<void> {
    const uuid = await this.#link.ledger.uuidOf(checked('remove(): the id', Name, id));
    if (uuid) await this.#link.remove(uuid);
  }

  /** The workers that are alive. */
  async workers(): Promise<WorkerInfo[]> {
    return (await this.#link.ledger.roll()).workers;
  }

  /** Disconnects. Jobs go on. */
  async close(): Promise<void> {
    await this.#link.close();
    await this.#host.close();
  }

  /** Disconnects, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #submit(
    kind: SweepRecord['kind'],
    jobs: readonly (readonly HostLaunch[])[],
    settings: z.infer<typeof SubmitOptions> & Pick<SweepRecord, 'signatures'>,
    repeat = 1,
  ): Promise<Context> {
    const link = this.#link;
    const uuid = randomUUID();
    const sweep = { ...settings, id: settings.id ?? uuid, uuid, kind, count: jobs.length };
    const taken = new ClusterError(`the id "${sweep.id}" is taken; attach to it, remove it, or choose another`);
    if (await link.ledger.uuidOf(sweep.id)) throw taken;
    await link.checkRedis();

    const context = contextOf(link, this.#host, sweep);
    const packer = new Packer(this.#host, context.shelf);
    const pack = (launches: readonly HostLaunch[], index: number) =>
      packer.pack(index, launches, repeat).catch((error) => {
        if (kind !== 'sweep' || !(error instanceof ArgumentError)) throw error;
        throw new ArgumentError(`in job ${index} of the sweep: ${error.message}`);
      });
    await link.ledger.reserve(uuid, DAY);
    try {
      await context.shelf.create();
      await mapAndSettle(jobs, pack, PACKED_AT_ONCE);
      if (!(await link.ledger.create(sweep))) throw taken;
      await link.enqueue(sweep);
    } catch (error) {
      // If this fails too, the workers see to it.
      await link.remove(uuid).catch(() => {});
      throw error;
    } finally {
      this.#host.trim();
    }
    return context;
  }

  async #find(kind: SweepRecord['kind'], id: string, kernels?: readonly Kernel[]): Promise<Context | undefined> {
    const call = ATTACHED_BY[kind];
    const { ledger } = this.#link;
    const uuid = await ledger.uuidOf(checked(`${call}: the id`, Name, id));
    const sweep = uuid && (await ledger.sweep(uuid));
    if (!sweep) return undefined;
    if (sweep.kind !== kind) throw new ArgumentError(`"${id}" is a ${sweep.kind}; use ${ATTACHED_BY[sweep.kind]}`);
    const held = sweep.signatures.join(', ');
    const named = kernels ? signaturesOf(call, kernels).join(', ') : held;
    if (named !== held) throw new ArgumentError(`${call}: "${id}" runs kernel ${held}, not ${named}`);
    return contextOf(this.#link, this.#host, sweep);
  }
}

/** Rejects if Redis or the store cannot be reached, or if Redis is set up to lose jobs. */
export async function connect(options: ClusterOptions = {}): Promise<Cluster> {
  const link = await Link.open(checked('connect()', ClusterOptions, options));
  return new Cluster(link, await openHost());
}
