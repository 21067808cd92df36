import type { OpName } from '../ir/ops.ts';

/**
 * A function in the kernel language that stands in for an operation. It is called with the operands and then, as
 * compile-time values, the device's `Features` and the type of the result.
 */
export type Routine = (...args: never[]) => unknown;

export type RoutineTable = Partial<Record<OpName, Routine>>;
