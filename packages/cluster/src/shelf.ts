/**
 * One sweep's folder in the store. Bytes are kept in chunks named by their SHA-256, and manifests list them.
 *
 *     inputs/<hash>              the IR and buffers as submitted, once for the whole sweep
 *     <index>/start/manifest     a job as submitted
 *     <index>/<save>/manifest    a snapshot or a result, beside those of its chunks that are not inputs
 */
import { randomUUID } from 'node:crypto';
import type { Outline } from '@lockstep-gpu/checkpoint';
import { z } from 'zod';
import { MalformedJobError, StoreError } from './errors.ts';
import { mapAndSettle } from './parallel.ts';
import { Count, readJson } from './schema.ts';
import type { Store } from './store/store.ts';

export const START = 'start';

const MOST_MANIFEST_BYTES = 2 ** 24;
const CHUNK_BYTES = 2 ** 26;
const TRANSFERS_AT_ONCE = 4;
const MARKER = 'sweep';
const ZEROS = new Uint8Array(2 ** 16);

const Chunk = z.object({
  // A buffer is cut between elements, and so a little past the usual size.
  bytes: Count.max(2 * CHUNK_BYTES),
  /** Zeros have none, and are not stored. */
  hash: z
    .string()
    .regex(/^[\da-f]{64}$/, 'not a valid key')
    .optional(),
  isInput: z.boolean().optional(),
});
export type Chunk = z.infer<typeof Chunk>;

const Manifest = z.object({
  version: Count,
  header: z.string(),
  programs: z.array(Chunk).max(1),
  frames: z.array(Chunk),
  buffers: z.array(z.array(Chunk)),
});
export type Manifest = z.infer<typeof Manifest>;

export const chunksOf = ({ programs, frames, buffers }: Manifest): Chunk[] => [programs, frames, ...buffers].flat();

/** Starts with the attempt's number, and is never used twice. */
export const newAttemptName = (attempt: number): string => `${attempt}-${randomUUID()}`;

/** NaN for `START`. */
export const attemptOf = (save: string): number => Number.parseInt(save, 10);

export const cut = (bytes: Uint8Array): Uint8Array[] =>
  Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, i) =>
    bytes.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES),
  );

/** On another thread, so that a worker keeps renewing its lease. */
const hashOf = async (bytes: Uint8Array) =>
  Buffer.from(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)).toString('hex');

function isZeros(bytes: Uint8Array): boolean {
  for (let at = 0; at < bytes.length; at += ZEROS.length) {
    const part = bytes.subarray(at, at + ZEROS.length);
    if (Buffer.compare(part, ZEROS.subarray(0, part.length)) !== 0) return false;
  }
  return true;
}

async function inParallel<A, B>(lists: readonly (readonly A[])[], map: (item: A) => Promise<B>): Promise<B[][]> {
  const mapped = (await mapAndSettle(lists.flat(), map, TRANSFERS_AT_ONCE)).values();
  return lists.map((list) => list.map(() => mapped.next().value!));
}

export class Shelf {
  readonly sweep: string;
  readonly #store: Store;
  /** By hash, the inputs that are in the store or on their way there. */
  readonly #stored = new Map<string, Promise<void>>();
  /** By hash, inputs that were read. The next job of the sweep is likely to need them too. */
  readonly #cached = new Map<string, Uint8Array>();

  constructor(store: Store, sweep: string) {
    this.#store = store;
    this.sweep = sweep;
  }

  create(): Promise<void> {
    return this.#store.put(`${this.sweep}/${MARKER}`, Buffer.from('Lockstep\n'));
  }

  /** False if this is not the store that the sweep was submitted to. */
  async exists(): Promise<boolean> {
    return (await this.#store.get(`${this.sweep}/${MARKER}`, 0)) !== undefined;
  }

  remove(): Promise<void> {
    return this.#store.remove(this.sweep);
  }

  putInput(bytes: Uint8Array): Promise<Chunk> {
    return this.#putChunk(bytes, 'inputs', this.#stored);
  }

  putManifest(index: number, save: string, manifest: Manifest): Promise<void> {
    return this.#store.put(`${this.sweep}/${index}/${save}/manifest`, Buffer.from(JSON.stringify(manifest)));
  }

  /** Stores each list of pieces, but for those that are zeros or inputs, and then the manifest of their chunks. */
  async putSave(
    index: number,
    save: string,
    lists: readonly (readonly Uint8Array[])[],
    manifestOf: (chunks: Chunk[][]) => Manifest,
  ): Promise<void> {
    const written = new Map<string, Promise<void>>();
    await this.#requirePresent();
    const chunks = await inParallel(lists, (piece) => this.#putChunk(piece, `${index}/${save}`, written));
    await this.putManifest(index, save, manifestOf(chunks));
    await this.#requirePresent();
  }

  async getManifest(index: number, save: string): Promise<Manifest> {
    const key = `${this.sweep}/${index}/${save}/manifest`;
    const manifest = readJson(key, Manifest, new TextDecoder().decode(await this.#get(key, MOST_MANIFEST_BYTES)));
    const inputs = new Set(chunksOf(manifest).flatMap(({ hash, isInput }) => (isInput && hash ? hash : [])));
    for (const hash of inputs) this.#stored.set(hash, Promise.resolve());
    for (const hash of this.#cached.keys()) if (!inputs.has(hash)) this.#cached.delete(hash);
    return manifest;
  }

  async getOutline(index: number, save: string, { version, header, programs }: Manifest): Promise<Outline> {
    const [pieces] = await this.getLists(index, save, [programs]);
    return { version, header, programs: Buffer.concat(pieces!).toString() };
  }

  getLists(index: number, save: string, lists: readonly (readonly Chunk[])[]): Promise<Uint8Array[][]> {
    return inParallel(lists, (chunk) => this.#getChunk(chunk, `${index}/${save}`));
  }

  async prune(index: number, isStale: (save: string) => boolean): Promise<void> {
    for (const save of await this.#store.list(`${this.sweep}/${index}`)) {
      if (isStale(save)) await this.#store.remove(`${this.sweep}/${index}/${save}`);
    }
  }

  /** Writes to a share that is no longer mounted succeed, on a disk that no other machine sees. */
  async #requirePresent(): Promise<void> {
    if (!(await this.exists())) throw new StoreError(`${this.sweep} is no longer in ${this.#store.name}`);
  }

  async #putChunk(piece: Uint8Array, folder: string, written: Map<string, Promise<void>>): Promise<Chunk> {
    const bytes = piece.length;
    if (isZeros(piece)) return { bytes };
    const hash = await hashOf(piece);
    const holder = this.#stored.has(hash) ? this.#stored : written;
    if (!holder.has(hash)) holder.set(hash, this.#store.put(`${this.sweep}/${folder}/${hash}`, piece));
    await holder.get(hash);
    return { bytes, hash, isInput: holder === this.#stored };
  }

  async #getChunk({ bytes, hash, isInput }: Chunk, folder: string): Promise<Uint8Array> {
    if (!hash) return new Uint8Array(bytes);
    const cached = this.#cached.get(hash);
    if (cached?.length === bytes) return cached;
    const key = `${this.sweep}/${isInput ? 'inputs' : folder}/${hash}`;
    const piece = await this.#get(key, bytes);
    if ((await hashOf(piece)) !== hash) throw new MalformedJobError(`${key} is damaged: its hash does not match`);
    if (isInput) this.#cached.set(hash, piece);
    return piece;
  }

  async #get(key: string, mostBytes: number): Promise<Uint8Array> {
    const bytes = await this.#store.get(key, mostBytes);
    if (!bytes) throw new MalformedJobError(`${key} is missing from ${this.#store.name}`);
    if (bytes === 'oversized') throw new MalformedJobError(`${key} is oversized: it has more than ${mostBytes} bytes`);
    return bytes;
  }
}
