import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BackendUnavailableError } from '@lockstep-gpu/core';
import { expect, onTestFinished, test } from 'vitest';
import { addonFiles, HOST } from './addon-files.ts';
import { loadAddon } from './load-addon.ts';

function examplePackage() {
  const directory = mkdtempSync(join(tmpdir(), 'lockstep addon-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  mkdirSync(join(directory, 'addon'));
  writeFileSync(join(directory, 'addon', 'example.cc'), '#error not C++');
  const { binary } = addonFiles(directory);
  mkdirSync(dirname(binary), { recursive: true });
  const script = [`--import=${import.meta.resolve('tsx')}`, join(import.meta.dirname, 'build-addon.ts'), directory];
  return {
    directory,
    binary,
    load: () => loadAddon('example', pathToFileURL(`${directory}/src/addon.ts`).href),
    build: (flags, env = {}) =>
      spawnSync(process.execPath, [...script, ...flags], { encoding: 'utf8', env: { ...process.env, ...env } }),
  };
}

test('a missing addon names the platform and the command that builds it', () => {
  const { directory, load } = examplePackage();
  expect(load).toThrow(BackendUnavailableError);
  expect(load).toThrow(`the example addon was not found for ${HOST}`);
  expect(load).toThrow(`build-addon.js' '${directory}'`);
});

test('a backend that a bundler moved away from its addon says so', () => {
  const { directory, load } = examplePackage();
  rmSync(join(directory, 'addon'), { recursive: true });
  expect(load).toThrow('mark @lockstep-gpu/example and @lockstep-gpu/core as external');
});

test('a damaged addon gives the reason that it does not load', () => {
  const { binary, load } = examplePackage();
  writeFileSync(binary, 'not a library');
  expect(load).toThrow(/^the example addon does not load: .*addon\.node.*\n.*build-addon/);
});

test('a failed build keeps the addon that was there', () => {
  const { binary, build } = examplePackage();
  writeFileSync(binary, 'prebuilt');
  expect(build([], { CXX: 'absent++' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('`absent++` is not installed'),
  });
  expect(readFileSync(binary, 'utf8')).toBe('prebuilt');
});

test('an optional build that fails exits with 0, and leaves its reason for the loader', () => {
  const { build, load } = examplePackage();
  expect(build(['--optional']).status).toBe(0);
  expect(load).toThrow(/^the example addon failed to build: .*(not C\+\+|is not installed)/s);
});
