/** What every library call does with its buffers before it launches. */
import { ArgumentError, Buffer, type DataType, type ScalarType } from '@lockstep-gpu/core';

export interface OutputOption<T extends DataType> {
  /** Where the result goes; a new buffer by default. It may overlap the inputs. */
  readonly out?: Buffer<T> | undefined;
}

export const refuse = (call: string, cause: string): ArgumentError => new ArgumentError(`${call}(): ${cause}`);

const notABuffer = (call: string, name: string) =>
  refuse(call, `\`${name}\` is not a buffer. Make one with device.upload().`);
const onDifferentDevices = (call: string, name: string, other: string) =>
  refuse(call, `\`${name}\` and \`${other}\` are on different devices`);

/** Checks that the operands given are buffers of one scalar type on one device. */
export function checkOperands(call: string, inputs: Record<string, Buffer>, out: Buffer | undefined): void {
  let first: string | undefined;
  const check = (name: string, buffer: Buffer) => {
    if (!(buffer instanceof Buffer)) throw notABuffer(call, name);
    first ??= name;
    const { type, device } = inputs[first]!;
    if (buffer.type.kind !== 'scalar') throw refuse(call, `\`${name}\` holds ${buffer.type.name}, not a scalar type`);
    if (buffer.type.name !== type.name) {
      throw refuse(call, `\`${name}\` holds ${buffer.type.name}, but \`${first}\` holds ${type.name}`);
    }
    if (buffer.device !== device) throw onDifferentDevices(call, name, first);
  };
  for (const name in inputs) check(name, inputs[name]!);
  if (out !== undefined) check('out', out);
}

/** Checks that the operands are buffers on one device. Those that are undefined, but for the first, count as left out. */
export function checkBuffers(call: string, operands: Record<string, Buffer | null | undefined>): void {
  let first: string | undefined;
  for (const name in operands) {
    const buffer = operands[name];
    if (buffer === undefined && first !== undefined) continue;
    if (!(buffer instanceof Buffer)) throw notABuffer(call, name);
    first ??= name;
    if (buffer.device !== operands[first]!.device) throw onDifferentDevices(call, name, first);
  }
}

export function checkType(call: string, name: string, buffer: Buffer | undefined, ...types: DataType[]): void {
  if (!buffer || types.some((type) => type.name === buffer.type.name)) return;
  const needed = types.map((type) => type.name).join(' or ');
  throw refuse(call, `\`${name}\` holds ${buffer.type.name}, where ${needed} is needed`);
}

/** Those that are undefined count as left out. */
export function checkFunctions(call: string, functions: Record<string, unknown>): void {
  for (const name in functions) {
    const value = functions[name];
    if (value !== undefined && typeof value !== 'function') throw refuse(call, `\`${name}\` is not a function`);
  }
}

export function checkCounts(call: string, counts: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(counts)) {
    if (!Number.isInteger(value) || (value as number) < 0 || (value as number) >= 2 ** 31) {
      throw refuse(call, `\`${name}\` is ${String(value)}, not an integer from 0 to 2147483647`);
    }
  }
}

const elementsIn = (shape: readonly number[]) => shape.reduce((product, size) => product * size, 1);

export function checkShape(call: string, name: string, buffer: Buffer | undefined, shape: readonly number[]): void {
  if (!buffer || buffer.length === elementsIn(shape)) return;
  const needs = shape.length > 1 ? `${shape.join('×')} = ${elementsIn(shape)}` : `${shape[0]}`;
  throw refuse(call, `\`${name}\` has ${buffer.length} elements, where ${needs} are needed`);
}

/** For a buffer that one launch writes all of, so that it need not be zeroed. */
export const OVERWRITTEN = { overwritten: true };

/**
 * Has `compute` fill `out`, or a new buffer like `like`. If `out` overlaps any of `hazards`, which are still being read
 * while the result is written, the result goes through a temporary.
 */
export function produce<T extends DataType>(
  like: Pick<Buffer<T>, 'device' | 'type'>,
  length: number,
  out: Buffer<T> | undefined,
  hazards: readonly Buffer[],
  compute: (result: Buffer<T>) => void,
): Buffer<T> {
  const direct = out && !hazards.some((input) => input.overlaps(out));
  const result = direct ? out : like.device.alloc(like.type, length, OVERWRITTEN);
  let returned = direct;
  try {
    compute(result);
    if (out && !direct) return out.copyFrom(result);
    returned = true;
    return result;
  } finally {
    if (!returned) result.dispose();
  }
}

type Register = <B extends Buffer>(buffer: B) => B;

/** Runs `work`, then disposes the buffers that it passed through `temporary`; and if it throws, those through `result`. */
export function withTemporaries<R>(work: (temporary: Register, result: Register) => R): R {
  const [temporaries, results]: [Buffer[], Buffer[]] = [[], []];
  const into =
    (list: Buffer[]): Register =>
    (buffer) => {
      list.push(buffer);
      return buffer;
    };
  try {
    return work(into(temporaries), into(results));
  } catch (error) {
    for (const buffer of results) buffer.dispose();
    throw error;
  } finally {
    for (const buffer of temporaries) buffer.dispose();
  }
}

/** Defines a kernel once for each element type that it meets. */
export function perType<K>(define: (type: ScalarType<'f32'>) => K): (type: ScalarType) => K {
  const kernels = new Map<string, K>();
  return (type) => {
    // TypeScript has no arithmetic generic over number and bigint, so bodies are checked as f32.
    if (!kernels.has(type.name)) kernels.set(type.name, define(type as ScalarType<'f32'>));
    return kernels.get(type.name)!;
  };
}

/** A buffer as the kernels of `perType` are typed. */
export const generic = (buffer: Buffer): Buffer<ScalarType<'f32'>> => buffer as Buffer<ScalarType<'f32'>>;
