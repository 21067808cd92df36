import { Builder, constant } from '@lockstep-gpu/compiler';
import { emitKernel, f32, i32, input, kernel, openDevice, output, u8, u32 } from '@lockstep-gpu/core';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { info } from '../../test/adapter.ts';
import { webgpu } from '../index.ts';
import { countLoops } from './loops.ts';

const times = (length, value) => Array.from({ length }, (_, i) => value(i));

/** Wide and scalar accesses meet in shared memory, and in `out`. */
const mixedWidths = kernel({
  name: 'mixed',
  params: { out: output(u32), values: input(u32) },
  groupSize: 16,
  body({ out, values }, gpu) {
    const t = gpu.localId.x;
    const tile = gpu.shared(gpu.u32, 64);
    const quad = gpu.load4(values, t * 4);
    for (const lane of gpu.unroll(4)) tile[lane * 16 + t] = quad[lane];
    gpu.barrier();
    gpu.store4(out, t * 4, gpu.load4(tile, t * 4));
    out[64 + t] = values[t * 3];
  },
});

test('wide accesses stay whole beside scalar ones', () => {
  const code = emitKernel(mixedWidths, webgpu);
  expect(code).toMatch(/var<storage, read> m\d+: array<vec4<u32>>/);
  expect(code).toMatch(/var<storage, read_write> m\d+: array<Lanes4>/);
  expect(code).toMatch(/var<workgroup> m\d+: array<Lanes4, 16>/);
  const onNvidia = emitKernel(mixedWidths, webgpu, { target: webgpu.offlineTarget('sm_90') });
  expect(onNvidia).toMatch(/var<storage, read_write> m\d+: array<vec4<u32>>/);
});

test('a small shared array leaves the next one aligned', () => {
  const counter = kernel({
    name: 'counter',
    params: { out: output(u32) },
    body({ out }, gpu) {
      out[0] = gpu.atomicAdd(gpu.shared(gpu.u32, 1), 0, 1);
    },
  });
  expect(emitKernel(counter, webgpu)).toMatch(/var<workgroup> m\d+: array<atomic<u32>, 4>/);
});

test('a choice between two inputs is one branch', () => {
  const joined = kernel({
    name: 'joined',
    params: { out: output(u32), a: input(u32), b: input(u32) },
    checked: false,
    body({ out, a, b }, gpu) {
      const i = gpu.globalId.x;
      out[i] = i < a.length ? a[i] : b[i - a.length];
    },
  });
  const loads = emitKernel(joined, webgpu).match(/= m\d+\[|else/g);
  expect(loads).toEqual(['= m1[', 'else', '= m2[']);
});

test("a job's loops are all counted, since its budget ends them", () => {
  const body = [{ kind: 'loop', label: 1, body: [] }];
  const counted = (stopBuffer) => countLoops({ body, functions: [], nextId: 2, stopBuffer }).trips.size;
  expect([counted(undefined), counted(0)]).toEqual([0, 1]);
});

const loops = kernel({
  name: 'loops',
  params: { out: output(i32), from: i32, to: i32 },
  body: walk,
});

function walk({ out, from, to }) {
  let hash = 0;
  let trips = 0;
  for (let i = from; i < to; i++) {
    if ((i & 3) === 1) continue;
    hash = (Math.imul(hash, 31) + i) | 0;
  }
  for (let i = to; i > from; i--) hash = (Math.imul(hash, 31) + i) | 0;
  for (let i = to; i >= from && trips < 500; i = (i - 3) | 0) hash ^= (i + trips++) | 0;
  for (let i = from; i <= to; i = (i + 1) | 0) {
    if (++trips > 1000) break;
    hash = (Math.imul(hash, 31) + i) | 0;
  }
  for (let i = from; i < to; i = (i + 7) | 0) {
    if (++trips > 2000) break;
    hash = (Math.imul(hash, 31) + i) | 0;
  }
  out[0] = hash;
  out[1] = trips;
}

test('loops with a counter count down', () => {
  expect(emitKernel(loops, webgpu).match(/for \(var left/g).length).toBeGreaterThanOrEqual(4);
});

describe.skipIf(!info)('WGSL on a device (needs an adapter)', async () => {
  const device = info && (await openDevice(webgpu));
  afterAll(() => device?.close());

  test.each([0, 1, 4])('mixes access widths on a view at element %i', async (start) => {
    // As f32 these would be signalling NaNs.
    const values = times(64 + start, (i) => 0x7f800001 + i);
    const out = device.alloc(u32, 80 + start).view(start);
    device.launch(mixedWidths, { out, values: device.upload(u32, values).view(start) }, { groups: 1 });
    const transposed = times(64, (i) => values[start + (i % 16) * 4 + (i >> 4)]);
    expect([...(await out.read())]).toEqual([...transposed, ...times(16, (t) => values[start + t * 3])]);
  });

  test.each([
    [0, 0],
    [5, 2],
    [-9, 40],
    [0, 49],
    [2 ** 31 - 20, 2 ** 31 - 1],
    [-(2 ** 31), 20 - 2 ** 31],
  ])('counted loops from %i to %i make the trips that JavaScript does, wrapping included', async (from, to) => {
    const [out, expected] = [device.alloc(i32, 2), []];
    device.launch(loops, { out, from, to }, { threads: 1 });
    walk({ out: expected, from, to });
    expect([...(await out.read())]).toEqual(expected);
  });

  test('stores bytes beside the ones it reads, through two views of one buffer', async () => {
    const addOne = kernel({
      name: 'addOne',
      params: { to: output(u8), from: input(u8) },
      body({ to, from }, gpu) {
        to[gpu.globalId.x] = from[gpu.globalId.x] + 1;
      },
    });
    const bytes = device.upload(u8, [9, 255, 2, 3, 4, 5, 9, 9, 9, 9, 9, 9]);
    device.launch(addOne, { to: bytes.view(6), from: bytes.view(1) }, { threads: 5 });
    expect([...(await bytes.read())]).toEqual([9, 255, 2, 3, 4, 5, 0, 3, 4, 5, 6, 9]);
  });

  test('orders one memory both signed and unsigned, as IR with pointer casts may', async () => {
    const b = new Builder(1);
    const value = b.op('sub', b.builtin('localId', 0), constant('i32', 50));
    for (const [word, op, type] of [
      [0, 'min', 'i32'],
      [1, 'max', 'u32'],
    ]) {
      const address = { memory: 0, index: constant('i32', word), stride: 4, offset: 0 };
      b.emit({ kind: 'atomic', op, type, address, args: [b.bitcast(value, type)], result: b.register(type) });
    }
    const memories = [{ id: 0, space: 'buffer', writable: true, elementSize: 4, align: 4 }];
    const ir = { name: 'extremes', groupSize: [100, 1, 1], argumentWords: 8, memories, functions: [] };

    const raw = await webgpu.open(info);
    onTestFinished(() => raw.close());
    const range = { allocation: raw.allocate(16), byteOffset: 4, byteLength: 8 };
    const got = new Int32Array(2);
    raw.launch(raw.compile({ ...ir, body: b.body, nextId: b.nextId }), [range], new Uint32Array(8), [1, 1, 1], 1);
    raw.read(range, new Uint8Array(got.buffer), 2);
    expect(await raw.finish()).toEqual([]);
    expect([...got]).toEqual([-50, -1]);
  });

  test('reads small tables, and tables too long for a WGSL constant', async () => {
    const small = Float32Array.from(times(5, (i) => i / 2));
    const long = Int32Array.from(times(3001, (i) => i * i));
    const bytes = Uint8Array.from(times(1001, (i) => i * 7));
    const lookUp = kernel({
      name: 'lookUp',
      params: { out: output(f32) },
      uses: () => [small, long, bytes],
      body({ out }, gpu) {
        const i = gpu.globalId.x;
        out[i] = small[i % 5] + (long[i * 3] >> 4) + bytes[i];
      },
    });
    const out = device.alloc(f32, 1001);
    device.launch(lookUp, { out }, { threads: 1001 });
    expect([...(await out.read())]).toEqual(times(1001, (i) => small[i % 5] + (long[i * 3] >> 4) + bytes[i]));
  });

  test('compiles constants that WGSL would refuse', async () => {
    const constants = kernel({
      name: 'constants',
      params: { out: output(f32), never: i32 },
      body({ out, never }, gpu) {
        const tile = gpu.shared(gpu.f32, 4);
        out[0] = Number.NaN;
        out[1] = Number.NEGATIVE_INFINITY;
        out[2] = -0;
        out[3] = 3.4028234663852886e38;
        if (never) out[4] = gpu.fma(gpu.f32(3e38), 3e38, 0) + gpu.fast.log2(0) + tile[never + 7];
      },
    });
    const out = device.alloc(f32, 4);
    device.launch(constants, { out, never: 0 }, { threads: 1, groupSize: 1 });
    expect([...(await out.read())]).toEqual([Number.NaN, Number.NEGATIVE_INFINITY, -0, 3.4028234663852886e38]);
  });
});
