/** The launch boxes that ship with matmul, and what each was measured to do. */
import type { DeviceInfo } from '@lockstep-gpu/core';
import type { PortableTuning } from '../tile-product/portable.ts';
import type { Tile } from '../tile-product/tile.ts';
import type { Float } from './result.ts';

export type Precision = Tile['precision'];

export interface TileBox extends Pick<Tile, 'rows' | 'columns' | 'precision' | 'stages'> {
  readonly nt: number;
  readonly occ: number;
  readonly tuning: PortableTuning;
}

export interface Tiling {
  readonly box: TileBox;
  /** TFLOP/s of an H100 that is full of such tiles. On other devices only the ratios count. */
  readonly speed: number;
  /** The share of that which one group reaches when it has a multiprocessor to itself. */
  readonly alone: number;
}

type Row = [
  rows: number,
  columns: number,
  nt: number,
  occ: number,
  depth: number,
  stages: number,
  speed: number,
  alone: number,
];

const tilingsOf = (precision: Precision, isPlain: boolean, table: Row[]): Tiling[] =>
  table.map(([rows, columns, nt, occ, depth, stages, speed, alone]) => ({
    box: { nt, occ, rows, columns, precision, stages, tuning: { depth, stages, isPlain } },
    speed,
    alone,
  }));

const PLAIN_F32 = tilingsOf('plain', true, [
  [128, 128, 256, 2, 16, 2, 43, 0.85],
  [64, 64, 256, 0, 16, 2, 28, 0.7],
  [32, 32, 64, 0, 8, 2, 20, 0.3],
]);

const PLAIN_F64 = tilingsOf('plain', true, [
  [128, 64, 128, 2, 8, 2, 20, 0.7],
  [32, 32, 64, 0, 8, 2, 12, 0.3],
]);

/** An emulated multiply-add is hundreds of instructions, so there is nothing to gain from repeating it in the code. */
const EMULATED_F64 = tilingsOf('plain', true, [[16, 16, 64, 0, 16, 2, 0.13, 0.2]]).map((tiling) => ({
  ...tiling,
  box: { ...tiling.box, tuning: { ...tiling.box.tuning, unroll: 1 } },
}));

const F64 = tilingsOf('plain', false, [
  [128, 64, 128, 2, 16, 3, 55, 0.8],
  [64, 64, 128, 3, 16, 2, 50, 0.7],
  [32, 32, 64, 0, 16, 3, 30, 0.4],
]);

const SPLIT = tilingsOf('split', false, [
  [128, 64, 128, 2, 16, 3, 70, 0.8],
  [64, 64, 128, 3, 32, 2, 60, 0.7],
]);

const TF32 = tilingsOf('tf32', false, [
  [128, 128, 128, 2, 16, 2, 150, 0.8],
  [64, 64, 128, 3, 32, 2, 100, 0.6],
]);

const F16 = tilingsOf('plain', false, [
  [128, 128, 128, 2, 32, 2, 300, 0.8],
  [64, 64, 128, 3, 64, 2, 200, 0.6],
]);

/** `stages` is the engine's. Jobs and unaligned views run the portable form in the same box. */
const forEngine = (precision: Precision, table: Row[]): Tiling[] =>
  tilingsOf(precision, false, table).map((tiling) => ({
    ...tiling,
    box: { ...tiling.box, tuning: { ...tiling.box.tuning, stages: 3 } },
  }));

const ENGINE = {
  f16: forEngine('plain', [
    [128, 256, 256, 1, 32, 4, 740, 1],
    [128, 128, 256, 2, 32, 3, 660, 0.85],
    [64, 128, 128, 2, 32, 4, 510, 0.8],
    [64, 64, 128, 3, 32, 4, 320, 0.9],
  ]),
  tf32: forEngine('tf32', [
    [128, 256, 256, 1, 16, 4, 400, 1],
    [64, 128, 128, 2, 16, 4, 260, 0.8],
    [64, 64, 128, 3, 16, 4, 170, 0.9],
  ]),
  split: forEngine('split', [
    [128, 128, 256, 1, 32, 4, 122, 1],
    [64, 64, 128, 2, 32, 3, 85, 0.7],
  ]),
};

function tableFor({ features }: DeviceInfo, { name }: Float, precision: Precision, isAligned: boolean): Tiling[] {
  const formats = features.matrixFormats ?? [];
  const hasEngine = isAligned && features.tileEngine;
  if (name === 'f64') return formats.includes('f64') ? F64 : features.f64 ? PLAIN_F64 : EMULATED_F64;
  if (name === 'f16') return hasEngine ? ENGINE.f16 : formats.includes('f16') ? F16 : PLAIN_F32;
  if (precision === 'plain' || !formats.includes('tf32')) return PLAIN_F32;
  return hasEngine ? ENGINE[precision] : precision === 'split' ? SPLIT : TF32;
}

/** An upper bound, padding included. */
function sharedBytesOf({ rows, columns, tuning }: TileBox, { size }: Float): number {
  const { depth = 0, stages = 0, isPlain } = tuning;
  if (isPlain) return stages * depth * (rows + columns + 8) * Math.max(size, 4);
  const padding = size === 2 ? 8 : 4;
  return stages * (depth + padding) * (rows + columns) * size;
}

export const tilingsFor = (info: DeviceInfo, type: Float, precision: Precision, isAligned: boolean): Tiling[] =>
  tableFor(info, type, precision, isAligned).filter(
    ({ box }) => box.nt <= info.limits.maxGroupThreads && sharedBytesOf(box, type) < info.limits.maxSharedBytes,
  );
