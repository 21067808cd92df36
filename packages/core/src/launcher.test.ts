import { constant, LaunchHeader } from '@lockstep-gpu/compiler';
import { describe, expect, test } from 'vitest';
import { mockBackend, mockKernel, openMock } from '../test/mock-backend.ts';
import {
  ArgumentError,
  emitKernel,
  f16,
  f32,
  f64,
  i8,
  i32,
  i64,
  input,
  LimitError,
  optional,
  output,
  struct,
  u32,
  vec2,
} from './index.ts';

const ONE = { threads: 1 };
const barrier = (builder) => {
  builder.emit({ kind: 'barrier', scope: 'all' });
  return [];
};

describe('arguments', async () => {
  const { device, driver } = await openMock();
  const pair = struct({ half: f16, big: i64 });
  const kernel = mockKernel({ out: output(f32), extra: optional(input(f32)), n: i32, tiny: i8, x: f64, pair });
  const good = { outcome: 0, out: device.alloc(f32, 3), n: -1, tiny: -2, x: 1, pair: { half: 2049, big: -3n } };

  test('are packed in the order of the parameters', () => {
    device.launch(kernel, Object.fromEntries(Object.entries(good).reverse()), ONE);
    const words = [...driver.launches.at(-1).words.subarray(LaunchHeader.words)];
    expect(words).toEqual([0, 3, 0, 2 ** 32 - 1, 2 ** 32 - 2, 0, 0x3ff00000, 0x45000000, 2 ** 32 - 3, 2 ** 32 - 1]);
  });

  const disposed = device.alloc(f32, 1);
  disposed.dispose();
  test.each([
    [{ out: device.alloc(f64, 1) }, '`out` must be a buffer of f32, not one of f64'],
    [
      { out: new Float32Array(1) },
      '`out` must be a buffer of f32, not a Float32Array; pass it through device.upload()',
    ],
    [{ out: undefined }, '`out` is missing'],
    [{ extra: null }, '`extra` must be a buffer of f32, not null'],
    [{ out: disposed }, '`out` was disposed'],
    [{ out: (await openMock()).device.alloc(f32, 1) }, '`out` belongs to another device'],
    [{ x: '1' }, '`x` must be a number (f64), not the string "1"'],
    [{ x: good.out }, '`x` must be a number (f64), not a buffer of f32'],
    [{ x: undefined }, '`x` is missing'],
    [{ n: Number.NaN }, '`n` must be an integer from -2147483648 to 2147483647 (i32), not NaN'],
    [{ n: 0.5 }, '`n` must be an integer'],
    [{ n: 1n }, '`n` must be an integer'],
    [{ tiny: 128 }, '`tiny` must be an integer from -128 to 127'],
    [{ pair: { half: 1, big: 1 } }, '`pair.big` must be a bigint'],
    [{ pair: null }, '`pair.half` must be a number'],
    [{ m: 1 }, '`m` is not one of its parameters'],
  ])('a wrong one is named, and changes nothing (%#)', async (wrong, message) => {
    const launches = driver.launches.length;
    const launch = () => device.launch(kernel, { ...good, ...wrong }, ONE);
    expect(launch).toThrow(ArgumentError);
    expect(launch).toThrow(`in kernel "mock": argument ${message}`);
    expect(driver.launches.length).toBe(launches);
    await good.out.read();
  });

  test('empty buffers are bound as separate spare bytes', () => {
    const empty = good.out.view(3);
    device.launch(kernel, { ...good, out: empty, extra: empty }, ONE);
    const [first, second] = driver.launches.at(-1).buffers;
    expect([first.byteLength, second.byteLength]).toEqual([16, 16]);
    expect(first.allocation).not.toBe(second.allocation);
  });
});

describe('grids', async () => {
  const { device, driver } = await openMock();
  const launched = (options, config) => {
    device.launch(mockKernel({}, options), { outcome: 0 }, config);
    const { program, words, groups } = driver.launches.at(-1);
    return { size: program.groupSize, groups, header: [...words.subarray(0, 6)], width: words[LaunchHeader.foldWidth] };
  };

  test.each([
    [{}, { threads: 257 }, [256, 1, 1], [2, 1, 1]],
    [{}, { threads: [33, 9] }, [32, 8, 1], [2, 2, 1]],
    [{}, { threads: [1, 1, 3] }, [32, 4, 2], [1, 1, 2]],
    [{}, { groups: [2, 3], groupSize: 7 }, [7, 1, 1], [2, 3, 1]],
    [{ groupSize: [4, 4] }, { threads: [5, 4, 2], groupSize: [4, 4, 1] }, [4, 4, 1], [2, 1, 2]],
    [{ launchBox: { default: { nt: 32, vt: 3 } } }, { items: 97 }, [32, 1, 1], [2, 1, 1]],
    [{ launchBox: { default: { nt: 32, vt: 3 } } }, { items: 96 }, [32, 1, 1], [1, 1, 1]],
  ])('%j with %j', (options, config, size, groups) => {
    expect(launched(options, config)).toMatchObject({ size, groups });
  });

  test.each([[[70001, 1, 1]], [[3, 70000, 5]], [[2 ** 31 - 1, 1, 1]]])('%j groups fold under the caps', (asked) => {
    const { groups, header, width } = launched({}, { groups: asked, groupSize: 1 });
    expect(header.slice(3)).toEqual(asked);
    expect(Math.max(...groups)).toBeLessThanOrEqual(65535);
    const spare = width * groups[1] - asked[0] * asked[1] * asked[2];
    expect(spare >= 0 && spare < groups[1] && width === groups[0]).toBe(true);
  });

  test('no threads launch nothing', () => {
    const launches = driver.launches.length;
    for (const config of [{ threads: 0 }, { groups: [70000, 0] }]) device.launch(mockKernel(), { outcome: 0 }, config);
    expect(driver.launches.length).toBe(launches);
  });

  test.each([
    [{}, undefined, 'exactly one of'],
    [{}, { threads: 1, groups: 1 }, 'exactly one of'],
    [{}, { threads: 1, groupsize: 1 }, '`groupsize` is not a launch option'],
    [{}, { threads: -1 }, '`threads` must be an integer of 0 or more'],
    [{}, { groups: [1, 2.5] }, 'not [1, 2.5]'],
    [{}, { threads: 1, groupSize: 0 }, '`groupSize` must be an integer of 1 or more'],
    [{}, { items: 1 }, 'needs the kernel to have a launch box'],
    [{ groupSize: 64 }, { threads: 1, groupSize: 32 }, "the kernel's own [64, 1, 1], not 32"],
    [{ extend: barrier }, { threads: 1 }, 'need a stated group size'],
  ])('%j with %j is refused', (options, config, message) => {
    expect(() => launched(options, config)).toThrow(ArgumentError);
    expect(() => launched(options, config)).toThrow(message);
  });
});

describe('limits', async () => {
  const { device } = await openMock();
  const many = (count, param) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i}`, param]));
  const scratch = (space) => (builder) => {
    const address = { memory: builder.id(), index: builder.argument(LaunchHeader.words, 'i32'), stride: 4, offset: 0 };
    builder.store(address, 'u32', [constant('u32', 1)]);
    builder.store({ ...address, memory: 0 }, 'u32', builder.load({ ...address, offset: 4 }, 'u32'));
    return [{ id: address.memory, name: space, space, elementSize: 4, length: 5000 }];
  };

  test.each([
    [{}, {}, { groups: 1, groupSize: 2048 }, 2048, 'maxGroupThreads of 1024'],
    [{}, {}, { groups: 1, groupSize: [1, 1, 65] }, 65, 'maxGroupSize of 64'],
    [{}, {}, { threads: [1, 2 ** 31] }, 2 ** 31, 'limit of 2147483647'],
    [{}, {}, { groups: 2 ** 23 }, 2 ** 31, 'limit of 2147483647'],
    [{}, {}, { groups: [65535, 65535] }, 65535 ** 2, 'limit of 2147483647'],
    [many(4, input(u32)), {}, ONE, 5, 'maxBuffers of 4'],
    [many(46, vec2(f64)), {}, ONE, 193, 'limit of 192'],
    [many(1, output(u32)), { extend: scratch('shared') }, ONE, 20000, 'maxSharedBytes of 16384'],
    [many(1, output(u32)), { extend: scratch('local') }, ONE, 20000, 'maxLocalBytes of 8192'],
  ])('each is given with both numbers (%#)', (params, options, config, requested, limit) => {
    const args = { outcome: 0, ...many(Object.keys(params).length, device.alloc(u32, 1)) };
    const launch = () => device.launch(mockKernel(params, options), args, config);
    expect(launch).toThrow(LimitError);
    expect(launch).toThrow(`is ${requested}, over the device's ${limit}`);
  });
});

describe('variants', () => {
  const params = { out: output(u32), a: input(u32), b: input(u32), at: i32 };
  async function variantsOf(options, choose) {
    const { device, driver } = await openMock();
    const kernel = mockKernel(params, { canFail: false, ...options });
    const buffers = [0, 1, 2].map(() => device.alloc(u32, 64));
    for (let i = 0; i < 40; i++) device.launch(kernel, { outcome: 0, ...choose(buffers, i) }, { threads: i * 64 + 64 });
    return driver.compiled.map(({ memories }) => memories.map(({ align, aliasGroup }) => [align, aliasGroup]));
  }

  test('sizes, offsets and shared inputs make none for a kernel without wide accesses', async () => {
    const variants = await variantsOf({}, ([out, a, b], i) => ({ out: out.view(i), a, b: i % 2 ? a : b, at: i }));
    expect(variants).toHaveLength(1);
  });

  test('wide accesses make one for each alignment, and for multiples of four', async () => {
    const byOffset = await variantsOf({ lanes: 4 }, ([out, a, b], i) => ({ out: out.view(i), a: a.view(i), b, at: 0 }));
    expect(byOffset.map((buffers) => buffers.map(([align]) => align))).toEqual([
      [4, 16, 16],
      [4, 4, 16],
    ]);
    expect(await variantsOf({ lanes: 4 }, ([out, a, b], at) => ({ out, a, b, at }))).toHaveLength(2);
  });

  test('buffers in one allocation share an alias group if one is writable', async () => {
    const [variant] = await variantsOf({}, ([out, a]) => ({ out: out.view(0, 4), a, b: out.view(8), at: 0 }));
    expect(variant.map(([, group]) => group)).toEqual([0, undefined, 0]);
  });
});

test('emitKernel needs no device', () => {
  expect(emitKernel(mockKernel(), mockBackend(), { groupSize: [8, 2] })).toBe('group of 8,2,1');
  expect(emitKernel(mockKernel({}, { launchBox: { default: { nt: 1 }, acme: { nt: 96 } } }), mockBackend())).toBe(
    'group of 96,1,1',
  );
});
