/**
 * The kernel library: calls on whole buffers, and the group-level pieces that they are made of.
 * @module kernels
 */
export * from './arrays/index.ts';
export { bulkInsert, bulkRemove } from './device/bulk.ts';
export type { ComparatorOption } from './device/comparator.ts';
export { type CreateWorkOptions, createWork, type Work, type WorkRequest } from './device/create-work.ts';
export { type HistogramOptions, histogram } from './device/histogram.ts';
export {
  type IntervalSources,
  type IntervalTargets,
  intervalExpand,
  intervalGather,
  intervalMove,
  intervalScatter,
} from './device/intervals.ts';
export { innerJoin, type Join } from './device/join.ts';
export type { Inputs, Lambda, LambdaOptions } from './device/lambda.ts';
export { type ItemLambda, loadBalanceSearch, loadBalanceTransform } from './device/load-balance.ts';
export { gather, type Indices, type MapOptions, map, type ScatterOptions, scatter } from './device/map.ts';
export {
  type KeysAndValues,
  type MergeOptions,
  type MergePairsOptions,
  merge,
  mergePairs,
  type SortedSearchOptions,
  sortedSearch,
} from './device/merge.ts';
export { type MergeSortOptions, mergeSort } from './device/merge-sort.ts';
export type { OperatorOptions } from './device/operator.ts';
export { type MapReduceOptions, mapReduce, type ReduceOptions, reduce } from './device/reduce.ts';
export { type ReduceByKeyOptions, type ReducedRuns, reduceByKey } from './device/reduce-by-key.ts';
export { type ScanOptions, scan } from './device/scan.ts';
export { type SegmentedReduceOptions, segmentedReduce } from './device/segmented-reduce.ts';
export { segmentedScan } from './device/segmented-scan.ts';
export { segmentedSort } from './device/segmented-sort.ts';
export {
  compact,
  type FilterOptions,
  partition,
  type RunOptions,
  type Runs,
  runLengthEncode,
  type Selection,
  unique,
} from './device/select.ts';
export { type ArgsortOptions, argsort, type SortOptions, sort } from './device/sort.ts';
export { type CsrMatrix, spmv } from './device/spmv.ts';
export { argmax, argmin, dot, max, min, sum } from './device/statistics.ts';
export type { SpectrumLambda } from './fft/pass.ts';
export { type ConvolveOptions, convolve, type FftOptions, fft, ifft, irfft, rfft } from './fft/transforms.ts';
export { allocSlots, type LaunchScanned, launchScan, lookBack } from './group/look-back.ts';
export {
  type Emit,
  groupMerge,
  groupSort,
  type Less,
  type MergeRuns,
  mergeTile,
  type Pairs,
  serialMerge,
  type Team,
  threadSort,
} from './group/merge.ts';
export { groupMergePath, type MergePath, mergePath, type Stretch, type StretchItems } from './group/merge-path.ts';
export { groupReduce, groupScan, type Monoid, type Operator, type Scanned, scanItems } from './group/scan.ts';
export {
  groupLoadBalance,
  groupSegmentedScan,
  type SegmentedMonoid,
  type Segments,
  type SegmentTile,
  segmented,
  segmentHeads,
  segmentsOf,
  segmentTile,
  TILE_ALIGNMENT,
  type WorkItem,
} from './group/segments.ts';
export {
  blockedToStriped,
  computed,
  consumed,
  from,
  into,
  loadBlocked,
  loadStriped,
  type Sink,
  type Source,
  storeBlocked,
  storeStriped,
  stripedToBlocked,
  type Tile,
  tileOf,
} from './group/tile.ts';
export { type MatmulOptions, matmul } from './matmul/matmul.ts';
export type { Epilogue, MatrixPlace } from './matmul/result.ts';
export type { OutputOption } from './operands.ts';
export { type ProductMatrix, type ProductTile, tileProduct } from './tile-product/tile-product.ts';
