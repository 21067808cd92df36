/**
 * The IR, the front end and the passes, for writers of backends and front ends.
 * @module compiler
 */
export { excerpt, KernelError, LockstepError, type SourceLocation } from './errors.ts';
export * from './features.ts';
export * from './frontend/index.ts';
export * from './ir/arguments.ts';
export * from './ir/builder.ts';
export * from './ir/format.ts';
export * from './ir/ops.ts';
export * from './ir/scalars.ts';
export {
  TILE_COPIES,
  TILE_ROW_PADDING,
  TILE_STAGES,
  TILE_STEP_BYTES,
  tileCopyBytes,
  tileElementBytes,
  tileExtentOf,
} from './ir/tile-product.ts';
export type * from './ir/types.ts';
export * from './ir/validate.ts';
export * from './ir/walk.ts';
export * from './language/data-types.ts';
export * from './language/gpu.ts';
export type * from './language/matrix.ts';
export * from './language/params.ts';
export * from './lower/index.ts';
export { eliminateDeadCode } from './optimize/dead-code.ts';
export * from './print/index.ts';
