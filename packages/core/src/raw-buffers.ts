/** Buffers as bytes, for tools that save them. */
import type { Buffer } from './api.ts';
import type { ByteRange } from './backend.ts';
import { DeviceBuffer } from './buffer.ts';
import { ArgumentError } from './errors.ts';

/** Where a buffer lies. Views of one buffer have the same `allocation`. */
export function placeOf(buffer: Buffer, device = buffer.device): ByteRange {
  const range = DeviceBuffer.rangeOf(buffer, buffer.type, device);
  if (typeof range === 'string') throw new ArgumentError(`the buffer ${range}`);
  return range;
}

/** `readBytes` of several buffers of one device, at one moment and with one wait. */
export async function readTogether(buffers: readonly [Buffer, ...Buffer[]]): Promise<Uint8Array<ArrayBuffer>[]> {
  const { runtime, device } = DeviceBuffer.memoryOf(buffers[0]);
  const queue = runtime.queueFor('readTogether()');
  const sources = buffers.map((buffer) => placeOf(buffer, device));
  const targets = sources.map(({ byteLength }) => new Uint8Array(new ArrayBuffer(byteLength)));
  await queue.readAll(sources, targets);
  return targets;
}
