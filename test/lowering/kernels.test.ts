/** What lowering adds to a kernel, run on a device that has every feature and on one that has few. */
import { BoundsError, f32, f64, i32, inout, input, kernel, openDevice, output, u32 } from '@lockstep-gpu/core';
import { createCpu } from '@lockstep-gpu/cpu';
import { afterAll, describe, expect, test } from 'vitest';

const range = (length, f = (i) => i) => Array.from({ length }, (_, i) => f(i));

function sanitizerWith(features, limits = {}) {
  const backend = createCpu({ sanitize: true, groupOrder: 'shuffled', subgroupSize: features.subgroupSize });
  const weaken = (info) => ({
    ...info,
    features: { ...info.features, ...features },
    limits: { ...info.limits, ...limits },
  });
  return { ...backend, devices: async () => (await backend.devices()).map(weaken) };
}

const logged = [];
const open = (backend) => openDevice(backend, { onLog: (line) => logged.push(line) });
const bare = {
  subgroupSize: 0,
  floatAtomicAdd: false,
  zeroedSharedMemory: false,
  calls: false,
  f64: false,
  i64: false,
};
const devices = {
  full: await open(sanitizerWith({ subgroupSize: 32 })),
  bare: await open(sanitizerWith(bare)),
};
afterAll(() => Promise.all(Object.values(devices).map((device) => device.close())));

describe.each(Object.keys(devices))('on the %s device', (name) => {
  const device = devices[name];

  /** Runs `body` with `out` (zeros) and `data`, both of i32, and reads `out`. */
  async function run(body, { length = 64, data = [0], n = 0, ...config }) {
    const out = device.alloc(i32, length);
    const params = { out: inout(i32), data: input(i32), n: i32 };
    device.launch(kernel({ name: 'k', params, body }), { out, data: device.upload(Int32Array.from(data)), n }, config);
    return [...(await out.read())];
  }
  const oneGroup = { groups: 1, groupSize: 64 };

  describe('failures', () => {
    test('name the kernel, the array, the index and the line', async () => {
      const body = ({ out, n }) => {
        out[n] = 1;
      };
      const error = await run(body, { threads: 1, length: 10, n: 10 }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(BoundsError);
      expect(error.message).toMatch(
        /in kernel "k": index 10 is out of range for buffer "out" of length 10\n.*out\[n\] = 1;\n.*\^/s,
      );
    });

    test('are the first in program order', async () => {
      const body = ({ out, data, n }) => {
        out[n + 99] = data[n] + data[data[n]] + data[n - 5];
      };
      await expect(run(body, { threads: 1, data: [7] })).rejects.toThrow('index 7 is out of range for buffer "data"');
      await expect(run(body, { threads: 1, data: [0] })).rejects.toThrow('index -5 is out of range for buffer "data"');
    });

    test('do not come from branches that are not taken', async () => {
      const body = ({ out, data }, gpu) => {
        const i = gpu.globalId.x;
        out[i] = (i > 0 ? data[i - 1] : 0) + (i < 2 ? data[i + 1] : 0);
      };
      expect(await run(body, { threads: 3, length: 3, data: [1, 20, 300] })).toEqual([20, 301, 20]);
      await expect(run(body, { threads: 3, data: [1, 20] })).rejects.toThrow('index 2 is out of range');
    });

    test('of wide accesses and fixed arrays', async () => {
      const wide = ({ out, data, n }, gpu) => gpu.store4(out, 0, gpu.load4(data, n));
      expect(await run(wide, { threads: 1, length: 4, data: range(6), n: 2 })).toEqual([2, 3, 4, 5]);
      await expect(run(wide, { threads: 1, data: range(6), n: 3 })).rejects.toThrow('4 elements from index 3 are out');
      const fixed = ({ out, n }, gpu) => {
        const tile = gpu.shared(gpu.i32, 4);
        if (n) out[0] = tile[4];
      };
      await run(fixed, { threads: 1 });
      await expect(run(fixed, { threads: 1, n: 1 })).rejects.toThrow(/index 4 is out of range for shared array .* 4/);
    });

    test('of an assertion show its values', async () => {
      const body = ({ n }, gpu) => gpu.assert(n > 5, 'n is', n, gpu.f32(n) / 10);
      await expect(run(body, { threads: 9, n: 1 })).rejects.toThrow('n is 1 0.1');
    });

    test.each([
      [
        "one thread's loop",
        ({ out, data }, gpu) => {
          let i = gpu.localIndex;
          while (data[i] === 0) i = (i + 1) & 1023;
          gpu.barrier();
          out[gpu.localIndex] = i;
        },
      ],
      [
        "the group's loop",
        ({ out, data }, gpu) => {
          const step = gpu.uniform(data[gpu.localIndex + 5]);
          for (let i = 0; i < 9; i += step) gpu.barrier();
          out[gpu.localIndex] = step;
        },
      ],
      [
        'loops after an assertion',
        ({ out, n }, gpu) => {
          if (gpu.localIndex === 3) gpu.assert(n > 0);
          for (let i = 0; i < 9; i += n) for (let j = 0; j < 9; j += n) for (let k = 0; k < 9; k += n) gpu.barrier();
          out[gpu.localIndex] = 1;
        },
      ],
    ])('end %s in a kernel with barriers', async (_, body) => {
      await expect(run(body, { groups: 2, groupSize: 4 })).rejects.toThrow(/out of range|assert/);
    });

    test('are not needed for a long loop to end properly', async () => {
      const body = ({ out, data }, gpu) => {
        let sum = 0;
        for (let i = 0; i < data[0]; i++) sum += gpu.uniform(gpu.localIndex + i);
        out[gpu.localIndex] = sum;
      };
      expect(await run(body, { groups: 1, groupSize: 2, length: 2, data: [3000] })).toEqual([4498500, 4498500]);
    });
  });

  test('the log holds values of every width, and counts what it drops', async () => {
    const params = { out: output(i32), x: f64 };
    const body = ({ x }, gpu) => gpu.log('thread', gpu.globalId.x, x, gpu.i64(x) << 40n, x > 0);
    const out = device.alloc(i32, 1);
    logged.length = 0;
    device.launch(kernel({ name: 'k', params, body }), { out, x: 1.1 }, { threads: 8200 });
    await out.read();
    expect(logged.pop()).toContain('8 more log lines were dropped');
    expect(new Set(logged).size).toBe(8192);
    for (const line of logged) expect(line).toMatch(/^thread \d+ 1\.1 1099511627776n? true$/);
  });

  test.each([1, 3, 8, 24, 64])('subgroup operations in groups of %i', async (groupSize) => {
    const size = Math.min(32, groupSize & -groupSize);
    const body = ({ out }, gpu) => {
      const i = gpu.localIndex;
      let value = i;
      for (let step = 0; step < 3; step++) value = gpu.subgroupShuffle(value, gpu.lane + 1);
      out[3 * i] = value;
      out[3 * i + 1] = gpu.subgroupBallot(i % 3 === 0) | 0;
      out[3 * i + 2] = gpu.uniform(value + 10);
    };
    const expected = range(groupSize).flatMap((i) => {
      const first = i - (i % size);
      const ballot = range(size).reduce((bits, lane) => bits | (Number((first + lane) % 3 === 0) << lane), 0);
      return [first + ((i + 3) % size), ballot, (3 % size) + 10];
    });
    expect(await run(body, { groups: 1, groupSize, length: 3 * groupSize })).toEqual(expected);
  });

  test('f32 atomics', async () => {
    const body = ({ cells }, gpu) => {
      const x = gpu.f32(gpu.globalId.x);
      gpu.atomicAdd(cells, 0, x);
      gpu.atomicMin(cells, 1, -x);
      gpu.atomicMax(cells, 2, x === 5 ? Number.NaN : x);
      gpu.atomicMin(cells, 3, x === 0 ? -0 : x);
      if (x === 7)
        gpu.atomicStore(cells, 4, gpu.atomicExchange(cells, 5, x) + gpu.atomicCompareExchange(cells, 6, 2.5, x));
    };
    const cells = device.upload(Float32Array.of(0.5, 0, 0, 0, 0, 1.25, 2.5));
    device.launch(kernel({ name: 'k', params: { cells: inout(f32) }, body }), { cells }, { threads: 100 });
    expect([...(await cells.read())]).toEqual([4950.5, -99, Number.NaN, -0, 3.75, 7, 7]);
  });

  test('a barrier under a varying condition is refused, with the three lines that matter', async () => {
    const body = ({ out }, gpu) => {
      const count = out[0];
      if (count > 0) return;
      gpu.barrier();
    };
    const error = await run(body, oneGroup).catch((thrown) => thrown);
    expect(error.message.replace(/^[ \d]*(\| +)?/gm, '').replace(/^at .*\n/gm, '')).toBe(
      [
        'in kernel "k": this barrier may not be reached by the whole group',
        'gpu.barrier();',
        '^^^^^^^^^^^^^',
        'Some threads may leave early, because of this condition:',
        'if (count > 0) return;',
        '^^^^^^^^^',
        'The condition depends on a read of the writable buffer "out", which may differ between threads:',
        'const count = out[0];',
        '^^^^^^',
        'Let every thread reach it, and put only the work around it under the condition. ' +
          'If all threads agree on the value, write gpu.uniform(value).',
      ].join('\n'),
    );
  });

  test('a message with too many values is refused', async () => {
    const body = ({ n }, gpu) => gpu.assert(n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n);
    await expect(run(body, { threads: 1 })).rejects.toThrow(
      'gpu.assert takes at most 14 run-time values, but is given 15',
    );
  });
});

test('shared memory starts as zeros on a device that does not clear it', async () => {
  const body = ({ out }, gpu) => {
    const [words, bytes] = [gpu.shared(gpu.i32, 1001), gpu.shared(gpu.u8, 67)];
    out[gpu.localIndex] = words[1000 - gpu.localIndex] + bytes[66 - gpu.localIndex] + 1;
  };
  const out = devices.bare.alloc(i32, 64);
  devices.bare.launch(
    kernel({ name: 'k', params: { out: inout(i32) }, body }),
    { out },
    { threads: 50, groupSize: 64 },
  );
  expect([...(await out.read())]).toEqual(range(64, (i) => Number(i < 50)));
});

test.each([[[70001, 1, 1]], [[3, 66001, 1]], [[3, 5, 7]]])('a grid of %j threads is folded to fit', async (threads) => {
  const device = await open(sanitizerWith({ subgroupSize: 32 }, { maxGroupCount: [65535, 65535, 2] }));
  const body = ({ out, width, height }, gpu) => {
    const { x, y, z } = gpu.globalId;
    out[(z * height + y) * width + x] += 1;
  };
  const [width, height, depth] = threads;
  const out = device.alloc(u32, width * height * depth);
  const count = kernel({ name: 'count', params: { out: inout(u32), width: i32, height: i32 }, body });
  device.launch(count, { out, width, height }, { threads, groupSize: width === 3 ? [2, 1, 2] : 1 });
  expect((await out.read()).every((visits) => visits === 1)).toBe(true);
  await device.close();
});
