/**
 * Inserting and removing at many places at once. The places cut the result into segments, and an element's segment tells
 * how far it has moved.
 */
import { type Buffer, type DataType, gpu, helper, i32, input, output, u32 } from '@lockstep-gpu/core';
import type { Segments } from '../group/segments.ts';
import { checkBuffers, checkCounts, checkShape, checkType, type OutputOption, outOf, refuse } from '../operands.ts';
import { produce } from '../results.ts';
import { specialize } from '../specialize.ts';
import { balancedKernels, writeOut } from './load-balance.ts';
import type { Indices } from './map.ts';
import { launchTiles, type PathArguments } from './offsets.ts';

/** Each of the sorted `$offsets` ends a segment of the result. Inserted elements come last in theirs. */
const segmentsBetween = (inserting: boolean) => {
  const complaint = inserting
    ? '`indices` must never decrease, and must be from 0 to the number of items'
    : '`indices` must increase, and must be indices of the items';
  return helper({
    uses: () => [gpu, inserting, complaint],
    body: ({ $offsets: indices, $items: items }: PathArguments): Segments => ({
      count: indices.length + 1,
      items,
      offset(segment) {
        if (segment === 0) return 0;
        if (segment > indices.length) return items;
        return gpu.i32(indices[segment - 1]!) + (inserting ? segment : 1 - segment);
      },
      shortest: (segment) => (inserting && segment < indices.length ? 1 : 0),
      complaint,
    }),
  });
};

const removeKernels = specialize((_, type: DataType, indexType: DataType) =>
  balancedKernels(
    {
      name: 'bulkRemove',
      params: { items: input(type), out: output(type) },
      checked: false,
      segments: segmentsBetween(false),
      reads: { type, read: (index, segment, _rank, { items }) => items[index + segment] },
      write: writeOut,
    },
    indexType,
  ),
);

const insertKernels = specialize((_, type: DataType, indexType: DataType) =>
  balancedKernels(
    {
      name: 'bulkInsert',
      params: { items: input(type), inserted: input(type), out: output(type) },
      checked: false,
      segments: segmentsBetween(true),
      reads: {
        type,
        read(index, segment, _rank, { items, inserted, $offsets: indices }) {
          const source = index - segment;
          if (segment < indices.length && source === indices[segment]) return inserted[segment];
          // Only bad indices, which fail the launch, lead outside the items.
          return source >= 0 && source < items.length ? items[source] : inserted[0];
        },
      },
      write: writeOut,
    },
    indexType,
  ),
);

function checkBulk(call: string, items: Buffer, indices: Indices, out: Buffer | undefined): void {
  checkBuffers(call, { items, indices: indices ?? null, out });
  checkType(call, 'indices', indices, i32, u32);
  checkType(call, 'out', out, items.type);
}

/** `items` without those at `indices`, which increase. */
export function bulkRemove<T extends DataType>(
  items: Buffer<T>,
  indices: Indices,
  options: OutputOption<T> = {},
): Buffer<T> {
  const out = outOf('bulkRemove', options);
  const call = 'bulkRemove';
  checkBulk(call, items, indices, out);
  const length = items.length - indices.length;
  if (length < 0) throw refuse(call, `there are ${indices.length} \`indices\`, but only ${items.length} \`items\``);
  checkCounts(call, { 'the number of items, plus one': items.length + 1 });
  checkShape(call, 'out', out, [length]);
  const launch = { offsets: indices, segments: indices.length + 1, items: length };
  return produce(items, length, out, [items, indices], (out) =>
    launchTiles(removeKernels(items.type, indices.type), launch, { items, out }),
  );
}

/** `items` with each `inserted[i]` put before the one at `indices[i]`. The indices never decrease. */
export function bulkInsert<T extends DataType>(
  items: Buffer<T>,
  indices: Indices,
  inserted: Buffer<T>,
  options: OutputOption<T> = {},
): Buffer<T> {
  const out = outOf('bulkInsert', options);
  const call = 'bulkInsert';
  checkBulk(call, items, indices, out);
  checkBuffers(call, { items, inserted: inserted ?? null });
  checkType(call, 'inserted', inserted, items.type);
  checkShape(call, 'inserted', inserted, [indices.length]);
  const length = items.length + indices.length;
  checkCounts(call, { 'the number of results and indices together': length + indices.length + 1 });
  checkShape(call, 'out', out, [length]);
  const launch = { offsets: indices, segments: indices.length + 1, items: length };
  return produce(items, length, out, [items, indices, inserted], (out) =>
    launchTiles(insertKernels(items.type, indices.type), launch, { items, inserted, out }),
  );
}
