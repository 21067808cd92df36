import {
  ArgumentError,
  BoundsError,
  f32,
  i32,
  inout,
  input,
  kernel,
  LaunchError,
  openDevice,
  output,
  u8,
} from '@lockstep-gpu/core';
import { describe, expect, test } from 'vitest';
import { cpu, createCpu, SanitizerError, sanitizer } from '../index.ts';

const sanitizing = (options) => createCpu({ sanitize: true, ...options });

/** Runs a body over one i32 buffer, in groups of 4 threads. */
async function run(
  body,
  { backend = sanitizing(), length = 8, groups = 1, groupSize = 4, type = i32, checked = false } = {},
) {
  const device = await openDevice(backend);
  try {
    const data = device.alloc(type, length);
    device.launch(kernel({ name: 'k', params: { data: inout(type) }, groupSize, checked, body }), { data }, { groups });
    await device.synchronize();
    return [...(await data.read())];
  } finally {
    await device.close();
  }
}

async function faultOf(running) {
  const error = await running.then(
    () => expect.unreachable('the launch passed'),
    (rejection) => rejection,
  );
  expect(error).toBeInstanceOf(SanitizerError);
  expect(error).toBeInstanceOf(LaunchError);
  return error.message;
}

describe('out-of-range access', () => {
  const pastTheEnd = ({ data }, gpu) => {
    data[gpu.globalId.x + 1] = 7;
  };

  test('is judged against the view, and touches nothing', async () => {
    const device = await openDevice(sanitizer);
    const whole = device.alloc(i32, 8);
    const data = whole.view(0, 4);
    const k = kernel({ name: 'k', params: { data: output(i32) }, checked: false, body: pastTheEnd });
    device.launch(k, { data }, { threads: 4 });
    expect(await faultOf(data.read())).toMatch(
      /^in kernel "k": thread 3 of group 0 writes index 4 of buffer "data", whose length is 4\n.*\| +data\[gpu.globalId.x \+ 1\] = 7;\n +\| +\^+\n/,
    );
    expect([...(await whole.view(4).read())]).toEqual([0, 0, 0, 0]);
  });

  test('is found in an empty buffer and in shared memory', async () => {
    expect(await faultOf(run(pastTheEnd, { length: 0 }))).toContain('whose length is 0');
    const below = ({ data }, gpu) => {
      const tile = gpu.shared(gpu.i32, 4);
      tile[gpu.localId.x - 1] = 1;
      gpu.barrier();
      data[gpu.localId.x] = tile[0];
    };
    expect(await faultOf(run(below))).toContain('thread 0 of group 0 writes index -1 of shared array "tile"');
  });

  test('is a BoundsError in a checked kernel, whatever follows from it', async () => {
    const thenRace = ({ data }) => {
      data[data[data.length]] = 1;
    };
    await expect(run(thenRace, { checked: true })).rejects.toThrow(BoundsError);
  });
});

describe.each([true, false])('with checked: %s', (checked) => {
  test('a read of shared memory that this group has not written is found', async () => {
    const body = ({ data }, gpu) => {
      const tile = gpu.shared(gpu.i32, 4);
      if (gpu.groupId.x === 0 || gpu.localId.x !== 2) tile[gpu.localId.x] = 1;
      gpu.barrier();
      data[gpu.globalId.x] = tile[3 - gpu.localId.x];
    };
    expect(await faultOf(run(body, { groups: 2, checked }))).toContain(
      'thread 1 of group 1 reads index 2 of shared array "tile", which no thread of the group has written',
    );
  });

  test('a missing barrier is a race, with both threads and both lines', async () => {
    const body = ({ data }, gpu) => {
      const tile = gpu.shared(gpu.i32, 4);
      tile[gpu.localId.x] = 1;
      data[gpu.localId.x] = tile[3 - gpu.localId.x];
    };
    const lines = (await faultOf(run(body, { checked }))).split('\n').filter((line) => !/^[ |^]+$/.test(line));
    expect(lines.map((line) => line.replace(/^ +(\d+ \| +)?/, ''))).toEqual([
      'in kernel "k": a race on index 2 of shared array "tile"',
      'thread 1 of group 0 reads index 2 of shared array "tile"',
      'data[gpu.localId.x] = tile[3 - gpu.localId.x];',
      'thread 2 of group 0 writes index 2 of shared array "tile"',
      'tile[gpu.localId.x] = 1;',
      'Put gpu.barrier() between the two, make both atomic, or give each thread its own element.',
    ]);
  });

  test.each([0, 4, 32])('a right kernel passes with subgroups of %i', async (subgroupSize) => {
    const body = ({ data }, gpu) => {
      const totals = gpu.shared(gpu.i32, gpu.subgroupCount);
      const own = gpu.local(gpu.i32, 3);
      own[gpu.localId.x % 3] = gpu.localId.x;
      const total = gpu.subgroupReduce(own[0] + own[1] + own[2]);
      if (gpu.lane === 0) totals[gpu.subgroupId] = total;
      gpu.barrier();
      const count = gpu.uniform(gpu.popcount(gpu.subgroupBallot(gpu.lane < 2)));
      if (gpu.localId.x < gpu.subgroupCount) gpu.atomicAdd(data, 0, totals[gpu.localId.x] * count);
    };
    const backend = sanitizing({ subgroupSize, groupOrder: 'shuffled' });
    expect(await run(body, { backend, length: 1, groups: 3, groupSize: 64, checked })).toEqual([3 * 63 * 64]);
  });
});

describe('races in buffers', () => {
  test('a barrier orders one group, but not two', async () => {
    const body = ({ data }, gpu) => {
      if (gpu.globalId.x === 3) data[0] = 5;
      gpu.barrier();
      if (gpu.localId.x === 1) data[1 + gpu.groupId.x] = data[0];
    };
    expect(await run(body, { length: 2 })).toEqual([5, 5]);
    expect(await faultOf(run(body, { groups: 2 }))).toMatch(
      /thread 3 of group 0 writes.*thread 1 of group 1 reads.*two launches/s,
    );
  });

  test('the last of many readers may not write', async () => {
    const body = ({ data }, gpu) => {
      const seen = data[0];
      data[gpu.localId.x === 3 ? 0 : gpu.localId.x + 1] = seen;
    };
    expect(await faultOf(run(body))).toMatch(/thread 0 of group 0 reads.*thread 3 of group 0 writes/s);
  });

  test('a shuffle orders nothing', async () => {
    const body = ({ data }, gpu) => {
      data[gpu.localId.x] = 1;
      const other = gpu.subgroupShuffleXor(gpu.localId.x, 1);
      data[4 + gpu.localId.x] = data[other];
    };
    expect(await faultOf(run(body))).toContain('a race on index 1');
  });

  test('an atomic races with a plain access', async () => {
    const body = ({ data }, gpu) => {
      if (gpu.localId.x < 3) gpu.atomicAdd(data, 0, 1);
      else data[1] = data[0];
    };
    expect(await faultOf(run(body))).toMatch(/atomically updates index 0.*thread 3 of group 0 reads index 0/s);
  });

  test('neighbouring bytes do not race', async () => {
    const body = ({ data }, gpu) => {
      data[gpu.globalId.x] = gpu.globalId.x;
    };
    expect(await run(body, { type: u8, groups: 2 })).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  });

  test('overlapping views race, where one buffer passed twice does not, over a million elements', async () => {
    const increment = kernel({
      name: 'increment',
      params: { out: output(f32), src: input(f32) },
      body({ out, src }, gpu) {
        out[gpu.globalId.x] = src[gpu.globalId.x] + 1;
      },
    });
    const device = await openDevice(sanitizer);
    const whole = device.alloc(f32, 1_000_000);
    device.launch(increment, { out: whole, src: whole }, { threads: whole.length });
    expect((await whole.read()).every((x) => x === 1)).toBe(true);
    device.launch(increment, { out: whole.view(1), src: whole }, { threads: 4 });
    expect(await faultOf(whole.read())).toMatch(/writes index 0 of buffer "out".*reads index 1 of buffer "src"/s);
  });
});

describe('the order of groups', () => {
  const takeTickets = ({ data }, gpu) => {
    if (gpu.localId.x === 0) data[1 + gpu.atomicAdd(data, 0, 1)] = gpu.groupId.x;
  };
  const orderUnder = async (options) => (await run(takeTickets, { backend: sanitizing(options), groups: 7 })).slice(1);

  test('is forward, reverse, or a permutation that the seed picks', async () => {
    expect(await orderUnder({})).toEqual([0, 1, 2, 3, 4, 5, 6]);
    expect(await orderUnder({ groupOrder: 'reverse' })).toEqual([6, 5, 4, 3, 2, 1, 0]);
    const [a, again, b] = await Promise.all([1, 1, 2].map((seed) => orderUnder({ groupOrder: 'shuffled', seed })));
    expect(again).toEqual(a);
    expect(b).not.toEqual(a);
    expect(a.toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6]);
  });

  test('a starved group takes its ticket in turn, keeps its shared memory and ends last', async () => {
    const body = ({ data }, gpu) => {
      const ticket = gpu.shared(gpu.i32, 2);
      if (gpu.localId.x === 0) {
        ticket[0] = 10 * gpu.groupId.x;
        ticket[1] = gpu.atomicAdd(data, 0, 1);
      }
      gpu.barrier();
      if (gpu.localId.x === 1) data[2 + gpu.atomicAdd(data, 1, 1)] = ticket[0] + ticket[1];
    };
    expect(await run(body, { backend: sanitizing({ starve: 1 }), groups: 4, length: 6 })).toEqual([
      4, 4, 0, 22, 33, 11,
    ]);
  });

  test('waiting for a starved group is an error, unless the wait is bounded', async () => {
    const forEver = ({ data }, gpu) => {
      const ticket = gpu.atomicAdd(data, 0, 1);
      while (gpu.atomicLoad(data, 1) < ticket);
      gpu.atomicAdd(data, 1, 1);
    };
    const bounded = ({ data }, gpu) => {
      const ticket = gpu.atomicAdd(data, 0, 1);
      for (let tries = 0; tries < 100_000 && gpu.atomicLoad(data, 1) < ticket; tries++);
      gpu.atomicAdd(data, 1, 1);
    };
    const options = { groups: 3, groupSize: 1, length: 2 };
    const starving = { ...options, backend: sanitizing({ starve: 0 }) };
    expect(await run(forEver, { ...options, backend: cpu })).toEqual([3, 3]);
    expect(await run(bounded, starving)).toEqual([3, 3]);
    expect(await faultOf(run(forEver, starving))).toContain(
      'thread 0 of group 1 keeps waiting for index 1 of buffer "data" to change while group 0 is starved',
    );
  });
});

test('bad options are named', () => {
  expect(() => createCpu({ subgroupSize: 3 })).toThrow(
    'createCpu(): `subgroupSize` must be one of 0, 1, 2, 4, 8, 16, 32, not 3',
  );
  expect(() => createCpu({ starve: 0 })).toThrow('add sanitize: true');
  expect(() => createCpu({ sanitise: true })).toThrow(ArgumentError);
});
