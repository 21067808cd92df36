import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../src/store/open.ts';
import { freePort, lacksRclone, lacksRedis, scratchFolder, start, until } from './servers.ts';
import { newCluster } from './setup.ts';
import { churn, churnArgs, config, expectedChurn } from './workloads.ts';

const credentials = { accessKeyId: 'k3yname', secretAccessKey: 's3cret', region: 'us-east-1' };

async function startRclone() {
  const [root, address] = [scratchFolder(), `127.0.0.1:${await freePort()}`];
  mkdirSync(`${root}/bucket`);
  const args = ['serve', 's3', root, '--addr', address, '--auth-key', 'k3yname,s3cret', '--config', ''];
  await start('rclone', args).says(/Starting s3 server/);
  return { s3: { ...credentials, endpoint: `http://${address}` } };
}

/** The four requests that the store makes. It checks no signature, and its errors repeat the key's name. */
async function startStandIn() {
  const objects = new Map();
  const standIn = { refused: [] };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const [, key] = /^\/bucket\/?(.*)/.exec(decodeURIComponent(pathname)) ?? [];
    const body = await buffer(request);
    const { authorization } = request.headers;
    if (!authorization.includes('=k3yname/') || standIn.refused.includes(request.method)) {
      return response.writeHead(403, { 'x-amz-error-code': 'AccessDenied' }).end(authorization);
    }
    if (request.method === 'PUT') objects.set(key, body);
    if (request.method === 'DELETE') objects.delete(key);
    if (request.method !== 'GET') return response.end();
    if (key !== '') return objects.has(key) ? response.end(objects.get(key)) : response.writeHead(404).end();
    const keys = [...objects.keys()].filter((name) => name.startsWith(searchParams.get('prefix') ?? ''));
    const listed = keys.map((name) => `<Contents><Key>${name}</Key></Contents>`).join('');
    response.end(`<ListBucketResult><Name>bucket</Name>${listed}</ListBucketResult>`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(standIn, { s3: { ...credentials, endpoint: `http://127.0.0.1:${server.address().port}` } });
}

const servers = [
  { name: 'rclone 1.65 or later', open: startRclone, isMissing: lacksRclone() },
  { name: 'a stand-in', open: startStandIn, isMissing: false },
];

describe.for(servers)('S3, served by $name', ({ open, isMissing }) => {
  test.skipIf(isMissing)('keeps, lists and removes keys under its prefix', async () => {
    const { s3 } = await open();
    const [store, neighbour] = [await openStore('s3://bucket/my runs/é', s3), await openStore('s3://bucket', s3)];
    const bytes = Uint8Array.from({ length: 100 }, (_, i) => 255 - i).subarray(10);
    for (const key of ['a/1/x/one', 'a/1/x/two', 'a/1/y/one', 'a/10/z/one']) await store.put(key, bytes);
    await neighbour.put('a/1/w/one', bytes);
    expect(await store.get('a/1/x/one', 90)).toEqual(bytes);
    expect(await store.get('a/1/x/one', 89)).toBe('oversized');
    expect(await store.get('a/1/x/three', 90)).toBeUndefined();
    expect(await store.list('a/1')).toEqual(['x', 'y']);
    await store.remove('a/1');
    await store.remove('b');
    expect([await store.list('a'), await neighbour.list('a')]).toEqual([['10'], ['1']]);
    await expect(store.remove('a/../..')).rejects.toThrow('not a valid key');
  });

  test.skipIf(isMissing)('names a wrong bucket or key, and shows no credentials', async () => {
    const { s3 } = await open();
    await expect(openStore('s3://other', s3)).rejects.toThrow('no such bucket');
    const error = await openStore('s3://bucket', { ...s3, accessKeyId: 'wr0ng' }).catch((error) => error);
    expect(error.message).toMatch(/cannot open the store s3:\/\/bucket: .*40[03]/);
    expect(inspect(error, { depth: null })).not.toMatch(/wr0ng|s3cret/);
  });

  test.skipIf(isMissing || lacksRedis)('carries a job from worker to worker, with redis-server', async () => {
    const { s3 } = await open();
    const { cluster, addWorker } = await newCluster({ store: 's3://bucket/jobs', s3 });
    const args = churnArgs(20_000);
    const job = await cluster.submit(churn, args, config);
    const first = await addWorker();
    await until(() => first.device.memory.usedBytes > 0);
    await first.stop();
    const second = await addWorker();
    expect(await job.result()).toEqual(expectedChurn(args));
    expect(second.lines.join()).toContain('resumed from its snapshot');
    await second.stop();
    const store = await openStore('s3://bucket/jobs', s3);
    expect(await store.list(`${job.id}/0`)).toHaveLength(2);
    await cluster.remove(job.id);
    expect(await store.list(job.id)).toEqual([]);
  });
});

test('an endpoint that never answers is given up on in seconds', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const opening = openStore('s3://bucket', { ...credentials, endpoint: `http://127.0.0.1:${server.address().port}` });
  await once(server, 'request');
  vi.advanceTimersByTime(15_000);
  await expect(opening).rejects.toThrow('cannot open the store s3://bucket: no answer within 15 s');
});

test.skipIf(lacksRedis)('an outage of the store fails no job, with redis-server', async () => {
  const standIn = await startStandIn();
  const { cluster, addWorker } = await newCluster({ store: 's3://bucket', s3: standIn.s3 });
  const job = await cluster.submit(churn, churnArgs(1), config, { patience: 0, maxDeaths: 1 });
  standIn.refused = ['PUT'];
  const worker = await addWorker();
  await until(() => worker.lines.some((line) => line.includes('its result is not stored yet')));
  standIn.refused = [];
  expect(await job.result()).toEqual(expectedChurn(churnArgs(1)));
  expect(worker.lines.join()).not.toMatch(/k3yname|s3cret/);
});
