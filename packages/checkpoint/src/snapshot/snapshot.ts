import { ArgumentError } from '@lockstep-gpu/core';
import { concatenate, sizeOf } from './bytes.ts';
import type { Contents } from './contents.ts';
import { readFile, writeFile } from './files.ts';
import { decodeAll, encode } from './format.ts';

/** The longest Uint8Array in Node 20. */
const MAX_ARRAY_BYTES = 2 ** 32;

export let snapshotOf: (contents: Contents) => Snapshot;
export let contentsOf: (snapshot: Snapshot) => Contents;

/** A paused job in the host's memory, with all that it needs to carry on. It never changes, and may be resumed often. */
export class Snapshot {
  readonly #contents: Contents;

  static {
    snapshotOf = (contents) => new Snapshot(contents);
    contentsOf = (snapshot) => snapshot.#contents;
  }

  private constructor(contents: Contents) {
    this.#contents = contents;
  }

  /** Throws a `SnapshotError` unless the bytes are a whole, unaltered and valid snapshot. It keeps a copy of them. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): Snapshot {
    if (!ArrayBuffer.isView(bytes) && !(bytes instanceof ArrayBuffer)) {
      throw new ArgumentError('Snapshot.fromBytes() takes a Uint8Array; for a file, use Snapshot.load(path)');
    }
    return new Snapshot(decodeAll(ArrayBuffer.isView(bytes) ? bytes : new DataView(bytes)));
  }

  /** As `fromBytes`, from a file of any size. */
  static async load(path: string): Promise<Snapshot> {
    return new Snapshot(await readFile(path));
  }

  /** The name of each launch's kernel. */
  get kernels(): string[] {
    return this.#contents.steps.map(({ program }) => program.ir.name);
  }

  /** How many of the job's launches were complete. */
  get completedLaunches(): number {
    return this.#contents.position.turn;
  }

  /** The size of the stopped groups' variables and arrays. */
  get stateBytes(): number {
    return sizeOf(this.#contents.position.frames);
  }

  get bufferBytes(): number {
    return sizeOf(this.#contents.buffers.flatMap(({ pieces }) => pieces));
  }

  /** The snapshot in one array, which `Snapshot.fromBytes` opens. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const pieces = [...encode(this.#contents)];
    const size = sizeOf(pieces);
    if (size > MAX_ARRAY_BYTES) throw new ArgumentError(`toBytes(): no array holds ${size} bytes; use save(path)`);
    return concatenate(pieces);
  }

  /** Streams it to a file, which is replaced in one step once every byte is on the disk. */
  save(path: string): Promise<void> {
    return writeFile(path, this.#contents);
  }
}
