import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { startJob, startScheduler } from '../src/index.ts';
import { arbiterOf, hardwareOf } from '../src/schedule/arbiter.ts';
import { open } from './backends.ts';
import { startChild } from './spawn.ts';
import { spinner, spinnerArgs } from './workloads.ts';

const directory = mkdtempSync(join(tmpdir(), 'ls-'));
const path = join(directory, 'own', 'socket');
process.env.LOCKSTEP_SCHEDULER = path;
afterAll(() => rmSync(directory, { recursive: true }));

test('only its user can open the socket, and it has one scheduler', async () => {
  const scheduler = await startScheduler();
  expect([path, dirname(path)].map((name) => statSync(name).mode & 0o777)).toEqual([0o600, 0o700]);
  await expect(startScheduler()).rejects.toThrow('already running');
  await scheduler.close();

  const shared = join(directory, 'shared');
  mkdirSync(shared);
  chmodSync(shared, 0o755);
  await expect(startScheduler(join(shared, 'socket'))).rejects.toThrow('only you can open');
  writeFileSync(join(directory, 'notes'), '');
  await expect(startScheduler(join(directory, 'notes'))).rejects.toThrow('not a socket');
});

test('a client that talks nonsense is dropped', async () => {
  const scheduler = await startScheduler();
  for (const text of ['not json\n', 'x'.repeat(5000)]) {
    const socket = connect(path).on('error', () => {});
    socket.resume().write(text);
    await once(socket, 'close');
  }
  await scheduler.close();
});

test('urgent work elsewhere holds a job back until its process, or the scheduler, freezes or dies', async () => {
  const scheduler = await startScheduler();
  await using device = await open('cpu');
  const heard = vi.spyOn(arbiterOf(hardwareOf(device.info)), 'hearOfOthers');
  const isHeld = (held: boolean) => vi.waitFor(() => expect(heard.mock.lastCall?.[0]).toBe(held), 30_000);
  let slices = 0;
  using _ = startJob(
    device,
    spinner,
    spinnerArgs(device, 2 ** 30, 2 ** 30),
    { groups: 1 },
    { onProgress: () => slices++ },
  );

  const first = startChild('urgent', 'cpu');
  await isHeld(true);
  const before = slices;
  await vi.waitFor(() => expect(slices).toBeGreaterThan(before + 2), 30_000);
  first.child.kill('SIGSTOP');
  await isHeld(false);
  first.child.kill('SIGCONT');
  await isHeld(true);
  first.child.kill('SIGKILL');
  await isHeld(false);

  const second = startChild('urgent', 'cpu');
  await isHeld(true);
  await scheduler.close();
  await isHeld(false);
  second.child.kill('SIGKILL');
});
