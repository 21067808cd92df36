/** Shared memory, barriers and `gpu.uniform`. */
import { f32, i32 } from '@lockstep-gpu/compiler';
import { inout, input, kernel, output } from '@lockstep-gpu/core';
import { type Case, casesOf } from '../case.ts';
import { expectValues } from '../expect.ts';
import { times } from '../values.ts';

const treeReduce = (operator: (a: number, b: number) => number) =>
  kernel({
    name: 'treeReduce',
    params: { out: output(i32), values: input(i32) },
    groupSize: 128,
    uses: () => [operator],
    body({ out, values }, gpu) {
      const [thread, i] = [gpu.localId.x, gpu.globalId.x];
      const tile = gpu.shared(gpu.i32, gpu.groupSize.x);
      tile[thread] = i < values.length ? values[i]! : 0;
      for (let stride = tile.length >> 1; stride > 0; stride >>= 1) {
        gpu.barrier();
        if (thread < stride) tile[thread] = operator(tile[thread]!, tile[thread + stride]!);
      }
      if (thread === 0) out[gpu.groupId.x] = tile[0]!;
    },
  });

const transpose = kernel({
  name: 'transpose',
  params: { out: output(f32), values: input(f32), width: i32, height: i32 },
  groupSize: [8, 8, 1],
  body({ out, values, width, height }, gpu) {
    const { x, y } = gpu.localId;
    const [left, top] = [8 * gpu.groupId.x, 8 * gpu.groupId.y];
    const tile = gpu.shared(gpu.f32, 8 * 9);
    if (left + x < width && top + y < height) tile[9 * y + x] = values[(top + y) * width + left + x]!;
    gpu.barrier();
    if (left + y < width && top + x < height) out[(left + y) * height + top + x] = tile[9 * x + y]!;
  },
});

const passAround = kernel({
  name: 'passAround',
  params: { cells: inout(i32), rounds: input(i32) },
  groupSize: 64,
  body({ cells, rounds }, gpu) {
    const i = gpu.globalId.x;
    if (gpu.groupId.x === 1) return;
    const count = gpu.uniform(rounds[i]!);
    for (let round = 0; round < count; round++) {
      const next = cells[(i & ~63) + ((i + 1) & 63)]!;
      gpu.barrier();
      cells[i] = next;
      gpu.barrier();
      if (gpu.uniform(next) === -1) break;
    }
  },
});

const separateArrays = kernel({
  name: 'separateArrays',
  params: { out: output(i32) },
  groupSize: 32,
  body({ out }, gpu) {
    const thread = gpu.localId.x;
    const stage = (value: number) => {
      const tile = gpu.shared(gpu.i32, 32);
      tile[thread] = value;
      return tile;
    };
    const [first, second] = [stage(gpu.globalId.x), stage(1000 * thread)];
    gpu.barrier();
    out[gpu.globalId.x] = first[31 - thread]! + second[thread ^ 1]!;
  },
});

const partWays = kernel({
  name: 'partWays',
  params: { out: output(i32) },
  groupSize: 8,
  body({ out }, gpu) {
    const [thread, i] = [gpu.localId.x, gpu.globalId.x];
    const tile = gpu.shared(gpu.i32, 8);
    if (gpu.groupId.x === 0) {
      out[i] = 1;
      if (thread > 2) return;
      out[i] = 2;
      return;
    } else {
      tile[thread] = i;
      gpu.barrier();
      out[i] = tile[7 - thread]!;
    }
  },
});

export const groupCases: Case[] = casesOf('groups', {
  async 'reduce-with-operator'({ device, random, upload, poisoned }) {
    const values = times(1000, () => random.integer(0, 1e6));
    for (const operator of [(a: number, b: number) => a + b, (a: number, b: number) => a ^ b]) {
      const out = poisoned(i32, 8);
      device.launch(treeReduce(operator), { out, values: upload(i32, values) }, { groups: 8 });
      expectValues(
        'out',
        await out.read(),
        times(8, (g) => values.slice(128 * g, 128 * g + 128).reduce(operator)),
      );
    }
  },

  async 'tile-in-two-dimensions'({ device, upload, poisoned }) {
    const [width, height] = [19, 11];
    const [out, values] = [
      poisoned(f32, width * height),
      upload(
        f32,
        times(width * height, (i) => i),
      ),
    ];
    device.launch(transpose, { out, values, width, height }, { groups: [3, 2, 1] });
    expectValues(
      'out',
      await out.read(),
      times(width * height, (i) => (i % height) * width + Math.floor(i / height)),
    );
  },

  async 'uniform-and-buffer-barriers'({ device, upload }) {
    // Group 0 runs its 5 rounds, group 1 leaves at once, and group 2 meets the -1 in its third round.
    const start = times(192, (i) => (i === 131 ? -1 : i));
    const cells = upload(i32, start);
    device.launch(
      passAround,
      {
        cells,
        rounds: upload(
          i32,
          times(192, (i) => (i % 64 ? i % 3 : 5)),
        ),
      },
      { groups: 3 },
    );
    expectValues(
      'cells',
      await cells.read(),
      times(192, (i) => start[(i & ~63) + ((i + [5, 0, 3][i >> 6]!) & 63)]),
    );
  },

  async 'barrier-beside-divergent-returns'({ device, poisoned }) {
    const out = poisoned(i32, 16);
    device.launch(partWays, { out }, { groups: 2 });
    expectValues('out', await out.read(), [2, 2, 2, 1, 1, 1, 1, 1, ...times(8, (i) => 15 - i)]);
  },

  async 'one-array-per-call'({ device, poisoned }) {
    const out = poisoned(i32, 640);
    device.launch(separateArrays, { out }, { groups: 20 });
    expectValues(
      'out',
      await out.read(),
      times(640, (i) => (i ^ 31) + 1000 * ((i & 31) ^ 1)),
    );
  },
});
