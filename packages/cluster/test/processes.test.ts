/** `lockstep worker` in processes of its own, which are stopped, frozen and killed. */
import { readdirSync } from 'node:fs';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { describe, expect, test } from 'vitest';
import { isRequired } from '../../../test/environment.ts';
import { lacksRedis, startWorkerProcess, until } from './servers.ts';
import { newCluster } from './setup.ts';
import { churn, churnArgs, config, expectedChurn, FOR_EVER } from './workloads.ts';

const BACKENDS = ['cpu', 'opencl', 'webgpu'];

describe.skipIf(lacksRedis)('worker processes, with redis-server', () => {
  test('a frozen worker commits nothing when it wakes, and on SIGTERM hands its job back saved', async () => {
    const { cluster, place, redis, addWorker } = await newCluster();
    const args = churnArgs(30_000);
    const job = await cluster.submit(churn, args, config);
    const zombie = startWorkerProcess(place, 'cpu', '--lease', '1');
    await zombie.says(/started/);
    zombie.child.kill('SIGSTOP');
    const heir = await addWorker({ lease: 1000 });
    expect(await job.result()).toEqual(expectedChurn(args));
    await heir.stop();
    const committed = async () => [await job.status(), readdirSync(`${place.store}/${job.id}/0`)];
    const before = await committed();
    expect(before[0]).toMatchObject({ worker: heir.info.id, deaths: 1 });

    zombie.child.kill('SIGCONT');
    const endless = await cluster.submitSequence([{ kernel: churn, args: churnArgs(1), config }], { repeat: FOR_EVER });
    await zombie.says(new RegExp(`${endless.id} job 0: started`));
    expect(await committed()).toEqual(before);
    expect(await redis.lrange(`lockstep:default:ledger:${job.id}:ended`, 0, -1)).toEqual(['0']);
    expect(zombie.output).not.toContain(': done');

    await until(async () => (await endless.status()).progress > 0);
    expect(await zombie.kill('SIGTERM')).toBe(0);
    expect(await endless.status()).toMatchObject({ state: 'waiting', isSaved: true, deaths: 0 });
  });

  test('100 jobs on cpu, opencl and webgpu survive killed workers and a killed Redis', async ({ skip }) => {
    for (const backend of [opencl, webgpu]) {
      const missing = await backend.devices().then(() => undefined, String);
      skip(missing !== undefined && !isRequired(backend.name), missing);
    }
    const { server, cluster, place, redis } = await newCluster();
    const startOn = (backend) => startWorkerProcess(place, backend, '--lease', '3', '--save-every', '0.1');
    const [doomed, spares] = [BACKENDS.map(startOn), BACKENDS.map(startOn)];
    for (const worker of [...doomed, ...spares]) await worker.says(/is serving/);
    // Started early and held, as a fast machine could finish the sweep in the time that a start takes.
    for (const spare of spares) spare.child.kill('SIGSTOP');

    const argsOfEach = Array.from({ length: 100 }, (_, i) => churnArgs(i < 3 ? 60_000 : 1000, 1664525 + 4 * i));
    const sweep = await cluster.submitSweep(churn, argsOfEach, config);
    const results = [];
    async function follow() {
      for await (const job of sweep.ended()) results.push([job.index, await job.result()]);
    }
    async function killOnceSaved(worker) {
      await until(async () => {
        const statuses = await Promise.all(sweep.jobs.slice(0, 3).map((job) => job.status()));
        return statuses.some((status) => status.isSaved && worker.output.includes(status.worker));
      });
      await worker.kill();
    }
    async function restartRedisAfter(count, ...victims) {
      await until(() => results.length >= count);
      await Promise.all([server, ...victims].map((victim) => victim.kill()));
      expect(results.length).toBeLessThan(100);
      await server.start();
    }
    async function disturb() {
      await Promise.all(doomed.map(killOnceSaved));
      for (const spare of spares) spare.child.kill('SIGCONT');
      await restartRedisAfter(20);
      await restartRedisAfter(50, spares[0]);
    }
    await Promise.all([follow(), disturb()]);

    expect(results.toSorted(([a], [b]) => a - b)).toEqual(argsOfEach.map((args, i) => [i, expectedChurn(args)]));
    expect(await sweep.status()).toMatchObject({ done: 100, failed: 0 });
    expect(await redis.llen(`lockstep:default:ledger:${sweep.id}:ended`)).toBe(100);
    const statuses = await Promise.all(sweep.jobs.map((job) => job.status()));
    expect(new Set(statuses.map(({ worker }) => worker.split('-').at(-2)))).toEqual(new Set(BACKENDS));
    const log = spares.map(({ output }) => output).join('');
    for (const index of [0, 1, 2]) expect(log).toContain(`job ${index}: resumed from its snapshot`);
    expect(await Promise.all(spares.slice(1).map((spare) => spare.kill('SIGTERM')))).toEqual([0, 0]);
  });
});
