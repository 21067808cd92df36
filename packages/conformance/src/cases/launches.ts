/** Launch configurations, launch boxes, and buffers that overlap. */
import { type Dim3, f32, i32, u8, u32 } from '@lockstep-gpu/compiler';
import { type Device, inout, input, kernel, output } from '@lockstep-gpu/core';
import { type Case, casesOf } from '../case.ts';
import { expectValues } from '../expect.ts';
import { poisonOf, times } from '../values.ts';
import { withLimits } from '../wrap-backend.ts';

const ID_NAMES = ['globalId', 'localId', 'groupId', 'groupSize', 'groupCount'];
const IDS = 3 * ID_NAMES.length + 1;

const recordIds = kernel({
  name: 'recordIds',
  params: { out: output(i32), ran: inout(i32), width: i32, height: i32, every: i32 },
  uses: () => [IDS],
  body({ out, ran, width, height, every }, gpu) {
    const thread = (gpu.globalId.z * height + gpu.globalId.y) * width + gpu.globalId.x;
    gpu.atomicAdd(ran, 0, 1);
    if (thread % every !== 0) return;
    let at = Math.floor(thread / every) * IDS;
    for (const { x, y, z } of [gpu.globalId, gpu.localId, gpu.groupId, gpu.groupSize, gpu.groupCount]) {
      for (const value of [x, y, z]) out[at++] = value;
    }
    out[at] = gpu.localIndex;
  },
});

/** Checks the number of threads that ran, and the ids of a sample of them. */
async function expectIds(device: Device, groupSize: Dim3, config: { threads: Dim3 } | { groups: Dim3 }) {
  const extent = 'threads' in config ? config.threads : config.groups.map((count, axis) => count * groupSize[axis]!);
  const [width, height, depth] = extent as Dim3;
  const total = width * height * depth;
  const every = total > 5000 ? 97 : 1;
  const expected = times(Math.ceil(total / every), (i) => i * every).flatMap((thread) => {
    const id = [thread % width, Math.floor(thread / width) % height, Math.floor(thread / width / height)];
    const local = id.map((value, axis) => value % groupSize[axis]!) as [number, number, number];
    const group = id.map((value, axis) => Math.floor(value / groupSize[axis]!));
    const count = extent.map((value, axis) => Math.ceil(value / groupSize[axis]!));
    return [
      ...id,
      ...local,
      ...group,
      ...groupSize,
      ...count,
      (local[2] * groupSize[1] + local[1]) * groupSize[0] + local[0],
    ];
  });
  const [out, ran] = [
    device.upload(
      i32,
      expected.map(() => poisonOf(i32)),
    ),
    device.alloc(i32, 1),
  ];
  device.launch(recordIds, { out, ran, width, height, every }, { ...config, groupSize });
  expectValues(`with ${JSON.stringify(config)}, the count of threads`, await ran.read(), [total]);
  const name = (i: number) =>
    i % IDS === IDS - 1 ? 'localIndex' : `${ID_NAMES[Math.floor((i % IDS) / 3)]}.${'xyz'[(i % IDS) % 3]}`;
  expectValues((i) => `thread ${Math.floor(i / IDS) * every}'s ${name(i)}`, await out.read(), expected);
  for (const buffer of [out, ran]) buffer.dispose();
}

const countThreads = kernel({
  name: 'countThreads',
  params: { total: inout(u32) },
  body({ total }, gpu) {
    gpu.atomicAdd(total, 0, 1);
  },
});

const countGroups = kernel({
  name: 'countGroups',
  params: { total: inout(u32) },
  groupSize: 2,
  body({ total }, gpu) {
    const tile = gpu.shared(gpu.u32, 2);
    tile[gpu.localId.x] = gpu.localId.x;
    gpu.barrier();
    if (gpu.localId.x === 0) gpu.atomicAdd(total, 0, tile[1]!);
  },
});

const BOX = { nt: 32, vt: 3, tag: 1 };

const boxed = (launchBox: { default: typeof BOX; [key: string]: Partial<typeof BOX> }) =>
  kernel({
    name: 'boxed',
    params: { out: output(i32), facts: output(i32) },
    launchBox,
    body({ out, facts }, gpu, { nt, vt, vt0, tag }) {
      for (const step of gpu.unroll(vt)) {
        const i = (gpu.groupId.x * vt + step) * nt + gpu.localId.x;
        if (i < out.length) out[i] = i * tag;
      }
      if (gpu.globalId.x === 0) gpu.store4(facts, 0, [gpu.groupSize.x, vt0, tag, gpu.groupCount.x]);
    },
  });

const scale = kernel({
  name: 'scale',
  params: { out: output(f32), a: input(f32), b: input(f32) },
  body({ out, a, b }, gpu) {
    const i = gpu.globalId.x;
    const first = a[i]!;
    out[i] = first * b[i]!;
    // Where `out` is `a`, this must see the store above, and not reuse the first load.
    out[i] = a[i]! + first;
  },
});

const splitBytes = kernel({
  name: 'splitBytes',
  params: { low: output(u8), high: output(u8) },
  body({ low, high }, gpu) {
    const i = gpu.globalId.x;
    low[i] = i;
    high[i] = 100 + i;
  },
});

const awkwardNames = kernel({
  name: 'main */ "kernel"\n}',
  params: { target: output(i32), 'a b; // é': i32, __global: i32 },
  body({ target, 'a b; // é': first, __global }) {
    target[0] = first - __global;
  },
});

/** As low as the contract allows, so that every backend folds its grid. */
const LOWEST_CAP = { maxGroupCount: [65535, 65535, 65535] } as const;

export const launchCases: Case[] = [
  ...casesOf('launch', {
    async threads({ device }) {
      for (const x of [0, 1, 47, 48, 49, 1009]) await expectIds(device, [48, 1, 1], { threads: [x, 1, 1] });
    },
    async 'three-axes'({ device }) {
      await expectIds(device, [4, 3, 2], { threads: [9, 7, 5] });
      await expectIds(device, [4, 3, 2], { threads: [9, 0, 5] });
      await expectIds(device, [4, 3, 2], { groups: [2, 3, 4] });
    },
    async 'largest-group'({ device }) {
      const { maxGroupThreads, maxGroupSize } = device.info.limits;
      await expectIds(device, [Math.min(maxGroupThreads, maxGroupSize[0], 1024), 1, 1], { groups: [2, 1, 1] });
    },
    async 'default-group-size'({ device, upload }) {
      for (const threads of [
        [1031, 1, 1],
        [33, 9, 1],
        [5, 7, 3],
      ] as const) {
        const total = upload(u32, [0]);
        device.launch(countThreads, { total }, { threads });
        expectValues(`the count of ${threads.join(' by ')} threads`, await total.read(), [
          threads[0] * threads[1] * threads[2],
        ]);
      }
    },
    async 'past-the-cap/line'({ backend, open }) {
      await expectIds(await open(withLimits(backend, LOWEST_CAP)), [2, 1, 1], { threads: [262_147, 1, 1] });
    },
    async 'past-the-cap/box'({ backend, open }) {
      const device = await open(withLimits(backend, LOWEST_CAP));
      await expectIds(device, [1, 2, 1], { threads: [2, 131_075, 1] });
      await expectIds(device, [1, 2, 1], { threads: [1, 3, 65_537] });
    },

    async box({ device, poisoned }) {
      const { backend, architecture } = device.info;
      // The oldest NVIDIA architecture stands for all later ones, and outranks the backend's entry.
      const chosen = boxed({ default: BOX, [backend]: { nt: 64, tag: 2 }, sm_20: { tag: 3 }, sm_990: { tag: 4 } });
      const tag = architecture?.startsWith('sm_') ? 3 : 2;
      for (const items of [1, 191, 192, 193, 1000]) {
        const [out, facts] = [poisoned(i32, items), poisoned(i32, 4)];
        device.launch(chosen, { out, facts }, { items });
        expectValues(`for ${items} items, [nt, vt0, tag, groups]`, await facts.read(), [
          64,
          3,
          tag,
          Math.ceil(items / 192),
        ]);
        expectValues(
          'out',
          await out.read(),
          times(items, (i) => i * tag),
        );
      }
    },

    async 'aliasing/same-buffer'({ device, upload }) {
      const [a, b] = [upload(f32, [1, 2, 3]), upload(f32, [10, 20, 30])];
      device.launch(scale, { out: a, a, b }, { threads: 3 });
      expectValues('a', await a.read(), [11, 42, 93]);
    },
    async 'aliasing/two-inputs'({ device, upload, poisoned }) {
      const [out, a] = [poisoned(f32, 3), upload(f32, [1, 2, 3])];
      device.launch(scale, { out, a, b: a }, { threads: 3 });
      expectValues('out', await out.read(), [2, 4, 6]);
    },
    async 'aliasing/views'({ device, upload }) {
      const whole = upload(f32, [9, 0, 0, 1, 2, 3, 4, 9]);
      device.launch(scale, { out: whole.view(1, 3), a: whole.view(3, 5), b: whole.view(5, 7) }, { threads: 2 });
      expectValues('the buffer', await whole.read(), [9, 2, 4, 1, 2, 3, 4, 9]);
    },
    async 'aliasing/views-in-one-word'({ device, upload }) {
      const whole = upload(u8, [9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9]);
      device.launch(splitBytes, { low: whole.view(1, 6), high: whole.view(6, 11) }, { threads: 5 });
      expectValues('the buffer', await whole.read(), [9, 0, 1, 2, 3, 4, 100, 101, 102, 103, 104, 9]);
    },

    async 'awkward-names'({ device, poisoned }) {
      const target = poisoned(i32, 1);
      device.launch(awkwardNames, { target, 'a b; // é': 50, __global: 8 }, { threads: 1 });
      expectValues('target', await target.read(), [42]);
    },
    async 'many-in-a-row'({ device, upload }) {
      const total = upload(u32, [0]);
      for (let i = 0; i < 1500; i++) device.launch(countThreads, { total }, { threads: 1 + (i % 3) });
      expectValues('total', await total.read(), [3000]);
    },
  }),

  ...casesOf('faults', {
    async 'grid-cap'({ device, upload }) {
      for (const groups of [[70000], [1, 70000]] as const) {
        const total = upload(u32, [0]);
        device.launch(countGroups, { total }, { groups });
        expectValues(`the count of [${groups}] groups`, await total.read(), [70000]);
      }
    },
  }),
];
