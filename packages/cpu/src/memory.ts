import { type ByteRange, OutOfMemoryError } from '@lockstep-gpu/core';

export type Range = ByteRange<ArrayBuffer>;

export function allocate(byteLength: number, purpose: string): ArrayBuffer {
  try {
    return new ArrayBuffer(byteLength);
  } catch (cause) {
    throw new OutOfMemoryError(`the cpu backend could not allocate ${byteLength} bytes for ${purpose}`, { cause });
  }
}

export const bytesOf = ({ allocation, byteOffset, byteLength }: Range): Uint8Array =>
  new Uint8Array(allocation, byteOffset, byteLength);
