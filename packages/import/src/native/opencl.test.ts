import { f32, i32, openDevice, u8 } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { opencl } from '@lockstep-gpu/opencl';
import { describe, expect, test } from 'vitest';
import { deviceOrSkip } from '../../test/native-device.ts';
import { openCLSignatures } from '../opencl/index.ts';
import { selfContained } from './c-source.ts';
import { nativeModule } from './module.ts';
import { nativeOpenCL } from './opencl.ts';
import { pointer } from './params.ts';

const SOURCE = `\uFEFF#include "twice.h"\r
#include "twice.h"
/*
#include "twice.h"
*/
typedef struct { char tag; double weight; float3 at; } Options;
kernel void axpy(global float* y, global const float* x, global const float* mask, float a) {
  int i = get_global_id(0);
  y[i] += a * x[i] * (mask ? mask[i] : 1.0f);
}
kernel void reverse(global int* data, local int* tile) {
  int i = get_local_id(0), n = get_local_size(0);
  tile[i] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = twice(tile[n - 1 - i]) + OFFSET;
}
kernel void echo(global float* out, short s, long l, float3 v, Options o) {
  out[0] = s; out[1] = l >> 40; out[2] = v.z; out[3] = o.tag; out[4] = o.weight; out[5] = o.at.y;
}`;
const { axpy, reverse, echo } = nativeOpenCL(SOURCE, {
  defines: { OFFSET: 100 },
  includes: { 'twice.h': '#pragma once\nint twice(int x) { return 2 * x; }' },
});
const device = await deviceOrSkip(opencl);
const ramp = (length) => Float32Array.from({ length }, (_, i) => i);
const four = { groups: 1, groupSize: 4 };

describe.skipIf(!device)('OpenCL C on its own driver', () => {
  test('takes buffers, null and one buffer twice', async () => {
    const [y, x] = [device.alloc(f32, 4), device.upload(ramp(4))];
    device.launch(axpy, { y, x, mask: null, a: 2 }, four);
    device.launch(axpy, { y, x: y, mask: x, a: 1 }, { threads: 4, groupSize: 2 });
    expect([...(await y.read())]).toEqual([0, 4, 12, 24]);
  });

  test('takes dynamic local memory, includes and defines', async () => {
    const data = device.upload(Int32Array.of(1, 2, 3, 4, 5, 6));
    device.launch(reverse, { data, tile: 3 }, { groups: 2, groupSize: 3 });
    expect([...(await data.read())]).toEqual([106, 104, 102, 112, 110, 108]);
    expect(() => device.launch(reverse, { data, tile: 2 ** 30 }, four)).toThrow(/maxSharedBytes/);
  });

  test("lays values out as OpenCL's compiler does", async () => {
    const out = device.alloc(f32, 6);
    const [v, at] = [
      { x: 1, y: 2, z: 3 },
      { x: 4, y: 5, z: 6 },
    ];
    device.launch(
      echo,
      { out, s: -7, l: -(5n << 40n), v, o: { tag: -2, weight: 0.5, at } },
      { groups: 1, groupSize: 1 },
    );
    expect([...(await out.read())]).toEqual([-7, -5, 3, -2, 0.5, 5]);
  });

  test.each([
    [1, 9],
    [256, 0],
    [0, 512],
    [256, 512],
  ])('takes views at %i and %i of one buffer', async (to, from) => {
    const all = device.upload(ramp(600));
    device.launch(axpy, { y: all.view(to, to + 4), x: all.view(from, from + 4), mask: null, a: 1 }, four);
    const expected = ramp(600).map((x, i) => (i >= to && i < to + 4 ? x + from + i - to : x));
    expect(await all.read()).toEqual(expected);
  });

  test('is recorded, replayed on a stream and profiled', async () => {
    const [y, x] = [device.alloc(f32, 5), device.upload(ramp(4))];
    const recording = device.record({ a: f32 }, ({ a }) =>
      device.launch(axpy, { y: y.view(1), x, mask: null, a }, four),
    );
    recording.replay({ a: 1 }, { stream: device.createStream() });
    const profile = await device.profile(() => recording.replay({ a: 10 }));
    expect([...(await y.read())]).toEqual([0, 0, 11, 22, 33]);
    expect(JSON.stringify(profile)).toContain('axpy');
  });

  test('refuses what it could not run as asked', () => {
    const y = device.alloc(f32, 8);
    const launch =
      (args, config = four) =>
      () =>
        device.launch(axpy, { y, x: y, mask: null, a: 1, ...args }, config);
    expect(launch({ mask: undefined })).toThrow('`mask` is missing; pass a buffer of f32, or null');
    expect(launch({ x: device.alloc(u8, 8) })).toThrow('must be a buffer of f32');
    expect(launch({ x: y.view(1) })).toThrow('`y` and `x` overlapping');
    expect(launch({}, { threads: 8 })).toThrow('need a stated group size');
    expect(launch({}, { threads: 7, groupSize: 4 })).toThrow('launch { groups: [2, 1, 1] }');
  });

  test.each([
    ['kernel void k(global float* out) { out[0] = nowhere; }', /- opencl: clBuildProgram.*nowhere/s],
    ['kernel void other(global float* out) {}', /CL_INVALID_KERNEL_NAME/],
    ['kernel void k(global float* out, int n) {}', /takes 2 arguments, not 1/],
    ['kernel void k(global int* out) {}', /`out` does not match the code's int/],
    ['kernel void k(long out) {}', /`out` does not match/],
  ])('poisons the outputs of %s', async (source, message) => {
    const { k } = nativeModule({ code: { opencl: source }, kernels: { k: { params: { out: pointer(f32) } } } });
    const out = device.alloc(f32, 4);
    device.launch(k, { out }, four);
    await expect(out.read()).rejects.toThrow(message);
    await device.synchronize().catch(() => {});
  });
});

test('another backend says how to run it', async () => {
  const other = await openDevice(cpu);
  expect(() => other.launch(reverse, { data: other.alloc(i32, 4), tile: 4 }, four)).toThrow(/on opencl.*importOpenCL/s);
  await other.close();
});

test('a guard ends an include cycle, and without one the compiler is told to stop', () => {
  const expand = (text) => selfContained('#include "a.h"', { includes: { 'a.h': text } });
  expect(expand('// a\n#ifndef A\n#define A\n#include "a.h"\n#endif')).not.toMatch(/#error|#include/);
  expect(expand('#include "a.h"')).toContain('#error "a.h" includes itself');
});

test('`#include MACRO` brings the file of whichever definition is in force, and keeps line numbers', () => {
  const includes = { 'wide.h': 'typedef double real;', 'dir/thin.h': 'typedef float real;' };
  const whole = selfContained(
    `#ifdef WIDE
    #define HEADER "wide.h" /* a comment
    #define HEADER "none.h" */
    #else
    #define HEADER \\
      <dir/thin.h>
    #endif
    #include HEADER
    __attribute__((reqd_work_group_size(__LINE__, 1, 1))) kernel void k(global real* y) {}`,
    { includes },
  );
  const read = (defines) => openCLSignatures(whole, { defines }).map((k) => [k.params[0].type.name, k.groupSize[0]]);
  expect([...read({}), ...read({ WIDE: 1 })]).toEqual([
    ['f32', 9],
    ['f64', 9],
  ]);
});

test('a fallback does not drop the macros that only the driver is given', async () => {
  const { k } = nativeModule({
    code: { opencl: 'kernel void k() {}' },
    kernels: { k: { params: {} } },
    options: { opencl: ['-DFAST'] },
    fallback: true,
  });
  const host = await deviceOrSkip(cpu);
  expect(() => host.launch(k, {}, { groups: 1, groupSize: 1 })).toThrow('would lose the option `-DFAST`');
});
