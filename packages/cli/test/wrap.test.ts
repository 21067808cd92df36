import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { f32, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { wrap } from '../src/commands/wrap.ts';

vi.mock('../src/terminal.ts', async (original) => ({ ...(await original()), print() {} }));

// Inside the package, so that a wrapper's imports resolve.
const scratch = fileURLToPath(new URL('.scratch', import.meta.url));
mkdirSync(scratch, { recursive: true });
const folder = mkdtempSync(join(scratch, 'wrap '));
const device = await openDevice(cpu);
afterAll(() => device.close().then(() => rmSync(scratch, { recursive: true })));
afterEach(() => vi.restoreAllMocks());

const hasNvcc = spawnSync('nvcc', ['--version']).status === 0;
const at = (name) => join(folder, name);
const read = (name) => readFileSync(at(name), 'utf8');
const spell = ({ params }) =>
  Object.entries(params).map(([name, p]) => `${name}: ${p.kind === 'buffer' ? `${p.access} ${p.type.name}` : p.name}`);

/** Gives what the command reports as errors. */
async function run(files, options = {}) {
  const errors = [];
  vi.spyOn(console, 'error').mockImplementation((text) => errors.push(text));
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
  await wrap(Object.keys(files).map(at), { fallback: true, ...options });
  expect(process.exitCode ?? 0).toBe(errors.length > 0 ? 1 : 0);
  process.exitCode = undefined;
  return errors.join('\n');
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: it must reach the wrapper as text
const NASTY = '// é \\u0041 `${process.exit()}` */ \u2028';
const SCALE = `${NASTY}
#include "real.h"
kernel void delete(global real* f32, constant real* __proto__, local real* tile) {
  tile[0] = f32[0];
  f32[0] = tile[0] * (__proto__ ? __proto__[0] : FACTOR);
}\n`;
const fill = (target) => `.version 7.0\n.target ${target}\n.address_size 64
.visible .entry fill(.param .u64 out, .param .u64 wide) {
  .reg .b64 %rd<3>; .reg .f32 %f;
  ld.param.u64 %rd0, [out]; ld.param.u64 %rd1, [wide]; cvta.to.global.u64 %rd2, %rd0;
  cvt.rn.f32.s64 %f, %rd1; st.global.f32 [%rd2], %f; ret;
}`;
const one = { groups: 1, groupSize: 1 };

test("OpenCL C keeps users' text as text, and falls back to the importer", async () => {
  writeFileSync(at('real.h'), 'typedef float real;');
  expect(await run({ 'scale.cl': SCALE }, { define: ['FACTOR=3'] })).toBe('');
  const { delete_ } = await import(at('scale.cl.ts'));
  expect(spell(delete_)).toEqual(['f32: inout f32', '__proto__: input f32', 'tile: u32']);
  expect(delete_.native.opencl().modules[0].code).toContain(NASTY);
  const data = device.upload(Float32Array.of(2));
  device.launch(delete_, { f32: data, ['__proto__']: null, tile: 1 }, one);
  expect([...(await data.read())]).toEqual([6]);
});

test('--check finds every change but line ends and a BOM', async () => {
  const options = { define: ['FACTOR=3'], out: at('checked.ts') };
  const check = (text = SCALE, more = {}) => run({ 'checked.cl': text }, { ...options, check: true, ...more });
  writeFileSync(at('real.h'), 'typedef float real;');
  expect(await check()).toContain('is missing');
  await run({ 'checked.cl': SCALE }, options);
  writeFileSync(at('checked.ts'), `\uFEFF${read('checked.ts').replaceAll('\n', '\r\n')}`);
  expect(await check(`\uFEFF${SCALE.replaceAll('\n', '\r\n')}`)).toBe('');
  expect(await check(`${SCALE}//`)).toContain('is stale');
  expect(await check(SCALE, { define: ['FACTOR=4'] })).toContain('is stale');
  writeFileSync(at('real.h'), 'typedef double real;');
  expect(await check()).toContain('is stale');
  writeFileSync(at('checked.ts'), `${read('checked.ts')}//`);
  expect(await check()).toContain('has been edited');
});

test.each([
  ['before', (wrapper) => `export const mine = 1;\n${wrapper}`],
  ['after', (wrapper) => `${wrapper}export const mine = 1;\n`],
])("a user's own code %s a wrapper is never overwritten", async (name, edit) => {
  const source = (value) => ({ [`${name}.cl`]: `kernel void k(global int* y) { y[0] = ${value}; }` });
  expect(await run(source(1))).toBe('');
  expect(await run(source(2))).toBe('');
  const edited = edit(read(`${name}.cl.ts`));
  writeFileSync(at(`${name}.cl.ts`), edited);
  expect(await run(source(3))).toContain('has been edited');
  expect(read(`${name}.cl.ts`)).toBe(edited);
});

test('UTF-16 is refused by name', async () => {
  expect(await run({ 'wide.ptx': Buffer.from(`\uFEFF${fill('sm_50')}`, 'utf16le') })).toContain('save it as UTF-8');
});

test.for(['cl', 'cu'])('--check follows `#include MACRO` in .%s', async (extension, { skip }) => {
  const kernel = extension === 'cl' ? 'kernel void k(global real* y)' : '__global__ void k(real* y)';
  const files = {
    [`computed.${extension}`]: `#define TEXT(x) #x\n#define NAME(type) TEXT(as_##type.h)\n#define PICK(type) NAME(type)
      #include PICK(REAL)\n${kernel} { y[0] = 1; }`,
  };
  skip(extension === 'cu' && !hasNvcc, 'nvcc is not on the path');
  const options = { define: ['REAL=float'] };
  writeFileSync(at('as_float.h'), 'typedef float real;');
  expect(await run(files, options)).toBe('');
  writeFileSync(at('as_double.h'), '// never included');
  expect(await run(files, { ...options, check: true })).toBe('');
  writeFileSync(at('as_float.h'), 'typedef int real;');
  expect(await run(files, { ...options, check: true })).toContain('is stale');
});

test('PTX for several targets becomes one map', async () => {
  const files = { 'a.ptx': fill('sm_50'), 'b.ptx': fill('sm_80') };
  expect(await run(files, { out: at('fill.ts') })).toBe('');
  const { fill: kernel } = await import(at('fill.ts'));
  expect(kernel.native.cuda().modules.map(({ target }) => target)).toEqual(['sm_50', 'sm_80']);
  const out = device.alloc(f32, 1);
  device.launch(kernel, { out, wide: -5n }, one);
  expect([...(await out.read())]).toEqual([-5]);
  expect(await run({ ...files, 'b.ptx': fill('sm_50') }, { out: at('fill.ts') })).toContain('for the same target');
});

test('WGSL keeps its layout and its overrides', async () => {
  const source = `override N = 1u; struct S { a: f32, m: array<mat3x3f, 2> }
    @group(0) @binding(0) var<storage, read_write> y: array<vec3f>; @group(0) @binding(1) var<uniform> s: S;
    @compute @workgroup_size(N, 2) fn main() { y[0] = s.m[1][2]; }`;
  expect(await run({ 'k.wgsl': source }, { define: ['N=8'] })).toBe('');
  const { main } = await import(at('k.wgsl.ts'));
  expect(main.groupSize).toEqual([8, 2, 1]);
  expect(main.params.y.type.name).toBe('vec4(f32)');
  expect(main.native.webgpu().arguments[1].pieces.at(-1).offset).toBe(16 + 48 + 32 + 8);
});

test('errors name their file, and spare the others', async () => {
  writeFileSync(at('mine.ptx.ts'), 'export {};');
  const errors = await run({ 'bad.cl': '\nkernel void k( {', 'good.ptx': fill('sm_50'), 'mine.ptx': fill('sm_50') });
  expect(errors).toMatch(/bad\.cl:2/);
  expect(errors).toContain('mine.ptx.ts was not generated');
  expect([read('mine.ptx.ts'), read('good.ptx.ts')]).toEqual(['export {};', expect.stringContaining('fill')]);
  await expect(run({ 'notes.txt': '' })).rejects.toThrow('is none of');
});

test.skipIf(!hasNvcc)('CUDA C++ has the names and types of its source', { timeout: 120_000 }, async () => {
  const source = `typedef double real;
    namespace maths { __global__ void __launch_bounds__(64) axpy(real* y, const float4* x, unsigned long long n, char) {
      extern __shared__ real tile[];
      tile[0] = x[0].w + n;
      __syncthreads();
      y[0] = tile[threadIdx.x];
    } }
    template <class T> __global__ void twice(T* y) { y[0] *= 2; }
    template __global__ void twice(int*);
    template __global__ void twice(float*);`;
  expect(await run({ 'k.cu': source }, { arch: ['sm_90'] })).toBe('');
  const { axpy, ...others } = await import(at('k.cu.ts'));
  expect(spell(axpy)).toEqual(['y: inout f64', 'x: input vec4(f32)', 'n: u64', 'arg3: i8', 'sharedBytes: u32']);
  expect(axpy.native.cuda().modules.map(({ language }) => language)).toEqual(['ptx', 'cubin']);
  expect(Object.values(others).flatMap(spell).sort()).toEqual(['y: inout f32', expect.stringMatching(/y: inout .32/)]);
  const [y, x] = [device.upload(Float64Array.of(0)), device.upload(Float32Array.of(1, 2, 3, 4))];
  device.launch(axpy, { y, x, n: 10n, arg3: 0, sharedBytes: 8 }, one);
  expect([...(await y.read())]).toEqual([14]);
});
