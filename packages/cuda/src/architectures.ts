import { ArgumentError } from '@lockstep-gpu/core';
import { smOf } from '@lockstep-gpu/native';

export interface Architecture {
  /** 90 for `sm_90`. */
  readonly sm: number;
  /** The oldest PTX that has both the architecture and `shfl.sync`, so that the oldest drivers accept it. */
  readonly ptxVersion: string;
  /** What one group may opt in to. A device states its own; this is for generating code without one. */
  readonly sharedKiB: number;
}

const TABLE: readonly [sm: number, ptxVersion: string, sharedKiB: number][] = [
  [50, '6.0', 48],
  [52, '6.0', 48],
  [53, '6.0', 48],
  [60, '6.0', 48],
  [61, '6.0', 48],
  [62, '6.0', 48],
  [70, '6.0', 96],
  [72, '6.1', 96],
  [75, '6.3', 64],
  [80, '7.0', 163],
  [86, '7.1', 99],
  [87, '7.4', 163],
  [89, '7.8', 99],
  [90, '7.8', 227],
  [100, '8.6', 227],
  [103, '8.8', 227],
  [110, '9.0', 227],
  [120, '8.7', 99],
  [121, '8.8', 99],
];

export const ARCHITECTURES: readonly Architecture[] = TABLE.map(([sm, ptxVersion, sharedKiB]) => ({
  sm,
  ptxVersion,
  sharedKiB,
}));
export const OLDEST_SM = ARCHITECTURES[0]!.sm;

/** `wgmma` exists on this one architecture, and came with CUDA 12. */
export const TILE_ENGINE = { architecture: /^sm_90a?$/, ptxVersion: '8.0', driverVersion: 12000 } as const;

/** The newest known architecture whose PTX runs on the named one. */
export function architectureFor(name = ''): Architecture {
  const sm = smOf(name);
  const known = ARCHITECTURES.findLast((architecture) => architecture.sm <= sm);
  if (known) return known;
  throw new ArgumentError(`cuda has no architecture ${JSON.stringify(name)}. Name one from sm_${OLDEST_SM} on.`);
}
