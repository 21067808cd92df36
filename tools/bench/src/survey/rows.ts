import * as library from '@lockstep-gpu/kernels';
import { ARRAYS } from './arrays.ts';
import { PRIMITIVES } from './primitives.ts';
import type { Rows } from './row.ts';
import { RUNTIME } from './runtime.ts';

export const ROWS: Rows = { ...ARRAYS, ...PRIMITIVES, ...RUNTIME };

/** The library's exports that are for use inside kernels. The calls that are made of them time them. */
const PIECES = `
  allocSlots blockedToStriped computed consumed from groupLoadBalance groupMerge groupMergePath groupReduce groupScan
  groupSegmentedScan groupSort into launchScan loadBlocked loadStriped lookBack mergePath mergeTile scanItems segmented
  segmentHeads segmentsOf segmentTile serialMerge storeBlocked storeStriped stripedToBlocked threadSort TILE_ALIGNMENT
  tileOf tileProduct`.split(/\s+/);

export function exportsWithoutRows(): string[] {
  const known = new Set([...PIECES, ...Object.keys(ROWS).map((name) => name.split(' ')[0])]);
  return Object.keys(library).filter((name) => !known.has(name));
}
