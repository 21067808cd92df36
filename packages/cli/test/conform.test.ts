import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { opencl } from '@lockstep-gpu/opencl';
import { XMLParser } from 'fast-xml-parser';
import { parseHTML } from 'linkedom';
import { describe, expect, test, vi } from 'vitest';
import { isRequired } from '../../../test/environment.ts';
import { project } from './lockstep.ts';

/** A third party's backend: memory and a queue of its own, and the cpu backend as its "driver". `fault` runs on every clear. */
const plugin = (fault = '', transform = 'kernel') => `
import { rewrite } from '@lockstep-gpu/compiler';
import type { Backend, ByteRange } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';

const bytesOf = (range: ByteRange<Uint8Array>) => range.allocation.subarray(range.byteOffset).subarray(0, range.byteLength);
const typical = cpu.offlineTarget();
const least = { f64: false, i64: false, floatAtomicAdd: false, subgroupSize: 0, nativeOps: [] };
const target = { ...typical, backend: 'acme', vendor: 'acme', features: { ...typical.features, ...least } };

export const acme: Backend = {
  name: 'acme',
  devices: async () => [{ ...target, index: 0, name: 'Acme 3000', type: 'other', driver: '1.0' }],
  offlineTarget: () => target,
  emit: () => '',
  async open() {
    console.log('a chatty driver');
    const driver = await cpu.open((await cpu.devices())[0]!);
    let queue: Promise<unknown> = Promise.resolve();
    const enqueue = (command: () => unknown) => void (queue = queue.then(command));
    return {
      allocate: (byteLength) => new Uint8Array(byteLength).fill(0xee),
      free() {},
      write(range, bytes) {
        const kept = bytes.slice();
        enqueue(() => bytesOf(range).set(kept));
      },
      read: (range, into) => enqueue(() => into.set(bytesOf(range))),
      copy: (to, from) => enqueue(() => bytesOf(to).set(bytesOf(from))),
      clear: (range) => enqueue(() => { ${fault}; bytesOf(range).fill(0); }),
      compile: (kernel) => driver.compile(${transform}),
      launch(program, [...ranges], words, [...groups], ticket) {
        const kept = words.slice();
        enqueue(() => {
          const staged = ranges.map((range) => ({ ...range, allocation: driver.allocate(range.allocation.length) }));
          staged.forEach((range, i) => driver.write(range, bytesOf(ranges[i]), ticket));
          driver.launch(program, staged, kept, groups, ticket);
          staged.forEach((range, i) => driver.read(range, bytesOf(ranges[i]), ticket));
          return driver.finish();
        });
      },
      finish: () => queue.then(() => []),
      close: () => driver.close(),
    };
  },
};`;

const SUBTRACTING = `rewrite(kernel, (s, b) => (s.op === 'add' && s.result.type === 'f32' ? [b.op('sub', ...s.args)] : undefined))`;

const kernels = (examples = '') => `
import { f32, i32, input, kernel, output } from '@lockstep-gpu/core';
export const saxpy = kernel({
  name: 'saxpy',
  params: { out: output(f32), x: input(f32), a: f32, n: i32 },
  body({ out, x, a, n }, gpu) { if (gpu.globalId.x < n) out[gpu.globalId.x] = a * x[gpu.globalId.x] + 1; },
});
export const far = kernel({
  name: 'far',
  params: { out: output(i32), table: input(i32) },
  body({ out, table }, gpu) { out[gpu.globalId.x] = table[100000 + gpu.globalId.x]; },
});
${examples}`;

const NASTY = '<img src=x onerror="go()">&amp;]]></script>é';

const lockstep = project({
  'nasty.js': kernels(`export { saxpy as ${JSON.stringify(`${NASTY}\u0001`)} };`),
  'stuck.ts': plugin("process.getBuiltinModule('fs').writeFileSync('pid', String(process.pid)); for (;;);"),
  'acme.ts': plugin(),
  'wrong.ts': plugin('', SUBTRACTING),
  'crashes.ts': plugin("console.error('bad page'); process.kill(process.pid, 'SIGKILL')"),
  'hangs.ts': plugin('for (;;);'),
  'absent.js': `export default { name: 'absent', devices() { throw new Error('install the driver'); }, open() {} };`,
  'twice.cl': 'kernel void twice(global int* y) { y[get_global_id(0)] *= 2; }',
  'shader.wgsl': '@compute @workgroup_size(1) fn shader() {}',
  'blind.js': kernels(),
  'guided.js': kernels(
    'export const conformance = { far: [{ args: { table: 100009 }, config: { threads: 9 } }, { args: { table: 5 } }] };',
  ),
});

const statuses = ({ results }) => results.map((result) => `${result.case} ${result.backend} ${result.status}`);

test('--json gives a result for each case and backend', async () => {
  const run = await lockstep('conform', 'faults/odd-byte-size', '--backend', 'cpu,sanitizer', '--json');
  const pass = { case: 'faults/odd-byte-size', status: 'pass', reason: '' };
  expect(JSON.parse(run.stdout)).toEqual({
    results: [
      { ...pass, backend: 'cpu', device: 'JavaScript' },
      { ...pass, backend: 'sanitizer', device: 'JavaScript sanitizer' },
    ],
  });
  expect(run.code).toBe(0);
});

test('the table names each device, with no colour in a pipe, and shards keep the order', async () => {
  const { code, stdout } = await lockstep('conform', 'buffers/partial,buffers/copy', '-b', 'cpu', '--jobs', '2');
  expect(code).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "case                   cpu
    buffers/partial-read   pass
    buffers/partial-write  pass
    buffers/copy           pass
    buffers/copy-within    pass

    cpu  JavaScript  4 pass
    "
  `);
});

test('a device that is not there fails the run', async () => {
  const run = await lockstep('conform', 'buffers/empty', '-b', 'cpu', '--device', '7');
  expect([run.code, run.stdout]).toEqual([1, expect.stringMatching(/cpu is not available.*no device matches 7/s)]);
});

describe('--plugin', () => {
  test('runs the suite on a backend that claims almost nothing', async () => {
    const run = await lockstep(
      'conform',
      'ops/div/u64,types/struct,subgroups/40,atomics/f32,bounds/load',
      '--plugin',
      'acme.ts',
      '--json',
    );
    expect(
      new Set(run.results.map(({ backend, device, status, reason }) => [backend, device, status, reason].join())),
    ).toEqual(new Set(['acme,Acme 3000,pass,']));
    expect(run.code).toBe(0);
  });

  test.each([
    ['crashes.ts', /crashed with SIGKILL.*bad page/s],
    ['hangs.ts', /no result after 5 s/],
  ])('%s fails one case, and the rest still run', async (module, reason) => {
    const filter = 'buffers/round-trip,buffers/zeroed-after-reuse,buffers/partial-read';
    const run = await lockstep('conform', filter, '--plugin', module, '--timeout', '5', '--jobs', '1', '--json');
    expect(run.results.map(({ status }) => status)).toEqual(['pass', 'fail', 'pass']);
    expect([run.code, run.results[1].reason]).toEqual([1, expect.stringMatching(reason)]);
  });

  test('a backend with no device fails the run, with its reason', async () => {
    const run = await lockstep('conform', 'buffers/empty', '--plugin', 'absent.js', '--json');
    expect([run.code, run.results]).toMatchObject([
      1,
      [{ status: 'fail', reason: expect.stringContaining('install the driver') }],
    ]);
  });
});

test.runIf(process.platform === 'linux')(
  'rows come before the run ends, and an interrupt takes a stuck process with it',
  async () => {
    const filter = 'buffers/round-trip,buffers/zeroed-after-reuse';
    const { child, done } = lockstep.start(['conform', filter, '--plugin', 'stuck.ts', '--jobs', '1']);
    expect(String(await once(child.stdout, 'data'))).toMatch(/round-trip +pass/);
    const pid = await vi.waitFor(() => /\d+/.exec(lockstep.read('pid'))[0], 30_000);
    child.kill('SIGINT');
    expect((await done).code).toBe(130);
    // Where nothing reaps orphans, a process that was killed stays as a zombie.
    const status = () => readFile(`/proc/${pid}/status`, 'utf8').catch(() => 'gone');
    await expect.poll(status, { timeout: 10_000 }).toMatch(/gone|zombie/);
  },
);

test("the reports put failures first, and keep users' text as text", async () => {
  const reports = ['--junit', 'out/junit.xml', '--html', 'out/report.html'];
  expect(
    (await lockstep('conform', '--kernels', 'nasty.js', '-b', 'cpu', '--plugin', 'wrong.ts', ...reports)).code,
  ).toBe(1);
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' });
  const { testsuites } = parser.parse(lockstep.read('out/junit.xml'), true);
  expect(testsuites).toMatchObject({ tests: '6', failures: '2' });
  expect(testsuites.testsuite[1]).toMatchObject({
    name: 'acme',
    skipped: '1',
    testcase: [
      { name: `kernels/${NASTY}`, failure: { message: expect.stringContaining('out[0]') } },
      { skipped: {} },
      {},
    ],
  });
  const { document } = parseHTML(lockstep.read('out/report.html'));
  expect(
    [...document.querySelectorAll('#cases tbody tr')].map((row) => [...row.children].map((cell) => cell.textContent)),
  ).toEqual([
    [`kernels/${NASTY}`, 'pass', 'fail'],
    ['kernels/saxpy', 'pass', 'fail'],
    ['kernels/far', 'skip', 'skip'],
  ]);
  expect(document.querySelectorAll('[src], link')).toHaveLength(0);
});

describe('--kernels', () => {
  test('generates arguments, finds a wrong backend, and says which kernels need an example', async () => {
    const run = await lockstep('conform', '--kernels', 'blind.js', '-b', 'sanitizer', '--plugin', 'wrong.ts', '--json');
    expect(statuses(run)).toEqual([
      'kernels/far sanitizer skip',
      'kernels/saxpy sanitizer pass',
      'kernels/far acme skip',
      'kernels/saxpy acme fail',
    ]);
    expect(run.results[0].reason).toMatch(/table.*export const conformance/s);
    expect(run.results[3].reason).toMatch(/^out\[0\] is .* ± /);
    expect(run.code).toBe(1);
  });

  test('--tolerance widens the comparison', async () => {
    expect(
      (await lockstep('conform', 'saxpy', '--kernels', 'blind.js', '--plugin', 'wrong.ts', '--tolerance', '10')).code,
    ).toBe(0);
  });

  test("uses the module's examples, and fails one that goes out of range", async () => {
    const run = await lockstep('conform', 'far', '--kernels', 'guided.js', '-b', 'cpu', '--json');
    expect(statuses(run)).toEqual(['kernels/far/0 cpu pass', 'kernels/far/1 cpu fail']);
  });

  test('runs native code, or skips it if cpu cannot', async ({ skip }) => {
    const missing = await opencl.devices().then(() => undefined, String);
    skip(missing !== undefined && !isRequired('opencl'), missing);
    await lockstep('wrap', 'twice.cl', 'shader.wgsl', '-o', 'native.ts');
    const run = await lockstep('conform', '--kernels', 'native.ts', '-b', 'opencl', '--json');
    expect(statuses(run)).toEqual(['kernels/shader opencl skip', 'kernels/twice opencl pass']);
  });

  test('a run in which nothing passed fails', async () => {
    const run = await lockstep('conform', 'far', '--kernels', 'blind.js', '-b', 'cpu');
    expect([run.code, run.stderr]).toEqual([1, expect.stringContaining('no case passed')]);
  });
});
