import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { FROM_SOURCE } from '../../../test/environment.ts';

const main = join(import.meta.dirname, 'main.ts');
const run = (...args) => spawnSync(process.execPath, [...FROM_SOURCE, main, ...args], { encoding: 'utf8' });

test('the set is black, and what lies outside it is not', () => {
  const folder = mkdtempSync(join(tmpdir(), 'mandelbrot-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'set.png');
  expect(run('--backend', 'cpu', '--out', file, '--width', '37', '--height', '25').status).toBe(0);
  const { width, height, data } = PNG.sync.read(readFileSync(file));
  const pixel = (x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
  expect([width, height, pixel(22, 12)]).toEqual([37, 25, [0, 0, 0, 255]]);
  expect(pixel(0, 0)).not.toEqual([0, 0, 0, 255]);
});

test('an unknown backend is refused with the choices', () => {
  expect(run('--backend', 'metal')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cuda, opencl, webgpu or cpu'),
  });
});
