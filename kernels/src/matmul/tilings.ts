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

/** With an engine, `stages` is the engine's. */
// biome-ignore format: the heading of the tables below
type Row = [rows: number, columns: number, nt: number, occ: number, depth: number, stages: number, speed: number, alone: number];

const tilingsOf = (precision: Precision, table: Row[], tuning: PortableTuning = {}): Tiling[] =>
  table.map(([rows, columns, nt, occ, depth, stages, speed, alone]) => ({
    box: { nt, occ, rows, columns, precision, stages, tuning: { depth, stages, ...tuning } },
    speed,
    alone,
  }));

const PLAIN = {
  f32: tilingsOf(
    'plain',
    [
      [128, 128, 256, 2, 16, 2, 43, 0.9],
      [64, 64, 128, 0, 16, 2, 34, 0.6],
      [32, 32, 64, 0, 16, 2, 21, 0.45],
    ],
    { isPlain: true },
  ),
  f64: tilingsOf(
    'plain',
    [
      [128, 64, 128, 2, 8, 2, 20, 0.7],
      [32, 32, 64, 0, 8, 2, 12, 0.3],
    ],
    { isPlain: true },
  ),
  // Longer code is no faster on a CPU, and V8 will not optimise it.
  cpu: tilingsOf('plain', [[32, 32, 64, 0, 16, 2, 21, 0.45]], { isPlain: true, unroll: 1 }),
  // An emulated multiply-add is hundreds of instructions, so there is nothing to gain from repeating it in the code.
  emulatedF64: tilingsOf('plain', [[16, 16, 64, 0, 16, 2, 0.13, 0.2]], { isPlain: true, unroll: 1 }),
};

const FRAGMENTS = {
  f64: tilingsOf('plain', [
    [128, 64, 128, 2, 16, 3, 59, 0.85],
    [64, 64, 128, 3, 16, 3, 57, 0.7],
    [64, 32, 128, 0, 32, 3, 42, 0.85],
    [32, 32, 64, 0, 16, 4, 32, 0.6],
  ]),
  f16: tilingsOf('plain', [
    [128, 128, 128, 2, 32, 3, 340, 0.8],
    [64, 64, 128, 3, 64, 3, 250, 0.6],
    [32, 32, 64, 0, 32, 3, 110, 0.4],
  ]),
  tf32: tilingsOf('tf32', [
    [128, 128, 128, 2, 16, 3, 200, 0.8],
    [64, 64, 128, 3, 32, 3, 125, 0.6],
    [32, 32, 64, 0, 32, 3, 60, 0.4],
  ]),
  split: tilingsOf('split', [
    [64, 64, 128, 3, 32, 2, 72, 0.75],
    [32, 32, 64, 0, 32, 3, 39, 0.7],
  ]),
};

/** Jobs and unaligned views run the portable form in the engine's boxes. */
const engineTilings = (kind: keyof typeof FRAGMENTS, table: Row[]): Tiling[] => {
  const smallest = FRAGMENTS[kind].at(-1)!;
  return [...tilingsOf(smallest.box.precision, table, { stages: 3 }), smallest];
};

const ENGINE = {
  f16: engineTilings('f16', [
    [128, 256, 256, 1, 32, 4, 740, 1],
    [128, 128, 256, 2, 32, 3, 660, 0.85],
    [64, 128, 128, 2, 32, 4, 510, 0.8],
    [64, 64, 128, 3, 32, 4, 330, 0.85],
    [64, 64, 128, 1, 32, 8, 310, 1],
  ]),
  tf32: engineTilings('tf32', [
    [128, 256, 256, 1, 16, 4, 400, 1],
    [64, 128, 128, 2, 16, 4, 260, 0.8],
    [64, 64, 128, 3, 16, 4, 170, 0.85],
    [64, 64, 128, 1, 16, 8, 160, 1],
  ]),
  split: engineTilings('split', [
    [128, 128, 256, 1, 32, 4, 124, 1],
    [64, 64, 128, 2, 32, 3, 84, 0.65],
  ]),
};

function tableFor(info: DeviceInfo, { name }: Float, precision: Precision, isAligned: boolean): Tiling[] {
  const { matrixFormats = [], tileEngine, f64 } = info.features;
  const kind = name === 'f32' ? precision : name;
  if (kind !== 'plain' && matrixFormats.includes(kind === 'split' ? 'tf32' : kind)) {
    return kind !== 'f64' && isAligned && tileEngine ? ENGINE[kind] : FRAGMENTS[kind];
  }
  if (name === 'f64' && !f64) return PLAIN.emulatedF64;
  return PLAIN[info.type === 'cpu' ? 'cpu' : name === 'f64' ? name : 'f32'];
}

/** Of the portable form, with its padding in any layout. */
function stageBytesOf({ rows, columns, tuning: { depth = 0, isPlain } }: TileBox, { size }: Float): number {
  if (isPlain) return depth * (rows + columns + 8) * Math.max(size, 4);
  const bytesOf = (width: number) => Math.max(width * (depth + (size === 2 ? 8 : 4)), depth * (width + 8)) * size;
  return bytesOf(rows) + bytesOf(columns);
}

/** For what the driver, a bounds check or a job adds. */
const SPARE_SHARED_BYTES = 256;

/** Those that fit the device, with fewer stages if need be. */
export function tilingsFor(info: DeviceInfo, type: Float, precision: Precision, isAligned: boolean): Tiling[] {
  const { maxGroupThreads, maxSharedBytes } = info.limits;
  return tableFor(info, type, precision, isAligned).flatMap(({ box, speed, alone }) => {
    const { nt, tuning } = box;
    const staging = tuning.isPlain ? 0 : nt * (info.features.matrixStagingBytes ?? 0);
    const stages = Math.min(
      tuning.stages!,
      Math.floor((maxSharedBytes - SPARE_SHARED_BYTES - staging) / stageBytesOf(box, type)),
    );
    if (nt > maxGroupThreads || stages < 2) return [];
    return { box: { ...box, tuning: { ...tuning, stages } }, speed, alone };
  });
}
