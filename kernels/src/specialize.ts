/** Kernels that are made for a call's types and functions, and kept for the next call like it. */
import { type Buffer, type DataType, Fingerprint, f32, i32, type ScalarType, type Target } from '@lockstep-gpu/core';
import { Recent } from './recent.ts';

/** For each maker. */
const KEPT_KERNELS = 256;

const areSame = (a: Fingerprint, b: Fingerprint) => a.equals(b);

/**
 * Calls `define` once for each distinct list of arguments. Functions count by their text and what they use, so a lambda
 * written at the call site finds its kernel again. `checked` is for the kernel's option of that name: it is true if a
 * function among the arguments could index an array of its own.
 */
export function specialize<A extends readonly unknown[], K>(
  define: (checked: boolean, ...args: A) => K,
): (...args: A) => K {
  const kept = new Recent<Fingerprint, K>(KEPT_KERNELS, areSame);
  return (...args) => {
    const fingerprint = new Fingerprint(args);
    return kept.find(fingerprint) ?? kept.add(fingerprint, define(fingerprint.usesGpu, ...args));
  };
}

/** TypeScript has no arithmetic generic over number and bigint, so kernels for any scalar type are checked as f32. */
export const generic = (buffer: Buffer): Buffer<ScalarType<'f32'>> => buffer as Buffer<ScalarType<'f32'>>;

/** The type that a kernel computes in: i32 for 8- and 16-bit integers, and f32 for f16. */
export const widened = (type: DataType): DataType =>
  type.kind !== 'scalar' || type.size >= 4 ? type : type.name === 'f16' ? f32 : i32;

/** The most items of `type` within `bytes` that a thread can hold in blocked order without bank conflicts. */
export function itemsWithin(bytes: number, type: DataType): number {
  const most = Math.floor(bytes / Math.max(type.size, 4));
  const width = type.kind === 'scalar' && most >= 4 ? 4 : 1;
  return width * Math.max(1, (Math.floor(most / width) - 1) | 1);
}

/** The cpu backend runs one thread at a time, so it gains nothing from sharing out work. */
export const isSerial = ({ vendor }: Target): boolean => vendor === 'javascript';

/**
 * Under WebGPU, NVIDIA's driver gives all the groups on a multiprocessor 48 KiB of shared memory between them, a fifth of
 * what CUDA gets on an H100. Enough items are under way only if most of them wait in registers.
 */
export const isSharedScarce = ({ backend, vendor }: Target): boolean => backend === 'webgpu' && vendor === 'nvidia';

/** For the shared arrays of the group-level pieces. */
const SPARE_SHARED_BYTES = 3072;

/**
 * The group size of a single-pass kernel, and the shared bytes for each thread, which needs at least `leastBytes`.
 * A tile waits for its look-back whatever its size, so on NVIDIA's GPUs it is as large as all three backends allow.
 */
export function lookBackShare(target: Target, leastBytes: number): { nt: number; bytes: number } {
  const { vendor, limits } = target;
  if (leastBytes > 64) return { nt: 32, bytes: leastBytes };
  if (isSerial(target)) return { nt: 32, bytes: Math.max(150, 8 * leastBytes) };
  if (vendor !== 'nvidia' || limits.maxSharedBytes < 2 ** 15) return { nt: 128, bytes: 100 };
  return { nt: 256, bytes: (Math.min(limits.maxSharedBytes, 48 * 1024) - SPARE_SHARED_BYTES) / 256 };
}
