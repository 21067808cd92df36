/** The options by which calls learn the shape of a buffer, and their checks. */

import {
  type Buffer,
  type Dim3,
  f16,
  f32,
  f64,
  type ScalarType,
  type ValueOf,
  type Variable,
} from '@lockstep-gpu/core';
import { stacked } from '../extents.ts';
import {
  checkCounts,
  checkOperands,
  checkOptionNames,
  checkShape,
  checkType,
  type OutputOption,
  refuse,
} from '../operands.ts';

/** f16, f32 or f64. */
export type FloatType = ScalarType<'f16' | 'f32' | 'f64'>;

/** A number that is passed at run time. In a recording it may be a variable. */
export type Scalar<T extends ScalarType> = NoInfer<ValueOf<T> | Variable<T>>;

/** For the calls on row-major matrices. */
export interface MatrixOptions<T extends ScalarType> extends OutputOption<T> {
  /** The shape of the input, which is row-major. */
  readonly rows: number;
  readonly columns: number;
}

export interface ComponentsOption {
  /** How many volumes lie end to end in the field: 3 for vectors, and 1 by default. */
  readonly components?: number | undefined;
}

/** For the calls on 3-D fields. */
export interface FieldOptions<T extends ScalarType> extends OutputOption<T>, ComponentsOption {
  /** The size of the input, with x fastest. */
  readonly shape: Dim3;
}

export const zeroOf = ({ name }: ScalarType): 0 | 0n => (name === 'i64' || name === 'u64' ? 0n : 0);

export function checkFloats(call: string, inputs: Record<string, Buffer>, out: Buffer | undefined): void {
  checkOperands(call, inputs, out);
  for (const name in inputs) checkType(call, name, inputs[name], f16, f32, f64);
}

/** Checks a number's kind here, so that the error names the call's own option. The launch checks its range. */
export function checkScalar(call: string, name: string, value: unknown, type: ScalarType): void {
  const kind = typeof zeroOf(type);
  if (typeof value === kind || (value as Variable | undefined)?.kind === 'variable') return;
  throw refuse(call, `\`${name}\` is ${String(value)} (${typeof value}), where ${type.name} needs a ${kind}`);
}

/** `others` names the call's options beyond those of every matrix. */
export function checkMatrix(
  call: string,
  matrix: Buffer,
  options: MatrixOptions<ScalarType> | undefined,
  ...others: string[]
): void {
  checkOptionNames(call, options, ['rows', 'columns', ...others, 'out']);
  checkOperands(call, { matrix }, options?.out);
  checkCounts(call, { rows: options?.rows, columns: options?.columns });
  checkShape(call, 'matrix', matrix, [options!.rows, options!.columns]);
}

export function checkTriple(call: string, name: string, axes: Dim3 | undefined): void {
  if (axes?.length !== 3) throw refuse(call, `\`${name}\` must be [x, y, z]`);
  checkCounts(call, { [`${name}[0]`]: axes[0], [`${name}[1]`]: axes[1], [`${name}[2]`]: axes[2] });
}

/** `others` names the call's options beyond those of every field. */
export function checkField(
  call: string,
  field: Buffer,
  options: FieldOptions<ScalarType> | undefined,
  ...others: string[]
): void {
  checkOptionNames(call, options, ['shape', ...others, 'components', 'out']);
  checkOperands(call, { field }, options?.out);
  checkTriple(call, 'shape', options?.shape);
  const { shape, components = 1 } = options!;
  checkCounts(call, { components });
  checkShape(call, 'field', field, stacked(shape, components));
}

/** The least power of two that is not below `count`. */
export const powerOfTwoFrom = (count: number): number => 2 ** (32 - Math.clz32(Math.max(count, 1) - 1));
