import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const TOOL = join(import.meta.dirname, '..');

test('the API reference builds without warnings, so every export has a comment', () => {
  const typedoc = join(TOOL, 'node_modules/typedoc/bin/typedoc');
  const { status, stdout, stderr } = spawnSync(process.execPath, [typedoc], { cwd: TOOL, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  expect(readFileSync(join(TOOL, 'dist/api/functions/core.openDevice.html'), 'utf8')).toContain('first backend');
});
