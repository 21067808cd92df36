/**
 * The state of every sweep, in Redis. A lone job is a sweep of one. A job's record changes only by compare-and-set, and
 * never once it has ended. A command may be sent again after a lost connection, so each is harmless to repeat.
 */
import { z } from 'zod';
import { describeError } from './errors.ts';
import { failed, hasEnded, JobRecord, UNTOUCHED } from './records.ts';
import type { Connection } from './redis.ts';
import { Count, readJson } from './schema.ts';

export const SweepRecord = z.object({
  /** Names its folder and its keys. Unlike `id`, it is never used again. */
  uuid: z.uuid(),
  id: z.string(),
  kind: z.enum(['job', 'sequence', 'sweep']),
  /** Of the kernel of each launch. */
  signatures: z.array(z.string()),
  count: Count,
  keep: Count,
  patience: Count,
  maxDeaths: Count,
});
export type SweepRecord = z.infer<typeof SweepRecord>;

/** Checks what a worker announces of itself. */
const WorkerInfo = z.object({ id: z.string(), backend: z.string(), device: z.string() });
/** A worker's id, backend and device. */
export type WorkerInfo = z.infer<typeof WorkerInfo>;

export interface Tally {
  readonly done: number;
  readonly failed: number;
  readonly cancelled: number;
  readonly isCancelled: boolean;
  /** The jobs that have been claimed and have not ended. */
  readonly started: readonly JobRecord[];
}

const PRELUDE = `
  local sweep, jobs, started, ended, expiry, ids, unqueued, workers = unpack(KEYS)
  local uuid = ARGV[1]
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local function isOpen() return redis.call('EXISTS', sweep) == 1 and redis.call('HEXISTS', sweep, 'isCancelled') == 0 end
  local function startKeeping() redis.call('ZADD', expiry, now + redis.call('HGET', sweep, 'keep'), uuid) end`;

const SCRIPTS = {
  reserve: `redis.call('ZADD', expiry, now + ARGV[2], uuid)`,
  create: `
    local owner = redis.call('HGET', ids, ARGV[2])
    if owner then return owner == uuid and 1 or 0 end
    redis.call('HSET', ids, ARGV[2], uuid)
    redis.call('HSET', sweep, 'id', ARGV[2], 'count', ARGV[3], 'keep', ARGV[4], 'record', ARGV[5])
    redis.call('SADD', unqueued, uuid)
    if ARGV[3] == '0' then startKeeping() else redis.call('ZREM', expiry, uuid) end
    return 1`,
  read: `
    local record, isCancelled = unpack(redis.call('HMGET', sweep, 'record', 'isCancelled'))
    return record and { redis.call('HGET', jobs, ARGV[2]) or '', isCancelled or '' } or {}`,
  replace: `
    local index, old, new, ending = unpack(ARGV, 2)
    if not isOpen() or (redis.call('HGET', jobs, index) or '') ~= old then return 0 end
    redis.call('HSET', jobs, index, new)
    if ending == '' then
      redis.call('SADD', started, index)
      return 1
    end
    redis.call('SREM', started, index)
    redis.call('HINCRBY', sweep, ending, 1)
    if redis.call('RPUSH', ended, index) == tonumber(redis.call('HGET', sweep, 'count')) then startKeeping() end
    return 1`,
  tally: `
    if redis.call('EXISTS', sweep) == 0 then return {} end
    local reply = {}
    for i, field in ipairs({ 'done', 'failed', 'cancelled', 'isCancelled' }) do
      reply[i] = redis.call('HGET', sweep, field) or '0'
    end
    for _, index in ipairs(redis.call('SMEMBERS', started)) do reply[#reply + 1] = redis.call('HGET', jobs, index) end
    return reply`,
  cancel: `
    if not isOpen() then return end
    redis.call('HSET', sweep, 'isCancelled', 1)
    if not redis.call('ZSCORE', expiry, uuid) then startKeeping() end`,
  forget: `
    local id = redis.call('HGET', sweep, 'id')
    if id then redis.call('HDEL', ids, id) end
    redis.call('UNLINK', sweep, jobs, started, ended)
    redis.call('SREM', unqueued, uuid)
    redis.call('ZADD', expiry, 0, uuid)`,
  expired: `return redis.call('ZRANGEBYSCORE', expiry, '-inf', now)`,
  announce: `
    redis.call('ZREMRANGEBYSCORE', workers, '-inf', now)
    redis.call('ZADD', workers, now + ARGV[3], ARGV[2])`,
  roll: `return { now, redis.call('ZRANGEBYSCORE', workers, now, '+inf') }`,
};

/** A record that cannot be read fails its job. */
function readRecord(text: string): { record: JobRecord; isValid: boolean } {
  try {
    return { record: text ? readJson("the job's record", JobRecord, text) : UNTOUCHED, isValid: true };
  } catch (error) {
    return { record: failed(UNTOUCHED, describeError(error)), isValid: false };
  }
}

export class Ledger {
  readonly #redis: Connection;
  readonly #prefix: string;

  constructor(redis: Connection, prefix: string) {
    this.#redis = redis;
    this.#prefix = prefix;
  }

  /** Has the sweep's folder removed after a while, unless `create` follows. */
  async reserve(uuid: string, milliseconds: number): Promise<void> {
    await this.#run('reserve', uuid, milliseconds);
  }

  /** False if its id is taken. */
  async create(sweep: SweepRecord): Promise<boolean> {
    return (await this.#run('create', sweep.uuid, sweep.id, sweep.count, sweep.keep, JSON.stringify(sweep))) === 1;
  }

  async uuidOf(id: string): Promise<string | undefined> {
    return (await this.#redis.send((redis) => redis.hget(this.#key('ids'), id))) ?? undefined;
  }

  async sweep(uuid: string): Promise<SweepRecord | undefined> {
    const text = await this.#redis.send((redis) => redis.hget(this.#key(`${uuid}:sweep`), 'record'));
    return text ? readJson("the sweep's record", SweepRecord, text) : undefined;
  }

  /** The sweeps whose jobs may not all be in the queue. */
  unqueued(): Promise<string[]> {
    return this.#redis.send((redis) => redis.smembers(this.#key('unqueued')));
  }

  async markQueued(uuid: string): Promise<void> {
    await this.#redis.send((redis) => redis.srem(this.#key('unqueued'), uuid));
  }

  /** Applies `change` unless the job has ended, and gives the record as it then is; undefined if the sweep is gone. */
  async job(uuid: string, index: number, change = (record: JobRecord) => record): Promise<JobRecord | undefined> {
    for (;;) {
      const [text, isCancelled] = (await this.#run('read', uuid, index)) as string[];
      if (text === undefined) return undefined;
      const { record, isValid } = readRecord(text);
      if (isValid && hasEnded(record)) return record;
      if (isCancelled) return { ...record, state: 'cancelled', save: undefined };
      const next = isValid ? change(record) : record;
      const nextText = JSON.stringify(next);
      if (isValid && nextText === JSON.stringify(record)) return record;
      if (await this.#run('replace', uuid, index, text, nextText, hasEnded(next) ? next.state : '')) return next;
    }
  }

  async tally(uuid: string): Promise<Tally | undefined> {
    const reply = (await this.#run('tally', uuid)) as string[];
    if (reply.length === 0) return undefined;
    const [done, failed, cancelled, isCancelled] = reply.slice(0, 4).map(Number) as [number, number, number, number];
    const started = reply.slice(4).map((text) => readRecord(text).record);
    return { done, failed, cancelled, isCancelled: isCancelled === 1, started };
  }

  /** The jobs that have ended, in that order, from the `first`. */
  async ended(uuid: string, first: number): Promise<number[]> {
    return (await this.#redis.send((redis) => redis.lrange(this.#key(`${uuid}:ended`), first, -1))).map(Number);
  }

  async cancel(uuid: string): Promise<void> {
    await this.#run('cancel', uuid);
  }

  /** The sweep then counts as expired until `markRemoved`, so its folder goes even if this process dies. */
  async forget(uuid: string): Promise<void> {
    await this.#run('forget', uuid);
  }

  async markRemoved(uuid: string): Promise<void> {
    await this.#redis.send((redis) => redis.zrem(this.#key('expiry'), uuid));
  }

  expired(): Promise<string[]> {
    return this.#run('expired', '') as Promise<string[]>;
  }

  async announce(worker: WorkerInfo, milliseconds: number): Promise<void> {
    await this.#run('announce', '', JSON.stringify(worker), milliseconds);
  }

  /** The live workers, and the time on the one clock that all share. */
  async roll(): Promise<{ now: number; workers: WorkerInfo[] }> {
    const [now, texts] = (await this.#run('roll', '')) as [number, string[]];
    return { now, workers: texts.map((text) => readJson("a worker's record", WorkerInfo, text)) };
  }

  #key(name: string): string {
    return `${this.#prefix}:${name}`;
  }

  #run(script: keyof typeof SCRIPTS, uuid: string, ...args: (string | number)[]): Promise<unknown> {
    const own = ['sweep', 'jobs', 'started', 'ended'].map((name) => `${uuid}:${name}`);
    const keys = [...own, 'expiry', 'ids', 'unqueued', 'workers'].map((name) => this.#key(name));
    return this.#redis.send((redis) =>
      redis.eval(`${PRELUDE}\n${SCRIPTS[script]}`, keys.length, ...keys, uuid, ...args),
    );
  }
}
