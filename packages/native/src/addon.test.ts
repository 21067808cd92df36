import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { BackendUnavailableError } from '@lockstep-gpu/core';
import { expect, onTestFinished, test } from 'vitest';
import { addonFiles, loadAddon } from './addon.ts';

function emptyPackage() {
  const directory = mkdtempSync(join(tmpdir(), 'lockstep-addon-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return { directory, load: () => loadAddon('example', pathToFileURL(`${directory}/src/addon.ts`).href) };
}

test('a missing addon names the platform and the fix', () => {
  const { load } = emptyPackage();
  expect(load).toThrow(BackendUnavailableError);
  expect(load).toThrow(new RegExp(`example addon was not built for ${process.platform}-${process.arch}.*pnpm build`));
});

test('a damaged addon gives the reason that it does not load', () => {
  const { directory, load } = emptyPackage();
  const { binary } = addonFiles(directory);
  mkdirSync(dirname(binary), { recursive: true });
  writeFileSync(binary, 'not a library');
  expect(load).toThrow(/^the example addon does not load: .*addon\.node/);
});

test('a failed build exits with 0, and leaves its reason for the loader', () => {
  const { directory, load } = emptyPackage();
  mkdirSync(join(directory, 'addon'));
  writeFileSync(join(directory, 'addon', 'binding.gyp'), '{ not gyp');
  const script = fileURLToPath(new URL('build-addon.ts', import.meta.url));
  const args = ['--conditions=lockstep-source', `--import=${import.meta.resolve('tsx')}`, script];
  expect(spawnSync(process.execPath, args, { cwd: directory }).status).toBe(0);
  expect(load).toThrow(/^the example addon failed to build\..*\n.*gyp/s);
});
