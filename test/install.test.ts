/** The README's example, run as a user would: from packed tarballs, in an empty folder outside the checkout. */
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const root = resolve(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'lockstep-install-'));
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;
const manifest = (name) => JSON.parse(readFileSync(join(root, 'packages', name, 'package.json'), 'utf8'));

function withDependencies(name) {
  const own = Object.keys(manifest(name).dependencies ?? {}).filter((key) => key.startsWith('@lockstep-gpu/'));
  return [...new Set([name, ...own.flatMap((key) => withDependencies(key.split('/')[1]))])];
}

const backends = [cpu, cuda, opencl, webgpu];
const example = /```ts\n([^`]*)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'))[1];

beforeAll(async () => {
  const names = new Set(backends.flatMap(({ name }) => withDependencies(name)));
  const filters = [...names].map((name) => `--filter=@lockstep-gpu/${name}`);
  await run(root, 'npx', '-y', 'pnpm@12', ...filters, 'pack', '--pack-destination', scratch);
});
afterAll(() => rmSync(scratch, { recursive: true }));

describe.each(backends)('$name from tarballs', (backend) => {
  const folder = join(scratch, backend.name);

  beforeAll(async () => {
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    writeFileSync(join(folder, 'example.ts'), example.replaceAll(/cuda(?=\W)/g, backend.name));
    const tarballs = withDependencies(backend.name).map(
      (name) => `../lockstep-gpu-${name}-${manifest(name).version}.tgz`,
    );
    await run(folder, 'npm', 'install', '--ignore-scripts', '--prefer-offline', ...tarballs);
  }, 300_000);

  test('type-checks under the settings of tsc --init, and brings no other backend', async () => {
    const tsc = join(root, 'node_modules/.bin/tsc');
    await run(folder, tsc, '--init');
    expect(await run(folder, tsc).catch((error) => error.stdout)).toBe('');
    const installed = readdirSync(join(folder, 'node_modules/@lockstep-gpu'));
    expect(backends.map(({ name }) => name).filter((name) => installed.includes(name))).toEqual([backend.name]);
  });

  test('runs', async ({ skip }) => {
    const missing = await backend.devices().then(() => undefined, String);
    skip(missing !== undefined && !process.env.LOCKSTEP_REQUIRE?.split(',').includes(backend.name), missing);
    expect(await run(folder, process.execPath, 'example.js')).toMatch(/\[ .*1.*, .*4.*, .*9.* \]/);
  });
});
