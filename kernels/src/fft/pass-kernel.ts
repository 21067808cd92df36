/** The one kernel behind every transform, made for each shape of pass. */

import { helper, input, kernel, output, type Params, type ReadonlyKernelArray, vec2 } from '@lockstep-gpu/core';
import { volumeOf } from '../extents.ts';
import { specialize } from '../specialize.ts';
import { type Group, type Held, transformLines } from './group.ts';
import { filterLines, loadLines, rowsToColumns, storeLines } from './lines.ts';
import { locate } from './memory.ts';
import { type Arguments, type End, type Filter, type Float, type PassShape, passParams, rowsOfPlanes } from './pass.ts';
import { planStages, type Stage, sharedLength } from './stages.ts';

const elementOf = (type: Float, { format }: End) => (format === 'real' || format === 'pairs' ? type : vec2(type));

/** Loads a tile of whole planes and transforms its rows, leaving each thread with a part of a column. */
const loadColumns = helper({
  uses: () => [loadLines, transformLines, rowsToColumns],
  body(shape: PassShape, stages: Stage[], args: Arguments, columns: Group, first: Stage): Held {
    const rows = { ...columns, tiling: shape.tiling, twiddles: args.$rowTwiddles! };
    const $lines = Math.floor(args.$lines / args.$inner) * (first.count * first.radix);
    const loaded = loadLines(shape, { ...args, $lines }, rows, stages[0]!);
    const transformed = transformLines(rows, stages, loaded, !shape.tiling.isStaged);
    return rowsToColumns(rows, stages[stages.length - 1]!, columns, first, transformed);
  },
});

function layOut(shape: PassShape) {
  const { type, tiling, route, target, rowTiling } = shape;
  const rows = rowsOfPlanes(shape);
  const complexBytes = 2 * type.size;
  const [stages, stagesBack] = planStages(tiling, route, complexBytes) as [Stage[], Stage[]?];
  const channelPitch = Math.max(
    sharedLength(tiling, route, complexBytes, target.format === 'tangled'),
    rows ? sharedLength(rows.tiling, rows.route, complexBytes, true) : 0,
  );
  return {
    stages,
    lastStages: stagesBack ?? stages,
    rows: rows && { shape: rows, stages: planStages(rows.tiling, rows.route, complexBytes)[0]! },
    channelPitch,
    sharedType: tiling.isSplit ? type : vec2(type),
    sharedLength: channelPitch * (tiling.isSplit ? 1 : shape.channels),
    name: [rowTiling, tiling].flatMap((axis) => (axis ? volumeOf(axis.radices) : [])).join('x'),
  };
}

/** Left alone, a fold takes just too many registers for this many threads to share a multiprocessor. */
const FOLDING_THREADS = 512;

export const passKernel = specialize((checked, shape: PassShape, filter: Filter | undefined) => {
  const { type, tiling, source, target } = shape;
  const layout = layOut(shape);
  const nt = tiling.threads * tiling.lines;
  const userParams = typeof filter === 'object' ? filter.params : {};
  return kernel({
    name: `${filter ? 'convolve' : 'fft'}${layout.name}`,
    params: {
      $target: output(elementOf(type, target)),
      $source: input(elementOf(type, source)),
      ...passParams(type),
      ...userParams,
    } as Params,
    launchBox: { default: { nt, occ: shape.isFolded && type.size === 4 ? Math.floor(FOLDING_THREADS / nt) : 0 } },
    checked: checked || Object.values(userParams).some(({ kind }) => kind === 'buffer'),
    uses: () => [shape, filter, layout, locate, loadLines, loadColumns, transformLines, filterLines, storeLines],
    body(params, gpu) {
      const args = params as unknown as Arguments;
      const { stages, lastStages, rows, channelPitch, sharedType, sharedLength } = layout;
      const shared = sharedLength > 0 ? (gpu.shared(sharedType, sharedLength) as Group['shared']) : undefined;
      // Only the filter's own arrays need checks.
      for (const array of [shared, args.$source, args.$target, args.$twiddles, args.$roots]) {
        if (array) gpu.unchecked(array as ReadonlyKernelArray<unknown>);
      }
      // With no barrier between them, a repeated line's loads would race with its stores.
      if (!shared && !locate(shape, args, stages[0]!.seating).exists) return;

      const group = { tiling: shape.tiling, twiddles: args.$twiddles, shared, channelPitch };
      const loaded = rows
        ? loadColumns(rows.shape, rows.stages, args, group, stages[0]!)
        : loadLines(shape, args, group, stages[0]!);
      const spectrum = transformLines(group, stages, loaded, !rows && !shape.tiling.isStaged);
      const result = filter
        ? transformLines(group, lastStages, filterLines(shape, args, lastStages[0]!, filter, spectrum), false)
        : spectrum;
      storeLines(shape, args, group, lastStages[lastStages.length - 1]!, result);
    },
  });
});
