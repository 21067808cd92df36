export { type CropOptions, crop } from './crop.ts';
export { type HistogramOptions, histogram } from './device/histogram.ts';
export type { Inputs, Lambda, LambdaOptions } from './device/lambda.ts';
export { gather, type Indices, type MapOptions, map, type ScatterOptions, scatter } from './device/map.ts';
export type { OperatorOptions } from './device/operator.ts';
export { type MapReduceOptions, mapReduce, type ReduceOptions, reduce } from './device/reduce.ts';
export { type ScanOptions, scan } from './device/scan.ts';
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
export { argmax, argmin, dot, max, min, sum } from './device/statistics.ts';
export { allocSlots, type LaunchScanned, launchScan, lookBack } from './group/look-back.ts';
export { groupReduce, groupScan, type Monoid, type Operator, type Scanned, scanItems } from './group/scan.ts';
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
export { type MatmulOptions, matmul } from './matmul.ts';
export { mul } from './mul.ts';
export type { OutputOption } from './operands.ts';
