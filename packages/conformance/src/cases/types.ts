/** Every type in buffers, as a parameter, and in shared and local arrays. */
import {
  type DataType,
  f16,
  f32,
  f64,
  i8,
  i16,
  i32,
  i64,
  SCALAR_TYPES,
  type ScalarName,
  struct,
  u8,
  u16,
  u32,
  u64,
  type Vec3,
  vec2,
  vec3,
  vec4,
} from '@lockstep-gpu/compiler';
import { type Buffer, inout, input, kernel, optional, output } from '@lockstep-gpu/core';
import { type Case, type Context, casesOf } from '../case.ts';
import { expectValue, expectValues, withinUlps } from '../expect.ts';
import { narrow } from '../numbers.ts';
import type { Random } from '../random.ts';
import { elementsOf, poisonOf, randomValues, times, valueFrom } from '../values.ts';

const padded = struct({ flag: u8, weight: f64, id: i16 });
const nested = struct({ position: vec3(f32), tag: u16, inner: struct({ half: f16, count: i64 }) });

/** An odd number, so that neighbouring threads share a word of narrow elements with each other and with poison. */
const THREADS = 13;

/** Each element goes from the buffer through a shared and a local array, to the mirrored place further on. */
async function carry(context: Context, types: Readonly<Record<string, DataType>>, random: Random) {
  const entries = Object.entries(types).map(([name, type]) => ({ name, type, parameter: `${name} value` }));
  const params = entries.flatMap(({ name, type, parameter }) => [
    [name, inout(type)],
    [parameter, type],
  ]);
  const carrier = kernel({
    name: 'carry',
    params: Object.fromEntries(params) as Record<string, ReturnType<typeof inout>>,
    groupSize: THREADS,
    uses: () => [entries, THREADS],
    body(args, gpu) {
      const thread = gpu.localId.x;
      for (const { name, type, parameter } of entries) {
        const [buffer, tile, own] = [args[name]!, gpu.shared(type, THREADS), gpu.local(type, 3)];
        tile[thread] = buffer[thread]!;
        gpu.barrier();
        own[thread % 3] = tile[THREADS - 1 - thread]!;
        own[(thread + 1) % 3] = args[parameter] as never;
        buffer[THREADS + thread] = own[thread % 3]!;
        if (thread === 2) buffer[2 * THREADS] = own[0]!;
        if (thread === 5) buffer[2 * THREADS + 1] = own[1]!;
      }
    },
  });
  const args: Record<string, unknown> = {};
  const outcomes = entries.map(({ name, type, parameter }) => {
    const [value, ...values] = randomValues(type, THREADS + 1, random);
    const poison = poisonOf(type);
    const whole = context.upload(type, [poison, ...values, ...times(THREADS + 3, () => poison)]);
    Object.assign(args, { [name]: whole.view(1, 2 * THREADS + 3), [parameter]: value });
    const zero = valueFrom(type, (scalar) => narrow(scalar, 0));
    return { name, whole, expected: [poison, ...values, ...values.toReversed(), value, zero, poison] };
  });
  context.device.launch(carrier, args as never, { groups: 1 });
  return Promise.all(outcomes.map(async ({ whole, ...outcome }) => ({ ...outcome, actual: await elementsOf(whole) })));
}

const carriedCases = (batch: string, types: Readonly<Record<string, DataType>>): Case[] =>
  Object.keys(types).map((name, index) => ({
    address: `types/carry/${name}`,
    batch: `types/carry/${batch}`,
    async run(context) {
      const { actual, expected } = (await context.shared((random) => carry(context, types, random)))[index]!;
      expectValues(name, actual, expected);
    },
  }));

const NARROW = ['i8', 'u8', 'i16', 'u16', 'f16'] as const;

const narrowArithmetic = kernel({
  name: 'narrowArithmetic',
  params: { i8: inout(i8), u8: inout(u8), i16: inout(i16), u16: inout(u16), f16: inout(f16), wide: output(f32) },
  uses: () => [NARROW],
  body(buffers, gpu) {
    const i = gpu.globalId.x;
    for (const k of gpu.unroll(NARROW.length)) {
      const buffer = buffers[NARROW[k]!];
      const value = buffer[i]! * 37 - 5;
      buffers.wide[k * buffer.length + i] = value;
      buffer[i] = value;
    }
  },
});

const updateFields = kernel({
  name: 'updateFields',
  params: { records: inout(padded), step: padded },
  body({ records, step }, gpu) {
    const i = gpu.globalId.x;
    records[i]!.flag += step.flag;
    const { weight, id } = records[i]!;
    if (i % 2) records[i] = { flag: 7, weight: weight + step.weight, id: id - step.id };
  },
});

const WHOLE_PAIR = vec2(i32);

const vectorFunctions = kernel({
  name: 'vectorFunctions',
  params: { out: output(vec4(f32)), whole: output(vec2(i32)), a: input(vec3(f32)), b: input(vec3(f32)) },
  uses: () => [WHOLE_PAIR],
  body({ out, whole, a, b }, gpu) {
    const i = gpu.globalId.x;
    const [u, v] = [a[i]!, b[i]!];
    const sum = gpu.add(gpu.mul(u, v), gpu.sub(gpu.mul(u, 2), gpu.vec3(1, 2, v.x)));
    const [normal, unit, ratio] = [gpu.cross(u, v), gpu.normalize(v), gpu.div(u, v)];
    out[4 * i] = gpu.vec4(sum.x, sum.y, sum.z, gpu.dot(u, v));
    out[4 * i + 1] = gpu.vec4(normal.x, normal.y, normal.z, gpu.length(u));
    out[4 * i + 2] = { x: unit.x, y: unit.y, z: unit.z, w: gpu.length(gpu.vec2(u.x, u.y)) };
    out[4 * i + 3] = { x: ratio.x, y: ratio.y, z: ratio.z, w: gpu.div(u, 4).y };
    const pair = gpu.cast(WHOLE_PAIR, gpu.vec2(u.x, v.y));
    whole[i] = gpu.add(gpu.mul(pair, pair), gpu.dot(pair, pair));
  },
});

const addBias = kernel({
  name: 'addBias',
  params: { out: output(i32), bias: optional(input(i32)), copy: optional(output(i32)) },
  body({ out, bias, copy }, gpu) {
    const i = gpu.globalId.x;
    out[i] = bias ? i + bias[i]! : i;
    if (copy !== undefined) copy[i] = bias?.length ?? -1;
  },
});

const moveFours = kernel({
  name: 'moveFours',
  params: { floats: inout(f32), longs: inout(u64), bytes: inout(u8), shift: i32 },
  groupSize: 8,
  body({ floats, longs, bytes, shift }, gpu) {
    const at = 4 * gpu.localId.x;
    const tile = gpu.shared(gpu.f32, 32);
    gpu.store4(tile, at, gpu.load4(floats, at + shift));
    gpu.barrier();
    const [x, y, z, w] = gpu.load4(tile, 28 - at);
    gpu.store4(floats, 36 + at + shift, [w, z, y, x]);
    gpu.store4(longs, 36 + at + shift, gpu.load4(longs, at + shift));
    gpu.store4(bytes, 36 + at + shift, gpu.load4(bytes, at + shift));
  },
});

const mixed = struct({ small: i8, half: f16, weight: f64 });
const throughWords = kernel({
  name: 'throughWords',
  params: { words: output(u32), out: output(mixed), value: mixed },
  uses: () => [mixed],
  body({ words, out, value }, gpu) {
    const parts = gpu.toWords(mixed, value);
    gpu.store4(words, 0, parts);
    out[0] = gpu.fromWords(mixed, parts);
  },
});

const others = casesOf('types', {
  async words({ device, poisoned }) {
    const [words, out, value] = [poisoned(u32, 4), poisoned(mixed, 1), { small: -2, half: 1, weight: 1 + 2 ** -52 }];
    device.launch(throughWords, { words, out, value }, { threads: 1 });
    expectValues('words', await words.read(), [0xfffffffe, 0x3f800000, 1, 0x3ff00000]);
    expectValues('out', await out.read(), [value]);
  },
  async 'narrow-arithmetic'({ device, random, upload, poisoned }) {
    const count = 67;
    // Quarters keep the f16 results exact in f32, fused or not.
    const draw = (name: ScalarName) => narrow(name, name === 'f16' ? random.integer(-8000, 8000) / 4 : random.u32());
    const inputs = NARROW.map((name) => times(count, () => draw(name) as number));
    const buffers = NARROW.map((name, k) => upload(SCALAR_TYPES[name], inputs[k]!));
    const wide = poisoned(f32, NARROW.length * count);
    const args = { ...Object.fromEntries(NARROW.map((name, k) => [name, buffers[k]])), wide };
    device.launch(narrowArithmetic, args as never, { threads: count });
    const exact = inputs.map((values) => values.map((value) => value * 37 - 5));
    expectValues('wide', await wide.read(), exact.flat());
    for (const [k, name] of NARROW.entries()) {
      expectValues(
        name,
        await buffers[k]!.read(),
        exact[k]!.map((value) => narrow(name, value)),
      );
    }
  },

  async 'struct-layout'({ device, upload }) {
    const records = upload(
      padded,
      times(3, (i) => ({ flag: 250 + i, weight: i + 0.1, id: -300 * i })),
    );
    device.launch(updateFields, { records, step: { flag: 5, weight: 1e-9, id: -7 } }, { threads: 3 });
    const bytes = await records.readBytes();
    expectValue('the size of three records', bytes.length, 72);
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    const decoded = times(3, (i) => [
      view.getUint8(24 * i),
      view.getFloat64(24 * i + 8, true),
      view.getInt16(24 * i + 16, true),
    ]);
    expectValues('records', decoded, [
      [255, 0.1, 0],
      [7, 1.1 + 1e-9, -293],
      [1, 2.1, -600],
    ]);
  },

  async vectors({ device, random, upload, poisoned }) {
    const count = 50;
    const draw = () => random.integer(1, 40) * random.pick([1, -1]);
    const [us, vs] = times(2, () => times(count, () => ({ x: draw(), y: draw(), z: draw() }))) as [Vec3[], Vec3[]];
    const [out, whole] = [poisoned(vec4(f32), 4 * count), poisoned(vec2(i32), count)];
    device.launch(
      vectorFunctions,
      { out, whole, a: upload(vec3(f32), us), b: upload(vec3(f32), vs) },
      { threads: count },
    );
    const near = (...[x, y, z, w]: number[]) => {
      const close = (value: number) => withinUlps('f32', value, 12);
      return { x: close(x!), y: close(y!), z: close(z!), w: close(w!) };
    };
    const expected = us.flatMap((u, i) => {
      const v = vs[i]!;
      const size = Math.hypot(v.x, v.y, v.z);
      return [
        near(u.x * (v.x + 2) - 1, u.y * (v.y + 2) - 2, u.z * (v.z + 2) - v.x, u.x * v.x + u.y * v.y + u.z * v.z),
        near(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x, Math.hypot(u.x, u.y, u.z)),
        near(v.x / size, v.y / size, v.z / size, Math.hypot(u.x, u.y)),
        near(u.x / v.x, u.y / v.y, u.z / v.z, u.y / 4),
      ];
    });
    expectValues('out', await elementsOf(out), expected);
    const squares = us.map(({ x }, i) => [x ** 2, vs[i]!.y ** 2] as const);
    expectValues(
      'whole',
      await elementsOf(whole),
      squares.map(([x, y]) => ({ x: 2 * x + y, y: x + 2 * y })),
    );
  },

  async 'optional-buffers'({ device, upload, poisoned }) {
    const [out, copy] = [poisoned(i32, 3), poisoned(i32, 3)];
    device.launch(addBias, { out, bias: upload(i32, [10, 20, 30]) }, { threads: 3 });
    expectValues('out, with a bias', await out.read(), [10, 21, 32]);
    device.launch(addBias, { out, copy }, { threads: 3 });
    expectValues('out, with no bias', await out.read(), [0, 1, 2]);
    expectValues('copy', await copy.read(), [-1, -1, -1]);
  },

  async 'four-wide'({ device, random, upload }) {
    for (const [start, shift] of [
      [0, 0],
      [0, 3],
      [1, 4],
    ] as const) {
      const filled = <T extends DataType>(type: T) => {
        const values = randomValues(type, 76, random);
        return { values, whole: upload(type, values) };
      };
      const arrays = { floats: filled(f32), longs: filled(u64), bytes: filled(u8) };
      const { floats, longs, bytes } = arrays;
      const views = {
        floats: floats.whole.view(start),
        longs: longs.whole.view(start),
        bytes: bytes.whole.view(start),
      };
      device.launch(moveFours, { ...views, shift }, { groups: 1 });
      for (const [name, { values, whole }] of Object.entries<{ values: unknown[]; whole: Buffer }>(arrays)) {
        const moved = values.slice(start + shift, start + shift + 32);
        const expected = values.toSpliced(start + shift + 36, 32, ...(name === 'floats' ? moved.reverse() : moved));
        expectValues(`${name}, from ${start} + ${shift}`, await whole.read(), expected);
      }
    }
  },
});

export const typeCases: Case[] = [
  ...carriedCases('narrow', { i8, u8, i16, u16, f16 }),
  ...carriedCases('wide', { i32, u32, f32, i64, u64, f64 }),
  ...carriedCases('vectors', {
    'vec2-f64': vec2(f64),
    'vec3-f32': vec3(f32),
    'vec3-u8': vec3(u8),
    'vec4-i32': vec4(i32),
    'vec2-f16': vec2(f16),
  }),
  ...carriedCases('structs', { 'padded-struct': padded, 'nested-struct': nested }),
  ...others,
];
