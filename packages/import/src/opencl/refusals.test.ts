import { expect, test } from 'vitest';
import { mutate } from '../../test/opencl-mutations.ts';
import { ImportError, importOpenCL } from '../index.ts';

const inKernel = (body) => `kernel void k(global int* a, constant int* c) {\n${body}\n}`;
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

function refusalOf(source, options) {
  try {
    importOpenCL(source, { file: 'k.cl', ...options });
  } catch (error) {
    expect(error).toBeInstanceOf(ImportError);
    return error.message;
  }
  throw new Error('it was imported');
}

test('an error shows the file, the line and the construct', () => {
  expect(
    refusalOf(`#include "h.h"\n${inKernel('f();')}`, { includes: { 'h.h': '\r\nvoid f() { goto out; out: ; }' } }),
  ).toBe(
    [
      'in kernel "k": `goto` is not supported',
      '  at h.h:2:12',
      '  2 | void f() { goto out; out: ; }',
      '    |            ^^^^',
    ].join('\n'),
  );
});

test.each([
  ['a[0] = 1 1;', 'expected `;`, but found `1`'],
  ['a[0] = SIZE;', '`SIZE` is not declared'],
  ['real x;', '`real` is not a type'],
  ['a[0] = 1 @ 2;', 'the stray character U+0040'],
  ['printf("open);', 'a quote that is not closed'],
  ['/* open', 'never closed'],
  ['a[0] = 09;', '`09` is not a number'],
  ['c[0] = 1;', 'read-only'],
  ['int b[a[0]];', 'known at compile time'],
  ['float4 v = (int4)(1);', 'Use convert_float4()'],
  ['a[0] = ((int2)(1)).z;', '`int2` has no member `z`'],
  ['a[0] = sub_group_any(1);', '`sub_group_any` is neither declared nor a supported built-in'],
  ['a[0] = sqrt(a);', '`sqrt` cannot take `int*`'],
  ['atom_add((global long*)a, 1);', '64-bit atomics'],
  ['asm volatile("exit;");', 'inline assembly'],
  ['k(a, c);', 'no recursion'],
  ['switch (*a) { if (1) { case 1: ; } }', 'not directly inside'],
  ['struct { int x : 3; } s;', 'bit-fields'],
  ['int x __attribute__((vector_size(16)));', 'attribute `vector_size`'],
  ['printf("%*d", 1, 1);', '`%*` in `printf`'],
  ['printf("%d", 1.5f);', 'cannot take `float`'],
  ['*a = 1; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_inc(a + 1);', 'only through the values of atomics'],
  ['local int lock; while (atomic_xchg(&lock, 1)); mem_fence(1); atomic_xchg(&lock, 0);', 'spin lock'],
  ['int b[1][2] = { [0][1] = 1, [0] = { 2 } };', 'initialised twice'],
  ['int2 v = (int2)(*a) * 0.5f;', 'cannot take `int2` and `float`'],
  ['#pragma pack(1)', '`#pragma pack(1)` is not supported'],
  ['#error too small', '#error too small'],
  ['#include "missing.h"', '`missing.h` was not found'],
  ['#if 1', 'has no `#endif`'],
  ['#import x', 'not a directive'],
])('%s', (body, cause) => {
  const message = refusalOf(inKernel(body));
  expect(message).toContain(cause);
  expect(message).toContain('k.cl:2:');
});

test.each([
  ['an include cycle', '#include "a.h"', 'a.h → b.h → a.h'],
  ['includes that double', '#include "0.h"', 'number of tokens read'],
  ['macros that double', `${lines(40, (i) => `#define M${i} M${i + 1} M${i + 1}`)}\nM0`, 'tokens that macros make'],
  [
    'a token that doubles',
    `#define P(x) x##x\n#define D(x) P(x)\n${'D('.repeat(40)}x${')'.repeat(40)}`,
    'length of a token',
  ],
  ['nested macro arguments', `#define I(x) x\n${'I('.repeat(300)}${')'.repeat(300)}`, 'nesting of macro arguments'],
  ['a huge file', ' '.repeat(2 ** 23 + 1), 'characters of source'],
  ['deep brackets', inKernel(`*a = ${'('.repeat(1e4)}1;`), 'nesting'],
  ['deep blocks', inKernel('{'.repeat(1e4)), 'nesting'],
  ['a deep type', inKernel(`int ${'*'.repeat(1e4)}p;`), 'nesting'],
  ['a long sum', inKernel(`*a = 1${' + *a'.repeat(1e4)};`), 'nesting'],
  ['a huge array', inKernel('int b[65536][65536];'), 'size in bytes'],
  [
    'a long chain of helpers',
    `void f0() {}\n${lines(2000, (i) => `void f${i + 1}() { f${i}(); }`)}${inKernel('f2000();')}`,
    'nesting',
  ],
  [
    'helpers that double',
    `void f0() {}\n${lines(40, (i) => `void f${i + 1}() { f${i}(); f${i}(); }`)}${inKernel('f40();')}`,
    'operations',
  ],
])('%s is refused', (_, source, cause) => {
  const doubling = Array.from({ length: 40 }, (_, i) => [`${i}.h`, `#include "${i + 1}.h"\n`.repeat(2)]);
  const includes = { 'a.h': '#include "b.h"', 'b.h': '#include "a.h"', ...Object.fromEntries(doubling), '40.h': '' };
  expect(refusalOf(source, { includes })).toContain(cause);
});

test('bad arguments are named', () => {
  expect(() => importOpenCL(new Uint8Array(4))).toThrow('must be a string');
  expect(() => importOpenCL('kernels/blur.cl')).toThrow("is a file's name, not OpenCL C");
  expect(() => importOpenCL('', { define: {} })).toThrow('`define` is not an option');
  expect(() => importOpenCL('', { defines: ['N=1'] })).toThrow('`defines` must be an object');
  expect(refusalOf(inKernel(''), { kernels: ['main'] })).toContain('Its kernels are k.');
});

test('mutated sources import or give a clear error', () => {
  const { faults, imported } = mutate(1500, 1);
  expect(faults).toEqual([]);
  expect(imported).toBeGreaterThan(30);
});
