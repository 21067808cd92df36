/** The library's group-level pieces, called from kernels as a user would. */
import { f32, inout, input, kernel, output, u32 } from '@lockstep-gpu/core';
import {
  allocSlots,
  blockedToStriped,
  computed,
  consumed,
  from,
  groupReduce,
  groupScan,
  into,
  launchScan,
  loadBlocked,
  loadStriped,
  scanItems,
  storeBlocked,
  storeStriped,
  stripedToBlocked,
  tileOf,
} from '@lockstep-gpu/kernels';
import { type Case, type Context, thorough } from '../case.ts';
import { expectValues } from '../expect.ts';
import { times } from '../values.ts';
import { AFFINE, type Affine, affinesOf, COMPOSE, compose, runningTotals } from './library-affine.ts';
import { randomWords } from './library-sizes.ts';

const MAPS = { type: AFFINE, ...COMPOSE };
const [NT, VT] = [4, 3];

/** Its groups are so small that a few hundred items need many anchors. */
const chained = kernel({
  name: 'chained',
  params: { out: output(AFFINE), items: input(AFFINE), slots: inout(u32) },
  groupSize: NT,
  groupsWait: true,
  uses: () => [MAPS, NT, VT, tileOf, from, into, loadBlocked, storeBlocked, launchScan, scanItems],
  body({ out, items, slots }, gpu) {
    const { type, operator, identity } = MAPS;
    const stage = gpu.shared(type, NT * VT);
    const load = (index: number) => loadBlocked(stage, from<Affine>(items), tileOf(items.length, VT, index), identity);
    const own = load(gpu.groupId.x);
    const { carry, prefix } = launchScan(slots, own.reduce(operator), MAPS, (tile) => load(tile).reduce(operator));
    storeBlocked(stage, into(out), tileOf(items.length, VT), scanItems(own, operator(carry, prefix), operator, true));
  },
});

async function checkChained({ device, upload, poisoned, keep, random }: Context) {
  for (const length of [1, 12, 13, 36, 37, 49, 500]) {
    const [items, out, groups] = [
      affinesOf(randomWords(length, random)),
      poisoned(AFFINE, length),
      Math.ceil(length / (NT * VT)),
    ];
    const slots = keep(allocSlots(device, AFFINE, groups, NT));
    device.launch(chained, { out, items: upload(AFFINE, items), slots }, { groups });
    expectValues(`of ${length}, out`, await out.read(), runningTotals(items, compose, COMPOSE.identity).slice(1));
  }
}

const transposing = kernel({
  name: 'transposing',
  params: { blocked: output(u32), striped: output(u32) },
  groupSize: NT,
  uses: () => [NT, VT, tileOf, computed, consumed, into, loadStriped, storeStriped, stripedToBlocked, blockedToStriped],
  body({ blocked, striped }, gpu) {
    const stage = gpu.shared(gpu.i32, NT * VT);
    const tile = tileOf(striped.length, VT);
    const items = stripedToBlocked(
      stage,
      loadStriped(
        computed((i) => 10 * i),
        tile,
        7,
      ),
    );
    for (const step of gpu.unroll(VT)) blocked[gpu.globalId.x * VT + step] = items[step]!;
    const mirrored = consumed((i, item: number) => into(striped).one(striped.length - 1 - i, item));
    storeStriped(mirrored, tile, blockedToStriped(stage, items));
  },
});

async function checkTransposing({ device, poisoned }: Context) {
  const [blocked, striped] = [poisoned(u32, 24), poisoned(u32, 17)];
  device.launch(transposing, { blocked, striped }, { groups: 2 });
  expectValues(
    'blocked',
    await blocked.read(),
    times(24, (i) => (i < 17 ? 10 * i : 7)),
  );
  expectValues(
    'striped',
    await striped.read(),
    times(17, (i) => 10 * (16 - i)),
  );
}

const scanning = kernel({
  name: 'scanning',
  params: { prefixes: output(AFFINE), sums: output(f32), maps: input(AFFINE), floats: input(f32) },
  uses: () => [MAPS, groupScan, groupReduce],
  body({ prefixes, sums, maps, floats }, gpu) {
    const i = gpu.localIndex;
    prefixes[i] = groupScan<Affine>(maps[i]!, MAPS).prefix;
    sums[i] = groupReduce(floats[i]!);
  },
});

/** The balanced tree that fixes a float sum's bits. */
function treeSum(values: readonly number[]): number {
  if (values.length === 1) return values[0]!;
  const half = 2 ** Math.ceil(Math.log2(values.length) - 1);
  return Math.fround(treeSum(values.slice(0, half)) + treeSum(values.slice(half)));
}

const checkScanning =
  (groupSizes: readonly (number | [number, number])[]) =>
  async ({ device, upload, poisoned, random }: Context) => {
    for (const groupSize of groupSizes) {
      const threads = Array.isArray(groupSize) ? groupSize[0] * groupSize[1] : groupSize;
      const maps = affinesOf(randomWords(threads, random));
      // WebGPU may reassociate, so there only exact sums have fixed bits.
      const floats = times(threads, () =>
        device.info.features.ieeeF32 ? Math.fround(random.between(-1, 1)) : random.integer(0, 99),
      );
      const [prefixes, sums] = [poisoned(AFFINE, threads), poisoned(f32, threads)];
      device.launch(
        scanning,
        { prefixes, sums, maps: upload(AFFINE, maps), floats: upload(f32, floats) },
        { groups: 1, groupSize },
      );
      expectValues(
        `of ${threads}, prefixes`,
        await prefixes.read(),
        runningTotals(maps, compose, COMPOSE.identity).slice(0, -1),
      );
      expectValues(
        `of ${threads}, sums`,
        await sums.read(),
        floats.map(() => treeSum(floats)),
      );
    }
  };

/** One check that covers several pieces, under the name of each. */
export const covering = (
  batch: string,
  pieces: readonly string[],
  check: (context: Context) => Promise<void>,
): Case[] =>
  pieces.map((piece) => ({
    address: `library/${piece}/${batch}`,
    batch,
    run: (context) => context.shared(() => check(context)),
  }));

export const libraryGroupCases: readonly Case[] = [
  ...covering(
    'chained',
    ['launchScan', 'lookBack', 'allocSlots', 'loadBlocked', 'storeBlocked', 'scanItems', 'from', 'into'],
    checkChained,
  ),
  ...covering(
    'transposing',
    ['tileOf', 'loadStriped', 'storeStriped', 'stripedToBlocked', 'blockedToStriped', 'computed', 'consumed'],
    checkTransposing,
  ),
  ...covering('scanning', ['groupScan', 'groupReduce'], checkScanning([100])),
  ...thorough(covering('any-group-size', ['groupScan'], checkScanning([1, 2, 37, 96, [8, 6], 256]))),
];
