import { f32, inout, input, u32 } from '@lockstep-gpu/core';
import { webgpu } from '@lockstep-gpu/webgpu';
import { describe, expect, test } from 'vitest';
import { deviceOrSkip } from '../../test/native-device.ts';
import { nativeModule } from './module.ts';
import { nativeWgsl } from './wgsl.ts';

const SOURCE = `\uFEFFconst WIDTH = 2u;\r
override HEIGHT: u32 = 1;
alias Real = f32;
struct Options { bias: Real, at: vec3f, turn: mat2x2<f32>, table: array<vec4<i32>, 2> }
struct Body { mass: f32, at: vec3<f32> }
@group(0) @binding(3) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<storage> x: array<Real>;
@group(2) @binding(1) var<uniform> a: f32;
@group(2) @binding(0) var<uniform> options: Options;
@group(1) @binding(0) var<storage, read> bodies: array<Body>;
fn scaled(i: u32) -> f32 { return a * x[i]; }
@compute @workgroup_size(WIDTH) fn axpy(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&y)) { y[id.x] += scaled(id.x); }
}
@compute @workgroup_size(1, HEIGHT) fn echo(@builtin(local_invocation_id) id: vec3u) {
  let values = array(options.bias, options.at.z, options.turn[1].x, f32(options.table[1].w), bodies[1].at.y, a);
  y[id.y] = values[id.y];
}`;
const { axpy, echo } = nativeWgsl(SOURCE, { constants: { HEIGHT: 6 } });
const device = await deviceOrSkip(webgpu);
const ramp = (length) => Float32Array.from({ length }, (_, i) => i);
const shader = (declarations, size = '1', body = '') =>
  `${declarations} @compute @workgroup_size(${size}) fn k() { ${body} }`;

test('the signature is read from the code', () => {
  expect(Object.keys(axpy.params)).toEqual(['x', 'y', 'a']);
  expect([axpy.groupSize, echo.groupSize]).toEqual([
    [2, 1, 1],
    [1, 6, 1],
  ]);
});

test.each([
  [shader('const N = N;', 'N * 2'), /workgroup_size/],
  [shader('override N: u32;', 'N'), /workgroup_size/],
  [shader('@group(0) @binding(0) var t: texture_2d<f32>;', '1', 'let d = textureDimensions(t);'), /binds `t`/],
  ['fn helper() {}', /no compute entry point/],
  ['@compute fn k( {', /does not parse/],
])('%s is refused', (source, message) => expect(() => nativeWgsl(source)).toThrow(message));

test('a group size may be arithmetic', () => {
  const source = shader(
    '/* /* */ const N = 9; */ const N = 4u; //* \n override M = N - 1;',
    'N * (2 + 1), u32(M) / 2, 1 << 1,',
  );
  expect(nativeWgsl(source).k.groupSize).toEqual([12, 1, 2]);
  expect(nativeWgsl(source, { constants: { M: 8 } }).k.groupSize).toEqual([12, 4, 2]);
});

test('a constant must name an override', () => {
  expect(() => nativeWgsl(SOURCE, { constants: { height: 6 } })).toThrow(/no override `height`.*HEIGHT/s);
});

test('stated parameters are checked against the code', () => {
  const load = (params, groupSize = 2) =>
    nativeModule({ code: { wgsl: SOURCE }, kernels: { axpy: { params, groupSize } } }).axpy.native.webgpu;
  const params = { y: inout(f32), x: input(f32), a: f32 };
  expect(load(params)).not.toThrow();
  expect(load(params, 64)).toThrow("must be the WGSL's [2, 1, 1]");
  expect(load({ ...params, a: u32 })).toThrow('`a` is f32, and in `params` it is u32');
});

describe.skipIf(!device)('WGSL on WebGPU', () => {
  test.each([
    [1, 9],
    [64, 0],
    [0, 128],
  ])('takes views at %i and %i of one buffer', async (to, from) => {
    const all = device.upload(ramp(200));
    device.launch(axpy, { y: all.view(to, to + 3), x: all.view(from, from + 4), a: 1 }, { groups: 2 });
    expect(await all.read()).toEqual(ramp(200).map((x, i) => (i >= to && i < to + 3 ? x + from + i - to : x)));
  });

  test('lays out uniforms and structs as WGSL does', async () => {
    const y = device.alloc(f32, 6);
    const [at, row] = [
      { x: 1, y: 2, z: 3 },
      { x: 0, y: 0, z: 0, w: -5 },
    ];
    const bodies = device.upload(echo.params.bodies.type, [
      { mass: 0, at },
      { mass: 1, at: { ...at, y: 8 } },
    ]);
    const options = {
      bias: 0.5,
      at,
      turn: [
        { x: 0, y: 0 },
        { x: 4, y: 0 },
      ],
      table: [row, row],
    };
    device.launch(echo, { y, bodies, options, a: 9 }, { groups: 1 });
    expect([...(await y.read())]).toEqual([0.5, 3, 4, -5, 8, 9]);
  });

  test('is replayed with variables', async () => {
    const [y, x] = [device.alloc(f32, 4), device.upload(ramp(4))];
    const recording = device.record({ a: f32 }, ({ a }) => {
      for (let i = 0; i < 5; i++) device.launch(axpy, { y, x, a }, { threads: 4 });
    });
    for (const a of [1, 10]) recording.replay({ a });
    expect([...(await y.read())]).toEqual([0, 55, 110, 165]);
  });

  test('refuses buffers that it cannot bind', () => {
    const y = device.alloc(f32, 4);
    expect(() => device.launch(axpy, { y, x: y, a: 1 }, { groups: 1 })).toThrow('overlapping');
    expect(() => device.launch(axpy, { y, x: y.view(0, 0), a: 1 }, { groups: 1 })).toThrow('empty buffer');
    expect(() => device.launch(axpy, { y, x: device.alloc(f32, 4), a: 1 }, { groups: 2 ** 20 })).toThrow('cannot fold');
  });

  test("poisons its outputs with the compiler's log", async () => {
    const { k } = nativeWgsl(
      shader('@group(0) @binding(0) var<storage, read_write> y: array<f32>;', '1', 'y[0] = nowhere;'),
    );
    const y = device.alloc(f32, 1);
    device.launch(k, { y }, { groups: 1 });
    await expect(y.read()).rejects.toThrow('nowhere');
  });
});
