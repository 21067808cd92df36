import { readdirSync, readFileSync, statSync } from 'node:fs';
import { f16, f32, i32, i64, inout, input, kernel, optional, output, struct, vec2 } from '@lockstep-gpu/core';
import { describe, expect, test } from 'vitest';
import { connect } from '../src/index.ts';
import { filesIn, lacksRedis, until } from './servers.ts';
import { newCluster } from './setup.ts';
import { churn, churnArgs, config, expectedChurn, FOR_EVER } from './workloads.ts';

const scale = kernel({
  name: 'scale',
  params: { out: output(f32), values: input(f32), by: f32 },
  body({ out, values, by }, gpu) {
    out[gpu.globalId.x] = values[gpu.globalId.x]! * by;
  },
});

describe.skipIf(lacksRedis)('jobs, with redis-server', () => {
  test('arguments and results keep their types', async () => {
    const body = struct({ at: vec2(f32), id: i64 });
    const move = kernel({
      name: 'move',
      params: { bodies: inout(body), halves: output(f16), none: output(i32), spare: optional(output(i32)), by: body },
      body({ bodies, halves, by }, gpu) {
        const i = gpu.globalId.x;
        bodies[i]!.at.x += by.at.x;
        bodies[i]!.id += by.id;
        halves[i] = bodies[i]!.at.y;
      },
    });
    const { cluster, addWorker } = await newCluster();
    await addWorker();
    const bodies = [{ at: { x: 1, y: 0.5 }, id: 2n ** 60n }];
    const by = { at: { x: 2, y: Number.NaN }, id: 1n };
    const job = await cluster.submit(move, { bodies, halves: { zeros: 1 }, none: [], by }, { threads: 1 });
    expect(await job.result()).toEqual({
      bodies: [{ at: { x: 3, y: 0.5 }, id: 2n ** 60n + 1n }],
      halves: Float32Array.of(0.5),
      none: new Int32Array(),
    });
  });

  test('the launches of a sequence share their buffers', async () => {
    const { cluster, addWorker } = await newCluster();
    await addWorker();
    const [a, b] = [Float32Array.of(1, 2), { zeros: 2 }];
    const launches = [
      { kernel: scale, args: { out: b, values: a, by: 2 }, config: { threads: 2 } },
      { kernel: scale, args: { out: a, values: b, by: 3 }, config: { threads: 2 } },
    ];
    await cluster.submitSequence(launches, { repeat: 2, id: 'steps' });
    const job = await cluster.attachSequence('steps', [scale, scale]);
    expect(await job.result()).toEqual([{ out: Float32Array.of(12, 24) }, { out: Float32Array.of(36, 72) }]);
  });

  test('a sweep stores what is shared once, keeps it out of Redis, and outlives its client', async () => {
    const { cluster, place, redis, addWorker } = await newCluster();
    const values = Float32Array.from({ length: 50_000 }, (_, i) => i);
    const argsOfEach = Array.from({ length: 12 }, (_, by) => ({
      out: { zeros: by },
      values: by % 2 ? values : values.slice(),
      by,
    }));
    const first = await connect(place);
    await first.submitSweep(scale, argsOfEach, (i) => ({ threads: i }), { id: 'scales' });
    await first.close();
    const files = filesIn(place.store);
    expect(files.filter((file) => statSync(file).size === values.byteLength)).toHaveLength(1);
    expect(files.filter((file) => readFileSync(file, 'utf8').includes('frameWords'))).toHaveLength(1);

    const sweep = await cluster.attachSweep('scales', scale);
    expect(await sweep.status()).toEqual({ waiting: 12, running: 0, done: 0, failed: 0, cancelled: 0, progress: 0 });
    const worker = await addWorker();
    const seen = [];
    expect(await sweep.results({ onProgress: ({ progress }) => seen.push(progress) })).toEqual(
      argsOfEach.map(({ by }) => ({ out: Float32Array.from({ length: by }, (_, i) => i * by) })),
    );
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(seen.at(-1)).toBe(1);
    expect(await cluster.workers()).toEqual([worker.info]);
    for (const key of await redis.keys('*')) expect((await redis.dumpBuffer(key))?.length ?? 0).toBeLessThan(5000);
    await worker.stop();
    expect(await cluster.workers()).toEqual([]);
    expect(worker.device.memory.usedBytes).toBe(0);

    expect(await cluster.attach('other')).toBeUndefined();
    await expect(cluster.attach('scales')).rejects.toThrow('is a sweep; use attachSweep()');
    await expect(cluster.attachSweep('scales', churn)).rejects.toThrow(/runs kernel "scale" .*, not "churn"/);
    await expect(cluster.submitSweep(scale, [], config, { id: 'scales' })).rejects.toThrow('is taken');
    expect(await (await cluster.submitSweep(scale, [], config)).results()).toEqual([]);
  });

  test('a wrong submission is refused whole, and leaves nothing', async () => {
    const { cluster, place, redis } = await newCluster();
    const values = Float32Array.of(1);
    const good = { out: { zeros: 1 }, values, by: 1 };
    const submit = (args, options) => cluster.submitSweep(scale, [good, { ...good, ...args }], config, options);
    await expect(submit({ values: Float64Array.of(1) })).rejects.toThrow(/job 1 .*`values`.*Float32Array/);
    await expect(submit({ out: 3 })).rejects.toThrow(/`out` must be an array of f32 on the host, or { zeros/);
    await expect(submit({ out: { zeros: 2 ** 31 } })).rejects.toThrow(/`out`.*2147483648/);
    await expect(submit({ out: values })).rejects.toThrow(/`out` is written, and is the same object as `values`/);
    await expect(submit({ by: undefined })).rejects.toThrow('`by` is missing');
    await expect(submit({}, { id: '../up' })).rejects.toThrow('`id`: use 1 to 128 letters');
    await expect(submit({}, { kept: 1 })).rejects.toThrow('kept');
    expect(readdirSync(place.store)).toEqual([]);
    expect(await redis.keys('*ledger*')).toEqual([]);
  });

  test('cancelling frees the worker, and keeps the results so far', async () => {
    const { cluster, addWorker } = await newCluster();
    await addWorker();
    const argsOfEach = [FOR_EVER, 1, FOR_EVER, FOR_EVER].map((laps) => churnArgs(laps));
    const sweep = await cluster.submitSweep(churn, argsOfEach, config);
    await until(async () => (await sweep.jobs[0].status()).state === 'running');
    await expect(sweep.jobs[0].result({ signal: AbortSignal.timeout(10) })).rejects.toThrow('timeout');
    await sweep.jobs[0].cancel();
    await until(async () => (await sweep.jobs[2].status()).state === 'running');
    await sweep.cancel();
    expect(await sweep.status()).toMatchObject({ done: 1, cancelled: 3, waiting: 0, running: 0 });
    await expect(sweep.jobs[2].result()).rejects.toMatchObject({ name: 'JobError', state: 'cancelled' });
    expect(await sweep.jobs[1].result()).toEqual(expectedChurn(churnArgs(1)));
    expect(await (await cluster.submit(churn, churnArgs(2), config)).result()).toEqual(expectedChurn(churnArgs(2)));
  });

  test('old snapshots, tickets and expired sweeps are removed', async () => {
    const { cluster, place, redis, addWorker } = await newCluster();
    const worker = await addWorker({ saveEvery: 5 });
    const endless = await cluster.submit(churn, churnArgs(FOR_EVER), config);
    const saves = () => readdirSync(`${place.store}/${endless.id}/0`).filter((name) => name !== 'start');
    const seen = new Set();
    await until(() => {
      expect(saves().length).toBeLessThanOrEqual(2);
      for (const save of saves()) seen.add(save);
      return seen.size > 4;
    });
    await worker.stop();
    expect(saves()).toHaveLength(1);
    expect(await endless.status()).toMatchObject({ state: 'waiting', isSaved: true, deaths: 0 });
    await cluster.remove(endless.id);
    await expect(endless.result()).rejects.toThrow('is gone');

    await cluster.submit(churn, churnArgs(1), config, { keep: 0, id: 'brief' });
    await addWorker({ lease: 400 });
    await until(async () => !(await cluster.attach('brief')) && readdirSync(place.store).length === 0);
    const isOfASweep = (key) => /[\da-f]{8}-|ledger:(ids|expiry)/.test(key);
    await until(async () => !(await redis.keys('*')).some(isOfASweep));
  });

  test('workers queue what a client died before queueing', async () => {
    const { cluster, redis, addWorker } = await newCluster();
    const job = await cluster.submit(churn, churnArgs(1), config);
    await redis.del('lockstep:default:wait', `lockstep:default:${job.id}-0`);
    await redis.sadd('lockstep:default:ledger:unqueued', job.id);
    await addWorker();
    expect(await job.result()).toEqual(expectedChurn(churnArgs(1)));
  });
});
