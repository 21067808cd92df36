/** What the calls that take segments have in common. */
import { type BodyParams, type DataType, helper, i32, input, type Params, u32 } from '@lockstep-gpu/core';
import { type Segments, segmentStretch, segmentsOf, TILE_ALIGNMENT } from '../group/segments.ts';
import { checkCounts, checkType, refuse } from '../operands.ts';
import { isSerial } from '../specialize.ts';
import type { Indices } from './map.ts';
import { launchStretches, type StretchKernels, splitKernel, tileSize } from './stretches.ts';

/** Checks what can be known without reading the offsets, and returns the number of segments. */
export function checkOffsets(call: string, offsets: Indices, items: number): number {
  checkType(call, 'offsets', offsets, i32, u32);
  const segments = offsets.length - 1;
  if (segments < Math.min(items, 1)) {
    const fix = 'Give the start of each segment, and then the number of items.';
    throw refuse(call, `\`offsets\` has ${offsets.length} elements, which is too few for ${items} items. ${fix}`);
  }
  checkCounts(call, { 'the number of items and segments together': items + segments });
  return segments;
}

const pathParams = (type: DataType) => ({ $offsets: input(type as typeof i32), $items: i32, $steps: i32 });
export type PathArguments = BodyParams<ReturnType<typeof pathParams>>;

export const givenSegments = helper({
  uses: () => [segmentsOf],
  body: ({ $offsets, $items }: PathArguments): Segments => segmentsOf($offsets, $items),
});

/** The parameters that describe segments by a buffer of `type`, and the kernel that splits their path. */
export function segmentPath(type: DataType, read = givenSegments) {
  const params = pathParams(type) satisfies Params;
  const stretchOf = helper({
    uses: () => [read, segmentStretch],
    body: (args: PathArguments, index: number) => segmentStretch(read(args), args.$steps, index),
  });
  return { params, splitter: splitKernel(params, stretchOf) };
}

export interface SegmentLaunch {
  readonly offsets: Indices;
  readonly segments: number;
  readonly items: number;
}

const stepsOf = ({ worker }: StretchKernels, { device }: Indices) => tileSize(worker, device) - TILE_ALIGNMENT;

/** On a serial device, one group walks all the segments. */
export const countTiles = (kernels: StretchKernels, { offsets, segments, items }: SegmentLaunch): number =>
  isSerial(offsets.device.info) ? Math.min(segments, 1) : Math.ceil((segments + items) / stepsOf(kernels, offsets));

/** Launches a worker that calls `segmentTile`. */
export function launchTiles(kernels: StretchKernels, launch: SegmentLaunch, work: object): void {
  const { offsets, items } = launch;
  const path = { $offsets: offsets, $items: items, $steps: stepsOf(kernels, offsets) };
  launchStretches(offsets.device, kernels, path, work, countTiles(kernels, launch));
}
