/** The packages as users get them. `pnpm test:install` tries the slower ways to install. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { publint } from 'publint';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { manifestIn, outsideDependencies, ROOT } from '../tools/package/src/workspace.ts';
import { isRequired } from './environment.ts';
import { EXAMPLE_OUTPUT, exampleOn, PACKAGES, Project, pack } from './install/project.ts';

const scratch = mkdtempSync(join(tmpdir(), 'lockstep-install-'));
const backends = [cpu, cuda, opencl, webgpu];
let tarballs: Record<string, string>;
const bytesOf = (name) => new Uint8Array(readFileSync(tarballs[name]));

beforeAll(async () => {
  tarballs = await pack(scratch);
});
afterAll(() => rmSync(scratch, { recursive: true }));

test('the root has what npm needs to install it from git', () => {
  const { dependencies, devDependencies } = manifestIn(ROOT);
  expect(dependencies, 'run `pnpm sync`').toEqual(outsideDependencies());
  expect(JSON.stringify(devDependencies)).not.toContain('workspace:');
});

describe.each(PACKAGES)('$name', (manifest) => {
  test('is described, and has no test or install script', () => {
    const files = execFileSync('tar', ['-tzf', tarballs[manifest.name]], { encoding: 'utf8' }).split('\n');
    expect(files).toEqual(expect.arrayContaining(['package/README.md', 'package/LICENSE']));
    expect(files.filter((path) => /\.test[.-]|\/test\/|binding\.gyp/.test(path))).toEqual([]);
    expect(manifest).toMatchObject({ description: expect.any(String), license: 'MIT', engines: { node: '>=20.19' } });
    expect(manifest.keywords).toContain('gpu');
    expect(Object.keys(manifest.scripts)).toEqual(['build']);
  });

  test('passes publint', async () => {
    const { messages } = await publint({ pack: { tarball: bytesOf(manifest.name).buffer }, level: 'warning' });
    expect(messages).toEqual([]);
  });
});

test.each(PACKAGES.filter(({ exports }) => exports))(
  '$name passes Are The Types Wrong, as an ES module',
  async ({ name }) => {
    const { types, problems } = await checkPackage(createPackageFromTarballData(bytesOf(name)));
    expect(types).toEqual({ kind: 'included' });
    expect(problems.filter(({ resolutionKind }) => !['node10', 'node16-cjs'].includes(resolutionKind))).toEqual([]);
  },
);

describe.each(backends)('$name from tarballs', (backend) => {
  const project = new Project(join(scratch, backend.name));

  beforeAll(async () => {
    await project.install('npm', ['core', backend.name], tarballs);
    project.write('example.ts', exampleOn(backend.name));
    await project.compile();
  }, 300_000);

  test('brings no other backend', () => {
    const installed = readdirSync(join(project.folder, 'node_modules/@lockstep-gpu'));
    expect(backends.map(({ name }) => name).filter((name) => installed.includes(name))).toEqual([backend.name]);
    expect(readdirSync(join(project.folder, 'node_modules')).includes('webgpu')).toBe(backend === webgpu);
  });

  test('has types that need nothing from the DOM', async () => {
    project.write('bare.ts', `export * from '@lockstep-gpu/${backend.name}';`);
    const flags = ['--ignoreConfig', '--noEmit', '--module', 'nodenext', '--lib', 'esnext'];
    expect(await project.run('node', join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'bare.ts')).toBe('');
  });

  test("runs the README's example", async ({ skip }) => {
    const missing = await backend.devices().then(() => undefined, String);
    skip(missing !== undefined && !isRequired(backend.name), missing);
    expect(await project.run('node', 'example.js')).toMatch(EXAMPLE_OUTPUT);
  });
});

test('the command brings no GPU backend and no cluster, and says how to add them', async () => {
  const project = new Project(join(scratch, 'cli'));
  await project.install('npm', ['cli'], tarballs);
  const lockstep = (...args) => project.run('node_modules/.bin/lockstep', ...args);
  const listed = await lockstep('devices');
  for (const name of ['cuda', 'opencl', 'webgpu']) expect(listed).toContain(`npm install @lockstep-gpu/${name}`);
  await expect(lockstep('worker', '--store', 'jobs')).rejects.toThrow('npm install @lockstep-gpu/cluster');
});

test('the packages can be required from CommonJS, and keep lowered kernels between runs', async () => {
  const project = new Project(join(scratch, 'commonjs'));
  await project.install('npm', ['core', 'cpu'], tarballs);
  project.write(
    'cached.cjs',
    `const { f64, kernel, openDevice, output } = require('@lockstep-gpu/core');
    const body = ({ out }) => { out[0] = Math.sin(out[0]) + Math.exp(out[0]); };
    openDevice(require('@lockstep-gpu/cpu').cpu, { cache: { directory: 'cache' } }).then(async (device) => {
      const out = device.alloc(f64, 1);
      // Only a kernel that is slow to lower is kept.
      let now = 0;
      performance.now = () => (now += 100);
      device.launch(kernel({ name: 'slow', params: { out: output(f64) }, body }), { out }, { threads: 1 });
      delete performance.now;
      console.log(...(await out.read()));
      await device.close();
    });`,
  );
  expect(await project.run('node', 'cached.cjs')).toContain('1');
  expect(readdirSync(join(project.folder, 'cache'))).not.toEqual([]);
});
