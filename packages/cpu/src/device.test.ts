import { Builder, constant, foldOp, OPS, registerType, sizeOf } from '@lockstep-gpu/compiler';
import { OutOfMemoryError } from '@lockstep-gpu/core';
import { describe, expect, test } from 'vitest';
import { NATIVE_OPS } from './emit/operations.ts';
import { cpu, sanitizer } from './index.ts';

const int = (value) => constant('i32', value);
const at = (memory, index, stride = 4) => ({ memory, index, stride, offset: 0 });
const ARRAYS = {
  bool: Int32Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
};

/** Memories are numbered from 0: the arrays, then `scratch`. */
async function enqueue(arrays, build, { threads = 1, groups = 1, scratch = [], functions = [], backend = cpu } = {}) {
  const b = new Builder(100);
  const body = b.collect(() => build(b, b.builtin('localId', 0)));
  const buffers = arrays.map((_, i) => ({ space: 'buffer', writable: true, align: 16, lengthWord: 8 + i }));
  const memories = [...buffers, ...scratch].map((memory, id) => ({ id, name: 'm', elementSize: 4, ...memory }));
  const kernel = { name: 'k', groupSize: [threads, 1, 1], memories, functions, body, sources: [], nextId: b.nextId };
  const device = await backend.open((await backend.devices())[0]);
  const ranges = arrays.map(({ byteLength }) => ({
    allocation: device.allocate(byteLength),
    byteOffset: 0,
    byteLength,
  }));
  for (const [i, array] of arrays.entries()) device.write(ranges[i], new Uint8Array(array.buffer), 0);
  const words = Uint32Array.of(...new Uint32Array(8), ...arrays.map(({ byteLength }) => byteLength / 4));
  device.launch(device.compile(kernel), ranges, words, [groups, 1, 1], 1);
  for (const [i, array] of arrays.entries()) device.read(ranges[i], new Uint8Array(array.buffer), 2);
  return device;
}

async function run(...args) {
  expect(await (await enqueue(...args)).finish()).toEqual([]);
}

function repeat(b, count, body) {
  const counter = b.declare(int(0));
  b.labelled('loop', (label) => {
    const i = b.get(counter);
    b.if(b.op('le', count, i), () => b.break(label));
    body(i, label);
    b.set(counter, b.op('add', i, int(1)));
  });
}

describe('operations give what the table folds them to', () => {
  const floats = [0, -0, 0.5, -1.5, 2.5, 1e-40, -3e38, 2 ** 31, 4e9, -1e19, 65519, Infinity, NaN];
  const integers = [
    0n,
    1n,
    -1n,
    7n,
    -13n,
    2n ** 31n,
    2n ** 31n - 1n,
    0xdeadbeefn,
    2n ** 63n,
    2n ** 60n + 2n ** 36n + 1n,
  ];
  const edges = (type) => (type[0] === 'f' ? floats : integers).map((value) => constant(type, value).value);
  const allowed = (op, type, to, [x, y]) => {
    if (op === 'shl' || op === 'shr') return y < sizeOf(type) * 8;
    if ((op === 'div' || op === 'rem') && type[0] !== 'f') return Number(y) !== 0 && Number(y) !== -1;
    return op !== 'convert' || type[0] !== 'f' || to[0] === 'f' || (x >= 0 && x < 2 ** 31);
  };
  const uses = Object.entries(OPS).flatMap(([op, { types, result, optional, fold }]) =>
    types
      .filter((type) => fold && (!optional || NATIVE_OPS.includes(`${op}.${type}`)))
      .flatMap((type) => [result === 'T' ? type : result].flat().map((to) => [op, type, to]))
      .filter(([, type, to]) => op !== 'bitcast' || sizeOf(type) === sizeOf(to)),
  );

  test.each(uses)('%s of %s to %s', async (op, type, to) => {
    const types = OPS[op].params.map((param) => (param === 'T' ? type : param));
    const cases = types
      .reduce((rows, t) => rows.flatMap((row) => edges(t).map((value) => [...row, value])), [[]])
      .filter((args) => allowed(op, type, to, args) && foldOp(op, args, type, to) !== undefined);
    const inputs = types.map((t, i) => ARRAYS[t].from(cases, (args) => args[i]));
    const out = new ARRAYS[to](cases.length);
    const stored = (t) => (t === 'bool' ? 'i32' : registerType(t));
    await run(
      [...inputs, out],
      (b) => {
        const i = b.builtin('groupId', 0);
        const args = types.map((t, memory) => {
          const [value] = b.load(at(memory, i, sizeOf(stored(t))), stored(t));
          return t === 'bool' ? b.op('ne', value, int(0)) : value;
        });
        const result = b.opAs(to, op, ...args);
        const value = to === 'bool' ? b.op('select', result, int(1), int(0)) : result;
        b.store(at(types.length, i, sizeOf(stored(to))), stored(to), [value]);
      },
      { groups: cases.length },
    );
    expect([...out]).toEqual([...ARRAYS[to].from(cases, (args) => foldOp(op, args, type, to))]);
  });
});

test('the bits of an f32 NaN survive variables, barriers and bit casts', async () => {
  const bits = Uint32Array.of(0x7f800001, 0xffa5a5a5, 0x7fc12345, 0xffffffff);
  const [copied, cast] = [new Uint32Array(4), new Uint32Array(4)];
  await run(
    [bits.slice(), copied, cast],
    (b, thread) => {
      const held = b.declare(b.load(at(0, thread), 'f32')[0]);
      b.emit({ kind: 'barrier', scope: 'all' });
      b.store(at(1, thread), 'f32', [b.bitcast(b.bitcast(b.get(held), 'u32'), 'f32')]);
      b.store(at(2, thread), 'u32', [b.bitcast(b.get(held), 'u32')]);
    },
    { threads: 4 },
  );
  expect([copied, cast]).toEqual([bits, bits]);
});

test('threads keep their values across barriers in a loop, and shared memory starts at zero', async () => {
  const out = new Int32Array(8);
  await run(
    [out],
    (b, thread) => {
      const value = b.declare(b.op('add', thread, b.load(at(1, thread), 'i32')[0]));
      const neighbour = b.op('and', b.op('add', thread, int(1)), int(7));
      repeat(b, int(3), () => {
        b.store(at(1, thread), 'i32', [b.get(value)]);
        b.emit({ kind: 'barrier', scope: 'shared' });
        b.set(value, b.load(at(1, neighbour), 'i32')[0]);
        b.emit({ kind: 'barrier', scope: 'shared' });
      });
      b.store(at(0, thread), 'i32', [b.get(value)]);
    },
    { threads: 8, groups: 2, scratch: [{ space: 'shared', length: 8 }] },
  );
  expect([...out]).toEqual([3, 4, 5, 6, 7, 0, 1, 2]);
});

test('shuffles and ballots stay within a subgroup', async () => {
  const [shuffled, votes] = [new Uint32Array(64), new Uint32Array(64)];
  await run(
    [shuffled, votes],
    (b, thread) => {
      const lane = b.op('and', b.op('add', thread, int(1)), int(31));
      const [once, twice, ballot] = [b.register('u32'), b.register('u32'), b.register('u32')];
      b.emit({ kind: 'shuffle', result: once, value: b.convert(thread, 'u32'), lane });
      b.emit({ kind: 'shuffle', result: twice, value: once, lane });
      b.emit({ kind: 'ballot', result: ballot, condition: b.op('lt', thread, int(35)) });
      b.store(at(0, thread), 'u32', [twice]);
      b.store(at(1, thread), 'u32', [ballot]);
    },
    { threads: 64 },
  );
  expect([...shuffled]).toEqual(Array.from({ length: 64 }, (_, i) => (i & 32) + ((i + 2) & 31)));
  expect([...votes]).toEqual(Array.from({ length: 64 }, (_, i) => (i < 32 ? 0xffffffff : 7)));
});

test('a function reads a constant table and returns two values', async () => {
  const f = new Builder(10);
  const index = f.register('i32');
  const body = f.collect(() =>
    f.emit({ kind: 'return', values: [f.load(at(1, index), 'i32')[0], f.op('neg', index)] }),
  );
  const out = new Int32Array(6);
  await run(
    [out],
    (b, thread) => {
      const results = [b.register('i32'), b.register('i32')];
      b.emit({ kind: 'call', callee: 'pair', args: [thread], results });
      b.store(at(0, thread, 8), 'i32', results);
    },
    {
      threads: 3,
      scratch: [{ space: 'constant', length: 3, words: [5, 0xffffffff, 9] }],
      functions: [{ name: 'pair', params: [index], results: ['i32', 'i32'], body }],
    },
  );
  expect([...out]).toEqual([5, 0, -1, -1, 9, -2]);
});

test('the event loop runs while one thread is in nested loops', async () => {
  const out = new Int32Array(1);
  const device = await enqueue([out], (b) => {
    const total = b.declare(int(0));
    repeat(b, int(1e9), (i, outer) =>
      repeat(b, int(5e7), (j) => {
        b.if(b.op('lt', int(8), b.op('mul', i, j)), () => b.break(outer));
        b.set(total, b.op('add', b.get(total), int(1)));
      }),
    );
    b.store(at(0, int(0)), 'i32', [b.get(total)]);
  });
  let turns = 0;
  const timer = setInterval(() => turns++);
  await device.finish();
  clearInterval(timer);
  expect(out[0]).toBe(5e7 + 9);
  expect(turns).toBeGreaterThan(1);
});

test('a write behind pending work takes its bytes at once and lands in order', async () => {
  const device = await cpu.open((await cpu.devices())[0]);
  const range = { allocation: device.allocate(16), byteOffset: 3, byteLength: 2 };
  const [bytes, before, after] = [Buffer.of(1, 2), Uint8Array.of(9, 9), new Uint8Array(2)];
  device.read(range, before, 0);
  device.write(range, bytes, 1);
  bytes.fill(7);
  device.read(range, after, 2);
  await device.finish();
  expect([...before, ...after]).toEqual([0, 0, 1, 2]);
});

test('an allocation that the engine refuses is an OutOfMemoryError', async () => {
  const device = await cpu.open((await cpu.devices())[0]);
  expect(() => device.allocate(2 ** 52)).toThrow(OutOfMemoryError);
});

describe('the sanitizer, on IR that the TypeScript front end does not produce', () => {
  async function faultsOf(build) {
    const options = { threads: 4, backend: sanitizer, scratch: [{ space: 'local', length: 2 }] };
    const failures = await (await enqueue([new Int32Array(4)], build, options)).finish();
    return failures.map(({ ticket, error }) => [ticket, error.finding, error.message]);
  }

  test('finds a barrier that some threads miss', async () => {
    const build = (b, thread) => b.if(b.op('lt', thread, int(2)), () => b.emit({ kind: 'barrier', scope: 'all' }));
    const text = expect.stringContaining('thread 0 of group 0 waits at a barrier\n  thread 2 of group 0 has ended');
    expect(await faultsOf(build)).toEqual([[1, 'divergence', text]]);
  });

  test.each([
    ['all', []],
    ['shared', [[1, 'race', expect.stringContaining('index 0 of buffer "m"')]]],
  ])('respects a barrier whose scope is %s', async (scope, expected) => {
    const faults = await faultsOf((b, thread) => {
      b.store(at(0, thread), 'i32', [thread]);
      b.emit({ kind: 'barrier', scope });
      b.load(at(0, int(0)), 'i32');
    });
    expect(faults).toEqual(expected);
  });

  test('finds a read of local memory that only another thread wrote', async () => {
    const faults = await faultsOf((b, thread) => {
      b.if(b.op('eq', thread, int(0)), () => b.store(at(1, int(1)), 'i32', [thread]));
      b.load(at(1, int(1)), 'i32');
    });
    expect(faults).toEqual([
      [1, 'unwritten', expect.stringContaining('thread 1 of group 0 reads index 1 of local array')],
    ]);
  });
});
