import { describe, expect, test } from 'vitest';
import { project } from './lockstep.ts';

const KERNELS = `\ufeffimport { f32, helper, input, kernel, output } from '@lockstep-gpu/core';
console.log('loading');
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
  'empty.js': 'export const answer = 42;',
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
  [['conform', '--jobs', '0'], 'from 1 to 64'],
  [['conform', 'no-such-case'], 'no case matches "no-such-case"'],
  [['conform', '--kernels', 'empty.js'], 'exports no kernel'],
  [['compile', 'kernels.ts'], '--target'],
  [['compile', 'missing.ts', '-t', 'js'], 'no file or installed package "missing.ts"'],
  [['compile', 'throws.js', '-t', 'js'], 'cannot load throws.js: no settings file'],
  [['compile', 'kernels.ts', '-t', 'js', '-k', 'softer'], 'it has louder, tuned'],
])('%j is a usage error', async (args, message) => {
  expect(await lockstep(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
