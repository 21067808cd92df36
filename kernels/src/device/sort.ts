import { type Buffer, type DataType, helper, i32, type Kernel, type ScalarType } from '@lockstep-gpu/core';
import {
  checkBuffers,
  checkKind,
  checkOperands,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  refuse,
} from '../operands.ts';
import { OVERWRITTEN, produce, withTemporaries } from '../results.ts';
import { specialize } from '../specialize.ts';
import { countBins } from './count-bins.ts';
import { bindMapping } from './lambda.ts';
import { gather } from './map.ts';
import { digitBits, digitOf, type Order, sortTileKernel, sweepKernel } from './radix-kernels.ts';

/** A thread's share of the tile, in bytes, in the kernels that sort a whole input with one group. */
const TILE_SHARES = [32, 96];

/** From this length on, large tiles are enough to keep a GPU busy. They write longer runs, which is faster. */
const FILLS_DEVICE = 2 ** 21;

/** A key's bin in each pass's digit counts. */
const binsOf = specialize((_, order: Order, bits: number) => {
  const passes = Array.from({ length: (8 * order.type.size) / bits }, (_, pass) => pass);
  return helper({
    uses: () => [order, bits, passes, digitOf],
    body: (key: number) => passes.map((pass) => (pass << bits) + digitOf(order, key, pass * bits, bits)),
  });
});

/** As the kernels take them. */
interface Items {
  readonly keys: Buffer<ScalarType>;
  readonly values?: Buffer | undefined;
  readonly sortedKeys?: Buffer | undefined;
  readonly sortedValues?: Buffer | undefined;
}

function radixSort(items: Items, descending: boolean): void {
  const { keys, values, sortedKeys, sortedValues } = items;
  const { device, type, length } = keys;
  const order = { type, descending };
  for (const share of TILE_SHARES) {
    const sorter = sortTileKernel(order, sortedValues?.type, share) as Kernel;
    const { nt, vt } = sorter.boxFor(device.info);
    if (length > nt * vt) continue;
    device.launch(sorter, { ...items }, { items: length });
    return;
  }

  const sweep = sweepKernel(order, sortedValues?.type, length < FILLS_DEVICE ? 64 : 144) as Kernel;
  const { nt, vt } = sweep.boxFor(device.info, length);
  const bits = digitBits(device.info);
  const passes = (8 * type.size) / bits;
  const [bins, table] = [passes << bits, (Math.ceil(length / (nt * vt)) + 1) << bits];
  withTemporaries((temporary) => {
    const state = temporary(device.alloc(i32, bins + 2 * table));
    countBins(bindMapping('sort', keys, binsOf(order, bits)), 'several', state, bins);

    // The items swap sides at each pass, and the last pass writes the second side.
    const like = (buffer: Buffer | undefined) => buffer && temporary(device.alloc(buffer.type, length, OVERWRITTEN));
    const sides = [
      { keys: passes > 1 ? like(keys) : undefined, values: passes > 1 ? like(sortedValues) : undefined },
      { keys: sortedKeys ?? (passes > 2 ? like(keys) : undefined), values: sortedValues },
    ];
    // A single pass cannot read what it writes.
    const apart = (buffer: Buffer | undefined) =>
      passes === 1 && sortedKeys ? like(buffer)?.copyFrom(buffer!) : buffer;
    let source = { keys: apart(keys), values: apart(values) };
    for (let pass = 0; pass < passes; pass++) {
      const target = sides[(passes - pass) % 2]!;
      const [rows, nextRows] = pass % 2 === 0 ? [bins, bins + table] : [bins + table, bins];
      const [{ keys, values }, { keys: sortedKeys, values: sortedValues }, shift] = [source, target, pass * bits];
      device.launch(sweep, { keys, values, sortedKeys, sortedValues, state, shift, rows, nextRows }, { items: length });
      source = target;
    }
  });
}

/** For `sort`. */
export interface SortOptions {
  /** Moved along with their keys. Of any type. */
  readonly values?: Buffer | undefined;
  readonly descending?: boolean | undefined;
}

/** Sorts in place, and gives back `keys`. Equal keys keep their order; -0 is below 0; NaN is last in both directions. */
export function sort<T extends ScalarType>(keys: Buffer<T>, options: SortOptions = {}): Buffer<T> {
  checkOptionNames('sort', options, ['values', 'descending']);
  const { values, descending } = options;
  checkKind('sort', 'descending', descending, 'boolean');
  checkOperands('sort', { keys }, undefined);
  checkBuffers('sort', { keys, values });
  checkShape('sort', 'values', values, [keys.length]);
  if (values?.overlaps(keys)) throw refuse('sort', '`values` overlaps `keys`. Give it memory of its own.');
  const type: DataType | undefined = values?.type;
  if (!values || type?.kind === 'scalar') {
    radixSort({ keys, values, sortedKeys: keys, sortedValues: values }, Boolean(descending));
  } else {
    // Vectors and structs move once, after their indices have been sorted.
    keys.device.scope(() => {
      const indices = keys.device.alloc(i32, keys.length, OVERWRITTEN);
      radixSort({ keys, sortedKeys: keys, sortedValues: indices }, Boolean(descending));
      gather(values, indices, { out: values });
    });
  }
  return keys;
}

/** For `argsort`. */
export interface ArgsortOptions extends OutputOption<typeof i32> {
  readonly descending?: boolean | undefined;
}

/** The indices of the keys in the order that `sort` would give them. The keys stay as they are. */
export function argsort(keys: Buffer<ScalarType>, options: ArgsortOptions = {}): Buffer<typeof i32> {
  checkOptionNames('argsort', options, ['descending', 'out']);
  const { out, descending } = options;
  checkKind('argsort', 'descending', descending, 'boolean');
  checkOperands('argsort', { keys }, undefined);
  checkBuffers('argsort', { keys, out });
  checkType('argsort', 'out', out, i32);
  checkShape('argsort', 'out', out, [keys.length]);
  return produce({ device: keys.device, type: i32 }, keys.length, out, [keys], (sortedValues) =>
    radixSort({ keys, sortedValues }, Boolean(descending)),
  );
}
