import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchWithStops } from '@lockstep-gpu/checkpoint';
import { f32, i32, struct, u8, vec4 } from '@lockstep-gpu/core';
import { expect, test } from 'vitest';
import { device, run } from '../../test/opencl.ts';
import { importOpenCL, openCLSignatures } from '../index.ts';

test('parameters are named as in the source, and typed by their use', () => {
  const { k } = importOpenCL(`typedef struct { float mass; int id; } Body;
    __attribute__((reqd_work_group_size(8, 2, 1)))
    kernel void k(global Body* bodies, global float* read, global int* mask, local float* tile, uchar n) {
      bodies[0].mass = read[n] + (mask ? mask[0] : 0);
    }`);
  expect(k.groupSize).toEqual([8, 2, 1]);
  expect(k.params).toMatchObject({
    bodies: { type: struct({ mass: f32, id: i32 }), access: 'inout', optional: false },
    read: { type: f32, access: 'input', optional: false },
    mask: { optional: true },
    tile: { name: 'u32' },
    n: u8,
  });
});

test('signatures are listed even for kernels that cannot be imported', () => {
  const source = 'kernel void k(read_only image2d_t picture, constant float4* c, local short* s) { goto end; end: ; }';
  expect(openCLSignatures(source)[0].params).toMatchObject([
    { name: 'picture', kind: 'opaque' },
    { kind: 'buffer', declaration: '__constant float4*', type: vec4(f32), isReadOnly: true },
    { kind: 'shared', elementSize: 2 },
  ]);
  expect(Object.keys(importOpenCL(`${source} kernel void plain() {}`, { kernels: ['plain'] }))).toEqual(['plain']);
});

test('a buffer must suit its pointer', async () => {
  const { k } = importOpenCL('kernel void k(global float4* v, global char* raw) { v[0] += *(global float*)raw; }');
  const [v, raw] = [device.upload(Float32Array.of(1, 2, 3, 4)), device.upload(Float32Array.of(10))];
  device.launch(k, { v, raw }, { threads: 1 });
  expect([...(await v.read())]).toEqual([11, 12, 13, 14]);
  const launch = (args) => () => device.launch(k, { v, raw, ...args }, { threads: 1 });
  expect(launch({ v: device.alloc(i32, 4) })).toThrow('must be a buffer of vec4(f32), not one of i32');
  expect(launch({ raw: device.alloc(u8, 8).view(1) })).toThrow('starts at byte 1');
});

test('structs and vectors are passed by value, and a buffer that is tested may be left out', async () => {
  const { k } = importOpenCL(`typedef struct { char c; float2 v; long n[2]; } S;
    kernel void k(global float* out, global float* extra, S s, half h) {
      *out = s.c + s.v.y + s.n[get_global_id(0) + 1] + h + (extra == NULL ? 0 : *extra);
    }`);
  const args = { out: device.alloc(f32, 1), s: { c: -1, v: { x: 0, y: 20 }, n: [0n, 300n] }, h: 0.5 };
  device.launch(k, args, { threads: 1 });
  expect([...(await args.out.read())]).toEqual([319.5]);
  device.launch(k, { ...args, extra: device.upload(Float32Array.of(1000)) }, { threads: 1 });
  expect([...(await args.out.read())]).toEqual([1319.5]);
});

test("a __local parameter's length comes from each launch", async () => {
  const { reverse } = importOpenCL(`kernel void reverse(global int* out, local int* tile) {
    tile[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = tile[3 - get_local_id(0)];
  }`);
  const launch = (tile) => {
    const out = device.alloc(i32, 4);
    device.launch(reverse, { out, tile }, { groups: 1, groupSize: 4 });
    return out.read();
  };
  expect([...(await launch(4))]).toEqual([3, 2, 1, 0]);
  await expect(launch(3)).rejects.toThrow('index 3 is out of range for shared array "tile" of length 3');
});

test.each([
  ['out[0] = in[256];', /index 256 is out of range for buffer "in"[\s\S]*k\.cl:3:10/],
  ['out[0] = in[(size_t)one * one << 32];', /out of range for buffer "in"/],
  ['int a[2] = { 0 }; out[0] = a[2];', /index 2 is out of range for local array "a"/],
  ['global int* p = one ? 0 : out; *p = 1;', /null or invalid pointer/],
  ['out[0] = *(global const int*)((global const char*)in + one);', /not a multiple of 4/],
])('%s fails the launch', (body, message) => expect(run(body, { file: 'k.cl' })).rejects.toThrow(message));

test('a kernel that reuses its loop counter can be stopped and resumed', async () => {
  const { k } = importOpenCL(`kernel void k(global int* out) {
    int i, t = get_local_id(0);
    for (i = 0; i < t; i++) out[t] += i;
    for (i = 0; i < 40; i++) {
      if (t > i) for (int j = 0; j < i; j++) out[t]++;
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
    while (out[t] < 10) { barrier(CLK_GLOBAL_MEM_FENCE); out[t] += 4; }
  }`);
  const out = device.alloc(i32, 4);
  await launchWithStops(
    device,
    k,
    { out },
    { groups: 1, groupSize: 4 },
    { everyPoint: 200, atRandom: 0, random: () => 0 },
  );
  expect([...(await out.read())]).toEqual([12, 12, 10, 10]);
});

test('includes are found beside the file and in includeDirs', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'lockstep-import-'));
  try {
    mkdirSync(join(folder, 'more'));
    writeFileSync(join(folder, 'a.h'), '\ufeff#define A 1\r\n');
    writeFileSync(join(folder, 'more', 'b.h'), '#include "../a.h"\n#define B 2');
    const options = { file: join(folder, 'k.cl'), includeDirs: [join(folder, 'more')] };
    expect(await run('*out = A + B;', { before: '#include "a.h"\n#include <b.h>', ...options })).toEqual([3]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
