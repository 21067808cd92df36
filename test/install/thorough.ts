/**
 * pnpm test:install [ways] [--node path]… [--cases filter] [--backend names]
 *
 * Installs Lockstep in every way, on this Node and each other one named, and runs the README's example and
 * `lockstep conform`. The tarballs hold what has been built; a git URL holds what has been committed.
 */
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { ROOT, SCOPE } from '../../tools/package/src/workspace.ts';
import { EXAMPLE_OUTPUT, exampleOn, Project, pack } from './project.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    node: { type: 'string', multiple: true, default: [] },
    cases: { type: 'string', default: 'numbers/' },
    backend: { type: 'string', default: 'cpu,opencl,webgpu' },
  },
});
const backends = flags.backend.split(',');
const scratch = mkdtempSync(join(tmpdir(), 'lockstep-install-'));
const tarballs = await pack(scratch);
const gitUrl = `git+${pathToFileURL(ROOT)}`;

const TYPED = (scope) => `
  import { f32, LockstepError, openDevice } from '${scope}core';
  import { cpu } from '${scope}cpu';
  import { mul } from '${scope}kernels';
  import { LockstepError as Original } from '${scope}compiler';
  const device = await openDevice(cpu);
  const product: Float32Array = await mul(device.upload(Float32Array.of(3)), device.upload(Float32Array.of(2))).read();
  // @ts-expect-error: the types are not \`any\`
  const wrong: string = device.alloc(f32, 1);
  console.log(String(product), String(LockstepError === Original));
  await device.close();`;

async function use(project, scope) {
  for (const backend of backends) project.write(`${backend}.ts`, exampleOn(backend, scope));
  project.write('typed.ts', TYPED(scope));
  await project.compile();
  for (const backend of backends) assert.match(await project.run('node', `${backend}.js`), EXAMPLE_OUTPUT);
  assert.equal(await project.run('node', 'typed.js'), '6 true\n');

  const lockstep = (...args) => project.run('node_modules/.bin/lockstep', ...args);
  const { results } = JSON.parse(await lockstep('conform', flags.cases, '--backend', flags.backend, '--json'));
  project.write('fill.cl', 'kernel void fill(global int* out) { out[get_global_id(0)] = 1; }');
  await lockstep('wrap', 'fill.cl');
  assert.ok(readFileSync(join(project.folder, 'fill.cl.ts'), 'utf8').includes(`'${scope}import'`));
  assert.match(await lockstep('compile', 'fill.cl.ts', '--target', 'wgsl'), /@compute/);
  return `${results.filter(({ status }) => status === 'pass').length} cases passed`;
}

const fromTarballs = (manager) => async (project) => {
  await project.install(manager, ['core', 'compiler', 'cpu', 'kernels', 'import', 'cli', ...backends], tarballs);
  return use(project, SCOPE);
};

const WAYS = {
  npm: fromTarballs('npm'),
  pnpm: fromTarballs('pnpm'),

  async git(project) {
    project.write('package.json', { type: 'module' });
    await project.run('npm', 'install', '--prefer-offline', '--no-audit', gitUrl);
    return use(project, 'lockstep/');
  },

  /** As on a platform with no prebuilt addon: the error must name a command that works. */
  async source(project) {
    await project.install('pnpm', ['core', 'opencl'], tarballs);
    rmSync(join(project.folder, 'node_modules', SCOPE, 'opencl/prebuilds'), { recursive: true });
    project.write('example.ts', exampleOn('opencl'));
    await project.compile();
    const [, command] = /running: (.*)/.exec(await project.run('node', 'example.js').catch(String));
    await project.run('sh', '-c', command);
    assert.match(await project.run('node', 'example.js'), EXAMPLE_OUTPUT);
    return 'built its addon';
  },
};

const ways = positionals[0]?.split(',') ?? Object.keys(WAYS);
for (const way of ways)
  assert.ok(Object.hasOwn(WAYS, way), `Choose from ${Object.keys(WAYS).join(', ')}, not "${way}"`);

for (const [i, node] of [process.execPath, ...flags.node].entries()) {
  for (const way of ways) {
    const project = new Project(join(scratch, `${way} ${i}`), resolve(node));
    const name = `${way} on Node ${(await project.run('node', '--version')).trim()}`;
    try {
      console.log(`pass  ${name}: ${await WAYS[way](project)}`);
      rmSync(project.folder, { recursive: true });
    } catch (error) {
      console.log(`FAIL  ${name}, in ${project.folder}: ${error.message}`);
      process.exitCode = 1;
    }
  }
}
if (!process.exitCode) rmSync(scratch, { recursive: true });
