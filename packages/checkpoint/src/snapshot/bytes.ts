export const sizeOf = (pieces: readonly Uint8Array[]): number => pieces.reduce((sum, { length }) => sum + length, 0);

export function concatenate(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(sizeOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** The same bytes, with neighbouring small pieces joined into ones of up to `most` bytes. */
export function* coalesce(pieces: Iterable<Uint8Array>, most: number): Generator<Uint8Array> {
  let run: Uint8Array[] = [];
  let size = 0;
  const joined = () => (run.length === 1 ? run[0]! : concatenate(run));
  for (const piece of pieces) {
    if (size > 0 && size + piece.length > most) {
      yield joined();
      [run, size] = [[], 0];
    }
    run.push(piece);
    size += piece.length;
  }
  yield joined();
}
