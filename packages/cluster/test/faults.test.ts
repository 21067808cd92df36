import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { Queue } from 'bullmq';
import { describe, expect, test } from 'vitest';
import { Attempt } from '../src/attempt.ts';
import { connect } from '../src/index.ts';
import { Link } from '../src/link.ts';
import { UNTOUCHED } from '../src/records.ts';
import { Shelf } from '../src/shelf.ts';
import { freePort, lacksRedis, scratchFolder, startRedis, until } from './servers.ts';
import { newCluster } from './setup.ts';
import { churn, churnArgs, config, expectedChurn, FOR_EVER, seeds } from './workloads.ts';

const quick = churnArgs(3);

const cpuWith = (limits) => ({
  ...cpu,
  devices: async () => (await cpu.devices()).map((info) => ({ ...info, limits: { ...info.limits, ...limits } })),
});

describe.skipIf(lacksRedis)('faults, with redis-server', () => {
  test('a malformed job fails alone, with its reason', async () => {
    const { cluster, place, redis, addWorker } = await newCluster();
    const input = (text) => {
      const hash = createHash('sha256').update(text).digest('hex');
      writeFileSync(`${folder}/inputs/${hash}`, text);
      return { bytes: Buffer.byteLength(text), hash, isInput: true };
    };
    const edit = (change) => (file) => {
      const manifest = JSON.parse(readFileSync(file, 'utf8'));
      change(manifest);
      writeFileSync(file, JSON.stringify(manifest));
    };
    const editPrograms = (change) =>
      edit(({ programs }) => {
        programs[0] = input(change(readFileSync(`${folder}/inputs/${programs[0].hash}`, 'utf8')));
      });
    const editSeeds = (fields) => edit(({ buffers }) => Object.assign(buffers[2][0], fields));
    const faults = [
      [editPrograms((text) => text.replace('"kind":"load"', '"kind":"eval"')), /snapshot is invalid/],
      [editPrograms(() => 'process.exit(1)'), /snapshot is invalid/],
      [editSeeds({ hash: '../../outside' }), /`buffers.2.0.hash`: not a valid key/],
      [editSeeds({ hash: 'a'.repeat(64) }), /inputs\/a+ is missing/],
      [editSeeds({ bytes: 2 ** 40 }), /`buffers.2.0.bytes`: Too big/],
      [editSeeds({ bytes: 4 }), /is oversized/],
      [edit(({ buffers }) => buffers.pop()), /do not have the sizes/],
      [edit((manifest) => Object.assign(manifest, { version: 99 })), /version 99/],
      [(file) => truncateSync(file, 2 ** 30), /manifest is oversized/],
      [(file) => truncateSync(file, 10), /not JSON/],
      [(file) => rmSync(file), /manifest is missing/],
      [(_, i) => redis.hset(`lockstep:default:ledger:${sweep.id}:jobs`, i, '{}'), /record is invalid/],
    ];
    const short = { ...quick, seeds: seeds.subarray(1) };
    const sweep = await cluster.submitSweep(churn, [...faults.map(() => quick), short, quick], config);
    const folder = `${place.store}/${sweep.id}`;
    for (const [i, [damage]] of faults.entries()) await damage(`${folder}/${i}/start/manifest`, i);
    const queue = new Queue('default', { connection: redis, prefix: 'lockstep' });
    await queue.add('job', { sweep: '../..', index: 0 }, { lifo: true });
    await queue.close();

    const worker = await addWorker();
    const reasons = [...faults.map(([, reason]) => reason), /BoundsError: .*churn.*seeds/];
    for (const [i, reason] of reasons.entries()) await expect(sweep.jobs[i].result()).rejects.toThrow(reason);
    expect(await sweep.jobs.at(-1).result()).toEqual(expectedChurn(quick));
    expect(await sweep.status()).toMatchObject({ done: 1, failed: reasons.length });
    expect(worker.lines[0]).toMatch(/names no job/);
    expect(worker.device.memory.usedBytes).toBe(0);
  });

  test('a job whose snapshot is damaged, or has a bad key, starts again', async () => {
    const { cluster, place, redis, addWorker } = await newCluster();
    const sweep = await cluster.submitSweep(churn, [churnArgs(FOR_EVER), quick], config);
    const first = await addWorker({ saveEvery: 5 });
    await until(async () => (await sweep.jobs[0].status()).isSaved);
    await first.stop();
    const job = `${place.store}/${sweep.id}/0`;
    const save = `${job}/${readdirSync(job).find((name) => name !== 'start')}`;
    writeFileSync(`${save}/${readdirSync(save).find((name) => name !== 'manifest')}`, 'x');
    const key = `lockstep:default:ledger:${sweep.id}:jobs`;
    await redis.hset(key, 1, JSON.stringify({ ...JSON.parse(await redis.hget(key, 0)), attempt: 0, save: '../../..' }));

    const second = await addWorker();
    await until(() => second.lines.some((line) => /job 0: its snapshot is of no use.*damaged/.test(line)));
    await sweep.jobs[0].cancel();
    expect(await sweep.jobs[1].result()).toEqual(expectedChurn(quick));
    expect(second.lines.join('\n')).toMatch(/job 1: its snapshot is of no use.*not a valid key/);
  });

  test('a job that a worker cannot run goes to one that can, and holds up no other', async () => {
    const { cluster, addWorker } = await newCluster();
    await addWorker({}, cpuWith({ maxBufferBytes: 2 ** 20 }));
    const big = { ...quick, seeds: Uint32Array.from({ length: 2 ** 19 }, (_, i) => seeds[i] ?? 0) };
    const sweep = await cluster.submitSweep(churn, [big, quick], config);
    expect(await sweep.jobs[1].result()).toEqual(expectedChurn(quick));
    await addWorker({}, cpuWith({ maxGroupThreads: 2 }));
    await addWorker({ maxJobBytes: 2 ** 20 });
    await addWorker({ store: scratchFolder() });
    const refusals = async () => Object.values((await sweep.jobs[0].status()).refusals);
    await until(async () => (await refusals()).length === 4);
    const reasons = [/a buffer has 2097152 bytes/, /maxGroupThreads/, /over this worker's 1048576/, /worker's store/];
    expect(await refusals()).toEqual(expect.arrayContaining(reasons.map((reason) => expect.stringMatching(reason))));

    const hopeless = await cluster.submit(churn, big, config, { patience: 0 });
    await expect(hopeless.result()).rejects.toThrow(/no worker can run it(\n.*){4}/);
    const able = await addWorker();
    expect(await sweep.jobs[0].result()).toEqual(expectedChurn(quick));
    expect(await sweep.jobs[0].status()).toMatchObject({ worker: able.info.id, deaths: 0 });
  });

  test('a worker that refused a job tries again before it fails', async () => {
    const { cluster, place, addWorker } = await newCluster();
    const job = await cluster.submit(churn, quick, config, { patience: 0 });
    const [mounted, unmounted] = [`${place.store}/${job.id}`, `${place.store}/away`];
    renameSync(mounted, unmounted);
    await addWorker({ onLog: (line) => line.includes('left to other workers') && renameSync(unmounted, mounted) });
    expect(await job.result()).toEqual(expectedChurn(quick));
  });

  test('a job that keeps losing devices ends, and so do their workers', async () => {
    const { cluster, addWorker } = await newCluster();
    const job = await cluster.submit(churn, churnArgs(FOR_EVER), config, { maxDeaths: 2 });
    for (let round = 0; round < 2; round++) {
      const worker = await addWorker();
      await until(() => worker.device.memory.usedBytes > 0);
      await Promise.all([expect(worker.done).rejects.toThrow('closed'), worker.device.close()]);
    }
    await expect(job.result()).rejects.toThrow(/2 workers were lost.*lost its device/);
  });

  test('a job ends when its workers keep falling silent, later if they save it first', async () => {
    const { cluster, redis, addWorker } = await newCluster();
    const sweep = await cluster.submitSweep(churn, [quick, quick, quick], config);
    const histories = [
      { deaths: 4, deathsSinceSave: 4 },
      { deaths: 49, deathsSinceSave: 0 },
      { deaths: 48, deathsSinceSave: 3 },
    ];
    for (const [i, history] of histories.entries()) {
      const record = { ...UNTOUCHED, ...history, state: 'running', worker: 'silent' };
      await redis.hset(`lockstep:default:ledger:${sweep.id}:jobs`, i, JSON.stringify(record));
    }
    await addWorker();
    await expect(sweep.jobs[0].result()).rejects.toThrow('5 workers were lost while running it; the last, silent,');
    await expect(sweep.jobs[1].result()).rejects.toThrow('50 workers were lost');
    expect(await sweep.jobs[2].result()).toEqual(expectedChurn(quick));
  });

  // A Redis that lost its last second can give the later attempt the same number, or a lower one.
  test.each([1, 2, 3])(
    'attempt %i, overtaken by attempt 2, commits nothing and removes only its own',
    async (attempt) => {
      const { cluster, place } = await newCluster();
      const { id } = await cluster.submit(churn, quick, config);
      const link = await Link.open(place);
      const { ledger, store } = link;
      const later = { ...UNTOUCHED, state: 'running', attempt: 2, token: 'later' };
      await ledger.job(id, 0, () => later);
      await store.put(`${id}/0/2-unfinished/manifest`, new Uint8Array(1));

      const device = await openDevice(cpu);
      const station = {
        device,
        ledger,
        saveEvery: 60_000,
        maxJobBytes: 2 ** 20,
        stopping: new AbortController().signal,
      };
      const record = { ...later, attempt, token: 'earlier' };
      const assignment = { sweep: await ledger.sweep(id), index: 0, shelf: new Shelf(store, id), record, log() {} };
      expect(await new Attempt(station, assignment).run()).toEqual(later);
      expect(await store.list(`${id}/0`)).toEqual(['2-unfinished', 'start']);
      await Promise.all([device.close(), link.close()]);
    },
  );

  test('a result is not committed to the bare mount point of a store that has gone', async () => {
    const { cluster, place, addWorker } = await newCluster();
    const args = churnArgs(20_000);
    const job = await cluster.submit(churn, args, config);
    const worker = await addWorker();
    const away = `${scratchFolder()}/away`;
    await until(() => worker.device.memory.usedBytes > 0);
    renameSync(place.store, away);
    await until(() => worker.lines.some((line) => /not stored yet|done/.test(line)));
    expect(await job.status()).toMatchObject({ state: 'running' });
    renameSync(away, place.store);
    expect(await job.result()).toEqual(expectedChurn(args));
  });

  test('a Redis that accepts a connection and never answers is reported', async () => {
    const server = await startRedis();
    server.freeze();
    await expect(connect({ redis: server.url, store: scratchFolder() })).rejects.toThrow(/cannot connect.*no answer/);
  });

  test('a Redis that could lose jobs is refused', async () => {
    const { url } = await startRedis('--appendonly', 'no', '--maxmemory-policy', 'allkeys-lru');
    const place = { redis: url, store: scratchFolder() };
    await expect(connect(place)).rejects.toThrow(/`appendonly yes`.*`maxmemory-policy noeviction`/);
    await (await connect({ ...place, allowLossyRedis: true })).close();

    const { cluster, redis } = await newCluster();
    await redis.config('SET', 'maxmemory-policy', 'volatile-lru');
    await expect(cluster.submit(churn, quick, config)).rejects.toThrow('may evict');
  });

  test('no error shows a password', async () => {
    const { port } = await startRedis('--requirepass', 'right/s3cret');
    const store = scratchFolder();
    await (await connect({ redis: `redis://:right%2Fs3cret@127.0.0.1:${port}`, store })).close();
    const wrong = [
      [{ redis: `redis://:s3cret@127.0.0.1:${port}` }, /WRONGPASS/],
      [{ redis: `redis://:s3cret@127.0.0.1:${await freePort()}` }, /ECONNREFUSED/],
      [{ redis: `redis://:right/s3cret@127.0.0.1:${port}` }, /percent-encode/],
      [{ redis: `redis://:s3cret%@127.0.0.1:${port}` }, /percent-encode/],
      [{ redis: `redis://127.0.0.1:${port}`, store: 's3://key:s3cret@bucket' }, /no name or password/],
    ];
    for (const [options, reason] of wrong) {
      const shown = inspect(await connect({ store, ...options }).catch((error) => error), { depth: null });
      expect(shown).toMatch(reason);
      expect(shown).not.toContain('s3cret');
    }
  });

  test('a client and an idle worker can close while Redis is away', async () => {
    const { server, cluster, addWorker } = await newCluster();
    const job = await cluster.submit(churn, quick, config);
    const worker = await addWorker({ queue: 'other' });
    await until(async () => (await job.status()).state === 'waiting');
    await server.kill();
    await until(() => worker.lines.length > 0);
    await Promise.all([expect(job.result()).rejects.toThrow('closed'), worker.stop(), cluster.close()]);
  });
});
