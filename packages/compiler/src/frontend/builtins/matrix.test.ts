import { expect, test } from 'vitest';
import { KernelError } from '../../errors.ts';
import { validate } from '../../ir/validate.ts';
import { f16, f32, i32 } from '../../language/data-types.ts';
import { input, output } from '../../language/params.ts';
import { capture } from '../capture.ts';
import { translateKernel } from '../translate.ts';

const params = { out: output(f32), data: input(f32), halves: input(f16), ints: input(i32), n: i32 };
const PRELUDE = `const { matrix } = gpu, tile = gpu.shared(gpu.f32, 256);
const make = (role, rows, columns, format = 'tf32') => matrix.create({ role, format, rows, columns });
const left = { role: 'left', format: 'tf32', rows: 16, columns: 8 };`;

function translate(code, shape = {}) {
  const text = `({ ${Object.keys(params)} }, gpu) => {\n${PRELUDE}\n${code}\n}`;
  const body = capture({ body() {}, origin: { file: 'k.ts', line: 1, column: 0, code: text, names: [] } });
  const usual = { groupSize: [64, 1, 1], subgroupSize: 32, occupancy: 0, absent: [] };
  return translateKernel({ name: 'k', params, body, checked: true }, { ...usual, ...shape });
}

test.each([
  ["make('left', 8, 8)", 'a multiple of 16 rows'],
  ["make('right', 8, 8, 'f16')", 'a multiple of 16 rows, and of 8 columns'],
  ["make('sum', 1024, 1024)", 'past the limit of 8192 elements'],
  ["make('sum', n, 8)", 'known at compile time'],
  ["make('middle', 16, 8)", "one of 'left', 'right', 'sum'"],
  ["matrix.isNative('bf16')", "one of 'f16', 'tf32', 'f32', 'f64'"],
  ["matrix.multiplyAdd(make('left', 16, 16), make('right', 8, 8), make('sum', 16, 8))", '16x16 tf32 by a right'],
  ["matrix.multiplyAdd(make('left', 16, 8), make('right', 8, 8), make('sum', 16, 8, 'f64'))", 'f64 for f64'],
  ["matrix.multiplyAdd(make('right', 8, 8), make('left', 16, 8), make('sum', 16, 8))", 'a left fragment'],
  ["matrix.add(make('sum', 16, 8), make('sum', 16, 16))", 'one type'],
  ["let x = make('sum', 16, 8); if (n) x = make('sum', 32, 8);", 'sum fragment of 32x8 f32'],
  ['matrix.load(left, ints, { stride: 8 })', 'f16, f32 or f64'],
  ['matrix.load(left, data, {})', '{ offset?, stride, columnMajor? }'],
  ['matrix.load(left, data, { stride: 8, columnMajor: n > 0 })', 'not known at compile time'],
  ['matrix.store(matrix.create(left), data, { stride: 8 })', 'writes to the input'],
  ['gpu.copyAsync(out, 0, data, 0, 4)', 'a shared array'],
  ['gpu.copyAsync(tile, 0, tile, 4, 4)', 'a buffer'],
  ['gpu.copyAsync(tile, 0, halves, 0, 4)', 'copies f16 into an array of f32'],
  ['gpu.copyAsync(tile, 0, data, 0, 3)', 'copies 12 bytes'],
  ['gpu.waitCopies(-1)', 'from 0 to 32'],
])('%s is refused', (code, mention) => {
  expect(() => translate(code)).toThrow(mention);
});

test('fragments make subgroups 32 wide, and need a group that such subgroups fill', () => {
  const code = "out[0] = gpu.subgroupSize; make('sum', 16, 8);";
  const { subgroupSize, body } = translate(code, { subgroupSize: 4 });
  expect([subgroupSize, body.at(-1).values[0].value]).toEqual([32, 32]);
  expect(() => translate(code, { groupSize: [48, 1, 1], subgroupSize: 16 })).toThrow('a multiple of 32');
});

test('isNative follows the device, and leaves subgroups alone', () => {
  const code = "out[0] = matrix.isNative('f16') ? (matrix.isNative('f64') ? 1 : 2) : 3;";
  const { subgroupSize, body } = translate(code, { subgroupSize: 4, features: { matrixFormats: ['f16'] } });
  expect([subgroupSize, body.at(-1).values[0].value]).toEqual([4, 2]);
});

const pipeline = () =>
  translate(`gpu.copyAsync(tile, 4 * gpu.lane, data, 0, 4); gpu.commitCopies(); gpu.waitCopies(); gpu.barrier();
    const sum = matrix.multiplyAdd(matrix.load(left, tile, { stride: 8 }), make('right', 8, 8), make('sum', 16, 8));
    matrix.store(sum, out, { stride: 8 });`);

test.each([
  ['mma', () => ({ format: 'bf16' }), 'format is "bf16"'],
  ['mma', () => ({ format: 'f16' }), 'the type of left[0]'],
  ['mma', (s) => ({ left: [...s.left, ...s.left] }), 'left has 8 entries, not 4'],
  ['mma', () => ({ sum: null }), 'sum is null'],
  ['mma', (s) => ({ results: s.results.slice(1) }), 'results has 3 entries'],
  ['spread', () => ({ transposed: true }), 'values has 4 entries, not 8'],
  ['spread', () => ({ transposed: 'yes' }), 'not a boolean'],
  ['spread', () => ({ kind: 'matrixLoad' }), 'not a kind of statement'],
  ['commitCopies', () => ({ kind: 'copy' }), 'not a kind of statement'],
  ['waitCopies', () => ({ pending: '0; trap' }), 'pending is "0; trap"'],
  ['store', (s) => ({ address: { ...s.address, memory: 0 } }), "an async store's space"],
  ['store', (s) => ({ values: [...s.values, ...s.values] }), 'the number of values is 8'],
])('the validator refuses a malformed %s (%#)', (kind, change, mention) => {
  const kernel = pipeline();
  validate(kernel);
  const target = kernel.body.find((s) => s.kind === kind);
  const broken = { ...kernel, body: kernel.body.map((s) => (s === target ? { ...s, ...change(s) } : s)) };
  expect(() => validate(broken)).toThrow(KernelError);
  expect(() => validate(broken)).toThrow(mention);
});

test('the validator refuses fragments in subgroups of another size', () => {
  expect(() => validate({ ...pipeline(), subgroupSize: 16 })).toThrow('is 16, not 32');
});
