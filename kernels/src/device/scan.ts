import { type Buffer, type DataType, inout, input, type KernelArray, kernel, output, u32 } from '@lockstep-gpu/core';
import { allocSlots, launchScan } from '../group/look-back.ts';
import { complete, type Monoid, scanItems } from '../group/scan.ts';
import {
  from,
  into,
  loadQuads,
  readBlocked,
  stageTile,
  storeQuads,
  tileOf,
  unstageTile,
  writeBlocked,
} from '../group/tile.ts';
import { checkBuffers, checkKind, checkOptionNames, checkShape, checkType, type OutputOption } from '../operands.ts';
import { produce, withTemporaries } from '../results.ts';
import { isSharedScarce, itemsWithin, lookBackShare, specialize } from '../specialize.ts';
import { monoidOf, type OperatorOptions } from './operator.ts';

const scanKernel = specialize((checked, type: DataType, monoid: Monoid<unknown>, inclusive: boolean) =>
  kernel({
    name: 'scan',
    params: { out: output(type), items: input(type), slots: inout(u32) },
    launchBox: (target) => {
      const { nt, bytes } = lookBackShare(target, type.size);
      const box = { nt, vt: itemsWithin(bytes, type), width: 1 };
      const inQuads = isSharedScarce(target) && type.kind === 'scalar';
      return { default: inQuads ? { nt, vt: itemsWithin(240, type), width: 4 } : box };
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
      loadQuads,
      storeQuads,
      readBlocked,
      writeBlocked,
      launchScan,
      scanItems,
    ],
    body({ out, items, slots }, gpu, { nt, vt, width }) {
      const { type, typed, operator, identity } = complete(monoid);
      const [source, sink] = [from<unknown>(items), into<unknown>(out)];
      const tile = tileOf(items.length, vt);
      const thread = gpu.localId.x;

      // An element of the stage stands for `width` items. If that is four, they wait in registers.
      const rows = vt / width;
      const stage: KernelArray<unknown> = gpu.shared(type, nt * rows);
      const quads = width === 4 ? loadQuads(source, tile, identity) : undefined;
      if (quads) {
        for (const row of gpu.unroll(rows)) stage[row * nt + thread] = quads[row]!.reduce(operator);
        gpu.barrier();
      } else stageTile(stage, source, tile, identity);

      const { carry, prefix } = launchScan(slots, readBlocked(stage, rows).reduce(operator), monoid, (other) => {
        const first = (other * nt + thread) * vt;
        const lanes = gpu.unroll(width);
        const elementAt = (i: number) => lanes.map((lane) => typed(items[i + lane])).reduce(operator);
        let total = elementAt(first);
        for (let i = first + width; i < first + vt; i += width) total = operator(total, elementAt(i));
        return total;
      });

      // Reading the stage again spares the registers that would hold it during the look-back.
      writeBlocked(stage, scanItems(readBlocked(stage, rows), operator(carry, prefix), operator, inclusive && !quads));
      if (quads) {
        gpu.barrier();
        storeQuads(sink, tile, (row) => scanItems(quads[row]!, stage[row * nt + thread], operator, inclusive));
      } else unstageTile(stage, sink, tile);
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
  checkKind('scan', 'inclusive', inclusive, 'boolean');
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
