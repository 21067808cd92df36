import { type Buffer, type DataType, inout, input, type KernelArray, kernel, output, u32 } from '@lockstep-gpu/core';
import { allocSlots, launchScan } from '../group/look-back.ts';
import { complete, type Monoid, scanItems } from '../group/scan.ts';
import { from, into, readBlocked, stageTile, tileOf, unstageTile, writeBlocked } from '../group/tile.ts';
import { checkBuffers, checkOptionNames, checkShape, checkType, type OutputOption } from '../operands.ts';
import { produce, withTemporaries } from '../results.ts';
import { itemsWithin, lookBackShare, specialize } from '../specialize.ts';
import { monoidOf, type OperatorOptions } from './operator.ts';

const scanKernel = specialize((checked, type: DataType, monoid: Monoid<unknown>, inclusive: boolean) =>
  kernel({
    name: 'scan',
    params: { out: output(type), items: input(type), slots: inout(u32) },
    launchBox: (target) => {
      const { nt, bytes } = lookBackShare(target, type.size);
      return { default: { nt, vt: itemsWithin(bytes, type) } };
    },
    groupsWait: true,
    checked,
    uses: () => [
      monoid,
      inclusive,
      complete,
      tileOf,
      from,
      into,
      stageTile,
      unstageTile,
      readBlocked,
      writeBlocked,
      launchScan,
      scanItems,
    ],
    body({ out, items, slots }, gpu, { nt, vt }) {
      const { type, operator, identity } = complete(monoid);
      const stage: KernelArray<unknown> = gpu.shared(type, nt * vt);
      const tile = tileOf(items.length, vt);
      stageTile(stage, from<unknown>(items), tile, identity);

      const { carry, prefix } = launchScan(slots, readBlocked(stage, vt).reduce(operator), monoid, (other) => {
        const first = (other * nt + gpu.localId.x) * vt;
        let total: unknown = items[first];
        for (let i = first + 1; i < first + vt; i++) total = operator(total, items[i]);
        return total;
      });

      // Reading the stage again spares the registers that would hold the items during the look-back.
      writeBlocked(stage, scanItems(readBlocked(stage, vt), operator(carry, prefix), operator, inclusive));
      unstageTile(stage, into<unknown>(out), tile);
    },
  }),
);

/** For `scan` and `segmentedScan`. */
export interface ScanOptions<T extends DataType> extends OperatorOptions<T>, OutputOption<T> {
  /** Whether each result takes in its own element, or only those before it, which is the default. */
  readonly inclusive?: boolean | undefined;
}

/** Running totals: `out[i]` combines the elements before `i`, in order. */
export function scan<T extends DataType>(items: Buffer<T>, options: ScanOptions<T> = {}): Buffer<T> {
  checkOptionNames('scan', options, ['inclusive', 'operator', 'identity', 'out']);
  const { out, inclusive } = options;
  checkBuffers('scan', { items, out });
  checkType('scan', 'out', out, items.type);
  checkShape('scan', 'out', out, [items.length]);
  const { device, length } = items;
  const monoid = monoidOf('scan', items.type, options);
  const scanner = scanKernel(items.type, monoid, Boolean(inclusive));
  const { nt, vt } = scanner.boxFor(device.info, length);
  return produce(items, length, out, [items], (result) =>
    withTemporaries((temporary) => {
      const slots = temporary(allocSlots(device, monoid.type, Math.ceil(length / (nt * vt)), nt));
      device.launch(scanner, { out: result, items, slots }, { items: length });
    }),
  );
}
