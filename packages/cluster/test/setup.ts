import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { connect, startWorker } from '../src/index.ts';
import { scratchFolder, startRedis } from './servers.ts';

/** A new Redis, store and client, all gone when the test ends. */
export async function newCluster(more = {}) {
  const server = await startRedis();
  const place = { redis: server.url, store: scratchFolder(), ...more };
  const cluster = await connect(place);
  const redis = new Redis(server.url).on('error', () => {});
  onTestFinished(async () => {
    redis.disconnect();
    await cluster.close();
  });

  /** One in this process. */
  async function addWorker(options = {}, backend = cpu) {
    const device = await openDevice(backend);
    const lines = [];
    const worker = await startWorker(device, { ...place, onLog: (line) => lines.push(line), ...options });
    onTestFinished(() => worker.stop().then(() => device.close(), String));
    return Object.assign(worker, { device, lines });
  }
  return { server, place, cluster, redis, addWorker };
}
