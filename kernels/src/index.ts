export { type CropOptions, crop } from './crop.ts';
export { type MapReduceOptions, mapReduce, type ReduceOptions, reduce } from './device/reduce.ts';
export { type ScanOptions, scan } from './device/scan.ts';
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
