import type { RoutineTable } from '../emulate/routine.ts';
import { cosh, erf, exp, expm1, sinh, tanh } from './exponential.ts';
import { acosh, asinh, atanh, log, log1p, log2, log10 } from './logarithm.ts';
import { cbrt, hypot, pow } from './power.ts';
import { acos, asin, atan, atan2, cos, sin, tan } from './trigonometric.ts';

/**
 * The operations that have an error bound, each generic over f32 and f64. They use none of the hardware's
 * approximations, so every device with IEEE 754 arithmetic gives the same bits.
 */
export const MATHS_ROUTINES: RoutineTable = {
  ...{ exp, expm1, sinh, cosh, tanh, erf },
  ...{ log, log1p, log2, log10, asinh, acosh, atanh },
  ...{ pow, cbrt, hypot },
  ...{ sin, cos, tan, asin, acos, atan, atan2 },
};
