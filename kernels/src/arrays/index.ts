export {
  addBias,
  type BiasOptions,
  type CropOptions,
  crop,
  type PadOptions,
  pad,
  removeBias,
  type ShiftOptions,
  shift,
  zeroBias,
} from './box.ts';
export {
  add,
  div,
  divOrZero,
  log,
  madd,
  mul,
  negate,
  type Operand,
  scale,
  sigmoid,
  sigmoidGradient,
  square,
  sub,
  type Term,
} from './elementwise.ts';
export { type LineReduceOptions, reduceColumns, reduceRows } from './reduce-lines.ts';
export { type ResizeOptions, resize } from './resize.ts';
export type { FieldOptions, FloatType, MatrixOptions, Scalar } from './shapes.ts';
export { transpose } from './transpose.ts';
export { type MaskOptions, mask, vectorCross, vectorDot, vectorNormalize } from './vectors.ts';
