import { f32 } from '@lockstep-gpu/core';
import { expect, test, vi } from 'vitest';
import { evaluate, run } from '../../test/opencl.ts';

async function expectValues(cases, options) {
  const values = await evaluate(Object.keys(cases), options);
  expect(Object.fromEntries(Object.keys(cases).map((e, i) => [e, values[i]]))).toEqual(cases);
}

test("integers follow C's promotions and conversions", () =>
  expectValues(
    {
      '-7 * one / 2': -3,
      '-7 * one % 3': -1,
      '-one < 1u': 0,
      '-one < 1L': 1,
      '(uint)-one >> 28': 15,
      '-16 * one >> 2': -4,
      'one << 33': 2,
      '(1L * one << 33) >> 31': 4,
      'c + c': 200,
      '(char)(c + c)': -56,
      '(u += 10)': 4,
      '(u--, u--, u--, u--, u--, u)': 255,
      '~u': -256,
      '(int)-2.9f * one': -2,
      '(int)(3e9f * one > 0)': 1,
      '(bool)(256 * one) + (bool)half_': 2,
      '0xFFFFFFFF > 0 && 4294967295 > -1': 1,
      "010 + 0x10 + 'a' + '\\n' + '\\xff'": 130,
      'sizeof(1 < 2) + sizeof(1L) + sizeof(size_t) + sizeof c': 21,
      'get_global_id(0) - 1 > 5': 1,
      'get_global_id(0) < -one': 1,
      '(get_local_size(0) + 6) / 2 + get_local_size(7)': 4,
      '(long long)one * 3000000000 / 1000': 3000000,
    },
    { setup: 'char c = 100 * one; unsigned char u = 250 * one;' },
  ));

test('a literal without a suffix is a double, and products fuse unless FP_CONTRACT is off', async () => {
  const setup = 'float x = one + 0x1p-12f, y = one + 0x1p-11f, product = x * x;';
  const sums = ['x * x - y', 'y - x * x', '-(x * x) + y', 'product - y', '(16777216.0 + one) - 16777216'];
  const tiny = 2 ** -24;
  expect(await evaluate(sums, { setup, type: f32 })).toEqual([tiny, -tiny, -tiny, 0, 1]);
  const before = '#pragma OPENCL FP_CONTRACT OFF';
  expect(await evaluate(sums, { setup, type: f32, before })).toEqual([0, 0, 0, 0, 1]);
  expect(await evaluate(sums.slice(0, 1), { setup: `${setup} {\n${before}\n}`, type: f32 })).toEqual([tiny]);
});

test('only the needed side of a choice is evaluated', () =>
  expectValues(
    {
      '!one && in[-1]': 0,
      'one || n++': 1,
      'one ? n++ : in[999]': 0,
      'one && n++': 1,
      n: 2,
      '({ int t = n; t * t; })': 4,
    },
    { setup: 'int n = 0;' },
  ));

test('vectors: literals, swizzles, tests and choices', () =>
  expectValues(
    {
      'v.w * 100 + v.zyx.z * 10 + v.hi.lo': 413,
      '(v.xz = (int2)(7, 8), v.s0 + v.s2)': 15,
      '(v.odd += 10, v.y + v.w)': 26,
      '(v > 10).y': -1,
      '((v > 10) ? v : -v).x': -7,
      '(!v).x + (v && 1).y': -1,
      'v[one + 1]': 8,
      '(v[one] = 5, v.y)': 5,
      '((uchar2)(200, 1) + (uchar)100).x': 44,
      '((char2)(one) << 9).x': 2,
      '((int8)(v, v.lo, 0, one)).s7': 1,
      'sizeof(float3) + vec_step(float3)': 20,
      'vload3(2, in).z + ((global const int4*)in)[3].y': 21,
      '(cells[one].yx = (int2)(3, 4), cells[1].x)': 4,
    },
    { setup: 'int4 v = (int4)(one, (int2)(2, 3), 4); local int2 cells[2];' },
  ));

test('structs, unions, enums and initialisers', () =>
  expectValues(
    {
      'sizeof(Mixed)': 48,
      'sizeof(Tight)': 7,
      'GREEN + BLUE': 11,
      'TABLE[one][2] + TABLE[0][one] + sizeof(TABLE)': 32,
      'NAME[one] + sizeof(NAME)': 101,
      'POINTS[one].y + POINTS[one + 1].x': 13,
      'flip(flip(POINTS[one])).x': 3,
      'm.v.y + m.list[2] + m.list[one]': 11,
      '(copy = m, copy.list[one] = 5, m.list[1] + copy.list[1])': 5,
      'same(m).list[one + 1]': 9,
      '((Point){ .y = one }).y': 1,
      '(bits.real = half_, bits.bytes[3] + (bits.word >> 24))': 126,
      '(tight[one].b = 0x01020304, tight[one].c = -2, ((char*)tight)[8] + tight[1].c)': 2,
      'zeros[99 * one] + zeros[0]': 1,
    },
    {
      before: `typedef struct { int x, y; } Point;
        typedef struct Mixed { char c; int4 v; short list[3]; } Mixed;
        typedef struct __attribute__((packed)) { char a; int b; short c; } Tight;
        enum Colour { RED, GREEN = 5, BLUE };
        constant int ROWS = 2;
        constant int TABLE[ROWS][3] = { 1, 2, 3, { 4, 5, 6 } };
        constant char NAME[] = "a" "b";
        constant Point POINTS[] = { { 1, 2 }, 3, 4, [2].x = 9 };
        Point flip(Point p) { Point q = { p.y, p.x }; return q; }
        Mixed same(Mixed m) { return m; }`,
      setup: `Mixed m = { .v = { 1, 2 }, .list[2] = 9 }, copy;
        union { float real; uint word; struct { uchar bytes[4]; }; } bits;
        Tight tight[2];
        int zeros[100] = { one };`,
    },
  ));

test('pointers: arithmetic, casts, choices, and pointers in memory', () =>
  expectValues(
    {
      '*p++ + *p': 9,
      'p - in': 5,
      'p[-2] + 2[p]': 10,
      '(p > in) + (p == &in[5]) + (p != 0) + !p': 3,
      '((global const uchar*)in)[8 * one]': 2,
      '*(global const int*)((global const char*)in + 12 * one)': 3,
      '(swap(&x, &y), x * 10 + y)': 21,
      '(*(one ? &x : &y) = 7, x)': 7,
      'rows[one][one]': 11,
      '(step(&p), *p)': 6,
      '*(global const int*)((ulong)p + 8)': 8,
      'grid[one][2][one] + sizeof(grid[0])': 29,
      '(*row)[one]': 5,
      'view.data[view.at]': 23,
    },
    {
      before: `void swap(int* a, int* b) { int t = *a; *a = *b; *b = t; }
        void step(global const int** p) { ++*p; }`,
      setup: `global const int *p = in + 4, *rows[2] = { in, in + 10 };
        int x = 1, y = 2, grid[2][3][2], (*row)[2] = &grid[1][2];
        grid[1][2][1] = 5;
        struct { global const int* data; int at; } view = { in + 20, 3 };`,
    },
  ));

test('pointers that trade memories around a loop', async () => {
  const body = `local int a[2], b[2];
    local int *from = a, *to = b;
    a[0] = 1; a[1] = 1;
    for (int i = 0; i < 5 * one; i++) {
      to[0] = from[1]; to[1] = from[0] + from[1];
      local int* t = from; from = to; to = t;
    }
    for (global int* o = out; o < out + 2; o++) *o = *from++;`;
  expect(await run(body, { length: 2 })).toEqual([8, 13]);
});

test('loops, switches and returns', async () => {
  const before = `int classify(int n) {
      int score = 0;
      switch (n) {
        case 0: case 1: score += 1;
        case 2: ; int bonus = 10; score += bonus; break;
        default: bonus = 100; score += bonus;
        case 4: return score + 1000;
        case -1 + 6: for (;;) { if (++score > 2) break; }
      }
      return score;
    }
    int __attribute__((overloadable)) kind(float x) { return 1; }
    int __attribute__((overloadable)) kind(int x) { return 2; }`;
  const body = `int i = 0;
    do { switch (i) { case 6: continue; } out[i] = classify(in[i]); } while (++i < 7);
    out[7] = kind(half_) * 10 + kind((char)one);`;
  expect(await run(body, { before, length: 8 })).toEqual([11, 11, 10, 1100, 1000, 3, 0, 12]);
});

test('atomics, volatile words and group copies', async () => {
  const body = `local int total, tile[20];
    if (get_local_id(0) == 0) total = 0;
    event_t copied = async_work_group_strided_copy(tile, in, 20, 2, 0);
    wait_group_events(1, &copied);
    atomic_add(&total, tile[19 - get_local_id(0)]);
    atom_inc(out + 1); atomic_dec(out + 2); atomic_max(out + 3, get_local_id(0)); atomic_cmpxchg(out + 4, 0, 9);
    barrier(CLK_LOCAL_MEM_FENCE);
    *(volatile global int*)out = total;`;
  expect(await run(body, { length: 5, threads: 8 })).toEqual([248, 8, -8, 7, 9]);
});

test.each([
  ['volatile', 'volatile local int* s = tile;', 's[t] += s[t + d];'],
  ['mem_fence', 'local int* s = tile;', 'int x = s[t + d]; mem_fence(1); s[t] += x; mem_fence(1);'],
])('a warp may move in step through %s', async (_, declaration, step) => {
  const body = `local int tile[64]; int t = get_local_id(0); ${declaration}
    tile[t] = in[t];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < 32) for (int d = 32; d; d /= 2) { ${step} }
    if (t == 0) *out = s[0];`;
  expect(await run(body, { threads: 64 })).toEqual([(63 * 64) / 2]);
});

test('`packed` and `aligned` count wherever they are written', () =>
  expectValues(
    { 'sizeof(struct A)': 6, 'sizeof(struct B)': 12, 'sizeof(enum E)': 2, 'sizeof(struct C)': 20, 'a[one].b': 77 },
    {
      before: `struct A { char a; int b __attribute__((packed)); char c; };
        struct __attribute__((packed)) B { char a; int b __attribute__((aligned(4))); char c; };
        enum __attribute__((packed)) E { X = 300 };
        typedef float4 loose __attribute__((aligned(4)));
        struct C { char a; loose v; };`,
      setup: 'struct A a[2] = { { 1, 2, 3 }, { 4, 77, 6 } };',
    },
  ));

test('`#line` renumbers, and given includes are found by relative paths', () =>
  expectValues(
    { line: 501, B: 2 },
    {
      before: '#include "a.h"\n#line 500\n\nconstant int line = __LINE__;',
      includes: { 'lib/a.h': '#include "../b.h"', 'b.h': '#define B 2' },
      includeDirs: ['lib'],
    },
  ));

test('printf logs a line', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await run('printf("%-3s %d%% %5.2f %v2hlu %#hhx %c %03d\\n", "at", one, half_, (uint2)(3, 4), -one, 64 + one, 7);');
  expect(log.mock.calls.join()).toContain('at  1%  0.50 3,4 0xff A 007');
  log.mockRestore();
});

test('the preprocessor', () =>
  expectValues(
    {
      'SQUARE(SQUARE(1 + 1))': 16,
      'JOIN(o, ne) + JOIN(, 2)': 3,
      'sizeof(QUOTE(a  + "b"))': 8,
      'SUM(1) + SUM(1, 2)': 4,
      self: 2,
      'CALL\n(3)': 9,
      CHOSEN: 2,
      'FROM_HEADER + GIVEN + TWICE(4)': 58,
      LINE: 19,
    },
    {
      before: `#define SQUARE(x) ((x) * \\
          (x))
        #define JOIN(a, b) a ## b
        #define QUOTE(x) #x
        #define SUM(first, ...) (0, ## __VA_ARGS__) + first
        #define CALL SQUARE
        #if defined(MISSING) || -1 < 0u || UNKNOWN
        #error it's not taken
        #elif defined cl_khr_fp64 && (1 << 40) > 0 /* a comment
          that goes on */
        #  define CHOSEN 2
        #else
        #  define CHOSEN 3
        #endif
        #include "lib/a.h"
        #include <lib/a.h>
        constant int self = 1;
        #define self self + 1
        enum { LINE = __LINE__ };`,
      defines: { GIVEN: 20, 'TWICE(x)': '2 * x' },
      includes: { 'lib/a.h': '#pragma once\n#include "b.h"', 'lib/b.h': 'enum { FROM_HEADER = 30 };' },
    },
  ));

test('line endings, a byte order mark and comments in any script make no difference', async () => {
  const before = '// größe 大小 😀\n#define N \\\n  4 /* é */\nconstant int n = N; // c:\\ x\n';
  for (const ending of ['\n', '\r\n', '\r']) {
    expect(await evaluate(['n'], { before: `\ufeff${before.replaceAll('\n', ending)}` })).toEqual([4]);
  }
});
