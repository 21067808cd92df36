/** The kernels of a least-significant-digit radix sort: one pass of onesweep (Adinets and Merrill, 2022), or one tile. */
import {
  type DataType,
  gpu,
  helper,
  i32,
  inout,
  input,
  type KernelArray,
  kernel,
  optional,
  output,
  type ReadonlyKernelArray,
  type ScalarType,
  type Target,
} from '@lockstep-gpu/core';
import { PATIENCE } from '../group/look-back.ts';
import { countDigits, rankOrder, takePlace } from '../group/rank.ts';
import { groupScan } from '../group/scan.ts';
import { type Tile, tileOf } from '../group/tile.ts';
import { isSerial, isSharedScarce, specialize } from '../specialize.ts';
import { limitsOf } from './statistics.ts';

/** TypeScript has no arithmetic generic over number and bigint, so bodies are checked for these. */
type Key = ScalarType<'f32'>;
type Value = ScalarType<'i32'>;

export interface Order {
  readonly type: ScalarType;
  readonly descending: boolean;
}

/** The `bits` bits from `shift` on of an unsigned integer that rises with a key's place in the order. NaN is last. */
export const digitOf = helper({
  uses: () => [gpu],
  body({ type, descending }: Order, key: number, shift: number, bits: number): number {
    const isFloat = type.name === 'f16' || type.name === 'f32' || type.name === 'f64';
    const isSigned = type.name === 'i8' || type.name === 'i16' || type.name === 'i32' || type.name === 'i64';
    const wide = type.size === 8 ? gpu.bitcast(gpu.u64, key) : 0n;
    const narrow = type.name === 'f16' ? gpu.bitcast(gpu.u16, key) : key;
    const top = type.size === 8 ? gpu.u32(wide >> 32n) : gpu.bitcast(gpu.u32, narrow);
    const sign = 2 ** Math.min(8 * type.size - 1, 31);

    // Negative floats have all their bits flipped, and other signed keys their sign bit.
    const flip = isFloat && (top & sign) !== 0 ? -1 : 0;
    const high = top ^ (flip | (isFloat || isSigned ? sign : 0));
    const word = type.size === 8 && shift < 32 ? gpu.u32(wide) ^ flip : high;
    const mask = (1 << bits) - 1;
    const digit = ((word >>> shift) ^ (descending ? mask : 0)) & mask;
    return isFloat && Number.isNaN(key) ? mask : digit;
  },
});

/** A key that no other comes after. */
const lastKey = ({ type, descending }: Order) =>
  (type.name.startsWith('f') ? Number.NaN : limitsOf(type)[descending ? 0 : 1]) as number;

/** The thread's items at `places` in the tile, with `padding` past its end. */
const loadPlaces = helper({
  uses: () => [gpu],
  body(array: ReadonlyKernelArray<number>, { start, count, vt }: Tile, places: number[], padding: number): number[] {
    if (count === gpu.groupSize.x * vt) return places.map((i) => array[start + i]!);
    return places.map((i) => (i < count ? array[start + i]! : gpu.cast(gpu.typeOf(array), padding)));
  },
});

const bytesOf = ({ type }: Order, value: DataType | undefined) =>
  Math.max(type.size, 4) + (value ? Math.max(value.size, 4) : 0);

/** Ballots pay where they are one instruction and 32 wide. */
export const digitBits = (target: Target): number => (target.features.subgroupSize === 32 && !isSerial(target) ? 8 : 4);

function sortBox(target: Target, itemBytes: number, mostBytes: number) {
  const bits = digitBits(target);
  const [nt, width] = bits === 8 ? [256, 32] : [isSerial(target) ? 16 : 64, 1];
  const counterBytes = 4 * ((nt / width + 3) << bits);
  const bytes = Math.min(mostBytes, (target.limits.maxSharedBytes - counterBytes - 1024) / nt);
  return { nt, vt: Math.max(1, Math.floor(bytes / itemBytes)), bits, width };
}

/** A thread's share of a stage that leaves room for a second group, where shared memory is scarce. */
const SCARCE_STAGE_BYTES = 56;

/** Of a thread's `vt` items, `staged` are in shared memory at a time. */
function sweepBox(target: Target, { type }: Order, value: DataType | undefined, mostBytes: number) {
  const itemBytes = Math.max(4, type.size, value?.size ?? 0);
  const isScarce = isSharedScarce(target);
  const box = sortBox(target, itemBytes, isScarce ? SCARCE_STAGE_BYTES : mostBytes);
  const rounds = isScarce && mostBytes >= 2 * SCARCE_STAGE_BYTES ? (value ? 2 : 3) : 1;
  return { ...box, vt: rounds * box.vt, staged: box.vt, reach: value ? 1 : 2 };
}

/** Values that are not given, but are asked for, are the keys' indices. */
const sortParams = ({ type }: Order, value: DataType = i32) => ({
  keys: input(type as Key),
  values: optional(input(value as Value)),
  sortedKeys: optional(output(type as Key)),
  sortedValues: optional(output(value as Value)),
});

/** Sorts a whole input of at most one tile. `mostBytes` caps a thread's share. The outputs may be the inputs. */
export const sortTileKernel = specialize((_, order: Order, value: DataType | undefined, mostBytes: number) => {
  const padding = lastKey(order);
  return kernel({
    name: 'sortTile',
    params: sortParams(order, value),
    launchBox: (target) => ({ default: sortBox(target, bytesOf(order, value), mostBytes) }),
    checked: false,
    uses: () => [order, padding, tileOf, rankOrder, loadPlaces, digitOf, countDigits, takePlace],
    body({ keys, values, sortedKeys, sortedValues }, gpu, box) {
      const { nt, vt, bits } = box;
      const tile = tileOf(keys.length, vt, 0);
      const places = rankOrder(box, vt);
      const keyStage = gpu.shared(gpu.typeOf(keys), nt * vt);
      const valueStage = sortedValues && gpu.shared(gpu.typeOf(sortedValues), nt * vt);
      let ownKeys = loadPlaces(keys, tile, places, padding);
      let ownValues = values ? loadPlaces(values, tile, places, 0) : places;

      for (let shift = 0; shift < 8 * order.type.size; shift += bits) {
        const digits = ownKeys.map((key) => digitOf(order, key, shift, bits));
        const counters = countDigits(box, digits);
        for (const step of gpu.unroll(vt)) {
          const place = takePlace(box, counters, digits[step]!);
          keyStage[place] = ownKeys[step]!;
          if (valueStage) valueStage[place] = ownValues[step]!;
        }
        gpu.barrier();
        ownKeys = places.map((i) => keyStage[i]!);
        if (valueStage) ownValues = places.map((i) => valueStage[i]!);
      }

      for (let i = gpu.localId.x; i < tile.count; i += nt) {
        if (sortedKeys) sortedKeys[i] = keyStage[i]!;
        if (sortedValues) sortedValues[i] = valueStage![i]!;
      }
    },
  });
});

/** A shared array that holds scalars of up to `size` bytes, of one type after another. */
const wordStage = helper({
  uses: () => [gpu],
  body(size: number, length: number) {
    const words = gpu.shared(gpu.u32, Math.ceil(size / 4) * length);
    const placesOf = (type: DataType, i: number) =>
      gpu.unroll(Math.ceil(type.size / 4)).map((word) => word * length + i);
    return {
      read: (type: DataType, i: number) =>
        gpu.fromWords(
          type,
          placesOf(type, i).map((place) => words[place]!),
        ) as number,
      write(type: DataType, i: number, item: number) {
        gpu.toWords(type, item).forEach((word, n) => {
          words[n * length + i] = word;
        });
      },
    };
  },
});

/** Small numbers of `bits` bits each, several to a register. */
const packed = helper({
  uses: () => [gpu],
  body: (fields: number[], bits: number): number[] =>
    gpu
      .unroll(0, fields.length, 32 / bits)
      .map((first) => fields.slice(first, first + 32 / bits).reduce((word, field, n) => word + (field << (n * bits)))),
});

const unpack = (words: number[], index: number, bits: number): number =>
  (words[Math.floor((index * bits) / 32)]! >> ((index * bits) % 32)) & ((1 << bits) - 1);

/** Marks a status word that counts all tiles up to its own. Other words are a tile's own count plus one, or zero. */
const INCLUSIVE = -(2 ** 31);

/**
 * Where the items of this thread's digit start in the output, for the group's tile. `state` has a row of status words
 * for each tile from `rows` on, after one for the digits' own starts. The group walks back through them, `reach` at a
 * time, and fills in with `missingRow` any that it has waited too long for.
 */
const lookBackByDigit = helper({
  uses: () => [gpu, PATIENCE, INCLUSIVE],
  body(state: KernelArray<number>, rows: number, radix: number, reach: number, missingRow: (row: number) => number) {
    const digit = gpu.localId.x;
    const stalled = gpu.shared(gpu.i32, 1);
    let row = digit < radix ? gpu.groupId.x : -1;
    let start = 0;
    let patience = gpu.groupId.x === 0 ? 1 : PATIENCE;
    for (;;) {
      if (digit === 0) stalled[0] = -1;
      gpu.barrier();
      for (let polls = 0; row >= 0 && polls < patience; ) {
        const words = gpu
          .unroll(reach)
          .map((back) => gpu.atomicLoad(state, rows + Math.max(row - back, 0) * radix + digit));
        let isOpen = true;
        for (const word of words) {
          isOpen &&= word !== 0;
          start += isOpen ? (word < 0 ? word - INCLUSIVE : word - 1) : 0;
          row = isOpen ? (word < 0 ? -1 : row - 1) : row;
          isOpen &&= word > 0;
        }
        polls += words[0] === 0 ? 1 : 0;
      }
      if (row >= 0) gpu.atomicMax(stalled, 0, row);
      gpu.barrier();
      const missing = gpu.uniform(digit === 0 ? stalled[0]! : 0);
      if (missing < 0) return start;
      const word = missingRow(missing);
      if (digit < radix) gpu.atomicCompareExchange(state, rows + missing * radix + digit, 0, word);
      patience = 1;
    }
  },
});

/**
 * Orders the items by the digit at `shift`. `state` starts with every pass's digit counts. Of its two tables of status
 * words, a pass uses the one at `rows` and clears the one at `nextRows`.
 */
export const sweepKernel = specialize((_, order: Order, value: DataType | undefined, mostBytes: number) => {
  const padding = lastKey(order);
  return kernel({
    name: 'sort',
    params: { ...sortParams(order, value), state: inout(i32), shift: i32, rows: i32, nextRows: i32 },
    launchBox: (target) => ({ default: sweepBox(target, order, value, mostBytes) }),
    groupsWait: true,
    checked: false,
    uses: () => [
      order,
      padding,
      INCLUSIVE,
      tileOf,
      rankOrder,
      loadPlaces,
      digitOf,
      countDigits,
      takePlace,
      groupScan,
      lookBackByDigit,
      value,
      wordStage,
      packed,
      unpack,
    ],
    body({ keys, values, sortedKeys, sortedValues, state, shift, rows, nextRows }, gpu, box) {
      const { nt, vt, bits, reach, staged } = box;
      const radix = 1 << bits;
      const thread = gpu.localId.x;
      const ownsDigit = thread < radix;
      const status = (gpu.groupId.x + 1) * radix + thread;
      const tile = tileOf(keys.length, vt);
      const places = rankOrder(box, vt);
      const digit = (key: number) => digitOf(order, key, shift, bits);

      // Count first, so that later tiles need not wait for the ranking. Padding spoils only the last tile's counts.
      const ownKeys = loadPlaces(keys, tile, places, padding);
      const counters = countDigits(
        box,
        ownKeys.map((key) => digit(key)),
      );
      const digitStart = ownsDigit ? counters[thread]! : 0;
      const digitCount = (thread < radix - 1 ? counters[thread + 1]! : nt * vt) - digitStart;
      if (ownsDigit) {
        gpu.atomicStore(state, rows + status, digitCount + 1);
        state[nextRows + status] = 0;
        if (gpu.groupId.x === 0) state[nextRows + thread] = 0;
      }
      gpu.barrier();

      // Sort the keys in shared memory. With a shift that the compiler cannot recognise, their digits are worked out
      // again and not kept in registers.
      const stage = wordStage(Math.max(order.type.size, value?.size ?? 0), nt * staged);
      const put = (type: DataType, place: number, item: number) => {
        if (staged === vt || gpu.u32(place) < nt * staged) stage.write(type, place, item);
      };
      const sameShift = gpu.uniform(shift);
      const ranks = ownKeys.map((key) => {
        const rank = takePlace(box, counters, digitOf(order, key, sameShift, bits));
        put(order.type, rank, key);
        return rank;
      });
      const packedRanks = packed(ranks, 16);

      const offsets = gpu.shared(gpu.i32, radix);
      const start = lookBackByDigit(state, rows, radix, reach, (row) => {
        if (row === 0)
          return groupScan(ownsDigit ? state[Math.floor(shift / bits) * radix + thread]! : 0).prefix | INCLUSIVE;
        if (ownsDigit) offsets[thread] = 1;
        gpu.barrier();
        for (let i = thread; i < nt * vt; i += nt) gpu.atomicAdd(offsets, digit(keys[(row - 1) * nt * vt + i]!), 1);
        gpu.barrier();
        return ownsDigit ? offsets[thread]! : 0;
      });
      if (ownsDigit) {
        gpu.atomicStore(state, rows + status, (start + digitCount) | INCLUSIVE);
        offsets[thread] = start - digitStart;
      }
      gpu.barrier();

      // Each digit's keys go out as one run, `staged` rows of the tile at a time, and then the values take the same way.
      const firstRows = gpu.unroll(0, vt, staged);
      const restage = (type: DataType, items: number[], first: number) => {
        gpu.barrier();
        for (const step of gpu.unroll(vt)) put(type, unpack(packedRanks, step, 16) - first * nt, items[step]!);
        gpu.barrier();
      };
      const isWholeTile = tile.count === nt * vt;
      const packedDigits = firstRows.map((first) => {
        if (first > 0) restage(order.type, ownKeys, first);
        const storeKeys = (isWhole: boolean) =>
          packed(
            gpu.unroll(Math.min(staged, vt - first)).map((step) => {
              const i = (first + step) * nt + thread;
              const key = stage.read(order.type, step * nt + thread);
              if (sortedKeys && (isWhole || i < tile.count)) sortedKeys[offsets[digit(key)]! + i] = key;
              return digit(key);
            }),
            8,
          );
        return isWholeTile ? storeKeys(true) : storeKeys(false);
      });
      if (!value || !sortedValues) return;

      const ownValues = values ? loadPlaces(values, tile, places, 0) : places.map((i) => tile.start + i);
      for (const first of firstRows) {
        restage(value, ownValues, first);
        const storeValues = (isWhole: boolean) => {
          for (const step of gpu.unroll(Math.min(staged, vt - first))) {
            const i = (first + step) * nt + thread;
            const own = unpack(packedDigits[first / staged]!, step, 8);
            if (isWhole || i < tile.count) sortedValues[offsets[own]! + i] = stage.read(value, step * nt + thread);
          }
        };
        if (isWholeTile) storeValues(true);
        else storeValues(false);
      }
    },
  });
});
