import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { FROM_SOURCE } from '../../../test/environment.ts';
import { project } from './lockstep.ts';

const lockstep = project({});

test('conform --checkpoint runs each case in both ways', async () => {
  const { code, results } = await lockstep('conform', 'failures/assertion', '--checkpoint', '-b', 'cpu', '--json');
  expect([code, ...new Set(results.map((result) => `${result.case.split('/')[0]} ${result.status}`))]).toEqual([
    0,
    'every-point pass',
    'at-random pass',
  ]);
});

test('schedule listens until it is stopped, and then removes its socket', async () => {
  const directory = mkdtempSync(`${tmpdir()}/ls-`);
  const main = fileURLToPath(new URL('../src/main.ts', import.meta.url));
  const socket = `${directory}/socket`;
  const child = spawn(process.execPath, [...FROM_SOURCE, main, 'schedule', '--socket', socket], { timeout: 60_000 });
  const [line] = await once(child.stdout, 'data');
  expect([String(line), existsSync(socket)]).toEqual([`Scheduling at ${socket}\n`, true]);
  child.kill('SIGTERM');
  expect([await once(child, 'close'), existsSync(socket)]).toEqual([[0, null], false]);
  rmSync(directory, { recursive: true });
});
