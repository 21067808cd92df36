import type { RoutineTable } from '../emulate/routine.ts';

/** The operations that have an error bound, each generic over f32 and f64. */
export const MATHS_ROUTINES: RoutineTable = {};
