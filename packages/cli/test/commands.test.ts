import { describe, expect, test } from 'vitest';
import { program } from '../src/program.ts';
import { project } from './lockstep.ts';

const KERNELS = `\ufeffimport { f32, helper, input, kernel, output } from '@lockstep-gpu/core';
console.log('loading');
process.stdout.write('still loading');
setInterval(() => {}, 1000);
const GAIN: number = 3;
const amplify = helper({ uses: () => [GAIN], body: (x: number) => x * GAIN });
export const louder = kernel({
  name: 'louder',
  params: { out: output(f32), x: input(f32) },
  uses: () => [amplify],
  body({ out, x }, gpu) {
    out[gpu.globalId.x] = amplify(x[gpu.globalId.x]!);
  },
});
export const tuned = kernel({
  name: 'tuned',
  params: { out: output(f32) },
  launchBox: { default: { nt: 64 }, sm_80: { nt: 192 } },
  body({ out }, gpu, { nt }) {
    out[gpu.globalId.x] = nt;
  },
});
`.replaceAll('\n', '\r\n');

const lockstep = project({
  'kernels.ts': KERNELS,
  'hooks.js': `export const resolve = (name, context, next) =>
    next(name, /^@lockstep-gpu\\/(cuda|opencl|webgpu|cluster)$/.test(name) ? { ...context, parentURL: 'file:///absent/' } : context);`,
  'only-cpu.js': "(await import('node:module')).register('./hooks.js', import.meta.url);",
  'k.cl': 'kernel void k(global float* y) { y[0] = 1; }',
  'empty.js': 'export const answer = 42;',
  'k.wgsl': 'override N = 1; @compute @workgroup_size(1) fn k() {}',
  'exits.js': 'process.exit(0);',
  'misspelt.ts': `${KERNELS} export const conformance = { louder: [{ arg: { x: 1 } }] };`,
  'throws.js': 'throw new Error("no settings file");',
  'refused.js': `import { f32, i32, kernel, output } from '@lockstep-gpu/core';
    export default kernel({ name: 'half', params: { out: output(f32), n: i32 }, body({ out, n }) { out[0] = n / 2; } });`,
});

const inCommonJs = project({ 'package.json': '{}', 'kernels.ts': KERNELS });

test('--help names the commands', async () => {
  expect(await lockstep('--help')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/devices.*conform.*compile/s),
  });
});

test.each([program, ...program.commands].map((command) => [command.name(), command]))(
  'the help of %s has exit codes, and examples whose options exist',
  (_, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const examples = [...help.matchAll(/^ {2}lockstep (\w+)(.*)/gm)];
    expect([examples.length > 1, help]).toEqual([true, expect.stringContaining('Exit codes:')]);
    for (const [, name, rest] of examples) {
      const { options } = program.commands.find((each) => each.name() === name);
      const known = ['--help', ...options.flatMap(({ short, long }) => [short, long])];
      expect(known).toEqual(expect.arrayContaining(rest.match(/(?<= )-[\w-]+/g) ?? []));
    }
  },
);

test('with only the cpu package, devices says what to install and wrap still works', async () => {
  const bare = (...args) => lockstep.start(args, { node: ['--import', './only-cpu.js'] }).done;
  const listed = await bare('devices', '-b', 'webgpu,cpu');
  expect([listed.code, listed.stdout]).toEqual([
    1,
    expect.stringMatching(/npm install @lockstep-gpu\/webgpu.*JavaScript/s),
  ]);
  expect(JSON.parse((await bare('wrap', 'k.cl', '--json')).stdout)).toEqual({
    wrappers: [{ path: 'k.cl.ts', sources: ['k.cl'], status: 'written', kernels: ['k'] }],
  });
});

test.each([
  [['conform', '--json', '--jobs', '0'], 2, /from 1 to 64/],
  [['compile', 'refused.js', '-t', 'js', '--json'], 1, /divides two integers/],
])('%j prints its error as JSON', async (args, exitCode, message) => {
  const { code, stdout } = await lockstep(...args);
  expect([code, JSON.parse(stdout)]).toEqual([
    exitCode,
    { error: { exitCode, message: expect.stringMatching(message) } },
  ]);
});

test('a closed pipe ends it quietly', async () => {
  const { child, done } = lockstep.start(['--help']);
  child.stdout.destroy();
  const { code, stderr } = await done;
  expect([code, stderr]).toEqual([141, '']);
});

test('devices lists each backend, with devices or a reason', async () => {
  const { backends } = JSON.parse((await lockstep('devices', '--json')).stdout);
  expect(backends.map(({ backend }) => backend)).toEqual(['cuda', 'opencl', 'webgpu', 'cpu']);
  for (const { devices, reason } of backends) expect(devices.length === 0).toBe(Boolean(reason));
  expect(backends[3].devices[0]).toMatchObject({ name: 'JavaScript', type: 'cpu' });
});

describe('compile', () => {
  test.each([
    ['ptx', '.entry'],
    ['opencl', 'kernel '],
    ['wgsl', '@compute'],
    ['js', 'function'],
  ])('prints %s from TypeScript with a BOM and CRLF', async (target, mark) => {
    const { code, stdout } = await lockstep('compile', 'kernels.ts', '--target', target);
    expect(code).toBe(0);
    expect(stdout.split('// tuned').map((part) => part.includes(mark))).toEqual([true, true]);
  });

  test('takes one kernel, and the launch box of an architecture', async () => {
    const { stdout } = await lockstep('compile', 'kernels.ts', '-t', 'ptx', '-k', 'tuned', '--arch', 'sm_86', '--json');
    expect(JSON.parse(stdout).kernels).toEqual([{ name: 'tuned', code: expect.stringMatching(/ntid 192/) }]);
  });

  test('reads a module of a project that is not "type": "module"', async () => {
    const { stdout } = await inCommonJs('compile', 'kernels.ts', '-t', 'wgsl', '--json');
    expect(JSON.parse(stdout).kernels.map(({ name }) => name)).toEqual(['louder', 'tuned']);
  });

  test('shows why a kernel is refused', async () => {
    const { code, stderr } = await lockstep('compile', 'refused.js', '-t', 'wgsl');
    expect([code, stderr]).toEqual([1, expect.stringMatching(/"half".*divides two integers.*\^/s)]);
  });
});

test.each([
  [['conform', '--backend', 'cpu,metal'], 'no backend "metal"'],
  [['bench', '--backend', 'cdua'], 'Did you mean cuda?'],
  [['confrom'], 'Did you mean conform?'],
  [['bench', '--chart', 'chart.png'], 'must end in .svg or .html'],
  [
    ['conform', 'buffers,atmoics'],
    'no case matches "atmoics"; `lockstep conform --list` prints them. Did you mean atomics?',
  ],
  [['conform', '--kernels', 'empty.js'], 'exports no kernel'],
  [['conform', 'kernels.ts'], 'put --kernels before it'],
  [['compile', 'k.cl', '-t', 'js'], '`lockstep wrap` makes one'],
  [['compile', 'kernels.ts'], '--target'],
  [['worker'], '--store'],
  [['compile', 'missing.ts', '-t', 'js'], 'no file or installed package "missing.ts"'],
  [['compile', 'throws.js', '-t', 'js'], 'cannot load throws.js: no settings file'],
  [['compile', 'kernels.ts', '-t', 'js', '-k', 'softer'], 'it has louder, tuned'],
  [['compile', 'kernels.ts', '-t', 'ptx', '--arch', '90'], '--arch'],
  [['compile', 'kernels.ts', '-t', 'ptx', '--group-size', '5000'], 'at most 1024 threads'],
  [['conform', '--kernels', 'exits.js'], 'ended the process'],
  [['conform', 'buffers/empty', '--plugin', 'empty.js'], 'exports no Backend'],
  [['bench', 'launch', '-b', 'cpu', '--plugin', 'missing.js'], 'no file or installed package "missing.js"'],
  [['conform', '--kernels', 'misspelt.ts'], '`conformance.louder.arg` is not an option'],
  [['conform', '--junit', '--verbose'], 'that is an option'],
  [['wrap', 'k.wgsl', '-D', 'N=abc'], 'must be a number'],
])('%j is a usage error', async (args, message) => {
  expect(await lockstep(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
