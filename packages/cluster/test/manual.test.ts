import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { FROM_SOURCE } from '../../../test/environment.ts';
import { lacksRedis, start } from './servers.ts';
import { newCluster } from './setup.ts';

test.skipIf(lacksRedis)("the manual's program runs, and its process then ends, with redis-server", async () => {
  const { place, addWorker } = await newCluster();
  await addWorker();
  const page = readFileSync(new URL('../../../docs/cluster.md', import.meta.url), 'utf8');
  const blocks = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, block]) => block);
  const { code } = transformSync(blocks.join(''), { loader: 'ts' });
  const node = [...FROM_SOURCE, '--input-type=module', '--eval', code];
  const client = start(process.execPath, node, { LOCKSTEP_REDIS: place.redis, LOCKSTEP_STORE: place.store });
  expect(await client.ended, client.output).toBe(0);
  expect(client.output).toMatch(/^Float32Array\(3\) \[ 1, 4, 9 \].*^2 Float32Array\(3\) \[ 3, 12, 27 \]/ms);
});
