import { describe, expect, test } from 'vitest';
import { KernelError } from '../errors.ts';
import { contains } from '../ir/walk.ts';
import { f32, f64, i32, i64, struct, u32, vec2 } from '../language/data-types.ts';
import { inout, input, output } from '../language/params.ts';
import { capture, helper } from './capture.ts';
import { translateKernel } from './translate.ts';

const params = {
  out: output(f32),
  ints: output(i32),
  data: input(f32),
  particles: inout(struct({ at: vec2(f32), id: u32 })),
  x: i32,
  width: i32,
  u: u32,
  f: f32,
  d: f64,
  big: i64,
};

/** Kernels are given as text, so that no build tool changes the lines that the errors quote. */
function translate(code, captured = {}) {
  const text = `({ ${Object.keys(params)} }, gpu) => {\n${code}\n}`;
  const origin = { file: 'blur.ts', line: 2, column: 0, code: text, names: Object.keys(captured) };
  const body = capture({ body() {}, uses: () => Object.values(captured), origin });
  const shape = { groupSize: [64, 1, 1], subgroupSize: 32, occupancy: 0, absent: [] };
  return translateKernel({ name: 'blur', params, body, checked: true }, shape);
}

function refusal(code, captured?) {
  try {
    translate(code, captured);
  } catch (error) {
    expect(error).toBeInstanceOf(KernelError);
    return error.message;
  }
  throw new Error('the kernel was accepted');
}

const square = (x) => x * x;

test.each([
  ...['data[x] * 2', 'data[x]', 'f', '1', '-f', '[f, f]', 'Math.sqrt(f)', 'gpu.clamp(f, 0, 1)', 'square(data[x])'],
  ...['f > 1 ? f : 0', 'f > 1 && f', 'out[0] = 1, f'],
])('a kernel cannot return %s', (value) => {
  expect(refusal(`return ${value};`, { square })).toMatch(/returns a value[\s\S]*Store it in an output/);
});

const put = (array, value) => (array[0] = value);

test.each(['out[0] = f', 'f > 1 && (out[0] = f)', 'f > 1 ? void 0 : put(out, f)', 'square(f), out[0] = f'])(
  'a kernel may return %s, for its effect',
  (value) => {
    const { body } = translate(`return ${value};`, { put, square });
    expect(contains(body, ({ kind }) => kind === 'store')).toBe(true);
  },
);

test('gpu.expectType passes a value on, though it is unset on some paths, or refuses with the complaint', () => {
  const code = 'let y; if (f > 1) y = f; out[0] = gpu.expectType(y, [TYPE], "y is off");';
  expect(contains(translate(code, { TYPE: 'number' }).body, ({ kind }) => kind === 'store')).toBe(true);
  expect(refusal(code, { TYPE: 'boolean' })).toMatch(/got an f32 where a boolean is needed[\s\S]*y is off/);
});

test('an error gives the cause, the line, a caret and the fix', () => {
  expect(refusal('  const v = x / width;')).toBe(
    [
      'in kernel "blur": `x / width` divides two integers',
      '  at blur.ts:3:13',
      '  3 |   const v = x / width;',
      '    |             ^^^^^^^^^',
      '  For a fraction write gpu.f32(x) / width; for a quotient write Math.floor(x / width).',
    ].join('\n'),
  );
});

test('a body that forgot its second parameter is told so', () => {
  const body = capture({ body: new Function('return ({ out }) => { out[gpu.globalId.x] = 1; }')() });
  const shape = { groupSize: [64, 1, 1], subgroupSize: 32, occupancy: 0, absent: [] };
  expect(() => translateKernel({ name: 'blur', params, body, checked: true }, shape)).toThrow('second parameter');
});

describe('refuses', () => {
  test.each([
    ['ints[0] = x / 2', '`x / 2` divides two integers'],
    ['out[0] = Math.round(x / width)', 'divides two integers'],
    ['let n = x; n /= 2', 'divides two integers'],
    ['out[0] = x + u', '`x + u` mixes i32 and u32'],
    ['out[0] = -u', 'negates a u32'],
    ['out[0] = x * 1e10', 'meets i32 with 10000000000, which does not fit it'],
    ['out[0] = 2 ** x', 'raises an integer to a power'],
    ['out[0] = Math.pow(x, 2)', 'Write gpu.f32(x) ** 2 for a float, or x ** 2 for an integer'],
    ['out[0] = big + x', 'mixes a 64-bit integer with a number'],
    ['ints[0] = f', 'puts an f32 into i32 array "ints"'],
    ['ints[0] = Math.floor(f)', 'gpu.i32(x) truncates and saturates'],
    ['ints[0] = 0.5', 'puts 0.5 into i32 array'],
    ['ints[0] = big', 'Convert it with gpu.i32(x)'],
    ['let n = x; n += 0.5', 'puts a float into a variable of type i32'],
    ['let s = f; s += d', 'puts an f64 into a variable of type f32'],
    ['let best = -1; if (f > 0) best = u; out[0] = best', 'puts -1 into a variable of type u32'],
    ['let flag = false; flag = x', 'Keep booleans and numbers in separate variables'],
    ['let p; if (f > 0) p = { v: f }; out[0] = p?.v ?? 1', 'is undefined or not, depending on a run-time condition'],
    ['let a; if (f > 0) a = data; out[0] = a ? a[0] : 1', '`a = data` assigns the array "data" under a run-time'],
    ['let g; for (let i = 0; i < 3; i++) if (i === x) g = () => i; out[0] = g()', 'assigns a function under'],
    ['let g; for (let i = 0; i < x; i++) { if (g) g(); g = () => i }', 'replaces undefined with a function'],
    ['let a = out; for (const i of [0, 1]) { if (i === x) break; a = ints } a[0] = 1', 'under a run-time condition'],
    ['const find = () => { for (let i = 0; ; i++) if (i > x) return () => i }; find()()', 'a function that depends'],
    ['const t = 9; switch (x) { case 0: const t = 5; case 1: out[0] = t }', 'a variable that another case declares'],
    ['const o = () => { const v = [1]; return [v, v] }; (f > 0 ? o() : o())[0][0] = 2', 'has had to copy'],
    ['out[0] = [1, 2].includes(x)', 'is an array method that kernels do not support'],
    ['const a = Array(4).fill(0)', 'Use Array.from({ length }, () => 0)'],
    ['out[0] = gpu.dot([], [])', 'needs a vector'],
    ['out[f] = 1', 'has an f32 as its index'],
    ['data[0] = 1', 'writes to the input "data"'],
    ['const p = particles[x]; p.id += 1', 'changes a copy of an element'],
    ['const at = particles[x].at; at.x = 1', 'changes a copy of an element'],
    ['const a = { v: 1 }, b = { v: 2 }; const p = f > 0 ? a : b; p.v = 3', 'has had to copy'],
    ['const a = { v: 1 }; let p = { v: 0 }; p = a; a.v = 2', 'has had to copy'],
    ['out[0] = particles[0].mass', 'asks for "mass"'],
    ['out[0] = gpu.vec2(f, f) * 2', 'Vectors use functions'],
    ['let a = out; if (f > 0) a = ints', 'replaces the array "out" with the array "ints"'],
    ['(f > 0 ? out : ints)[0] = 1', 'depending on a run-time condition'],
    ['const get = () => { if (f > 0) return 1 }; out[0] = get()', 'is 1 or undefined'],
    ['out[0] = scale', 'List it: `uses: () => [scale]`.'],
    ['total = 1', 'belongs to the host'],
    ['const fall = (n) => (n > 0 ? fall(n - 1) + fall(n - 2) : 0); out[0] = fall(x)', 'is recursive'],
    ['for (const i of gpu.unroll(5000)) out[i] = 1', 'would unroll 5000 times, past the limit of 4096'],
    ['for (const i of gpu.unroll(4000)) for (const j of gpu.unroll(4000)) {}', 'grows the kernel past the limit'],
    ['for (const i of gpu.unroll(x)) out[i] = 1', 'known at compile time'],
    ['gpu.shared(gpu.f32, x)', 'known at compile time'],
    ['for (const v of data) out[0] = v', 'with an index'],
    ['for (const key in data) out[0] = 1', 'uses `for…in`, which kernels do not support'],
    ['throw 1', 'Use gpu.assert'],
    ['try { out[0] = 1 } catch {}', 'uses `try`'],
    ['const a = new Float32Array(4)', 'uses `new`'],
    ['console.log(x)', 'Use gpu.log'],
    ['out[0] = Math.random()', 'Use gpu.random(seed, index)'],
    ['out[0] = Math.sine(f)', 'asks for "sine", which `Math` does not have'],
    ['out[0] = gpu.fma(f, f)', 'has 2 of the 3 arguments'],
    ['gpu.atomicAnd(out, 0, 1)', 'works on an array of f32'],
    ['out[0] = gpu.bitcast(gpu.f32, d)', 'reads the 64 bits of f64 as the 32 of f32'],
    ['out[0] = gpu.fast.sin(d)', 'works in f32 only'],
    [`${'if (f > 0) {'.repeat(60)}${'}'.repeat(60)}`, 'lies inside more than 48 branches and loops'],
  ])('%s', (code, text) => {
    const message = refusal(code);
    expect(message).toContain(text);
    expect(message).toMatch(/\n {2}3 \| .*\n {4}\| +\^+\n {2}\S/);
  });
});

describe('captured values', () => {
  test('a helper must declare its own free names', () => {
    const scale = 2;
    const twice = (v) => v * scale;
    expect(refusal('out[0] = twice(f)', { twice, scale })).toContain('helper({ uses: () => [scale], body })');
    helper({ uses: () => [scale], body: twice });
    expect(translate('out[0] = twice(f)', { twice }).body.at(-1).kind).toBe('store');
  });

  test.each([
    ['table[0] = 1', { table: [1, 2] }, 'changes a value from outside the kernel'],
    ['out[0] = table[x]', { table: new Float32Array(9000) }, 'past the limit of 8192'],
    ['out[0] = map.size', { map: new Map() }, 'an instance of Map cannot be captured'],
    ['out[0] = bound(f)', { bound: ((v) => v).bind(null) }, 'has no source that a kernel can use'],
    ['out[0] = later(f)', { later: async (v) => v }, 'async or generator'],
  ])('%s', (code, captured, text) => expect(refusal(code, captured)).toContain(text));

  test('a subclass of a typed array keeps its element type', () => {
    class Weights extends Float32Array {}
    expect(translate('out[0] = weights[0]', { weights: Weights.of(0.5) }).body.at(-1).values[0].value).toBe(0.5);
  });

  test('are read once, when the kernel is defined', () => {
    const config = { sizes: [3] };
    const body = capture({ uses: () => [config], body: ({ ints }) => (ints[0] = config.sizes[0]) });
    config.sizes[0] = 4;
    const shape = { groupSize: [1, 1, 1], subgroupSize: 1, occupancy: 0, absent: [] };
    const kernel = translateKernel({ name: 'once', params, body, checked: true }, shape);
    expect(kernel.body.at(-1).values[0].value).toBe(3);
  });
});

test('a refusal that a later assignment cures is not reported', () => {
  const kernel = translate('let s = 0; for (let i = 0; i < x; i++) { out[i] = s / 2; s += 0.5; }');
  expect(kernel.body.filter(({ kind }) => kind === 'declare').map(({ variable }) => variable.type)).toEqual([
    'f32',
    'i32',
  ]);
});

test('a type travels through a long sliding window', () => {
  const kernel = translate(`
    const window = Array.from({ length: 300 }, () => 0);
    for (let i = 0; i < x; i++) {
      for (const k of gpu.unroll(299)) window[k] = window[k + 1];
      window[299] = data[i];
    }
    out[0] = window[0];`);
  expect(kernel.body.filter((s) => s.kind === 'declare' && s.variable.type === 'f32')).toHaveLength(300);
});

test('CRLF and tabs keep the caret under the cause', () => {
  expect(refusal('// é\r\n\tints[0] = x / 2;\r\n')).toContain('  4 |   ints[0] = x / 2;\n    |             ^^^^^\n');
});
