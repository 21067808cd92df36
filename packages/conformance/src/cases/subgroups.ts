/** Subgroup operations at several group sizes. Each is judged for the subgroup size that the kernel itself reports. */
import { type Dim3, f32, f64, type Gpu, helper, i32, struct, u64 } from '@lockstep-gpu/compiler';
import { input, kernel, output } from '@lockstep-gpu/core';
import type { Case, Context } from '../case.ts';
import { expectTrue, expectValues } from '../expect.ts';
import type { Random } from '../random.ts';
import { randomValues, sumOf, times } from '../values.ts';

/** Composes the maps x -> ax + b, with a and b in the halves of a word: associative, but not commutative. */
const compose = (f: number, g: number) => (Math.imul(f >> 16, g >> 16) << 16) | ((Math.imul(f, g >> 16) + g) & 0xffff);
const IDENTITY = 0x10000;

interface Collective {
  run(x: number, gpu: Gpu): number;
  /** From the values of the thread's subgroup, its lane, its subgroup's place and the number of subgroups. */
  expect(xs: number[], lane: number, id: number, count: number): number;
}

const COLLECTIVES: Record<string, Collective> = {
  ids: {
    run: (_, gpu) => gpu.lane + 100 * gpu.subgroupId + 100000 * gpu.subgroupCount,
    expect: (_, lane, id, count) => lane + 100 * id + 100000 * count,
  },
  shuffle: {
    run: (x, gpu) => gpu.subgroupShuffle(x, x >> 3),
    expect: (xs, lane) => xs[(xs[lane]! >> 3) & (xs.length - 1)]!,
  },
  shuffleXor: { run: (x, gpu) => gpu.subgroupShuffleXor(x, 5), expect: (xs, lane) => xs[(lane ^ 5) % xs.length]! },
  shuffleUp: { run: (x, gpu) => gpu.subgroupShuffleUp(x, 3), expect: (xs, lane) => xs[lane - 3] ?? xs[lane]! },
  shuffleDown: {
    run: (x, gpu) => gpu.subgroupShuffleDown(x, (x >> 4) & 3),
    expect: (xs, lane) => xs[lane + ((xs[lane]! >> 4) & 3)] ?? xs[lane]!,
  },
  ballot: {
    run: (x, gpu) => gpu.subgroupBallot(x < 0),
    expect: (xs) => sumOf(xs.map((x, lane) => (x < 0 ? 2 ** lane : 0))),
  },
  any: {
    run: (x, gpu) => (gpu.subgroupAny((x & 62) === 0) ? 1 : 0),
    expect: (xs) => Number(xs.some((x) => (x & 62) === 0)),
  },
  all: {
    run: (x, gpu) => (gpu.subgroupAll((x & 62) !== 2) ? 1 : 0),
    expect: (xs) => Number(xs.every((x) => (x & 62) !== 2)),
  },
  reduce: { run: (x, gpu) => gpu.subgroupReduce(x), expect: sumOf },
  reduceInOrder: {
    run: helper({ uses: () => [compose], body: (x: number, gpu: Gpu) => gpu.subgroupReduce(x | 0x10000, compose) }),
    expect: (xs) => xs.map((x) => x | 0x10000).reduce(compose),
  },
  inclusiveScan: { run: (x, gpu) => gpu.subgroupInclusiveScan(x), expect: (xs, lane) => sumOf(xs.slice(0, lane + 1)) },
  exclusiveScan: { run: (x, gpu) => gpu.subgroupExclusiveScan(x), expect: (xs, lane) => sumOf(xs.slice(0, lane)) },
  scanInOrder: {
    run: helper({
      uses: () => [compose, IDENTITY],
      body: (x: number, gpu: Gpu) => gpu.subgroupExclusiveScan(x | 0x10000, compose, IDENTITY),
    }),
    expect: (xs, lane) =>
      xs
        .slice(0, lane)
        .map((x) => x | 0x10000)
        .reduce(compose, IDENTITY),
  },
};

const GROUPS = 3;
const steps = Object.values(COLLECTIVES).map(({ run }) => run);

async function runAll({ device, upload, poisoned }: Context, groupSize: Dim3, random: Random) {
  const groupThreads = groupSize[0] * groupSize[1] * groupSize[2];
  const collectives = kernel({
    name: 'collectives',
    params: { out: output(i32), size: output(i32), values: input(i32) },
    groupSize,
    checked: false,
    uses: () => [steps, groupThreads],
    body({ out, size, values }, gpu) {
      const thread = gpu.groupId.x * groupThreads + gpu.localIndex;
      if (thread === 0) size[0] = gpu.subgroupSize;
      for (const k of gpu.unroll(steps.length)) out[k * values.length + thread] = steps[k]!(values[thread]!, gpu);
    },
  });
  const values = times(GROUPS * groupThreads, () => random.u32() | 0);
  const [out, size] = [poisoned(i32, steps.length * values.length), poisoned(i32, 1)];
  device.launch(collectives, { out, size, values: upload(i32, values) }, { groups: GROUPS });
  const lanes = (await size.read())[0]!;
  expectTrue(32 % lanes === 0 && groupThreads % lanes === 0, `a group of ${groupThreads} has subgroups of ${lanes}`);
  return { values, lanes, count: groupThreads / lanes, out: await out.read() };
}

const GROUP_SIZES: Dim3[] = [
  [96, 1, 1],
  [40, 1, 1],
  [3, 1, 1],
  [2, 4, 2],
];

const mixed = struct({ weight: f64, key: u64, x: f32 });

const shuffleRecords = kernel({
  name: 'shuffleRecords',
  params: { out: output(mixed), largest: output(f32), size: output(i32), records: input(mixed) },
  groupSize: 32,
  body({ out, largest, size, records }, gpu) {
    const i = gpu.localId.x;
    if (i === 0) size[0] = gpu.subgroupSize;
    out[i] = gpu.subgroupShuffle(records[i]!, gpu.lane + 1);
    largest[i] = gpu.subgroupReduce(records[i]!.x, Math.max);
  },
});

export const subgroupCases: Case[] = [
  ...GROUP_SIZES.flatMap((groupSize) => {
    const batch = `subgroups/${groupSize.filter((side) => side > 1).join('x')}`;
    return Object.entries(COLLECTIVES).map(
      ([name, { expect }], k): Case => ({
        address: `${batch}/${name}`,
        batch,
        async run(context) {
          const { values, lanes, count, out } = await context.shared((random) => runAll(context, groupSize, random));
          const expected = values.map((_, i) => {
            const subgroup = Math.floor(i / lanes);
            return (
              expect(values.slice(subgroup * lanes, (subgroup + 1) * lanes), i % lanes, subgroup % count, count) | 0
            );
          });
          const actual = out.subarray(k * values.length, (k + 1) * values.length);
          expectValues((i) => `with ${lanes} lanes, thread ${i}'s result`, actual, expected);
        },
      }),
    );
  }),
  {
    address: 'subgroups/records',
    async run({ device, random, upload, poisoned }) {
      const values = randomValues(mixed, 32, random);
      const [out, largest, size] = [poisoned(mixed, 32), poisoned(f32, 32), poisoned(i32, 1)];
      device.launch(shuffleRecords, { out, largest, size, records: upload(mixed, values) }, { groups: 1 });
      const lanes = (await size.read())[0]!;
      const subgroups = values.map((_, i) => values.slice(i - (i % lanes), i - (i % lanes) + lanes));
      expectValues(
        'out',
        await out.read(),
        subgroups.map((subgroup, i) => subgroup[(i + 1) % lanes]),
      );
      expectValues(
        'largest',
        await largest.read(),
        subgroups.map((subgroup) => Math.max(...subgroup.map(({ x }) => x))),
      );
    },
  },
];
