import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { FROM_SOURCE } from '../../../test/environment.ts';
import { firstDevice } from '../../native/test/contract.ts';
import { opencl } from '../src/index.ts';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const realLibrary = spawnSync('cc', ['-print-file-name=libOpenCL.so.1'], { encoding: 'utf8' }).stdout?.trim() ?? '';
const skipped =
  (await firstDevice(opencl)).skipped || (isAbsolute(realLibrary) ? '' : ' (skipped: needs cc and libOpenCL.so.1)');

test.skipIf(skipped)(`a driver that has only OpenCL 1.2 works${skipped}`, { timeout: 60_000 }, () => {
  const directory = mkdtempSync(join(tmpdir(), 'lockstep-opencl-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const library = join(directory, 'libOpenCL.so.1');
  execFileSync('cc', [
    '-shared',
    '-fPIC',
    `-DREAL_LIBRARY="${realLibrary}"`,
    '-o',
    library,
    beside('opencl-1.2.c'),
    '-ldl',
  ]);

  const output = execFileSync(process.execPath, [...FROM_SOURCE, beside('smoke.ts')], {
    env: { ...process.env, LD_LIBRARY_PATH: [directory, process.env.LD_LIBRARY_PATH].filter(Boolean).join(':') },
    encoding: 'utf8',
    timeout: 50_000,
  });
  expect(output).toContain(`OpenCL 1.2: ${2 * (1 * 4 + 2 * 3 + 5 * 8 + 6 * 7)}\n`);
});
