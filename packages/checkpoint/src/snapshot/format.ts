/** A snapshot as bytes, piece by piece, so that neither side needs them in one array. docs/checkpoints.md has the layout. */
import { SnapshotError } from '../errors.ts';
import { type Contents, framesIn, piecesOf } from './contents.ts';
import { crc32 } from './crc32.ts';
import { joinOutline, outlineOf, readJoined, VERSION } from './outline.ts';

const MAGIC = new TextEncoder().encode('LOCKSNAP');
/** The magic, then the version, the header's length and the header's checksum. */
const PREAMBLE_BYTES = MAGIC.length + 12;
const CHECKSUM_BYTES = 4;
const MAX_HEADER_BYTES = 2 ** 28;

function bytesOfWords(...words: number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(4 * words.length));
  for (const [i, word] of words.entries()) view.setUint32(4 * i, word, true);
  return new Uint8Array(view.buffer);
}

const wordAt = (bytes: Uint8Array, offset: number) =>
  new DataView(bytes.buffer, bytes.byteOffset).getUint32(offset, true);

export function* encode(contents: Contents): Generator<Uint8Array> {
  const header = new TextEncoder().encode(joinOutline(outlineOf(contents)));
  const preamble = [MAGIC, bytesOfWords(VERSION, header.length, crc32(header))];
  let checksum = 0;
  for (const piece of [
    ...preamble,
    header,
    ...contents.position.frames,
    ...contents.buffers.flatMap((b) => b.pieces),
  ]) {
    checksum = crc32(piece, checksum);
    yield piece;
  }
  yield bytesOfWords(checksum);
}

/** Yields how many bytes it needs next, never more than are left of `byteLength`, and keeps those it is given. */
export function* decode(byteLength: number): Generator<number, Contents, Uint8Array> {
  let checksum = 0;
  function* take(count: number): Generator<number, Uint8Array, Uint8Array> {
    const bytes = yield count;
    checksum = crc32(bytes, checksum);
    return bytes;
  }
  const truncated = (needed: string) =>
    new SnapshotError(`the snapshot is truncated: it has ${byteLength} bytes of ${needed}`);
  const damaged = (cause: string) => new SnapshotError(`the snapshot is damaged: ${cause}`);

  const preamble = yield* take(Math.min(byteLength, PREAMBLE_BYTES));
  if (MAGIC.some((byte, i) => byte !== (preamble[i] ?? byte)))
    throw new SnapshotError('this is not a Lockstep snapshot');
  if (byteLength < PREAMBLE_BYTES) throw truncated(`at least ${PREAMBLE_BYTES}`);
  const [version, headerBytes, headerChecksum] = [0, 4, 8].map((at) => wordAt(preamble, MAGIC.length + at)) as [
    number,
    number,
    number,
  ];
  if (version > VERSION) {
    throw new SnapshotError(
      `the snapshot has version ${version}, newer than this release's ${VERSION}; update Lockstep`,
    );
  }
  if (version === 0 || headerBytes > MAX_HEADER_BYTES) throw damaged('its preamble is malformed');
  const framing = PREAMBLE_BYTES + headerBytes + CHECKSUM_BYTES;
  if (byteLength < framing) throw truncated(`at least ${framing}`);
  const text = yield* take(headerBytes);
  if (crc32(text) !== headerChecksum) throw damaged("its header's checksum does not match");

  const { steps, repeat, turn, next, ...header } = readJoined(new TextDecoder().decode(text));
  const frameBytes = 4 * steps[turn % steps.length]!.program.frameWords;
  const size = header.buffers.reduce(
    (sum, { type, length }) => sum + type.size * length,
    framing + header.frames * frameBytes,
  );
  if (byteLength < size) throw truncated(String(size));
  if (byteLength > size) throw damaged(`${byteLength - size} bytes follow its end`);

  const runs: Uint8Array[] = [];
  if (header.frames > 0) {
    for (const [start, end] of piecesOf({ size: frameBytes }, 0, header.frames)) {
      runs.push(yield* take((end - start) * frameBytes));
    }
  }
  const frames = runs.flatMap((run) => framesIn(run, frameBytes));
  const buffers = header.buffers.map((buffer) => ({ ...buffer, pieces: [] as Uint8Array[] }));
  for (const { type, length, pieces } of buffers) {
    for (const [start, end] of piecesOf(type, 0, length)) pieces.push(yield* take((end - start) * type.size));
  }
  if (checksum !== wordAt(yield CHECKSUM_BYTES, 0)) throw damaged('its checksum does not match');
  return { steps, repeat, position: { turn, next, frames }, buffers };
}

/** Each piece is a copy, so it is aligned, and later changes to the bytes do not reach it. */
export function decodeAll({ buffer, byteOffset, byteLength }: ArrayBufferView): Contents {
  const decoder = decode(byteLength);
  let step = decoder.next();
  for (let at = byteOffset; !step.done; ) {
    const piece = new Uint8Array(buffer, at, step.value).slice();
    at += piece.length;
    step = decoder.next(piece);
  }
  return step.value;
}
