import { nodeModule } from '../node.ts';

let table: Uint32Array | undefined;

function remainderOf(byte: number): number {
  let remainder = byte;
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
  return remainder;
}

/** zlib's CRC-32, for browsers. */
export function portableCrc32(bytes: Uint8Array, earlier: number): number {
  table ??= Uint32Array.from({ length: 256 }, (_, byte) => remainderOf(byte));
  let crc = ~earlier;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ table[(crc ^ bytes[i]!) & 255]!;
  return ~crc >>> 0;
}

export const crc32 = (bytes: Uint8Array, earlier = 0): number =>
  bytes.length === 0 ? earlier : (nodeModule('zlib')?.crc32 ?? portableCrc32)(bytes, earlier);
