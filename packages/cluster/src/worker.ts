/** Serves one device: takes tickets from the queue one at a time, claims their jobs, and runs them. */
import { randomBytes } from 'node:crypto';
import { hostname, totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { ArgumentError, Device } from '@lockstep-gpu/core';
import { Worker as Consumer, DelayedError, type Job as Delivery, UnrecoverableError, WaitingError } from 'bullmq';
import type { z } from 'zod';
import { Attempt, type Station } from './attempt.ts';
import { describeError, MalformedJobError } from './errors.ts';
import type { SweepRecord, WorkerInfo } from './ledger.ts';
import { ClusterOptions, Link, Ticket } from './link.ts';
import { afterDeath, afterWaiting, hasEnded, type JobRecord } from './records.ts';
import { Count, callback, checked, Interval } from './schema.ts';
import { Shelf } from './shelf.ts';

/** For `startWorker`. */
export interface WorkerOptions extends ClusterOptions {
  /** The milliseconds of work between a job's snapshots; a minute by default. */
  readonly saveEvery?: number | undefined;
  /** After how many milliseconds of silence the others take a worker for dead; 30 seconds by default. */
  readonly lease?: number | undefined;
  /** Larger jobs are left to other workers. By default a quarter of the host's memory. */
  readonly maxJobBytes?: number | undefined;
  /** Receives a line for each thing that happens. By default `console.log`. */
  readonly onLog?: ((line: string) => void) | undefined;
}

/** The host may hold a job as it was loaded, a snapshot of it, and copies on their way to the store. */
const COPIES_OF_A_JOB = 4;
/** A worker that puts a job back sits out, so that an idle one gets it first. */
const REST_MILLISECONDS = { refusal: 100, outage: 2000 };

const hostMemory = () => Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

const WorkerOptions = ClusterOptions.extend({
  saveEvery: Interval.default(60_000),
  lease: Interval.min(100).default(30_000),
  maxJobBytes: Count.default(() => Math.floor(hostMemory() / COPIES_OF_A_JOB)),
  onLog: callback<(line: string) => void>().optional(),
});
type Settings = z.infer<typeof WorkerOptions>;

/** Runs a cluster's jobs on one device, one at a time. */
export class Worker {
  readonly info: WorkerInfo;
  /** Resolves once it has stopped. Rejects if that was because its device was lost. */
  readonly done: Promise<void>;
  readonly #link: Link;
  readonly #station: Station;
  readonly #log: (line: string) => void;
  readonly #stopping = new AbortController();
  #serving: Promise<unknown> = Promise.resolve();
  #shelf: Shelf | undefined;
  #loss: Error | undefined;

  /** Use `startWorker`. */
  constructor(device: Device, link: Link, info: WorkerInfo, { saveEvery, lease, maxJobBytes, onLog }: Settings) {
    this.info = info;
    this.#link = link;
    this.#log = onLog ?? ((line) => console.log(line));
    this.#station = {
      id: info.id,
      device,
      ledger: link.ledger,
      saveEvery,
      maxJobBytes,
      stopping: this.#stopping.signal,
      onDeviceLost: (error) => {
        this.#loss = error;
        this.#stopping.abort();
      },
    };
    this.done = this.#run(lease);
  }

  /** Saves the job that it is running, and hands it back. The device stays open. */
  stop(): Promise<void> {
    this.#stopping.abort();
    return this.done;
  }

  /** Stops it, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #run(lease: number): Promise<void> {
    const { redis, ledger, queue, queueOptions } = this.#link;
    const { signal } = this.#stopping;
    const serve = (delivery: Delivery) => {
      const serving = this.#serve(delivery);
      this.#serving = serving.catch(() => {});
      return serving;
    };
    const consumer = new Consumer(queue.name, serve, {
      ...queueOptions,
      lockDuration: lease,
      stalledInterval: Math.ceil(lease / 4),
      // The ledger counts deaths, and decides when a job has failed.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      // In seconds. One idle worker is woken for a ticket, and if that one is resting or dies, the rest look this often.
      drainDelay: 1,
      runRetryDelay: REST_MILLISECONDS.refusal,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
    });
    this.#reportErrorsOf(consumer);
    consumer.on('drained', () => {
      this.#shelf = undefined;
    });

    const chores = [
      this.#repeat(lease / 4, () => ledger.announce(this.info, lease)),
      this.#repeat(lease, () => this.#link.tidy()),
    ];
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
    await consumer.pause(true);
    await this.#serving;
    redis.stopReconnecting();
    await Promise.all([consumer.close(!redis.isReady), ledger.announce(this.info, -1).catch(() => {})]);
    await this.#link.close();
    await Promise.all(chores);
    if (this.#loss) throw this.#loss;
  }

  /** While Redis is away, every try at reconnecting fails alike, and only the first is worth a line. */
  #reportErrorsOf(consumer: Consumer): void {
    const { redis } = this.#link;
    const reported = new Set<string>();
    consumer.on('error', (error) => {
      const line = redis.describe(error);
      if (!reported.has(line)) this.#log(line);
      reported.add(line);
    });
    consumer.on('completed', () => reported.clear());
    redis.client.on('ready', () => {
      reported.clear();
      this.#log(`Redis at ${redis.host} is back`);
    });
  }

  async #repeat(milliseconds: number, chore: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      await chore().catch((error) => signal.aborted || this.#log(describeError(error)));
      await this.#rest(milliseconds);
    }
  }

  #rest(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.#stopping.signal }).catch(() => {});
  }

  /** Lets the ticket go only if its job has ended or is gone. A ticket that cannot be put back returns by itself. */
  async #serve(delivery: Delivery): Promise<void> {
    const { redis } = this.#link;
    let rest = REST_MILLISECONDS.refusal;
    try {
      const record = await this.#handle(delivery);
      if (!record || hasEnded(record)) return;
    } catch (error) {
      this.#log(describeError(error));
      if (error instanceof MalformedJobError) throw new UnrecoverableError(error.message);
      rest = REST_MILLISECONDS.outage;
    }
    if (this.#stopping.signal.aborted) {
      await redis.send(() => delivery.moveToWait(delivery.token)).catch(() => {});
      throw new WaitingError();
    }
    // To the back of the queue, where it holds up nothing that this worker can run.
    await redis.send(() => delivery.moveToDelayed(Date.now(), delivery.token)).catch(() => {});
    // Equal rests would fall into step, and each worker would keep getting the same tickets.
    await this.#rest(rest * (0.5 + Math.random()));
    throw new DelayedError();
  }

  async #handle(delivery: Delivery): Promise<JobRecord | undefined> {
    const { ledger, store } = this.#link;
    const ticket = Ticket.safeParse(delivery.data).data;
    if (!ticket) throw new MalformedJobError(`ticket ${JSON.stringify(delivery.id)} names no job, and is dropped`);
    const { index } = ticket;
    const sweep = await ledger.sweep(ticket.sweep);
    if (!sweep || index >= sweep.count) return undefined;

    const log = (line: string) => this.#log(`${sweep.id} job ${index}: ${line}`);
    let record = await ledger.job(sweep.uuid, index, (old) => this.#claim(old, sweep, delivery));
    if (record?.state === 'running' && record.token === delivery.token) {
      log('started');
      if (this.#shelf?.sweep !== sweep.uuid) this.#shelf = new Shelf(store, sweep.uuid);
      record = await new Attempt(this.#station, { sweep, index, shelf: this.#shelf, record, log }).run();
      if (record && record.token === delivery.token) log(this.#describe(record));
    }
    if (record?.state !== 'waiting' || !Object.hasOwn(record.refusals, this.info.id)) return record;

    const { now, workers } = await ledger.roll();
    const ids = [this.info.id, ...workers.map(({ id }) => id)];
    return ledger.job(sweep.uuid, index, (old) =>
      old.state === 'waiting' ? afterWaiting(old, ids, now, sweep.patience) : old,
    );
  }

  #claim(old: JobRecord, { maxDeaths }: SweepRecord, { attemptsStarted: attempt, token }: Delivery): JobRecord {
    if (attempt <= old.attempt) return old;
    // It is delivered while it runs only if its worker let the lease lapse.
    const record = old.state === 'running' ? afterDeath(old, maxDeaths) : old;
    const worker = this.info.id;
    if (hasEnded(record) || this.#stopping.signal.aborted || Object.hasOwn(record.refusals, worker)) return record;
    return { ...record, state: 'running', attempt, token, worker, strandedSince: undefined };
  }

  #describe({ state, reason, refusals, save }: JobRecord): string {
    if (state === 'failed') return `failed: ${reason}`;
    if (state !== 'waiting') return state;
    const refusal = refusals[this.info.id];
    return refusal ? `left to other workers: ${refusal}` : `handed back${save ? ', saved' : ''}`;
  }
}

/** Resolves once the worker is taking jobs. It runs them on `device`, one at a time, until it is stopped. */
export async function startWorker(device: Device, options: WorkerOptions = {}): Promise<Worker> {
  if (!(device instanceof Device)) throw new ArgumentError('startWorker() takes an open device');
  const settings = checked('startWorker()', WorkerOptions, options);
  const link = await Link.open(settings);
  const { backend, name } = device.info;
  const info = { id: `${hostname()}-${backend}-${randomBytes(4).toString('hex')}`, backend, device: name };
  return new Worker(device, link, info, settings);
}
