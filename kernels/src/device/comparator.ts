/** What the calls that compare keys have in common. */
import type { DataType, LaunchBox, StandardBox, ValueOf } from '@lockstep-gpu/core';
import type { Less } from '../group/merge.ts';
import { checkFunctions, refuse } from '../operands.ts';
import { isSharedScarce } from '../specialize.ts';

/** For the calls that compare keys. */
export interface ComparatorOption<K extends DataType> {
  /** Whether `a` goes strictly before `b`. By default numbers ascend, with NaN last. */
  readonly less?: Less<ValueOf<K>> | undefined;
}

const ascending = (a: number, b: number) => a < b;
const ascendingFloats = (a: number, b: number) => !Number.isNaN(a) && (a < b || Number.isNaN(b));

export function comparatorOf<K extends DataType>(call: string, type: K, { less }: ComparatorOption<K>): Less<unknown> {
  checkFunctions(call, { less });
  if (!less && type.kind !== 'scalar') throw refuse(call, `values of ${type.name} have no order. Give a \`less\`.`);
  return (less ?? (type.name.startsWith('f') ? ascendingFloats : ascending)) as Less<unknown>;
}

export const UNSORTED = 'the inputs are not sorted, or `less` is not a strict weak order';
export const BROKEN_ORDER = '`less` is not a strict weak order';

/** Boxes for a tile of keys and values in shared memory. `nvidia` is for those GPUs, if the tile fits. */
export function mergeBoxes(key: DataType, value: DataType | undefined, nvidia: Partial<StandardBox> = {}): LaunchBox {
  const bytes = Math.max(key.size, 4) + (value ? Math.max(value.size, 4) : 0);
  const vt = (most: number) => Math.max(1, (Math.min(most, Math.floor(92 / bytes)) - 1) | 1);
  if (bytes > 92) return { default: { nt: 32 } };
  return (target) => {
    const { limits } = target;
    const { nt = isSharedScarce(target) ? 128 : 256, occ = 0 } = nvidia;
    const fits = nt <= limits.maxGroupThreads && nt * (vt(17) * bytes + 24) <= limits.maxSharedBytes;
    return {
      default: { nt: 128, vt: vt(7) },
      nvidia: { nt: fits ? nt : 128, vt: vt(17), occ },
      javascript: { nt: 32, vt: vt(15) },
    };
  };
}
