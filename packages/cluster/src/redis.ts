/** A connection that outlasts restarts of Redis, and keeps its password out of every error. */
import { ArgumentError } from '@lockstep-gpu/core';
import { Redis } from 'ioredis';
import { ClusterError, messageWithout } from './errors.ts';

const RECONNECT_MILLISECONDS = { step: 100, most: 2000 };
const OPEN_SECONDS = 5;

function readUrl(text: string): { host: string; secrets: string[] } {
  try {
    const { protocol, host, pathname, search, hash, password } = new URL(text);
    // A stray / ? or # in a password would make part of it the host.
    if (/^rediss?:$/.test(protocol) && host && /^(\/\d*)?$/.test(pathname) && !search && !hash) {
      return { host, secrets: [password, decodeURIComponent(password)] };
    }
  } catch {
    // The parser's own error holds the text.
  }
  throw new ArgumentError(
    'the Redis address must be redis://user:password@host:port/database, or rediss:// for TLS; percent-encode the password',
  );
}

export class Connection {
  readonly client: Redis;
  readonly host: string;
  readonly #secrets: readonly string[];
  readonly #pending = new Set<(error: Error) => void>();
  #reconnects = false;
  #isClosed = false;

  private constructor(url: string) {
    ({ host: this.host, secrets: this.#secrets } = readUrl(url));
    const { step, most } = RECONNECT_MILLISECONDS;
    this.client = new Redis(url, {
      lazyConnect: true,
      maxRetriesPerRequest: null,
      retryStrategy: (tries) => (this.#reconnects ? Math.min(tries * step, most) : null),
    });
  }

  /** Rejects if Redis cannot be reached or stays silent. Later on, commands wait for it to come back. */
  static async open(url: string): Promise<Connection> {
    const connection = new Connection(url);
    let reason: unknown;
    connection.client.on('error', (error) => {
      reason ??= error;
    });
    const timer = setTimeout(() => {
      reason ??= new Error(`no answer within ${OPEN_SECONDS} s; it may be frozen, or still loading its data`);
      connection.close();
    }, OPEN_SECONDS * 1000);
    await connection.client.connect().catch((error) => {
      reason ??= error;
    });
    clearTimeout(timer);
    if (reason) {
      connection.close();
      throw new ClusterError(`cannot connect to ${connection.describe(reason)}`);
    }
    connection.#reconnects = true;
    return connection;
  }

  get isReady(): boolean {
    return this.client.status === 'ready';
  }

  describe(error: unknown): string {
    return `Redis at ${this.host}: ${messageWithout(this.#secrets, error)}`;
  }

  /** Every command goes through here. It also rejects when the connection is closed while Redis is away. */
  send<T>(command: (client: Redis) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const fail = (error: unknown) => reject(new ClusterError(this.describe(error)));
      if (this.#isClosed) return fail(new Error('the connection was closed'));
      this.#pending.add(fail);
      command(this.client)
        .then(resolve, fail)
        .finally(() => this.#pending.delete(fail));
    });
  }

  /** It refuses rather than repairs: the server may have other users, and a restart would undo the repair. */
  async requireDurable(): Promise<void> {
    const info = await this.send((client) => client.info());
    const risks = [
      /^aof_enabled:1/m.test(info) ? [] : 'it keeps no append-only file, so a crash loses jobs (set `appendonly yes`)',
      /^maxmemory_policy:noeviction/m.test(info) ? [] : 'it may evict jobs (set `maxmemory-policy noeviction`)',
    ].flat();
    if (risks.length === 0) return;
    throw new ClusterError(
      `Redis at ${this.host} is not safe to use: ${risks.join(', and ')}. ` +
        'To accept the risk, pass allowLossyRedis: true, or --allow-lossy-redis to a worker.',
    );
  }

  /** Commands that wait for Redis, on BullMQ's copy of the connection too, then fail at the next try. */
  stopReconnecting(): void {
    this.#reconnects = false;
  }

  close(): void {
    this.#isClosed = true;
    for (const fail of this.#pending) fail(new Error('the connection was closed'));
    this.client.disconnect();
  }
}
