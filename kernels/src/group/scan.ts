/**
 * Reducing and scanning one value from each thread of a group. Values are combined in thread order along a balanced
 * binary tree, the same one for every subgroup size, so float results have the same bits too.
 */
import { type DataType, gpu, helper, type KernelArray } from '@lockstep-gpu/core';

/** Associative, but not necessarily commutative. */
export type Operator<T> = (left: T, right: T) => T;

/** How values combine. In a kernel: `{ type: gpu.f32, operator: Math.max, identity: -Infinity }`. */
export interface Monoid<T> {
  /** Any scalar, vector or struct type. The operator's results are converted to it. */
  readonly type: DataType;
  /** Addition by default. */
  readonly operator?: Operator<T> | undefined;
  /** The value that the operator leaves others unchanged by; zero, in every field, by default. */
  readonly identity?: T | undefined;
}

/** What `groupScan` gives a thread. */
export interface Scanned<T> {
  /** The values of all earlier threads, combined. */
  readonly prefix: T;
  readonly total: T;
}

export const add = <T>(left: T, right: T): T => ((left as number) + (right as number)) as T;

/** The value as an array of `type` would hold it. Unlike a cast, this refuses to turn a float into an integer. */
export const asStored = helper({
  uses: () => [gpu],
  body<T>(type: DataType, value: T): T {
    const result: KernelArray<unknown> = gpu.local(type, 1);
    result[0] = value;
    return result[0] as T;
  },
});

/** The monoid with its defaults filled in, and with an operator and an identity that have its type. */
export const complete = helper({
  uses: () => [gpu, add, asStored],
  body<T>({ type, operator = add, identity }: Monoid<T>) {
    const typed = (value: unknown) => gpu.cast(type, value as object) as T;
    // Only for its refusal: the result is never used.
    asStored(type, operator(typed(identity ?? 0), typed(identity ?? 0)));
    return {
      type,
      typed,
      identity: typed(identity ?? 0),
      operator: (left: T, right: T) => typed(operator(left, right)),
    };
  },
});

/** How many subtrees' totals a thread reads after one barrier. */
const FAN_IN = 16;

/** An exclusive scan in thread order. The whole group must reach it; it may stand in a loop. */
export const groupScan = helper({
  uses: () => [gpu, complete, FAN_IN],
  body<T>(value: T, monoid: Monoid<T> = { type: gpu.typeOf(value as number) }): Scanned<T> {
    const { type, typed, operator, identity } = complete(monoid);
    const threads = gpu.subgroupCount * gpu.subgroupSize;
    const subgroupLevels = 31 - Math.clz32(gpu.subgroupSize);
    let prefix = identity;
    let total = typed(value);

    // The lowest levels of the tree lie within a subgroup.
    for (const level of gpu.unroll(subgroupLevels)) {
      const other = gpu.subgroupShuffleXor(total, 1 << level) as T;
      const isRight = (gpu.lane & (1 << level)) !== 0;
      if (isRight) prefix = operator(other, prefix);
      total = operator(isRight ? other : total, isRight ? total : other);
    }

    // The others go through shared memory, four at a time.
    for (const level of gpu.unroll(subgroupLevels, 32 - Math.clz32(threads - 1), 4)) {
      const count = Math.ceil(threads / 2 ** level);
      const totals = gpu.shared(type, count) as KernelArray<unknown> as KernelArray<T>;
      const own = gpu.localIndex >> level;
      if ((gpu.localIndex & (2 ** level - 1)) === 0) totals[own] = total;
      gpu.barrier();
      const first = count > FAN_IN ? own & -FAN_IN : 0;
      const subtree = (start: number, size: number): T => {
        if (size === 1) return count % FAN_IN === 0 || first + start < count ? totals[first + start]! : identity;
        const middle = start + size / 2;
        const left = subtree(start, size / 2);
        if (middle >= count) return left;
        const right = subtree(middle, size / 2);
        if (gpu.u32(own - first - middle) < size / 2) prefix = operator(left, prefix);
        return operator(left, right);
      };
      total = subtree(0, FAN_IN);
      gpu.barrier();
    }
    return { prefix, total };
  },
});

/** Every thread's value, combined in thread order, for every thread. */
export const groupReduce = helper({
  uses: () => [groupScan],
  body: <T>(value: T, monoid?: Monoid<T>): T => groupScan(value, monoid).total,
});

/** The running totals of a thread's items, starting from `prefix`. */
export function scanItems<T>(items: readonly T[], prefix: T, operator: Operator<T>, inclusive: boolean): T[] {
  let running = prefix;
  return items.map((item) => {
    const before = running;
    running = operator(before, item);
    return inclusive ? running : before;
  });
}
