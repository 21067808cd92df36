/** IR from outside is validated where it enters. Validating all IR again before lowering catches the compiler's own faults. */
export { validate as recheck } from '../validate.ts';
