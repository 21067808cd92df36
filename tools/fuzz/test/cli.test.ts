import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { FROM_SOURCE } from '../../../test/environment.ts';

const main = fileURLToPath(new URL('../src/main.ts', import.meta.url));
const fuzz = (...args) => spawnSync(process.execPath, [...FROM_SOURCE, main, ...args], { encoding: 'utf8' });

test('workers share the seeds, and the summary counts what ran', () => {
  const { status, stdout } = fuzz('--seed', '10', '--count', '12', '--jobs', '2', '--fuse', '4', '--json');
  const [result] = JSON.parse(stdout).results;
  expect(result).toMatchObject({ backend: 'cpu', kernels: 12, failures: [] });
  expect(result.compilations).toBeLessThan(12);
  expect(result.missing).toContain('erf.f64');
  expect(result.missing).not.toContain('add.i32');
  expect(status).toBe(0);
});

test('a wrong option is named', () => {
  expect(fuzz('--fuse', '17')).toMatchObject({ status: 2, stderr: expect.stringContaining('--fuse is 17') });
  expect(fuzz('--backend', 'metal')).toMatchObject({ status: 2, stderr: expect.stringContaining('"metal"') });
});
