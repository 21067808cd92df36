/** The checks that every library call makes of its arguments before it launches. */

import { ArgumentError, Buffer, checkOptionNames, type DataType } from '@lockstep-gpu/core';
import { volumeOf } from './extents.ts';

export { checkOptionNames };

/** For every call that gives one buffer. */
export interface OutputOption<T extends DataType> {
  /** Where the result goes; a new buffer by default. It may overlap the inputs. */
  readonly out?: Buffer<T> | undefined;
}

export const refuse = (call: string, cause: string): ArgumentError => new ArgumentError(`${call}(): ${cause}`);

/** Checks that the operands given are buffers of one scalar type on one device. */
export function checkOperands(call: string, inputs: Record<string, Buffer>, out: Buffer | undefined): void {
  const operands: Record<string, Buffer | null | undefined> = {};
  for (const name in inputs) operands[name] = inputs[name] ?? null;
  operands.out = out;
  checkBuffers(call, operands);
  let first: string | undefined;
  for (const name in operands) {
    const type = operands[name]?.type;
    if (!type) continue;
    first ??= name;
    if (type.kind !== 'scalar') throw refuse(call, `\`${name}\` holds ${type.name}, not a scalar type`);
    if (type.name !== inputs[first]!.type.name) {
      throw refuse(call, `\`${name}\` holds ${type.name}, but \`${first}\` holds ${inputs[first]!.type.name}`);
    }
  }
}

/** Checks that the operands are buffers on one device. Those that are undefined, but for the first, count as left out. */
export function checkBuffers(call: string, operands: Record<string, Buffer | null | undefined>): void {
  let first: string | undefined;
  for (const name in operands) {
    const buffer = operands[name];
    if (buffer === undefined && first !== undefined) continue;
    if (!(buffer instanceof Buffer)) throw refuse(call, `\`${name}\` is not a buffer. Make one with device.upload().`);
    first ??= name;
    if (buffer.device !== operands[first]!.device)
      throw refuse(call, `\`${name}\` and \`${first}\` are on different devices`);
  }
}

export function checkType(call: string, name: string, buffer: Buffer | undefined, ...types: DataType[]): void {
  if (!buffer || types.some((type) => type.name === buffer.type.name)) return;
  const needed = types.map((type) => type.name).join(' or ');
  throw refuse(call, `\`${name}\` holds ${buffer.type.name}, where ${needed} is needed`);
}

/** For calls whose only option it is. */
export function outOf<T extends DataType>(call: string, options: OutputOption<T>): Buffer<T> | undefined {
  checkOptionNames(call, options, ['out']);
  return options.out;
}

/** For an option that may be left out. */
export function checkKind(call: string, name: string, value: unknown, kind: 'boolean' | 'number' | 'function'): void {
  if (value === undefined || typeof value === kind) return;
  throw refuse(call, `\`${name}\` is ${typeof value === 'string' ? `'${value}'` : String(value)}, not a ${kind}`);
}

/** Those that are undefined count as left out. */
export function checkFunctions(call: string, functions: Record<string, unknown>): void {
  for (const name in functions) {
    const value = functions[name];
    if (value !== undefined && typeof value !== 'function') throw refuse(call, `\`${name}\` is not a function`);
  }
}

export function checkCounts(call: string, counts: Record<string, unknown>): void {
  for (const name in counts) {
    const value = counts[name];
    if (!Number.isInteger(value) || (value as number) < 0 || (value as number) >= 2 ** 31) {
      throw refuse(call, `\`${name}\` is ${String(value)}, not an integer from 0 to 2147483647`);
    }
  }
}

export function checkShape(call: string, name: string, buffer: Buffer | undefined, shape: readonly number[]): void {
  if (!buffer || buffer.length === volumeOf(shape)) return;
  const needs = shape.length > 1 ? `${shape.join('×')} = ${volumeOf(shape)}` : `${shape[0]}`;
  throw refuse(call, `\`${name}\` has ${buffer.length} elements, where ${needs} are needed`);
}
