/** What clients and workers both hold: the queue, the ledger and the store. */
import { ArgumentError } from '@lockstep-gpu/core';
import { Queue } from 'bullmq';
import { z } from 'zod';
import { Ledger, type SweepRecord } from './ledger.ts';
import { Connection } from './redis.ts';
import { Count, Name } from './schema.ts';
import { openStore, type S3Options } from './store/open.ts';
import type { Store } from './store/store.ts';

/** How clients and workers reach Redis and the store. */
export interface ClusterOptions {
  /** A redis:// or rediss:// address. By default `LOCKSTEP_REDIS`, else redis://127.0.0.1:6379. */
  readonly redis?: string | undefined;
  /** A folder that every machine sees, or s3://bucket/prefix. By default `LOCKSTEP_STORE`. */
  readonly store?: string | undefined;
  readonly s3?: S3Options | undefined;
  /** Keeps a set of workers and jobs apart from others in the same Redis. */
  readonly queue?: string | undefined;
  /** Accepts a Redis that may evict jobs, or lose them in a crash. */
  readonly allowLossyRedis?: boolean | undefined;
}

const text = z.string().min(1).optional();
/** Checks those options. */
export const ClusterOptions = z.strictObject({
  redis: text,
  store: text,
  s3: z.strictObject({ endpoint: text, region: text, accessKeyId: text, secretAccessKey: text }).optional(),
  queue: Name.optional(),
  allowLossyRedis: z.boolean().optional(),
});

/** All that BullMQ carries. It stays in the queue until the ledger says that its job has ended. */
export const Ticket = z.object({ sweep: z.uuid(), index: Count });
export type Ticket = z.infer<typeof Ticket>;

const PREFIX = 'lockstep';
const TICKETS_AT_ONCE = 1000;

export class Link {
  readonly redis: Connection;
  readonly store: Store;
  readonly ledger: Ledger;
  readonly queue: Queue<Ticket>;
  readonly #allowsLoss: boolean;

  private constructor(redis: Connection, store: Store, { queue = 'default', allowLossyRedis = false }: ClusterOptions) {
    this.redis = redis;
    this.store = store;
    this.ledger = new Ledger(redis, `${PREFIX}:${queue}:ledger`);
    this.queue = new Queue(queue, this.queueOptions);
    // A lost connection is made again, and a failed command rejects its own call.
    this.queue.on('error', () => {});
    this.#allowsLoss = allowLossyRedis;
  }

  static async open(options: ClusterOptions): Promise<Link> {
    const { LOCKSTEP_REDIS, LOCKSTEP_STORE } = process.env;
    const { redis = LOCKSTEP_REDIS || 'redis://127.0.0.1:6379', store = LOCKSTEP_STORE } = options;
    if (!store)
      throw new ArgumentError(
        'no store is named; set `store` or LOCKSTEP_STORE to a shared folder or s3://bucket/prefix',
      );
    const opened = await openStore(store, options.s3);
    const link = new Link(await Connection.open(redis), opened, options);
    try {
      await link.redis.send(() => link.queue.waitUntilReady());
      await link.checkRedis();
    } catch (error) {
      await link.close();
      throw error;
    }
    return link;
  }

  get queueOptions() {
    return { connection: this.redis.client, prefix: PREFIX };
  }

  async checkRedis(): Promise<void> {
    if (!this.#allowsLoss) await this.redis.requireDurable();
  }

  /** Harmless to repeat: BullMQ ignores a ticket that it has, and a worker drops one whose job has ended. */
  async enqueue({ uuid, count }: SweepRecord): Promise<void> {
    for (let first = 0; first < count; first += TICKETS_AT_ONCE) {
      const tickets = Array.from({ length: Math.min(TICKETS_AT_ONCE, count - first) }, (_, i) => ({
        name: 'job',
        data: { sweep: uuid, index: first + i },
        opts: { jobId: `${uuid}-${first + i}` },
      }));
      await this.redis.send(() => this.queue.addBulk(tickets));
    }
    await this.ledger.markQueued(uuid);
  }

  async remove(uuid: string): Promise<void> {
    await this.ledger.forget(uuid);
    // Anything else could name a folder that is not ours.
    if (Ticket.shape.sweep.safeParse(uuid).success) await this.store.remove(uuid);
    await this.ledger.markRemoved(uuid);
  }

  /** Finishes what a client that died left half queued, and removes what has been kept long enough. */
  async tidy(): Promise<void> {
    for (const uuid of await this.ledger.unqueued()) {
      const sweep = await this.ledger.sweep(uuid);
      if (sweep) await this.enqueue(sweep);
    }
    for (const uuid of await this.ledger.expired()) await this.remove(uuid);
  }

  async close(): Promise<void> {
    await this.queue.close();
    this.redis.close();
  }
}
