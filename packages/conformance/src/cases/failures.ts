/** Bounds errors, assertions, logs, and what becomes of a failed launch's outputs. */
import { f32, f64, i32, i64, u8, u32, vec2 } from '@lockstep-gpu/compiler';
import { BoundsError, inout, input, kernel, LaunchError, output } from '@lockstep-gpu/core';
import { batchOf, type Case, type Context } from '../case.ts';
import { expectError, expectValues } from '../expect.ts';
import { poisonOf, times } from '../values.ts';

const TABLE = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
/** Each kind of access, with what its error calls the array. A minifier renames all but the parameters. */
const ACCESSES = {
  store: '"cells"',
  load: '"source"',
  atomic: '"cells"',
  load4: '"source"',
  store4: '"cells"',
  'narrow-store': '"bytes"',
  field: '"points"',
  shared: 'shared array',
  local: 'local array',
  table: 'length 10',
};
type Access = keyof typeof ACCESSES;
const MODES = [...(Object.keys(ACCESSES) as Access[]), 'assertion', 'copy'] as const;
const MODE = Object.fromEntries(MODES.map((name, i) => [name, i])) as Record<(typeof MODES)[number], number>;

const reach = kernel({
  name: 'reach',
  params: {
    cells: output(i32),
    bytes: output(u8),
    points: inout(vec2(i32)),
    source: input(i32),
    mode: i32,
    index: i32,
  },
  groupSize: 1,
  uses: () => [MODE, TABLE],
  body({ cells, bytes, points, source, mode, index }, gpu) {
    const tile = gpu.shared(gpu.i32, 10);
    const own = gpu.local(gpu.i32, 10);
    if (mode === MODE.store) cells[index] = 1;
    if (mode === MODE.load) cells[0] = source[index]!;
    if (mode === MODE.atomic) gpu.atomicStore(cells, index, 1);
    if (mode === MODE.load4) cells[0] = gpu.load4(source, index)[3];
    if (mode === MODE.store4) gpu.store4(cells, index, [1, 2, 3, 4]);
    if (mode === MODE['narrow-store']) bytes[index] = 1;
    if (mode === MODE.field) points[index]!.y = 1;
    if (mode === MODE.shared) tile[index] = 1;
    if (mode === MODE.local) own[index] = 1;
    if (mode === MODE.table) cells[0] = TABLE[index]!;
    gpu.assert(mode !== MODE.assertion || index < 0, 'index', index, 'is not negative');
    if (mode === MODE.copy) for (let i = 0; i < 10; i++) cells[i] = source[i]! + own[i]!;
  },
});

const duplicate = kernel({
  name: 'duplicate',
  params: { out: output(i32), values: input(i32) },
  body({ out, values }, gpu) {
    out[gpu.globalId.x] = 2 * values[gpu.globalId.x]!;
  },
});

const MARGIN = 8;

/** Each buffer is ten elements in the middle of a poisoned one. */
function arena({ device, poisoned, upload }: Context) {
  const length = 10 + 2 * MARGIN;
  const wholes = [poisoned(i32, length), poisoned(u8, length), poisoned(vec2(i32), length)] as const;
  const [from, to] = [MARGIN, MARGIN + 10];
  const args = {
    cells: wholes[0].view(from, to),
    bytes: wholes[1].view(from, to),
    points: wholes[2].view(from, to),
    source: upload(i32, TABLE),
  };
  return {
    ...args,
    launch: (mode: number, index: number) => device.launch(reach, { ...args, mode, index }, { groups: 1 }),
    async expectMarginsIntact() {
      for (const whole of wholes) {
        const margins = [...(await whole.read(0, from)), ...(await whole.read(to))];
        const poison = poisonOf(whole.type.kind === 'vector' ? whole.type.component : whole.type);
        expectValues(
          `the memory around a buffer of ${whole.type.name}`,
          margins,
          margins.map(() => poison),
        );
      }
    },
  };
}

const outOfRange = (access: Access) => async (context: Context) => {
  const isWide = access.endsWith('4');
  for (const index of [isWide ? 7 : 10, -1, 2 ** 30, 2 ** 31 - 1, -(2 ** 31)]) {
    const { launch, expectMarginsIntact } = arena(context);
    launch(MODE[access], isWide ? 6 : 9);
    await context.device.synchronize();
    launch(MODE[access], index);
    // A wide access may name its first element or the first that is out of range.
    const mentions = isWide ? [] : [new RegExp(`(?<![-\\d])${index}\\b`)];
    await expectError(() => context.device.synchronize(), BoundsError, 'reach', ACCESSES[access], ...mentions);
    await expectMarginsIntact();
  }
};

async function unsignedIndex({ device, poisoned }: Context) {
  const pick = kernel({
    name: 'pick',
    params: { out: output(i32), index: u32 },
    body({ out, index }) {
      out[index] = 1;
    },
  });
  device.launch(pick, { out: poisoned(i32, 1), index: 4000000000 }, { threads: 1 });
  await expectError(() => device.synchronize(), BoundsError, 'index 4000000000');
}

async function besideUnchecked({ device, poisoned, upload }: Context) {
  const pick = kernel({
    name: 'pick',
    params: { out: output(i32), table: input(i32), index: i32 },
    body({ out, table, index }, gpu) {
      gpu.unchecked(out)[0] = table[index]!;
    },
  });
  const args = { out: poisoned(i32, 1), table: upload(i32, TABLE) };
  device.launch(pick, { ...args, index: 9 }, { threads: 1 });
  expectValues('out', await args.out.read(), [10]);
  device.launch(pick, { ...args, index: 10 }, { threads: 1 });
  await expectError(() => device.synchronize(), BoundsError, '"table"');
}

const chatter = kernel({
  name: 'chatter',
  params: { x: f32, precise: f64, long: i64 },
  body({ x, precise, long }, gpu) {
    const i = gpu.globalId.x;
    if (i % 50 === 0) gpu.log('thread', i - 50, gpu.u32(i - 1), x, precise, long, i > 0);
  },
});

const others: Record<string, Case['run']> = {
  async assertion(context) {
    const { launch, cells } = arena(context);
    launch(MODE.assertion, -1);
    await context.device.synchronize();
    launch(MODE.assertion, 77);
    await expectError(() => cells.read(), LaunchError, 'reach', 'index 77 is not negative');
    await expectError(() => context.device.synchronize(), LaunchError, 'reach');
  },

  async 'poison-spreads'(context) {
    const { device, poisoned } = context;
    const { launch, cells, source } = arena(context);
    const before = cells.read();
    launch(MODE.store, 10);
    const [doubled, copied, unrelated] = [poisoned(i32, 10), poisoned(i32, 10).copyFrom(cells), poisoned(i32, 10)];
    device.launch(duplicate, { out: doubled, values: cells }, { threads: 10 });
    device.launch(duplicate, { out: unrelated, values: source }, { threads: 10 });
    expectValues(
      'a read from before the failure',
      await before,
      times(10, () => poisonOf(i32)),
    );
    for (const buffer of [cells, cells, doubled, copied]) await expectError(() => buffer.read(), LaunchError, 'reach');
    expectValues(
      'an unrelated result',
      await unrelated.read(),
      TABLE.map((value) => 2 * value),
    );
    await expectError(() => device.synchronize(), BoundsError);
  },

  async 'overwriting-heals'(context) {
    const { launch, cells } = arena(context);
    launch(MODE.store, 10);
    await expectError(() => context.device.synchronize(), BoundsError);
    expectValues('the part written', await cells.write([5, 6]).read(0, 2), [5, 6]);
    await expectError(() => cells.read(), LaunchError);
    launch(MODE.copy, 0);
    expectValues('the output of a good launch', await cells.read(), TABLE);
  },

  async 'too-many-threads'({ device, poisoned }) {
    device.launch(duplicate, { out: poisoned(i32, 1000), values: poisoned(i32, 1001) }, { threads: 1001 });
    await expectError(() => device.synchronize(), BoundsError, 'duplicate', 'out', 1000);
  },

  async log({ device, logs }) {
    device.launch(chatter, { x: 0.25, precise: 0.1, long: -(2n ** 60n) - 1n }, { threads: 101 });
    await device.synchronize();
    const line = (i: number) => `thread ${i - 50} ${(i - 1) >>> 0} 0.25 0.1 -1152921504606846977 ${i > 0}`;
    expectValues('the lines, sorted', logs.toSorted(), [0, 50, 100].map(line).sort());
  },
};

export const failureCases: Case[] = [
  ...batchOf('failures', {
    ...Object.fromEntries(Object.keys(ACCESSES).map((access) => [`bounds/${access}`, outOfRange(access as Access)])),
    'bounds/u32-index': unsignedIndex,
    'bounds/beside-unchecked': besideUnchecked,
    ...others,
  }),
  { address: 'faults/out-of-range-write', batch: 'failures', run: outOfRange('store') },
  {
    address: 'faults/stale-read',
    batch: 'failures',
    async run(context) {
      const { launch, cells } = arena(context);
      launch(MODE.copy, 0);
      expectValues('the first result', await cells.read(), TABLE);
      launch(MODE.assertion, 0);
      await expectError(() => cells.read(), LaunchError);
      await expectError(() => context.device.synchronize(), LaunchError);
    },
  },
];
