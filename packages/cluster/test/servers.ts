/** Servers and workers of the tests' own, on loopback. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { FROM_SOURCE, isRequired } from '../../../test/environment.ts';

const CLI = fileURLToPath(new URL('../../cli/src/main.ts', import.meta.url));
// Some OpenCL loaders cut OCL_ICD_FILENAMES short in place, which would hide drivers from a child.
const env = { ...process.env };

const lacks = (program, args, feature) => !isRequired(program) && !spawnSync(program, args).stdout?.includes(feature);
export const lacksRedis = lacks('redis-server', ['--version'], 'server');
export const lacksRclone = () => lacks('rclone', ['serve', '--help'], ' s3 ');

export const until = (condition) => vi.waitUntil(condition, { timeout: 90_000, interval: 20 });

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lockstep cluster é '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** It is killed when the test ends. */
export function start(program, args, moreEnv = {}) {
  const child = spawn(program, args, { env: { ...env, ...moreEnv } });
  const ended = once(child, 'close').then(([code]) => code);
  const started = {
    child,
    ended,
    output: '',
    says: (pattern) =>
      until(() => {
        if (pattern.test(started.output)) return true;
        if (child.exitCode !== null) throw new Error(`${program} ended: ${started.output}`);
      }),
    kill: (signal = 'SIGKILL') => child.kill(signal) && ended,
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      started.output += text;
    });
  }
  onTestFinished(() => started.kill());
  return started;
}

export async function startRedis(...settings) {
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--dir', scratchFolder(), '--appendonly', 'yes'];
  let server: ReturnType<typeof start>;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    port,
    async start() {
      server = start('redis-server', [...args, ...settings]);
      await server.says(/Ready to accept/);
    },
    kill: () => server.kill(),
    freeze: () => server.child.kill('SIGSTOP'),
  };
  await redis.start();
  return redis;
}

export function startWorkerProcess({ redis, store }, backend, ...flags) {
  const node = [...FROM_SOURCE, CLI];
  return start(process.execPath, [...node, 'worker', '-b', backend, '--store', store, ...flags], {
    LOCKSTEP_REDIS: redis,
  });
}
