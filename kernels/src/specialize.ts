/** Kernels that are made for a call's types and functions, and kept for the next call like it. */
import { type DataType, f32, fingerprint, i32 } from '@lockstep-gpu/core';

/** For each maker. Past this many, the oldest kernel is dropped. */
const KEPT_KERNELS = 256;

/**
 * Calls `define` once for each distinct list of arguments. Functions count by their text and what they use, so a lambda
 * written at the call site finds its kernel again. `checked` is for the kernel's option of that name: it is true if a
 * function among the arguments could index an array of its own.
 */
export function specialize<A extends readonly unknown[], K>(
  define: (checked: boolean, ...args: A) => K,
): (...args: A) => K {
  const kernels = new Map<string, K>();
  return (...args) => {
    const { key, usesGpu } = fingerprint(args);
    let known = kernels.get(key);
    if (known === undefined) {
      known = define(usesGpu, ...args);
      if (kernels.size === KEPT_KERNELS) kernels.delete(kernels.keys().next().value!);
      kernels.set(key, known);
    }
    return known;
  };
}

/** The type that a kernel computes in: i32 for 8- and 16-bit integers, and f32 for f16. */
export const widened = (type: DataType): DataType =>
  type.kind !== 'scalar' || type.size >= 4 ? type : type.name === 'f16' ? f32 : i32;

/** The most items of `type` within `bytes` that a thread can hold in blocked order without bank conflicts. */
export function itemsWithin(bytes: number, type: DataType): number {
  const most = Math.floor(bytes / Math.max(type.size, 4));
  const width = type.kind === 'scalar' && most >= 4 ? 4 : 1;
  return width * Math.max(1, (Math.floor(most / width) - 1) | 1);
}
