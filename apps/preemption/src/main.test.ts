import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { FROM_SOURCE } from '../../../test/environment.ts';
import { julia, planRender } from './render.ts';

const main = join(import.meta.dirname, 'main.ts');
const run = (...args) => spawnSync(process.execPath, [...FROM_SOURCE, main, ...args], { encoding: 'utf8' });

test('it prints the three latencies, and the preempted render is that of a plain launch', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'preemption-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'julia.png');
  const { status, stdout, stderr } = run('--backend', 'cpu', '--seconds', '0.1', '--out', file);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  for (const row of ['no render', 'without preemption', 'with preemption']) {
    expect(stdout).toMatch(new RegExp(`${row}( +│ +[\\d.]+){3}`));
  }

  await using device = await openDevice(cpu);
  const { args, config } = await planRender(device, 0.001);
  device.launch(julia, { ...args, samples: Number(/(\d+) samples/.exec(stdout)[1]) }, config);
  const { data } = PNG.sync.read(readFileSync(file));
  expect(data.equals(await args.pixels.readBytes())).toBe(true);
  expect(new Set(data).size).toBeGreaterThan(3);
});

test('a time that is no number is refused', () => {
  expect(run('--seconds', 'long')).toMatchObject({ status: 1, stderr: expect.stringContaining('--seconds is "long"') });
});
