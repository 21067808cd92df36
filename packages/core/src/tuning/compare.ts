import { type DataType, fromHalfBits, leavesOf, type ScalarName } from '@lockstep-gpu/compiler';

type Read = (bytes: DataView, at: number) => number;

const FLOATS: Partial<Record<ScalarName, Read>> = {
  f16: (bytes, at) => fromHalfBits(bytes.getUint16(at, true)),
  f32: (bytes, at) => bytes.getFloat32(at, true),
  f64: (bytes, at) => bytes.getFloat64(at, true),
};

function haveSameBytes(a: Uint8Array, b: Uint8Array): boolean {
  const [wordsOfA, wordsOfB] = [a, b].map(({ buffer, length }) => new Int32Array(buffer, 0, length >>> 2)) as [
    Int32Array,
    Int32Array,
  ];
  for (let i = 0; i < wordsOfA.length; i++) if (wordsOfA[i] !== wordsOfB[i]) return false;
  for (let i = wordsOfA.byteLength; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/**
 * The index of an element in which two results differ, if any. Integers must be equal. Sums in another order round
 * differently, so a float may be off by `tolerance` times its own size plus the mean size of its kind.
 */
export function findDifference(
  type: DataType,
  got: Uint8Array,
  wanted: Uint8Array,
  tolerance: number,
): number | undefined {
  if (haveSameBytes(got, wanted)) return undefined;
  const [ours, theirs] = [new DataView(got.buffer), new DataView(wanted.buffer)];
  for (const leaf of leavesOf(type)) {
    const read = FLOATS[leaf.type.name];
    let total = 0;
    for (let at = leaf.offset; read && at < wanted.length; at += type.size) {
      const size = Math.abs(read(theirs, at));
      if (Number.isFinite(size)) total += size;
    }
    const mean = (total * type.size) / wanted.length;
    const agrees = (at: number) => {
      if (!read) {
        for (let i = at; i < at + leaf.type.size; i++) if (got[i] !== wanted[i]) return false;
        return true;
      }
      const [a, b] = [read(ours, at), read(theirs, at)];
      return Number.isFinite(b) ? Math.abs(a - b) <= tolerance * (Math.abs(b) + mean) : Object.is(a, b);
    };
    for (let at = leaf.offset; at < wanted.length; at += type.size) if (!agrees(at)) return Math.floor(at / type.size);
  }
  return undefined;
}
