/** One pass, which scans the number of runs together with the total of the last. */
import {
  type Buffer,
  type DataType,
  helper,
  i32,
  inout,
  input,
  type Kernel,
  type KernelArray,
  kernel,
  output,
  struct,
  u32,
} from '@lockstep-gpu/core';
import { allocSlots, lookBack } from '../group/look-back.ts';
import { complete, groupReduce, groupScan, type Monoid } from '../group/scan.ts';
import { scanFromHeads } from '../group/segments.ts';
import { from, readBlocked, stageTile, tileOf } from '../group/tile.ts';
import { checkBuffers, checkOptionNames, checkShape } from '../operands.ts';
import { OVERWRITTEN, withTemporaries } from '../results.ts';
import { isSerial, itemsWithin, lookBackShare, specialize } from '../specialize.ts';
import { answered } from './lambda.ts';
import { monoidOf, type OperatorOptions } from './operator.ts';
import { bindRuns, type RunOptions } from './select.ts';
import { serialScan } from './serial.ts';

/** Of some items: how many start a run, and the total from the last of those on. */
interface Runs {
  readonly count: number;
  readonly last: unknown;
}

function runsMonoid(plain: Monoid<unknown>): Monoid<Runs> {
  const operator = helper({
    uses: () => [plain, complete],
    body: (left: Runs, right: Runs) => ({
      count: left.count + right.count,
      last: right.count > 0 ? right.last : complete(plain).operator(left.last, right.last),
    }),
  });
  return {
    type: struct({ count: i32, last: plain.type }),
    operator,
    identity: { count: 0, last: plain.identity ?? 0 },
  };
}

type Equals = (before: unknown, key: unknown) => unknown;

const runKernel = specialize((checked, key: DataType, value: DataType, equals: Equals, plain: Monoid<unknown>) => {
  const monoid = runsMonoid(plain);
  const bytes = Math.max(key.size, 4) + plain.type.size;
  const reducer = kernel({
    name: 'reduceByKey',
    params: {
      keys: input(key),
      values: input(value),
      firsts: output(key),
      totals: output(value),
      count: output(i32),
      slots: inout(u32),
    },
    launchBox: (target) => {
      const share = lookBackShare(target, bytes);
      const vt = itemsWithin((share.bytes / bytes) * plain.type.size, plain.type);
      return { default: { nt: share.nt, vt }, javascript: { nt: 1 } };
    },
    groupsWait: true,
    checked,
    uses: () => [
      key,
      equals,
      answered,
      plain,
      monoid,
      complete,
      serialScan,
      tileOf,
      from,
      stageTile,
      readBlocked,
      scanFromHeads,
      groupScan,
      groupReduce,
      lookBack,
    ],
    body(args, gpu, { nt, vt }) {
      const { type, typed, operator, identity } = complete(plain);
      const { keys, values, count, slots } = args;
      const [firsts, totals] = [args.firsts, args.totals] as [KernelArray<unknown>, KernelArray<unknown>];
      const [thread, noKey] = [gpu.localIndex, gpu.cast(key, 0)];
      const startsRun = (i: number) => i === 0 || !answered(equals(keys[i - 1], keys[i]));
      const pad = (i: number) => {
        firsts[i] = noKey;
        totals[i] = identity;
      };

      if (nt === 1) {
        let run = 0;
        for (let start = 0, end = 1; start < keys.length; start = end++, run++) {
          while (end < keys.length && !startsRun(end)) end++;
          firsts[run] = keys[start];
          totals[run] = serialScan(from(values).one, start, end, plain);
        }
        count[0] = run;
        for (; run < keys.length; run++) pad(run);
        return;
      }

      // Find the runs that start among the thread's items.
      const tile = tileOf(keys.length, vt);
      const keyStage: KernelArray<unknown> = gpu.shared(key, nt * vt);
      const stage: KernelArray<unknown> = gpu.shared(type, nt * vt);
      const startsTile = thread === 0 && startsRun(tile.start);
      stageTile(keyStage, from<unknown>(keys), tile, noKey);
      stageTile(stage, from<unknown>(values), tile, identity);
      const [ownKeys, items] = [readBlocked(keyStage, vt), readBlocked(stage, vt)];
      const heads = ownKeys.reduce((bits: number, own, i) => {
        const differs = () => !equals(i > 0 ? ownKeys[i - 1] : keyStage[thread * vt - 1], own);
        const isHead = thread * vt + i < tile.count && (i === 0 && thread === 0 ? startsTile : differs());
        return bits | (isHead ? 1 << i : 0);
      }, 0);
      const own = { count: gpu.popcount(heads), last: scanFromHeads(items, heads, identity, operator)[vt - 1] };
      const { prefix, total } = groupScan(own, monoid);
      gpu.barrier();

      // Pack each run's key, with the total of the run before it.
      let { count: place, last: running } = prefix;
      for (const i of gpu.unroll(vt)) {
        const isHead = (heads & (1 << i)) !== 0;
        if (isHead) [keyStage[place], stage[place]] = [ownKeys[i], running];
        running = isHead ? items[i] : operator(running, items[i]);
        place += isHead ? 1 : 0;
      }
      gpu.barrier();

      const carry = lookBack(slots, total, monoid, (other) => {
        const found = { count: 0, last: identity };
        for (let i = (other * nt + thread) * vt, left = vt; left > 0; i++, left--) {
          const isHead = startsRun(i);
          found.last = isHead ? typed(values[i]) : operator(found.last, values[i]);
          found.count += isHead ? 1 : 0;
        }
        return groupReduce(found, monoid);
      });

      for (let i = thread; i < total.count; i += nt) {
        const run = carry.count + i;
        firsts[run] = keyStage[i];
        if (run > 0) totals[run - 1] = i === 0 ? operator(carry.last, stage[0]) : stage[i];
      }
      // Every item that starts no run pads one place, from the end backwards.
      const padded = keys.length - (tile.start - carry.count);
      for (let i = thread; i < tile.count - total.count; i += nt) pad(padded - 1 - i);
      if (thread === 0 && gpu.groupId.x === gpu.groupCount.x - 1) {
        const all = complete(monoid).operator(carry, total);
        count[0] = all.count;
        totals[all.count - 1] = all.last;
      }
    },
  });
  return { reducer: reducer as Kernel, slotType: monoid.type };
});

/** For `reduceByKey`. */
export interface ReduceByKeyOptions<K extends DataType, V extends DataType>
  extends OperatorOptions<V>,
    Pick<RunOptions<K>, 'equals'> {}

/** `keys` and `values` are as long as the input, and the runs come first. */
export interface ReducedRuns<K extends DataType, V extends DataType> {
  readonly keys: Buffer<K>;
  readonly values: Buffer<V>;
  /** One element: the number of runs. */
  readonly count: Buffer<typeof i32>;
}

/** For each run of equal keys, its first key and its values, combined in order. */
export function reduceByKey<K extends DataType, V extends DataType>(
  keys: Buffer<K>,
  values: Buffer<V>,
  options: ReduceByKeyOptions<K, V> = {},
): ReducedRuns<K, V> {
  checkOptionNames('reduceByKey', options, ['equals', 'operator', 'identity']);
  checkBuffers('reduceByKey', { keys, values: values ?? null });
  checkShape('reduceByKey', 'values', values, [keys.length]);
  const monoid = monoidOf('reduceByKey', values.type, options);
  const equals = bindRuns('reduceByKey', keys, options).mapping.lambda as Equals;
  const { device, length } = keys;
  const { reducer, slotType } = runKernel(keys.type, values.type, equals, monoid);
  const { nt, vt } = reducer.boxFor(device.info);
  const groups = isSerial(device.info) ? Math.min(length, 1) : Math.ceil(length / (nt * vt));
  return withTemporaries((temporary, result) => {
    const firsts = result(device.alloc(keys.type, length, OVERWRITTEN));
    const totals = result(device.alloc(values.type, length, OVERWRITTEN));
    const count = result(device.alloc(i32, 1, length > 0 ? OVERWRITTEN : undefined));
    const slots = temporary(allocSlots(device, slotType, groups, nt));
    device.launch(reducer, { keys, values, firsts, totals, count, slots }, { groups });
    return { keys: firsts, values: totals, count };
  });
}
