/** Every atomic on every type, under contention, in a buffer and in shared memory. */
import { f32, gpu, helper, i32, type KernelArray, type ScalarType, u32 } from '@lockstep-gpu/compiler';
import { inout, input, kernel, output } from '@lockstep-gpu/core';
import type { Case, Context } from '../case.ts';
import { expectValue, expectValues, oneOf } from '../expect.ts';
import { narrow } from '../numbers.ts';
import type { Random } from '../random.ts';
import { times } from '../values.ts';

type Word = ScalarType<'i32' | 'u32' | 'f32'>;

const [GROUPS, GROUP_SIZE] = [5, 64];
const THREADS = GROUPS * GROUP_SIZE;
/** Each operation has one cell, which every thread updates. */
const CELL = {
  add: 0,
  sub: 1,
  min: 2,
  max: 3,
  and: 4,
  or: 5,
  xor: 6,
  exchange: 7,
  compareExchange: 8,
  store: 9,
  load: 10,
  ticket: 11,
};
const CELLS = Object.keys(CELL).length;
type Name = keyof typeof CELL;

const update = helper({
  uses: () => [gpu, CELL, CELLS],
  body(cells: KernelArray<number>, olds: KernelArray<number>, thread: number, value: number, first: number) {
    const at = thread * CELLS;
    gpu.atomicAdd(cells, CELL.add, value);
    gpu.atomicSub(cells, CELL.sub, value);
    olds[at + CELL.min] = gpu.atomicMin(cells, CELL.min, value);
    olds[at + CELL.max] = gpu.atomicMax(cells, CELL.max, value);
    if (gpu.typeOf(cells) !== gpu.f32) {
      gpu.atomicAnd(cells, CELL.and, gpu.cast(gpu.typeOf(cells), value | 0x5ac3a55a));
      gpu.atomicOr(cells, CELL.or, gpu.cast(gpu.typeOf(cells), value & 0x5ac3a55a));
      gpu.atomicXor(cells, CELL.xor, value);
    }
    olds[at + CELL.exchange] = gpu.atomicExchange(cells, CELL.exchange, value);
    olds[at + CELL.compareExchange] = gpu.atomicCompareExchange(cells, CELL.compareExchange, first, value);
    gpu.atomicStore(cells, CELL.store, value);
    olds[at + CELL.load] = gpu.atomicLoad(cells, CELL.load);
    olds[at + CELL.ticket] = gpu.atomicAdd(cells, CELL.ticket, 1);
  },
});

const contend = (type: Word) =>
  kernel({
    name: 'contend',
    params: {
      cells: inout(type),
      olds: output(type),
      groupCells: output(type),
      groupOlds: output(type),
      values: input(type),
      first: type,
    },
    groupSize: GROUP_SIZE,
    uses: () => [update, type, CELLS],
    body({ cells, olds, groupCells, groupOlds, values, first }, gpu) {
      const [thread, local] = [gpu.globalId.x, gpu.localId.x];
      const tile = gpu.shared(type, CELLS);
      if (local < CELLS) tile[local] = first;
      gpu.barrier();
      update(cells, olds, thread, values[thread]!, first);
      update(tile, groupOlds, thread, values[thread]!, first);
      gpu.barrier();
      if (local < CELLS) groupCells[gpu.groupId.x * CELLS + local] = tile[local]!;
    },
  });

/** What the threads that shared one cell passed and got, and what they left in it. */
interface Contest {
  readonly values: number[];
  readonly olds: number[];
  readonly last: number;
}

const FIRST = 1001;

async function run({ device, upload, poisoned }: Context, type: Word, random: Random) {
  // Small halves add up exactly in any order.
  const draw = () => (type === f32 ? random.integer(-999, 999) / 2 || 1 : (narrow(type.name, random.u32()) as number));
  const values = times(THREADS, draw).map((value) => (value === FIRST ? 0 : value));
  const outputs = {
    cells: upload(
      type,
      times(CELLS, () => FIRST),
    ),
    olds: poisoned(type, THREADS * CELLS),
    groupCells: poisoned(type, GROUPS * CELLS),
    groupOlds: poisoned(type, THREADS * CELLS),
  };
  device.launch(contend(type), { ...outputs, values: upload(type, values), first: FIRST }, { groups: GROUPS });
  const [cells, olds, groupCells, groupOlds] = await Promise.all(Object.values(outputs).map((buffer) => buffer.read()));
  return (name: Name): [string, Contest][] => {
    const contest = (all: ArrayLike<number>, start: number, count: number, last: number) => ({
      values: values.slice(start, start + count),
      olds: times(count, (i) => all[(start + i) * CELLS + CELL[name]]!),
      last,
    });
    return [
      ['the buffer', contest(olds!, 0, THREADS, cells![CELL[name]]!)],
      ...times(GROUPS, (g): [string, Contest] => [
        `group ${g}'s shared array`,
        contest(groupOlds!, g * GROUP_SIZE, GROUP_SIZE, groupCells![g * CELLS + CELL[name]]!),
      ]),
    ];
  };
}

const sorted = (values: readonly number[]) => values.toSorted((a, b) => a - b);

function checks(type: Word): Partial<Record<Name, (where: string, contest: Contest) => void>> {
  const ends =
    (combine: (a: number, b: number) => number) =>
    (where: string, { values, last }: Contest) =>
      expectValue(
        `the cell in ${where}`,
        last,
        narrow(
          type.name,
          values.reduce((a, b) => combine(a, b), FIRST),
        ),
      );
  const extreme = (pick: (...values: number[]) => number) => (where: string, contest: Contest) => {
    ends(pick)(where, contest);
    const held = oneOf(FIRST, ...contest.values.filter((value) => pick(value, FIRST) === value));
    expectValues(
      `the old values from ${where}`,
      contest.olds,
      contest.olds.map(() => held),
    );
  };
  const bitwise = {
    and: ends((a, b) => a & (b | 0x5ac3a55a)),
    or: ends((a, b) => a | (b & 0x5ac3a55a)),
    xor: ends((a, b) => a ^ b),
  };
  return {
    add: ends((a, b) => a + b),
    sub: ends((a, b) => a - b),
    min: extreme(Math.min),
    max: extreme(Math.max),
    ...(type === f32 ? {} : bitwise),
    exchange: (where, { values, olds, last }) =>
      expectValues(`the values that ${where} held, sorted`, sorted([...olds, last]), sorted([...values, FIRST])),
    compareExchange(where, { values, olds, last }) {
      const winner = olds.indexOf(FIRST);
      expectValue(`the cell in ${where}`, last, values[winner]);
      expectValues(
        `the old values from ${where}`,
        olds,
        olds.map((_, i) => (i === winner ? FIRST : last)),
      );
    },
    store: (where, { values, last }) => expectValue(`the cell in ${where}`, last, oneOf(...values)),
    load: (where, { olds }) =>
      expectValues(
        `the values from ${where}`,
        olds,
        olds.map(() => FIRST),
      ),
    ticket: (where, { olds }) =>
      expectValues(
        `the tickets from ${where}, sorted`,
        sorted(olds),
        olds.map((_, i) => FIRST + i),
      ),
  };
}

export const atomicCases: Case[] = [i32, u32, f32].flatMap((type) =>
  Object.entries(checks(type)).map(([name, check]) => ({
    address: `atomics/${type.name}/${name}`,
    batch: `atomics/${type.name}`,
    async run(context) {
      const contestsFor = await context.shared((random) => run(context, type, random));
      for (const [where, contest] of contestsFor(name as Name)) check(where, contest);
    },
  })),
);
